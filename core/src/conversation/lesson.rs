//! One thing learned, and how far it is believed.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    detection::{Claim, Nature, Strength},
    signature::Signature,
};
use crate::{Confidence, EventKey, Pattern, Timestamp, project, text, time::MILLIS_PER_MINUTE};

const MAX_EXAMPLES: usize = 10;
/// The examples share this many bytes, which keeps a lesson under 1 KB.
const EXAMPLE_BYTES: usize = 480;
const PASSING_MILLIS: i64 = 45 * MILLIS_PER_MINUTE;
/// How long feedback that reached the prompt is kept there against decay. A wish is kept for good.
const FEEDBACK_DAYS: f32 = 90.0;

// TinyClaw's context modifiers.
const REPEAT_BONUS: f32 = 0.1;
const CONTRADICTION_PENALTY: f32 = 0.2;
const DECAY_PER_DAY: f32 = 0.05 / 30.0;

/// `0.7 × old + 0.3 × new`, plus the repeat bonus.
fn reinforced(old: Confidence, new: Confidence) -> Confidence {
    Confidence::new(0.7 * old.get() + 0.3 * new.get() + REPEAT_BONUS)
}

/// `confidence − 0.05` for every 30 of `days`.
fn decayed(confidence: Confidence, days: f32) -> Confidence {
    Confidence::new(confidence.get() - DECAY_PER_DAY * days)
}

/// Where a lesson holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    Everywhere,
    /// In one project. `None` is "this project" said where none was named; it holds where none is named.
    Project(Option<String>),
}

impl Scope {
    /// Whether it holds in `project`, which may be a folder inside its own, or only its folder's name.
    pub fn covers(&self, project: Option<&str>) -> bool {
        match (self, project) {
            (Self::Everywhere, _) | (Self::Project(None), None) => true,
            (Self::Project(Some(own)), Some(asked)) => project::holds(own, asked),
            _ => false,
        }
    }

    /// Of two scopes that cover one project, the narrower has the greater depth.
    pub fn depth(&self) -> usize {
        match self {
            Self::Everywhere => 0,
            Self::Project(project) => 1 + project.as_ref().map_or(0, String::len),
        }
    }
}

/// The turn that a claim was made in.
#[derive(Clone, Copy)]
pub struct Occasion<'a> {
    pub key: EventKey,
    pub time: Option<Timestamp>,
    pub text: &'a str,
    pub channel: Option<&'a str>,
}

/// A statement with its evidence.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lesson {
    pub nature: Nature,
    pub statement: String,
    pub signature: Signature,
    pub scope: Scope,
    /// A later, opposite statement holds in its place.
    pub superseded: bool,
    /// The turns that first taught it and last repeated it.
    pub sources: [EventKey; 2],
    channel: Option<String>,
    /// As of `last_heard`.
    confidence: Confidence,
    /// The most it has had since it was last contradicted.
    peak: Confidence,
    last_heard: Option<Timestamp>,
    samples: u32,
    examples: Vec<String>,
}

impl Lesson {
    pub fn new(claim: Claim, scope: Scope, occasion: Occasion) -> Self {
        let confidence = claim.strength.confidence();
        let mut lesson = Self {
            nature: claim.nature,
            statement: claim.statement,
            signature: claim.signature,
            scope,
            superseded: false,
            sources: [occasion.key; 2],
            channel: occasion.channel.map(|channel| text::excerpt(channel, 20)),
            confidence,
            peak: confidence,
            last_heard: occasion.time,
            samples: 1,
            examples: Vec::new(),
        };
        lesson.keep_example(occasion.text);
        lesson
    }

    /// It was said again. The statement stays as it was, so that the prompt does.
    pub fn reinforce(&mut self, strength: Strength, occasion: Occasion) {
        let (old, new) = (self.confidence_at(occasion.time), strength.confidence());
        let updated = reinforced(old, new);
        // However faded it was, saying it again counts for no less than saying it once.
        self.confidence = if updated > new { updated } else { new };
        self.peak = Confidence::new(self.peak.get().max(self.confidence.get()));
        self.superseded = false;
        self.last_heard = occasion.time.or(self.last_heard);
        self.samples = self.samples.saturating_add(1);
        self.sources[1] = occasion.key;
        self.keep_example(occasion.text);
    }

