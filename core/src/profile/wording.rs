//! Numbers and names as they appear in the profile's sentences.

use alloc::{format, string::String};

use crate::project::folder_name;
use crate::text;

const MAX_NAME_CHARS: usize = 48;

/// "1 session", "2 sessions".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "40 s", "25 min", "2 h 10 min" or "3.5 days".
pub fn duration(minutes: f32) -> String {
    match libm::roundf(minutes) as u32 {
        _ if minutes < 1.0 => format!("{:.0} s", minutes * 60.0),
        whole @ ..60 => format!("{whole} min"),
        2880.. => format!("{:.1} days", minutes / 1440.0),
        whole if whole % 60 == 0 => format!("{} h", whole / 60),
        whole => format!("{} h {} min", whole / 60, whole % 60),
    }
}

/// A name from an event, made safe to print.
pub fn name(name: &str) -> String {
    text::excerpt(name, MAX_NAME_CHARS)
}

/// A project as its owner would call it: the last folder of a path.
pub fn project(project: &str) -> String {
    name(folder_name(project))
}

/// "a, b and c".
pub fn list(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}
