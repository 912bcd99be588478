//! The adjustment that gives an approved skill other steps. Its proposal holds them, so what is read is what is made.

use alloc::{format, string::String, vec::Vec};

use crate::{
    Confidence, Error, SkillKind, SkillStep, Start, action,
    engine::{Engine, patterns::Survey},
    habit::Habit,
    ledger::{Adjustment, Cause, Entry, adjustment_name},
    mining::ActKind,
    skills::{
        self, Skill, adjustment,
        content::Content,
        document::{self, Draft},
        frontmatter::Frontmatter,
        procedure, steps, template,
    },
    store::{Shelf, Store},
    text,
};

impl<S: Store> Engine<S> {
    /// The adjustment and its proposal, if the steps of `skill` are no longer what is done.
    pub(super) fn new_steps(&mut self, skill: &Skill, survey: &Survey) -> Result<Option<(Adjustment, Draft)>, Error> {
        let Some(entry) = survey.ledger.approved(&skill.name).filter(|entry| !entry.is_refused()) else {
            return Ok(None);
        };
        let document = self.user_document(&skill.name).unwrap_or_default();
        let Some(head) = Frontmatter::read(&document).ok().filter(|_| skill.kind == SkillKind::Task) else {
            return Ok(None);
        };
        let unedited = document::is_as_written(&document).then_some(&*skill.procedure);
        let changed = survey.habit_of(entry).filter(|habit| {
            habit.procedure.as_ref().is_some_and(|now| {
                now.confidence >= self.settings.min_confidence && procedure::has_changed(now, &head, unedited)
            })
        });
        // The first release ran a command's lines together, and escaped its dollar signs.
        let is_garbled = unedited.is_some()
            && entry.has_all_steps()
            && steps::stated(&document).is_empty()
            && entry
                .subject
                .steps
                .iter()
                .any(|step| step.kind == Some(ActKind::Command) && !document.contains(step.wording()));
        let (habit, reason): (Habit, _) = match changed {
            Some(habit) => (habit.clone(), "What is done for this request has changed, and so do its steps."),
            None if is_garbled => (entry.habit(), "A command was not written exactly as it was typed."),
            None => return Ok(None),
        };
        let names = habit.procedure.iter().flat_map(|now| procedure::names(now));
        let options =
            habit.commands().into_iter().flat_map(|line| crate::deeds::template::options(&line).concat().into_bytes());
        let cause = Cause::Steps(text::hash(names.flat_map(str::bytes).chain(options)) as u32);
        let adjustment =
            Adjustment { cause, reason: reason.into(), confidence: habit.pattern.confidence, starts: Vec::new() };
        let draft = adjustment::steps_draft(&skill.name, &adjustment, skills::draft(&skill.name, &entry.id, &habit));
        Ok(Some((adjustment, draft)))
    }

    /// The adjustment and its proposal that give `skill` other `steps`. With `moved`, they come with its new times.
    pub(super) fn new_values(
        skill: &Skill,
        steps: &[SkillStep],
        moved: Option<Adjustment>,
        survey: &Survey,
    ) -> (Adjustment, Draft) {
        const REASON: &str = "At some of its times you usually do it with other values than its steps have.";
        let habit = survey.ledger.approved(&skill.name).and_then(|entry| survey.habit_of(entry));
        let new = template::steps_only(steps, habit.and_then(|habit| habit.channel.as_deref()));
        let values = steps.iter().flat_map(|step| match &step.action {
            Some(call) => action::call(call).to_le_bytes(),
            None => text::hash(step.wording.bytes()).to_le_bytes(),
        });
        let cause = Cause::Steps(text::hash(values) as u32);
        let adjustment = match moved {
            Some(moved) => Adjustment { cause, reason: format!("{} {REASON}", moved.reason), ..moved },
            None => Adjustment {
                cause,
                reason: REASON.into(),
                confidence: habit.map_or(Confidence::SHOWN, |habit| habit.pattern.confidence),
                starts: Vec::new(),
            },
        };
        let draft = adjustment::steps_draft(&skill.name, &adjustment, new);
        (adjustment, draft)
    }

    /// The commands and calls that go (`-`) and come (`+`) when `skill` gets the `new` content.
    pub(super) fn steps_diff(&mut self, skill: &str, entry: &Entry, new: &Content) -> String {
        let shown = |content: &Content| -> Vec<String> {
            let line = |step: &SkillStep| {
                let times =
                    if step.starts.is_empty() { String::new() } else { format!("{}: ", Start::in_words(&step.starts)) };
                format!("{times}{}", step.action.as_ref().unwrap_or(&step.wording))
            };
            let is_procedure = content.steps.iter().filter_map(SkillStep::command).count() < content.commands.len();
            if is_procedure { content.commands.clone() } else { content.steps.iter().map(line).collect() }
        };
        let (old, new) = (shown(&self.content(Shelf::User, skill, Some(entry))), shown(new));
        let marked = |mark: char, own: &[String], others: &[String]| -> String {
            let lines = own.iter().filter(|step| !others.contains(step)).flat_map(|step| step.lines());
            lines.map(|line| format!("{mark}{line}\n")).collect()
        };
        marked('-', &old, &new) + &marked('+', &new, &old)
    }

    /// Gives `skill` the steps of its waiting adjustment. The scripts come first, so the document never lacks one.
    pub(super) fn take_new_steps(&mut self, skill: &str) -> Result<(), Error> {
        let name = adjustment_name(skill);
        let gone = || Error::Conflict(format!("the proposal {name} has lost its steps; learning again writes them"));
        let proposal = self.store.read_skill(Shelf::Proposed, &name)?.ok_or_else(gone)?;
        self.commands(Shelf::Proposed, &name, &proposal).map_err(|_| gone())?;
        let (scripts, old) = (self.scripts(Shelf::Proposed, &name, &proposal)?, self.user_document(skill)?);
        self.add_scripts(Shelf::User, skill, &scripts)?;
        self.revise(skill, |revision, _| revision.with_steps_of(&proposal))?;
        self.drop_scripts(Shelf::User, skill, &old, &scripts)
    }
}
