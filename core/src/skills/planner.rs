//! What a planner is told, and what is accepted of its answer.

use alloc::{format, string::String, vec::Vec};

use super::{document::Draft, frontmatter, inert, procedure, selector::content_terms, template};
use crate::{embed::term::spellings, habit::Habit, mining::ActKind, text};

const LEAST_WORDS: usize = 8;
const MOST_BYTES: usize = 8 * 1024;
const WORDING_CHARS: usize = 200;
/// An answer with fewer words of its own only repeats the prompt.
const LEAST_NEW_WORDS: usize = 3;

/// A proposal whose body a planner may write.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brief {
    /// The proposal's name.
    pub name: String,
    /// The evidence and what to do with it, as plain text for a language model.
    pub prompt: String,
}

/// In prose, with the request last: given labelled fields, a very small model only copies them.
pub(crate) fn prompt(habit: &Habit) -> String {
    let times = habit.timetable().in_words();
    let when = if times.is_empty() { times } else { format!(", {times}") };
    let mut prompt =
        format!("A user often asks their assistant for the same thing{when} ({}).\n", habit.pattern.evidence);
    for (index, step) in habit.steps.iter().enumerate() {
        let wordings = step.wordings.iter().take(3).chain(step.category.iter().filter(|_| step.kind.is_none()));
        let quoted: Vec<String> = match step.kind {
            Some(ActKind::Command) => [format!("\"{}\"", step.title(WORDING_CHARS))].into(),
            _ => wordings.map(|wording| format!("\"{}\"", text::excerpt(wording, WORDING_CHARS))).collect(),
        };
        prompt += &format!("{} say: {}.\n", if index == 0 { "They" } else { "Then they" }, quoted.join(", or "));
        if let Some(action) = &step.action {
            prompt += &format!("It is done with the call {}.\n", text::excerpt(action, WORDING_CHARS));
        }
    }
    if let Some(known) = &habit.procedure {
        prompt += &format!("It is done with {}.\n", procedure::names(known).join(", then "));
    }
    let task = template::summary(&habit.general_steps(), &Default::default());
    format!("{prompt}\nWrite short numbered instructions that tell an assistant how to do this: {task}\n")
}

/// Changes only when a plan for `habit` would no longer fit it.
pub(crate) fn fingerprint(habit: &Habit) -> u64 {
    let times = habit.timetable().in_words();
    let deeds = habit.procedure.iter().flat_map(|known| procedure::names(known));
    let steps = habit.skill_steps();
    let steps =
        steps.iter().flat_map(|step| [&step.wording].into_iter().chain(&step.action)).map(String::as_str).chain(deeds);
    text::hash(steps.flat_map(|step| step.bytes().chain([0])).chain(times.bytes()))
}

/// The skill for `habit` with `answer` as its instructions, or why the answer is of no use.
pub(crate) fn planned_skill(name: &str, pattern_id: &str, habit: &Habit, answer: &str) -> Result<Draft, String> {
    let plan = unwrapped(answer);
    check(plan, habit)?;
    let mut draft = template::task_skill(name, pattern_id, habit, Some(inert::markdown_block(plan)));
    draft.metadata.push(("author", "planner".into()));
    Ok(draft)
}

/// The answer without what models put around one: their reasoning, a fence, frontmatter, a title.
fn unwrapped(answer: &str) -> &str {
    let mut plan = answer.rsplit("</think>").next().unwrap_or(answer).trim().trim_end_matches("[end of text]").trim();
    if let Some((first, rest)) = plan.split_once('\n')
        && matches!(first.trim_end(), "```" | "```md" | "```markdown")
    {
        plan = rest.strip_suffix("```").unwrap_or(rest);
    }
    plan = frontmatter::split(plan).map_or(plan, |(_, body)| body).trim();
    plan.strip_prefix("# ").and_then(|titled| titled.split_once('\n')).map_or(plan, |(_, rest)| rest.trim())
}

fn check(plan: &str, habit: &Habit) -> Result<(), String> {
    let mut lines: Vec<&str> = plan.lines().map(|line| line.trim_start_matches(|c: char| !c.is_alphabetic())).collect();
    lines.retain(|line| !line.is_empty());
    let repeats = (0..lines.len()).filter(|at| lines[..*at].contains(&lines[*at])).count();
    let terms: Vec<_> = lines.iter().flat_map(|line| content_terms(line)).collect();
    let asked: Vec<_> = prompt(habit).lines().flat_map(content_terms).collect();
    let new_words = terms.iter().filter(|term| !asked.contains(term)).count();
    let left_out = habit.steps.iter().position(|step| {
        let own: Vec<_> =
            step.wordings.iter().chain(&step.category).flat_map(|wording| content_terms(wording)).collect();
        !own.is_empty() && !own.iter().any(|term| terms.contains(term))
    });
    Err(match left_out {
        _ if plan.len() > MOST_BYTES => format!("it is over {MOST_BYTES} bytes"),
        _ if plan.contains(['\0', '\u{fffd}']) => "it is not text".into(),
        _ if spellings(plan).count() < LEAST_WORDS => "it is empty or too short".into(),
        _ if 3 * repeats > lines.len() => "it repeats itself".into(),
        _ if new_words < LEAST_NEW_WORDS => "it repeats the prompt".into(),
        Some(step) => format!("it says nothing of step {}", step + 1),
        None => return Ok(()),
    })
}
