//! Which states of which entities someone can bring about, and by which service.

use serde_json::{Value, json};

/// A service call that leads to a state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Act {
    pub service: &'static str,
    verb: &'static str,
    /// The names and values of the service's arguments.
    pub arguments: Vec<(&'static str, String)>,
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
/// Domains, the service that changes a setting, and the attributes that hold it, which its arguments are named after.
/// A preset also moves the temperature, so it comes first.
const SETTINGS: &[(&[&str], &str, &[&str])] = &[
    (&["climate", "fan"], "set_preset_mode", &["preset_mode"]),
    (&["climate", "water_heater"], "set_temperature", &["temperature"]),
    (&["climate"], "set_temperature", &["target_temp_low", "target_temp_high"]),
    (&["climate"], "set_fan_mode", &["fan_mode"]),
    (&["fan"], "set_percentage", &["percentage"]),
    (&["humidifier"], "set_humidity", &["humidity"]),
    (&["media_player"], "volume_set", &["volume_level"]),
    (&["cover"], MOVE, &["current_position"]),
];
/// Domains whose state is a setting, with its service and argument.
const CHOSEN: &[(&[&str], &str, &str)] =
    &[(&["number", "input_number"], "set_value", "value"), (&["select", "input_select"], "select_option", "option")];
/// The arguments of a call that say how, where the state only says that.
const DETAILS: [&str; 4] = ["brightness_pct", "brightness", "color_temp_kelvin", "position"];
pub(super) const MOVE: &str = "set_cover_position";
const HVAC_MODES: [&str; 6] = ["heat", "cool", "heat_cool", "auto", "dry", "fan_only"];
/// Domains whose names mean nothing to the person who uses the thing.
const UNSPOKEN: [&str; 11] = [
    "number",
    "input_number",
    "select",
    "input_select",
    "switch",
    "input_boolean",
    "media_player",
    "climate",
    "cover",
    "lock",
    "alarm_control_panel",
];

pub(super) fn split(entity: &str) -> (&str, &str) {
    entity.split_once('.').unwrap_or(("", entity))
}

/// Whether any state of `entity` can be an act. A sensor's can't.
pub(super) fn is_controllable(entity: &str) -> bool {
    domains().any(|domain| domain == split(entity).0)
}

/// The domains of the things that can be controlled, some more than once.
pub(super) fn domains() -> impl Iterator<Item = &'static str> {
    ACTS.iter().map(|act| act.0).chain(CHOSEN.iter().map(|chosen| chosen.0)).flatten().copied()
}

/// Looks up an attribute of a state, or an argument of a call.
pub(super) type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A number in one spelling, so that 21 and 21.0 are one setting.
fn plain(value: String) -> Option<String> {
    let number = value.trim().replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite());
    number.map(|number| number.to_string()).or(Some(value)).filter(|value| !value.is_empty())
}

/// The acts that would give `entity` the settings which it has.
pub(super) fn settings(entity: &str, attribute: Lookup) -> Vec<Act> {
    let own = SETTINGS.iter().filter(|(domains, ..)| domains.contains(&split(entity).0));
    own.filter_map(|(_, service, names)| {
        let argument = |name: &&'static str| Some((name.trim_start_matches("current_"), plain(attribute(name)?)?));
        Some(Act::set(service, names.iter().map(argument).collect::<Option<_>>()?))
    })
    .collect()
}

/// Those arguments of a call that a state doesn't show.
pub(super) fn details(argument: Lookup) -> Vec<(&'static str, String)> {
    DETAILS.into_iter().filter_map(|name| Some((name, plain(argument(name)?)?))).collect()
}

/// The states that `service` leads `entity` to, if it switches such a thing. None of them means any new state.
pub fn states_after(entity: &str, service: &str) -> Option<&'static [&'static str]> {
    let act = ACTS.iter().find(|(domains, _, own, _)| *own == service && domains.contains(&split(entity).0));
    act.map(|(_, states, ..)| *states)
}

