//! What is due, missed and likely.

use habitude_core::{Expected, Forecast, Likely, Slot, text::one_line};
use serde_json::{Value, json};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{action, confidence, occasion, schedule, trigger};
use crate::when;

const HEADLINE_COLUMNS: usize = 120;

/// The forecast for `user`.
pub fn forecast(forecast: &Forecast, user: Option<&str>) -> Value {
    json!({
        "user": user,
        "due": forecast.due.iter().map(slot).collect::<Value>(),
        "missed": forecast.missed.iter().map(slot).collect::<Value>(),
        "likely": forecast.likely.iter().map(likely_json).collect::<Value>(),
    })
}

pub fn slot(slot: &Slot) -> Value {
    json!({
        "pattern": slot.pattern,
        "description": slot.description,
        "probability": confidence(slot.probability),
        "skill": slot.skill,
        "scheduled": slot.scheduled,
        "opens": when::format(slot.opens),
        "closes": when::format(slot.closes),
        "schedule": schedule(slot.schedule),
        "recurrence": slot.recurrence.as_ref().map(occasion),
        "trigger": slot.trigger.as_ref().map(trigger),
        "steps": slot.steps.iter().map(step_json).collect::<Value>(),
    })
}

fn likely_json(likely: &Likely) -> Value {
    let mut fields = step_json(&likely.step);
    fields["probability"] = confidence(likely.probability);
    fields["skill"] = json!(likely.skill);
    fields
}

fn step_json(step: &Expected) -> Value {
    let action = step.action.as_deref().map(action);
    json!({"task": step.task, "description": headline(&step.wording), "wording": step.wording, "action": action})
}

/// The first line of `text`, cut to size. Lines are never run together: a command would change its meaning.
fn headline(text: &str) -> String {
    let first = text.trim().split_once('\n').map(|(first, _)| format!("{} …", first.trim_end()));
    let line = one_line(first.as_deref().unwrap_or(text));
    if line.width() <= HEADLINE_COLUMNS {
        return line.trim_end().to_owned();
    }
    let mut columns = 0;
    let fits = |c: &char| {
        columns += c.width().unwrap_or(0);
        columns < HEADLINE_COLUMNS
    };
    line.chars().take_while(fits).chain(['…']).collect()
}
