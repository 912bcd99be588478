//! Deciding what a turn signals, and whether it asks for anything.

use alloc::{string::String, vec::Vec};

use super::{
    block::without_block,
    caution, correction,
    detection::{Detection, Nature, SignalKind, Strength},
    fact, feedback, manner, mood,
    preference::{self, Remark},
    prior::{Move, Prior},
    reading::{Span, Turn, cues},
    sentence::{self, Sentence},
};
use crate::{
    Confidence, Error,
    embed::Embedder,
    reader::{MeaningReader, Quality, Reader, WordReader},
};

/// Most answers only choose for the errand at hand, so one must be this sure to count as a taste.
const STATED_IN_ANSWER: f32 = 0.86;
/// In a sentence of this many words, a taste is a small part, and scores less.
const LONG_SENTENCE: usize = 12;
const STATED_IN_PASSING: f32 = 0.3;

/// What one turn of the person's tells the assistant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Signal {
    /// What sort of signal it is.
    pub kind: SignalKind,
    /// How plainly it was given: 0.9 if explicit, 0.7 if implicit, 0.5 if unsure.
    pub confidence: Confidence,
    /// The statements that it teaches; a bare "thanks" has none.
    pub learned: Vec<String>,
}

impl Signal {
    /// The signal in `text`, which answers `previous_assistant`. It goes by words alone, and stores nothing.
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
        Self::of(hear(text, previous_assistant, &mut WordReader).ok()?)
    }

    /// [`Self::detect`] as an engine with `embedder` would: the sentence model hears more than words do.
    pub fn read(
        text: &str,
        previous_assistant: Option<&str>,
        embedder: &mut dyn Embedder,
    ) -> Result<Option<Self>, Error> {
        let mut reader =
            MeaningReader { embedder: embedder.info(), embed: |text: &str| Ok(Some(embedder.embed(text)?)) };
        hear(text, previous_assistant, &mut reader).map(Self::of)
    }

    fn of(heard: Heard) -> Option<Self> {
        let Detection { kind, strength, claims } = heard.detection?;
        let learned = claims.into_iter().map(|claim| claim.statement).collect();
        Some(Self { kind, confidence: strength.confidence(), learned })
    }
}

/// All that one turn tells.
#[derive(Default)]
pub(super) struct Heard {
    pub detection: Option<Detection>,
    pub remarks: Vec<Remark>,
    /// Whether it asks for something besides telling a wish.
    pub asks_besides: bool,
}

pub(super) fn hear(text: &str, previous_assistant: Option<&str>, reader: &mut dyn Reader) -> Result<Heard, Error> {
    let (text, prior) = (without_block(text), Prior::new(previous_assistant));
    let turn = Turn::own_words(&text);
    let sentences = sentence::read(&text, turn.span(), &prior, reader)?;
    let (Some(first), Some(last)) = (sentences.first(), sentences.last()) else { return Ok(Heard::default()) };
    let turn = turn.span().between(first.words, last.words);
    let remarks = preference::remarks(turn, &sentences, &prior);
    Ok(Heard {
        detection: detect(turn, &sentences, &remarks, &prior),
        remarks,
        asks_besides: sentences.iter().any(|own| !own.is(Quality::Plain) && mood::asks(own.words)),
    })
}

/// A turn has one signal: a plain wish outranks a correction, then come a complaint, a taste and praise.
fn detect(turn: Span, sentences: &[Sentence], remarks: &[Remark], prior: &Prior) -> Option<Detection> {
    let wishes = |picks: &dyn Fn(&Remark) -> bool| {
        let picked: Vec<&Remark> = remarks.iter().filter(|remark| picks(remark)).collect();
        let sure = picked.iter().filter(|remark| remark.is_plain() && remark.is_trusted());
        let strength = sure.flat_map(|remark| &remark.claims).map(|claim| claim.strength).max();
        let claims = picked.iter().flat_map(|remark| remark.claims.clone());
        (!picked.is_empty()).then(|| Detection::new(SignalKind::Preference, strength.unwrap_or(Strength::Weak), claims))
    };
    if let Some(plain) = wishes(&|remark| remark.is_plain() && remark.is_surely_own) {
        return Some(plain);
    }
    let any = |quality| sentences.iter().any(|sentence| sentence.is(quality));
    let is_own = sentences.iter().all(|sentence| sentence.is_surely_own);
    let most = |quality| sentences.iter().map(|sentence| sentence.reading.scores[quality]).fold(0.5, f32::max);
    let [praise, fault, amendment] = [Quality::Praise, Quality::Complaint, Quality::Corrects].map(most);
    let complaint = feedback::complaint(turn, prior, fault > praise.max(amendment));
    if let Some(strength) = correction::strength(turn, prior, complaint.is_some(), amendment > praise.max(fault)) {
        let is_harmless = !caution::needs_review(turn, any(Quality::Acts));
        let claim = fact::claim(turn, prior, strength).filter(|_| is_own && is_harmless);
        // A statement also holds words of the assistant's, which may have been reading out a page.
        let claim = claim.filter(|claim| match claim.nature {
            Nature::Passing => !caution::has_address_or_command(&claim.statement),
            _ => !caution::needs_review(Turn::verbatim(&claim.statement).span(), false),
        });
        return Some(Detection::new(SignalKind::Correction, strength, claim));
    }
    let judged = |kind, strength: Strength| {
        let claim = manner::claim(turn, prior, strength, kind == SignalKind::Negative);
        Detection::new(kind, strength, claim.filter(|_| is_own))
    };
    let is_unasked = prior.did == Move::Absent || prior.did == Move::Result && !prior.suggests() && mood::asks(turn);
    let least = |remark: &Remark| match is_unasked {
        true if remark.quote.split(' ').count() >= LONG_SENTENCE => STATED_IN_PASSING,
        true => 0.5,
        false => STATED_IN_ANSWER,
    };
    (complaint.map(|strength| judged(SignalKind::Negative, strength)))
        .or_else(|| wishes(&|remark| remark.scores[Quality::Stated] >= least(remark)))
        .or_else(|| Some(judged(SignalKind::Positive, feedback::praise(turn, prior, any(Quality::Praise))?)))
}

/// Whether a message also counts as a task: it is not small talk, a bare answer, a signal or the prompt block.
///
/// Words that the cues don't know are content, so text in another language is a request.
pub(crate) fn is_request(text: &str, previous_assistant: Option<&str>) -> bool {
    let text = without_block(text);
    if is_small_talk(&text) {
        return false;
    }
    let heard = hear(&text, previous_assistant, &mut WordReader).unwrap_or_default();
    let (turn, prior) = (Turn::own_words(&text), Prior::new(previous_assistant));
    let turn = turn.span();
    match heard.detection.map(|detection| detection.kind) {
        // "That worked. Now deploy it" and "I love jazz, find me a concert" ask for something new.
        Some(SignalKind::Positive) => mood::asks(turn),
        Some(SignalKind::Preference) => heard.asks_besides,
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
