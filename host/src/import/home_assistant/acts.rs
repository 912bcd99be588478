//! Which states of which entities someone can bring about, and by which service.

use serde_json::{Value, json};

/// A service call that leads to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Act {
    pub service: &'static str,
    verb: &'static str,
    /// The name and value of the service's argument.
    setting: Option<(&'static str, &'static str)>,
}

const SWITCHED: &[&str] = &[
    "light",
    "switch",
    "fan",
    "input_boolean",
    "humidifier",
    "siren",
    "remote",
    "media_player",
    "climate",
    "water_heater",
];

/// Domains, states, service and verb. No states means any: a scene's or a button's is its last use.
const ACTS: &[(&[&str], &[&str], &str, &str)] = &[
    (SWITCHED, &["on"], "turn_on", "Turn on"),
    (SWITCHED, &["off"], "turn_off", "Turn off"),
    (&["cover"], &["open", "opening"], "open_cover", "Open"),
    (&["cover"], &["closed", "closing"], "close_cover", "Close"),
    (&["valve"], &["open", "opening"], "open_valve", "Open"),
    (&["valve"], &["closed", "closing"], "close_valve", "Close"),
    (&["lock"], &["locked", "locking"], "lock", "Lock"),
    (&["lock"], &["unlocked", "unlocking"], "unlock", "Unlock"),
    (&["media_player"], &["playing"], "media_play", "Play"),
    (&["media_player"], &["paused"], "media_pause", "Pause"),
    (&["vacuum"], &["cleaning"], "start", "Start"),
    (&["lawn_mower"], &["mowing"], "start_mowing", "Start"),
    (&["alarm_control_panel"], &["armed_away"], "alarm_arm_away", "Arm (away)"),
    (&["alarm_control_panel"], &["armed_home"], "alarm_arm_home", "Arm (home)"),
    (&["alarm_control_panel"], &["armed_night"], "alarm_arm_night", "Arm (night)"),
    (&["alarm_control_panel"], &["disarmed"], "alarm_disarm", "Disarm"),
    (&["script"], &["on"], "turn_on", "Run"),
    (&["scene"], &[], "turn_on", "Activate"),
    (&["button", "input_button"], &[], "press", "Press"),
];
const HVAC_MODES: [&str; 6] = ["heat", "cool", "heat_cool", "auto", "dry", "fan_only"];
/// Domains whose names mean nothing to the person who uses the thing.
const UNSPOKEN: [&str; 7] =
    ["switch", "input_boolean", "media_player", "climate", "cover", "lock", "alarm_control_panel"];

fn split(entity: &str) -> (&str, &str) {
    entity.split_once('.').unwrap_or(("", entity))
}

/// Whether any state of `entity` can be an act. A sensor's can't.
pub(super) fn is_controllable(entity: &str) -> bool {
    ACTS.iter().any(|(domains, ..)| domains.contains(&split(entity).0))
}

/// Whether each new state of `entity` is another use of it.
pub(super) fn is_momentary(entity: &str) -> bool {
    ACTS.iter().any(|(domains, states, ..)| states.is_empty() && domains.contains(&split(entity).0))
}

impl Act {
    /// The act that puts `entity` in `state`.
    pub(super) fn leading_to(entity: &str, state: &str) -> Option<Self> {
        let (domain, _) = split(entity);
        if let Some(mode) = HVAC_MODES.into_iter().find(|mode| domain == "climate" && *mode == state) {
            return Some(Self { service: "set_hvac_mode", verb: "Set", setting: Some(("hvac_mode", mode)) });
        }
        let mut acts = ACTS.iter().filter(|(domains, ..)| domains.contains(&domain));
        let (.., service, verb) = acts.find(|(_, states, ..)| states.is_empty() || states.contains(&state))?;
        Some(Self { service, verb, setting: None })
    }

    /// Words such as "Turn on kitchen light". Only some exports give the `name` that the person knows it by.
    pub(super) fn describe(self, entity: &str, name: Option<&str>) -> String {
        let (domain, id) = split(entity);
        let name = name.map_or_else(|| id.replace('_', " "), String::from);
        let noun = domain.trim_start_matches("input_").replace('_', " ");
        let noun = if UNSPOKEN.contains(&domain) || name.to_lowercase().contains(&noun) { "" } else { &noun };
        let value = self.setting.map(|(_, value)| format!(" to {}", value.replace('_', " "))).unwrap_or_default();
        format!("{} {}{value}", self.verb, format!("{name} {noun}").trim_end())
    }

    /// The call that repeats it.
    pub(super) fn call(self, entity: &str) -> Value {
        let mut data = json!({ "entity_id": entity });
        if let Some((name, value)) = self.setting {
            data[name] = value.into();
        }
        json!({ "service": format!("{}.{}", split(entity).0, self.service), "data": data })
    }
}
