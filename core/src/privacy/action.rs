//! Redacts inside an action's JSON text, which must stay JSON.

use alloc::string::String;
use core::ops::Range;

use super::secrets::{self, MARK, Rules};
use crate::json::{self, Token};

/// A string or a number in JSON text.
pub(super) struct Value {
    span: Range<usize>,
    /// With its escapes read.
    pub text: String,
}

/// The strings, keys among them, and the numbers of `json`, in order.
pub(super) fn values(json: &str) -> impl Iterator<Item = Value> {
    json::tokens(json).filter_map(|(span, token)| match token {
        Token::String { escaped, .. } => Some(Value { span, text: json::unescape(escaped).collect() }),
        Token::Number(number) => Some(Value { span, text: number.into() }),
        _ => None,
    })
}

/// `json` without its secrets; `None` if it has none.
pub(super) fn redact(json: &str) -> Option<String> {
    let (mut redacted, mut copied) = (String::new(), 0);
    let mut previous: Option<Value> = None;
    for value in values(json) {
        // A key names its value, and in an argument list a flag names the next item.
        let is_named_secret = previous.as_ref().is_some_and(|name| {
            let between = json[name.span.end..value.span.start].trim();
            (between == ":" || (between == "," && name.text.starts_with("--")))
                && secrets::is_secret_field(&name.text, &value.text)
        });
        let rules = if json[value.span.clone()].starts_with('"') { Rules::All } else { Rules::Unmistakable };
        let text = if is_named_secret { MARK.into() } else { secrets::redact(&value.text, rules) };
        if text != value.text {
            redacted.push_str(&json[copied..value.span.start]);
            json::write_string(&mut redacted, &text);
            copied = value.span.end;
        }
        previous = Some(value);
    }
    (copied > 0).then(|| redacted + &json[copied..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_stays_json() {
        for (json, expected) in [
            (
                r#"{"command":"export DB_PASSWORD=\"a b\"\nls"}"#,
                r#"{"command":"export DB_PASSWORD=\"[redacted]\"\nls"}"#,
            ),
            (r#"{"service":"disarm","code": 4821,"n":[1]}"#, r#"{"service":"disarm","code": "[redacted]","n":[1]}"#),
            (r#"["login","--token","open sesame","-v"]"#, r#"["login","--token","[redacted]","-v"]"#),
            (r#"{"pass\u0077ord":"caf\u00e9"}"#, r#"{"pass\u0077ord":"[redacted]"}"#),
        ] {
            assert_eq!(redact(json).as_deref(), Some(expected));
            assert_eq!(redact(expected), None);
        }
        assert_eq!(redact(r#"{"max_tokens":4096,"code":0,"token":null,"key":"Enter"}"#), None);
        assert_eq!(redact(r#"{"cut short\u00"#), None);
    }
}
