//! Noticing praise and complaints.

use super::{
    detection::Strength,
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
    "^ you|youre are|still|clearly|@degree* not|never|dont|didnt|arent even? listen|listening|understand|understanding|helping|answer|read|follow|get",
    "you just? made ... up",
    "why cant|dont|wont you ever|just|listen|understand",
    "how many times ... tell|told|say|said|ask|asked|repeat",
    "i didnt|never ask|asked",
    "makes|make|made no|zero sense",
    "doesnt|not make any? sense",
    "what a|an @fault",
    "waste of",
    "thanks for nothing",
    "^ make it stop",
    "point of you",
    "for the love of",
    "i asked for ... and|but got|you",
    "thanks|you for breaking|erasing|losing|overwriting",
    "thanks|you for deleting|waking all|up? my|the ... work|changes|baby|kids|house|files|data",
    "what the hell|heck|fuck",
    "are you kidding|serious|deaf|stupid|broken|even",
    "^ i give up",
    "^ @pointer cant|cannot|doesnt|dont be|sound|look|seem|feel right|correct|true",
    "^ i|ive already|just|literally told|said|asked you|that|it|this",
    "^ nobody|noone asked|wants|wanted",
    "^ no one asked|wants|wanted",
    "im @degree* sick|tired|fed of|up this|you|it|with",
];

/// Finds fault if it follows something that the assistant did.
const GRIPES: Cues = cues![
    "why did|do|would|are|didnt|is you|it|this !think|recommend|say|suggest|choose|pick|like|called",
    "^ forget it",
    "not even",
    "^ way|far|much|bit|a too _",
    "^ no? it|they|its|theyre|you|that is|are|did|does|clearly|really* not|isnt|arent|didnt|doesnt|wasnt|havent|dont $",
    "missed what|my",
    "not found|defined|supported|recognized|recognised",
    "not going to work",
    "what have|did you do|done",
    "dont think you|that|this|it",
    "round|around|going in circles",
    "every single time",
    "through the roof",
    "nothing $",
    "do it myself",
    "old|previous|first|original|last one|version|way was better",
    "was better|fine|working before",
    "is|are|went|turned @degree* down|red|blank|empty|gone $",
    "is|are|went|turned red again",
    "twice as long|slow|big",
    "^ gee|ugh|argh|seriously|sigh|jeez|geez|yikes|eww|yuck|damn|dammit",
    "^ come on $",
    "^ oh no|god|dear",
    "^ my god $",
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
    "^ who told|asked you",
    "^ who picked|chose",
    "better|fine|nicer|worked|working|preferred|liked it? before|earlier|yesterday",
    "same|identical as|to before|last|earlier",
    "the exact? same _ again",
    "barely|hardly",
    "^ zero|no results|rows|output|sound|response|matches|effect|improvement",
    "all over the place",
    "because of you",
    "no idea what you|youre|that|this",
    "took|takes|taking ages|too|so|way",
    "told you ... and|but you",
    "^ all you did|do",
    "not @degree* following|convinced|buying|feeling",
    "you|youve lost me",
    "^ yeah right $",
];

/// Questions that want no answer.
const EXASPERATED: Cues = cues![
    "^ did|do|are|can|have|does|is|was you|@pointer even|ever|seriously",
    "^ did|have you actually|really",
    "^ why ... still|again|keep|always",
    "^ how is|does|was _ ... help|helpful|better|relevant|supposed|answer|fix",
    "^ what on earth",
    "^ what is|was this|that supposed|mess|rubbish|garbage|nonsense",
    "^ what were|are you thinking|doing|talking|on",
    "^ is this|that a joke",
    "^ is that the best",
];

