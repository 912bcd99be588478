//! Task completion: how many tasks get finished, and how fast.

use alloc::{format, vec::Vec};

use super::{Reading, ranked, require};
use crate::{
    Actor, Outcome, Timestamp,
    profile::{
        history::{History, Projects, Session, Task},
        measure::{Mean, Rate},
        observation::{Claim, Observation, Support},
        wording,
    },
};

const MIN_RESOLVED: u32 = 5;
/// A task still open this long before the latest event counts as unfinished, until it ends.
const ABANDONED_DAYS: f32 = 14.0;

/// The recent tasks whose fate is known.
pub struct Resolved<'a> {
    pub actor: Actor,
    sessions: Vec<&'a Session>,
    projects: Projects<'a>,
    /// Tasks are abandoned as of this time. A host that never reports an end abandons none.
    as_of: Option<Timestamp>,
}

impl<'a> Resolved<'a> {
    /// The person's own tasks if they are enough or the most, and else their agent's. Pooled, an agent's
    /// many small to-dos would drown the person's.
    pub fn of(history: &'a History) -> Self {
        let [own, agents] = [Actor::Human, Actor::Agent].map(|actor| Self::of_actor(history, actor));
        let count = |tasks: &Self| tasks.completion(|_| true).trials;
        if count(&own) >= count(&agents).min(MIN_RESOLVED) { own } else { agents }
    }

    fn of_actor(history: &'a History, actor: Actor) -> Self {
        let has = |session: &Session, is_wanted: &dyn Fn(&Task) -> bool| {
            session.tasks.iter().any(|task| task.actor == actor && is_wanted(task))
        };
        let reports_ends = history.all().iter().any(|session| has(session, &|task| task.outcome.is_some()));
        let as_of = history.latest().filter(|_| reports_ends);
        let sessions = history.recent(|session| has(session, &|task| is_resolved(task, as_of)));
        Self { actor, sessions, projects: Projects::of(history), as_of }
    }

    /// The share completed, among the tasks whose project `is_wanted`.
    pub fn completion(&self, is_wanted: impl Fn(Option<&str>) -> bool) -> Rate {
        Rate::pooled(self.sessions.iter().map(|session| self.tally(session, &is_wanted)))
    }

    /// The completion of all tasks and then of each project, wherever there are enough.
    pub fn by_project(&self) -> impl Iterator<Item = (Option<&'a str>, Rate)> {
        let projects = self.sessions.iter().flat_map(|s| self.tasks(s).filter_map(|task| self.project(s, task)));
        let projects = ranked(projects.map(|project| (project, 1))).into_iter().map(|(project, _)| Some(project));
        let scopes = [None].into_iter().chain(projects);
        let rates = scopes.map(|scope| (scope, self.completion(|project| scope.is_none() || project == scope)));
        rates.filter(|(_, rate)| rate.trials >= MIN_RESOLVED)
    }

    fn tasks<'s>(&self, session: &'s Session) -> impl Iterator<Item = &'s Task> {
        session.tasks.iter().filter(|task| task.actor == self.actor)
    }

    fn project<'s>(&self, session: &'s Session, task: &Task) -> Option<&'s str>
    where
        'a: 's,
    {
        Some(self.projects.of_folder(session.project(task.project)?))
    }

    /// A session's completed and resolved tasks.
    fn tally(&self, session: &Session, is_wanted: impl Fn(Option<&str>) -> bool) -> (u32, u32) {
        let tasks = self.tasks(session).filter(|t| is_resolved(t, self.as_of) && is_wanted(self.project(session, t)));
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
    Ok([completion(&resolved, rate)].into_iter().chain(pace(&resolved)).collect())
}

fn completion(resolved: &Resolved, rate: Rate) -> Observation {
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
    Observation::new(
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
    .by(resolved.actor)
    // An agent writes its own to-do list and ticks it off.
    .usual_if(if resolved.actor == Actor::Agent { level == "High" } else { level == "Moderate" })
}

fn pace(resolved: &Resolved) -> Option<Observation> {
    let sessions = &resolved.sessions;
    let minutes = |session: &Session| {
        let seconds = resolved.tasks(session).filter(|task| is_completed(task)).filter_map(|task| task.seconds);
        seconds.fold((0.0, 0), |(sum, count), seconds| (sum + seconds as f32 / 60.0, count + 1))
    };
    let mean = Mean::pooled(sessions.iter().map(|session| minutes(session)));
    (mean.count >= MIN_RESOLVED && mean.value > 0.0).then(|| {
        Observation::new(
            "duration",
            format!("Finishes a task in {} on average", wording::duration(mean.value)),
            format!("start to end of {} completed tasks", mean.count),
            Support::new(sessions, |session| minutes(session).1 > 0, mean.count, mean.steadiness),
        )
        .by(resolved.actor)
        // It says how large the tasks are cut, which no two lists share.
        .usual_if(true)
    })
}
