//! A rule as a skill. Its description is its line in the prompt block, so editing that rewords it.

use alloc::{format, string::String, vec::Vec};

use super::{
    document::{self, Draft},
    frontmatter::Frontmatter,
    inert,
    template::{self, USE_WHEN, bullets, section},
};
use crate::{Pattern, SkillKind, habit::Habit, project};

const QUOTES_HEADING: &str = "In the user's words";

pub(super) fn skill(name: &str, pattern_id: &str, habit: &Habit) -> Draft {
    let Pattern { description, project, examples, .. } = &habit.pattern;
    let mut metadata = template::common_metadata(SkillKind::Rule, pattern_id, habit);
    metadata.extend(project.clone().map(|project| ("project", project)));
    let body = [
        format!("# {}", template::title(name)),
        section("The rule", inert::quoted(description)),
        section(QUOTES_HEADING, bullets(examples.iter().map(|quote| inert::quoted(quote)))),
        template::evidence(pattern_id, habit),
    ];
    let description = described(description, project.as_deref());
    Draft { name: name.into(), description, metadata, body: body.join("\n\n"), scripts: Vec::new() }
}

fn described(rule: &str, project: Option<&str>) -> String {
    let place = project.map(|project| format!(" in {}", project::folder_name(project))).unwrap_or_default();
    // These words end the rule when it is read back.
    let rule = rule.replace(USE_WHEN, &USE_WHEN.to_lowercase());
    format!("{}.{USE_WHEN}'s work{place} touches on it.", rule.trim_end_matches('.'))
}

/// The rule that `document` states, as the person may have worded it.
pub(crate) fn wording(document: &str) -> Option<String> {
    let head = Frontmatter::read(document).ok()?;
    Some(head.get("description")?.split(USE_WHEN).next()?.trim_end_matches('.').into())
}

/// `document` stating `rule`. Its checksum then no longer fits, so that learning leaves it as the person's own.
/// The quotes go, since `forget` could no longer take them out.
pub(crate) fn reworded(document: &str, rule: &str) -> Option<String> {
    let (head, old) = (Frontmatter::read(document).ok()?, wording(document)?);
    let line = document.lines().find(|line| line.starts_with("description:"))?;
    let description = format!("description: {}", inert::yaml(&described(rule, head.own("project"))));
    let mut lines: Vec<&str> = document.split_inclusive('\n').collect();
    lines.drain(document::section(&lines, QUOTES_HEADING).unwrap_or_default());
    let document = lines.concat();
    let (top, rest) = document.split_once(line)?;
    let new = [top, &description, &rest.replacen(&inert::quoted(&old), &inert::quoted(rule), 1)].concat();
    // A description that the person spread over several lines can't be replaced by one.
    Frontmatter::read(&new).is_ok().then_some(new)
}
