//! Setting a skill's schedule, and mining on one.

use alloc::{format, string::String};

use super::{
    Review,
    consent::{check_consent, check_steps},
};
use crate::{
    Error, EventKey, Moment, Times, Timestamp,
    engine::Engine,
    ledger::{Entry, Ledger, Stage, Timer, Tuning},
    skills::{Skill, document},
    store::{LogCount, Store},
};

/// The checkpoint that says when [`Engine::learn_if_due`] last mined, and which events.
const LAST_MINED: &str = "mined";

impl<S: Store> Engine<S> {
    /// Starts an approved skill at its times from now on, changed by `times`. This also ends a pause.
    /// A skill with a risk needs [`Engine::accept_risk`] first.
    pub fn schedule(&mut self, name: &str, times: &Times, now: Moment) -> Result<Skill, Error> {
        self.call(|engine| {
            let skill = engine.skill(name, now)?;
            let last_time = engine.healed_ledger()?.approved(name).and_then(|entry| entry.subject.last_time());
            let times =
                times.apply(&skill.timetable(), true)?.completed(engine.settings.place, last_time, now.day())?;
            check_steps(name, skill.refusal.as_deref(), &skill.all_steps, &times.starts)?;
            let id = engine.entry_for(&skill)?;
            Ledger::update_with_subject(&mut engine.store, &id, |record, subject| {
                // A schedule from the first release stays as it is, at whatever times.
                if record.timer.is_none() || record.accepted.is_some() {
                    check_consent(name, (skill.harms, skill.risk.clone()), *record.accepted.get_or_insert_default())?;
                }
                record.timer = Some(Timer::of(&times, record.timer.take(), now));
                subject.follow(&times);
                if times.in_words() != skill.timetable().in_words() {
                    record.tuning = Tuning { since: now.instant, ..Tuning::default() };
                }
                Ok(())
            })?;
            if document::is_as_written(&engine.user_document(name)?) {
                engine.revise(name, |revision, stated| revision.retimed(stated, &times))?;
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
        self.change_timer(name, now, |timer| {
            Some(Timer { when: timer.when, ..Timer::new(timer.starts.clone(), Some(timer), now) })
        })
    }

    /// Drops a skill's schedule, and keeps the skill.
    pub fn unschedule(&mut self, name: &str, now: Moment) -> Result<Skill, Error> {
        self.change_timer(name, now, |_| None)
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
