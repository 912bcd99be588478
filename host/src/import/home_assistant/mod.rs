//! Home Assistant's logbook, history and history CSV.
//!
//! Whether a state is an act depends on the one before it, and who made it on those of other days.
//! So the states of things that can be controlled are kept, in a few bytes each, until the end.

mod acts;
mod punctuality;

use std::collections::BTreeMap;

use acts::Act;
use anyhow::{Context, Result, ensure};
use habitude_core::{Actor, Event, EventKind, Moment};

use super::{
    json::{Object, Reader},
    sink::Sink,
};
use crate::{
    event_json::quoted,
    when::{self, DateOrder, Reading},
};

/// About ten years of a busy home.
const MAX_STATES: usize = 1_000_000;
const NOT_AN_ACT: &str = "sensor readings and other states that nobody sets";

/// What an export says of who caused a state.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Person,
    Automation,
    /// A logbook entry with no context: a wall switch, or a rule outside Home Assistant.
    Untraced,
    /// A state in the history, which may not even be a change.
    Unrecorded,
}

struct State {
    line: u64,
    time: Reading,
    /// Its index in [`Changes::names`].
    name: usize,
    cause: Cause,
}

/// The states read so far.
#[derive(Default)]
pub(super) struct Changes {
    by_entity: BTreeMap<String, Vec<State>>,
    /// What the person calls each entity, where the export says.
    friendly_names: BTreeMap<String, String>,
    /// Each distinct state, with its index.
    names: BTreeMap<String, usize>,
    count: usize,
    /// Minimal history names an entity only in its first state.
    last_entity: Option<String>,
    date_order: Option<DateOrder>,
}

impl Reader for Changes {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let entry = Object::parse(json)?;
        let state = entry.text("state");
        self.note_name(&entry);
        if let Some(time) = entry.text("when") {
            return match (entry.text("entity_id"), state) {
                (Some(entity), Some(state)) => self.keep(line, &entity, &state, &time, logged_cause(&entry), sink),
                _ => {
                    sink.skip("logbook messages, such as an automation's start");
                    Ok(())
                }
            };
        }
        let time = entry.text("last_changed").context("it has neither \"when\" nor \"last_changed\"")?;
        let entity = entry.text("entity_id").unwrap_or_default();
        self.take_state(line, &entity, &state.unwrap_or_default(), &time, sink)
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<()> {
        let mut names = vec![""; self.names.len()];
        for (name, index) in &self.names {
            names[*index] = name;
        }
        sink.trust_ids();
        let order = sink.options.date_order.or(self.date_order);
        let (mut untraced, mut punctual) = (0, 0);
        for (entity, states) in &self.by_entity {
            let dated = states.iter().map(|state| Some((state.time.moment(order)?, state))).collect::<Option<Vec<_>>>();
            let dated = dated
                .context("its dates could be day/month or month/day; give --date-order dmy or --date-order mdy")?;
            for (act, changes) in acts_among(entity, dated, &names, sink) {
                let times: Vec<_> = changes.iter().map(|(time, _)| *time).collect();
                for ((time, state), machine_made) in changes.into_iter().zip(punctuality::machine_made(&times)) {
                    let is_untraced = matches!(state.cause, Cause::Untraced | Cause::Unrecorded);
                    untraced += u64::from(is_untraced);
                    punctual += u64::from(is_untraced && machine_made);
                    let automatic = state.cause == Cause::Automation || (is_untraced && machine_made);
                    sink.push(state.line, event(entity, self.friendly_names.get(entity), act, time, automatic));
                    sink.end_record(state.line, 0, Ok(()))?;
                }
            }
        }
        if untraced > 0 {
            sink.note(format_args!(
                "it doesn't say who made {untraced} of the changes. Those that keep time like a timer or the sun \
                 ({punctual}) count as automations, and the rest as yours, even if a sensor set them off. \
                 Only the logbook names Home Assistant's automations"
            ));
        }
        Ok(())
    }
}

impl Changes {
    fn note_name(&mut self, entry: &Object) {
        let name = entry.text("name").or_else(|| entry.object("attributes").text("friendly_name"));
        let entity = entry.text("entity_id").map(|entity| entity.trim().to_lowercase());
        // A logbook's message about an entity is headed with its sender's name.
        let is_state = entry.text("state").is_some();
        if let Some((entity, name)) = entity.filter(|entity| is_state && acts::is_controllable(entity)).zip(name) {
            self.friendly_names.insert(entity, name.trim().to_owned());
        }
    }

