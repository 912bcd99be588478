//! The profile as its owner sees it.

use alloc::{string::String, vec::Vec};

use crate::{Actor, Confidence, Dimension, Pattern};

/// How the person works.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// The identity line, such as "Evening worker, atomic committer, focused on omega". It is empty
    /// when nothing stands out, and holds no counts, so it changes only when the person does.
    pub summary: String,
    /// The traits that set the person apart from the usual: their own, and then their agent's.
    pub distinctive: Vec<Pattern>,
    /// The best pattern of each dimension that has one, the most distinctive first.
    pub dimensions: Vec<Pattern>,
    /// Traits that go together in the person's sessions.
    pub insights: Vec<Pattern>,
    /// Advice whose trigger holds now.
    pub recommendations: Vec<Recommendation>,
    /// How often tasks get finished: overall first, then by project. Empty with too few tasks.
    pub follow_through: Vec<FollowThrough>,
    /// How much stands behind the profile.
    pub totals: Totals,
    /// What each dimension without a pattern is waiting for.
    pub needs: Vec<Need>,
}

/// A suggestion, and what prompted it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recommendation {
    /// Its lasting name, such as `take_breaks`.
    pub key: &'static str,
    /// What it is about, such as `productivity`.
    pub category: &'static str,
    /// What to try.
    pub suggestion: String,
    /// What was seen.
    pub evidence: String,
    /// The ids of the patterns that trigger it; denying them removes it.
    pub patterns: Vec<String>,
}

/// The chance that a started task gets finished.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FollowThrough {
    /// The project, or `None` for all tasks.
    pub project: Option<String>,
    /// Whose tasks they are: the person's or their agent's.
    pub actor: Actor,
    /// Tasks that were completed.
    pub completed: u32,
    /// Tasks that were completed, failed, canceled or abandoned.
    pub resolved: u32,
    /// `completed / resolved`.
    pub chance: f32,
    /// The lower end of its 95% Wilson interval.
    pub low: f32,
    /// The upper end of that interval.
    pub high: f32,
}

/// How much stands behind a profile.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// The behaviors and insights that reach `min_confidence`.
    pub patterns: u32,
    /// Their mean confidence.
    pub mean_confidence: Confidence,
    /// The recent sessions that they were read from.
    pub sessions: u32,
}

/// Why a dimension has no pattern.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Need {
    /// The dimension.
    pub dimension: Dimension,
    /// What is missing, in words.
    pub missing: String,
}
