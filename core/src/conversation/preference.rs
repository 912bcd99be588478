//! Telling a lasting wish from a one-off request.

use alloc::vec::Vec;

use super::{
    finding::{Finding, SignalKind, Strength},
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
    "dont|not|stop ... anymore|again",
    "any more $",
    "whenever|anytime|everytime",
    "every|each|any time",
    "^ when|if|before|after|unless you|youre|i|im|we|@gerund",
    "when|unless|before|after|if i|you|we ask|say|write|suggest|give|tell|mention|commit|edit|answer",
    "my|the|our|as default !branch|value|settings",
    "default to|for",
    "for|in|on|with|to all|every|any my|our|your|the|new|future* @plural|task|project|file|commit|answer|response|reply|code|function",
    "at all times",
    "^ only @verb",
    "without asking|checking",
    "dont|not|stop|no|quiet|down ... after|before|during|past @value|work|meetings|bedtime|dinner",
    "dont|not|stop|no|quiet|down ... at|on|every night|weekends|weekdays|morning|mornings|day|evening",
];

/// These keep a wish to the task at hand.
const JUST_NOW: Cues = cues![
    "today|tonight|tomorrow|yesterday",
    "this time|once|one|morning|afternoon|evening|weekend|week|trip",
    "for|right|just now",
    "at the moment",
    "yet $",
];

/// The end of a clause that rules [`JUST_NOW`] out, as in "not only this one".
const NOT_JUST: Cues = cues!["not only|just"];

/// Orders that can only be about how the assistant behaves.
const HABIT_BREAKING: Cues = cues![
    "stop|quit !playing|recording|running|charging|streaming|cleaning|vacuuming|listening|timing|ringing|brewing|heating @gerund _",
    "no more !@value|questions|errors|warnings|thanks|help|for _",
    "enough with",
    "dont|no need|have|bother? to? apologize|apologise|explain|repeat|ask|announce|narrate|summarize|summarise|greet|sugarcoat|lecture",
    "dont call me",
    "dont use|add|include|suggest|recommend|write|put|show|give|send|play|read me? any? !@determiner|@pointer ... @plural",
    "avoid !@determiner|@pointer _",
    "skip|drop|cut|lose the preamble|pleasantries|intro|intros|apologies|disclaimers|fluff|chatter|greeting|greetings|small",
    "speak|talk more|a|bit|little* slower|slowly|faster|clearly",
];

/// Verbs with which a bare choice of style is a wish: "use Celsius", but not "convert to Celsius".
const SETS_A_MANNER: Cues = cues![
    "be|use|keep|include|give|add|answer|reply|respond|speak|talk|stick|cite|provide|write|show|get|go|switch|indent|explain",
    "dont|do|no|less|more|fewer|shorter|longer|stop|cut|drop|skip|lose",
];

/// The wishes in a turn.
pub fn find(turn: Span, prior: &Prior) -> Option<Finding> {
    let lasting = FROM_NOW_ON.occur_in(turn);
    let mut wishes = Vec::new();
    for sentence in turn.sentences() {
        let Some(wish) = Wish::parse(sentence) else { continue };
        if let Some(strength) = strength(&wish, sentence, turn, lasting, prior) {
            wishes.push((strength, wish.claims(strength, IN_THIS_PROJECT.occur_in(sentence))));
        }
    }
    let strength = wishes.iter().map(|(strength, _)| *strength).max()?;
    let claims = wishes.into_iter().flat_map(|(_, claims)| claims).take(MAX_WISHES_PER_TURN);
    Some(Finding::new(SignalKind::Preference, strength, claims))
}

/// How plainly `wish` is meant to last; `None` if it isn't. `lasting` is whether the turn says so anywhere.
fn strength(wish: &Wish, sentence: Span, turn: Span, lasting: bool, prior: &Prior) -> Option<Strength> {
    use wish::Form;

    let just_now = sentence.clauses().any(|clause| JUST_NOW.occur_in(clause) && !NOT_JUST.occur_in(clause));
    if just_now && !lasting || mood::inquires(sentence) && !lasting {
        return None;
    }
    let marked = lasting || RECURS.occur_in(sentence);
    let scoped = IN_THIS_PROJECT.occur_in(sentence);
    let manner = || Style::of(wish.object, false).is_some_and(|style| style.is_manner && style.is_bare);
    let answers = prior.awaits_answer() || prior.suggests();
    // "I like jazz, find me a concert" gives a reason for a request.
    let serves_a_request = || turn.clauses().any(|clause| mood::asks(clause) && !clause.overlaps(wish.words));
    match wish.form {
        Form::Order
            if cues!["^ remind|wake|set|schedule|book|find|search|list|check"].start(wish.words) && !lasting =>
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
            (SETS_A_MANNER.start(wish.words) && !is_about_this && wish.sets_a_manner()).then_some(Strength::Implicit)
        }
        Form::Want => (marked || manner() && !answers).then_some(Strength::Explicit),
        Form::Taste { .. } | Form::Rule | Form::Name | Form::Trait if lasting => Some(Strength::Explicit),
        Form::Taste { .. } if wish.is_about_the_last_turn() => None,
        Form::Taste { .. } => (manner() || !answers && !serves_a_request()).then_some(Strength::Explicit),
        Form::Name | Form::Trait => (!answers || marked).then_some(Strength::Explicit),
        Form::Rule if marked || scoped || wish::NAMES_A_RULE.occur_in(sentence) => Some(Strength::Explicit),
        Form::Rule => {
            (prior.did == Move::Absent && wish.is_team_practice() && !serves_a_request()).then_some(Strength::Implicit)
        }
        Form::Remark => (lasting && wish::KEEP_IN_MIND.occur_in(turn)).then_some(Strength::Explicit),
    }
}
