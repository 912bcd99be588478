//! The JSON shapes of results.

mod answer;
mod data;
mod forecast;
mod jobs;
mod patterns;
mod profile;
mod skills;

use std::path::Path;

use habitude_core::{
    Confidence, DaySet, Forgotten, MinuteOfDay, Moment, Occasion, Outcome, Schedule, Start, Trigger, Weekday,
    conversation::LearnedContext,
};
use serde::Serializer;
use serde_json::{Value, json};

pub use self::{
    answer::Answer,
    data::{backup, repair, status},
    forecast::{forecast, slot},
    jobs::jobs,
    patterns::{explanation, pattern, patterns, proposal, review},
    profile::profile,
    skills::{approved, skill, skills},
};

/// A rate or a probability to three decimals; more would claim a precision that isn't there.
fn rounded(value: f32) -> Value {
    json!((f64::from(value) * 1000.0).round() / 1000.0)
}

fn confidence(confidence: Confidence) -> Value {
    rounded(confidence.get())
}

/// ISO weekdays: Monday is 1.
fn days(days: DaySet) -> Value {
    days.iter().map(Weekday::iso).collect()
}

fn schedule(schedule: Schedule) -> Value {
    json!({"days": days(schedule.days), "start": schedule.start.to_string(), "minutes": schedule.minutes})
}

fn window((start, minutes): (MinuteOfDay, u16)) -> Value {
    json!({"start": start.to_string(), "minutes": minutes})
}

fn occasion(occasion: &Occasion) -> Value {
    let mut fields =
        json!({"kind": occasion.kind(), "description": occasion.to_string(), "days": days(occasion.days())});
    fields["window"] = json!(occasion.window().map(window));
    occasion.numbers().into_iter().for_each(|(name, number)| fields[name] = number.into());
    fields
}

fn trigger(Trigger { after, occasion, .. }: &Trigger) -> Value {
    let mut fields = json!({"after": after, "description": occasion.to_string(), "days": days(occasion.days())});
    fields["between"] = json!(occasion.window().map(window));
    occasion.numbers().into_iter().for_each(|(name, number)| fields[name] = number.into());
    fields
}

fn starts(starts: &[Start]) -> Value {
    starts.iter().map(|start| json!({"days": days(start.days), "at": start.at.to_string()})).collect()
}

/// An action that was cut or redacted may no longer parse, and is then given as text.
pub fn action(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|_| text.into())
}

pub fn context(context: &LearnedContext) -> Value {
    json!({
        "preferences": context.preferences,
        "patterns": context.patterns,
        "recent_corrections": context.recent_corrections,
        "text": context.text,
    })
}

pub fn forgotten(forgotten: &Forgotten) -> Value {
    json!({"events": forgotten.events, "skills": forgotten.skills})
}

// For `serialize_with`.

pub fn path<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

pub fn outcome<S: Serializer>(outcome: &Outcome, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(outcome.name())
}

pub fn moment<S: Serializer>(moment: &Moment, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&crate::when::format(*moment))
}
