//! What a skill does at each of its times, for a host that has a scheduler of its own.

use alloc::{format, string::String, vec, vec::Vec};

use crate::{
    Error, LocalDay, Moment, Occasion, SkillStep, Start,
    engine::Engine,
    mining::When,
    skills::steps,
    start::tidied,
    store::{Shelf, Store},
    timetable::Timetable,
};

/// All that it takes to run a skill elsewhere.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playbook {
    /// Each weekly time with its steps. A skill that has none has one entry, with no time.
    pub runs: Vec<(Option<Start>, Vec<SkillStep>)>,
    /// Its time of another kind.
    pub when: Option<Occasion>,
    /// The day that an interval counts from.
    pub counted_from: Option<LocalDay>,
    /// What sets a trigger off. A state has only its wording.
    pub cue: Option<SkillStep>,
    /// What harm it can do, in a sentence.
    pub risk: Option<String>,
}

impl<S: Store> Engine<S> {
    /// The playbook of a proposed or approved skill, as its document and its schedule now stand.
    pub fn playbook(&mut self, name: &str, now: Moment) -> Result<Playbook, Error> {
        self.call(|engine| {
            engine.view(name)?;
            let ledger = engine.healed_ledger()?;
            let (entry, times, all, risk, flaw) = if engine.store.read_skill(Shelf::User, name)?.is_some() {
                let skill = engine.read_skill(name, &ledger, now)?;
                let times = Timetable { starts: skill.starts, when: skill.when };
                (ledger.approved(name), times, skill.all_steps, skill.risk, skill.refusal)
            } else {
                let entry = ledger.named(name).map(|(entry, _)| entry);
                let content = engine.content(Shelf::Proposed, name, entry);
                (entry, engine.proposed_times(name)?, content.steps, content.risk.reason(), content.flaw)
            };
            let refused = |why| Error::Invalid(format!("{name} can't be run: {why}"));
            flaw.map_or(Ok(()), |why| Err(refused(why)))?;
            let subject = entry.map(|entry| &entry.subject);
            let last_time = subject.and_then(|subject| subject.last_time());
            // The host knows where its sun is.
            let Timetable { starts, when } = times.completed(Some(Default::default()), last_time, now.day())?;
            let runs = match &when {
                None if !starts.is_empty() => weekly_runs(&starts, &all).map_err(refused)?,
                None => vec![(None, steps::nearest(&all, Start::of(now)))],
                Some(occasion) => {
                    vec![(None, steps::nearest(&all, Start { days: occasion.days(), at: occasion.when.opens() }))]
                }
            };
            let cue = when.as_ref().and_then(|occasion| {
                let learned = subject.and_then(|subject| subject.after.as_ref());
                let learned = learned.filter(|cue| Occasion::new(occasion.when, Some(cue)).after == occasion.after);
                let words = occasion.after.clone()?;
                Some(learned.map_or_else(|| SkillStep::new(None, words), SkillStep::as_stored))
            });
            let counted_from = when.as_ref().and_then(|occasion| match occasion.when {
                When::Interval(interval) => Some(interval.anchor),
                _ => None,
            });
            Ok(Playbook { runs, when, counted_from, cue, risk })
        })
    }
}

type Runs = Vec<(Option<Start>, Vec<SkillStep>)>;

/// One start is parted where its days have different steps.
fn weekly_runs(starts: &[Start], all: &[SkillStep]) -> Result<Runs, String> {
    let mut groups: Vec<(Vec<Start>, Vec<SkillStep>)> = Vec::new();
    for slot in starts.iter().flat_map(|start| start.by_day()) {
        let own = steps::at(all, slot)?;
        match groups.iter_mut().find(|(_, steps)| *steps == own) {
            Some((slots, _)) => slots.push(slot),
            None => groups.push((vec![slot], own)),
        }
    }
    let runs = groups
        .into_iter()
        .flat_map(|(slots, steps)| tidied(slots).into_iter().map(move |start| (Some(start), steps.clone())));
    Ok(runs.collect())
}
