//! The user's own rules for what is never stored.

use alloc::string::String;

use super::{Wanted, fields};
use crate::Event;

/// Whether any text of `event` holds one of `rules`. `*` stands for anything.
pub(super) fn is_ignored(event: &Event, rules: &[String]) -> bool {
    let mut rules = rules.iter().map(|rule| Wanted::with_wildcards(rule)).filter(|rule| !rule.is_blank());
    rules.any(|rule| fields::mentions(event, |text| rule.is_in(text)))
}
