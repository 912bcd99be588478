//! Fills a skill in from a habit's evidence.

use alloc::{
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};

use super::{
    document::Draft,
    inert, procedure,
    risk::Risk,
    steps::{self, StepList},
};
use crate::{
    SkillKind, SkillStep,
    deeds::programs::programs,
    habit::{Habit, Step},
    mining::ActKind,
    project, shell, start,
    text::{self, capitalized},
    timetable::Timetable,
};

/// Opens the last sentence of every description.
pub(super) const USE_WHEN: &str = " Use when the user";
/// Follows the request in the description of a procedure.
pub(super) const AS_USUAL: &str = ", the way it is usually done";
pub(super) const PROGRAMS_KEY: &str = "requires-bins";
pub(super) const NEEDS_HEADING: &str = "Needs";
pub(super) const WHEN_HEADING: &str = "When to use";
const SUMMARY_STEP_CHARS: usize = 100;
const WORDING_CHARS: usize = 400;

/// The skill that carries out `habit`. A planner's `instructions` lead, and the exact steps follow.
pub(super) fn task_skill(name: &str, pattern_id: &str, habit: &Habit, instructions: Option<String>) -> Draft {
    let (times, commands) = (habit.timetable(), habit.commands());
    let programs = needed_programs(&commands);
    let mut metadata = common_metadata(SkillKind::Task, pattern_id, habit);
    metadata.extend(times_metadata(&times));
    if !programs.is_empty() {
        metadata.push((PROGRAMS_KEY, programs.join(" ")));
    }
    let known = habit.procedure.as_deref();
    metadata.extend(known.into_iter().flat_map(procedure::metadata));
    let mut list = StepList::new(habit.channel.as_deref());
    let preface = known.map(|known| procedure::add_steps(known, &mut list));
    let steps = habit.skill_steps();
    list.add_steps(if known.is_none() { &steps } else { &[] });
    let body = [
        format!("# {}", title(name)),
        section(WHEN_HEADING, bullets(occasions(habit, &times))),
        section("Instructions", instructions.unwrap_or_default()),
        section(
            steps::HEADING,
            paragraphs(preface.into_iter().chain(warning(&steps, &commands)).chain([list.markdown()])),
        ),
        known.map(procedure::checks).unwrap_or_default(),
        section(procedure::PITFALLS_HEADING, bullets(known.into_iter().flat_map(|known| known.cautions.clone()))),
        section(NEEDS_HEADING, bullets(programs.iter().map(|program| inert::code(program)))),
        evidence(pattern_id, habit),
    ];
    Draft {
        name: name.into(),
        description: description(habit, &times),
        metadata,
        body: paragraphs(body),
        scripts: list.scripts,
    }
}

/// The key and the value that state `times`, if there are any.
pub(super) fn times_metadata(times: &Timetable) -> Option<(&'static str, String)> {
    match &times.when {
        Some(when) => Some(("when", when.to_string())),
        None => (!times.starts.is_empty()).then(|| ("schedule", start::to_cron(&times.starts))),
    }
}

pub(super) fn times_bullet(times: &Timetable) -> String {
    format!("At its usual local time: {}.", inert::markdown(&times.in_words()))
}

fn warning(steps: &[SkillStep], commands: &[String]) -> Option<String> {
    Risk::of(steps, commands, &[]).reason().map(|risk| format!("{risk} Make sure that the user wants that."))
}

fn description(habit: &Habit, times: &Timetable) -> String {
    let quote = |wording: &String| format!("\"{}\"", text::excerpt(wording, SUMMARY_STEP_CHARS));
    let steps = habit.general_steps();
    let asked: Vec<String> = match steps.first() {
        Some(step) if step.kind == Some(ActKind::Command) => Vec::new(),
        Some(step) if habit.procedure.is_some() => step.wordings.iter().take(3).map(quote).collect(),
        step => step.map(|step| quote(&step.wording().into())).into_iter().collect(),
    };
    let examples = if asked.is_empty() { String::new() } else { format!(", as in {}", asked.join(" or ")) };
    let Some(known) = &habit.procedure else {
        return format!("{}{USE_WHEN} asks for this{examples}.", summary(&steps, times));
    };
    let place = known.project.as_deref().map(|own| format!(" in {}", project::folder_name(own))).unwrap_or_default();
    format!("{}{USE_WHEN} asks for this{examples}.", timed(format!("{}{AS_USUAL}{place}", what(&steps)), times))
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
        format!("{}.", inert::markdown(&pattern.evidence)),
        format!("Confidence {}, from {} occurrences.", pattern.confidence, pattern.samples),
    ];
    facts.extend(category(habit).map(|category| format!("Category: {}.", inert::quoted(category))));
    facts.push(format!("Learned from pattern {pattern_id}, under which habitude keeps today's evidence."));
    section("Evidence", bullets(facts))
}

