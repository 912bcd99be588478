//! Generated people, read through [`Counters`] as the engine reads them.

mod advice;
mod chance;
mod distinctive;
mod insights;
mod lifecycle;
mod people;
mod projects;
mod sessions;

use std::{format, string::String, vec, vec::Vec};

use super::{Counters, Profile};
use crate::{
    Actor, Confidence, Event, EventKind, LocalDay, MinuteOfDay, Moment, Outcome, Pattern, Status, ToolCategories,
    UtcOffset,
};

const MIN_CONFIDENCE: Confidence = Confidence::new(0.7);

/// `hour` o'clock in Berlin's winter, `day` days after Monday 2026-01-05.
fn at(day: i32, hour: u8) -> Moment {
    let offset = UtcOffset::from_minutes(60).unwrap();
    Moment::from_local(LocalDay::from_number(20_458 + day), MinuteOfDay::new(hour, 0).unwrap(), offset)
}

/// One named session, whose events all come at its start unless it waits.
struct Sitting {
    name: String,
    now: Moment,
    project: Option<&'static str>,
    events: Vec<Event>,
}

fn sitting(day: i32, hour: u8) -> Sitting {
    Sitting { name: format!("{day}-{hour}"), now: at(day, hour), project: None, events: Vec::new() }
}

impl Sitting {
    fn add(mut self, kind: EventKind, description: &str, fill: impl FnOnce(&mut Event)) -> Self {
        let mut event = Event::new(kind, description).at(self.now);
        (event.session, event.project) = (Some(self.name.clone()), self.project.map(String::from));
        fill(&mut event);
        self.events.push(event);
        self
    }

    fn each<'a>(self, kind: EventKind, descriptions: impl IntoIterator<Item = &'a str>) -> Self {
        descriptions.into_iter().fold(self, |sitting, description| sitting.add(kind, description, |_| {}))
    }

    fn on(self, project: &'static str) -> Self {
        Self { project: Some(project), ..self }
    }

    /// Everything so far was the agent's doing.
    fn by_agent(mut self) -> Self {
        self.events.iter_mut().for_each(|event| event.actor = Actor::Agent);
        self
    }

    fn wait(self, minutes: i64) -> Self {
        Self { now: self.now.plus_minutes(minutes), ..self }
    }

    fn lasting(self, minutes: i64) -> Self {
        self.each(EventKind::SessionStart, [""]).wait(minutes).each(EventKind::SessionEnd, [""])
    }

    fn tools<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.each(EventKind::Tool, names)
    }

    fn edits<'a>(self, paths: impl IntoIterator<Item = &'a str>) -> Self {
        self.each(EventKind::FileEdit, paths)
    }

    fn commits(self, count: usize, message: &str, branch: &str) -> Self {
        (0..count).fold(self, |sitting, _| sitting.add(EventKind::Commit, message, |e| e.branch = Some(branch.into())))
    }

    /// A handoff with this many completed tasks, next steps, decisions and blockers.
    fn handoff(self, items: [usize; 4]) -> Self {
        self.add(EventKind::Handoff, "", |event| {
            [event.completed_tasks, event.next_steps, event.decisions_made, event.blocked_items] =
                items.map(|count| vec!["a note".into(); count]);
        })
    }

    /// Tasks of five minutes each.
    fn tasks(self, completed: usize, failed: usize) -> Self {
        (0..completed + failed).fold(self, |sitting, number| {
            let outcome = if number < completed { Outcome::Completed } else { Outcome::Failed };
            sitting
                .each(EventKind::TaskStart, ["job"])
                .wait(5)
                .add(EventKind::TaskEnd, "job", |e| e.outcome = Some(outcome))
        })
    }
}

const THOROUGH: [usize; 4] = [1, 1, 2, 0];
const BRIEF: [usize; 4] = [1, 0, 0, 0];

/// A folded log, the time at which it is read, and the user's verdicts.
struct Person {
    counters: Counters,
    now: Moment,
    verdicts: Vec<(&'static str, Status)>,
}

impl Person {
    /// Read at the last event.
    fn from_events(events: impl IntoIterator<Item = Event>) -> Self {
        let mut events: Vec<Event> = events.into_iter().collect();
        events.sort_by_key(|event| event.time.map(|time| time.instant));
        let mut counters = Counters::default();
        events.iter().for_each(|event| counters.observe(event, &ToolCategories::default()));
        Self { counters, now: events.last().and_then(|event| event.time).unwrap_or(at(0, 0)), verdicts: Vec::new() }
    }

    fn of(sittings: impl IntoIterator<Item = Sitting>) -> Self {
        Self::from_events(sittings.into_iter().flat_map(|sitting| sitting.events))
    }

    /// A session a day for four weeks.
    fn daily(sitting_of: impl FnMut(i32) -> Sitting) -> Self {
        Self::of((0..28).map(sitting_of))
    }

    fn judge(&self, pattern: &mut Pattern) {
        let verdict = self.verdicts.iter().find(|(key, _)| pattern.key.as_deref() == Some(key));
        pattern.status = verdict.map_or(pattern.status, |(_, status)| *status);
        pattern.confidence = match pattern.status {
            Status::Denied => Confidence::ZERO,
            Status::Confirmed => Confidence::new(pattern.confidence.get().max(0.9)),
            _ => pattern.confidence.capped(),
        };
    }

    fn patterns(&self) -> Vec<Pattern> {
        self.counters.patterns(self.now, MIN_CONFIDENCE, &|pattern| self.judge(pattern))
    }

    fn profile(&self) -> Profile {
        self.counters.profile(self.now, MIN_CONFIDENCE, &|pattern| self.judge(pattern))
    }

    #[track_caller]
    fn pattern(&self, key: &str) -> Pattern {
        let found = self.patterns().into_iter().find(|pattern| pattern.key.as_deref() == Some(key));
        found.unwrap_or_else(|| panic!("no {key} among {:#?}", self.patterns()))
    }

    /// The patterns that would be shown, among those whose key starts with `prefix`.
    fn shown(&self, prefix: &str) -> Vec<String> {
        let is_wanted = |p: &Pattern| p.confidence >= Confidence::SHOWN && p.key.as_ref().unwrap().starts_with(prefix);
        self.patterns().into_iter().filter(is_wanted).map(|pattern| pattern.description).collect()
    }

    fn shows(&self, prefix: &str) -> bool {
        !self.shown(prefix).is_empty()
    }

    fn advice(&self) -> Vec<&'static str> {
        self.profile().recommendations.iter().map(|advice| advice.key).collect()
    }
}
