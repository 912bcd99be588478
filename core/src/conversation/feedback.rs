//! Noticing praise and complaints.

use super::{
    finding::Strength,
    mood,
    prior::{Move, Prior},
    reading::{Class, Cues, Span, cues},
};

/// Finds fault with the assistant, even if its turn is unknown.
const COMPLAINS: Cues = cues![
    "not|isnt|wasnt at|all|even|quite|really|exactly* what i|we",
    "^ @pointer|youre is|was|are|were|looks|sounds? still|@degree* a|an? @fault !with",
    "^ @pointer|youre is|was|are? still|@degree* not|isnt|wasnt|no quite|even|very|really|at|all* it|right|correct|true|helping|help|working|@praise",
    "^ that|this|it still? didnt|doesnt|wont|isnt even? work|help|working|compile|answer|fix",
    "^ that|this|it still? did|does not work|help|compile|answer|fix",
    "^ try|do it|that? again $",
    "^ still|@degree* @fault again|answer|response|job? $",
    "^ not @degree* helpful|useful|good|great|even|working|impressed",
    "^ you|youre|youve are|have|just|keep|still|@degree* @fault|ignored|ignoring|missed|forgot|misunderstood|misheard|suck|lied",
    "^ you|youre are|still? not|never|dont|didnt|arent even? listen|listening|understand|understanding|helping|answer|read|follow|get",
    "you just? made ... up",
    "why did|do|would|are|cant|didnt|wont you !think|recommend|say|suggest|choose|pick|like",
    "how many times do|have|must i",
    "i didnt|never ask|asked",
    "makes|make|made no|zero sense",
    "doesnt|not make any? sense",
    "what a|an @fault",
    "waste of",
    "thanks for nothing",
    "what the hell|heck|fuck",
    "are you kidding|serious|deaf|stupid|broken|even",
    "^ i give up",
];

/// Finds fault if it follows something that the assistant did.
const GRIPES: Cues = cues![
    "^ ugh|argh|seriously|sigh|jeez|geez|yikes|eww|yuck|damn|dammit",
    "^ come on $",
    "^ oh no|god|dear",
    "still @negation|@fault|getting|seeing|the|happening|there|red|shows|throws|throwing|says|on|off|see|get|slow|too|happens",
    "same error|problem|issue|bug|thing|result|mistake|failure|crash",
    "didnt|doesnt|isnt|wasnt|wont|arent|hasnt|not|never|stopped even|actually|really? work|working|compile|build|run|help|load|start|\
     play|playing|turn|go|went|come|came|arrive|arrived|change|fix|happen|ring|rang|open|show|showing|pass|do|respond|exist|sound|match|answer",
    "nothing happened|happens|changed|works|is|came|plays",
    "cant|cannot|couldnt even? hear|see|read|understand|follow|use|open|log",
    "too long|short|loud|quiet|slow|fast|bright|dark|dim|much|many|complicated|complex|vague|verbose|wordy|late|cold|hot|generic|technical",
    "i @degree* hate|dislike @pointer|the|how|what",
    "i @degree* dont|didnt like|understand|follow|get @pointer|the|how|what|a|any",
    "now ... error|errors|exception|blank|gone|missing|empty|red|500|404",
    "throws|throwing|getting|get|got|gives a|an|another|more? error|errors|exception|exceptions|500|404",
    "you|youve just|completely? deleted|removed|overwrote|wiped|skipped|left|lost|dropped|woke|keep|didnt|never|havent",
    "no help|use|good|better|luck|difference|change",
    "missed the point",
    "way off",
    "nowhere near",
    "nothing to do with",
    "i already told|said|tried|did|know",
    "not again",
    "could|can do better",
];

/// A fault that is gone: "no more crashes", "not bad".
const RELIEF: Cues = cues![
    "no|not|isnt|doesnt|never|without|zero more|longer|half|too|a|so|any? @fault|errors|warnings|complaints",
    "@fault|error|errors|bug|warning|warnings is|are|has|have? gone|fixed|stopped|disappeared",
    "fixed|solved|catching|caught|fixing|spotting the|that|my",
    "my bad|mistake|fault",
    "i was wrong|confused",
    "too bad",
    "couldnt be|have",
];

