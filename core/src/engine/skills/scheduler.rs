//! Schedules: setting them, claiming the slots that are due, and recording how a run went.

use alloc::{format, string::String, vec, vec::Vec};

use super::{
    Review,
    consent::{check_consent, check_steps, steps_to_run},
};
use crate::{
    Actor, Error, Event, EventKey, EventKind, Moment, Outcome, Times, Timestamp,
    engine::Engine,
    ledger::{Entry, Ledger, Settled, SkillRecord, Stage, Timer, Tuning},
    privacy::ACTION_BYTES,
    runs,
    skills::{Skill, document},
    store::{LogCount, Store},
    text,
    time::MILLIS_PER_MINUTE,
};

/// The checkpoint that says when [`Engine::learn_if_due`] last mined, and which events.
const LAST_MINED: &str = "mined";

/// A slot that this caller alone has claimed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// What to carry out, with the steps for this slot that the person hasn't just done.
    pub skill: Skill,
    /// When it was due.
    pub slot: Moment,
    /// When it was claimed.
    pub started: Moment,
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
    /// Why a slot could not be claimed; the next call tries again.
    pub errors: Vec<Error>,
}

impl<S: Store> Engine<S> {
    /// Starts an approved skill at its times from now on, changed by `times`. This also ends a pause.
    /// A skill with a risk needs [`Engine::accept_risk`] first.
    pub fn schedule(&mut self, name: &str, times: &Times, now: Moment) -> Result<Skill, Error> {
        self.call(|engine| {
            let skill = engine.skill(name, now)?;
            let starts = times.apply(&skill.starts, true)?;
            check_steps(name, skill.refusal.as_deref(), &skill.all_steps, &starts)?;
            let id = engine.entry_for(&skill)?;
            Ledger::update_skill(&mut engine.store, &id, |record| {
                // A schedule from version 0.1.0 stays as it is, at whatever times.
                if record.timer.is_none() || record.accepted.is_some() {
                    check_consent(name, (skill.harms, skill.risk.clone()), *record.accepted.get_or_insert_default())?;
                }
                record.timer = Some(Timer::new(starts.clone(), record.timer.take(), now));
                if starts != skill.starts {
                    record.tuning = Tuning { since: now.instant, ..Tuning::default() };
                }
                Ok(())
            })?;
            if document::is_as_written(&engine.user_document(name)?) {
                engine.revise(name, |revision, stated| revision.retimed(stated, &starts))?;
            }
            engine.skill(name, now)
        })
    }

    /// Suspends a skill's schedule. The slots in between are neither run nor reported.
    pub fn pause(&mut self, name: &str, now: Moment) -> Result<Skill, Error> {
        self.change_timer(name, now, |timer| Some(Timer { paused: true, ..timer }))
    }

    /// Ends a pause.
    pub fn resume(&mut self, name: &str, now: Moment) -> Result<Skill, Error> {
        self.change_timer(name, now, |timer| Some(Timer::new(timer.starts.clone(), Some(timer), now)))
    }

    /// Drops a skill's schedule, and keeps the skill.
    pub fn unschedule(&mut self, name: &str, now: Moment) -> Result<Skill, Error> {
        self.change_timer(name, now, |_| None)
    }

