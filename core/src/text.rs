//! Splitting, hashing and safely showing people's text.

#[cfg(feature = "alloc")]
use alloc::{borrow::Cow, string::String};

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// A hash that is the same on every platform and in every release: FNV-1a, then a final mix.
pub(crate) fn hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let state = bytes.into_iter().fold(FNV_OFFSET, |state, byte| (state ^ u64::from(byte)).wrapping_mul(FNV_PRIME));
    let mixed = (state ^ state >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 29
}

/// [`hash`] of `text` in lower case.
pub(crate) fn hash_caseless(text: &str) -> u64 {
    hash(text.chars().flat_map(char::to_lowercase).flat_map(|letter| {
        let mut bytes = [0; 4];
        let len = letter.encode_utf8(&mut bytes).len();
        bytes.into_iter().take(len)
    }))
}

/// A hash that ignores case and the space around `text`.
#[cfg(feature = "alloc")]
pub(crate) fn hash_wording(text: &str) -> u64 {
    hash_caseless(text.trim())
}

/// The runs of letters and digits in `text`; an inner apostrophe stays in its word.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    const APOSTROPHES: [char; 2] = ['\'', '’'];
    text.split(|c: char| !c.is_alphanumeric() && !APOSTROPHES.contains(&c))
        .map(|word| word.trim_matches(APOSTROPHES))
        .filter(|word| !word.is_empty())
}

/// Whether `word` is in a list of words set apart by spaces.
pub(crate) fn is_listed(list: &str, word: &str) -> bool {
    // Searching for the word is several times faster than splitting the list.
    let bounds = |at: usize| list.as_bytes().get(at).is_none_or(|byte| *byte == b' ');
    !word.is_empty()
        && list.contains(word)
        && !word.contains(' ')
        && list.match_indices(word).any(|(at, _)| bounds(at.wrapping_sub(1)) && bounds(at + word.len()))
}

/// The longest start of `text` that fits `max_bytes` and ends at a character boundary.
#[cfg(feature = "alloc")]
pub(crate) fn prefix(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

/// Whether `c` can move a cursor, break a line or reorder the text around it.
pub fn is_disruptive(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` on one line that is safe to print: line breaks and tabs become single spaces, and
/// other control characters are spelled out, as in `\u{1b}`.
#[cfg(feature = "alloc")]
pub fn one_line(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    // With no early exit, the common case is checked many bytes at a time.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_disruptive) {
        return Cow::Borrowed(text);
    }
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_whitespace() {
            if !line.ends_with(' ') {
                line.push(' ');
            }
        } else if is_disruptive(c) {
            line.extend(c.escape_unicode());
        } else {
            line.push(c);
        }
    }
    Cow::Owned(line)
}

/// [`one_line`], cut to `max_chars` with an ellipsis, at a space where one is near.
#[cfg(feature = "alloc")]
pub(crate) fn excerpt(text: &str, max_chars: usize) -> String {
    let line = one_line(text);
    if line.chars().nth(max_chars).is_none() {
        return line.into_owned();
    }
    let kept: String = line.chars().take(max_chars.saturating_sub(1)).collect();
    let cut = kept.rfind(' ').filter(|space| space * 3 > kept.len() * 2).unwrap_or(kept.len());
    alloc::format!("{}…", &kept[..cut])
}

/// `text` with a capital first letter.
#[cfg(feature = "alloc")]
pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(all(test, feature = "alloc"))]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_line_breaks_cannot_leave_the_line() {
        assert_eq!(one_line("a\r\n\tb \x1b[2J\u{202e}c"), r"a b \u{1b}[2J\u{202e}c");
        assert_eq!(excerpt("summarize the slack discussions", 24), "summarize the slack…");
        assert_eq!(prefix("añb", 2), "a");
    }
}
