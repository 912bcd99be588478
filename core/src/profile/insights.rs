//! Two strong traits that really go together in the person's sessions.
//!
//! That both hold is not enough: the one must be clearly more common where the other is present.

use alloc::{format, string::String, vec::Vec};

use super::{
    dimensions::{git, handoffs, tasks::Resolved, timing},
    history::{History, Session},
    measure::Rate,
    observation::{Behavior, Claim, HourRange},
    wording,
};
use crate::{Actor, Confidence, DaySet, Pattern, PatternKind, Timestamp};

/// An insight's share of its weaker part's confidence.
const DISCOUNT: f32 = 0.9;
/// The trials needed on each side of a comparison.
const MIN_TRIALS: u32 = 3;

/// One rate where a trait is present, and the same rate where it isn't.
struct Contrast {
    key: String,
    description: String,
    /// What is counted, worded to follow "12 of 14".
    counted: String,
    with: Rate,
    without: Rate,
}

/// The insights among the `strong` behaviors, before any verdict.
pub fn find(history: &History, strong: &[&Behavior], now: Timestamp) -> Vec<Pattern> {
    let pairs = strong.iter().flat_map(|first| strong.iter().map(move |second| (first, second)));
    let insights = pairs.filter_map(|(first, second)| {
        let contrast = match (first.claim.as_ref()?, second.claim.as_ref()?) {
            (Claim::PeakHours { window, part_of_day }, Claim::ThoroughHandoffs) => {
                hours_and_handoffs(history, *window, part_of_day)
            }
            (Claim::Weekdays, Claim::FrequentCommits) => days_and_commits(history, DaySet::WEEKDAYS),
            (Claim::WeekendWork, Claim::FrequentCommits) => days_and_commits(history, DaySet::WEEKENDS),
            (Claim::PrimaryProject { project, .. }, Claim::Completion { .. }) => project_and_tasks(history, project),
            (Claim::LeavesHandoffs, Claim::ThoroughHandoffs) => discipline_and_handoffs(history, now),
            _ => return None,
        };
        let actor = if first.is_agents() || second.is_agents() { Actor::Agent } else { Actor::Human };
        contrast.into_insight(first.pattern.confidence.get().min(second.pattern.confidence.get()), actor)
    });
    insights.collect()
}

impl Contrast {
    fn into_insight(self, weaker_part: f32, actor: Actor) -> Option<Pattern> {
        let Self { key, description, counted, with, without } = self;
        if with.trials.min(without.trials) < MIN_TRIALS || !with.exceeds(without) {
            return None;
        }
        let mut insight = Pattern::keyed(
            PatternKind::Insight,
            format!("insight:{key}"),
            format!("{description} ({with} against {without})"),
            Confidence::new(DISCOUNT * weaker_part),
            with.trials.saturating_add(without.trials),
        );
        insight.actor = Some(actor);
        insight.evidence = format!(
            "{} of {} {counted}, against {} of {} others",
            with.hits, with.trials, without.hits, without.trials
        );
        Some(insight)
    }
}

fn thoroughness<'a>(sessions: impl Iterator<Item = &'a Session>) -> Rate {
    Rate::pooled(sessions.map(|session| (session.handoffs.thorough, session.handoffs.total)))
}

fn hours_and_handoffs(history: &History, window: HourRange, part_of_day: &str) -> Contrast {
    let sessions = handoffs::sessions(history);
    let dated = || sessions.iter().copied().filter(|session| session.start.is_some());
    let rate = |inside| thoroughness(dated().filter(|session| timing::began_in(window, session) == inside));
    Contrast {
        key: format!("timing_handoffs:{part_of_day}"),
        description: format!("Your {part_of_day} sessions end in more thorough handoffs"),
        counted: format!("{part_of_day} handoffs are thorough"),
        with: rate(true),
        without: rate(false),
    }
}

fn days_and_commits(history: &History, days: DaySet) -> Contrast {
    let sessions = timing::sessions(history);
    let rate = |inside| {
        let side = sessions.iter().filter(|session| timing::began_on(days, session) == inside);
        Rate::share(side.map(|session| session.commits.total >= git::FREQUENT))
    };
    Contrast {
        key: format!("timing_git:{days}"),
        description: format!("More of your sessions on {days} have frequent commits"),
        counted: format!("sessions on {days} have {} commits or more", git::FREQUENT),
        with: rate(true),
        without: rate(false),
    }
}

fn project_and_tasks(history: &History, primary: &str) -> Contrast {
    let tasks = Resolved::of(history);
    let name = wording::project(primary);
    Contrast {
        key: format!("project_tasks:{}", crate::text::one_line(primary)),
        description: format!("Task completion is highest on your primary project, {name}"),
        counted: format!("tasks on {name} were completed"),
        with: tasks.completion(|project| project == Some(primary)),
        without: tasks.completion(|project| project != Some(primary)),
    }
}

/// Only a session with a handoff has a thoroughness, so the habit is read from the session before it.
fn discipline_and_handoffs(history: &History, now: Timestamp) -> Contrast {
    let sessions = handoffs::opportunities(history, now);
    let rate = |kept_up| {
        thoroughness(sessions.windows(2).filter(|pair| (pair[0].handoffs.total > 0) == kept_up).map(|pair| pair[1]))
    };
    Contrast {
        key: "workflow_handoffs".into(),
        description: "Handoffs are more thorough while the habit is kept up".into(),
        counted: "handoffs are thorough when the session before had one too".into(),
        with: rate(true),
        without: rate(false),
    }
}