/// The attribute of `entity` that shows the `argument` of `service`, if that is a setting.
pub fn attribute_set_by(entity: &str, service: &str, argument: &str) -> Option<&'static str> {
    let own = SETTINGS.iter().filter(|(domains, own, _)| *own == service && domains.contains(&split(entity).0));
    own.flat_map(|(.., names)| names.iter().copied()).find(|name| name.trim_start_matches("current_") == argument)
}

/// Whether each new state of `entity` is another use of it.
pub(super) fn is_momentary(entity: &str) -> bool {
    ACTS.iter().any(|(domains, states, ..)| states.is_empty() && domains.contains(&split(entity).0))
}

impl Act {
    pub(super) fn set(service: &'static str, arguments: Vec<(&'static str, String)>) -> Self {
        Self { service, verb: "Set", arguments }
    }

    /// Moving a cover part of the way that `whole` would, to a position that isn't known.
    pub(super) fn part_of(whole: &Self) -> Self {
        Self { service: MOVE, verb: whole.verb, arguments: Vec::new() }
    }

    /// The act that gives `entity` the number or option `state`, if it is such a thing.
    pub(super) fn choosing(entity: &str, state: &str) -> Option<Self> {
        let (_, service, name) = CHOSEN.iter().find(|(domains, ..)| domains.contains(&split(entity).0))?;
        Some(Self::set(service, vec![(*name, if *name == "value" { plain(state.into())? } else { state.into() })]))
    }

    /// The act that puts `entity` in `state`.
    pub(super) fn leading_to(entity: &str, state: &str) -> Option<Self> {
        let (domain, _) = split(entity);
        if domain == "climate" && HVAC_MODES.contains(&state) {
            return Some(Self::set("set_hvac_mode", vec![("hvac_mode", state.into())]));
        }
        let mut acts = ACTS.iter().filter(|(domains, ..)| domains.contains(&domain));
        let (.., service, verb) = acts.find(|(_, states, ..)| states.is_empty() || states.contains(&state))?;
        Some(Self { service, verb, arguments: Vec::new() })
    }

    /// Words such as "Turn on kitchen light". Only some exports give the `name` that the person knows it by.
    pub(super) fn describe(&self, entity: &str, name: Option<&str>) -> String {
        let (domain, id) = split(entity);
        let name = name.map_or_else(|| id.replace('_', " "), String::from);
        let noun = domain.trim_start_matches("input_").replace('_', " ");
        let noun = if UNSPOKEN.contains(&domain) || name.to_lowercase().contains(&noun) { "" } else { &noun };
        let values: Vec<_> = self.arguments.iter().map(|(name, value)| in_words(name, value)).collect();
        let value = match &values[..] {
            [] if self.service == MOVE => " part-way".into(),
            [] => String::new(),
            values => format!(" to {}", values.join(" and ")),
        };
        format!("{} {}{value}", self.verb, format!("{name} {noun}").trim_end())
    }

    /// The call that repeats it, unless a value that it needs is unknown.
    pub(super) fn call(&self, entity: &str) -> Option<Value> {
        let mut data = json!({ "entity_id": entity });
        for (name, value) in &self.arguments {
            let is_text = *name == "option" || name.ends_with("_mode");
            data[name] =
                value.parse::<serde_json::Number>().ok().filter(|_| !is_text).map_or(json!(value), Value::from);
        }
        let is_whole = self.service != MOVE || !self.arguments.is_empty();
        is_whole.then(|| json!({ "service": format!("{}.{}", split(entity).0, self.service), "data": data }))
    }
}

fn in_words(argument: &str, value: &str) -> String {
    match argument {
        "temperature" | "target_temp_low" | "target_temp_high" => format!("{value} degrees"),
        "percentage" | "humidity" | "position" | "brightness_pct" => format!("{value} percent"),
        "brightness" => format!("brightness {value}"),
        "color_temp_kelvin" => format!("{value} kelvin"),
        "volume_level" => format!("volume {value}"),
        "fan_mode" => format!("fan {value}"),
        _ => value.replace('_', " "),
    }
}
