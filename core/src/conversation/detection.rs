//! What one turn signals and teaches.

use alloc::{string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{signature::Signature, wording};
use crate::{Confidence, PatternKind, event::named_enum};

named_enum! {
    /// What a turn tells the assistant.
    SignalKind {
        /// A wish that outlasts the turn.
        Preference = "preference",
        /// Something was wrong, and this is what is right.
        Correction = "correction",
        /// Thanks or praise.
        Positive = "positive",
        /// A complaint.
        Negative = "negative",
    }
}

/// How plainly something was said.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// By tone alone.
    Weak,
    /// "Can you be more concise?"
    Implicit,
    /// "I prefer concise responses."
    Explicit,
}

impl Strength {
    /// TinyClaw's base confidences.
    pub const fn confidence(self) -> Confidence {
        Confidence::new(match self {
            Self::Weak => 0.5,
            Self::Implicit => 0.7,
            Self::Explicit => 0.9,
        })
    }
}

/// What sort of thing a claim is, which decides how long it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Nature {
    Wish,
    /// A correction that stays true: "the timezone is UTC+08:00".
    Fact,
    /// A correction of the task at hand: "no, the bedroom light".
    Passing,
    Feedback,
}

impl Nature {
    pub const fn pattern_kind(self) -> PatternKind {
        match self {
            Self::Wish => PatternKind::Preference,
            Self::Fact | Self::Passing => PatternKind::Correction,
            Self::Feedback => PatternKind::Feedback,
        }
    }

    /// Whether it holds until it is superseded.
    pub const fn stands(self) -> bool {
        matches!(self, Self::Wish | Self::Fact)
    }

    /// Whether claims of the two natures can repeat or contradict each other.
    pub fn rivals(self, other: Self) -> bool {
        self == other || self.stands() && other.stands()
    }
}

/// Where a claim holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Everywhere,
    /// In the turn's project if it has one, and otherwise everywhere.
    WhereSaid,
    /// In the turn's project alone, because the person said so.
    ThisProject,
}

/// One thing to learn.
#[derive(Clone, Debug)]
pub struct Claim {
    pub nature: Nature,
    pub statement: String,
    pub signature: Signature,
    pub strength: Strength,
    pub reach: Reach,
}

impl Claim {
    /// A claim that holds everywhere; `None` if `draft` makes no statement or the signature has no topic.
    pub fn new(nature: Nature, draft: &str, signature: Signature, strength: Strength) -> Option<Self> {
        let statement = wording::statement(draft).filter(|_| !signature.topic.is_empty())?;
        Some(Self { nature, statement, signature, strength, reach: Reach::Everywhere })
    }

    pub fn reaching(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }
}

/// A turn's signal, and whatever can be learned from it.
#[derive(Clone, Debug)]
pub struct Detection {
    pub kind: SignalKind,
    pub strength: Strength,
    pub claims: Vec<Claim>,
}

impl Detection {
    pub fn new(kind: SignalKind, strength: Strength, claims: impl IntoIterator<Item = Claim>) -> Self {
        Self { kind, strength, claims: claims.into_iter().collect() }
    }
}
