//! Noticing that the person puts the assistant right.

use super::{
    detection::Strength,
    mood,
    prior::{Move, Prior},
    reading::{Class, Cues, Span, Word, cues},
};

/// Corrects whatever came before, even if that is unknown.
const OUTRIGHT: Cues = cues![
    "^ i|we @degree* said|meant !that|it|so|no|what|nothing|@thanks _",
    "^ i|we @degree* mean|asked|wanted for|to? @determiner|@value|@name",
    "^ i|we asked for|you",
    "^ what i meant|said|wanted was|is",
    "^ i didnt say|mean|ask for? !that|this|it|for _",
    "you|youve misheard|misunderstood|misread|misspelled|misspelt|mispronounced|mistyped ... _",
    "you|youve got|have|had|spelled|spelt|heard|read the|my|our|her|his ... wrong|backwards|mixed",
    "you|youve mixed|swapped|confused up? @determiner|them",
    "^ small|quick|one|minor|slight? correction|typo",
    "^ i was talking|asking|referring about|to",
    "^ you mean|meant _",
    "^ i think|believe|guess|assume you mean|meant _",
    "^ !if|suppose|imagine|pretend|what|as|like|thats|not|@filler _ _? i said|meant $",
    "^ close|almost|nearly but _ _",
    "!if|as|like|what _ i said|meant @value $",
    "^ not that|this|the|those ... the|my",
    "^ the other one $",
];

/// Says that something is wrong; with the right thing beside it, that is a correction.
pub const VERDICT: Cues = cues![
    "@pointer|youre is|was? @degree* wrong|incorrect|false|inaccurate|mistaken|outdated $",
    "@pointer is|was? not|isnt quite? right|correct|true|accurate|it $",
    "^ not quite|exactly|really|right|correct|true right? $",
    "^ wrong|incorrect !again _ $",
    "^ wrong|incorrect|close|almost $",
    "@pointer|thats is? the wrong _ $",
    "you|youve misheard|misunderstood|misread me? $",
    "you|youve got|have it|that|them|those backwards|wrong|reversed|mixed up? $",
    "^ no it|they|its|theyre isnt|arent|doesnt|dont|not $",
    "^ that|this cant be right $",
];

/// Replaces something in the turn before.
const REPLACES: Cues = cues![
    "instead|rather",
    "^ make|change|switch|move it|that|this to|for|at|on? @value|@name|one|just",
    "changed my|our mind|plan|plans",
    "second thought|thoughts",
    "^ scratch that",
];

/// Amends details that were read back.
const AMENDS: Cues = cues![
    "actually|instead|rather|sorry|wait|oops|change|changed|switch|reschedule|modify|mistake|wrong|incorrect|prefer|meant",
    "make it|that|the",
    "hold on|that",
    "second thought|thoughts",
];

/// Sets the right thing against the wrong one: "fifteen, not fifty".
const CONTRASTS: Cues = cues![
    "^ not !bad|now|yet|really|sure|at|right|today|quite|what|@praise|@pleased|@gerund|@degree _",
    "^ i|we wanted !to|it|that _",
    "@value|@name not @value|@name|@determiner",
    "@be ... not @value|@name",
    "@be !not|@degree|still|just _ not !@gerund|@praise|what _",
    "_ not the|my|in|on|at|a|an _",
    "isnt|not ... its|thats|theyre|hes|shes|but !@negation|@fault|still _",
    "you said|wrote|put|used|typed",
    "should|supposed|meant|needs|has to? be|say|read|go|return|use",
    "should have been",
    "is|are|its|thats|hes|shes actually|called|named|spelled|spelt|pronounced",
    "was|were|got|been renamed|moved|changed|replaced|rescheduled",
    "i|we|they|he|she|it moved|switched|changed|renamed|migrated|upgraded",
    "no longer",
    "@negation ... anymore",
    "other way round|around",
];

const ACCEPTS: Cues = cues![
    "@yes|@praise|@thanks",
    "that|thats|it|its|this|sounds|all|everything is|sounds|looks|would|will|be|seems|@degree* @yes|@praise|works|work|it|do",
    "you got|have it|that",
    "go ahead",
    "do it|that|so",
];

const DECLINES: Cues = cues![
    "^ no|nope|nah ... @thanks",
    "thats|that|thatll is|will|be* all|it|everything|enough|fine|ok|okay",
    "not right? now|yet|today",
    "not at the|this moment|time",
    "never mind",
    "nevermind|later",
    "no problem|worries|rush|need|idea|more",
    "im|were good|fine|done|ok|okay|set",
];

/// A "no" that counts things instead of objecting.
const NO_SUCH: Cues =
    cues!["no more? @fault|warnings|issues|problems|notes|complaints", "no !@function _ _? would|could|ever"];

/// Adds to a request rather than amending it.
const ADDS: Cues = cues!["also|too|another", "as well"];

