//! A generated person: a few real habits among much that is no habit at all.

use fastrand::Rng;
use habitude_core::{Actor, Event, EventKind, LocalDay, MinuteOfDay, Moment, Outcome};
use jiff::tz::TimeZone;
use serde_json::json;

use crate::when;

pub const WEEKS: i32 = 7;
/// How much longer ago the rent began, since a monthly habit takes months to show.
const RENT_DAYS: i32 = 180;

const SLACK: [&str; 4] = [
    "Summarize Slack discussions",
    "summarize what was said on Slack",
    "give me a summary of Slack",
    "Slack summary, please",
];
const MEETING_NOTES: [&str; 2] = ["Send the meeting notes to Notion", "put the meeting notes in Notion"];
const PULL_REQUEST: [[&str; 2]; 3] = [
    ["Review the PR", "review this PR for me"],
    ["Fix the issues you found", "fix the issues that you found"],
    ["Run the tests", "now run the tests"],
];
const SHIPPING: [&str; 3] = ["Open a draft PR", "open a draft PR for this", "ship it"];
const AGENT: &str = "coding-agent";
/// Each is asked once.
const ONE_OFFS: &str = "How many ounces are in a cup?|Who wrote Middlemarch?|Find a vegan ramen recipe|Is the pharmacy open late?\
    |Convert 40 euros to yen|Why is my basil wilting?|Book a haircut|What rhymes with orange?|Explain how tides work\
    |Draft a birthday card for my aunt|Is the comet visible tonight?|Spell necessary|Translate this menu from Greek\
    |Where did I park?|Order printer ink|How tall is Kilimanjaro?|Suggest a board game for five|Track my parcel\
    |Is it safe to freeze cooked rice?|Renew my library books|Name that song with the whistling|Compare two bike helmets\
    |What does a red tyre light mean?|Split a bill of 86 three ways|Get a wine stain out of linen|Plan a day in Porto\
    |How long do tortoises live?|Cancel the gym trial|Tune my ukulele|Which bin takes batteries?";
/// The day it is said, the assistant's turn before, and the person's answer.
const CONVERSATION: [(i32, &str, &str); 5] = [
    (3, "Here is a long overview of every channel.", "I prefer concise responses"),
    (12, "Your call is at 3:30 PM.", "Please always use 24-hour time"),
    (
        20,
        "1. Open the settings.\n2. Choose Backups.\n3. Press Restore.",
        "Perfect, those step-by-step instructions really helped",
    ),
    (27, "1. Stop the service.\n2. Copy the folder.\n3. Start it again.", "Great, exactly what I needed"),
    (41, "I have your timezone as UTC.", "Actually, my timezone is UTC+08:00"),
];
const COMMITS: [&str; 4] =
    ["feat: add search", "fix(api): handle empty tags", "test: cover paging", "docs: explain filters"];
const OTHER_FILES: [&str; 5] = ["README.md", "src/search.rs", "src/cache.rs", "src/auth.rs", "Cargo.toml"];

/// The person's events, from [`WEEKS`] weeks ago until `now`.
pub fn live(seed: u64, now: Moment, zone: &TimeZone) -> Vec<Event> {
    let first_day = now.day().plus(-7 * WEEKS);
    let mut diary = Diary { rng: Rng::with_seed(seed), zone, now, day: first_day, events: Vec::new() };
    for number in 0..=7 * WEEKS {
        diary.day = first_day.plus(number);
        diary.routines();
        if diary.day.weekday().iso() <= 5 && diary.chance(0.7) {
            diary.evening_of_coding(number);
        }
    }
    for request in ONE_OFFS.split('|') {
        diary.day = first_day.plus(diary.rng.i32(0..7 * WEEKS));
        let minute = diary.rng.i64(7 * 60..23 * 60);
        diary.add(minute, Event::new(EventKind::Task, request));
    }
    for (number, previous, said) in CONVERSATION {
        let mut message = Event::new(EventKind::Message, said);
        message.previous_assistant = Some(previous.into());
        diary.day = first_day.plus(number);
        diary.add(12 * 60, message);
    }
    // Last, so that the rest is drawn the same with or without them.
    for number in -RENT_DAYS..=7 * WEEKS {
        diary.day = first_day.plus(number);
        diary.at_home(number >= 0);
    }
    diary.events
}

struct Diary<'z> {
    rng: Rng,
    zone: &'z TimeZone,
    now: Moment,
    day: LocalDay,
    events: Vec<Event>,
}

