//! An approved skill, as its document, the ledger and its use describe it together.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    SkillStep,
    content::Content,
    frontmatter::Frontmatter,
    health::Usage,
    procedure::CUES_KEY,
    risk::Harms,
    steps,
    template::{AS_USUAL, USE_WHEN},
};
use crate::{
    Moment, Occasion, SkillKind, Start,
    deeds::Cue,
    event::named_enum,
    ledger::{Cause, Entry},
    text,
    timetable::Timetable,
};

const DESCRIPTION_CHARS: usize = 1024;
const MOST_SENTENCES: usize = 4;
/// A name that starts with one of these says when the skill runs, not what it is about.
const TIME_WORDS: &str = "morning afternoon evening night daily weekly monthly sunrise sunset";

named_enum! {
    /// Whether a skill starts by itself.
    Timing {
        /// It runs only when it is asked for.
        Unscheduled = "unscheduled",
        /// It is started at its times.
        Scheduled = "scheduled",
        /// It has a schedule, which is suspended.
        Paused = "paused",
    }
}

/// A skill that the user approved or wrote.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Skill {
    /// The name of its folder.
    pub name: String,
    /// What it is for.
    pub kind: SkillKind,
    /// What its document says that it does.
    pub description: String,
    /// Where its SKILL.md is.
    pub location: String,
    /// The id of the pattern that it was learned from.
    pub pattern: Option<String>,
    /// The host's name for its sort of work.
    pub category: Option<String>,
    /// What it takes to carry it out with no language model, as its document says. Where the steps differ by time,
    /// these are the ones for the time nearest to now.
    pub steps: Vec<SkillStep>,
    /// The steps of all its times.
    pub(crate) all_steps: Vec<SkillStep>,
    /// Why it must not be run, such as an edit to its steps that can't be read.
    pub refusal: Option<String>,
    /// The command lines in the steps of its document, in order. A part that varies is a `<placeholder>`.
    pub procedure: Vec<String>,
    /// The project that it is limited to.
    pub project: Option<String>,
    /// What harm it can do, in a sentence. Scheduling it then needs a consent of its own.
    pub risk: Option<String>,
    pub(crate) harms: Harms,
    /// The words of the requests that call for its procedure.
    pub(crate) cues: Vec<Cue>,
    /// Its times: those that it is scheduled for, or else those that its document suggests.
    pub starts: Vec<Start>,
    /// Or its time of another kind.
    pub when: Option<Occasion>,
    /// Whether it starts by itself.
    pub timing: Timing,
    /// Its next slot, at today's offset.
    pub next_run: Option<Moment>,
    /// The last slot that was skipped for being too late.
    pub last_missed: Option<Moment>,
    /// How often it was used.
    pub uses: u32,
    /// When it was last used.
    pub last_used: Option<Moment>,
    /// The mean of its latest scores, from 0 to 1.
    pub effectiveness: Option<f32>,
    /// How well it suits the query, from 0 to 1.
    pub relevance: Option<f32>,
    /// What is wrong with its document.
    pub problem: Option<String>,
}

