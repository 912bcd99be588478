//! A generated person, whose history is the same in every run.

use fastrand::Rng;
use habitude_core::{Actor, Event, EventKind, Moment, Outcome, Timestamp, UtcOffset};

use crate::words::*;

const MINUTE: i64 = 60_000;
const DAY: i64 = 1440 * MINUTE;
const HISTORY_DAYS: i64 = 365;
const SESSION_EVENTS: usize = 100;

/// When every history ends: 2026-06-01T12:00Z. `measure/habitude.py` holds the same time.
pub const END: Moment = Moment::new(Timestamp::from_millis(1_780_315_200_000), UtcOffset::UTC);

/// Makes up what someone asks, types and has an agent do.
pub struct Person(Rng);

impl Person {
    /// The person that `seed` stands for.
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// `count` calls of an agent's tools over a year.
    pub fn tool_calls(mut self, count: usize) -> impl Iterator<Item = Event> {
        (0..count).map(move |index| place(self.tool_call(), index, count))
    }

    /// `count` events of every sort over a year, with routines. From about 20,000 they fill every table.
    pub fn year(mut self, count: usize) -> impl Iterator<Item = Event> {
        let midnight = END.instant.millis() / DAY * DAY;
        let days = (1..HISTORY_DAYS).rev().map(move |age| midnight - age * DAY);
        let mut routines = days.flat_map(|day| ROUTINES.map(|(minute, text)| (day + minute * MINUTE, text))).peekable();
        (0..count).map(move |index| {
            let event = place(self.anything(), index, count);
            match routines.next_if(|(due, _)| event.time.is_some_and(|time| time.instant.millis() >= *due)) {
                Some((due, text)) => Event::new(EventKind::Task, text).at(at(due)),
                None => event,
            }
        })
    }

    /// One of 12,000 requests, a few of which are far commoner than the rest.
    pub fn request(&mut self) -> String {
        let mut wording = Self::new(self.popular(12_000) as u64);
        format!("{} the {} {}", wording.pick(VERBS), wording.pick(TOPICS), wording.pick(THINGS))
    }

    /// A message of ten words that no history holds.
    pub fn new_message(&mut self) -> String {
        format!("please {} for {} by next {}", self.request(), self.pick(PEOPLE), self.pick(DAYS))
    }

    /// A turn that states a preference.
    pub fn preference(&mut self) -> String {
        match self.0.u8(..3) {
            0 => format!("I prefer {} for the {} {}.", self.pick(LANGUAGES), self.pick(TOPICS), self.pick(THINGS)),
            1 => format!("Always {} the {} before {}.", self.pick(VERBS), self.pick(THINGS), self.pick(DAYS)),
            _ => format!("Never {} my {} {}.", self.pick(VERBS), self.pick(TOPICS), self.pick(THINGS)),
        }
    }

    /// A turn of a conversation: mostly a request, sometimes a reaction or a preference.
    pub fn message(&mut self) -> Event {
        let text = match self.0.u8(..10) {
            0 => self.preference(),
            1..4 => REACTIONS[self.0.usize(..REACTIONS.len())].into(),
            _ => self.request(),
        };
        let mut event = Event::new(EventKind::Message, text);
        event.previous_assistant = Some(format!("Here is the {} that you asked for.", self.pick(THINGS)));
        event
    }

    /// One of 20,000 command lines: well-known programs, and the person's own scripts.
    pub fn command(&mut self) -> String {
        let mut line = Self::new(self.popular(20_000) as u64);
        match line.0.bool() {
            true => format!("{} {} {}", line.pick(PROGRAMS), line.pick(SUBCOMMANDS), line.pick(THINGS)),
            false => format!("{}-{}-{} --verbose", line.pick(VERBS), line.pick(TOPICS), line.pick(THINGS)),
        }
    }

    fn tool_call(&mut self) -> Event {
        let tool = TOOLS.split(' ').nth(self.popular(8)).unwrap_or_default();
        let mut event = Event::new(EventKind::Tool, tool);
        event.actor = Actor::Agent;
        event
    }

    fn anything(&mut self) -> Event {
        match self.0.u8(..100) {
            0..5 => {
                let mut event = Event::new(EventKind::Task, self.request());
                event.category = Some(self.pick(TOPICS).into());
                event
            }
            5..10 => self.message(),
            10..25 => Event::new(EventKind::Command, self.command()),
            25..33 => Event::new(EventKind::FileEdit, format!("src/{}/{}.rs", self.pick(TOPICS), self.pick(THINGS))),
            33..35 => {
                let mut event = Event::new(EventKind::Commit, format!("fix: {}", self.request()));
                event.branch = Some("main".into());
                event
            }
            35 => {
                let mut event = Event::new(EventKind::Handoff, "");
                (event.completed_tasks, event.next_steps) = (vec![self.request()], vec![self.request()]);
                event
            }
            36 => Event::new(EventKind::TaskStart, self.pick(VERBS)),
            37 => {
                let mut event = Event::new(EventKind::TaskEnd, self.pick(VERBS));
                event.outcome = Some(Outcome::Completed);
                event
            }
            _ => self.tool_call(),
        }
    }

    fn pick(&mut self, words: &'static str) -> &'static str {
        let index = self.0.usize(..words.split(' ').count());
        words.split(' ').nth(index).unwrap_or_default()
    }

    /// A rank below `count`, the low ones likelier.
    fn popular(&mut self, count: usize) -> usize {
        (self.0.f64().powi(3) * count as f64) as usize
    }
}

fn at(millis: i64) -> Moment {
    Moment::new(Timestamp::from_millis(millis), UtcOffset::UTC)
}

/// Gives event `index` of `count` its time, session and project. The last is an hour before [`END`].
fn place(mut event: Event, index: usize, count: usize) -> Event {
    let session = index / SESSION_EVENTS;
    let spacing = HISTORY_DAYS * DAY / count as i64;
    event.session = Some(format!("session-{session}"));
    event.project = Some(Person::new(session as u64).pick(PROJECTS).into());
    event.at(at(END.instant.millis() - 60 * MINUTE - (count - 1 - index) as i64 * spacing))
}
