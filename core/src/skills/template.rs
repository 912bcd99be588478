//! Fills a skill in from a habit's evidence.

use alloc::{
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};

use super::{SkillKind, document::Draft, inert, programs::programs};
use crate::{
    DaySet, MinuteOfDay, Weekday,
    habit::{Habit, Step, Window},
    mining::ActKind,
    text,
};

const SUMMARY_STEP_CHARS: usize = 100;
const WORDING_CHARS: usize = 400;

/// The skill that carries out `habit`.
pub(crate) fn task_skill(name: &str, pattern_id: &str, habit: &Habit) -> Draft {
    let Habit { steps, windows, pattern, .. } = habit;
    let category = steps.iter().find_map(|step| step.category.as_deref());
    let programs = needed_programs(steps);
    let mut metadata = vec![("kind", SkillKind::Task.name().into()), ("pattern", pattern_id.into())];
    metadata.extend(category.map(|category| ("category", category.into())));
    if !windows.is_empty() {
        metadata.push(("schedule", windows.iter().map(|window| cron(*window)).collect::<Vec<_>>().join("; ")));
    }
    if !programs.is_empty() {
        metadata.push(("requires-bins", programs.join(" ")));
    }
    metadata.push(("confidence", pattern.confidence.to_string()));

    let mut facts = vec![
        format!("{}.", pattern.evidence),
        format!("Confidence {}, from {} occurrences.", pattern.confidence, pattern.samples),
    ];
    facts.extend(category.map(|category| format!("Category: {}.", inert::quoted(category))));
    facts.push(format!("Learned from pattern {pattern_id}; `habitude patterns {pattern_id}` shows today's evidence."));
    let numbered = steps.iter().enumerate().map(|(index, step)| format!("{}. {}", index + 1, instruction(step)));
    let body = [
        format!("# {}", title(name)),
        section("When to use", bullets(occasions(habit))),
        section("Steps", numbered.collect::<Vec<_>>().join("\n")),
        section("Needs", bullets(programs.iter().map(|program| inert::code(program)))),
        section("Evidence", bullets(facts)),
    ];
    let asked = steps.first().map(Step::wording).unwrap_or_default();
    Draft {
        name: name.into(),
        description: format!(
            "{} Use when the user asks for this, as in \"{}\".",
            summary(steps, windows),
            text::excerpt(asked, SUMMARY_STEP_CHARS)
        ),
        metadata,
        body: body.iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join("\n\n"),
    }
}

/// What a skill does and when, in a sentence.
pub(crate) fn summary(steps: &[Step], windows: &[Window]) -> String {
    let phrase = |step: &Step| match step.kind {
        Some(ActKind::Command) => format!("run {}", step.title(SUMMARY_STEP_CHARS)),
        None => format!("do the {} work", step.title(SUMMARY_STEP_CHARS)),
        _ => step.title(SUMMARY_STEP_CHARS).trim_end_matches(['.', '?', '!']).into(),
    };
    let what = capitalized(&steps.iter().map(phrase).collect::<Vec<_>>().join(", then "));
    match windows {
        [] => format!("{what}."),
        _ => {
            format!("{what} ({}).", windows.iter().map(|window| start_in_words(*window)).collect::<Vec<_>>().join("; "))
        }
    }
}

/// The days and the minute at which a skill for `window` starts: its usual time, to the nearest
/// quarter of an hour if that is within the window.
fn start(window: Window) -> (DaySet, MinuteOfDay) {
    let rounded = |step: i64| MinuteOfDay::wrapping((i64::from(window.usual.get()) + step / 2) / step * step);
    let time = [rounded(15), rounded(5)].into_iter().find(|time| window.schedule.covers(*time)).unwrap_or(window.usual);
    let after_midnight = u8::from(time < window.schedule.start);
    (
        window
            .schedule
            .days
            .iter()
            .filter_map(|day| Weekday::from_iso((day.iso() - 1 + after_midnight) % 7 + 1))
            .collect(),
        time,
    )
}

fn start_in_words(window: Window) -> String {
    let (days, time) = start(window);
    format!("{days} at {time}")
}

/// In local time, as in `0 9 * * 1-5`.
fn cron(window: Window) -> String {
    let (days, time) = start(window);
    let days = match days {
        DaySet::DAILY => "*".into(),
        DaySet::WEEKDAYS => "1-5".into(),
        _ => days.iter().map(|day| (day.iso() % 7).to_string()).collect::<Vec<_>>().join(","),
    };
    format!("{} {} * * {days}", time.get() % 60, time.hour())
}

fn occasions(habit: &Habit) -> Vec<String> {
    let mut occasions: Vec<String> = habit
        .windows
        .iter()
        .map(|window| {
            format!(
                "{}, local time (usually {} to {}).",
                capitalized(&start_in_words(*window)),
                window.schedule.start,
                window.schedule.end()
            )
        })
        .collect();
    if let Some(first) = habit.steps.first() {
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

fn title(name: &str) -> String {
    capitalized(&name.replace('-', " "))
}

fn capitalized(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A heading and its text; nothing when there is no text.
fn section(heading: &str, text: String) -> String {
    if text.is_empty() { text } else { format!("## {heading}\n\n{text}") }
}

fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

fn nested(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("\n  - {item}")).collect()
}