impl Skill {
    /// `document` is its text, or why that can't be had.
    pub(crate) fn read(
        name: String,
        location: String,
        document: Result<&str, String>,
        content: Content,
        entry: Option<&Entry>,
        now: Moment,
    ) -> Self {
        let (head, unreadable) = match document.and_then(Frontmatter::read) {
            Ok(head) => (head, None),
            Err(problem) => (Frontmatter::default(), Some(problem)),
        };
        let record = entry.and_then(|entry| entry.skill.as_ref());
        let timer = record.and_then(|record| record.timer.as_ref());
        let stated_kind = head.own("kind").or_else(|| head.get("kind")).and_then(SkillKind::from_name);
        let scheduled = timer.zip(entry).map(|(timer, entry)| timer.timetable(&entry.subject));
        let times = scheduled.unwrap_or_else(|| head.times().unwrap_or_default());
        let waiting = record.and_then(|record| record.tuning.waiting.as_ref());
        let mixed = waiting.filter(|waiting| matches!(waiting.cause, Cause::OtherTarget(_)));
        let mixed = mixed.map(|_| "it mixes two targets; an adjustment awaits review".into());
        // A runner of the first release got no steps from a hand-written skill, and may well need none.
        let runs_anyway = entry.is_some_and(|entry| !entry.has_pattern() && entry.is_scheduled_by_first_release());
        let steps = steps::nearest(&content.steps, Start::of(now));
        let skill = Self {
            risk: content.risk.reason(),
            harms: content.risk.harms,
            procedure: content.commands,
            project: head.own("project").map(String::from),
            cues: Cue::read_list(head.own(CUES_KEY).unwrap_or_default()),
            problem: unreadable.or(content.flaw.clone()).or(mixed).or_else(|| flaw(&name, &head, &times)),
            refusal: content.flaw.filter(|_| !runs_anyway),
            description: text::excerpt(head.get("description").unwrap_or_default(), DESCRIPTION_CHARS),
            pattern: entry.filter(|entry| entry.has_pattern()).map(|entry| entry.id.clone()),
            category: head.category().map(String::from),
            steps: Vec::new(),
            all_steps: content.steps,
            timing: timer
                .map_or(Timing::Unscheduled, |timer| if timer.paused { Timing::Paused } else { Timing::Scheduled }),
            next_run: timer.and_then(|timer| timer.next(now)),
            last_missed: timer.and_then(|timer| timer.last_missed),
            uses: 0,
            last_used: None,
            effectiveness: None,
            relevance: None,
            name,
            kind: record.map(|record| record.kind).or(stated_kind).unwrap_or(SkillKind::Task),
            location,
            starts: times.starts,
            when: times.when,
        };
        skill.with_steps(steps)
    }

    /// The skill as it is for one of its times, whose steps are `steps`.
    pub(crate) fn with_steps(mut self, steps: Vec<SkillStep>) -> Self {
        if self.all_steps.iter().any(|step| !step.starts.is_empty()) {
            self.procedure = steps.iter().filter_map(SkillStep::command).map(String::from).collect();
        }
        Self { steps, ..self }
    }

    pub(crate) fn timetable(&self) -> Timetable {
        Timetable { starts: self.starts.clone(), when: self.when.clone() }
    }

    /// The steps to run at `slot`, or why there are none.
    pub(crate) fn steps_at(&self, slot: Start) -> Result<Vec<SkillStep>, String> {
        self.refusal.clone().map_or_else(|| steps::at(&self.all_steps, slot), Err)
    }

    pub(crate) fn count_in(&mut self, usage: &Usage) {
        self.uses = usage.uses;
        self.last_used = usage.recent.back().map(|used| used.time);
        self.effectiveness = usage.scores.mean();
    }

    /// The texts that say what it does: its name, its description and the person's wordings.
    pub(crate) fn phrases(&self, entry: Option<&Entry>) -> Vec<String> {
        // The template's closing sentence and the times would make all learned skills look alike.
        let description =
            self.description.split(USE_WHEN).flat_map(|text| text.split(AS_USUAL)).next().unwrap_or_default();
        let description = description.replace(&format!(" ({})", self.timetable().in_words()), "");
        let sentences = description.split(". ").take(MOST_SENTENCES).map(|sentence| sentence.trim().into());
        let wordings = entry.into_iter().flat_map(|entry| &entry.subject.steps).flat_map(|step| step.wordings.clone());
        let name = self.name.replace(['-', '_'], " ");
        let topic = name
            .split_once(' ')
            .filter(|(first, _)| text::is_listed(TIME_WORDS, first))
            .map_or(&*name, |(_, rest)| rest);
        let all = [topic.into()].into_iter().chain(sentences).chain(wordings);
        all.filter(|phrase| !phrase.is_empty()).collect()
    }
}

/// What a host would refuse in a readable frontmatter, or what misleads in it.
fn flaw(name: &str, head: &Frontmatter, times: &Timetable) -> Option<String> {
    match head.times() {
        _ if head.get("description").is_none() => Some("its frontmatter has no `description`".into()),
        _ if head.get("name") != Some(name) => Some("its `name` is not that of its folder".into()),
        Err(problem) => Some(problem),
        Ok(stated) if head.own("schedule").or(head.own("when")).is_some() && stated.in_words() != times.in_words() => {
            Some(format!("it says {}, but the skill is scheduled for {}", stated.in_words(), times.in_words()))
        }
        Ok(_) => None,
    }
}
