//! One thing learned, and how far it is believed.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    detection::{Claim, Nature, Strength},
    gist::Gist,
    preference::Remark,
    signature::Signature,
};
use crate::{Confidence, EventKey, Pattern, Timestamp, project, reader::Quality, text, time::MILLIS_PER_MINUTE};

const MAX_EXAMPLES: usize = 10;
/// The examples share this many bytes, which keeps a lesson with its vector under 1.5 KB.
const EXAMPLE_BYTES: usize = 480;
const MAX_ALIASES: usize = 4;
const PASSING_MILLIS: i64 = 45 * MILLIS_PER_MINUTE;
/// How long feedback that reached the prompt is kept there against decay. A wish is kept for good.
const FEEDBACK_DAYS: f32 = 90.0;

/// What guessed praise for a manner loses each time that the manner goes unpraised.
const DOUBT: f32 = 0.05;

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
    pub session: u64,
    pub text: &'a str,
    pub channel: Option<&'a str>,
}

/// A statement with its evidence.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lesson {
    pub nature: Nature,
    pub statement: String,
    pub signature: Signature,
    /// The identities of other wordings, under which a verdict may have been given.
    aliases: Vec<u64>,
    /// A wish has one.
    pub gist: Option<Box<Gist>>,
    /// Whether it is an allergy or a diet.
    pub is_need: bool,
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
    last_session: u64,
    samples: u32,
    examples: Vec<String>,
}

impl Lesson {
    pub fn new(claim: Claim, remark: Option<&Remark>, scope: Scope, occasion: Occasion) -> Self {
        let confidence = claim.strength.confidence();
        let mut lesson = Self {
            nature: claim.nature,
            statement: claim.statement,
            signature: claim.signature,
            aliases: Vec::new(),
            gist: remark.map(|remark| remark.gist.clone().into()),
            is_need: remark.is_some_and(|remark| remark.scores.is(Quality::Need)),
            scope,
            superseded: false,
            sources: [occasion.key; 2],
            channel: occasion.channel.map(|channel| text::excerpt(channel, 20)),
            confidence,
            peak: confidence,
            last_heard: occasion.time,
            last_session: occasion.session,
            samples: 1,
            examples: Vec::with_capacity(1),
        };
        lesson.keep_example(occasion.text);
        lesson
    }

    /// It was said again. The statement stays as it was, so that the prompt does. A guess counts once a session.
    pub fn reinforce(&mut self, strength: Strength, occasion: Occasion) {
        if core::mem::replace(&mut self.last_session, occasion.session) == occasion.session
            && strength == Strength::Weak
        {
            return;
        }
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

    pub fn also_known_as(&mut self, signature: &Signature) {
        if self.aliases.len() < MAX_ALIASES && !self.aliases.contains(&signature.identity()) {
            self.aliases.push(signature.identity());
        }
    }

    /// Whether nothing is lost if `remark` is counted as this lesson again: a need must name nothing new.
    pub fn holds_all_of(&self, remark: &Remark) -> bool {
        let is_covered = |own: &Gist| remark.gist.things.without(&own.things).is_empty();
        !remark.scores.is(Quality::Need) || self.gist.as_deref().is_some_and(is_covered)
    }

    /// It was taken back, or another choice holds in its place.
    pub fn supersede(&mut self) {
        if !self.superseded {
            self.confidence = Confidence::new(self.confidence.get() - CONTRADICTION_PENALTY);
            (self.peak, self.superseded) = (self.confidence, true);
        }
    }

    /// Its manner went unpraised. That counts against it only while it is a guess.
    pub fn doubt(&mut self) {
        if self.peak < Strength::Implicit.confidence() {
            self.confidence = Confidence::new(self.confidence.get() - DOUBT);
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

    /// How far it is believed, before any verdict.
    pub fn belief(&self, now: Timestamp, min_confidence: Confidence) -> Confidence {
        let current = self.confidence_at(Some(now)).get();
        let is_fresh = self.last_heard.is_none_or(|then| now.days_since(then) < FEEDBACK_DAYS);
        Confidence::new(if self.superseded {
            current.min(Strength::Weak.confidence().get())
        } else if self.peak >= min_confidence && (self.nature.stands() || is_fresh) {
            current.max(min_confidence.get())
        } else {
            current
        })
    }

    pub fn pattern(&self, now: Timestamp, min_confidence: Confidence) -> Pattern {
        let (key, belief) = (self.key(self.signature.identity()), self.belief(now, min_confidence));
        let mut pattern = Pattern::keyed(self.nature.pattern_kind(), key, self.statement.clone(), belief, self.samples);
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

    /// Its key, and then those of its other wordings.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        [self.signature.identity()].into_iter().chain(self.aliases.iter().copied()).map(|identity| self.key(identity))
    }

    /// A hash of a signature and the scope: it survives a rebuild and holds none of the person's words.
    fn key(&self, identity: u64) -> String {
        let scope = match &self.scope {
            Scope::Everywhere => 0,
            Scope::Project(project) => text::hash(project.as_deref().unwrap_or_default().bytes()),
        };
        let family = match self.nature {
            Nature::Wish | Nature::Fact => "wish",
            Nature::Passing => "amendment",
            Nature::Feedback => "feedback",
        };
        format!("{family}:{:016x}", identity ^ scope)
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
