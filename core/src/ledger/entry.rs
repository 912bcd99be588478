//! One decision and what it is about.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use super::{Origin, SkillRecord, Stage};
use crate::{
    Confidence, LocalDay, Occasion, Pattern, PatternKind, SkillKind, Start, Status,
    habit::{self, Habit, Step, Window},
    mining::When,
    project, text,
    timetable::Timetable,
};

/// The least confidence of a pattern that the person confirmed.
const CONFIRMED_FLOOR: Confidence = Confidence::new(0.9);

/// What was decided about one pattern. It says what it is about in words, so it outlives replays,
/// merges and a change of embedder.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// Permanent, and from now on the pattern's id too.
    pub id: String,
    pub subject: Subject,
    pub verdict: Option<Verdict>,
    pub skill: Option<SkillRecord>,
    /// Numbered fields that a later release may add without a new version; this one carries them
    /// along unread. It couldn't scrub them, so they must never hold the person's text.
    pub additions: Vec<(u16, Vec<u8>)>,
}

/// A pattern as it was when last decided on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Subject {
    pub kind: PatternKind,
    pub description: String,
    pub confidence: Confidence,
    pub samples: u32,
    /// Identifies a keyed pattern; a habit is identified by its steps and schedule instead, and a
    /// habit of reviewing or a pitfall by its id. For a procedure it is a hash of its project.
    pub key: Option<String>,
    pub steps: Vec<Step>,
    pub when: Option<When>,
    pub windows: Vec<Window>,
    /// What sets it off, or its skill. One with no kind is a state, or whatever has its words.
    pub after: Option<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Confirmed,
    Denied,
}

impl Subject {
    pub fn of_pattern(pattern: &Pattern) -> Self {
        Self {
            kind: pattern.kind,
            description: pattern.description.clone(),
            confidence: pattern.confidence,
            samples: pattern.samples,
            key: pattern.key.clone(),
            steps: Vec::new(),
            when: pattern.when,
            windows: Vec::new(),
            after: None,
        }
    }

    pub fn of_habit(habit: &Habit) -> Self {
        Self {
            key: matches!(habit.pattern.kind, PatternKind::Procedure | PatternKind::Pitfall | PatternKind::Rule)
                .then(|| scope_key(habit.pattern.project.as_deref())),
            steps: habit.steps.clone(),
            windows: habit.windows.clone(),
            after: habit.after.as_deref().cloned(),
            ..Self::of_pattern(&habit.pattern)
        }
    }

    pub fn timetable(&self) -> Timetable {
        habit::timetable(&self.windows, self.after.as_ref())
    }

    /// Takes the cue that `times` name, unless it is the one that was learned.
    pub fn follow(&mut self, times: &Timetable) {
        if let Some(Occasion { when, after: Some(cue) }) = &times.when
            && Occasion::new(*when, self.after.as_ref()).after.as_ref() != Some(cue)
        {
            self.after = Some(Step::new(None, [cue.clone()].into()));
        }
    }

    /// The last time of a habit that is counted from that.
    pub fn last_time(&self) -> Option<LocalDay> {
        if let Some(When::Interval(interval)) = self.when {
            interval.is_rolling.then_some(interval.anchor)
        } else {
            None
        }
    }

    /// Leaves out what was learned from another target: its wordings, and the windows that are none of `starts`.
    pub fn keep_to(&mut self, starts: &[Start]) {
        self.steps.iter_mut().for_each(|step| step.wordings.truncate(1));
        self.windows.retain(|window| starts.iter().any(|start| window.when.covers(start.at)));
        self.when = self.windows.first().map(|window| window.when);
    }

    /// Whether a procedure of `project` can be this one. A procedure may spread from one project to several.
    pub fn may_be_about(&self, project: Option<&str>) -> bool {
        project.is_none() || [project, None].into_iter().any(|scope| self.key == Some(scope_key(scope)))
    }
}

fn scope_key(project: Option<&str>) -> String {
    project.map_or_else(|| "project:any".into(), |project| format!("project:{:08x}", project::id(project)))
}

impl Entry {
    pub fn new(id: String, subject: Subject) -> Self {
        Self { id, subject, verdict: None, skill: None, additions: Vec::new() }
    }

    /// The entry that holds the schedule and the adjustments of a skill that the user wrote.
    pub fn hand_written(name: &str, kind: SkillKind) -> Self {
        let identity = text::hash(name.bytes().chain(*b"/SKILL.md"));
        let pattern = Pattern::new(PatternKind::Recurring, identity, String::new(), Confidence::ZERO, 0);
        let skill = SkillRecord::new(name.into(), kind, Origin::HandWritten, Stage::Approved, Confidence::ZERO);
        Self { skill: Some(skill), ..Self::new(pattern.id.clone(), Subject::of_pattern(&pattern)) }
    }

    /// Whether its habit is carried out for the person, on a schedule that they approved.
    pub fn is_automated(&self) -> bool {
        self.verdict != Some(Verdict::Denied)
            && self.skill.as_ref().is_some_and(|skill| skill.stage == Stage::Approved && skill.timer.is_some())
    }

    /// Whether its schedule is from the first release, which asked about no risk and read no steps from a document.
    pub fn is_scheduled_by_first_release(&self) -> bool {
        self.skill.as_ref().is_some_and(|skill| skill.timer.is_some() && skill.accepted.is_none())
    }

