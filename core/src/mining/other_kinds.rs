//! The part of a survey that weighs the other kinds of habit against weekly windows and workflows.

use alloc::vec::Vec;

use super::{
    ActKind, Basis, Finding, JobSlot, Shape, Step,
    cadence::observed_frequency,
    schedule::Subject,
    stamp::Stamp,
    survey::{Survey, identity},
    when::{self, Found, When, contest::Candidate},
    workflow::{Chain, Chains},
};
use crate::{Confidence, DaySet};

impl Survey<'_> {
    /// The habits of the job in `slot` that stand, if its weekly `windows` have a rival.
    fn winners(&self, slot: JobSlot, windows: &[Found]) -> Option<Vec<Candidate>> {
        // A miner in borrowed tables promises not to allocate.
        let job = self.miner.jobs.get(slot).filter(|_| self.miner.cues.has_room())?;
        let timeline = self.miner.schedules.timeline(slot.index())?;
        let candidate = |window: &Found| {
            let acts = timeline.stamps().filter(|stamp| self.keeps(window, *stamp)).collect();
            let days = self.lookback.on(window.when.schedule().map_or(DaySet::DAILY, |own| own.days));
            // A window is excused the days with no act at all, but a calendar may have foreseen just those.
            let counted = window.slots.len() as f32 / (window.slots.span() & days | window.slots).len().max(1) as f32;
            (Candidate::new(window.when, window.confidence, (0, 0), acts), counted)
        };
        self.contest
            .winners(self.miner, (slot, job.id()), timeline, &self.calendar, || windows.iter().map(candidate).collect())
    }

    /// Reports the job's habits of other kinds. If it has any, it says which of its weekly `windows` still stand.
    pub fn report_other_kinds(
        &self,
        slot: JobSlot,
        windows: &[Found],
        report: &mut dyn FnMut(&Finding),
    ) -> Option<Vec<bool>> {
        let (id, winners) = (self.miner.jobs.get(slot)?.id(), self.winners(slot, windows)?);
        let standing: Vec<bool> =
            windows.iter().map(|window| winners.iter().any(|won| won.when == window.when)).collect();
        let mut others: Vec<&Candidate> = winners.iter().filter(|won| won.when.schedule().is_none()).collect();
        others.sort_by_key(|won| (won.after.map(|cue| cue.id), won.when.opens(), won.acts.first()));
        for (place, won) in others.iter().enumerate() {
            let ordinal = others[..place]
                .iter()
                .filter(|other| other.after.map(|cue| cue.id) == won.after.map(|cue| cue.id))
                .count();
            // As with a first window, gaining a kind doesn't change the job's identity.
            let own =
                won.after.map_or(if standing.first() == Some(&true) || ordinal > 0 { !0 } else { 0 }, |cue| cue.id);
            report(&self.finding(slot, identity(Shape::Recurring, [id, own.wrapping_sub(ordinal as u64)]), won));
        }
        (!others.is_empty()).then_some(standing)
    }

    fn finding(&self, slot: JobSlot, identity: u64, won: &Candidate) -> Finding {
        let done = won.acts.iter().map(|act| self.lookback.only(act.day())).collect();
        Finding {
            shape: Shape::Recurring,
            identity,
            steps: heapless::Vec::from_array([Step::Job(slot)]),
            step_shares: Default::default(),
            when: Some(won.when),
            after: won.after,
            schedule: None,
            usual_time: won.usual,
            frequency: match won.when {
                When::Trigger(_) => observed_frequency(done, self.calendar.active, &self.lookback),
                when => when.frequency(),
            },
            confidence: won.confidence,
            samples: won.acts.len() as u32,
            days: won.acts.chunk_by(|a, b| a.day() == b.day()).count() as u32,
            kept: won.kept,
            chances: won.chances,
            last: won.acts.last().map(|act| act.at(self.lookback.now.offset)),
        }
    }

    /// When a workflow that began at `stamps` happens: as its first step does. `weekly` is the one of that step's
    /// `windows` that holds most of them. A habit with less than the `least` confidence gives it no time.
    pub fn opening_of(
        &self,
        first: Subject,
        windows: &[Found],
        weekly: Option<When>,
        least: Confidence,
        stamps: impl Iterator<Item = Stamp> + Clone,
    ) -> Option<When> {
        let Subject::Job(row) = first else { return weekly };
        let Some(winners) = self.winners(JobSlot(row as u16), windows) else { return weekly };
        let holds_most = |won: &&Candidate| {
            won.after.is_none()
                && won.confidence >= least
                && (won.when.schedule().is_none() || Some(won.when) == weekly)
                && 2 * stamps.clone().filter(|stamp| won.foresaw(*stamp)).count() > stamps.clone().count()
        };
        winners.iter().find(holds_most).map(|won| won.when)
    }

    /// Where a workflow and a trigger say the same, keeps one. Two steps are a trigger if the second is a call that
    /// could be made for the person, and the first has no time at which both could be.
    pub fn settle_triggers(&mut self, mut chains: Chains) -> Chains {
        let miner = self.miner;
        let id_of = |row: usize| miner.jobs.get(JobSlot(row as u16)).map(|job| job.id());
        let tells = |chain: &Chain, (job, found): &(u64, Candidate)| {
            let mut after_cue = chain.rows().map(id_of).skip_while(|id| *id != found.after.map(|cue| cue.id));
            after_cue.any(|id| id == Some(*job))
        };
        let is_better_as_trigger = |chain: &Chain| {
            let second = chain.rows().nth(1).and_then(|row| miner.jobs.get(JobSlot(row as u16)));
            let windows = || when::find(&miner.schedules, Subject::Job(chain.first()), &self.calendar);
            chain.rows().count() == 2
                && second.is_some_and(|job| job.kind() == ActKind::Integration || job.bond().basis == Basis::Deed)
                && windows().iter().all(|window| window.confidence < Confidence::SHOWN)
        };
        // Every evening habit meets the sunset for some weeks of the year.
        chains.retain(|chain| {
            let timelines = chain.rows().filter_map(|row| miner.schedules.timeline(row));
            let by_the_sun =
                timelines.filter(|timeline| self.contest.follows_the_sun(timeline, &self.calendar)).count();
            by_the_sun == 0 || by_the_sun == chain.rows().count()
        });
        let is_shown = |chain: &Chain| chain.confidence() >= Confidence::SHOWN;
        chains.retain(|chain| {
            !self.contest.triggers.iter().any(|trigger| tells(chain, trigger))
                || is_shown(chain) && !is_better_as_trigger(chain)
        });
        self.contest.triggers.retain(|trigger| !chains.iter().any(|chain| tells(chain, trigger)));
        chains
    }
}
