//! The SKILL.md format: flat, quoted frontmatter and a Markdown body.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use super::{frontmatter::Frontmatter, inert, procedure::LEARNED_KEY, steps::Script};
use crate::{SkillKind, text, timetable::Timetable};

const CHECKSUM_LINE: &str = "  habitude-checksum: ";
pub(super) const PATTERN_LINE: &str = "  habitude-pattern: ";
/// The format allows 1,024 characters; spelling out control characters needs some room.
const DESCRIPTION_CHARS: usize = 1000;
const WHOLE_BYTES: usize = 512 * 1024;

/// A skill that is yet to be written out.
pub(crate) struct Draft {
    pub name: String,
    pub description: String,
    /// Keys without their `habitude-` prefix. The format allows only text as values.
    pub metadata: Vec<(&'static str, String)>,
    /// Markdown in which the person's text is already inert.
    pub body: String,
    pub scripts: Vec<Script>,
}

impl Draft {
    /// The document, with a checksum by which a later edit is noticed.
    pub fn render(&self) -> String {
        let description = inert::yaml(&text::excerpt(&self.description, DESCRIPTION_CHARS));
        let mut head = format!("---\n{}\ndescription: {description}\nmetadata:\n", name_line(&self.name));
        for (key, value) in &self.metadata {
            head += &format!("  habitude-{key}: {}\n", inert::yaml(value));
        }
        let tail = format!("---\n\n{}\n", self.body.trim());
        format!("{head}{CHECKSUM_LINE}{}\n{tail}", checksum(head.lines().chain(tail.lines())))
    }
}

/// A name is plain unless YAML would read it as a number, a date or a truth value.
pub(super) fn name_line(name: &str) -> String {
    let is_plain = name.contains('-') && name.starts_with(|c: char| c.is_ascii_lowercase());
    format!("name: {}", if is_plain { name.into() } else { inert::yaml(name) })
}

fn checksum<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    format!("\"{:08x}\"", text::hash(lines.flat_map(|line| line.bytes().chain([b'\n']))) as u32)
}

/// Whether `document` is as habitude wrote it. What the user wrote or edited is never overwritten.
pub(crate) fn is_as_written(document: &str) -> bool {
    let stated = document.lines().find_map(|line| line.strip_prefix(CHECKSUM_LINE));
    stated == Some(&checksum(document.lines().filter(|line| !line.starts_with(CHECKSUM_LINE))))
}

/// `document` with the checksum of what it now says.
pub(super) fn resealed(document: &str) -> String {
    let sum = checksum(document.lines().filter(|line| !line.starts_with(CHECKSUM_LINE)));
    let stated = document.lines().find(|line| line.starts_with(CHECKSUM_LINE));
    stated.map_or_else(|| document.into(), |line| document.replacen(line, &format!("{CHECKSUM_LINE}{sum}"), 1))
}

/// Whether writing `document` back loses nothing: a store may have cut it short or guessed at its encoding.
pub(crate) fn is_whole(document: &str) -> bool {
    is_as_written(document) || document.len() < WHOLE_BYTES && !document.contains(['\0', char::REPLACEMENT_CHARACTER])
}

pub(crate) fn is_planned(document: &str) -> bool {
    Frontmatter::read(document).is_ok_and(|head| head.own("author") == Some("planner"))
}

/// Whether `document` is an unedited skill with commands that an agent ran, or with quotes of the person.
pub(crate) fn quotes_deeds(document: &str) -> bool {
    let is_learned = |head: Frontmatter| {
        head.own(LEARNED_KEY).is_some()
            || [SkillKind::Pitfall, SkillKind::Rule].iter().any(|kind| head.own("kind") == Some(kind.name()))
    };
    is_as_written(document) && Frontmatter::read(document).is_ok_and(is_learned)
}

/// The lines of the last section called `heading`, from that heading to the next. A planner's text comes earlier.
pub(super) fn section(lines: &[impl AsRef<str>], heading: &str) -> Option<Range<usize>> {
    let mut is_code = false;
    let headings = lines.iter().map(AsRef::as_ref).enumerate().filter_map(|(at, line)| {
        is_code ^= line.trim_start().starts_with("```");
        Some((at, line.strip_prefix("## ").filter(|_| !is_code)?.trim()))
    });
    let headings: Vec<(usize, &str)> = headings.collect();
    let place = headings.iter().rposition(|(_, own)| own.eq_ignore_ascii_case(heading))?;
    Some(headings[place].0..headings.get(place + 1).map_or(lines.len(), |(at, _)| *at))
}

/// The times in `document`; none if they can't be read.
pub(crate) fn stated_times(document: &str) -> Timetable {
    Frontmatter::read(document).and_then(|head| head.times()).unwrap_or_default()
}

/// The id of the pattern that a skill was learned from.
pub(crate) fn source_pattern(document: &str) -> Option<&str> {
    document.lines().find_map(|line| line.strip_prefix(PATTERN_LINE)).map(|id| id.trim_matches('"'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_is_noticed() {
        let metadata = [("pattern", "7f3a9c01".into())].into();
        let document = Draft {
            name: "water-plants".into(),
            description: "Water them".into(),
            metadata,
            body: "# Water".into(),
            scripts: Vec::new(),
        }
        .render();
        assert!(is_as_written(&document));
        assert!(!is_as_written(&document.replace("# Water", "# Water twice")));
        assert_eq!(source_pattern(&document), Some("7f3a9c01"));
    }
}
