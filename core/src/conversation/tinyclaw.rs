//! Messages imported from TinyClaw's `patterns.json`: its examples, or else its own third-person statements.

use alloc::format;

use super::{
    detection::{Claim, Detection, Nature, SignalKind, Strength},
    reading::Turn,
    signal,
    signature::{Signature, Stems},
};
use crate::Event;

/// Its openings, and how the person would have put them.
const FIRST_PERSON: [(&str, &str); 7] = [
    ("User prefers ", "I prefer "),
    ("User likes ", "I like "),
    ("User dislikes ", "I dislike "),
    ("User hates ", "I hate "),
    ("User wants ", "I always want "),
    ("User is ", "Remember that I am "),
    ("User corrected ", "Actually, "),
];

pub fn is_import(event: &Event) -> bool {
    event.channel.as_deref() == Some("tinyclaw") && event.category.is_some()
}

/// What an imported message teaches. Its category stands in for the conversation that was lost, but the
/// cues still decide, since TinyClaw files many plain requests as signals.
pub fn find(event: &Event) -> Option<Detection> {
    let text = event.description.trim();
    if let Some(what) = text.strip_prefix("Works well: ") {
        let signature = Signature { topic: Stems::of(Turn::verbatim(what).span()), ..Signature::default() };
        let claim = Claim::new(Nature::Feedback, text, signature, Strength::Implicit);
        return Some(Detection::new(SignalKind::Positive, Strength::Implicit, claim));
    }
    if let Some(reworded) =
        FIRST_PERSON.iter().find_map(|(third, first)| Some(format!("{first}{}", text.strip_prefix(third)?)))
    {
        return signal::find(&reworded, None);
    }
    signal::find(text, None).or_else(|| match event.category.as_deref()?.split('_').next()? {
        "preference" => signal::find(&format!("From now on, {text}"), None),
        "correction" => signal::find(&format!("Actually, {text}"), None),
        _ => None,
    })
}
