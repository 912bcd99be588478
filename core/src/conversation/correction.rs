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
    "^ i|we asked for @determiner",
    "you|youve misheard|misunderstood|misread ... _",
    "you|youve got|have|had|spelled|spelt|heard|read the|my|our|her|his ... wrong|backwards|mixed",
    "you|youve mixed|swapped|confused up? @determiner|them",
    "^ small|quick|one|minor|slight? correction|typo",
    "^ i was talking|asking|referring about|to",
    "^ you mean|meant _",
    "^ close|almost|nearly but _ _",
];

/// Says that something is wrong; with the right thing beside it, that is a correction.
pub const VERDICT: Cues = cues![
    "@pointer|youre is|was? @degree* wrong|incorrect|false|inaccurate|mistaken|outdated $",
    "@pointer is|was? not|isnt quite? right|correct|true|accurate|it $",
    "^ not quite|exactly|really|right|correct|true right? $",
    "^ wrong|incorrect !again _ $",
    "^ wrong|incorrect|close|almost $",
    "you|youve got|have it|that|them|those backwards|wrong|reversed|mixed up? $",
];

/// Amends details that were read back.
const AMENDS: Cues = cues![
    "actually|instead|rather|sorry|wait|oops|change|changed|switch|reschedule|modify|mistake|wrong|incorrect|prefer|meant",
    "make it|that|the",
    "second thought|thoughts",
];

/// Sets the right thing against the wrong one: "fifteen, not fifty".
const CONTRASTS: Cues = cues![
    "^ not !bad|now|yet|really|sure|at|right|today|quite|what|@praise|@pleased|@gerund|@degree _",
    "@value|@name not @value|@name|@determiner",
    "@be ... not @value|@name",
    "_ not the|my|in|on|at|a|an _",
    "you said|wrote|put|used|typed",
    "should|supposed|meant|needs|has to? be|say|read|go|return|use",
    "is|are|its|thats|hes|shes actually|called|named|spelled|spelt|pronounced",
    "i|we|they|he|she|it moved|switched|changed|renamed|migrated|upgraded",
];

const ACCEPTS: Cues = cues!["@yes|@praise|@thanks", "go ahead", "do it|that|so"];
const DECLINES: Cues = cues!["^ no|nope|nah ... @thanks", "never mind", "no problem|worries|rush|need|idea|more"];
/// A "no" that counts things instead of objecting.
const NO_SUCH: Cues = cues!["no more? @fault|warnings|issues|problems|notes|complaints"];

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
    if OUTRIGHT.occur_in(turn) && !is_story && !cues!["and|but got|you"].occur_in(turn)
        || VERDICT.occur_in(turn) && says_what_is_right(turn)
    {
        return Some(Strength::Explicit);
    }
    if mood::is_social(body) || !body.words.iter().any(|word| is_news(word) || word.is(Class::Negation)) && !objects {
        return None;
    }
    match prior.did {
        Move::Confirmation => amends(turn, prior, objects),
        Move::Question => None,
        // "Three tickets for Friday?" reads details back too, and only its answer shows it.
        Move::Offer => {
            let swaps_a_value =
                prior.span().has(Class::Value) && body.words.iter().any(|word| word.is(Class::Value) && is_news(word));
            let swaps = (objects || reconsiders) && swaps_a_value;
            let checks_a_guess =
                cues!["are|will you", "^ is|for|on"].occur_in(prior.span()) && prior.span().len() <= 10;
            (swaps && !checks_a_guess && !prior.suggests()).then_some(Strength::Implicit)
        }
        Move::Absent => {
            let states = !complains && !mood::asks(body) && cues!["@be !@negation _"].occur_in(body);
            let points = cues!["the|my _"].start(body) && body.len() <= 5 && !complains;
            let contrasts = cues!["@be ... not @value|@name", "@value not @value"].occur_in(body);
            let swaps = objects && CONTRASTS.occur_in(body) && !complains;
            ((objects || reconsiders) && (states || points) || states && contrasts || swaps)
                .then_some(Strength::Explicit)
        }
        // Turning down a suggestion corrects nothing.
        Move::Result if prior.suggests() || body.has(Class::Thanks) => None,
        Move::Result => {
            let is_pleased = turn.has(Class::Praise) || turn.has(Class::Pleased);
            let insists = objects || !is_pleased && !mood::orders(body) && (reconsiders || CONTRASTS.occur_in(body));
            let strength = if insists { Strength::Explicit } else { Strength::Implicit };
            (corrects || insists && !complains && !mood::inquires(turn)).then_some(strength)
        }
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

/// Whether some clause beside the verdict gives the right answer.
fn says_what_is_right(turn: Span) -> bool {
    turn.clauses().any(|clause| {
        let is_retry = cues!["again|redo|fix|retry|check|over|undo|revert|harder"].occur_in(clause);
        let is_gripe = clause.has(Class::Fault)
            || cues!["@negation|still|you"].occur_in(clause.trimmed().before(clause.trimmed().len().min(3)));
        !VERDICT.occur_in(clause) && !is_retry && !is_gripe && !mood::is_social(clause) && !mood::inquires(clause)
    })
}
