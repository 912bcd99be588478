//! Reads one field of a tool's JSON input without allocating or parsing the rest.

use crate::{
    json::{self, Token},
    text,
};

/// The start of a field's text: room for a path, or for the first commands of a script.
pub(super) type Field = heapless::String<256>;

/// The text of the first top-level field of `json` that is called one of `names`.
/// The strings of a list are joined by spaces.
pub(super) fn text_field(json: &str, names: &[&str]) -> Option<Field> {
    let (mut value, mut field) = (json::field(json, names)?, Field::new());
    let mut token = value.next();
    let is_list = token == Some(Token::Mark(b'['));
    if is_list {
        token = value.next();
    }
    while let Some(Token::String { escaped, .. }) = token {
        let fitting = text::prefix(escaped, field.capacity() - field.len());
        // Either line ending parts two commands.
        let mut letters = json::unescape(fitting).map(|letter| if letter == '\r' { '\n' } else { letter });
        let _ = letters.try_for_each(|letter| field.push(letter));
        let goes_on = is_list && value.next() == Some(Token::Mark(b',')) && field.push(' ').is_ok();
        token = goes_on.then(|| value.next()).flatten();
    }
    Some(field)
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
