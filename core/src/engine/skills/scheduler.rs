//! Schedules: setting them, claiming the slots that are due, and recording how a run went.

use alloc::{format, string::String, vec, vec::Vec};

use super::Review;
use crate::{
    Actor, Error, Event, EventKey, EventKind, Moment, Outcome, Times, Timestamp,
    engine::Engine,
    ledger::{Entry, Ledger, Settled, SkillRecord, Stage, Timer, Tuning},
    skills::{Skill, document},
    store::{LogCount, Store},
    text,
};

/// The checkpoint that says when [`Engine::learn_if_due`] last mined, and which events.
const LAST_MINED: &str = "mined";

/// A slot that this caller alone has claimed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// What to carry out.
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
    /// Why a slot could not be claimed; the next call tries again.
    pub errors: Vec<Error>,
}

impl<S: Store> Engine<S> {
    /// Starts an approved skill at its times from now on, changed by `times`. This also ends a pause.
    pub fn schedule(&mut self, name: &str, times: &Times, now: Moment) -> Result<Skill, Error> {
        self.call(|engine| {
            let skill = engine.skill(name, now)?;
            let starts = times.apply(&skill.starts, true)?;
            let id = engine.entry_for(&skill)?;
            Ledger::update_skill(&mut engine.store, &id, |record| {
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

    /// Claims the slots that are due, and skips those over `grace_minutes` late. A claim is stored
    /// before this returns, so no slot is given out twice, to this process or any other.
    /// With nothing due it writes nothing. It never loads the model.
    pub fn claim_due(&mut self, now: Moment, grace_minutes: u32) -> Result<Claimed, Error> {
        self.call(|engine| {
            let (ledger, mut claimed) = (engine.healed_ledger()?, Claimed::default());
            for (entry, record) in ledger.skills() {
                // One failure must not lose the slots that were claimed before it.
                if settle(&mut record.clone(), now, grace_minutes) != Settled::default()
                    && let Err(error) = engine.claim(&ledger, entry, &record.name, now, grace_minutes, &mut claimed)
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
        let event = Event {
            actor: Actor::Automation,
            channel: Some("schedule".into()),
            category: run.skill.category.clone(),
            skills_used: vec![run.skill.name.clone()],
            score: (outcome != Outcome::Canceled).then_some(f32::from(outcome == Outcome::Completed)),
            outcome: Some(outcome),
            ..Event::new(EventKind::SkillUse, format!("{} {}{detail}", run.skill.name, outcome.name())).at(run.started)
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
        name: &str,
        now: Moment,
        grace_minutes: u32,
        claimed: &mut Claimed,
    ) -> Result<(), Error> {
        let (skill, mut settled) = (self.read_skill(name, ledger, now)?, Settled::default());
        Ledger::update_skill(&mut self.store, &entry.id, |record| {
            settled = settle(record, now, grace_minutes);
            Ok(())
        })?;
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