/// A fault that is gone: "no more crashes", "not bad".
const RELIEF: Cues = cues![
    "no|not|isnt|doesnt|never|without|zero more|longer|half|too|a|so|any? @fault|errors|warnings|complaints",
    "@fault|error|errors|bug|warning|warnings is|are|has|have? gone|fixed|stopped|disappeared",
    "no|zero|without more|any? error|errors|exception|bugs",
    "without a|any hitch|issue|issues|problem|problems|trouble",
    "no|zero more? issues|problems|hiccups|notes",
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
    "read my mind",
    "do without you",
    "first try|time|go $",
    "^ @yes ... thats|that the|it|what|more",
    "i was after|looking|hoping",
    "reads|works|runs|went|turned|came|looks out|@degree* well",
    "just like that",
    "just the thing|ticket|job|way",
    "now i get|understand|see",
    "i get|understand|see it? now",
    "^ yes|yep|yeah? thats it $",
    "thats the one",
    "couldnt have|be ... better|happier",
    "^ nailed|love|loved|loving it|this|that|the",
    "i @degree* love|loved|like|liked it|this|that|how|what|the|your|these",
    "spot on",
    "well|nicely done|explained|put|spotted|played",
    "well|nicely|neatly thought|written|structured|organised|organized|worded|said|laid|handled",
    "finally|now|actually makes sense",
    "makes so|much|way|a|lot|loads* more sense",
    "wouldnt change a",
    "better than i|id|expected|mine",
    "i owe you",
    "made my day|morning|night|week",
    "hit|hits the spot|nail",
    "thats the stuff|ticket|spirit",
    "now were|youre talking",
    "keep it up",
    "^ you|youve got it right $",
    "^ you were|was right",
    "^ top|full marks|notch",
    "thumbs up",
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

/// Takes what is offered, or looks ahead; it judges nothing that was done.
const AGREES: Cues = cues![
    "sounds|sound|seems|seem|sounding",
    "for me|us",
    "would|will|should|thatll|itll|thatd be|work|do",
    "id|had|youd better",
    "good morning|afternoon|evening|night|day|bye",
];

/// Tells of the person's own day, or of their own doing.
const OWN_NEWS: Cues = cues![
    "i|ive had|have|feel|havent|dont|cant|wont|was|forgot",
    "im !not|@pleased|@degree|more|confused|still|getting",
    "my day|bad"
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
    if RELIEF.occur_in(turn) && !cues!["my|everything|all ... gone"].occur_in(turn) {
        return None;
    }
    if prior.did == Move::Question && cues!["^ how was|is|are|did you|your", "^ hows your"].occur_in(prior.span()) {
        return None;
    }
    // With no turn of the assistant's to point at, "it didn't work" in a long story is about something else.
    if COMPLAINS.occur_in(turn) && (prior.did != Move::Absent || turn.len() <= 12) {
        return Some(Strength::Implicit);
    }
    if prior.did != Move::Result {
        let is_outburst = prior.did != Move::Absent && cues!["@fault again", "^ ugh|argh", "@fault $"].occur_in(turn);
        return (is_outburst && prior.did != Move::Confirmation && turn.len() <= 6).then_some(Strength::Implicit);
    }
    // "Fix the broken link" is a request, whatever it says of the link.
    let finds_fault = |clause: Span| {
        let is_rhetorical = cues!["^ why|what|who"].occur_in(clause) && cues!["@pointer|you"].occur_in(clause);
        let gripes = GRIPES.occur_in(clause) && (!mood::asks(clause) || is_rhetorical);
        gripes || !mood::asks(clause) && !is_own_news(clause) && tone(clause) == Some(Tone::Sour)
    };
    let is_rhetorical = EXASPERATED.occur_in(turn);
    let is_bare_no = turn.len() <= 3 && turn.words.iter().all(|word| word.is(Class::No));
    let turns_down = prior.suggests() && !turn.has(Class::Fault);
    let complains = is_bare_no || is_rhetorical || is_sarcastic(turn) || turn.clauses().any(finds_fault);
    (complains && !turns_down).then_some(Strength::Weak)
}

/// Whether praise leads into a consequence that nothing shows to be welcome: "great, now I have two alarms".
fn is_sarcastic(turn: Span) -> bool {
    let Some(lead) = cues!["^ @praise job|work|one? ... now"].find(turn) else { return false };
    let outcome = turn.after(lead.end).first_clause();
    let is_welcome = cues!["@praise|@pleased|@thanks|can|know|understand|get|see|sense|ready|set|done|fits|matches"];
    let states =
        cues!["i|im|ive|my|the|it|its|theres|everything|everythings|they|theyre|we|all|half|nobody|@negation _ _"];
    let is_denied = outcome.has(Class::Negation) && !cues!["dont|wont|never|no have|need|worry"].occur_in(outcome);
    states.start(outcome)
        && (is_denied || !is_welcome.occur_in(outcome) && !outcome.has(Class::Negation))
        && !mood::asks(outcome)
}

/// Whether `turn` remarks on a result, or on what it lacks. Asked last: people who are content say so or move
/// on, so a remark that is no praise, assent, correction or request is most often a complaint.
pub fn grumbles(turn: Span, prior: &Prior) -> bool {
    const REMARKS: Cues = cues![
        "@negation|again|still",
        "^ @pointer|you|youve|youre|they|theyre _ _",
        "of that|this|it|these|them",
        "^ now !i|we|for|@verb|the|lets _",
        "you|your",
    ];
    const CONTENT: Cues = cues![
        "@thanks|@yes|@praise|problem|worries|mind|yet|else|bye|goodbye|too|also|interesting",
        "thats|is|be|was|its about? all|everything|it|enough $",
        "all set|done|for|i",
        "everything|what|information|info|help that? i|we",
        "no|dont|not|wont be? need|needed|needing",
        "makes sense",
        "not now",
        "^ dont",
    ];
    const LIKENS: Cues = cues!["sounds|looks|reads|feels like a|an|it|you !plan|@praise|@pleased|deal|winner"];
    let remarks = |clause: Span| {
        LIKENS.occur_in(clause) || REMARKS.occur_in(clause) && !is_own_news(clause) && !AGREES.occur_in(clause)
    };
    let follows_a_deed = prior.did == Move::Result && !prior.suggests();
    follows_a_deed
        && !mood::is_social(turn)
        && !CONTENT.occur_in(turn)
        && !mood::asks(turn)
        && turn.clauses().any(remarks)
}

fn is_own_news(clause: Span) -> bool {
    OWN_NEWS.occur_in(clause) && !cues!["you|youve|@pointer"].start(clause.trimmed())
}

#[derive(PartialEq)]
enum Tone {
    Warm,
    Sour,
}

/// The tone of a clause's words; a negation sours the praise that follows it.
fn tone(clause: Span) -> Option<Tone> {
    let clause = clause.after(usize::from(clause.starts_with(Class::No)));
    if clause.has(Class::Fault) {
        return Some(Tone::Sour);
    }
    let praise = clause.words.iter().position(|word| word.is(Class::Praise) || word.is(Class::Pleased))?;
    Some(if clause.before(praise).has(Class::Negation) { Tone::Sour } else { Tone::Warm })
}

/// How plainly `turn` praises; `None` if it doesn't. Thanks alone are weak.
pub fn praise(turn: Span, prior: &Prior) -> Option<Strength> {
    let starts_with_no = cues!["no|nope|nah|not"].start(turn) && !RELIEF.occur_in(turn);
    let declines = starts_with_no && (prior.awaits_answer() || prior.did == Move::Absent && turn.has(Class::Thanks));
    if declines || cues!["but|however|except", "even when|if|though"].occur_in(turn) && !turn.has(Class::Thanks) {
        return None;
    }
    let (follows_result, asks) = (prior.did == Move::Result, mood::asks(turn));
    let vouches =
        |clause: Span| VOUCHES.occur_in(clause) && (!mood::asks(clause) || cues!["without you"].occur_in(clause));
    if (follows_result || !asks && prior.did != Move::Question && prior.did != Move::Confirmation)
        && turn.clauses().any(vouches)
    {
        return Some(Strength::Implicit);
    }
    // Before a further request, "great" only takes the floor.
    if !asks && !prior.awaits_answer() && !prior.suggests() {
        let is_warm =
            |clause: Span| tone(clause) == Some(Tone::Warm) && !AGREES.occur_in(clause) && !is_own_news(clause);
        let is_relieved = RELIEF.occur_in(turn) && !cues!["my|i|too"].occur_in(turn);
        if APPROVES.occur_in(turn) || follows_result && (is_relieved || turn.clauses().any(is_warm)) {
            return Some(Strength::Implicit);
        }
    }
    let thanks = match prior.did {
        Move::Result => turn.has(Class::Thanks) && !(asks && prior.suggests()),
        Move::Absent => !asks && cues!["^ @praise|many|i|much|really* @thanks"].occur_in(turn),
        Move::Offer => !asks && turn.has(Class::Thanks) && !turn.starts_with(Class::Yes),
        Move::Question | Move::Confirmation => false,
    };
    thanks.then_some(Strength::Weak)
}
