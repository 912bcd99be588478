//! Finds what is new for one member of the household.

use std::{collections::BTreeSet, mem};

use habitude_core::{
    Moment, Slot, Timestamp,
    store::{Shelf, SkillShelves},
};
use habitude_redb::DataDir;

use super::{News, RETRY_MINUTES};
use crate::{
    Error, Habitude, Result,
    household::Embeds,
    running::{self, Interrupted},
    when,
};

/// How far a look reaches, and so the longest rest.
const DAYS_AHEAD: u16 = 1;

/// A slot as it was told: whether as missed, its habit or skill, and when it opens.
type ToldSlot = (bool, Option<String>, Timestamp);

#[derive(Default)]
pub struct Member {
    /// When the next look is due; `None` is at once.
    pub wake_at: Option<Timestamp>,
    /// When the log was last mined, and how many events it had.
    mined: Option<(Timestamp, u64)>,
    proposals: BTreeSet<String>,
    slots: BTreeSet<ToldSlot>,
    /// The problems that were told since the last look that had none.
    problems: BTreeSet<String>,
    /// Whether a slot could not be claimed at the last try.
    owes_run: bool,
}

impl Member {
    pub fn is_due(&self, now: Timestamp) -> bool {
        self.wake_at.is_none_or(|wake_at| wake_at <= now)
    }

    /// `error` as news, unless it was told already.
    pub fn problem(&mut self, error: Error) -> Option<News> {
        self.problems.insert(error.to_string()).then_some(News::Problem(error))
    }

    /// Tells of the runs that some process claimed and will never finish.
    pub fn interrupted_runs(&mut self, habitude: &mut Habitude, _: Moment) -> Result<Vec<News>> {
        let tell = |run: &Interrupted| {
            run.note(&mut DataDir::open(habitude.folder())?);
            Ok(News::Problem(Error::other(run.problem())))
        };
        Interrupted::find(&habitude.session).iter().map(tell).collect()
    }

    /// It needs no model, so a damaged one stops no run.
    pub fn claim_runs(&mut self, habitude: &mut Habitude, now: Moment) -> Result<Vec<News>> {
        let grace_minutes = habitude.config().grace_minutes;
        let (claimed, runs) =
            habitude.with_engine(Embeds::Never, |engine, _| running::claim(engine, now, grace_minutes))?;
        self.owes_run = !claimed.errors.is_empty();
        let mut news: Vec<_> = claimed.errors.into_iter().filter_map(|error| self.problem(error.into())).collect();
        for (slots, done_by_hand) in [(claimed.missed, false), (claimed.done_by_hand, true)] {
            news.extend(slots.into_iter().map(|(skill, slot)| News::Skipped { skill, slot, done_by_hand }));
        }
        for run in runs {
            let (skill, slot) = (run.run.skill.clone(), run.run.slot);
            let id = habitude.listener.give_out(habitude.session.options.user.clone(), run);
            news.push(News::Run { id, skill, slot });
        }
        Ok(news)
    }

    /// Tells of slots and proposals, and works out when the next of them or a run may come.
    pub fn look_ahead(&mut self, habitude: &mut Habitude, now: Moment) -> Result<Vec<News>> {
        let forecast = habitude.with_engine(Embeds::Maybe, |engine, _| engine.agenda(DAYS_AHEAD, now))?;
        let forecast = habitude.in_zone(forecast).into_inner();
        let skills = habitude.with_engine(Embeds::Never, |engine, _| engine.skills(None, now))?;
        // Last of all that can fail, since it notes the proposals as told.
        let (mut news, mines_at) = self.new_proposals(habitude, now)?;

        let edges = forecast.due.iter().flat_map(|slot| [slot.opens.instant, slot.closes.instant]);
        // The forecast leaves out a run whose job seems done, but only claiming it settles that.
        let runs = skills.iter().filter_map(|skill| skill.next_run);
        let edges =
            edges.chain(runs.flat_map(|run| [run.instant, when::same_reading(run, &habitude.session.zone).instant]));
        let retry = mem::take(&mut self.owes_run).then(|| now.instant.plus_minutes(RETRY_MINUTES));
        let horizon = now.instant.plus_minutes(i64::from(DAYS_AHEAD) * 24 * 60 - 1);
        self.wake_at = edges.chain(mines_at).chain(retry).chain([horizon]).filter(|time| *time > now.instant).min();
        if retry.is_none() {
            self.problems.clear();
        }

        // A scheduled skill's slot is told as a run, by whoever claims it.
        let open = forecast.due.into_iter().filter(|slot| slot.opens.instant <= now.instant && !slot.scheduled);
        let slots = open.map(|slot| (false, slot)).chain(forecast.missed.into_iter().map(|slot| (true, slot)));
        let told = mem::take(&mut self.slots);
        for (is_missed, slot) in slots {
            let key = (is_missed, slot.pattern.clone().or_else(|| slot.skill.clone()), slot.opens.instant);
            news.extend((!was_told(&told, &key, &slot)).then(|| slot_news(is_missed, slot)));
            self.slots.insert(key);
        }
        Ok(news)
    }

    /// Mines if it is time to, or if someone else has. Also returns when the events that are left will be mined.
    fn new_proposals(&mut self, habitude: &mut Habitude, now: Moment) -> Result<(Vec<News>, Option<Timestamp>)> {
        let interval = habitude.config().mine_interval_minutes().into();
        habitude.with_engine(Embeds::Maybe, |engine, _| {
            let events = engine.event_count()?;
            let waiting = BTreeSet::from_iter(engine.store().skill_names(Shelf::Proposed)?);
            let mines_at = match self.mined {
                Some((_, mined)) if mined == events => None,
                // A last time that lies ahead was read from a wrong clock.
                Some((then, _)) if then <= now.instant => Some(then.plus_minutes(interval)),
                _ => Some(now.instant).filter(|_| events > 0),
            };
            if waiting.is_subset(&self.proposals) && mines_at.is_none_or(|time| time > now.instant) {
                self.proposals = waiting;
                return Ok((Vec::new(), mines_at));
            }
            engine.catch_up(now)?;
            let mut proposals = engine.learn(now)?.proposals;
            let names = proposals.iter().map(|proposal| proposal.name.clone());
            let waiting = names.chain(engine.store().skill_names(Shelf::Proposed)?).collect();
            let told = mem::replace(&mut self.proposals, waiting);
            proposals.retain(|proposal| !told.contains(&proposal.name));
            self.mined = Some((now.instant, events));
            Ok((proposals.into_iter().map(News::Proposal).collect(), None))
        })
    }
}

/// New evidence may move a window a little, which makes it no new slot.
fn was_told(told: &BTreeSet<ToldSlot>, (is_missed, habit, opens): &ToldSlot, slot: &Slot) -> bool {
    let length = slot.closes.instant.millis() - opens.millis();
    let is_near = |other: &Timestamp| (other.millis() - opens.millis()).abs() < length.max(1);
    told.iter().any(|(was_missed, known, opened)| was_missed == is_missed && known == habit && is_near(opened))
}

fn slot_news(is_missed: bool, slot: Slot) -> News {
    match (is_missed, &slot.trigger) {
        (true, _) => News::Missed(slot),
        (false, Some(_)) => News::Trigger(slot),
        (false, None) => News::Opened(slot),
    }
}
