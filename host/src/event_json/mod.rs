//! An event from and to JSON.

mod draft;
mod field;
pub mod raw;

use anyhow::{Context, Result};
pub use draft::{Draft, Written};
pub use field::{Field, Naming, squash};
use habitude_core::{Event, text::one_line};
use jiff::tz::TimeZone;
use serde_json::{Map, Value};

use crate::{json, when};

/// An event and whose it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The event's `user`, which overrides the current one.
    pub user: Option<String>,
    pub event: Event,
}

/// Reads one JSON object. Keys may be in any letter case, and unknown ones are ignored.
pub fn parse(json: &str, zone: &TimeZone) -> Result<Entry> {
    let mut draft = Draft::default();
    raw::each_member(json, |key, value| {
        if let Some(naming) = Naming::of(&key) {
            draft.set(naming, Written::Json(value));
        }
    })?;
    let (mut entry, time) = draft.finish(zone)?;
    if let Some(time) = time {
        let moment = time.moment(None).context("the date could be day/month or month/day; write it as YYYY-MM-DD")?;
        entry.event.time = Some(moment);
    }
    Ok(entry)
}

/// The object that [`parse`] reads back as `event`. `id`, `timestamp` and `utc_offset` are always
/// there, if only as null; other fields are left out when empty.
pub fn to_json(event: &Event) -> Map<String, Value> {
    let text = |text: &Option<String>| text.as_deref().map(Value::from);
    let list = |items: &[String]| (!items.is_empty()).then(|| Value::from(items));
    // Through text, so that 0.9 isn't widened to 0.8999999761581421.
    let score = event.score.and_then(|score| score.to_string().parse::<f64>().ok());
    let action = event.action.as_deref().map(json::action);
    [
        (Field::Id, Some(event.id.as_deref().into())),
        (Field::Timestamp, Some(event.time.map(when::format).into())),
        (Field::UtcOffset, Some(event.time.map(|time| time.offset.minutes()).into())),
        (Field::DateOnly, event.is_date_only().then_some(true.into())),
        (Field::EventType, Some(event.kind.name().into())),
        (Field::Description, Some(event.description.as_str().into())),
        (Field::Actor, Some(event.actor.name().into())),
        (Field::Channel, text(&event.channel)),
        (Field::Category, text(&event.category)),
        (Field::SkillsUsed, list(&event.skills_used)),
        (Field::Score, score.map(Value::from)),
        (Field::Session, text(&event.session)),
        (Field::Project, text(&event.project)),
        (Field::Action, action),
        (Field::PreviousAssistant, text(&event.previous_assistant)),
        (Field::Assistant, text(&event.assistant)),
        (Field::Branch, text(&event.branch)),
        (Field::CompletedTasks, list(&event.completed_tasks)),
        (Field::BlockedItems, list(&event.blocked_items)),
        (Field::NextSteps, list(&event.next_steps)),
        (Field::DecisionsMade, list(&event.decisions_made)),
        (Field::Ref, text(&event.reference)),
        (Field::Outcome, event.outcome.map(|outcome| outcome.name().into())),
    ]
    .into_iter()
    .filter_map(|(field, value)| Some((field.name().to_owned(), value?)))
    .collect()
}

/// The start of a value from a file, in quotes and safe to print in a message.
pub fn quoted(text: &str) -> String {
    const SHOWN_BYTES: usize = 60;
    let start = &text[..text.floor_char_boundary(SHOWN_BYTES)];
    format!("\"{}{}\"", one_line(start), if start.len() < text.len() { "…" } else { "" })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn reprinted(json: &str) -> Value {
        let zone = TimeZone::fixed(jiff::tz::offset(1));
        parse(json, &zone).map_or_else(|error| format!("{error:#}").into(), |entry| to_json(&entry.event).into())
    }

    #[test]
    fn every_field_survives_a_round_trip() {
        let whole = json!({
            "id": " 7", "timestamp": "2026-03-14T21:05:00.123+00:00", "utc_offset": 0, "event_type": "handoff",
            "description": "a\u{1b}\n\"b\"", "actor": "agent", "channel": "cli", "category": "ops",
            "skills_used": ["a, b", "c"], "score": 0.9, "session": "s", "project": "p",
            "action": {"z": [1.5, "é /"], "a": null}, "previous_assistant": "before", "assistant": "after",
            "branch": "main", "completed_tasks": ["c"], "blocked_items": ["b"], "next_steps": ["n"],
            "decisions_made": ["d"], "ref": "r", "outcome": "canceled",
        });
        assert_eq!(reprinted(&format!("{whole:#}")), whole);
    }

    #[test]
    fn loose_spellings_read_as_clean_ones() {
        let clean = r#"{"id": "7", "event_type": "skill_use", "description": "x", "score": 0.5,
            "skills_used": ["a", "b"], "timestamp": "2026-03-14T21:05:00+05:30"}"#;
        let loose = r#"{"ID": 7, " Event Type ": "SkillUse", "Text": "x", "score": "0,5", "task": "b41e07",
            "skillsUsed": "[\"a\",\"b\"]", "Date": "14.03.2026", "Time": "21:05", "UTC-offset": "330", "ref": ""}"#;
        assert_eq!(reprinted(clean)["timestamp"], "2026-03-14T21:05:00+05:30");
        assert_eq!(reprinted(loose), reprinted(clean));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        let deep = format!(r#"{{"description": "x", "action": {}{}}}"#, "[".repeat(500), "]".repeat(500));
        for (json, cause) in [
            (r#"{"task": "b41e07"}"#, "description is missing"),
            (r#"{"description": ["x"]}"#, "where text belongs"),
            (r#"{"description": "x", "Description": "y"}"#, "given twice"),
            (r#"{"description": "x", "score": 7}"#, "from 0 to 1"),
            (r#"{"description": "x", "event_type": "chore"}"#, "use one of task, command"),
            (r#"{"description": "x", "timestamp": "03/04/2026"}"#, "day/month"),
            (r#"{"description": "x""#, "cut short"),
            (r#"{"description": "x", "score": NaN}"#, "null in place of NaN"),
            (r#"{"description": "é" "score": 1}"#, "unexpected '\"' at column 22"),
            ("[1]", "not a JSON object"),
            (&deep, "limit of 100 levels"),
        ] {
            assert!(reprinted(json).as_str().is_some_and(|error| error.contains(cause)), "{}", reprinted(json));
        }
    }
}
