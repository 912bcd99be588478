//! Reads one field of a tool's JSON input without allocating or parsing the rest.

/// The start of a field's text: room for a path, or for the first commands of a script.
pub(super) type Field = heapless::String<256>;

/// The text of the first top-level field of `json` that is called one of `names`.
/// The strings of a list are joined by spaces.
pub(super) fn text_field(json: &str, names: &[&str]) -> Option<Field> {
    let mut depth = 0;
    let mut rest = json;
    loop {
        let mark = rest.bytes().position(|byte| matches!(byte, b'"' | b'{' | b'[' | b'}' | b']'))?;
        let after = &rest[mark + 1..];
        match rest.as_bytes()[mark] {
            b'{' | b'[' => (depth, rest) = (depth + 1_i64, after),
            b'}' | b']' => (depth, rest) = (depth - 1, after),
            _ => {
                let (name, after) = split_string(after);
                rest = after;
                if depth == 1
                    && names.contains(&name)
                    && let Some(value) = after.trim_ascii_start().strip_prefix(':')
                {
                    return Some(strings(value));
                }
            }
        }
    }
}

/// Splits text that follows an opening quote into the string, still escaped, and what comes after it.
fn split_string(text: &str) -> (&str, &str) {
    let mut escaped = false;
    let end = text.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    end.map_or((text, ""), |end| (&text[..end], &text[end + 1..]))
}

/// The string, or list of strings, at the start of `value`.
fn strings(value: &str) -> Field {
    let mut field = Field::new();
    let value = value.trim_ascii_start();
    let mut rest = value.strip_prefix('[').unwrap_or(value);
    while let Some(text) = rest.trim_ascii_start().strip_prefix('"') {
        let (string, after) = split_string(text);
        push_unescaped(&mut field, string);
        match after.trim_ascii_start().strip_prefix(',') {
            Some(next) if value.starts_with('[') && field.push(' ').is_ok() => rest = next,
            _ => break,
        }
    }
    field
}

/// Appends as much of `string` as fits.
fn push_unescaped(field: &mut Field, string: &str) {
    let mut rest = crate::text::prefix(string, field.capacity() - field.len());
    // Unescaping never lengthens text, so nothing below can overflow.
    while let Some((plain, escape)) = rest.split_once('\\') {
        let _ = field.push_str(plain);
        let mut letters = escape.chars();
        let letter = match letters.next() {
            Some('n' | 'r') => Some('\n'),
            Some('t') => Some('\t'),
            Some('u') => {
                let (digits, after) = letters.as_str().split_at_checked(4).unwrap_or_default();
                letters = after.chars();
                u32::from_str_radix(digits, 16).ok().and_then(char::from_u32)
            }
            other => other,
        };
        let _ = letter.map(|letter| field.push(letter));
        rest = letters.as_str();
    }
    let _ = field.push_str(rest);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_top_level_field_is_read() {
        let command = |json| text_field(json, &["command"]);
        assert_eq!(
            command(r#"{"why": "command", "x": {"command": "no"}, "command" : "a \"b\"\n\u00e9"}"#).unwrap(),
            "a \"b\"\né"
        );
        assert_eq!(command(r#"{"command": ["bash", "-lc", "rg x"], "cwd": "/"}"#).unwrap(), "bash -lc rg x");
        assert_eq!(command(r#"{"text": "\"command\": \"no\""}"#), None);
        assert_eq!(command(r#"{"command": 7}"#).unwrap(), "");
    }

    #[test]
    fn input_cut_anywhere_is_read_as_far_as_it_goes() {
        let json = std::format!(r#"{{"command": ["é\u00e9\\", "{}"]}}"#, r"ñ\n".repeat(200));
        for (cut, _) in json.char_indices().skip(15) {
            assert!(text_field(&json[..cut], &["command"]).unwrap().starts_with('é'));
        }
    }
}
