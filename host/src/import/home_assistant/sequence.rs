//! From one entity's states to the acts that brought them about.

use habitude_core::Moment;

use super::{
    NOT_AN_ACT, State,
    acts::{self, Act, MOVE},
};
use crate::import::sink::Sink;

/// States that a thing passes through by itself.
const IN_PASSING: [&str; 5] = ["buffering", "arming", "disarming", "pending", "triggered"];
/// A player is idle for less than this between two tracks.
const TRACK_GAP_MILLIS: i64 = 10_000;
/// How long a cover takes to stop, or an alarm to arm.
const SETTLING_MILLIS: i64 = 300_000;
/// Changes of one setting that follow each other within this are one turn of its dial.
const TURN_MILLIS: i64 = 60_000;
pub(super) const OUTAGE: &str = "outages and recoveries from them";
pub(super) const AT_THE_START: &str = "states at the start of the history";
pub(super) const UNCHANGED: &str = "states that change nothing";

/// An act, with the state that says who caused it.
pub(super) struct Change<'a> {
    pub act: Act,
    pub time: Moment,
    pub origin: &'a State,
}

type Dated<'a> = (Moment, &'a State);

fn apart(earlier: Moment, later: Moment) -> i64 {
    later.instant.millis().saturating_sub(earlier.instant.millis())
}

pub(super) fn is_outage(state: &State) -> bool {
    matches!(state.name.as_str(), "unavailable" | "unknown" | "")
}

/// The changes that someone made among the `states` of `entity`, which are in time order.
pub(super) fn changes<'a>(entity: &str, states: Vec<Dated<'a>>, sink: &mut Sink) -> Vec<Change<'a>> {
    let (mut changes, mut before, mut passing) = (Vec::<Change>::new(), None::<&State>, None::<Dated>);
    let mut last_turn = None;
    for (index, &(time, state)) in states.iter().enumerate() {
        let later = &states[index + 1..];
        let is_track_gap =
            *state.name == "idle" && later.first().is_some_and(|(next, _)| apart(time, *next) < TRACK_GAP_MILLIS);
        if is_track_gap || IN_PASSING.contains(&state.name.as_str()) {
            passing = passing.filter(|(_, first)| first.cause.is_traced()).or(Some((time, state)));
            sink.skip("states in passing, such as buffering");
            continue;
        }
        let passed = passing.take();
        // The call is traced only to the first state that it leads to.
        let begun = passed.filter(|(start, _)| !state.cause.is_traced() && apart(*start, time) <= SETTLING_MILLIS);
        let origin = begun.map_or(state, |(_, first)| first);
        let act = match before.replace(state) {
            _ if is_outage(state) => Err(OUTAGE),
            Some(before) if is_outage(before) && !origin.cause.is_traced() => Err(OUTAGE),
            None if !state.is_change && !origin.cause.is_traced() => Err(AT_THE_START),
            // The logbook lists only changes, so it may repeat a state whose opposite was filtered out.
            Some(before) if before.name == state.name && (!state.is_change || passed.is_some()) => {
                adjustment(entity, before, state).ok_or(UNCHANGED)
            }
            Some(before) if is_settling(entity, before, state) => Err(UNCHANGED),
            _ => switch(entity, (time, state), origin, later).ok_or(NOT_AN_ACT),
        };
        let Ok(act) = act.map_err(|reason| sink.skip(reason)) else { continue };
        let is_turn = !act.arguments.is_empty() && act.service != "set_hvac_mode";
        let is_same_turn = is_turn && last_turn.is_some_and(|last| apart(last, time) < TURN_MILLIS);
        last_turn = is_turn.then_some(time);
        match changes.last_mut().filter(|last| is_same_turn && last.act.service == act.service) {
            Some(last) => last.act = act,
            None => changes.push(Change { act, time, origin }),
        }
    }
    changes
}

/// Whether `state` only ends what `before` began. A cover that stops part-way is open, whichever way it went.
fn is_settling(entity: &str, before: &State, state: &State) -> bool {
    let (begun, ended) = (Act::leading_to(entity, &before.name), Act::leading_to(entity, &state.name));
    let has_stopped = *before.name == "closing" && *state.name == "open";
    has_stopped
        || (!acts::is_momentary(entity)
            && begun.is_some()
            && begun == ended
            && before.name.ends_with("ing")
            && before.name != state.name)
}

/// The act behind a new state.
fn switch(entity: &str, (time, state): Dated, origin: &State, later: &[Dated]) -> Option<Act> {
    if let Some(act) = Act::choosing(entity, &state.name) {
        // Devices report numbers and options of their own too.
        return Some(act).filter(|_| origin.cause.is_traced());
    }
    let mut act = Act::leading_to(entity, &state.name)?;
    let call = state.call.as_deref();
    if acts::split(entity).0 == "light" && act.service == "turn_on" {
        act.arguments = call.map(|call| call.details.clone()).unwrap_or_default();
    }
    if acts::split(entity).0 != "cover" || *state.name == "closed" {
        return Some(act);
    }
    let mut onward = [(time, state)]
        .into_iter()
        .chain(later.iter().copied())
        .take_while(|(then, _)| apart(time, *then) <= SETTLING_MILLIS);
    let stop = onward.find(|(_, next)| !next.name.ends_with("ing")).map(|(_, stop)| stop);
    let asked = call.filter(|call| call.service == MOVE);
    let given = asked.filter(|call| !call.details.is_empty()).map(|call| Act::set(MOVE, call.details.clone()));
    let position = given.or_else(|| stop?.settings.first().cloned());
    let is_at_end = |act: &Act| act.arguments.iter().any(|(_, value)| value == "0" || value == "100");
    let stop = stop.map_or("", |stop| stop.name.as_str());
    Some(match position {
        Some(position) if is_at_end(&position) || stop == "closed" => act,
        Some(position) => position,
        None if stop != "closed" && (asked.is_some() || (*state.name == "closing" && stop == "open")) => {
            Act::part_of(&act)
        }
        None => act,
    })
}

/// The act behind a change of settings alone.
fn adjustment(entity: &str, before: &State, state: &State) -> Option<Act> {
    if state.name.ends_with("ing") && acts::split(entity).0 == "cover" {
        return None;
    }
    let call = state.call.as_deref();
    if let Some(call) = call.filter(|call| call.service == "turn_on" && !call.details.is_empty() && *state.name == "on")
    {
        return Some(Act::set("turn_on", call.details.clone()));
    }
    let was_other =
        |new: &&Act| before.settings.iter().any(|old| old.service == new.service) && !before.settings.contains(new);
    let mut changed = state.settings.iter().filter(was_other);
    changed.clone().find(|act| call.is_some_and(|call| call.service == act.service)).or_else(|| changed.next()).cloned()
}
