//! What is due, missed and likely.

use habitude_core::{Expected, Forecast, Likely, Slot};
use serde_json::{Value, json};

use super::{action, confidence, schedule};
use crate::{output, when};

const HEADLINE_COLUMNS: usize = 120;

/// The forecast for `user`.
pub fn forecast(forecast: &Forecast, user: Option<&str>) -> Value {
    json!({
        "user": user,
        "due": forecast.due.iter().map(slot_json).collect::<Value>(),
        "missed": forecast.missed.iter().map(slot_json).collect::<Value>(),
        "likely": forecast.likely.iter().map(likely_json).collect::<Value>(),
    })
}

fn slot_json(slot: &Slot) -> Value {
    json!({
        "pattern": slot.pattern,
        "description": slot.description,
        "probability": confidence(slot.probability),
        "skill": slot.skill,
        "scheduled": slot.scheduled,
        "opens": when::format(slot.opens),
        "schedule": schedule(slot.schedule),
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
    json!({"task": step.task, "description": output::headline(&step.wording, HEADLINE_COLUMNS), "wording": step.wording, "action": action})
}
