//! Printing that fits a terminal, can't be steered by the text it prints, and survives a closed pipe.

use std::{
    fmt,
    io::{self, BufRead, BufWriter, IsTerminal, Write},
};

use anyhow::Result;
use console::{measure_text_width, style};
use habitude_core::text::{is_disruptive, one_line};
use serde::Serialize;
use serde_json::ser::Formatter;

/// The widest line that is printed.
pub const COLUMNS: usize = 80;

/// `println!` that returns a failed write as an error, rather than panicking.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stdout(), $($format)*)?
    }};
}
pub(crate) use say;

/// Ends a command with status 1 after it has told the user what went wrong.
#[derive(Debug, thiserror::Error)]
#[error("some input was rejected")]
pub struct AlreadyReported;

/// Whether `error` only means that the reader of the output has had enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// A message on standard error: wrapped at a terminal, and one line anywhere else.
pub fn warn(message: impl fmt::Display) {
    let _ = writeln!(io::stderr(), "{}", fitted(&format!("habitude: {message}"), io::stderr().is_terminal()));
}

/// A message on standard output: wrapped at a terminal, and one line anywhere else.
pub fn log(message: &str) -> Result<()> {
    say!("{}", fitted(message, is_watched()));
    Ok(())
}

fn fitted(message: &str, is_for_terminal: bool) -> String {
    let line = one_line(message);
    if is_for_terminal { wrap(&line, COLUMNS - 2).join("\n  ") } else { line.into_owned() }
}

/// Writes one line of JSON.
pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Inert))?;
    out.write_all(b"\n")
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write_json(&mut out, value)?;
    Ok(out.flush()?)
}

/// Compact JSON that also escapes the characters which JSON allows but terminals obey.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, mut text: &str) -> io::Result<()> {
        while let Some((at, c)) = text.char_indices().find(|(_, c)| is_disruptive(*c)) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(c))?;
            text = &text[at + c.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }

    // Compact JSON has such characters only inside its strings.
    fn write_raw_fragment<W: ?Sized + Write>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        self.write_string_fragment(out, json)
    }
}

/// A line in bold, where colour is wanted.
pub fn heading(text: &str) -> Result<()> {
    say!("{}", style(one_line(text)).bold());
    Ok(())
}

/// Prints `text` safely after `lead`, wrapped to fit, with later lines indented to match.
pub fn paragraph(lead: &str, text: &str) -> Result<()> {
    let indent = measure_text_width(lead);
    let text = one_line(text);
    for (index, line) in wrap(&text, COLUMNS.saturating_sub(indent).max(20)).into_iter().enumerate() {
        if index == 0 { say!("{lead}{line}") } else { say!("{:indent$}{line}", "") }
    }
    Ok(())
}

/// Prints a file's lines as they are, but with control characters spelled out.
pub fn document(text: &str) -> Result<()> {
    for line in text.lines() {
        let indent = line.len() - line.trim_start_matches(' ').len();
        say!("{:indent$}{}", "", one_line(line));
    }
    Ok(())
}

/// `text` made safe, then cut or padded to exactly `width` columns.
pub fn cell(text: &str, width: usize) -> String {
    let text = one_line(text);
    let cut = if measure_text_width(&text) > width {
        console::truncate_str(&text, width, "…")
    } else {
        text.as_ref().into()
    };
    format!("{cut}{:padding$}", "", padding = width.saturating_sub(measure_text_width(&cut)))
}

/// The first line of `text`, cut to `width` columns. Lines are never run together: a command would change its meaning.
pub fn headline(text: &str, width: usize) -> String {
    let first = text.trim().split_once('\n').map(|(first, _)| format!("{} …", first.trim_end()));
    cell(first.as_deref().unwrap_or(text), width).trim_end().to_owned()
}

/// "1 event" or "2 events".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether a person reads the output, rather than a program.
pub fn is_watched() -> bool {
    io::stdout().is_terminal()
}

/// Whether a person is there to answer questions.
pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && is_watched()
}

/// Asks at the terminal. The answer is trimmed and in lower case; `None` at the end of input.
pub fn ask(prompt: &str) -> Result<Option<String>> {
    Ok(ask_verbatim(prompt)?.map(|answer| answer.to_lowercase()))
}

/// [`ask`], keeping the answer's capitals.
pub fn ask_verbatim(prompt: &str) -> Result<Option<String>> {
    write!(io::stdout(), "{prompt}")?;
    io::stdout().flush()?;
    let mut answer = Vec::new();
    if io::stdin().lock().read_until(b'\n', &mut answer)? == 0 {
        say!();
        return Ok(None);
    }
    Ok(Some(String::from_utf8_lossy(&answer).trim().into()))
}

/// Breaks at spaces, and inside a word only where it is wider than a line. A path stays whole, to be copied.
fn wrap(text: &str, width: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut rest = text;
    while measure_text_width(rest) > width {
        let fits = console::truncate_str(rest, width, "").len().max(rest.ceil_char_boundary(1));
        let inside_word = if rest.starts_with('/') { rest.find(' ').unwrap_or(rest.len()) } else { fits };
        let end = if rest[fits..].starts_with(' ') { fits } else { rest[..fits].rfind(' ').unwrap_or(inside_word) };
        if end == rest.len() {
            break;
        }
        lines.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    lines.push(rest);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_count_as_two_columns() {
        assert_eq!(wrap("one two three", 7), ["one two", "three"]);
        assert_eq!(wrap("in /a/long/path now", 7), ["in", "/a/long/path", "now"]);
        assert_eq!(wrap("打开客厅的灯", 5), ["打开", "客厅", "的灯"]);
        assert_eq!(cell("打开客厅的灯", 6), "打开… ");
    }

    #[test]
    fn json_holds_no_character_that_a_terminal_obeys() {
        let (text, mut written) = ("\x1b\u{9b}2J", Vec::new());
        write_json(&mut written, &(text, serde_json::value::to_raw_value(text).unwrap())).unwrap();
        assert_eq!(written.trim_ascii_end(), br#"["\u001b\u009b2J","\u001b\u009b2J"]"#);
    }
}
