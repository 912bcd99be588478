//! Telling a lasting wish from a one-off request.

use alloc::vec::Vec;

use super::{
    detection::{Detection, SignalKind, Strength},
    mood,
    prior::{Move, Prior},
    reading::{Class, Cues, Span, cues},
    style::Style,
    wish::{self, FROM_NOW_ON, IN_THIS_PROJECT, Wish},
};

const MAX_WISHES_PER_TURN: usize = 4;

/// Besides [`FROM_NOW_ON`], these make an order or a taste a standing one.
const RECURS: Cues = cues![
    "always|never !mind",
    "dont|not ever",
    "ever again",
    "dont|not|stop @verb|@gerund _ ... anymore|again",
    "whenever|anytime|everytime",
    "every|each|any time",
    "^ when|if|before|unless you !finish|are|have|can|get|could|had|want|dont|were",
    "^ when|if youre unsure|not|in|writing|editing|reviewing|uncertain|stuck",
    "^ when|before @gerund",
    "^ when in doubt",
    "when|unless|if i|we ask|say|write|tell|mention|request",
    "when|unless you guess|pick|choose|plan|book|create|write|suggest|give|tell|mention|commit|edit|answer|reply|read|add|make",
    "ask|check|confirm|warn|tell ... before you|@gerund",
    "where|wherever|when|whenever possible",
    "where|wherever you can",
    "for anything|everything @gerund|that|over|under|with|about",
    "^ anything|everything over|under|above|involving|that",
    "any|every _ you write|send|make|create|add|give",
    "ask|check|confirm with? me first",
    "_ _ ... so please? keep|dont|avoid|stick|skip !going|playing|forget|worry",
    "only ever",
    "in|for everything $",
    "unless i|told|asked|otherwise",
    "for anything|everything new|else|i|we|you",
    "in the mornings|evenings|afternoons",
    "@verb ... every|each night|morning|evening|day ... without|automatically",
    "everywhere|routinely|consistently",
    "^ ever $",
    "all the time",
    "thats how i|we like|do|want",
    "want|like|keep|write|format|give|show all my|your|the? @plural in|as|to|with",
    "on weekends|weekdays|mondays|fridays|saturdays|sundays ... dont|no|never",
    "every|each answer|reply|response|commit|pr|function|file|message|email",
    "my|the|our|as default !branch|value|settings",
    "default to|for",
    "for|in|on|with all|every|any my|our|your|new|future* projects|repos|answers|responses|replies|messages|emails|commits|code|task|project",
    "all|any new|future _",
    "at all times",
    "^ only @verb",
    "without asking|checking",
    "dont|not|stop|no|quiet|down ... after|before|during|past @value|work|meetings|bedtime|dinner",
    "dont|not|stop|no|quiet|down ... at|on|every night|weekends|weekdays|morning|mornings|day|evening",
    "keep ... at night",
    "keep ... every night|morning|day|evening",
    "^ after|before|during|at ... keep|dont|no",
];

/// A restraint that is tied to an occasion holds whenever the occasion comes: "don't ring while I'm driving".
const RESTRAINS: Cues = cues!["dont|no|keep|avoid|whisper !me|going|playing|it|this|that|let", "do not"];
const OCCASIONS: Cues = cues![
    "when|unless|during|overnight",
    "while im|were|@determiner",
    "^ if",
    "at night",
    "on|at the? weekends|weekdays|mondays|fridays|saturdays|sundays"
];

/// Orders that choose between ways of doing something; under a condition, they are a policy.
const CHOOSES: Cues = cues!["use|pick|choose|prefer|assume|stick|default", "go with|for|by"];

const OTHERS: Cues = cues![
    "^ he|she|they|it always|never",
    "^ my|the|his|her|our|this|that _ _? always|never",
    "^ i always|never forget|lose|wonder"
];

/// These keep a wish to the task at hand.
const JUST_NOW: Cues = cues![
    "today|tonight|tomorrow|yesterday",
    "this time|once|one|morning|afternoon|evening|weekend|week|trip",
    "for|right|just now",
    "at the moment",
    "yet $",
    "for a second|sec|minute|moment|bit|while",
    "this song|track",
];

/// The end of a clause that rules [`JUST_NOW`] out, as in "not only this one".
const NOT_JUST: Cues = cues!["not only|just"];