    /// The habit as it was stored.
    pub fn habit(&self) -> Habit {
        let Subject { steps, windows, after, .. } = self.subject.clone();
        let (examples, when) = (steps.iter().map(|step| step.wording().into()).collect(), self.kept_when());
        let pattern = Pattern { examples, frequency: when.map(When::frequency), ..self.remembered() };
        let habit = Habit::new(pattern.timed(when), steps);
        Habit {
            windows,
            after: after.map(Box::new),
            skill_entry: self.skill.is_some().then(|| self.id.clone()),
            ..habit
        }
    }

    /// Its window, following its skill where the user or an adjustment gave that other times.
    fn kept_when(&self) -> Option<When> {
        let when = self.subject.when?;
        match self.skill.as_ref().and_then(|skill| skill.timer.as_ref()) {
            Some(timer) if timer.timetable(&self.subject).in_words() != self.subject.timetable().in_words() => {
                let nearest = timer.times().min_by_key(|time| time.opens().minutes_from(when.opens()))?;
                Some(when.moved_to(nearest))
            }
            _ => Some(when),
        }
    }

    /// Whether the person denied its pattern, or dismissed or retired its skill.
    pub fn is_refused(&self) -> bool {
        self.verdict == Some(Verdict::Denied) || matches!(self.stage(), Some(Stage::Dismissed | Stage::Retired))
    }

    pub fn stage(&self) -> Option<Stage> {
        self.skill.as_ref().map(|skill| skill.stage)
    }

    /// Whether it is about a pattern, rather than only about a skill that the user wrote.
    pub fn has_pattern(&self) -> bool {
        self.skill.as_ref().is_none_or(|skill| skill.origin != Origin::HandWritten)
    }

    /// Whether it is about a job, a time slot or a workflow, and so is matched to the miner's findings.
    pub fn is_mined(&self) -> bool {
        self.has_pattern()
            && matches!(self.subject.kind, PatternKind::Recurring | PatternKind::Time | PatternKind::Workflow)
    }

    /// Whether its steps are something to carry out.
    pub fn has_task(&self) -> bool {
        self.is_mined() || self.subject.kind == PatternKind::Procedure
    }

    /// Whether `forget` has left every step some words.
    pub fn has_all_steps(&self) -> bool {
        self.subject.steps.iter().chain(&self.subject.after).all(|step| !step.wording().is_empty())
    }

    /// Every piece of the person's text in the entry. Its skill's name is made of their words
    /// too, but it is also the name of a folder, so it changes only with the skill.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let Subject { description, key, steps, after, .. } = &mut self.subject;
        let of_steps = steps
            .iter_mut()
            .chain(after)
            .flat_map(|Step { wordings, action, category, .. }| wordings.iter_mut().chain(action).chain(category));
        [description].into_iter().chain(key).chain(of_steps)
    }

    /// The pattern as it was stored, for when no finding matches it any longer.
    pub fn remembered(&self) -> Pattern {
        let Subject { kind, description, confidence, samples, key, when, .. } = self.subject.clone();
        let mut pattern = Pattern {
            id: self.id.clone(),
            key,
            evidence: "No longer seen".into(),
            ..Pattern::new(kind, 0, description, confidence, samples).timed(when)
        };
        apply(self.verdict, self.stage(), &mut pattern);
        pattern
    }
}

/// Sets a pattern's status and final confidence from what was decided about it.
pub(crate) fn apply(verdict: Option<Verdict>, stage: Option<Stage>, pattern: &mut Pattern) {
    pattern.confidence = match verdict {
        Some(Verdict::Denied) => Confidence::ZERO,
        Some(Verdict::Confirmed) => Confidence::new(pattern.confidence.get().max(CONFIRMED_FLOOR.get())),
        None => pattern.confidence.capped(),
    };
    pattern.status = match (verdict, stage) {
        (Some(Verdict::Denied), _) => Status::Denied,
        (_, Some(Stage::Approved)) => Status::Approved,
        (Some(Verdict::Confirmed), _) => Status::Confirmed,
        (None, Some(Stage::Dismissed | Stage::Retired)) => Status::Dismissed,
        (None, Some(Stage::Proposed)) => Status::Proposed,
        (None, None) => Status::Detected,
    };
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;
    use crate::DaySet;
    use crate::{Start, ledger::Cause};

    #[test]
    fn a_version_1_record_is_read_and_written_back_with_its_additions() {
        let record = [
            &b"\x01\x01a"[..],
            &[0; 12],                                   // a blank subject, and no verdict
            b"\x01\x01b\x00\x02\x03\0\0\0\0\x01\x05",   // a skill: name, kind, origin, stage, confidence, plan
            b"\x01\x01c\x01\x1f\x5a\x01\0\0",           // terms
            b"\x01\x01\x1f\x5a\x00\x02\x01\x04\0\0\0",  // timer
            b"\0\x01\x01\x08\x01r\0\0\0\0\0\x01\0\x1f", // tuning
            b"\x01\x07\x01\x09",                        // additions
        ]
        .concat();
        let entry = Entry::decode("a", &record).unwrap();
        assert_eq!(entry.encode().unwrap(), record);
        let skill = entry.skill.unwrap();
        let timer = skill.timer.unwrap();
        assert_eq!((skill.origin, skill.stage), (Origin::HandWritten, Stage::Approved));
        assert_eq!((&*Start::in_words(&timer.starts), timer.floor, timer.fired), ("weekdays at 01:30", 1, vec![2]));
        assert_eq!(skill.tuning.waiting.unwrap().cause, Cause::FailsAtHours(8));
        assert_eq!(skill.tuning.answered, [Cause::FailsOnDays(DaySet::WEEKDAYS)]);
    }
}
