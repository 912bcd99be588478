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
    "^ try|do it|that? again $",
    "^ still|@degree* @fault again|answer|response|job? $",
    "^ not @degree* helpful|useful|good|great|even|working|impressed",
    "^ you|youre|youve are|have|just|keep|still|@degree* @fault|ignored|ignoring|missed|forgot|misunderstood|misheard|suck|lied",
    "^ you|youre are|still|clearly|@degree* not|never|dont|didnt|arent even? listen|listening|understand|understanding|helping|answer|read|follow|get",
    "you just? made ... up",
    "how many times ... tell|told|say|said|ask|asked|repeat",
    "i didnt|never ask|asked",
    "i asked for ... and|but got|you",
    "are you kidding|serious|deaf|stupid|broken|even",
    "^ @pointer cant|cannot|doesnt|dont be|sound|look|seem|feel right|correct|true",
];

/// How plainly `turn` finds fault; `None` if it doesn't. `sour` is whether the reader thinks so.
pub fn complaint(turn: Span, prior: &Prior, sour: bool) -> Option<Strength> {
    if prior.did == Move::Question && cues!["^ how was|is|are|did you|your"].occur_in(prior.span()) {
        return None;
    }
    // With no turn of the assistant's to point at, "it didn't work" in a long story is about something else.
    if COMPLAINS.occur_in(turn) && (prior.did != Move::Absent || turn.len() <= 12) {
        return Some(Strength::Implicit);
    }
    let judges = prior.did == Move::Result && !prior.suggests()
        || !matches!(prior.did, Move::Absent | Move::Confirmation) && turn.has(Class::Fault);
    (sour && judges).then_some(Strength::Weak)
}

/// How plainly `turn` praises; `None` if it doesn't. `warm` is whether the reader thinks so. Thanks alone are weak.
pub fn praise(turn: Span, prior: &Prior, warm: bool) -> Option<Strength> {
    let starts_with_no = cues!["no|nope|nah|not"].start(turn);
    if starts_with_no && (prior.awaits_answer() || prior.did == Move::Absent && turn.has(Class::Thanks)) {
        return None;
    }
    let asks = mood::asks(turn);
    // Before a further request, "great" only takes the floor; after an offer, it only accepts.
    let takes_the_floor = asks && turn.first_clause().len() < 3;
    if warm && !takes_the_floor && !prior.awaits_answer() && !prior.suggests() {
        return Some(if turn.content().all(|word| word.is(Class::Thanks)) {
            Strength::Weak
        } else {
            Strength::Implicit
        });
    }
    let thanks = match prior.did {
        Move::Result => turn.has(Class::Thanks) && !(asks && prior.suggests()),
        Move::Absent => !asks && cues!["^ @praise|many|i|much|really* @thanks"].occur_in(turn),
        Move::Offer => !asks && turn.has(Class::Thanks) && !turn.starts_with(Class::Yes),
        Move::Question | Move::Confirmation => false,
    };
    thanks.then_some(Strength::Weak)
}