    /// The opposite was said. If that is `decisive`, it holds in this one's place.
    pub fn contradict(&mut self, decisive: bool) {
        if !self.superseded {
            self.confidence = Confidence::new(self.confidence.get() - CONTRADICTION_PENALTY);
            self.peak = self.confidence;
            self.superseded = decisive;
        }
    }

    /// Whether it is a passing correction whose time is up. An undated one never had any.
    pub fn has_expired(&self, now: Option<Timestamp>) -> bool {
        let age = now.zip(self.last_heard).map(|(now, then)| now.millis_since(then));
        self.nature == Nature::Passing && age.is_none_or(|age| age >= PASSING_MILLIS)
    }

    /// Its confidence plus the decay that came before it was last heard. All lessons decay at one
    /// rate, so this orders them as their confidence does on any later day.
    pub fn rank(&self) -> f32 {
        let day = self.last_heard.map_or(0.0, |time| time.days_since(Timestamp::from_millis(0)));
        self.confidence.get() + DECAY_PER_DAY * day
    }

    fn confidence_at(&self, now: Option<Timestamp>) -> Confidence {
        decayed(self.confidence, now.zip(self.last_heard).map_or(0.0, |(now, then)| now.days_since(then)))
    }

    /// The pattern without its words, which is all that a verdict needs.
    pub fn outline(&self, now: Timestamp, min_confidence: Confidence) -> Pattern {
        let current = self.confidence_at(Some(now)).get();
        let is_fresh = self.last_heard.is_none_or(|then| now.days_since(then) < FEEDBACK_DAYS);
        let confidence = if self.superseded {
            current.min(Strength::Weak.confidence().get())
        } else if self.peak >= min_confidence && (self.nature.stands() || is_fresh) {
            current.max(min_confidence.get())
        } else {
            current
        };
        Pattern::keyed(self.nature.pattern_kind(), self.key(), String::new(), Confidence::new(confidence), self.samples)
    }

    pub fn pattern(&self, now: Timestamp, min_confidence: Confidence) -> Pattern {
        let mut pattern = self.outline(now, min_confidence);
        pattern.description.clone_from(&self.statement);
        pattern.examples.clone_from(&self.examples);
        if let Scope::Project(project) = &self.scope {
            pattern.project.clone_from(project);
        }
        let times = if self.samples == 1 { "once".into() } else { format!("{} times", self.samples) };
        let source = self.channel.as_ref().map_or_else(|| "in conversation".into(), |channel| format!("via {channel}"));
        let fate = if self.superseded { "; superseded by a later statement" } else { "" };
        pattern.evidence = format!("said {times} {source}{fate}");
        pattern
    }

    /// A hash of the signature and the scope: it survives a rebuild and holds none of the person's words.
    fn key(&self) -> String {
        let scope = match &self.scope {
            Scope::Everywhere => 0,
            Scope::Project(project) => text::hash(project.as_deref().unwrap_or_default().bytes()),
        };
        let family = match self.nature {
            Nature::Wish | Nature::Fact => "wish",
            Nature::Passing => "amendment",
            Nature::Feedback => "feedback",
        };
        format!("{family}:{:016x}", self.signature.identity() ^ scope)
    }

    /// Keeps the last ten, shortening the longest until all fit.
    fn keep_example(&mut self, said: &str) {
        if self.examples.len() == MAX_EXAMPLES {
            self.examples.remove(0);
        }
        self.examples.push(text::one_line(text::prefix(said, EXAMPLE_BYTES)).into_owned());
        while self.examples.iter().map(String::len).sum::<usize>() > EXAMPLE_BYTES {
            let Some(longest) = self.examples.iter_mut().max_by_key(|example| example.len()) else { return };
            *longest = format!("{}…", text::prefix(longest, longest.len() * 3 / 4));
        }
    }
}