fn category(habit: &Habit) -> Option<&str> {
    habit.steps.iter().find_map(|step| step.category.as_deref())
}

/// The "Steps" of a skill whose steps are now `steps`. `channel` is where its commands were typed.
pub(crate) fn steps_only(steps: &[SkillStep], channel: Option<&str>) -> Draft {
    let mut list = StepList::new(channel);
    list.add_steps(steps);
    let commands: Vec<String> = steps.iter().filter_map(SkillStep::command).map(String::from).collect();
    let body = paragraphs([
        section(steps::HEADING, paragraphs(warning(steps, &commands).into_iter().chain([list.markdown()]))),
        section(NEEDS_HEADING, bullets(needed_programs(&commands).into_iter().map(inert::code))),
    ]);
    Draft { name: String::new(), description: String::new(), metadata: Vec::new(), body, scripts: list.scripts }
}

/// What a skill does and when, in a sentence.
pub(crate) fn summary(steps: &[Step], times: &Timetable) -> String {
    timed(what(steps), times)
}

fn timed(what: String, times: &Timetable) -> String {
    if times.is_empty() { format!("{what}.") } else { format!("{what} ({}).", times.in_words()) }
}

fn what(steps: &[Step]) -> String {
    let phrase = |step: &Step| match step.kind {
        Some(ActKind::Command) => format!("run {}", command_in_brief(step)),
        None => format!("do the {} work", step.title(SUMMARY_STEP_CHARS)),
        _ => step.title(SUMMARY_STEP_CHARS).trim_end_matches(['.', '?', '!']).into(),
    };
    capitalized(&steps.iter().map(phrase).collect::<Vec<_>>().join(", then "))
}

/// The whole command if it is short and plain, and else only its programs: a part of it could be taken for all of it.
fn command_in_brief(step: &Step) -> String {
    let line = step.wording();
    if !step.settled || line.len() <= SUMMARY_STEP_CHARS && inert::is_safe_as_code(line) {
        return step.title(SUMMARY_STEP_CHARS);
    }
    let names: Vec<&str> = shell::invocations(line).map(|command| command.program()).collect();
    format!("the usual command with {}", text::excerpt(&names.join(", "), SUMMARY_STEP_CHARS))
}

fn occasions(habit: &Habit, times: &Timetable) -> Vec<String> {
    let mut occasions = Vec::new();
    if !times.is_empty() {
        occasions.push(times_bullet(times));
    }
    if let Some(first) = habit.steps.first() {
        let wordings = first.wordings.iter().map(|wording| said(wording));
        occasions.push(match first.kind {
            None => format!("When the user starts on {} work.", inert::quoted(first.wording())),
            Some(ActKind::Request) => format!("When the user says something like:{}", nested(wordings)),
            Some(ActKind::Command) => "When the user is about to type these steps by hand.".into(),
            Some(_) => format!("When the user is about to do this by hand:{}", nested(wordings)),
        });
    }
    occasions.extend(habit.project().map(|project| format!("Only in the project {}.", inert::code(project))));
    occasions
}

fn said(wording: &str) -> String {
    inert::quoted(&text::excerpt(wording, WORDING_CHARS))
}

fn needed_programs(commands: &[String]) -> Vec<&str> {
    let mut needed: Vec<&str> = commands.iter().flat_map(|line| programs(line)).collect();
    needed.sort_unstable();
    needed.dedup();
    needed
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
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