/// Orders that can only be about how the assistant behaves.
const HABIT_BREAKING: Cues = cues![
    "stop|quit !playing|recording|running|charging|streaming|cleaning|working|doing|vacuuming|listening|timing|ringing|brewing|heating @gerund _",
    "no more !@value|@fault|questions|issues|problems|warnings|thanks|help|for|talking _",
    "enough with",
    "dont|no need|have|bother? to? apologize|apologise|explain|repeat|ask|announce|narrate|summarize|summarise|greet|sugarcoat|lecture",
    "dont call me",
    "dont use|add|include|suggest|recommend|write|put|show|give|send|play|read me? any? !@determiner|@pointer ... @plural",
    "avoid !@determiner|@pointer _",
    "use ... format|formats|spelling|units|style|notation|convention|conventions",
    "stick to|with the? !@pointer|plan _",
    "you dont need|have to",
    "not @verb",
    "keep your _",
    "keep !@determiner|@pointer _? @plural !on|off|@gerund _",
    "keep the|my _? @plural short|brief|concise|simple|small",
    "dont be so|too|such",
    "be more|less",
    "less|fewer _? @gerund|@plural",
    "be ... with me",
    "refer to ... as",
    "go easy on",
    "skip|drop|cut|lose|ditch|spare|stop|no|less|fewer|leave me|out|with|all|the|your* _? @padding",
    "skip|drop|cut|no|less the? small talk",
    "be blunt|direct|honest|frank|straight",
];

/// Verbs with which a bare choice of style is a wish: "use Celsius", but not "convert to Celsius".
const SETS_A_MANNER: Cues = cues![
    "be|use|keep|include|give|add|answer|reply|respond|speak|talk|stick|cite|provide|write|show|get|go|switch|indent|explain",
    "dont|do|no|less|more|fewer|shorter|longer|stop|cut|drop|skip|lose",
];

/// The wishes in a turn.
pub fn find(turn: Span, prior: &Prior) -> Option<Detection> {
    let lasting = FROM_NOW_ON.occur_in(turn);
    let mut wishes = Vec::new();
    for sentence in turn.sentences().flat_map(split_tastes) {
        let Some(wish) = Wish::parse(sentence) else { continue };
        if let Some(strength) = strength(&wish, sentence, turn, lasting, prior) {
            let claims = wish.claims(strength, IN_THIS_PROJECT.occur_in(sentence), prior);
            wishes.push((strength, claims));
        }
    }
    let strength = wishes.iter().map(|(strength, _)| *strength).max()?;
    let claims = wishes.into_iter().flat_map(|(_, claims)| claims).take(MAX_WISHES_PER_TURN);
    Some(Detection::new(SignalKind::Preference, strength, claims))
}

/// Whether `wish` is an order for a kind of occasion, not for one.
fn is_policy(wish: &Wish, sentence: Span) -> bool {
    let opening = sentence.trimmed();
    wish.form == wish::Form::Order
        && (RESTRAINS.start(wish.words) && OCCASIONS.occur_in(sentence)
            || CHOOSES.start(wish.words) && cues!["when"].start(opening)
            || SETS_A_MANNER.start(wish.words) && cues!["for|in @plural"].start(opening))
}

/// Whether `words` name a choice without saying anything about it.
fn is_bare_choice(words: Span) -> bool {
    let chooses = Style::of(words, false).is_some() || cues!["in|for all my|our", "possible|can $"].occur_in(words);
    chooses && !words.has(Class::Fault) && !cues!["@be|@pointer|@wh|i|he|she|they|has|have"].occur_in(words)
}

/// "I like tea but I hate coffee" as two sentences.
fn split_tastes(sentence: Span) -> impl Iterator<Item = Span> {
    let second = cues!["and|but i @degree* dont? like|love|prefer|hate|dislike !@pointer"].find(sentence);
    let at = second.filter(|_| cues!["i"].start(sentence.trimmed())).map_or(0, |second| second.start);
    [sentence.before(at), sentence.after(at)].into_iter().filter(|half| !half.is_empty())
}

