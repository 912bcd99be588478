//! The assistant's turn before the person's: "no" means something else after each kind.

use super::{
    mood,
    reading::{Class, Cues, Span, Turn, cues},
};

/// What a turn is about comes at its end, so that is what is read of a long one.
const TAIL_BYTES: usize = 280;

const READS_BACK: Cues = cues![
    "confirm|confirming|verify|verifying|clarify",
    "^ kindly|please ensure|check|review",
    "is|was|are|does that|this|it|these|everything|all all|sound|look? right|correct|accurate|ok|okay",
    "did you say|mean",
    "^ you|youd would? want|wanted|like|wish|need",
    "^ so you|youd|youre|thats",
];
const TAG_QUESTION: Cues = cues!["right|correct|yes|ok|okay $"];
const OFFERS: Cues =
    cues!["^ @auxiliary|want|wanna|need|anything|ready", "^ how|what about", "anything|something else"];
const ASKS: Cues = cues![
    "^ @wh @auxiliary|many|much|long|time|kind|type|city|date|day",
    "^ tell|give me",
    "^ let me know @wh|your",
    "^ please tell|provide|specify|give|choose",
];
const RIDDLES: Cues = cues!["why"];
const SUGGESTS: Cues = cues![
    "i|id would? suggest|recommend",
    "found @value|a|an|one|some|several",
    "there is|are @value|a|an|one",
    "you might|may|could|would like|enjoy|try",
    "^ how|what about",
];

/// What the assistant's turn did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// There was none.
    Absent,
    /// It read details back for approval.
    Confirmation,
    /// It asked something that yes or no answers.
    Offer,
    /// It asked for a detail.
    Question,
    /// It stated or did something.
    Result,
}

/// The assistant's previous turn.
pub struct Prior<'a> {
    /// All of it.
    pub text: &'a str,
    pub did: Move,
    tail: Turn<'a>,
}

impl<'a> Prior<'a> {
    pub fn new(text: Option<&'a str>) -> Self {
        let text = text.unwrap_or_default().trim();
        let mut tail = &text[text.ceil_char_boundary(text.len().saturating_sub(TAIL_BYTES))..];
        if tail.len() < text.len() {
            tail = tail.split_once(". ").or_else(|| tail.split_once('\n')).map_or(tail, |(_, whole)| whole);
        }
        let tail = Turn::verbatim(tail);
        Self { text, did: if text.is_empty() { Move::Absent } else { move_of(tail.span()) }, tail }
    }

    /// Its last few sentences.
    pub fn span(&self) -> Span<'_> {
        self.tail.span()
    }

    /// Whether the person's turn is expected to be an answer.
    pub fn awaits_answer(&self) -> bool {
        matches!(self.did, Move::Confirmation | Move::Offer | Move::Question)
    }

    /// What it asked, if it awaits an answer.
    pub fn question(&self) -> Option<Span<'_>> {
        let mut asking = self.span().sentences().filter(|sentence| mood::asks(*sentence) || ASKS.occur_in(*sentence));
        let (first, last) = (asking.next()?, asking.next_back());
        (self.did != Move::Result || self.span().has_question_mark())
            .then(|| self.span().between(first, last.unwrap_or(first)))
    }

    /// Whether it put forward something that the person may take or leave.
    pub fn suggests(&self) -> bool {
        SUGGESTS.occur_in(self.span())
    }
}

fn move_of(turn: Span) -> Move {
    let Some(mut last) = turn.sentences().next_back() else { return Move::Result };
    // "Done. Anything else?" is a result first.
    if cues!["anything|something else|more", "let me know if"].occur_in(last) && last.len() + 3 <= turn.len() {
        return move_of(turn.before(turn.len() - last.len()));
    }
    // A riddle answers its own question.
    let is_open_question = |sentence: &Span| sentence.has_question_mark() && !RIDDLES.start(*sentence);
    last = turn.sentences().rfind(is_open_question).unwrap_or(last);
    let asks = last.has_question_mark();
    let is_open = ASKS.occur_in(last) || asks && last.has(Class::Wh) && !OFFERS.occur_in(last);
    let has_details = turn.has(Class::Value) || turn.has(Class::Name) || turn.len() > 8;
    let reads_back = READS_BACK.occur_in(turn) && has_details;
    if !is_open && (reads_back || asks && TAG_QUESTION.occur_in(last)) {
        Move::Confirmation
    } else if is_open || asks && cues!["or"].occur_in(last) {
        Move::Question
    } else if asks || cues!["^ @auxiliary you|i|there"].occur_in(last) {
        Move::Offer
    } else {
        Move::Result
    }
}
