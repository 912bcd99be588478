//! A ledger entry as it is stored. These types change only with [`VERSION`] and a migration; those that they
//! mirror are free to change.
//!
//! Days are a bit each, from Monday, and times of day are minutes after midnight.

use alloc::{format, string::String, vec, vec::Vec};

use serde::{Deserialize, Serialize};

use super::stored_times::OtherTimes;
use crate::{
    Confidence, DaySet, ErrorKind, MinuteOfDay, Timestamp, habit, ledger,
    mining::When,
    skills::risk::Harms,
    store::StoreError,
    wire::stored::{Moment, stored_enum},
};

const VERSION: u8 = 1;
/// The addition that holds a skill's accepted harms, as two bytes, the lower first.
const ACCEPTED_HARMS: u16 = 1;
/// The addition that holds [`OtherTimes`].
const OTHER_TIMES: u16 = 2;

impl ledger::Entry {
    pub fn encode(&self) -> Result<Vec<u8>, StoreError> {
        postcard::to_extend(&Entry::from(self.clone()), vec![VERSION])
            .map_err(|cause| StoreError::new(format!("cannot encode decision {}: {cause}", self.id)))
    }

    pub fn decode(id: &str, record: &[u8]) -> Result<Self, StoreError> {
        let entry = match record.split_first() {
            Some((&VERSION, fields)) => postcard::from_bytes::<Entry>(fields).ok(),
            Some((version, _)) if *version > VERSION => {
                let message =
                    format!("decision {id} was written by a newer habitude (version {version}); upgrade to read it");
                return Err(StoreError::with_kind(ErrorKind::NewerFormat, message));
            }
            _ => None,
        };
        let damaged =
            || StoreError::with_kind(ErrorKind::Damaged, format!("decision {id} is damaged; restore a backup"));
        let mut entry = entry.map(Self::from).ok_or_else(damaged)?;
        if let Some((_, bytes)) = entry.additions.extract_if(.., |(number, _)| *number == OTHER_TIMES).last() {
            OtherTimes::put_into(&bytes, &mut entry).ok_or_else(damaged)?;
        }
        Ok(entry)
    }
}

stored_enum!(PatternKind for crate::PatternKind:
    Recurring, Time, Workflow, Behavior, Insight, Preference, Correction, Feedback, Procedure, Pitfall, Rule);
stored_enum!(SkillKind for crate::SkillKind: Task, Evaluator, Adjustment, Pitfall, Rule);
stored_enum!(pub(super) ActKind for crate::mining::ActKind: Request, Command, Integration);
stored_enum!(Verdict for ledger::Verdict: Confirmed, Denied);
stored_enum!(Origin for ledger::Origin: Mined, Requested, HandWritten);
stored_enum!(Stage for ledger::Stage: Proposed, Dismissed, Retired, Approved);

