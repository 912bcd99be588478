//! What a statement comes down to, so that two wordings can be compared without a model.

use alloc::{boxed::Box, vec::Vec};

use serde::{Deserialize, Serialize};

use super::reading::{Class, Span};
use crate::text;

const MAX_STEMS: usize = 10;

/// The share of stems that two topics must have in common to be one: three of four, but not two of three.
const SAME_TOPIC: f32 = 0.7;

/// A statement as hashes, holding none of the person's words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    /// What it is about.
    pub topic: Stems,
    /// Which of several exclusive choices it makes, if it makes one.
    pub choice: Stems,
    /// What it turns down, as in "tea rather than coffee".
    pub rejected: Stems,
    pub negated: bool,
}

/// How two statements bear on each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Same,
    Opposite,
    Unrelated,
}

impl Signature {
    /// The signature of free text: its numbers and dates are the choice, its other content is the topic.
    pub fn of(span: Span) -> Self {
        let stems = |values: bool| {
            let words = span.content().filter(|word| word.is(Class::Value) == values && !word.is(Class::Light));
            words.map(|word| span.stem(word)).collect::<Stems>()
        };
        let (topic, choice) = (stems(false), stems(true));
        if topic.is_empty() {
            Self { topic: choice, ..Self::default() }
        } else {
            Self { topic, choice, ..Self::default() }
        }
    }

    pub fn relation(&self, other: &Self) -> Relation {
        let turns_down = |a: &Self, b: &Self| !b.negated && a.rejected.resembles(&b.topic);
        if !self.topic.resembles(&other.topic) {
            let opposed = turns_down(self, other) || turns_down(other, self);
            return if opposed { Relation::Opposite } else { Relation::Unrelated };
        }
        match (self.choice == other.choice, self.negated, other.negated) {
            (true, a, b) if a == b => Relation::Same,
            (true, ..) | (false, false, false) => Relation::Opposite,
            // "Never use npm" goes with "use pnpm", and with "never use yarn".
            (false, ..) => Relation::Unrelated,
        }
    }

    /// Whether `other` chooses otherwise on this one's topic, whatever else it speaks of.
    pub fn choice_differs(&self, other: &Self) -> bool {
        !self.negated && !other.negated && self.topic.without(&other.topic).is_empty() && self.choice != other.choice
    }

    /// The same for the same topic, choice and polarity.
    pub fn identity(&self) -> u64 {
        let parts = self.topic.0.iter().chain(&[u32::MAX]).chain(&self.choice.0);
        text::hash(parts.flat_map(|stem| stem.to_le_bytes()).chain([u8::from(self.negated)]))
    }
}

/// A small set of hashed word stems.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stems(Box<[u32]>);

impl Stems {
    /// The stems of the words that say what `span` is about.
    pub fn of(span: Span) -> Self {
        span.content().filter(|word| !word.is(Class::Light)).map(|word| span.stem(word)).collect()
    }

    /// The one stem that stands for a name from a closed vocabulary.
    pub fn named(name: &str) -> Self {
        Self([text::hash(name.bytes()) as u32].into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn with(&self, other: &Self) -> Self {
        self.0.iter().chain(&other.0).copied().collect()
    }

    pub fn shared_with(&self, other: &Self) -> Self {
        self.0.iter().copied().filter(|stem| other.0.contains(stem)).collect()
    }

    pub fn without(&self, other: &Self) -> Self {
        self.0.iter().copied().filter(|stem| !other.0.contains(stem)).collect()
    }

    /// Whether the Jaccard index, `|A ∩ B| / |A ∪ B|`, reaches [`SAME_TOPIC`].
    pub fn resembles(&self, other: &Self) -> bool {
        let shared = self.0.iter().filter(|stem| other.0.contains(stem)).count();
        shared > 0 && shared as f32 >= SAME_TOPIC * (self.len() + other.len() - shared) as f32
    }
}

impl FromIterator<u32> for Stems {
    fn from_iter<I: IntoIterator<Item = u32>>(stems: I) -> Self {
        let mut stems: Vec<u32> = stems.into_iter().collect();
        stems.sort_unstable();
        stems.dedup();
        stems.truncate(MAX_STEMS);
        Self(stems.into())
    }
}