    /// Takes a state from the history. An empty `entity` is that of the state before.
    pub(super) fn take_state(
        &mut self,
        line: u64,
        entity: &str,
        state: &str,
        time: &str,
        sink: &mut Sink,
    ) -> Result<()> {
        if !entity.is_empty() {
            self.last_entity = Some(entity.to_owned());
        }
        let entity = self.last_entity.clone().context("the entity_id is missing")?;
        self.keep(line, &entity, state, time, Cause::Unrecorded, sink)
    }

    fn keep(&mut self, line: u64, entity: &str, state: &str, time: &str, cause: Cause, sink: &mut Sink) -> Result<()> {
        let entity = entity.trim().to_lowercase();
        ensure!(entity.contains('.'), "{} is not an entity_id, such as light.kitchen", quoted(&entity));
        if !acts::is_controllable(&entity) {
            sink.skip(NOT_AN_ACT);
            return Ok(());
        }
        ensure!(self.count < MAX_STATES, "the file has over {MAX_STATES} states of devices; export a shorter period");
        let time = when::read(when::from_spreadsheet_days(time).as_deref().unwrap_or(time), &sink.options.zone)?;
        if let Reading::Ordered(_, order) = time {
            self.date_order = Some(order);
        }
        let next_name = self.names.len();
        let name = *self.names.entry(state.trim().to_lowercase()).or_insert(next_name);
        self.by_entity.entry(entity).or_default().push(State { line, time, name, cause });
        self.count += 1;
        Ok(())
    }
}

/// What a script does is the script's doing, even if a person started it.
fn logged_cause(entry: &Object) -> Cause {
    let by_rule = matches!(entry.tag("context_domain").as_str(), "automation" | "script");
    let by_user = entry.text("context_user_id").is_some();
    match entry.tag("context_event_type").as_str() {
        "automation_triggered" | "script_started" => Cause::Automation,
        // A person's own call of `script.turn_on` has the script's domain too.
        "call_service" if by_user => Cause::Person,
        _ if by_rule => Cause::Automation,
        _ if by_user => Cause::Person,
        _ => Cause::Untraced,
    }
}

/// The states of `entity` that are changes which someone made, by act and in time order.
fn acts_among<'a>(
    entity: &str,
    mut states: Vec<(Moment, &'a State)>,
    names: &[&str],
    sink: &mut Sink,
) -> BTreeMap<Act, Vec<(Moment, &'a State)>> {
    states.sort_by_key(|(time, _)| time.instant);
    let is_outage = |name: &str| matches!(name, "unavailable" | "unknown" | "");
    let momentary = acts::is_momentary(entity);
    let mut acts = BTreeMap::<_, Vec<_>>::new();
    let mut before = None;
    for (time, state) in states {
        let name = names[state.name];
        let act = Act::leading_to(entity, name);
        let is_traced = matches!(state.cause, Cause::Person | Cause::Automation);
        // The logbook lists only changes, so it may repeat a state whose opposite was filtered out.
        let repeats = |before: &str| match state.cause {
            _ if before == name => state.cause == Cause::Unrecorded,
            _ => !momentary && Act::leading_to(entity, before) == act && before.ends_with("ing"),
        };
        match (before.replace(name), act) {
            _ if is_outage(name) => sink.skip("outages and recoveries from them"),
            (Some(before), _) if is_outage(before) && !is_traced => sink.skip("outages and recoveries from them"),
            (None, _) if state.cause == Cause::Unrecorded => sink.skip("states at the start of the history"),
            (Some(before), Some(_)) if repeats(before) => sink.skip("states that change nothing"),
            (_, Some(act)) => acts.entry(act).or_default().push((time, state)),
            (_, None) => sink.skip(NOT_AN_ACT),
        }
    }
    acts
}

fn event(entity: &str, name: Option<&String>, act: Act, time: Moment, automatic: bool) -> Event {
    let mut event = Event::new(EventKind::Integration, act.describe(entity, name.map(String::as_str))).at(time);
    // The same in every export, so a change that is in two of them counts once.
    let second = time.instant.millis().div_euclid(1000);
    event.id = Some(format!("home-assistant:{entity}:{}:{second}", act.service));
    event.actor = if automatic { Actor::Automation } else { Actor::Human };
    event.channel = Some("home-assistant".into());
    event.action = Some(act.call(entity).to_string());
    event
}
