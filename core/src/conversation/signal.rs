//! Deciding what a turn signals, and whether it asks for anything.

use alloc::{string::String, vec::Vec};

use super::{
    block::without_block,
    correction,
    detection::{Detection, SignalKind, Strength},
    fact, feedback, manner, mood, preference,
    prior::{Move, Prior},
    reading::{Span, Turn, cues},
};
use crate::Confidence;

/// What one turn of the person's tells the assistant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Signal {
    /// What sort of signal it is.
    pub kind: SignalKind,
    /// How plainly it was given: 0.9 if explicit, 0.7 if implicit, 0.5 by tone alone.
    pub confidence: Confidence,
    /// The statements that it teaches; a bare "thanks" has none.
    pub learned: Vec<String>,
}

impl Signal {
    /// The signal in `text`, which answers `previous_assistant`. It needs no model and stores nothing.
    ///
    /// ```
    /// use habitude_core::conversation::{Signal, SignalKind};
    ///
    /// let signal = Signal::detect("Can you be more concise?", None).unwrap();
    /// assert_eq!(signal.kind, SignalKind::Preference);
    /// assert_eq!(signal.learned, ["Prefers concise responses"]);
    /// assert_eq!(Signal::detect("Can you open the garage?", None), None);
    /// ```
    pub fn detect(text: &str, previous_assistant: Option<&str>) -> Option<Self> {
        let Detection { kind, strength, claims } = find(text, previous_assistant)?;
        let learned = claims.into_iter().map(|claim| claim.statement).collect();
        Some(Self { kind, confidence: strength.confidence(), learned })
    }
}

pub(super) fn find(text: &str, previous_assistant: Option<&str>) -> Option<Detection> {
    find_in(Turn::own_words(&without_block(text)).span(), &Prior::new(previous_assistant))
}

/// A turn has one signal: a wish outranks a correction, which outranks a complaint, which outranks praise.
fn find_in(turn: Span, prior: &Prior) -> Option<Detection> {
    if let Some(wishes) = preference::find(turn, prior) {
        return Some(wishes);
    }
    let complaint = feedback::complaint(turn, prior);
    if let Some(strength) = correction::strength(turn, prior, complaint.is_some()) {
        return Some(Detection::new(SignalKind::Correction, strength, fact::claim(turn, prior, strength)));
    }
    let judged = |kind, strength: Strength| {
        Detection::new(kind, strength, manner::claim(turn, prior, strength, kind == SignalKind::Negative))
    };
    match complaint {
        Some(strength) => Some(judged(SignalKind::Negative, strength)),
        None => match feedback::praise(turn, prior) {
            Some(strength) => Some(judged(SignalKind::Positive, strength)),
            None => feedback::grumbles(turn, prior).then(|| Detection::new(SignalKind::Negative, Strength::Weak, None)),
        },
    }
}

/// Whether a message also counts as a task: it is not small talk, a bare answer, a signal or the prompt block.
///
/// Words that the cues don't know are content, so text in another language is a request.
pub(crate) fn is_request(text: &str, previous_assistant: Option<&str>) -> bool {
    let text = without_block(text);
    if is_small_talk(&text) {
        return false;
    }
    let (turn, prior) = (Turn::own_words(&text), Prior::new(previous_assistant));
    let turn = turn.span();
    match find_in(turn, &prior).map(|detection| detection.kind) {
        // "That worked. Now deploy it" asks for something new.
        Some(SignalKind::Positive) => mood::asks(turn),
        Some(_) => false,
        None => !(prior.awaits_answer() && is_bare_answer(turn, &prior)),
    }
}

fn is_bare_answer(turn: Span, prior: &Prior) -> bool {
    let is_invitation = cues!["help|assist|else", "do for you"].occur_in(prior.span());
    let is_short_reply = turn.len() <= 6 && !is_invitation && turn.text().is_ascii();
    !mood::asks(turn) && (is_short_reply || prior.did == Move::Confirmation || cues!["@yes|@no"].start(turn))
}

/// Whether `text` only greets, thanks, agrees or says to go on.
pub(crate) fn is_small_talk(text: &str) -> bool {
    let turn = Turn::verbatim(text);
    let asks_after_something =
        |clause: Span| cues!["my|today|@value"].occur_in(clause) && !cues!["you|@thanks|all"].occur_in(clause);
    turn.span().clauses().all(|clause| {
        let prompts =
            cues!["^ go|carry|keep on|ahead|going $", "^ continue|proceed $", "^ take care $", "^ nice to meet you"];
        mood::is_social(clause) && !asks_after_something(clause) || clause.len() <= 4 && prompts.occur_in(clause)
    })
}

/// Whether `text` asks about the world, rather than for work or about the person's own affairs.
pub(crate) fn is_trivia(text: &str) -> bool {
    let turn = Turn::verbatim(text);
    mood::inquires(turn.span()) && !cues!["my|our|mine|i|we"].occur_in(turn.span())
}
