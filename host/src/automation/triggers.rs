//! A skill's time as an automation's triggers and conditions.

use habitude_core::{DaySet, MinuteOfDay, Occasion, Playbook, SkillStep, Start};
use serde_json::{Value, json};

use super::{
    calendar,
    call::{Call, is_id},
};
use crate::{
    event_json::quoted,
    import::home_assistant::{attribute_set_by, states_after},
};

const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const OUTAGES: [&str; 2] = ["unavailable", "unknown"];
/// The services whose one argument becomes the state.
const CHOOSING: [&str; 2] = ["set_hvac_mode", "select_option"];

#[derive(Default)]
pub(super) struct Timing {
    pub triggers: Vec<Value>,
    pub conditions: Vec<Value>,
}

impl Timing {
    /// That of the run at `start`, or why Home Assistant can't keep it.
    pub fn of(start: Option<Start>, playbook: &Playbook) -> Result<Self, String> {
        let (trigger, condition) = match (start, &playbook.when, &playbook.cue) {
            (Some(start), ..) => (at(start.at), limits(start.days, None)),
            (_, None, _) => return Ok(Self::default()),
            (_, Some(when), Some(cue)) => {
                let unseen = || format!("its cue {} is no state of an entity", quoted(&cue.wording));
                (after(cue).ok_or_else(unseen)?, limits(when.days(), when.window()))
            }
            (_, Some(when), None) if when.kind().starts_with("sun") => (by_the_sun(when), limits(when.days(), None)),
            (_, Some(when), None) => {
                let unkept = || format!("no condition says {when}");
                let template = calendar::template(when, playbook.counted_from).ok_or_else(unkept)?;
                let (time, _) = when.window().ok_or_else(unkept)?;
                let words = when.to_string();
                let days = words.rsplit_once(" at ").map_or(&*words, |(days, _)| days);
                (at(time), Some(json!({"alias": days, "condition": "template", "value_template": template})))
            }
        };
        Ok(Self { triggers: vec![trigger], conditions: condition.into_iter().collect() })
    }
}

fn at(time: MinuteOfDay) -> Value {
    json!({"trigger": "time", "at": format!("{time}:00")})
}

fn by_the_sun(when: &Occasion) -> Value {
    let offset = calendar::number(when, "offset_minutes").unwrap_or(0);
    let (sign, minutes) = (if offset < 0 { "-" } else { "" }, offset.abs());
    json!({"trigger": "sun", "event": when.kind(), "offset": format!("{sign}{:02}:{:02}:00", minutes / 60, minutes % 60)})
}

/// The condition that keeps to some days and to a band of hours, if there is any such limit.
fn limits(days: DaySet, band: Option<(MinuteOfDay, u16)>) -> Option<Value> {
    let mut condition = json!({"condition": "time"});
    let band = band.map(|(opens, minutes)| (opens, MinuteOfDay::wrapping(i64::from(opens.get()) + i64::from(minutes))));
    let band = band.filter(|(opens, closes)| opens != closes);
    if let Some((opens, closes)) = band {
        (condition["after"], condition["before"]) = (format!("{opens}:00").into(), format!("{closes}:00").into());
    }
    if days != DaySet::DAILY {
        condition["weekday"] = days.iter().map(|day| WEEKDAYS[usize::from(day.iso() - 1)]).collect();
    }
    (band.is_some() || days != DaySet::DAILY).then_some(condition)
}

/// The state trigger that sees `cue`. A thing that comes back from an outage has not changed.
fn after(cue: &SkillStep) -> Option<Value> {
    let Some(call) = Call::of(cue) else {
        let (entity, state) = cue.wording.trim().split_once(' ').filter(|(entity, _)| is_id(entity))?;
        return Some(json!({"trigger": "state", "entity_id": entity, "not_from": OUTAGES, "to": state.trim()}));
    };
    let entity = call.entity()?;
    let mut trigger = json!({"trigger": "state", "entity_id": entity});
    if let Some(states) = states_after(entity, &call.service) {
        // A cover goes through "opening" to "open", which is one change. One that stops while closing is "open" too.
        let stopped = (call.service.starts_with("open_")).then_some(&"closing");
        trigger["not_from"] = OUTAGES.iter().chain(states.get(1)).chain(stopped).copied().collect();
        match states {
            [] => trigger["not_to"] = json!(OUTAGES),
            [state] => trigger["to"] = json!(state),
            states => trigger["to"] = json!(states),
        }
        return Some(trigger);
    }
    let (argument, value) = call.data.iter().next()?;
    if CHOOSING.contains(&call.service.as_str()) {
        trigger["not_from"] = json!(OUTAGES);
    } else {
        trigger["attribute"] = attribute_set_by(entity, &call.service, argument)?.into();
        trigger["not_from"] = json!([null]);
    }
    trigger["to"] = value.clone();
    Some(trigger)
}
