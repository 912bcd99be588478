//! Whether words order, ask or state.

use super::reading::{Class, Cues, Span, cues};

/// Polite ways into an order.
pub const POLITE: Cues = cues![
    "can|could|would|will you please|just|maybe|also|kindly* mind?",
    "i|id|we|wed would? want|like|need|prefer|expect you to",
    "you should|must|can",
    "you need|have to",
    "make|be sure to|you|that?",
    "remember|try to",
    "lets",
];

const ORDERS: Cues = cues![
    "^ @verb !work|job|and|explanation|answer|first|is|are|was|were|looks|works|worked|failed|fails|still|passes|passed|doesnt|didnt|isnt|wont|has|went|@thanks _",
    "^ can|could|would|will|may you|u|i|we",
    "^ lets|let",
    "i|we also|just|really|still|only|now|do* want|wanna|need|wish !it|that|this _",
    "id|wed|would also|really? like|love to|a|an|some|you|@value",
    "im|am|were also? looking|searching|trying|planning|interested !forward",
];

const QUESTIONS: Cues = cues![
    "^ what|whats|where|wheres|which|who|whos|why|how|hows !a|an|@praise",
    "^ is|are|was|does|did|will|would|should|has @pointer|@determiner|there|they|he|she|i|we|you|any",
    "^ do|have|can|could|am i|you|we|they",
];

/// Whether some clause asks for something to be done.
pub fn orders(span: Span) -> bool {
    // "That's all I need for now" and "just what I need" want nothing more.
    let is_content = |clause: Span| {
        cues!["all|what|everything that? i|we", "^ take care", "^ keep it up", "^ ship it"].occur_in(clause)
    };
    ORDERS.occur_in(span) && span.clauses().any(|clause| ORDERS.occur_in(clause) && !is_content(clause))
}

/// Whether some clause asks for information.
pub fn inquires(span: Span) -> bool {
    span.sentences().any(|sentence| {
        let is_polite_order = cues!["^ can|could|would|will you|we"].occur_in(sentence);
        !is_polite_order && (sentence.has_question_mark() || QUESTIONS.occur_in(sentence))
    })
}

/// Whether some clause orders or inquires.
pub fn asks(span: Span) -> bool {
    span.has_question_mark() || orders(span) || QUESTIONS.occur_in(span)
}

/// Whether the words are all greeting, thanks, assent or the like.
pub fn is_social(span: Span) -> bool {
    const EMPTY: [Class; 7] =
        [Class::Social, Class::Thanks, Class::Praise, Class::Yes, Class::No, Class::Degree, Class::Be];
    span.content().all(|word| EMPTY.iter().any(|&class| word.is(class)))
}
