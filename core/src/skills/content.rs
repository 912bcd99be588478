//! What a proposal or a skill would do, going by its document.

use alloc::{format, string::String, vec::Vec};

use super::{
    SkillStep, document,
    frontmatter::Frontmatter,
    procedure::LEARNED_KEY,
    risk::Risk,
    steps::{self, Source},
};
use crate::{EventKind, SkillKind, habit::Step, ledger::Entry};

#[derive(Default)]
pub(crate) struct Content {
    /// For all its times; none if there is a flaw.
    pub steps: Vec<SkillStep>,
    pub commands: Vec<String>,
    pub risk: Risk,
    /// Why it must not be run.
    pub flaw: Option<String>,
}

impl Content {
    /// `stated` are the commands in the steps of `document`, or why they can't be had. `risky` is from the settings.
    pub fn read(document: &str, stated: Result<Vec<String>, String>, entry: Option<&Entry>, risky: &[String]) -> Self {
        let head = Frontmatter::read(document).unwrap_or_default();
        let (steps, mut flaw) =
            match stated.as_ref().map_err(String::clone).and_then(|stated| steps_of(document, &head, stated, entry)) {
                Ok(steps) => (steps, None),
                Err(flaw) => (Vec::new(), Some(flaw)),
            };
        let mut commands = stated.unwrap_or_default();
        if commands.is_empty() {
            // The first release wrote commands as prose.
            commands.extend(steps.iter().filter_map(SkillStep::command).map(crate::deeds::template::without_secrets));
        }
        let risk = if steps.is_empty() && kind(&head, entry) == SkillKind::Task {
            // A runner with a language model goes by the whole document.
            let described = SkillStep::new(Some(EventKind::Task), head.get("description").unwrap_or_default().into());
            Risk::of(&[described], &[commands.clone(), steps::shell_blocks(document)].concat(), risky)
        } else {
            Risk::of(&steps, &commands, risky)
        };
        if let Some(place) = steps.iter().position(SkillStep::is_redacted) {
            flaw = Some(format!(
                "step {} holds a redacted secret; take that out, and let the runner supply it",
                place + 1
            ));
        }
        Self { steps: if flaw.is_some() { Vec::new() } else { steps }, commands, risk, flaw }
    }
}

fn kind(head: &Frontmatter, entry: Option<&Entry>) -> SkillKind {
    let stated = || head.own("kind").or_else(|| head.get("kind")).and_then(SkillKind::from_name);
    entry.and_then(|entry| entry.skill.as_ref()).map(|skill| skill.kind).or_else(stated).unwrap_or(SkillKind::Task)
}

fn steps_of(
    document: &str,
    head: &Frontmatter,
    stated: &[String],
    entry: Option<&Entry>,
) -> Result<Vec<SkillStep>, String> {
    let task = entry.filter(|entry| entry.has_task());
    if kind(head, entry) != SkillKind::Task || task.is_some_and(|entry| !entry.has_all_steps()) {
        return Ok(Vec::new());
    }
    let learned: &[Step] = task.map_or(&[], |entry| &entry.subject.steps);
    let as_stored = || learned.iter().map(SkillStep::as_stored).collect();
    // A procedure is for an agent, which gets the request and the commands.
    if head.own(LEARNED_KEY).is_some() && task.is_some() {
        return Ok(learned.iter().map(|step| SkillStep { action: None, ..SkillStep::as_stored(step) }).collect());
    }
    let steps = steps::read(&Source { document, commands: stated, learned });
    let is_old = task.is_some_and(Entry::is_scheduled_by_first_release);
    match steps {
        // The first release wrote any text as a call, and ran the learned steps whatever the document became.
        Err(_) if document::is_as_written(document) && stated.is_empty() => Ok(as_stored()),
        Ok(steps) if steps.is_empty() && is_old => Ok(as_stored()),
        steps => steps,
    }
}
