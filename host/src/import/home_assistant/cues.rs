//! The states that may set a habit off: someone comes or goes, a door opens, a timer ends.

use habitude_core::{Event, EventKind, Moment};

use super::{
    State,
    acts::{Lookup, split},
    placed,
    sequence::{AT_THE_START, OUTAGE, UNCHANGED, is_outage},
};
use crate::import::{senders::Whose, sink::Sink};

pub(super) const DOMAINS: [&str; 2] = ["person", "timer"];
/// The classes of binary sensor that follow what people do. Others report batteries, links and faults.
const SENSOR_CLASSES: [&str; 7] = ["door", "garage_door", "window", "opening", "motion", "occupancy", "presence"];

pub(super) fn is_cue(entity: &str, attribute: Lookup) -> bool {
    match split(entity).0 {
        "binary_sensor" => attribute("device_class")
            .is_some_and(|class| SENSOR_CLASSES.contains(&class.trim().to_lowercase().as_str())),
        domain => DOMAINS.contains(&domain),
    }
}

/// Stores each change among the `states` of `entity` as a `state` event, in each of the home's `stores`.
pub(super) fn push(
    entity: &str,
    states: Vec<(Moment, &State)>,
    stores: &[&Whose],
    sink: &mut Sink,
) -> anyhow::Result<()> {
    let mut last = None;
    for (time, state) in states {
        match last.replace(state) {
            before if is_outage(state) || before.is_some_and(is_outage) => sink.skip(OUTAGE),
            None if !state.is_change => sink.skip(AT_THE_START),
            Some(before) if before.name == state.name && !state.is_change => sink.skip(UNCHANGED),
            _ => {
                let event = Event::new(EventKind::State, format!("{entity} {}", state.name));
                let event = placed(event, entity, &state.name, time);
                stores.iter().for_each(|whose| sink.push_for(whose, state.line, event.clone()));
                sink.end_record(state.line, 0, Ok(()))?;
            }
        }
    }
    Ok(())
}
