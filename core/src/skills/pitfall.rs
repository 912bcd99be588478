//! A pitfall as a pattern, a skill and a line of the prompt block.

use alloc::{format, string::String, vec::Vec};

use super::{
    document::Draft,
    frontmatter::Frontmatter,
    inert,
    template::{self, USE_WHEN, WHEN_HEADING, bullets, section},
};
use crate::{Pattern, PatternKind, SkillKind, deeds::Pitfall, habit::Habit, project};

/// "`npm test` fails here; use `pnpm test`", with each command as `code` writes it.
fn lesson(pitfall: &Pitfall, code: fn(&str) -> String) -> String {
    format!("{} fails here; use {}", code(&pitfall.failing), code(&pitfall.working))
}

fn counts(Pitfall { failures, sessions, .. }: &Pitfall) -> String {
    format!("It failed {failures} times in {sessions} sessions, and each time the other command took its place")
}

pub(crate) fn pattern(pitfall: &Pitfall) -> Pattern {
    let description = lesson(pitfall, |line| format!("`{line}`"));
    Pattern {
        project: pitfall.project.clone(),
        evidence: counts(pitfall),
        ..Pattern::new(PatternKind::Pitfall, pitfall.identity, description, pitfall.confidence, pitfall.failures)
    }
}

pub(crate) fn summary(pattern: &Pattern) -> String {
    format!("{}. {}.", pattern.description, pattern.evidence)
}

/// The lesson as a sentence of Markdown.
pub(crate) fn caution(pitfall: &Pitfall) -> String {
    format!("{}.", lesson(pitfall, inert::code))
}

pub(super) fn skill(name: &str, pattern_id: &str, habit: &Habit, pitfall: &Pitfall) -> Draft {
    let mut metadata = template::common_metadata(SkillKind::Pitfall, pattern_id, habit);
    metadata.extend(pitfall.project.clone().map(|project| ("project", project)));
    let place = |write: fn(&str) -> String| pitfall.project.as_deref().map(|project| format!(" in {}", write(project)));
    let body = [
        format!("# {}", template::title(name)),
        section(
            WHEN_HEADING,
            bullets([format!(
                "Before you run {}{}.",
                inert::code(&pitfall.failing),
                place(inert::code).unwrap_or_default()
            )]),
        ),
        section("What to do", caution(pitfall)),
        template::evidence(pattern_id, habit),
    ];
    let place = place(|project| project::folder_name(project).into()).unwrap_or_default();
    Draft {
        name: name.into(),
        description: format!("{}.{USE_WHEN}'s work{place} calls for that command.", habit.pattern.description),
        metadata,
        body: body.join("\n\n"),
        scripts: Vec::new(),
    }
}

/// The line that an approved pitfall's `document` gives the prompt block in `project`, as the person may have worded it.
pub(crate) fn block_line(document: &str, asked: Option<&str>) -> Option<String> {
    let head = Frontmatter::read(document).ok()?;
    let holds = head.own("project").is_none_or(|own| asked.is_some_and(|asked| project::holds(own, asked)));
    let line = head.get("description")?.split(USE_WHEN).next()?.trim_end_matches('.');
    holds.then(|| line.into())
}
