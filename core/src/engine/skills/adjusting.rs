//! Makes the adjustment that the user approved.

use alloc::{format, string::String};

use super::{
    Approval,
    consent::{check_consent, check_steps},
};
use crate::{
    Error, Moment, Times, Timing,
    engine::Engine,
    ledger::{Cause, Entry, Ledger, Stage, Timer, adjustment_name},
    skills::risk::Harms,
    store::{Shelf, Store},
};

impl<S: Store> Engine<S> {
    /// The document changes first: after a crash the adjustment still waits, and can be made again.
    /// Returns the skill's name.
    pub(super) fn approve_adjustment(
        &mut self,
        entry: &Entry,
        approval: &Approval,
        now: Moment,
    ) -> Result<String, Error> {
        let waiting = entry.skill.as_ref().and_then(|skill| Some((&skill.name, skill.tuning.waiting.as_ref()?)));
        let (skill, waiting) = waiting.ok_or_else(|| self.unknown(&entry.id, Stage::Proposed))?;
        let name = adjustment_name(skill);
        if approval.name.is_some() {
            return Err(Error::Invalid(format!(
                "{name} changes a skill that has a name; approve it without a new one"
            )));
        }
        let old = self.read_skill(skill, &Ledger { entries: [entry.clone()].into() }, now)?;
        let proposed = match self.was_edited(&name)? {
            true => self.proposed_times(&name)?,
            // A time that is given instead of a pause keeps the skill's days.
            false if waiting.pauses() && approval.times != Times::default() => old.timetable(),
            false => waiting.starts.clone().into(),
        };
        let times = self.mended(&proposed, approval, &entry.subject, now)?;
        let new = match waiting.changes_steps() {
            true => self.content(Shelf::Proposed, &name, Some(entry)),
            false => self.content(Shelf::User, skill, Some(entry)),
        };
        check_steps(&name, new.flaw.as_deref().filter(|_| waiting.changes_steps()), &new.steps, &times.starts)?;
        let (has_timer, record) = (old.timing != Timing::Unscheduled, entry.skill.as_ref());
        let mut accepted = record.and_then(|record| record.accepted);
        if (has_timer && waiting.changes_steps()) || (!has_timer && approval.schedule) || approval.accept_risk {
            // What already runs by itself needs no second yes.
            let running = if has_timer { old.harms } else { Harms::default() };
            let known = if approval.accept_risk { new.risk.harms } else { accepted.unwrap_or_default().with(running) };
            check_consent(skill, (new.risk.harms, new.risk.reason()), known)?;
            accepted = Some(known);
        }
        if waiting.changes_steps() {
            self.take_new_steps(skill)?;
        }
        self.revise(skill, |revision, stated| revision.retimed(stated, &times).noted(&waiting.reason))?;
        Ledger::update(&mut self.store, &entry.id, |mut entry| {
            let Some(Entry { subject, skill: Some(record), .. }) = &mut entry else { return Ok(entry) };
            record.tuning.answer();
            (record.tuning.since, record.accepted) = (now.instant, accepted);
            // Only later runs count from now on, so undoing those is news.
            record.tuning.answered.retain(|cause| !matches!(cause, Cause::Undone(_)));
            if !times.is_empty() && (approval.schedule || record.timer.is_some()) {
                let paused = !approval.schedule && record.timer.as_ref().is_some_and(|timer| timer.paused);
                record.timer = Some(Timer { paused, ..Timer::of(&times, record.timer.take(), now) });
                subject.follow(&times);
            } else if waiting.pauses() {
                record.timer.iter_mut().for_each(|timer| timer.paused = true);
            }
            if let Cause::OtherTarget(_) = waiting.cause {
                subject.keep_to(&times.starts);
            }
            Ok(entry)
        })?;
        self.store.remove_skill(Shelf::Proposed, &name)?;
        Ok(skill.clone())
    }
}
