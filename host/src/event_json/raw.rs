//! Reading JSON one level at a time, without building a tree.

use std::{borrow::Cow, fmt};

use anyhow::{Result, anyhow, ensure};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::{Value, error::Category, value::RawValue};

/// How deep arrays and objects may nest. serde_json stops at 128, and output adds a few levels.
pub const MAX_DEPTH: usize = 100;

/// A JSON string, borrowed if it has no escapes. JavaScript hosts cut text in the middle of a
/// surrogate pair; the half that is left becomes U+FFFD.
pub struct Text<'a>(pub Cow<'a, str>);

impl<'de> Deserialize<'de> for Text<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextVisitor;

        impl<'de> Visitor<'de> for TextVisitor {
            type Value = Text<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
                Ok(Text(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)))
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
                Ok(Text(String::from_utf8_lossy(bytes).into_owned().into()))
            }
        }

        deserializer.deserialize_bytes(TextVisitor)
    }
}

/// The text of `json`, a valid JSON value, if it is a string.
pub fn string(json: &str) -> Option<Cow<'_, str>> {
    let inner = json.strip_prefix('"')?.strip_suffix('"')?;
    if inner.contains('\\') { serde_json::from_str(json).ok().map(|Text(text)| text) } else { Some(inner.into()) }
}

/// Passes each key of the object `json` to `visit`, with the JSON text of its value.
pub fn each_member<'a>(json: &'a str, visit: impl FnMut(Cow<'a, str>, &'a str)) -> Result<()> {
    struct Members<F>(F);

    impl<'de, F: FnMut(Cow<'de, str>, &'de str)> Visitor<'de> for Members<F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<(), A::Error> {
            while let Some((Text(key), value)) = members.next_entry::<_, &RawValue>()? {
                (self.0)(key, value.get());
            }
            Ok(())
        }
    }

    check_depth(json)?;
    let mut deserializer = serde_json::Deserializer::from_str(json);
    deserializer
        .deserialize_map(Members(visit))
        .and_then(|()| deserializer.end())
        .map_err(|error| explain(&error, json))
}

/// Says where `json` goes wrong. serde_json's own line number would be mistaken for the file's.
fn explain(error: &serde_json::Error, json: &str) -> anyhow::Error {
    let further = error.line().saturating_sub(1);
    let line = json.split('\n').nth(further).unwrap_or_default();
    let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
    // One character, since more might be a secret.
    let (found, column) = (rest.chars().next().unwrap_or('\n'), error.column());
    match error.classify() {
        Category::Data => anyhow!("not a JSON object; write one like {{\"description\": \"water the plants\"}}"),
        Category::Eof => anyhow!("not valid JSON: it is cut short"),
        _ if rest.starts_with("NaN") => anyhow!("not valid JSON: write null in place of NaN"),
        _ if further > 0 => anyhow!("not valid JSON: unexpected {found:?}, {further} lines further on"),
        _ => anyhow!("not valid JSON: unexpected {found:?} at column {column}"),
    }
}

/// Tells the bytes of JSON text that are inside strings from those that give it structure.
#[derive(Default)]
pub struct Strings {
    inside: bool,
    escaped: bool,
}

impl Strings {
    /// Takes the next byte, and says whether it is part of a string, quotes included.
    pub fn hold(&mut self, byte: u8) -> bool {
        let was_inside = self.inside;
        self.inside ^= byte == b'"' && !self.escaped;
        self.escaped = was_inside && byte == b'\\' && !self.escaped;
        was_inside || self.inside
    }
}

/// The error for JSON that nests deeper than [`MAX_DEPTH`].
pub fn too_deep() -> anyhow::Error {
    anyhow!("the JSON nests deeper than the limit of {MAX_DEPTH} levels; flatten it")
}

fn check_depth(json: &str) -> Result<()> {
    if json.len() <= 2 * MAX_DEPTH || json.bytes().filter(|byte| matches!(byte, b'[' | b'{')).count() <= MAX_DEPTH {
        return Ok(());
    }
    let mut strings = Strings::default();
    let mut depth = 0_usize;
    for byte in json.bytes().filter(|byte| !strings.hold(*byte)) {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        ensure!(depth <= MAX_DEPTH, too_deep());
    }
    Ok(())
}

/// Valid `json` as serde_json would print it, so that equal values are equal text.
pub fn canonical(json: &str) -> Result<String> {
    let mut strings = Strings::default();
    let mut compact = Vec::with_capacity(json.len());
    // Only numbers and escapes have several spellings.
    let mut respell = false;
    for byte in json.bytes() {
        let in_string = strings.hold(byte);
        respell |= if in_string { byte == b'\\' } else { byte.is_ascii_digit() };
        if in_string || !byte.is_ascii_whitespace() {
            compact.push(byte);
        }
    }
    if respell {
        check_depth(json)?;
        return Ok(serde_json::from_str::<Value>(json).map_err(|error| explain(&error, json))?.to_string());
    }
    Ok(String::from_utf8(compact)?)
}