    /// Claims the slots that are due, and skips those over `grace_minutes` late or just done by hand. A claim is stored
    /// before this returns, so no slot is given out twice, to this process or any other.
    /// With nothing due it writes nothing. It never loads the model.
    pub fn claim_due(&mut self, now: Moment, grace_minutes: u32) -> Result<Claimed, Error> {
        self.call(|engine| {
            let (ledger, mut claimed) = (engine.healed_ledger()?, Claimed::default());
            for (entry, record) in ledger.skills() {
                // One failure must not lose the slots that were claimed before it.
                if settle(&mut record.clone(), now, grace_minutes) != Settled::default()
                    && let Err(error) = engine.claim(&ledger, entry, record, now, grace_minutes, &mut claimed)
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

    /// Whether `interval_minutes` have passed since [`Engine::learn_if_due`] last mined, and the
    /// log has changed. It writes nothing and loads no model.
    pub fn is_learning_due(&mut self, now: Moment, interval_minutes: u32) -> Result<bool, Error> {
        self.call(|engine| {
            let mut last: Option<(Timestamp, LogCount)> = None;
            engine.store.load_checkpoint(LAST_MINED, &mut |source| {
                last = source.next().and_then(|stamp| postcard::from_bytes(&stamp).ok());
            })?;
            let count = engine.store.count_through(Some(EventKey { instant: now.instant, position: u64::MAX }))?;
            // A last time that lies ahead was read from a wrong clock.
            let is_stale = |(then, mined): (Timestamp, _)| {
                mined != count && !(then..then.plus_minutes(interval_minutes.into())).contains(&now.instant)
            };
            Ok(engine.settings.enabled && now.is_plausible() && last.map_or(count.events > 0, is_stale))
        })
    }

    /// [`Engine::learn`] and a checkpoint, if [`Engine::is_learning_due`].
    pub fn learn_if_due(&mut self, now: Moment, interval_minutes: u32) -> Result<Option<Review>, Error> {
        self.call(|engine| {
            if !engine.is_learning_due(now, interval_minutes)? {
                return Ok(None);
            }
            let count = engine.store.count_through(Some(EventKey { instant: now.instant, position: u64::MAX }))?;
            engine.catch_up(now)?;
            let review = engine.learn(now)?;
            let stamp = postcard::to_allocvec(&(now.instant, count)).unwrap_or_default();
            engine.store.save_checkpoint(LAST_MINED, count.epoch, &mut |sink| sink(&stamp))?;
            Ok(Some(review))
        })
    }

    fn claim(
        &mut self,
        ledger: &Ledger,
        entry: &Entry,
        record: &SkillRecord,
        now: Moment,
        grace_minutes: u32,
        claimed: &mut Claimed,
    ) -> Result<(), Error> {
        let (name, mut skill) = (&*record.name, self.read_skill(&record.name, ledger, now)?);
        let (expected, mut is_done) = (settle(&mut record.clone(), now, grace_minutes).due, false);
        // Before the claim, so that a skill which is mended in time still runs.
        if let Some((slot, timer)) = expected.zip(record.timer.as_ref()) {
            let steps = steps_to_run(&skill, slot, record.accepted)?;
            let left = self.left_to_do((name, entry), steps, timer.counts_from(slot), now)?;
            is_done = left.is_none();
            skill = skill.with_steps(left.unwrap_or_default());
        }
        let mut settled = Settled::default();
        Ledger::update_skill(&mut self.store, &entry.id, |record| {
            // If its times have changed meanwhile, the next look finds the slot.
            let is_as_seen = settle(&mut record.clone(), now, grace_minutes).due == expected;
            settled = if is_as_seen { settle(record, now, grace_minutes) } else { Settled::default() };
            Ok(())
        })?;
        claimed.done_by_hand.extend(settled.due.take_if(|_| is_done).map(|slot| (name.into(), slot)));
        claimed.missed.extend(settled.missed.into_iter().map(|slot| (name.into(), slot)));
        claimed.runs.extend(settled.due.map(|slot| Run { skill, slot, started: now }));
        Ok(())
    }

    fn change_timer(
        &mut self,
        name: &str,
        now: Moment,
        change: impl Fn(Timer) -> Option<Timer>,
    ) -> Result<Skill, Error> {
        self.call(|engine| {
            engine.user_document(name)?;
            let unscheduled = || Error::Conflict(format!("{name} has no schedule; set one first"));
            let id = engine.healed_ledger()?.approved(name).ok_or_else(unscheduled)?.id.clone();
            Ledger::update_skill(&mut engine.store, &id, |record| {
                record.timer = change(record.timer.take().ok_or_else(unscheduled)?);
                Ok(())
            })?;
            engine.skill(name, now)
        })
    }

    /// The id of a skill's entry. A hand-written skill gets one when it first needs it.
    pub(super) fn entry_for(&mut self, skill: &Skill) -> Result<String, Error> {
        if let Some(id) = &skill.pattern {
            return Ok(id.clone());
        }
        let fresh = Entry::hand_written(&skill.name, skill.kind);
        Ledger::update(&mut self.store, &fresh.id, |entry| {
            Ok(entry.filter(|entry| entry.stage() == Some(Stage::Approved)).or_else(|| Some(fresh.clone())))
        })?;
        Ok(fresh.id)
    }
}

fn settle(record: &mut SkillRecord, now: Moment, grace_minutes: u32) -> Settled {
    let timer = record.timer.as_mut().filter(|_| record.stage == Stage::Approved);
    timer.map(|timer| timer.settle(now, grace_minutes)).unwrap_or_default()
}
