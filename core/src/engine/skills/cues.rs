//! Finds the event that sets a scheduled trigger off. It reads the log's last minutes, and needs no model.

use alloc::vec::Vec;

use crate::{
    Error, Event, EventKind, Moment, SkillStep,
    engine::Engine,
    habit::Step,
    ledger::{Entry, Ledger},
    mining::{Cue, Trigger},
    runs::{self, ECHO_MINUTES},
    store::Store,
};

/// How long a device may take to report the state that a run gave it.
const SETTLING_MINUTES: i64 = 2;
/// How far the clock of an event's sender may be ahead.
const SKEW_MINUTES: i64 = 1;

impl<S: Store> Engine<S> {
    /// When the cue of `entry` first came, from `unused` on, unless the habit would be over by `now`.
    pub(super) fn fresh_cue(
        &mut self,
        ledger: &Ledger,
        entry: &Entry,
        (trigger, unused): (Trigger, Moment),
        now: Moment,
        grace_minutes: u32,
    ) -> Result<Option<Moment>, Error> {
        let Some(cue) = entry.subject.after.as_ref().filter(|_| now.is_plausible()) else { return Ok(None) };
        let oldest = now.plus_minutes(-i64::from(grace_minutes.min(trigger.within_minutes.into())));
        let mut found: Vec<Event> = Vec::new();
        self.own_events(
            if unused.instant > oldest.instant { unused } else { oldest },
            now.plus_minutes(SKEW_MINUTES),
            |event| {
                found.extend(
                    (is_cue(event, cue) && event.time.is_some_and(|time| trigger.admits(time))).then(|| event.clone()),
                );
            },
        )?;
        for event in &found {
            if !self.may_be_a_runs_doing(event, ledger, now)? {
                return Ok(event.time);
            }
        }
        Ok(None)
    }

    /// A run leaves its event only when it ends, so the timers tell of those that are under way.
    fn may_be_a_runs_doing(&mut self, event: &Event, ledger: &Ledger, now: Moment) -> Result<bool, Error> {
        let (is_state, instant) = (event.kind == EventKind::State, event.time.unwrap_or(now).instant);
        let recent = instant.plus_minutes(-if is_state { SETTLING_MINUTES } else { ECHO_MINUTES })
            ..=instant.plus_minutes(SKEW_MINUTES);
        for (_, record) in ledger.skills() {
            if record.timer.as_ref().and_then(|timer| timer.last_run).is_some_and(|run| recent.contains(&run)) {
                let causes = |step: &SkillStep| {
                    if is_state { runs::may_cause(step, &event.description) } else { runs::does(event, step, &[]) }
                };
                if self.read_skill(&record.name, ledger, now)?.all_steps.iter().any(causes) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

fn is_cue(event: &Event, cue: &Step) -> bool {
    let has_its_words = || cue.kind.is_none() && Cue::state_id(&event.description) == Cue::state_id(cue.wording());
    match event.kind {
        EventKind::State => runs::is_observed(event) && has_its_words(),
        _ if event.is_date_only() => false,
        // Words that the user gave for a cue may be a request's, too.
        _ if cue.kind.is_none() => has_its_words() && runs::does(event, &SkillStep::as_stored(cue), &cue.wordings),
        _ => runs::does(event, &SkillStep::as_stored(cue), &cue.wordings),
    }
}
