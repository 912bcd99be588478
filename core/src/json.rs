//! Scans JSON text without allocating. Text that is malformed or cut short is read as far as it goes.

use alloc::string::String;
use core::{fmt::Write, iter, ops::Range};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    /// One of `{}[]:,`.
    Mark(u8),
    /// A key or a value, still escaped. Unless it is `closed`, the text ended within it.
    String {
        escaped: &'a str,
        closed: bool,
    },
    Number(&'a str),
    /// A letter of `true`, `false` or `null`, or anything that is no JSON.
    Other,
}

/// The tokens of `json`, each with where it lies.
pub(crate) fn tokens(json: &str) -> impl Iterator<Item = (Range<usize>, Token<'_>)> {
    let mut at = 0;
    iter::from_fn(move || {
        let rest = json[at..].trim_ascii_start();
        let (len, token) = match rest.chars().next()? {
            mark @ ('{' | '}' | '[' | ']' | ':' | ',') => (1, Token::Mark(mark as u8)),
            '"' => match closing_quote(&rest[1..]) {
                Some(end) => (end + 2, Token::String { escaped: &rest[1..end + 1], closed: true }),
                None => (rest.len(), Token::String { escaped: &rest[1..], closed: false }),
            },
            '-' | '0'..='9' => {
                let len = rest.bytes().take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
                (len, Token::Number(&rest[..len]))
            }
            other => (other.len_utf8(), Token::Other),
        };
        let start = json.len() - rest.len();
        at = start + len;
        Some((start..at, token))
    })
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut escaped = false;
    text.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}

/// The tokens from the value on of the first top-level field that is called one of `names`.
pub(crate) fn field<'a>(json: &'a str, names: &[&str]) -> Option<impl Iterator<Item = Token<'a>> + use<'a>> {
    let (mut tokens, mut depth, mut is_named) = (tokens(json).map(|(_, token)| token), 0_i64, false);
    loop {
        let token = tokens.next()?;
        match token {
            Token::Mark(b':') if is_named => return Some(tokens),
            Token::Mark(b'{' | b'[') => depth += 1,
            Token::Mark(b'}' | b']') => depth -= 1,
            _ => {}
        }
        is_named = depth == 1 && matches!(token, Token::String { escaped, .. } if names.contains(&escaped));
    }
}

/// The characters of a string. An unreadable `\u` escape gives U+FFFD.
pub(crate) fn unescape(escaped: &str) -> impl Iterator<Item = char> {
    let mut rest = escaped.chars();
    iter::from_fn(move || {
        Some(match rest.next()? {
            '\\' => match rest.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'b' => '\u{8}',
                'f' => '\u{c}',
                'u' => {
                    let (letter, after) =
                        code_point(rest.as_str()).unwrap_or((char::REPLACEMENT_CHARACTER, rest.as_str()));
                    rest = after.chars();
                    letter
                }
                letter => letter,
            },
            letter => letter,
        })
    })
}

/// The character that follows a `\u`, which may take a second escape, and the text after it.
fn code_point(text: &str) -> Option<(char, &str)> {
    fn unit(text: &str) -> Option<(u16, &str)> {
        let (digits, after) = text.split_at_checked(4)?;
        Some((u16::from_str_radix(digits, 16).ok()?, after))
    }
    let (first, after) = unit(text)?;
    let pair = || {
        let (second, after) = unit(after.strip_prefix("\\u")?)?;
        Some((char::decode_utf16([first, second]).next()?.ok()?, after))
    };
    let alone = char::from_u32(first.into()).map(|letter| (letter, after));
    Some(alone.or_else(pair).unwrap_or((char::REPLACEMENT_CHARACTER, after)))
}

/// Adds `text` to `json` as a string.
pub(crate) fn write_string(json: &mut String, text: &str) {
    json.push('"');
    for c in text.chars() {
        let _ = match c {
            '"' | '\\' => write!(json, "\\{c}"),
            '\n' => write!(json, "\\n"),
            '\t' => write!(json, "\\t"),
            '\r' => write!(json, "\\r"),
            _ if c < ' ' => write!(json, "\\u{:04x}", u32::from(c)),
            _ => write!(json, "{c}"),
        };
    }
    json.push('"');
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn escapes_are_read_and_broken_ones_do_no_harm() {
        let read = |escaped| unescape(escaped).collect::<String>();
        assert_eq!(read(r#"\"\u00e9\ud83d\ude00\\n\n\/"#), "\"é😀\\n\n/");
        assert_eq!(read(r"\ud83d\u0041\ude00"), "\u{fffd}A\u{fffd}");
        assert_eq!(read("a\\"), "a");
    }

    #[test]
    fn text_cut_anywhere_gives_the_same_tokens_up_to_the_cut() {
        let json = r#" {"": [-1.5e3, "é\"", null], "b": ñ}"#;
        let whole: Vec<_> = tokens(json).collect();
        assert_eq!(whole[1], (2..4, Token::String { escaped: "", closed: true }));
        assert_eq!(whole[4].1, Token::Number("-1.5e3"));
        for (cut, _) in json.char_indices() {
            let part: Vec<_> = tokens(&json[..cut]).collect();
            assert!(whole.starts_with(&part[..part.len().saturating_sub(1)]), "{cut}");
        }
    }
}
