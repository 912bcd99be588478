//! Fills a skill in from a habit's evidence.

use alloc::{
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};

use super::{document::Draft, inert, programs::programs};
use crate::{
    SkillKind, Start,
    habit::{Habit, Step},
    mining::ActKind,
    start,
    text::{self, capitalized},
};

/// Opens the last sentence of every description.
pub(super) const USE_WHEN: &str = " Use when the user";
pub(super) const WHEN_HEADING: &str = "When to use";
pub(super) const SCHEDULE_BULLET: &str = "At its usual local time:";
const SUMMARY_STEP_CHARS: usize = 100;
const WORDING_CHARS: usize = 400;

/// The skill that carries out `habit`. A planner's `instructions` lead, and the exact steps follow.
pub(super) fn task_skill(name: &str, pattern_id: &str, habit: &Habit, instructions: Option<String>) -> Draft {
    let (steps, starts) = (&habit.steps, start::of_windows(&habit.windows));
    let programs = needed_programs(steps);
    let mut metadata = common_metadata(SkillKind::Task, pattern_id, habit);
    if !starts.is_empty() {
        metadata.push(("schedule", start::to_cron(&starts)));
    }
    if !programs.is_empty() {
        metadata.push(("requires-bins", programs.join(" ")));
    }
    let numbered = steps.iter().enumerate().map(|(index, step)| format!("{}. {}", index + 1, instruction(step)));
    let body = [
        format!("# {}", title(name)),
        section(WHEN_HEADING, bullets(occasions(steps, &starts))),
        section("Instructions", instructions.unwrap_or_default()),
        section("Steps", numbered.collect::<Vec<_>>().join("\n")),
        section("Needs", bullets(programs.iter().map(|program| inert::code(program)))),
        evidence(pattern_id, habit),
    ];
    let asked = text::excerpt(steps.first().map(Step::wording).unwrap_or_default(), SUMMARY_STEP_CHARS);
    Draft {
        name: name.into(),
        description: format!("{}{USE_WHEN} asks for this, as in \"{asked}\".", summary(steps, &starts)),
        metadata,
        body: body.iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join("\n\n"),
    }
}

pub(super) fn common_metadata(kind: SkillKind, pattern_id: &str, habit: &Habit) -> Vec<(&'static str, String)> {
    let mut metadata = vec![("kind", kind.name().into()), ("pattern", pattern_id.into())];
    metadata.extend(category(habit).map(|category| ("category", category.into())));
    metadata.push(("confidence", habit.pattern.confidence.to_string()));
    metadata
}

pub(super) fn evidence(pattern_id: &str, habit: &Habit) -> String {
    let pattern = &habit.pattern;
    let mut facts = vec![
        format!("{}.", pattern.evidence),
        format!("Confidence {}, from {} occurrences.", pattern.confidence, pattern.samples),
    ];
    facts.extend(category(habit).map(|category| format!("Category: {}.", inert::quoted(category))));
    facts.push(format!("Learned from pattern {pattern_id}; `habitude patterns {pattern_id}` shows today's evidence."));
    section("Evidence", bullets(facts))
}

fn category(habit: &Habit) -> Option<&str> {
    habit.steps.iter().find_map(|step| step.category.as_deref())
}

/// What a skill does and when, in a sentence.
pub(crate) fn summary(steps: &[Step], starts: &[Start]) -> String {
    let phrase = |step: &Step| match step.kind {
        Some(ActKind::Command) => format!("run {}", step.title(SUMMARY_STEP_CHARS)),
        None => format!("do the {} work", step.title(SUMMARY_STEP_CHARS)),
        _ => step.title(SUMMARY_STEP_CHARS).trim_end_matches(['.', '?', '!']).into(),
    };
    let what = capitalized(&steps.iter().map(phrase).collect::<Vec<_>>().join(", then "));
    if starts.is_empty() { format!("{what}.") } else { format!("{what} ({}).", Start::in_words(starts)) }
}

fn occasions(steps: &[Step], starts: &[Start]) -> Vec<String> {
    let mut occasions = Vec::new();
    if !starts.is_empty() {
        occasions.push(format!("{SCHEDULE_BULLET} {}.", Start::in_words(starts)));
    }
    if let Some(first) = steps.first() {
        let wordings = first.wordings.iter().map(|wording| said(first, wording));
        occasions.push(match first.kind {
            None => format!("When the user starts on {} work.", inert::quoted(first.wording())),
            Some(ActKind::Request) => format!("When the user says something like:{}", nested(wordings)),
            Some(_) => format!("When the user is about to do this by hand:{}", nested(wordings)),
        });
    }
    occasions
}

fn instruction(step: &Step) -> String {
    let wording = said(step, step.wording());
    let mut line = match step.kind {
        None => format!("Do the {wording} work that is at hand."),
        Some(ActKind::Command) if step.settled => format!("Run {wording}."),
        Some(ActKind::Command) => {
            format!("Run {} with the arguments at hand, as in {wording}.", inert::code(&step.title(WORDING_CHARS)))
        }
        Some(ActKind::Integration) => format!("Carry out {wording}."),
        Some(_) => format!("Do what the user means by {wording}."),
    };
    if let Some(action) = &step.action {
        line += &format!("\n   The call that did it last time: {}", inert::code(action));
    }
    line
}

fn said(step: &Step, wording: &str) -> String {
    match step.kind {
        // A command is of no use unless it is whole.
        Some(ActKind::Command) => inert::code(wording),
        _ => inert::quoted(&text::excerpt(wording, WORDING_CHARS)),
    }
}

fn needed_programs(steps: &[Step]) -> Vec<&str> {
    let commands = steps.iter().filter(|step| step.kind == Some(ActKind::Command));
    let mut needed: Vec<&str> = commands.flat_map(|step| programs(step.wording())).collect();
    needed.sort_unstable();
    needed.dedup();
    needed
}

pub(super) fn title(name: &str) -> String {
    capitalized(&name.replace('-', " "))
}

/// A heading and its text; nothing when there is no text.
pub(super) fn section(heading: &str, text: String) -> String {
    if text.is_empty() { text } else { format!("## {heading}\n\n{text}") }
}

pub(super) fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

pub(super) fn nested(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("\n  - {item}")).collect()
}
