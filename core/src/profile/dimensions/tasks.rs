//! Task completion: how many tasks get finished, and how fast.

use alloc::{format, vec::Vec};

use super::{Reading, ranked, require};
use crate::{
    Outcome, Timestamp,
    profile::{
        finding::{Claim, Finding, Support},
        history::{History, Session, Task},
        measure::{Mean, Rate},
        wording,
    },
};

const MIN_RESOLVED: u32 = 5;
/// A task still open this long before the latest event counts as unfinished, until it ends.
const ABANDONED_DAYS: f32 = 14.0;

/// The recent tasks whose fate is known.
pub struct Resolved<'a> {
    sessions: Vec<&'a Session>,
    /// Tasks are abandoned as of this time. A host that never reports an end abandons none.
    as_of: Option<Timestamp>,
}

impl<'a> Resolved<'a> {
    pub fn of(history: &'a History) -> Self {
        let reports_ends = history.all().iter().flat_map(|session| &session.tasks).any(|task| task.outcome.is_some());
        let as_of = history.latest().filter(|_| reports_ends);
        Self { sessions: history.recent(|session| session.tasks.iter().any(|task| is_resolved(task, as_of))), as_of }
    }

    /// The share completed, among the tasks whose project `is_wanted`.
    pub fn completion(&self, is_wanted: impl Fn(Option<&str>) -> bool) -> Rate {
        Rate::pooled(self.sessions.iter().map(|session| self.tally(session, &is_wanted)))
    }

    /// The completion of all tasks and then of each project, wherever there are enough.
    pub fn by_project(&self) -> impl Iterator<Item = (Option<&'a str>, Rate)> {
        let projects = self.sessions.iter().flat_map(|s| s.tasks.iter().filter_map(|task| s.project(task.project)));
        let projects = ranked(projects.map(|project| (project, 1))).into_iter().map(|(project, _)| Some(project));
        let scopes = [None].into_iter().chain(projects);
        let rates = scopes.map(|scope| (scope, self.completion(|project| scope.is_none() || project == scope)));
        rates.filter(|(_, rate)| rate.trials >= MIN_RESOLVED)
    }

    /// A session's completed and resolved tasks.
    fn tally(&self, session: &Session, is_wanted: impl Fn(Option<&str>) -> bool) -> (u32, u32) {
        let tasks =
            session.tasks.iter().filter(|t| is_resolved(t, self.as_of) && is_wanted(session.project(t.project)));
        tasks.fold((0, 0), |(completed, all), task| (completed + u32::from(is_completed(task)), all + 1))
    }
}

fn is_completed(task: &Task) -> bool {
    task.outcome == Some(Outcome::Completed)
}

fn is_resolved(task: &Task, as_of: Option<Timestamp>) -> bool {
    task.outcome.is_some() || as_of.zip(task.started).is_some_and(|(now, start)| now.days_since(start) > ABANDONED_DAYS)
}

pub fn extract(history: &History) -> Reading {
    let resolved = Resolved::of(history);
    let rate = resolved.completion(|_| true);
    require(rate.trials as usize, MIN_RESOLVED as usize, "ended tasks")?;
    Ok([completion(&resolved, rate)].into_iter().chain(pace(&resolved.sessions)).collect())
}

fn completion(resolved: &Resolved, rate: Rate) -> Finding {
    let (level, phrase) = match rate.get() {
        0.8.. => ("High", "reliable finisher"),
        0.5.. => ("Moderate", "finishes most tasks"),
        _ => ("Low", "starts more tasks than get finished"),
    };
    let is_low = rate.get() < 0.5;
    let agree = |session: &Session| {
        let (completed, all) = resolved.tally(session, |_| true);
        if is_low { completed < all } else { completed > 0 }
    };
    let (low, high) = rate.interval();
    Finding::new(
        format!("rate:{}", level.to_ascii_lowercase()),
        format!("{level} completion rate: {rate} ({} of {} tasks)", rate.hits, rate.trials),
        format!(
            "95% interval {:.0}-{:.0}%; the rest failed, were canceled or were left open",
            100.0 * low,
            100.0 * high
        ),
        Support::new(&resolved.sessions, agree, rate.trials, rate.consistency()),
    )
    .phrase(phrase)
    .claim(Claim::Completion { is_low })
}

fn pace(sessions: &[&Session]) -> Option<Finding> {
    let minutes = |session: &Session| {
        let seconds = session.tasks.iter().filter(|task| is_completed(task)).filter_map(|task| task.seconds);
        seconds.fold((0.0, 0), |(sum, count), seconds| (sum + seconds as f32 / 60.0, count + 1))
    };
    let mean = Mean::pooled(sessions.iter().map(|session| minutes(session)));
    (mean.count >= MIN_RESOLVED && mean.value > 0.0).then(|| {
        Finding::new(
            "duration",
            format!("Finishes a task in {} on average", wording::duration(mean.value)),
            format!("start to end of {} completed tasks", mean.count),
            Support::new(sessions, |session| minutes(session).1 > 0, mean.count, mean.steadiness),
        )
    })
}
