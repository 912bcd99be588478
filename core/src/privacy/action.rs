//! Redacts inside an action's JSON text, which must stay JSON.

use alloc::{string::String, vec::Vec};
use core::{fmt::Write, iter, ops::Range};

use super::secrets::{self, MARK, Rules};

/// A string or a number in JSON text.
pub(super) struct Value {
    span: Range<usize>,
    /// With its escapes read.
    pub text: String,
}

/// The strings, keys among them, and the numbers of `json`, in order.
pub(super) fn values(json: &str) -> impl Iterator<Item = Value> {
    let mut at = 0;
    iter::from_fn(move || {
        let start = at + json[at..].find(|c: char| c == '"' || c == '-' || c.is_ascii_digit())?;
        let (text, len) = match json[start..].strip_prefix('"') {
            Some(rest) => read_string(rest),
            None => {
                let number = json[start..].split(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c)).next()?;
                (number.into(), number.len())
            }
        };
        at = start + len;
        Some(Value { span: start..at, text })
    })
}

/// The string that `rest` goes on with after its opening quote, and its length with both quotes.
fn read_string(rest: &str) -> (String, usize) {
    let (mut units, mut chars) = (Vec::new(), rest.chars());
    while let Some(c) = chars.next().filter(|c| *c != '"') {
        let c = match (c == '\\').then(|| chars.next()).flatten() {
            None => c,
            Some('u') => {
                units.extend(u16::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16));
                continue;
            }
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some(escaped) => escaped,
        };
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
    (String::from_utf16_lossy(&units), 1 + rest.len() - chars.as_str().len())
}

fn write_string(json: &mut String, text: &str) {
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
            write_string(&mut redacted, &text);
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
