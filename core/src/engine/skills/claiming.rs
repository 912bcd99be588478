//! Claims the slots that are due, and records how a run went.

use alloc::{format, string::String, vec, vec::Vec};

use super::{by_hand::Left, consent::steps_to_run};
use crate::{
    Actor, Error, Event, EventKind, Moment, Outcome, Skill, Timestamp,
    engine::Engine,
    ledger::{Entry, Ledger, Settled, SkillRecord, Stage, Timer},
    mining::When,
    privacy::ACTION_BYTES,
    runs,
    store::Store,
    text,
    time::MILLIS_PER_MINUTE,
};

/// A slot that this caller alone has claimed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// What to carry out, with the steps for this slot that the person hasn't just done.
    pub skill: Skill,
    /// When it was due, or when its cue came.
    pub slot: Moment,
    /// When it was claimed.
    pub started: Moment,
}

impl Run {
    /// The channel of a run's own event. A state on this channel sets no trigger off.
    pub const CHANNEL: &str = runs::CHANNEL;
}

/// What [`Engine::claim_due`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Claimed {
    /// What is to be carried out now.
    pub runs: Vec<Run>,
    /// The slots that were too late to start, each with its skill's name. None is told twice.
    pub missed: Vec<(String, Moment)>,
    /// The slots that are skipped because the person had just done it by hand.
    pub done_by_hand: Vec<(String, Moment)>,
    /// Whether a skill waits for a cue, so that each new event is a reason to call again.
    pub awaits_cue: bool,
    /// Why a slot could not be claimed; the next call tries again.
    pub errors: Vec<Error>,
}

impl<S: Store> Engine<S> {
    /// Claims the slots that are due and the triggers whose cue has just come. It skips those that are over
    /// `grace_minutes` late or were just done by hand. A claim is stored before this returns, so no slot is given out
    /// twice, to this process or any other. With nothing due it writes nothing. It never loads the model.
    pub fn claim_due(&mut self, now: Moment, grace_minutes: u32) -> Result<Claimed, Error> {
        self.claim_due_with(now, grace_minutes, |_| ())
    }

    /// [`Engine::claim_due`], showing `prepare` each run just before its claim is stored, so that no crash can come
    /// between a claim and the caller's own note of it. Another process may still win that claim.
    pub fn claim_due_with(
        &mut self,
        now: Moment,
        grace_minutes: u32,
        mut prepare: impl FnMut(&Run),
    ) -> Result<Claimed, Error> {
        self.call(|engine| {
            let (ledger, mut claimed) = (engine.healed_ledger()?, Claimed::default());
            for (entry, record) in ledger.skills() {
                // One failure must not lose the slots that were claimed before it.
                if let Err(error) =
                    engine.claim(&ledger, (entry, record), now, grace_minutes, &mut claimed, &mut prepare)
                {
                    claimed.errors.push(error);
                }
            }
            Ok(claimed)
        })
    }

    /// Stores how a run ended, as a `skill_use` event by an automation. `detail` may say why it failed.
    pub fn finish_run(&mut self, run: &Run, outcome: Outcome, detail: Option<&str>) -> Result<(), Error> {
        let detail = detail.map(|detail| format!(": {}", text::excerpt(detail, 200))).unwrap_or_default();
        // A log that gives only seconds or minutes must not seem to have the run's calls before the run.
        let millis = run.started.instant.millis();
        let started =
            Moment { instant: Timestamp::from_millis(millis - millis.rem_euclid(MILLIS_PER_MINUTE)), ..run.started };
        let event = Event {
            actor: Actor::Automation,
            channel: Some(runs::CHANNEL.into()),
            action: runs::sent(&run.skill.steps).filter(|sent| sent.len() <= ACTION_BYTES),
            category: run.skill.category.clone(),
            skills_used: vec![run.skill.name.clone()],
            score: (outcome != Outcome::Canceled).then_some(f32::from(outcome == Outcome::Completed)),
            outcome: Some(outcome),
            ..Event::new(EventKind::SkillUse, format!("{} {}{detail}", run.skill.name, outcome.name())).at(started)
        };
        self.record(event).map(drop)
    }

    fn claim(
        &mut self,
        ledger: &Ledger,
        (entry, record): (&Entry, &SkillRecord),
        now: Moment,
        grace_minutes: u32,
        claimed: &mut Claimed,
        prepare: &mut dyn FnMut(&Run),
    ) -> Result<(), Error> {
        let Some(timer) = running(record) else { return Ok(()) };
        let mut after = timer.clone();
        let mut settled = after.settle(now, grace_minutes);
        if let Some(When::Trigger(trigger)) = timer.when {
            claimed.awaits_cue = true;
            settled.due = self.fresh_cue(ledger, entry, (trigger, timer.settled), now, grace_minutes)?;
            // Further cues before the habit would have followed are the same occasion.
            after.settled = settled.due.map_or(after.settled, |cue| cue.plus_minutes(trigger.within_minutes.into()));
        }
        if settled == Settled::default() {
            return Ok(());
        }
        let mut run = None;
        // Before the claim, so that a skill which is mended in time still runs.
        if let Some(slot) = settled.due {
            let skill = self.read_skill(&record.name, ledger, now)?;
            let steps = steps_to_run(&skill, slot, record.accepted)?;
            match self.left_to_do((&record.name, entry), steps, timer.counts_from(slot), now)? {
                Left::Nothing { since } => after.note_done(since.day()),
                Left::Steps(steps) => {
                    after.note_done(slot.day());
                    after.last_run = Some(now.instant);
                    run = Some(Run { skill: skill.with_steps(steps), slot, started: now });
                }
            }
        }
        run.iter().for_each(prepare);
        let mut is_ours = false;
        Ledger::update_skill(&mut self.store, &entry.id, |record| {
            // Otherwise another process has claimed it, or has changed its times and the next look finds the slot.
            is_ours = running(record) == Some(timer);
            record.timer = if is_ours { Some(after.clone()) } else { record.timer.take() };
            Ok(())
        })?;
        if is_ours {
            claimed.missed.extend(settled.missed.into_iter().map(|slot| (record.name.clone(), slot)));
            claimed.done_by_hand.extend(settled.due.filter(|_| run.is_none()).map(|slot| (record.name.clone(), slot)));
            claimed.runs.extend(run);
        }
        Ok(())
    }
}

fn running(record: &SkillRecord) -> Option<&Timer> {
    record.timer.as_ref().filter(|timer| record.stage == Stage::Approved && !timer.paused)
}
