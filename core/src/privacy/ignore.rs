//! The user's own rules for what is never stored.

use alloc::string::String;

use super::fields;
use crate::Event;

/// Whether any text of `event` holds one of `rules`, in any letter case. `*` stands for anything.
pub(super) fn is_ignored(event: &Event, rules: &[String]) -> bool {
    !rules.is_empty()
        && fields::mentions(event, |text| {
            let text = text.to_lowercase();
            rules.iter().any(|rule| holds(&text, &rule.to_lowercase()))
        })
}

fn holds(text: &str, rule: &str) -> bool {
    !rule.trim().is_empty() && rule.split('*').try_fold(text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_anything_and_an_empty_rule_for_nothing() {
        assert!(holds("ssh admin@clinic.example", "ssh *clinic"));
        assert!(!holds("clinic ssh", "ssh *clinic"));
        assert!(!holds("anything", " "));
    }
}