/// How plainly `turn` corrects the assistant; `None` if it doesn't. `complains` is whether it finds fault, and
/// `corrects` whether the reader takes it for a correction.
pub fn strength(turn: Span, prior: &Prior, complains: bool, corrects: bool) -> Option<Strength> {
    // The cues are English, and would take the words of another script for news.
    if !turn.has(Class::Function) && turn.text().contains(|c: char| c.is_alphabetic() && c > '\u{24f}') {
        return None;
    }
    let body = turn.trimmed();
    let lead = turn.before(turn.words.iter().take_while(|word| word.is(Class::Filler) || word.is(Class::No)).count());
    let objects = lead.has(Class::No) && !DECLINES.occur_in(turn) && !NO_SUCH.occur_in(turn);
    let reconsiders = cues!["actually|wait|oops|sorry"].occur_in(lead);
    let is_news = |word: &Word| word.is_content() && !prior.span().contains(word) && !word.is(Class::Fault);

    let is_story = prior.did == Move::Absent && turn.len() > 14;
    if OUTRIGHT.occur_in(turn) && !is_story && (!complains || offers_more(turn))
        || VERDICT.occur_in(turn) && says_what_is_right(turn)
    {
        return Some(Strength::Explicit);
    }
    if mood::is_social(body)
        || !body.words.iter().any(|word| is_news(word) || word.is(Class::Negation))
            && !cues!["one"].occur_in(body)
            && !objects
    {
        return None;
    }
    match prior.did {
        Move::Confirmation => amends(turn, prior, objects),
        Move::Question => None,
        // "Three tickets for Friday?" reads details back too, and only its answer shows it.
        Move::Offer => {
            let swaps_a_value =
                prior.span().has(Class::Value) && body.words.iter().any(|word| word.is(Class::Value) && is_news(word));
            let is_detailed = prior.span().has(Class::Value) || prior.span().has(Class::Name);
            let swaps = (objects || reconsiders) && (swaps_a_value || is_detailed && REPLACES.occur_in(turn));
            let checks_a_guess =
                cues!["are|will you", "assume", "^ is|for|on"].occur_in(prior.span()) && prior.span().len() <= 10;
            (swaps && !checks_a_guess && !prior.suggests() && !ADDS.occur_in(turn)).then_some(Strength::Implicit)
        }
        Move::Absent => {
            let states = !complains && !mood::asks(body) && cues!["@be !@negation _"].occur_in(body);
            let points = cues!["the|my _"].start(body) && body.len() <= 5 && !complains;
            let contrasts = cues!["@be ... not @value|@name", "@value not @value"].occur_in(body);
            let swaps = objects && CONTRASTS.occur_in(body) && !complains;
            ((objects || reconsiders) && (states || points) || states && contrasts || swaps)
                .then_some(Strength::Explicit)
        }
        Move::Result => disputes(turn, prior, objects && !complains, reconsiders, corrects),
    }
}

/// After details were read back, anything but assent or a question about them changes them.
fn amends(turn: Span, prior: &Prior, objects: bool) -> Option<Strength> {
    if objects {
        return Some(Strength::Explicit);
    }
    let accepts = ACCEPTS.start(turn) || ACCEPTS.start(turn.trimmed());
    if AMENDS.occur_in(turn) && (!accepts || cues!["but|instead|change"].occur_in(turn)) {
        return Some(Strength::Explicit);
    }
    let is_news = |word: &Word| !word.is(Class::Light) && !word.is(Class::Verb) && !prior.span().contains(word);
    let changes = !accepts && !DECLINES.occur_in(turn) && !mood::inquires(turn) && turn.content().any(is_news);
    changes.then_some(Strength::Implicit)
}

/// Whether `turn` disputes something that the assistant stated or did.
fn disputes(turn: Span, prior: &Prior, objects: bool, reconsiders: bool, corrects: bool) -> Option<Strength> {
    let body = turn.trimmed();
    // Turning down a suggestion, or trying again after "none are available", corrects nothing.
    let failed = cues!["sorry|unable|unfortunately|couldnt|cannot|cant|failed"].occur_in(prior.span());
    if prior.suggests() || failed || ADDS.occur_in(turn) || body.has(Class::Thanks) {
        return None;
    }
    let swaps = mood::orders(body) && REPLACES.occur_in(turn) && (reconsiders || body.len() <= 7);
    let is_explicit = objects || reconsiders || CONTRASTS.occur_in(body);
    (corrects || swaps || objects && !mood::inquires(turn))
        .then_some(if is_explicit { Strength::Explicit } else { Strength::Implicit })
}

/// Whether a complaint also names the thing that was wanted.
fn offers_more(turn: Span) -> bool {
    turn.has(Class::Value)
        || turn.has(Class::Name)
        || cues!["^ i said|meant", "you|youve got|have|spelled|spelt", "^ typo"].occur_in(turn)
}

/// Whether some clause beside the verdict gives the right answer.
fn says_what_is_right(turn: Span) -> bool {
    turn.clauses().any(|clause| {
        let is_retry = cues!["again|redo|fix|retry|check|over|undo|revert|harder"].occur_in(clause);
        let is_gripe = clause.has(Class::Fault)
            || cues!["@negation|still|you"].occur_in(clause.trimmed().before(clause.trimmed().len().min(3)));
        !VERDICT.occur_in(clause) && !is_retry && !is_gripe && !mood::is_social(clause) && !mood::inquires(clause)
    })
}
