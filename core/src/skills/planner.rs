//! What a planner is told, and what is accepted of its answer.

use alloc::{format, string::String, vec::Vec};

use super::{document::Draft, frontmatter, inert, selector::content_terms, template};
use crate::{Start, habit::Habit, start, text};

const LEAST_WORDS: usize = 8;
const MOST_BYTES: usize = 8 * 1024;
const WORDING_CHARS: usize = 200;
const INSTRUCTION: &str = "Write short instructions that tell an assistant how to do this task for its user, as a \
    numbered list in Markdown. Cover every step, and answer with the list only.";

/// A proposal whose body a planner may write.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brief {
    /// The proposal's name.
    pub name: String,
    /// The evidence and what to do with it, as plain text for a language model.
    pub prompt: String,
}

pub(crate) fn prompt(habit: &Habit) -> String {
    let mut lines = Vec::from([format!("Task: {}", template::summary(&habit.steps, &[]))]);
    if !habit.windows.is_empty() {
        lines.push(format!("When: {}", Start::in_words(&start::of_windows(&habit.windows))));
    }
    lines.push(format!("Evidence: {}", habit.pattern.evidence));
    for (index, step) in habit.steps.iter().enumerate() {
        let wordings = step.wordings.iter().take(3).chain(step.category.iter().filter(|_| step.kind.is_none()));
        let quoted: Vec<String> =
            wordings.map(|wording| format!("\"{}\"", text::excerpt(wording, WORDING_CHARS))).collect();
        lines.push(format!("Step {}, in the user's words: {}", index + 1, quoted.join(", ")));
        lines.extend(
            step.action.iter().map(|action| format!("The call that did it: {}", text::excerpt(action, WORDING_CHARS))),
        );
    }
    format!("{}\n\n{INSTRUCTION}\n", lines.join("\n"))
}

/// Changes only when a plan for `habit` would no longer fit it.
pub(crate) fn fingerprint(habit: &Habit) -> u64 {
    let times = Start::in_words(&start::of_windows(&habit.windows));
    text::hash(habit.steps.iter().flat_map(|step| step.wording().bytes().chain([0])).chain(times.bytes()))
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
    let left_out = habit.steps.iter().position(|step| {
        let own: Vec<_> =
            step.wordings.iter().chain(&step.category).flat_map(|wording| content_terms(wording)).collect();
        !own.is_empty() && !own.iter().any(|term| terms.contains(term))
    });
    Err(match left_out {
        _ if plan.len() > MOST_BYTES => format!("it is over {MOST_BYTES} bytes"),
        _ if plan.contains(['\0', '\u{fffd}']) => "it is not text".into(),
        _ if crate::embed::term::spellings(plan).count() < LEAST_WORDS => "it is empty or too short".into(),
        _ if plan.contains(INSTRUCTION) => "it repeats the prompt".into(),
        _ if 3 * repeats > lines.len() => "it repeats itself".into(),
        Some(step) => format!("it says nothing of step {}", step + 1),
        None => return Ok(()),
    })
}