/// How plainly `wish` is meant to last; `None` if it isn't. `lasting` is whether the turn says so anywhere.
fn strength(wish: &Wish, sentence: Span, turn: Span, lasting: bool, prior: &Prior) -> Option<Strength> {
    use wish::Form;

    let just_now = sentence.clauses().any(|clause| JUST_NOW.occur_in(clause) && !NOT_JUST.occur_in(clause));
    if just_now && !lasting && !cues!["only ever"].occur_in(sentence)
        || mood::inquires(sentence) && !cues!["^ ok|okay|right $"].occur_in(sentence)
    {
        return None;
    }
    // In "my boss always wants slides, make me three", the habit is somebody else's.
    let recurs = |part: Span| RECURS.occur_in(part) && !OTHERS.occur_in(part.first_clause());
    let marked = lasting || is_policy(wish, sentence) || recurs(sentence) || recurs(wish.words);
    let scoped = IN_THIS_PROJECT.occur_in(sentence);
    let manner = || Style::of(wish.object, false).is_some_and(|style| style.is_manner && style.is_bare);
    let answers = prior.awaits_answer() || prior.suggests();
    // "I like jazz, find me a concert" gives a reason for a request.
    let serves_a_request = || {
        let is_own = |clause: Span| clause.overlaps(wish.words.first_clause());
        turn.clauses().any(|clause| {
            !is_own(clause)
                && mood::asks(clause)
                && !Style::of(clause, false).is_some_and(|style| style.is_manner && style.is_bare)
                && !cues!["^ dont|keep|use|avoid|skip|stick|never|always|no"].occur_in(clause)
        }) || cues!["can|could|do you", "and want|need", "play|find|change|put me|it|some|something"]
            .occur_in(wish.object)
    };
    match wish.form {
        Form::Order
            if cues!["^ remind|wake|set|schedule|book|find|search|list", "^ check !with"].start(wish.words)
                && !lasting =>
        {
            None
        }
        Form::Order if marked => Some(Strength::Explicit),
        Form::Order if scoped && cues!["use|prefer|stick|follow|keep|dont|do|no|avoid"].start(wish.words) => {
            Some(Strength::Explicit)
        }
        Form::Order if prior.did == Move::Confirmation || prior.did == Move::Question => None,
        Form::Order if HABIT_BREAKING.start(wish.words) => Some(Strength::Implicit),
        Form::Order => {
            let is_about_this = wish.object.words.iter().rev().take(1).any(|word| word.is(Class::Pointer));
            let sets = SETS_A_MANNER.start(wish.words)
                || !wish.words.starts_with(Class::Verb)
                    && prior.did == Move::Absent
                    && cues!["please|only|not"].occur_in(sentence);
            (sets && !is_about_this && wish.sets_a_manner()).then_some(Strength::Implicit)
        }
        Form::Want
            if cues!["to"].start(wish.object) && !lasting && !cues!["always|never|ever"].start(wish.words.after(1)) =>
        {
            None
        }
        Form::Want
            if cues!["you|youd"].start(wish.object) && !cues!["i|we|id|wed want|need|like|would"].start(wish.words) =>
        {
            let is_habit = marked || cues!["stop|didnt|wouldnt|less|more|werent"].occur_in(wish.object);
            (is_habit || manner()).then_some(Strength::Implicit)
        }
        Form::Want => (marked || manner() && !answers).then_some(Strength::Explicit),
        Form::Taste { .. } | Form::Rule | Form::Name | Form::Trait if lasting => Some(Strength::Explicit),
        Form::Taste { .. } if wish.is_about_the_last_turn() => None,
        // "I'd prefer a window seat" chooses this once; "I prefer Python" is true beyond the request beside it.
        Form::Taste { .. } if !marked && cues!["id|would prefer a|an"].occur_in(wish.words) && !manner() => None,
        Form::Taste { .. } if !answers && cues!["i prefer"].start(wish.words) => Some(Strength::Explicit),
        Form::Taste { .. } => (manner() || !answers && !serves_a_request()).then_some(Strength::Explicit),
        Form::Name if cues!["@pointer|what|something|by"].start(wish.object) => None,
        Form::Rule if cues!["this|that|thats"].start(wish.words) && !scoped => None,
        Form::Name | Form::Trait => (!prior.awaits_answer() || marked).then_some(Strength::Explicit),
        Form::Rule if cues!["i ... forget|lose|wonder|miss|get|have"].start(wish.words) && !lasting => None,
        Form::Rule if marked || scoped => Some(Strength::Explicit),
        Form::Rule if wish::NAMES_A_RULE.occur_in(sentence) => {
            (!answers && !serves_a_request()).then_some(Strength::Explicit)
        }
        Form::Rule => {
            (prior.did == Move::Absent && wish.is_team_practice() && !serves_a_request()).then_some(Strength::Implicit)
        }
        // "Tabs, not spaces, in all my projects".
        Form::Remark if marked && is_bare_choice(wish.words) => Some(Strength::Explicit),
        Form::Remark => {
            let is_kept = lasting
                && wish::KEEP_IN_MIND.occur_in(turn)
                && !just_now
                && !mood::asks(wish.words)
                && !cues!["luck|until|till|maybe"].occur_in(sentence);
            (is_kept || scoped && prior.did == Move::Absent && !mood::asks(turn) && !turn.has(Class::Fault))
                .then_some(Strength::Explicit)
        }
    }
}
