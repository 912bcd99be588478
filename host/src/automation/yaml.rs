//! JSON as block YAML that a YAML 1.1 reader, as Home Assistant's is, reads back unchanged.

use serde_json::Value;

/// Plain words that YAML 1.1 takes for something other than text.
const RESERVED: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

pub(super) fn write(value: &Value) -> String {
    lines(value).into_iter().map(|line| line + "\n").collect()
}

fn lines(value: &Value) -> Vec<String> {
    let indented = |lines: Vec<String>, first: &'static str| {
        (0..).zip(lines).map(move |(place, line)| format!("{}{line}", if place == 0 { first } else { "  " }))
    };
    let member = |(key, value): (&String, &Value)| match flow(value) {
        Some(line) => vec![format!("{}: {line}", text(key))],
        None => [format!("{}:", text(key))].into_iter().chain(indented(lines(value), "  ")).collect(),
    };
    match (flow(value), value) {
        (None, Value::Array(items)) => items.iter().flat_map(|item| indented(lines(item), "- ")).collect(),
        (None, Value::Object(fields)) => fields.iter().flat_map(member).collect(),
        (line, _) => line.into_iter().collect(),
    }
}

/// `value` on one line, unless it holds a mapping with members.
fn flow(value: &Value) -> Option<String> {
    Some(match value {
        Value::String(own) => text(own),
        Value::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Option<Vec<_>>>()?.join(", ")),
        Value::Object(fields) if !fields.is_empty() => return None,
        // YAML 1.1 would take `1e-7` for text. Rust's own form has no exponent.
        Value::Number(number) if number.to_string().contains('e') => number.as_f64()?.to_string(),
        other => other.to_string(),
    })
}

fn text(own: &str) -> String {
    let is_plain = own.starts_with(|c: char| c.is_ascii_alphabetic())
        && !own.ends_with(' ')
        && own.chars().all(|c| c.is_ascii_alphanumeric() || "_.- ".contains(c))
        && !RESERVED.iter().any(|word| own.eq_ignore_ascii_case(word));
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c) => format!("\\u{:04x}", c as u32),
        _ => c.into(),
    };
    if is_plain { own.into() } else { format!("\"{}\"", own.chars().map(escaped).collect::<String>()) }
}
