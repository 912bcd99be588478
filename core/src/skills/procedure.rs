//! The parts of a skill that come of a procedure, and when an approved skill's steps are out of date.

use alloc::{format, string::String, vec, vec::Vec};

use super::{
    frontmatter::Frontmatter,
    inert,
    steps::StepList,
    template::{bullets, section},
};
use crate::deeds::{Action, Cue, Procedure, ProcedureStep, template::options};

/// The metadata that names the steps as they were learned, whatever the person has since made of them.
pub(crate) const LEARNED_KEY: &str = "learned";
pub(super) const CUES_KEY: &str = "cues";
pub(super) const CHECKS_HEADING: &str = "What to check";
pub(super) const PITFALLS_HEADING: &str = "Pitfalls";

pub(super) fn metadata(procedure: &Procedure) -> Vec<(&'static str, String)> {
    let mut metadata = vec![(CUES_KEY, Cue::list(&procedure.cues)), (LEARNED_KEY, names(procedure).join("; "))];
    metadata.extend(procedure.project.clone().map(|project| ("project", project)));
    metadata
}

/// The names of the steps, in order.
pub(crate) fn names(procedure: &Procedure) -> Vec<&str> {
    procedure.steps.iter().map(|step| &*step.name).collect()
}

/// Adds the steps to `list`, and returns what is to be said before them.
pub(super) fn add_steps(procedure: &Procedure, list: &mut StepList) -> String {
    let first_after_edits = procedure.steps.iter().position(|step| step.follows_edit);
    for (place, step) in procedure.steps.iter().enumerate() {
        if first_after_edits == Some(place) {
            list.add("Make the changes to files that the request calls for.");
        }
        let count = format!(" (done {} of the last {} times)", step.ran, procedure.runs);
        match &step.action {
            Action::Command(line) => list.add_command(line, &count),
            Action::Tool(input) => {
                let input = input.as_ref().map(|input| format!(" with {}", inert::json(input))).unwrap_or_default();
                list.add(&format!("Call the tool {}{input}{count}.", inert::code(&step.name)));
            }
        }
    }
    let has_blanks = procedure.commands().any(|line| line.contains('<') && line.contains('>'));
    let blanks = if has_blanks { " Fill in each part in angle brackets from the work at hand." } else { "" };
    format!(
        "Start each command in the project's folder. Skip a step that is already done or that the request rules out.{blanks}"
    )
}

pub(super) fn checks(procedure: &Procedure) -> String {
    let runs = procedure.runs;
    let shaky = procedure.steps.iter().filter(|step| step.failed_first >= 2).map(|step| {
        let (name, ProcedureStep { failed_first, ran, .. }) = (inert::code(&step.name), step);
        format!("{name} failed at its first try in {failed_first} of {ran} runs, so read what it prints.")
    });
    let occasional = procedure.occasional.iter().map(|step| {
        let shown = step.command().filter(|line| inert::is_safe_as_code(line)).unwrap_or(&step.name);
        format!(
            "See whether {} is called for too: it was in {} of the last {runs} times.",
            inert::code(shown),
            step.ran
        )
    });
    let first = "A step must succeed before the next one starts. If it fails, mend the cause and run it again.".into();
    section(CHECKS_HEADING, bullets([first].into_iter().chain(shaky).chain(occasional)))
}

/// Whether `procedure` clearly differs from what the skill with this `head` was learned as: a step is no longer
/// done, or another nearly always is. `stated` are the skill's commands if nobody has edited them, and then a step's
/// settled options count too.
pub(crate) fn has_changed(procedure: &Procedure, head: &Frontmatter, stated: Option<&[String]>) -> bool {
    let learned: Vec<&str> = head.own(LEARNED_KEY).into_iter().flat_map(|names| names.split("; ")).collect();
    let is_new = |step: &ProcedureStep| !learned.contains(&&*step.name) && 5 * step.ran >= 4 * procedure.runs;
    let has_other_options = |step: &ProcedureStep| {
        let Some((line, stated)) = step.command().filter(|_| step.is_settled).zip(stated) else { return false };
        learned.contains(&&*step.name) && {
            let is_same_step = |other: &&String| step.name.split(' ').all(|word| other.contains(word));
            stated.iter().filter(is_same_step).all(|other| options(other) != options(line))
        }
    };
    learned.is_empty()
        || learned.iter().any(|name| !procedure.still_does(name))
        || procedure.steps.iter().any(|step| is_new(step) || has_other_options(step))
}
