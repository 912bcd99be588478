//! Messages imported from TinyClaw's `patterns.json`: its examples, or else its own third-person statements.

use alloc::format;

use super::{
    caution,
    detection::{Claim, Detection, Nature, SignalKind, Strength},
    reading::Turn,
    signal::{Heard, hear},
    signature::{Signature, Stems},
};
use crate::{Error, Event, reader::Reader};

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
/// reader still decides, since TinyClaw files many plain requests as signals.
pub fn read(event: &Event, reader: &mut dyn Reader) -> Result<Heard, Error> {
    let text = event.description.trim();
    if let Some(what) = text.strip_prefix("Works well: ").map(Turn::verbatim) {
        let signature = Signature { topic: Stems::of(what.span()), ..Signature::default() };
        let claim = Claim::new(Nature::Feedback, text, signature, Strength::Implicit);
        let claim = claim.filter(|_| !caution::needs_review(what.span(), false));
        let detection = Some(Detection::new(SignalKind::Positive, Strength::Implicit, claim));
        return Ok(Heard { detection, ..Heard::default() });
    }
    let reworded = FIRST_PERSON.iter().find_map(|(third, first)| Some(format!("{first}{}", text.strip_prefix(third)?)));
    let heard = hear(reworded.as_deref().unwrap_or(text), None, reader)?;
    match event.category.as_deref().and_then(|category| category.split('_').next()) {
        _ if reworded.is_some() || heard.detection.is_some() => Ok(heard),
        Some("preference") => hear(&format!("From now on, {text}"), None, reader),
        Some("correction") => hear(&format!("Actually, {text}"), None, reader),
        _ => Ok(heard),
    }
}
