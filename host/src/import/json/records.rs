//! The objects of a JSON file, whether it has one a line or is one document.

use std::io::{self, BufRead, Read};

use anyhow::Result;

use super::{Object, items::Items};
use crate::{
    event_json::{raw::Strings, squash},
    import::lines::Lines,
};

/// The keys under which exports put their list.
const WRAPPERS: [&str; 9] =
    ["events", "usageevents", "patterns", "data", "items", "records", "rows", "result", "results"];
const SAMPLED_LINES: usize = 20;

/// Whether a file that starts with `head` is JSON, even if its first lines are damaged.
/// Shell commands may start with a bracket too: `[ -f x ]`, `[[ -f x ]]`, `{ a; b; }`.
pub fn looks_like(head: &str) -> bool {
    let opens = |text: &str| {
        let mut marks = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).peekable();
        let brackets = std::iter::from_fn(|| marks.next_if_eq(&b'[')).count();
        matches!(
            (brackets, marks.next(), marks.next()),
            (_, Some(b'{'), Some(b'"' | b'}')) | (1.., Some(b']') | None, _)
        )
    };
    let sample = || head.lines().filter(|line| !line.trim().is_empty()).take(SAMPLED_LINES);
    opens(head) || sample().filter(|line| opens(line)).count() * 2 >= sample().count().max(1)
}

pub struct Records<'a>(Framing<'a>);

enum Framing<'a> {
    Lines(Lines<'a>),
    Document(Items<Box<dyn BufRead + 'a>>),
}

impl<'a> Records<'a> {
    /// The records of `input`, which starts with `head`.
    pub fn new(mut input: impl BufRead + Send + 'a, head: &str) -> Result<Self> {
        let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty());
        let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        if let Some(start) = wrapped_array(head).filter(|_| !second.starts_with('{') || !first.ends_with('}')) {
            io::copy(&mut input.by_ref().take(start as u64), &mut io::sink())?;
            let line_breaks = head[..start].matches('\n').count() as u64;
            return Ok(Self(Framing::Document(Items::wrapped(Box::new(input), line_breaks))));
        }
        let is_document = (first.starts_with('[') && !(first.ends_with(']') && second.starts_with('{')))
            || (first.starts_with('{') && (second.starts_with(['"', '}']) || first.ends_with("},")))
            || (first.contains("}\r{") && Object::parse(first).is_err());
        Ok(Self(if is_document {
            Framing::Document(Items::new(Box::new(input)))
        } else {
            Framing::Lines(Lines::of_decoded(input))
        }))
    }

    /// The next record and the line on which it starts.
    pub fn next_bytes(&mut self) -> Option<(u64, Result<&[u8]>)> {
        match &mut self.0 {
            Framing::Lines(lines) => lines.next_bytes(),
            Framing::Document(items) => items.next_bytes(),
        }
    }
}

/// Where the list starts in a document such as `{"version": 1, "events": [{...}]}`.
fn wrapped_array(head: &str) -> Option<usize> {
    let mut strings = Strings::default();
    let (mut depth, mut member_start) = (0_usize, 0);
    for (at, byte) in head.bytes().enumerate().filter(|(_, byte)| !strings.hold(*byte)) {
        let key = || squash(&head[member_start..at]);
        match (byte, depth) {
            (b'[', 0) | (b'}', 1) => return None,
            (b':', 1) if key() == "description" => return None,
            (b'[', 1) if WRAPPERS.contains(&key().as_str()) && head[at + 1..].trim_start().starts_with('{') => {
                // Offsets hold only while no byte was replaced in decoding the head.
                return Some(at).filter(|_| !head[..at].contains(char::REPLACEMENT_CHARACTER));
            }
            (b'{', 0) => (depth, member_start) = (1, at),
            (b',', 1) => member_start = at,
            (b'[' | b'{', _) => depth += 1,
            (b']' | b'}', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}
