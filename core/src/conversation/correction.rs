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

/// Puts the right answer as a doubt.
const DOUBTS: Cues = cues![
    "^ isnt|wasnt|shouldnt it|that|this be? !@degree|@praise|@fault _",
    "^ dont|didnt you mean",
    "^ i thought it|that|they|we|you was|were|said !@degree|@praise|@gerund _",
    "^ surely its|thats|you",
    "according to",
];

/// Ends on the right value, which makes a complaint a correction.
const SUPPLIES: Cues =
    cues!["should be|say|read @value|@name", "^ its|thats|theyre @value|@name $", "i asked for @value"];

/// Says what a thing is or does, in reply to a belief about it.
const DEFINES: Cues = cues![
    "that|this|the|it _? takes|returns|uses|belongs|expects|requires|lives|runs|starts|ends|opens|closes|costs _",
    "that|this _ is|are only|in|on|at|from|for|a|an _",
    "that|this is|was @name|@value",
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

/// One word that is an order or a murmur, not a thing.
const STEERS: Cues =
    cues!["next|louder|quieter|softer|brighter|dimmer|warmer|cooler|again|more|less|huh|back|previous|done|off"];

/// Adds to a request rather than amending it.
const ADDS: Cues = cues!["also|too|another", "as well"];

/// How plainly `turn` corrects the assistant; `None` if it doesn't. `complains` is whether it finds fault.
pub fn strength(turn: Span, prior: &Prior, complains: bool) -> Option<Strength> {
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
    // "Not build, dist": the words of the turn before, set aside for others.
    let sets_aside = cues!["not _ $"].start(body) && body.len() > 2 && prior.span().contains(&body.words[1]);
    if sets_aside && prior.did == Move::Result && !complains {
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
        Move::Result if complains => {
            let supplies = SUPPLIES.find(body).is_some_and(|found| is_news(&body.words[found.end - 1]));
            (supplies || cues!["@value|@name not @value|@name"].occur_in(body)).then_some(Strength::Explicit)
        }
        Move::Result => disputes(turn, prior, objects, reconsiders),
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
fn disputes(turn: Span, prior: &Prior, objects: bool, reconsiders: bool) -> Option<Strength> {
    let (body, said) = (turn.trimmed(), prior.span());
    // Turning down a suggestion, or trying again after "none are available", corrects nothing.
    let failed = cues!["sorry|unable|unfortunately|couldnt|cannot|cant|failed"].occur_in(said);
    let adds = ADDS.occur_in(turn) || cues!["and|plus"].start(turn);
    let presents = cues!["heres|here"].start(said);
    let picks = presents && cues!["the first|second|third|last|top one? $"].start(body);
    if prior.suggests() || failed || adds || picks {
        return None;
    }
    if DOUBTS.occur_in(turn) && !turn.has(Class::Praise) {
        return Some(Strength::Implicit);
    }
    // "There are four, look at line 12": the order only backs up the statement.
    let opening = body.first_clause();
    if opening.len() < body.len() && opening.len() >= 3 && mood::asks(body) && !mood::asks(opening) {
        let has_new_value = opening.content().any(|word| word.is(Class::Value) && !said.contains(word));
        let is_rebuttal = shares_matter(opening, said) && (has_new_value || CONTRASTS.occur_in(opening));
        if is_rebuttal && !opening.has(Class::Praise) && !opening.has(Class::Thanks) {
            return Some(Strength::Implicit);
        }
    }
    if mood::inquires(turn) {
        return None;
    }
    let is_pleased =
        turn.has(Class::Thanks) || turn.has(Class::Praise) || turn.has(Class::Pleased) || ACCEPTS.start(body);
    if objects && !body.has(Class::Thanks) || !is_pleased && CONTRASTS.occur_in(body) {
        return Some(Strength::Explicit);
    }
    if is_pleased || DECLINES.occur_in(turn) {
        return None;
    }
    if mood::orders(body) {
        if cues!["i|we need|want @value"].start(body) && said.has(Class::Value) && body.len() <= 8 {
            return Some(Strength::Implicit);
        }
        let swaps = REPLACES.occur_in(turn) && (reconsiders || body.len() <= 7);
        return swaps.then_some(Strength::Implicit);
    }
    // A plain statement on the same matter, with something new in it.
    let is_new = |word: &&Word| !said.contains(word);
    let same_matter = shares_matter(body, said);
    let new_value = [Class::Value, Class::Name]
        .iter()
        .any(|&class| said.has(class) && body.content().filter(is_new).any(|word| word.is(class)));
    let is_about_self = cues!["ill|id|well", "i|im|ive !was|on|in|at|live|work|use|take"].start(body);
    // "It's required" after "the field is optional" gives the same subject another predicate.
    let repredicates = cues![
        "its|theyre|hes|shes|im !@negation|@degree|@gerund|all|fine|ok|okay|going|not _",
        "thats|theyre @name|@value|my|our"
    ]
    .start(body)
        && (cues!["is|are|youre"].occur_in(said)
            && !cues!["heres|here|i|ive"].start(said)
            && !cues!["im !@value"].start(body)
            || body.has(Class::Name));
    // "I'm on a Mac", after "since you're on Windows".
    let knows_better = cues!["youre|your", "you are|have|use|live|work|usually"].occur_in(said)
        && cues!["im|were on|in|at|a|an|using|from", "i|we use|live|work|have|drive|run"].start(body);
    let points = cues!["the _ _? one|ones", "more like"].start(body)
        || !presents && cues!["@value _? $", "_ one|ones $"].start(body) && !STEERS.start(body);
    let unsettles = cues!["assume|assumed|assuming|guessed|guessing"].occur_in(said) && body.has(Class::Be);

    let substitutes = repredicates || knows_better || points || unsettles || !presents && DEFINES.start(body);
    // "These tests don't test anything" is on the same matter, but puts nothing in its place.
    let only_denies = body.first_clause().len() == body.len()
        && cues!["dont|doesnt|didnt|wont|cant|never|isnt|arent"].occur_in(body)
        && !cues!["i|we"].start(body)
        && cues!["heres|here|i|ive|@gerund"].start(said);
    let restates =
        substitutes || new_value && (same_matter || !is_about_self) || same_matter && !is_about_self && !only_denies;
    let insists = reconsiders || cues!["though|actually|tho $"].occur_in(turn);
    (restates || insists).then_some(if insists { Strength::Explicit } else { Strength::Implicit })
}

fn shares_matter(ours: Span, theirs: Span) -> bool {
    ours.content().any(|word| theirs.content().any(|other| theirs.stem(other) == ours.stem(word)))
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
