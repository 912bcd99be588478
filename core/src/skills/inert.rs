//! Writes the person's text so that neither YAML, Markdown nor a skill host acts on it.
//!
//! Hosts run `` !`command` `` and fenced `!` blocks, expand `$0`, `$ARGUMENTS` and `${NAME}`, and
//! attach `@path`.

use alloc::{format, string::String, vec::Vec};
use core::fmt::Write;

use crate::{
    json::{self, Token},
    text,
};

/// Whether a host could act on the character `c`, given its neighbours.
fn is_live(before: Option<char>, c: char, after: &str) -> bool {
    match c {
        '`' => true,
        '$' => {
            after.starts_with(|next: char| next.is_ascii_digit() || "{([".contains(next))
                || after.starts_with("ARGUMENTS")
        }
        '@' => {
            before.is_none_or(|before| !before.is_alphanumeric())
                && after.starts_with(|next: char| !next.is_whitespace())
        }
        _ => false,
    }
}

fn characters(line: &str) -> impl Iterator<Item = (Option<char>, char, &str)> {
    line.char_indices().map(|(at, c)| (line[..at].chars().next_back(), c, &line[at + c.len_utf8()..]))
}

/// Whether `c` opens HTML, a character reference or a link.
fn is_markup(c: char, after: &str) -> bool {
    match c {
        '<' => after.starts_with(|next: char| next.is_ascii_alphabetic() || "!/?".contains(next)),
        '&' => after.starts_with('#'),
        ']' => after.starts_with('('),
        _ => false,
    }
}

fn with_references(line: &str, is_escaped: impl Fn(Option<char>, char, &str) -> bool) -> String {
    let mut written = String::new();
    for (before, c, after) in characters(line) {
        if is_escaped(before, c, after) {
            let _ = write!(written, "&#{};", u32::from(c));
        } else {
            written.push(c);
        }
    }
    written
}

/// One line of Markdown that displays as `value`: live characters become character references.
pub(super) fn markdown(value: &str) -> String {
    with_references(&text::one_line(value), |before, c, after| is_markup(c, after) || is_live(before, c, after))
}

/// Markdown that keeps its lists and code. A backtick runs nothing without a `!`, so that goes instead.
pub(super) fn markdown_block(value: &str) -> String {
    let line = |line: &str| {
        let indent = line.chars().take_while(|c| matches!(c, ' ' | '\t')).count();
        let has_code = line.contains('`') || line.contains("~~~");
        let is_escaped = |before, c, after: &str| match c {
            '!' => has_code,
            '`' => false,
            _ => is_markup(c, after) || is_live(before, c, after),
        };
        format!("{}{}", &line[..indent], with_references(&text::one_line(line), is_escaped))
    };
    let mut lines: Vec<String> = value.lines().map(line).collect();
    // A fence that was left open would swallow the sections after it.
    if lines.iter().filter(|line| line.trim_start().starts_with("```")).count() % 2 == 1 {
        lines.push("```".into());
    }
    lines.join("\n")
}

/// [`markdown`] in quotation marks, so that it can't start a heading, a list or a block.
pub(super) fn quoted(value: &str) -> String {
    format!("\"{}\"", markdown(value))
}

/// Whether `line` can stand in code as it is, where character references don't work.
pub(super) fn is_safe_as_code(line: &str) -> bool {
    text::one_line(line) == line
        && !line.ends_with('!')
        && !characters(line).any(|(before, c, after)| is_live(before, c, after))
}

/// JSON text on one line that still means the same: live characters become JSON's own escapes.
pub(super) fn json_text(value: &str) -> String {
    let mut written = String::new();
    for (span, token) in json::tokens(value) {
        for (before, c, after) in characters(&value[span]) {
            if matches!(token, Token::String { .. }) && (is_live(before, c, after) || text::is_disruptive(c)) {
                let _ = write!(written, "\\u{:04x}", u32::from(c));
            } else {
                written.push(c);
            }
        }
    }
    written
}

/// [`json_text`] as a code span.
pub(super) fn json(value: &str) -> String {
    code(&json_text(value))
}

/// The text that [`markdown`] wrote as `written`.
pub(super) fn read(written: &str) -> String {
    let mut parts = written.split("&#");
    let mut text = String::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.split_once(';').and_then(|(number, rest)| Some((char::from_u32(number.parse().ok()?)?, rest))) {
            Some((c, rest)) => text.extend([c].into_iter().chain(rest.chars())),
            None => text.extend(["&#", part]),
        }
    }
    text
}

/// A code span where that is safe, else [`quoted`].
pub(super) fn code(value: &str) -> String {
    let line = text::one_line(value);
    if is_safe_as_code(&line) { format!("`{line}`") } else { quoted(value) }
}

/// A double-quoted YAML scalar on one line. `---` is escaped too: readers split the file at it.
pub(super) fn yaml(value: &str) -> String {
    let mut written = String::from('"');
    for (before, c, after) in characters(&text::one_line(value)) {
        if c == '"' || c == '\\' {
            written.extend(['\\', c]);
        } else if is_live(before, c, after) || (c == '-' && after.starts_with("--")) {
            let _ = write!(written, "\\x{:02x}", u32::from(c));
        } else {
            written.push(c);
        }
    }
    written + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn host_syntax_is_disarmed() {
        assert_eq!(
            markdown("run !`id` on $0, $ARGUMENTS and @notes"),
            "run !&#96;id&#96; on &#36;0, &#36;ARGUMENTS and &#64;notes"
        );
        assert_eq!(code("echo $(id)"), "\"echo &#36;(id)\"");
        assert_eq!(code("echo hi!"), "\"echo hi!\"");
        assert_eq!(yaml("a\n--- \"b\": \\"), r#""a \x2d-- \"b\": \\""#);
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        assert_eq!(markdown("mail jo@example.org: R&D costs < 5$"), "mail jo@example.org: R&D costs < 5$");
        assert_eq!(code("tar czf $HOME/a.tgz --exclude=x ."), "`tar czf $HOME/a.tgz --exclude=x .`");
    }
}
