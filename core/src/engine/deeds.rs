//! Joins procedures and pitfalls to the habits and the ledger.

use alloc::{boxed::Box, string::String, vec, vec::Vec};

use super::{Engine, folds::Mined};
use crate::{
    Confidence, Error, Moment, Pattern, PatternKind, SkillKind, Status,
    deeds::Procedure,
    habit::{Habit, Step},
    ledger::{Entry, Ledger, Stage, Subject},
    mining::ActKind,
    pattern::short_id,
    skills::{pitfall, procedure},
    store::{Shelf, Store},
    text,
};

impl<S: Store> Mined<'_, S> {
    /// Gives each procedure to the job that asks for it, if that has a time or a decision, or else makes it a habit.
    pub fn add_procedures(
        &mut self,
        habits: &mut Vec<Habit>,
        ledger: &Ledger,
        now: Moment,
        least: Confidence,
    ) -> Result<(), Error> {
        let procedures = self.episodes.procedures(now, self.settings, &mut |key| Ok(self.store.event(key)?))?;
        let jobs: Vec<Option<usize>> = habits.iter().map(|habit| answering(&procedures, &habit.steps)).collect();
        let entries: Vec<(&Entry, Option<usize>)> = (ledger.entries.iter())
            .filter(|entry| entry.subject.kind == PatternKind::Procedure)
            .map(|entry| (entry, answering_in_scope(&procedures, &entry.subject)))
            .collect();
        for (place, procedure) in procedures.into_iter().enumerate() {
            let own = entries.iter().filter(|(_, answer)| *answer == Some(place)).map(|(entry, _)| *entry);
            let entry = own.max_by_key(|entry| (entry.verdict.is_some(), entry.stage()));
            let is_decided =
                entry.is_some_and(|entry| entry.verdict.is_some() || entry.stage() > Some(Stage::Proposed));
            let mut is_given = false;
            for (job, _) in habits.iter_mut().zip(&jobs).filter(|(_, answer)| **answer == Some(place)) {
                let has_decision = !matches!(job.pattern.status, Status::Detected | Status::Proposed);
                let is_timed = !job.windows.is_empty() && job.pattern.confidence >= self.settings.min_confidence;
                // The host has named the very call, which its own tool events only repeat.
                if job.steps.iter().any(|step| step.action.is_some()) {
                    is_given = true;
                } else if is_timed || has_decision {
                    job.procedure = Some(Box::new(procedure.clone()));
                    is_given = true;
                }
            }
            if is_decided || !is_given && (procedure.confidence >= least || entry.is_some()) {
                habits.push(self.habit_of(procedure, entry, ledger));
            }
        }
        Ok(())
    }

    fn habit_of(&self, procedure: Procedure, entry: Option<&Entry>, ledger: &Ledger) -> Habit {
        let wordings = procedure.wordings.clone();
        let step = Step::new(Some(ActKind::Request), wordings);
        let jobs = self.miner.jobs();
        let job = jobs.counting(ActKind::Request, step.wording()).and_then(|slot| jobs.get(slot));
        let description = alloc::format!("{}: {}", step.title(40), procedure::names(&procedure).join(", "));
        let Procedure { identity, confidence, requests, days, .. } = procedure;
        let mut pattern = Pattern {
            tasks: job.map(|job| short_id(job.id())).into_iter().collect(),
            project: procedure.project.clone(),
            evidence: procedure.evidence(),
            examples: procedure.wordings.clone(),
            ..Pattern::new(
                PatternKind::Procedure,
                identity,
                text::excerpt(&description, 120),
                confidence,
                requests as u32,
            )
        };
        match entry {
            Some(entry) => pattern.id.clone_from(&entry.id),
            // The id went with an entry to the procedure that the entry now matches.
            None if ledger.get(&pattern.id).is_some() => pattern.id = short_id(identity >> 32),
            None => {}
        }
        Habit { days: days as u32, procedure: Some(Box::new(procedure)), ..Habit::new(pattern, vec![step]) }
            .decided(entry)
    }
}

