//! Taking a sentence apart into a wish: its condition, its form and what it wants.

mod claims;
mod form;
mod markers;
mod part;

use self::{
    form::form_of,
    markers::without_markers,
    part::{RATHER_THAN, REFUSES},
};
pub use self::{
    form::{Form, NAMES_A_RULE},
    markers::{FROM_NOW_ON, IN_THIS_PROJECT, KEEP_IN_MIND},
    part::Part,
};
use super::{
    mood,
    reading::{Class, Cues, Span, cues},
    style::Style,
};

/// An order can follow its condition without a comma: "when I ask for the time give me 24-hour".
const CONDITIONS: Cues = cues![
    "when|whenever|if|before|after|unless|anytime|during|at|on|for|in",
    "every|each|any|next time",
    "anything|everything over|under|above|involving|that"
];

/// A sentence that may hold a wish.
pub struct Wish<'a> {
    pub form: Form,
    /// The condition that leads up to it, if any.
    condition: Span<'a>,
    /// The wish, without the politeness and the markers around it.
    pub words: Span<'a>,
    /// What is wished for: `words` after "I prefer" or the like.
    pub object: Span<'a>,
}

impl<'a> Wish<'a> {
    /// The first wish in `sentence`, or else the sentence as a remark.
    pub fn parse(sentence: Span<'a>) -> Option<Self> {
        let body = without_markers(sentence);
        let is_conditional = CONDITIONS.start(body);
        let clause_starts = (0..body.len()).filter(|&at| body.starts_clause(at) || body.starts_joined_clause(at));
        // After "if", a comma is sure to mark the end of the condition.
        let is_delimited = body.first_clause().len() < body.len() && cues!["if"].start(body);
        let condition_len = if is_conditional && !is_delimited { body.first_clause().len() } else { 0 };
        for at in clause_starts.chain((0..condition_len).filter(|&at| may_start_order(body, at))) {
            let words = without_markers(body.after(at));
            if let Some((form, object_at)) = form_of(words) {
                // "The baby sleeps at one, so keep it down then" needs its reason.
                let leans_on_reason = body.starts_joined_clause(at) && cues!["then|there|@pointer"].occur_in(words);
                let condition = without_markers(body.before(if is_conditional || leans_on_reason { at } else { 0 }));
                return Some(Self { form, condition, words, object: words.after(object_at) });
            }
        }
        let remark = Self { form: Form::Remark, condition: body.before(0), words: body, object: body };
        (body.len() >= 2 && !mood::is_social(body)).then_some(remark)
    }

    /// Whether its object points back at what the assistant just did: "I like that", "I love the new layout".
    pub fn is_about_the_last_turn(&self) -> bool {
        const POINTS_BACK: Cues = cues![
            "@pointer !when|if|@praise|dark|short|brief",
            "you|your|him|her|them|how|what $",
            "how|what|the way? you|it|this|that",
            "... is|hes|shes|its my|by",
            "your|the _ $",
            "your|the _ _ $",
            "the _ _? of the|this|that",
            "to know|go|see|get|find|book|make|watch|hear|buy|have|check|order|visit|reserve|listen|leave|travel",
        ];
        let compares = RATHER_THAN.occur_in(self.object) || matches!(self.form, Form::Taste { verb: "Prefers", .. });
        let is_a_request = matches!(self.form, Form::Taste { verb: "Likes", .. }) && cues!["you|to"].start(self.object);
        self.object.is_empty()
            || is_a_request
            || POINTS_BACK.start(self.object) && !(compares && cues!["the"].start(self.object))
    }

    /// Whether it only chooses a manner of answering.
    pub fn sets_a_manner(&self) -> bool {
        self.parts()
            .any(|part| Style::of(part.wanted, part.refused).is_some_and(|style| style.is_manner && style.is_bare))
    }

    pub fn is_team_practice(&self) -> bool {
        cues![
            "we !use",
            "we use !a|an|too|so|@determiner",
            "every|each ... should|must",
            "@plural should|must",
            "!my _ @plural should|must"
        ]
        .start(self.words)
    }

    fn is_against(&self) -> bool {
        let lead = self.words.before(self.words.len() - self.object.len());
        matches!(self.form, Form::Taste { against: true, .. }) || self.form == Form::Want && lead.has(Class::Negation)
    }

    /// The wishes that "and" or a comma joins.
    fn parts(&self) -> impl Iterator<Item = Part<'a>> {
        let mut rest = self.object;
        let mut against = self.is_against();
        core::iter::from_fn(move || {
            let clause = rest.clauses().next()?;
            let joint =
                cues!["and|or"].find(clause).filter(|joint| joint.start > 0).unwrap_or(clause.len()..clause.len());
            rest = rest.after(joint.end);
            // "No emojis or bullet points" refuses both; "no emojis, and be brief" doesn't.
            let words = clause.before(joint.start);
            let part = Part::new(words, against);
            against =
                part.refused && (joint.start < joint.end) && !rest.starts_with(Class::Verb) && !REFUSES.start(rest);
            Some((words, part))
        })
        .enumerate()
        .filter(|(index, (words, _))| {
            *index == 0 || words.content().next().is_some() && !cues!["not|instead|rather"].start(*words)
        })
        .map(|(_, (_, part))| part)
    }
}

/// Whether an order may start at `at`, in the midst of a clause.
fn may_start_order(clause: Span, at: usize) -> bool {
    const GOVERNS_A_VERB: Cues = cues!["i|you|we|to|they|@determiner|@auxiliary|@negation|for|of|some|any"];
    at >= 2 && !GOVERNS_A_VERB.start(clause.slice(at - 1..at))
}
