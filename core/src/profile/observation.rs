//! A claim about the person or their agent, and how its confidence is earned.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

use super::{history::Session, wording};
use crate::{
    Actor, Confidence, Dimension, MinuteOfDay, Moment, Pattern, PatternKind, Timestamp, pattern::Judge,
    time::MILLIS_PER_DAY,
};

const PERIOD_MILLIS: i64 = 3 * MILLIS_PER_DAY;
const BONUS_A_PERIOD: f32 = 0.03;
/// The most that a claim earns while chance could explain it: too little to be shown.
const UNPROVEN: f32 = 0.5;

/// Four hours of the day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HourRange(pub MinuteOfDay);

impl HourRange {
    pub const MINUTES: u16 = 240;

    pub fn holds(self, time: Moment) -> bool {
        time.minute().minutes_after(self.0) < Self::MINUTES
    }
}

/// The claims that insights and recommendations build on.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    PeakHours {
        window: HourRange,
        part_of_day: &'static str,
    },
    Weekdays,
    WeekendWork,
    LongSessions,
    FrequentCommits,
    DetailedMessages,
    /// The hashes of two files that change together.
    CoEdit([u64; 2]),
    PrimaryProject {
        project: String,
        share: f32,
        /// The names of a few other projects that the person returns to.
        others: Vec<String>,
    },
    LeavesHandoffs,
    SkipsHandoffs,
    ThoroughHandoffs,
    FrequentBlockers,
    Completion {
        is_low: bool,
    },
}

/// What stands behind a claim.
pub struct Support {
    /// The latest time of each session that bears it out; `None` if undated.
    pub sessions: Vec<Option<Timestamp>>,
    /// The calls, commits or other things counted.
    pub points: u32,
    /// How steadily it holds, from 0 to 1.
    pub consistency: f32,
    /// Whether chance is ruled out.
    pub is_proven: bool,
}

impl Support {
    /// The support of those `sessions` that `agree`, for a claim that needs no test against chance.
    pub fn new(sessions: &[&Session], agree: impl Fn(&Session) -> bool, points: u32, consistency: f32) -> Self {
        let sessions = sessions.iter().filter(|session| agree(session)).map(|session| session.last).collect();
        Self { sessions, points, consistency: consistency.clamp(0.0, 1.0), is_proven: true }
    }

    pub fn proven_if(self, is_proven: bool) -> Self {
        Self { is_proven, ..self }
    }

    /// `0.3·breadth + 0.3·volume + 0.4·consistency + 0.03·further periods`, before it fades.
    fn confidence(&self, dimension: Dimension) -> Confidence {
        let (full_sessions, full_points) = full_evidence(dimension);
        let breadth = (self.sessions.len() as f32 / full_sessions).min(1.0);
        let volume = (self.points as f32 / full_points).min(1.0);
        let bonus = BONUS_A_PERIOD * self.periods().saturating_sub(1) as f32;
        let earned = 0.3 * breadth + 0.3 * volume + 0.4 * self.consistency + bonus;
        Confidence::new(if self.is_proven { earned } else { earned.min(UNPROVEN) })
    }

    /// How many three-day periods, counted from the first evidence, hold some.
    fn periods(&self) -> usize {
        let times = self.sessions.iter().flatten();
        let Some(first) = times.clone().min() else { return 0 };
        times.map(|time| time.millis_since(*first) / PERIOD_MILLIS).collect::<BTreeSet<_>>().len()
    }
}

/// The sessions that give full breadth and the points that give full volume. They are OMEGA's.
fn full_evidence(dimension: Dimension) -> (f32, f32) {
    match dimension {
        Dimension::ToolPreference | Dimension::WorkflowSequence => (9.0, 50.0),
        Dimension::GitWorkflow => (15.0, 25.0),
        Dimension::SessionTiming | Dimension::ProjectFocus => (15.0, 50.0),
        Dimension::CoEdit => (6.0, 20.0),
        Dimension::HandoffQuality => (9.0, 15.0),
        Dimension::TaskCompletion => (9.0, 25.0),
    }
}

/// What an extractor found.
pub struct Observation {
    /// Names the claim within its dimension, without its numbers.
    pub key: String,
    pub description: String,
    pub evidence: String,
    pub support: Support,
    /// Its words in the identity line.
    pub phrase: Option<String>,
    pub claim: Option<Claim>,
    pub actor: Actor,
    /// It is what nearly anyone, or any agent, would show, and so tells nobody apart.
    pub is_usual: bool,
}

impl Observation {
    /// A trait of the person that sets them apart, until [`Self::by`] or [`Self::usual_if`] says otherwise.
    pub fn new(key: impl Into<String>, description: String, evidence: String, support: Support) -> Self {
        Self {
            key: key.into(),
            description,
            evidence,
            support,
            phrase: None,
            claim: None,
            actor: Actor::Human,
            is_usual: false,
        }
    }

    pub fn phrase(self, phrase: impl Into<String>) -> Self {
        Self { phrase: Some(phrase.into()), ..self }
    }

    pub fn claim(self, claim: impl Into<Option<Claim>>) -> Self {
        Self { claim: claim.into(), ..self }
    }

    pub fn by(self, actor: Actor) -> Self {
        Self { actor, ..self }
    }

    pub fn usual_if(self, is_usual: bool) -> Self {
        Self { is_usual, ..self }
    }

    /// The observation with its confidence when it was last borne out, before any verdict.
    pub fn weigh(self, dimension: Dimension) -> Behavior {
        let Self { key, description, evidence, support, phrase, claim, actor, is_usual } = self;
        let key = format!("{}:{key}", dimension.name());
        let confidence = support.confidence(dimension);
        let mut pattern = Pattern::keyed(PatternKind::Behavior, key, description, confidence, support.points);
        (pattern.dimension, pattern.actor) = (Some(dimension), Some(actor));
        let sessions = wording::count(support.sessions.len(), "session");
        let doubt = if support.is_proven { "" } else { ", which chance could still explain" };
        let whose = match (actor, is_usual) {
            (Actor::Human, false) => "your own trait",
            (Actor::Human, true) => "your own trait, and nothing unusual",
            (_, false) => "your agent's trait",
            (_, true) => "your agent's trait, and usual for agents",
        };
        pattern.evidence = format!("{evidence}; borne out in {sessions}{doubt}; {whose}");
        Behavior { pattern, phrase, claim, is_usual, last_seen: support.sessions.into_iter().flatten().max() }
    }
}

/// An observation that has been weighed.
#[derive(Clone)]
pub struct Behavior {
    pub pattern: Pattern,
    pub phrase: Option<String>,
    pub claim: Option<Claim>,
    pub is_usual: bool,
    last_seen: Option<Timestamp>,
}

impl Behavior {
    /// The same at `now`, with half its confidence for every 30 days unseen, and with its verdict.
    pub fn judged(mut self, now: Timestamp, judge: Judge) -> Self {
        self.pattern.confidence =
            self.pattern.confidence.faded(self.last_seen.map_or(0.0, |last| now.days_since(last)));
        judge(&mut self.pattern);
        self
    }

    pub fn is_agents(&self) -> bool {
        self.pattern.actor == Some(Actor::Agent)
    }

    /// Sorts what is distinctive before what is usual, and within each the person before their agent.
    pub fn rank(&self) -> (bool, bool) {
        (self.is_usual, self.is_agents())
    }
}