#[derive(Serialize, Deserialize)]
struct Entry {
    id: String,
    subject: Subject,
    verdict: Option<Verdict>,
    skill: Option<Skill>,
    additions: Vec<(u16, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
struct Subject {
    kind: PatternKind,
    description: String,
    confidence: f32,
    samples: u32,
    key: Option<String>,
    steps: Vec<Step>,
    when: Option<Weekly>,
    windows: Vec<Window>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    kind: Option<ActKind>,
    wordings: Vec<String>,
    settled: bool,
    action: Option<String>,
    category: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Window {
    when: Weekly,
    usual: u16,
}

#[derive(Serialize, Deserialize)]
struct Skill {
    name: String,
    kind: SkillKind,
    origin: Origin,
    stage: Stage,
    confidence: f32,
    planned: Option<u64>,
    terms: Option<Terms>,
    timer: Option<Timer>,
    tuning: Tuning,
}

#[derive(Serialize, Deserialize)]
struct Terms {
    name: String,
    starts: Vec<Start>,
    scheduled: bool,
    given: Moment,
}

#[derive(Serialize, Deserialize)]
struct Timer {
    starts: Vec<Start>,
    paused: bool,
    floor: i64,
    fired: Vec<i64>,
    settled: Moment,
    last_missed: Option<Moment>,
}

#[derive(Serialize, Deserialize)]
struct Tuning {
    since: i64,
    waiting: Option<Adjustment>,
    answered: Vec<Cause>,
}

#[derive(Serialize, Deserialize)]
struct Adjustment {
    cause: Cause,
    reason: String,
    confidence: f32,
    starts: Vec<Start>,
}

#[derive(Serialize, Deserialize)]
struct Start {
    days: u8,
    at: u16,
}

/// The one kind of [`When`] that has a field in this version. Another goes in an entry's `additions`.
#[derive(Serialize, Deserialize)]
struct Weekly {
    days: u8,
    start: u16,
    minutes: u16,
}

#[derive(Serialize, Deserialize)]
enum Cause {
    FailsOnDays(u8),
    FailsAtHours(u32),
    Moved(Start),
    Steps(u32),
    Undone(Start),
    OtherTarget(Start),
}

fn each<A, B: From<A>>(items: Vec<A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}

impl From<ledger::Entry> for Entry {
    fn from(mut entry: ledger::Entry) -> Self {
        let other_times = OtherTimes::take_from(&mut entry);
        entry.additions.extend(other_times.map(|bytes| (OTHER_TIMES, bytes)));
        let accepted = entry.skill.as_ref().and_then(|skill| skill.accepted);
        entry.additions.extend(accepted.map(|harms| (ACCEPTED_HARMS, harms.0.to_le_bytes().into())));
        Self {
            id: entry.id,
            subject: entry.subject.into(),
            verdict: entry.verdict.map(Into::into),
            skill: entry.skill.map(Into::into),
            additions: entry.additions,
        }
    }
}

impl From<Entry> for ledger::Entry {
    fn from(mut entry: Entry) -> Self {
        let accepted = entry.additions.extract_if(.., |(number, _)| *number == ACCEPTED_HARMS).last();
        let accepted = accepted.and_then(|(_, bytes)| Some(Harms(u16::from_le_bytes(bytes.try_into().ok()?))));
        Self {
            id: entry.id,
            subject: entry.subject.into(),
            verdict: entry.verdict.map(Into::into),
            skill: entry.skill.map(|skill| ledger::SkillRecord { accepted, ..skill.into() }),
            additions: entry.additions,
        }
    }
}

impl From<ledger::Subject> for Subject {
    fn from(subject: ledger::Subject) -> Self {
        Self {
            kind: subject.kind.into(),
            description: subject.description,
            confidence: subject.confidence.get(),
            samples: subject.samples,
            key: subject.key,
            steps: each(subject.steps),
            when: subject.when.and_then(Weekly::of),
            windows: subject.windows.into_iter().filter_map(Window::of).collect(),
        }
    }
}

impl From<Subject> for ledger::Subject {
    fn from(subject: Subject) -> Self {
        Self {
            kind: subject.kind.into(),
            description: subject.description,
            confidence: Confidence::new(subject.confidence),
            samples: subject.samples,
            key: subject.key,
            steps: each(subject.steps),
            when: subject.when.map(Into::into),
            windows: each(subject.windows),
            after: None,
        }
    }
}

impl From<habit::Step> for Step {
    fn from(step: habit::Step) -> Self {
        Self {
            kind: step.kind.map(Into::into),
            wordings: step.wordings,
            settled: step.settled,
            action: step.action,
            category: step.category,
        }
    }
}

impl From<Step> for habit::Step {
    fn from(step: Step) -> Self {
        Self {
            settled: step.settled,
            action: step.action,
            category: step.category,
            ..Self::new(step.kind.map(Into::into), step.wordings)
        }
    }
}

impl Window {
    fn of(window: habit::Window) -> Option<Self> {
        Some(Self { when: Weekly::of(window.when)?, usual: window.usual.get() })
    }
}

impl From<Window> for habit::Window {
    fn from(window: Window) -> Self {
        Self { when: window.when.into(), usual: MinuteOfDay::wrapping(window.usual.into()) }
    }
}

impl From<ledger::SkillRecord> for Skill {
    fn from(skill: ledger::SkillRecord) -> Self {
        Self {
            name: skill.name,
            kind: skill.kind.into(),
            origin: skill.origin.into(),
            stage: skill.stage.into(),
            confidence: skill.confidence.get(),
            planned: skill.planned,
            terms: skill.terms.map(Into::into),
            timer: skill.timer.map(Into::into),
            tuning: skill.tuning.into(),
        }
    }
}

impl From<Skill> for ledger::SkillRecord {
    fn from(skill: Skill) -> Self {
        Self {
            name: skill.name,
            kind: skill.kind.into(),
            origin: skill.origin.into(),
            stage: skill.stage.into(),
            confidence: Confidence::new(skill.confidence),
            planned: skill.planned,
            terms: skill.terms.map(Into::into),
            timer: skill.timer.map(Into::into),
            tuning: skill.tuning.into(),
            accepted: None,
        }
    }
}

impl From<ledger::Terms> for Terms {
    fn from(terms: ledger::Terms) -> Self {
        Self { name: terms.name, starts: each(terms.starts), scheduled: terms.scheduled, given: terms.given.into() }
    }
}

impl From<Terms> for ledger::Terms {
    fn from(terms: Terms) -> Self {
        Self {
            name: terms.name,
            starts: each(terms.starts),
            when: None,
            scheduled: terms.scheduled,
            given: terms.given.into(),
        }
    }
}

impl From<ledger::Timer> for Timer {
    fn from(timer: ledger::Timer) -> Self {
        Self {
            starts: each(timer.starts),
            paused: timer.paused,
            floor: timer.floor,
            fired: timer.fired,
            settled: timer.settled.into(),
            last_missed: timer.last_missed.map(Into::into),
        }
    }
}

impl From<Timer> for ledger::Timer {
    fn from(timer: Timer) -> Self {
        Self {
            when: None,
            last_run: None,
            starts: each(timer.starts),
            paused: timer.paused,
            floor: timer.floor,
            fired: timer.fired,
            settled: timer.settled.into(),
            last_missed: timer.last_missed.map(Into::into),
        }
    }
}

impl From<ledger::Tuning> for Tuning {
    fn from(tuning: ledger::Tuning) -> Self {
        Self { since: tuning.since.millis(), waiting: tuning.waiting.map(Into::into), answered: each(tuning.answered) }
    }
}

impl From<Tuning> for ledger::Tuning {
    fn from(tuning: Tuning) -> Self {
        Self {
            since: Timestamp::from_millis(tuning.since),
            waiting: tuning.waiting.map(Into::into),
            answered: each(tuning.answered),
        }
    }
}

impl From<ledger::Adjustment> for Adjustment {
    fn from(adjustment: ledger::Adjustment) -> Self {
        Self {
            cause: adjustment.cause.into(),
            reason: adjustment.reason,
            confidence: adjustment.confidence.get(),
            starts: each(adjustment.starts),
        }
    }
}

impl From<Adjustment> for ledger::Adjustment {
    fn from(adjustment: Adjustment) -> Self {
        Self {
            cause: adjustment.cause.into(),
            reason: adjustment.reason,
            confidence: Confidence::new(adjustment.confidence),
            starts: each(adjustment.starts),
        }
    }
}

impl From<crate::Start> for Start {
    fn from(start: crate::Start) -> Self {
        Self { days: start.days.bits(), at: start.at.get() }
    }
}

impl From<Start> for crate::Start {
    fn from(start: Start) -> Self {
        Self { days: DaySet::from_bits(start.days), at: MinuteOfDay::wrapping(start.at.into()) }
    }
}

impl Weekly {
    fn of(when: When) -> Option<Self> {
        when.schedule().map(|schedule| Self {
            days: schedule.days.bits(),
            start: schedule.start.get(),
            minutes: schedule.minutes,
        })
    }
}

impl From<Weekly> for When {
    fn from(Weekly { days, start, minutes }: Weekly) -> Self {
        Self::Weekly(crate::Schedule {
            days: DaySet::from_bits(days),
            start: MinuteOfDay::wrapping(start.into()),
            minutes,
        })
    }
}

impl From<ledger::Cause> for Cause {
    fn from(cause: ledger::Cause) -> Self {
        match cause {
            ledger::Cause::FailsOnDays(days) => Self::FailsOnDays(days.bits()),
            ledger::Cause::FailsAtHours(hours) => Self::FailsAtHours(hours),
            ledger::Cause::Moved(start) => Self::Moved(start.into()),
            ledger::Cause::Steps(hash) => Self::Steps(hash),
            ledger::Cause::Undone(start) => Self::Undone(start.into()),
            ledger::Cause::OtherTarget(start) => Self::OtherTarget(start.into()),
        }
    }
}

impl From<Cause> for ledger::Cause {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::FailsOnDays(days) => Self::FailsOnDays(DaySet::from_bits(days)),
            Cause::FailsAtHours(hours) => Self::FailsAtHours(hours),
            Cause::Moved(start) => Self::Moved(start.into()),
            Cause::Steps(hash) => Self::Steps(hash),
            Cause::Undone(start) => Self::Undone(start.into()),
            Cause::OtherTarget(start) => Self::OtherTarget(start.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subject_keeps_its_bytes_and_later_variants_their_places() {
        let record = [
            &b"\x01\x01a\x09\x01d\0\0\0\x3f\x03\0"[..], // a pitfall: description, confidence, samples, no key
            b"\x01\x01\x02\x01\x01w\x01\0\x01\x01c",    // one step
            b"\x01\x1f\x5a\x1e\x01\x60\x3c\x2d\x46",    // its schedule, and one window
            b"\x01\x01\x01\x01b\x03\x01\x02\0\0\0\0\0\0\0", // denied, with a retired skill
            b"\0\0\x02\x02\x1f\x5a\x03\x07\0",          // two causes answered, and no additions
        ]
        .concat();
        let entry = ledger::Entry::decode("a", &record).unwrap();
        assert_eq!(entry.encode().unwrap(), record);
        let (subject, skill) = (entry.subject, entry.skill.unwrap());
        assert_eq!((subject.kind, skill.kind), (crate::PatternKind::Pitfall, crate::SkillKind::Pitfall));
        assert_eq!((entry.verdict, skill.stage), (Some(ledger::Verdict::Denied), ledger::Stage::Retired));
        assert_eq!(subject.steps[0].kind, Some(crate::mining::ActKind::Integration));
        assert_eq!(format!("{}", subject.when.unwrap()), "weekdays, 01:30 to 02:00");
        assert_eq!(format!("{}", subject.windows[0].when), "weekends, 01:00 to 01:45");
        assert_eq!(skill.tuning.answered[1], ledger::Cause::Steps(7));
    }
}