/// The place of the procedure that most wordings of a lone request call for.
fn answering<'p>(procedures: impl IntoIterator<Item = &'p Procedure> + Clone, steps: &[Step]) -> Option<usize> {
    let [Step { kind: Some(ActKind::Request), wordings, .. }] = steps else { return None };
    let best = |wording: &String| {
        let fits =
            procedures.clone().into_iter().enumerate().filter_map(|(place, own)| Some((place, own.fit(wording)?)));
        fits.min_by_key(|(_, words)| core::cmp::Reverse(*words)).map(|(place, _)| place)
    };
    let votes: Vec<usize> = wordings.iter().filter_map(best).collect();
    // The first wording is the typical one, so it breaks a tie.
    let count = |place: &usize| votes.iter().filter(|vote| *vote == place).count();
    votes
        .iter()
        .rev()
        .copied()
        .max_by_key(count)
        .filter(|place| 2 * count(place) >= wordings.len() || best(&wordings[0]) == Some(*place))
}

/// [`answering`], among the procedures of the project that a decision was about.
fn answering_in_scope(procedures: &[Procedure], subject: &Subject) -> Option<usize> {
    let is_in_scope = |procedure: &&Procedure| subject.may_be_about(procedure.project.as_deref());
    let found = answering(procedures.iter().filter(is_in_scope), &subject.steps)?;
    procedures.iter().enumerate().filter(|(_, procedure)| is_in_scope(procedure)).nth(found).map(|(place, _)| place)
}

impl<S: Store> Engine<S> {
    /// Adds the pitfalls that stand, and notes each on the procedures that run its remedy.
    pub(super) fn add_pitfalls(&mut self, habits: &mut Vec<Habit>, ledger: &Ledger, now: Moment) -> Result<(), Error> {
        for found in self.model_free(now)?.pitfalls.standing(now) {
            let pattern = pitfall::pattern(&found);
            let entry = ledger.get(&pattern.id);
            let is_refused = entry.is_some_and(Entry::is_refused);
            for procedure in habits.iter_mut().filter_map(|habit| habit.procedure.as_mut()).filter(|_| !is_refused) {
                let remedy = found.working.trim_end_matches('…');
                if procedure.project == found.project && procedure.commands().any(|line| line.starts_with(remedy)) {
                    procedure.cautions.push(pitfall::caution(&found));
                }
            }
            habits.push(Habit { pitfall: Some(Box::new(found)), ..Habit::new(pattern, Vec::new()) }.decided(entry));
        }
        Ok(())
    }

    /// The names of the approved pitfalls, each with whether its command works again.
    fn approved_pitfalls<'l>(
        &mut self,
        ledger: &'l Ledger,
        now: Moment,
    ) -> Result<Vec<(&'l Entry, &'l str, bool)>, Error> {
        let overtaken: Vec<String> = self.model_free(now)?.pitfalls.overtaken().map(short_id).collect();
        let approved =
            ledger.skills().filter(|(_, skill)| (skill.kind, skill.stage) == (SkillKind::Pitfall, Stage::Approved));
        Ok(approved.map(|(entry, skill)| (entry, &*skill.name, overtaken.contains(&entry.id))).collect())
    }

    /// What the approved pitfalls of `project` tell an assistant.
    pub(super) fn pitfall_lines(
        &mut self,
        ledger: &Ledger,
        project: Option<&str>,
        now: Moment,
    ) -> Result<Vec<String>, Error> {
        let mut approved = self.approved_pitfalls(ledger, now)?;
        approved.retain(|(entry, _, works_again)| !works_again && !entry.is_refused());
        // A document that can't be read must not cost the session its context.
        let documents = approved.iter().filter_map(|(_, name, _)| self.store.read_skill(Shelf::User, name).ok()?);
        Ok(documents.filter_map(|document| pitfall::block_line(&document, project)).collect())
    }

    /// Retires the pitfalls whose command works again, and drops their decisions so that they can return.
    pub(super) fn withdraw_pitfalls(&mut self, now: Moment) -> Result<(), Error> {
        let ledger = self.healed_ledger()?;
        for (entry, name, _) in
            self.approved_pitfalls(&ledger, now)?.into_iter().filter(|(.., works_again)| *works_again)
        {
            self.retire(name)?;
            Ledger::update(&mut self.store, &entry.id, |_| Ok(None))?;
        }
        Ok(())
    }
}