impl Diary<'_> {
    fn routines(&mut self) {
        let weekday = self.day.weekday().iso();
        if weekday <= 5 && self.chance(0.95) {
            let minute = self.around(9 * 60, 12);
            self.request(minute, &SLACK, "communication");
        }
        if weekday == 1 {
            let minute = self.around(11 * 60, 10);
            self.request(minute, &MEETING_NOTES, "notes");
        }
        if weekday <= 5 && self.chance(0.6) {
            let mut minute = self.rng.i64(10 * 60..18 * 60);
            for step in PULL_REQUEST {
                self.request(minute, &step, "code");
                minute += self.rng.i64(3..12);
            }
        }
    }

    /// The rent on the 1st of each month, and if the day `is_recent` the heating on coming home.
    fn at_home(&mut self, is_recent: bool) {
        if when::format(Moment::from_local(self.day, MinuteOfDay::default(), self.now.offset)).contains("-01T") {
            let minute = self.around(8 * 60, 15);
            self.add(minute, Event::new(EventKind::Task, "Pay the rent"));
        }
        if is_recent && self.chance(0.7) {
            let home = self.rng.i64(15 * 60..19 * 60);
            self.add(home, Event::new(EventKind::State, "person.anna home"));
            let mut heating = Event::new(EventKind::Task, "Turn on the heating");
            heating.action =
                Some(json!({"service": "climate.turn_on", "data": {"entity_id": "climate.hall"}}).to_string());
            let (minute, is_cold) = (home + self.rng.i64(1..9), self.chance(0.93));
            if is_cold {
                self.add(minute, heating);
            }
        }
    }

    fn evening_of_coding(&mut self, number: i32) {
        let mut steps = vec![Event::new(EventKind::SessionStart, "")];
        if number % 4 != 0 {
            steps.extend(
                [("docker-compose up -d", Outcome::Failed), ("docker compose up -d", Outcome::Completed)]
                    .map(shell_call),
            );
        }
        for round in 0..self.rng.u32(5..8) {
            let task = |kind| {
                let mut task = Event::new(kind, "Work on an open ticket");
                task.reference = Some(format!("ticket-{number}-{round}"));
                task
            };
            let search = if self.chance(0.85) { "Grep" } else { "Glob" };
            let files =
                if round == 0 { vec!["src/routes.rs", "src/schema.rs"] } else { vec![self.one_of(&OTHER_FILES)] };
            let mut commit = Event::new(EventKind::Commit, self.one_of(&COMMITS));
            commit.branch = Some("main".into());
            let mut end = task(EventKind::TaskEnd);
            end.outcome = Some(if self.chance(0.9) { Outcome::Completed } else { Outcome::Failed });
            steps.push(task(EventKind::TaskStart));
            steps.extend([search, "Read", "Edit"].map(|tool| Event::new(EventKind::Tool, tool)));
            steps.extend(files.into_iter().map(|file| Event::new(EventKind::FileEdit, file)));
            steps.extend([commit, end]);
        }
        if number % 2 == 0 {
            steps.extend(shipping(number));
        }
        let mut handoff = Event::new(EventKind::Handoff, "");
        handoff.completed_tasks = vec!["Closed today's tickets".into()];
        handoff.next_steps = vec!["Pick up the next ticket".into()];
        handoff.decisions_made = vec!["Keep the API as it is".into()];
        steps.extend([handoff, Event::new(EventKind::SessionEnd, "")]);

        let project = if self.chance(0.85) { "recipe-box" } else { "dotfiles" };
        let start = self.around(19 * 60 + 30, 45);
        for (position, mut event) in (0..).zip(steps) {
            (event.session, event.project) = (Some(format!("evening-{number}")), Some(project.into()));
            if matches!(event.kind, EventKind::Tool | EventKind::FileEdit) {
                event.actor = Actor::Agent;
            }
            self.add(start + position * 3 / 2, event);
        }
    }

    /// One of `wordings`, the first about half of the time.
    fn request(&mut self, minute: i64, wordings: &[&'static str], category: &str) {
        let wording = if self.chance(0.35) { wordings[0] } else { self.one_of(wordings) };
        let mut event = Event::new(EventKind::Task, wording);
        event.category = Some(category.into());
        self.add(minute, event);
    }

    /// Notes `event` at `minute` on today's clock, unless that is still to come.
    fn add(&mut self, minute: i64, event: Event) {
        let at_offset = |offset| Moment::from_local(self.day, MinuteOfDay::wrapping(minute), offset);
        let time = at_offset(when::in_zone(at_offset(self.now.offset).instant, self.zone).offset);
        if time.instant <= self.now.instant {
            self.events.push(event.at(time));
        }
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.rng.f32() < probability
    }

    fn around(&mut self, minute: i64, spread: i64) -> i64 {
        minute + self.rng.i64(0..=spread) - self.rng.i64(0..=spread)
    }

    fn one_of(&mut self, choices: &[&'static str]) -> &'static str {
        // `usize` would draw differently on a 32-bit machine.
        choices[self.rng.u64(..choices.len() as u64) as usize]
    }
}

/// The request for a pull request, and what the agent does about it.
fn shipping(number: i32) -> Vec<Event> {
    let mut request = Event::new(EventKind::Message, SHIPPING[number as usize % 5 % SHIPPING.len()]);
    request.channel = Some(AGENT.into());
    let lines = [
        "git status".into(),
        "cargo fmt && cargo clippy 2>&1 | tail -20".into(),
        format!("git push -u origin ticket-{number}"),
        format!("gh pr create --draft --title 'Close ticket {number}'"),
    ];
    [request].into_iter().chain(lines.iter().map(|line: &String| shell_call((line, Outcome::Completed)))).collect()
}

fn shell_call((line, outcome): (&str, Outcome)) -> Event {
    let mut call = Event::new(EventKind::Tool, "Bash");
    (call.action, call.outcome) = (Some(json!({"command": line}).to_string()), Some(outcome));
    call
}