/// Says that what the assistant did was right or worked.
const VOUCHES: Cues = cues![
    "exactly|just|precisely what i|we",
    "^ that|it|this|you|youve|which|everything|all has|have|finally|@degree* fixed|solved|nailed|worked|helped|helps|crushed|saved|rock|rocks",
    "^ that|you did it|the trick|job?",
    "^ it|this|everything|that? all|finally? works|working|worked|compiles|builds|passes|runs now|@praise|again|like|fine",
    "^ it|everything? finally? works|worked $",
    "tests|build|ci|checks are|is|all|now|finally* pass|passes|passing|passed|green",
    "like a charm|dream|treat",
    "^ nailed|love|loved|loving it|this|that|the",
    "i @degree* love|loved|like|liked it|this|that|how|what|the|your|these",
    "spot on",
    "well|nicely done|explained|put|spotted|played",
    "@praise job|work|one|catch|call|explanation|answer|summary|stuff|idea|choice|pick|find|suggestion|tip|example|examples|breakdown|fix|thinking|bot|shout",
    "much|way|far|lot|loads better|cleaner|clearer|nicer|easier|faster|simpler",
    "youre|youve|you are|been|were|@degree* a|the? @praise|best|star|gem",
    "big|great|huge help",
    "just right",
    "not half|too? bad",
    "thats more like it",
    "makes perfect|total|more? sense now",
    "^ ship it",
    "^ there we|you go",
    "^ exactly $",
    "^ @pointer is|was|were|are? @degree* helpful|useful|handy|brilliant|beautiful|lovely|amazing|clear|clearer|cleaner|better|delicious|impressive",
];

/// Approves, of a result or just as well of an offer.
const APPROVES: Cues = cues![
    "^ @degree* @praise $",
    "^ @pointer is|was|looks|are|reads? @degree* @praise $",
    "^ looks|looking|reads @degree* @praise",
    "^ @praise @thanks|thats|that|@praise",
];

/// How plainly `turn` finds fault; `None` if it doesn't.
pub fn complaint(turn: Span, prior: &Prior) -> Option<Strength> {
    if RELIEF.occur_in(turn) {
        return None;
    }
    if COMPLAINS.occur_in(turn) {
        return Some(Strength::Implicit);
    }
    if prior.did != Move::Result || prior.suggests() && !turn.has(Class::Fault) {
        let is_outburst = prior.did != Move::Absent && cues!["wrong|@fault again"].occur_in(turn);
        return is_outburst.then_some(Strength::Implicit);
    }
    // "Fix the broken link" is a request, whatever it says of the link.
    let finds_fault = |clause: Span| !mood::asks(clause) && (clause.has(Class::Fault) || GRIPES.occur_in(clause));
    let is_bare_no = turn.len() <= 3 && turn.words.iter().all(|word| word.is(Class::No));
    (is_bare_no || turn.clauses().any(finds_fault)).then_some(Strength::Weak)
}

/// How plainly `turn` praises; `None` if it doesn't. Thanks alone are weak.
pub fn praise(turn: Span, prior: &Prior) -> Option<Strength> {
    let declines = cues!["no|nope|nah|not"].start(turn)
        && !RELIEF.occur_in(turn)
        && (prior.awaits_answer() || cues!["no ... @thanks"].start(turn) && prior.did == Move::Absent);
    if declines || cues!["but|however|except"].occur_in(turn) && !turn.has(Class::Thanks) {
        return None;
    }
    let is_choosing = prior.awaits_answer() || prior.suggests();
    let vouches = |clause: Span| VOUCHES.occur_in(clause) && !mood::asks(clause);
    if !is_choosing && turn.clauses().any(vouches) && (prior.did == Move::Result || !mood::asks(turn)) {
        return Some(Strength::Implicit);
    }
    // Before a further request, "great" and "thanks" only take the floor.
    if mood::asks(turn) && turn.clauses().any(|clause| mood::asks(clause) && !clause.has(Class::Negation)) {
        return None;
    }
    let thanks = turn.has(Class::Thanks)
        && (prior.did != Move::Absent || cues!["^ @praise|many|i|much|really* @thanks"].occur_in(turn));
    let greets = cues!["good morning|afternoon|evening|night|day|bye"].occur_in(turn);
    if !is_choosing
        && !greets
        && (APPROVES.occur_in(turn)
            || prior.did == Move::Result && RELIEF.occur_in(turn) && !cues!["my|i|too"].occur_in(turn))
    {
        return Some(Strength::Implicit);
    }
    (thanks && !(prior.awaits_answer() && turn.starts_with(Class::Yes))).then_some(Strength::Weak)
}
