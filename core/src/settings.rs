//! What the user can tune.

use alloc::{string::String, vec::Vec};

use crate::{Confidence, Place};

/// An engine's settings. Start from the default and set fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// When false, nothing is recorded, mined or proposed.
    pub enabled: bool,
    /// What a pattern needs to be proposed, or to enter the profile or the context.
    pub min_confidence: Confidence,
    /// How many occurrences a pattern needs to be proposed.
    pub min_samples: u32,
    /// When false, patterns are detected but no skill is proposed.
    pub auto_propose: bool,
    /// How many skills may await review at once. A longer queue gets dismissed unread.
    pub max_proposals: usize,
    /// How far back occurrences count as evidence.
    pub lookback_days: u16,
    /// Overrides the embedder's own cosine for "the same job".
    pub similarity_threshold: Option<f32>,
    /// Events whose text or project matches one of these are never stored.
    pub ignore: Vec<String>,
    /// Tools and programs to add to the built-in categories.
    pub tools: ToolCategories,
    /// A skill whose steps hold one of these, in any letter case, needs a consent of its own to be scheduled.
    pub risky: Vec<String>,
    /// Where the person lives, for habits that follow the sun.
    pub place: Option<Place>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enabled: true,
            min_confidence: Confidence::new(0.7),
            min_samples: 3,
            auto_propose: true,
            max_proposals: 8,
            lookback_days: 90,
            similarity_threshold: None,
            ignore: Vec::new(),
            tools: ToolCategories::default(),
            risky: Vec::new(),
            place: None,
        }
    }
}

impl Settings {
    /// The confidence from which a pattern is shown, and below which its proposal is withdrawn.
    pub(crate) fn shown_from(&self) -> Confidence {
        Confidence::new(Confidence::SHOWN.get().min(self.min_confidence.get()))
    }
}

/// Names of tools and programs, by what they are for.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ToolCategories {
    /// Those that search.
    pub search: Vec<String>,
    /// Those that change files.
    pub edit: Vec<String>,
    /// Those that show files.
    pub read: Vec<String>,
    /// Those that run things.
    pub run: Vec<String>,
}
