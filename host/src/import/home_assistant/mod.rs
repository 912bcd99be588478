//! Home Assistant's recorder database, logbook, history and history CSV.
//!
//! Whether a state is an act depends on the one before it, and who made it on those of other days.
//! So the states of things that can be controlled, and of cues, are kept, in a few bytes each, until the end.

mod acts;
mod cues;
mod live;
mod punctuality;
#[cfg(feature = "stores")]
pub(super) mod recorder;
mod sequence;
mod users;

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use acts::{Act, Lookup};
pub use acts::{attribute_set_by, states_after};
use anyhow::{Context, Result, ensure};
use habitude_core::{Actor, Event, EventKind, Moment};
pub use live::acts_among;
use sequence::Change;

use super::{
    json::{Object, Reader},
    senders::Whose,
    sink::Sink,
};
use crate::{
    event_json::quoted,
    when::{self, DateOrder, Reading},
};

const HOST: &str = "home-assistant";
/// About ten years of a busy home.
const MAX_STATES: usize = 1_000_000;
const NOT_AN_ACT: &str = "sensor readings and other states that nobody sets";

/// What an export says of who caused a state.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Cause {
    /// A call by a user's account.
    User,
    Automation,
    /// A wall switch, a rule outside Home Assistant, or an export that doesn't say.
    #[default]
    Untraced,
}

impl Cause {
    fn is_traced(self) -> bool {
        self != Self::Untraced
    }
}

/// The service call that led to a state.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Call {
    service: String,
    details: Vec<(&'static str, String)>,
}

struct State {
    line: u64,
    time: Reading,
    name: Rc<String>,
    settings: Rc<Vec<Act>>,
    /// Whether it is known to differ from the one before, as in the logbook.
    is_change: bool,
    cause: Cause,
    user: Option<Rc<String>>,
    call: Option<Rc<Call>>,
}

/// What an entry says beside its state.
#[derive(Default)]
struct Trace {
    is_change: bool,
    is_cue: bool,
    cause: Cause,
    user: Option<String>,
    call: Option<Call>,
    settings: Vec<Act>,
}

/// The states read so far.
#[derive(Default)]
pub(super) struct Changes {
    by_entity: BTreeMap<String, Vec<State>>,
    cues: BTreeMap<String, Vec<State>>,
    /// What the person calls each entity, where the export says.
    friendly_names: BTreeMap<String, String>,
    /// One copy of each value that states have in common.
    texts: BTreeSet<Rc<String>>,
    settings: BTreeSet<Rc<Vec<Act>>>,
    calls: BTreeSet<Rc<Call>>,
    /// How many states of devices are kept, and of cues.
    counts: [usize; 2],
    /// Minimal history names an entity only in its first state.
    last_entity: Option<String>,
    date_order: Option<DateOrder>,
    /// Whether each event's `user` is its account's id, for a caller that chooses the stores.
    names_accounts: bool,
}

impl Reader for Changes {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let entry = Object::parse(json)?;
        let (entity, state) = (entry.text("entity_id").unwrap_or_default(), entry.text("state"));
        let recorded = entry.text("shared_attrs");
        let attributes = recorded
            .as_ref()
            .map_or_else(|| entry.object("attributes"), |json| Object::parse(json).unwrap_or_default());
        let attribute = |name: &str| attributes.text(name).map(String::from);
        // A logbook's message about an entity is headed with its sender's name.
        let name = entry.text("name").or_else(|| attributes.text("friendly_name")).filter(|_| state.is_some());
        let id = entity.trim().to_lowercase();
        if let Some(name) = name.filter(|_| acts::is_controllable(&id)) {
            self.friendly_names.insert(id.clone(), name.trim().to_owned());
        }
        let is_cue = cues::is_cue(&id, &attribute);
        if let Some(time) = entry.text("last_updated_ts") {
            // A restart is an outage that leaves no state of its own.
            if entry.has("follows_restart") {
                self.keep(line, &entity, "unavailable", &time, Trace { is_cue, ..Trace::default() }, sink)?;
            }
            let trace = Trace { settings: acts::settings(&id, &attribute), is_cue, ..trace(&entry, &id) };
            return self.keep(line, &entity, &state.unwrap_or_default(), &time, trace, sink);
        }
        if let Some(time) = entry.text("when") {
            let Some(state) = state.filter(|_| !entity.is_empty()) else {
                sink.skip("logbook messages, such as an automation's start");
                return Ok(());
            };
            return self.keep(
                line,
                &entity,
                &state,
                &time,
                Trace { is_change: true, is_cue, ..trace(&entry, &id) },
                sink,
            );
        }
        let changed = entry.text("last_changed").context("it has neither \"when\" nor \"last_changed\"")?;
        // A change of settings alone leaves `last_changed` as it was.
        let time = entry.text("last_updated").unwrap_or(changed);
        self.take_state(line, &entity, &state.unwrap_or_default(), &time, &attribute, sink)
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<()> {
        sink.trust_ids();
        let order = sink.options.date_order.or(self.date_order);
        let mut entities = Vec::new();
        for (entity, states) in &self.by_entity {
            let changes = sequence::changes(entity, dated(states, order)?, sink);
            let automatic = users::automatic(&changes);
            entities.push((entity.as_str(), changes, automatic));
        }
        let stores = if self.names_accounts { users::accounts(&entities) } else { users::stores(&entities, sink) };
        let (mut untraced, mut punctual, mut by_token) = (0, 0, 0);
        for (entity, changes, automatic) in entities {
            for (change, is_automatic) in changes.iter().zip(automatic) {
                let State { line, cause, user, .. } = change.origin;
                untraced += u64::from(!cause.is_traced());
                punctual += u64::from(!cause.is_traced() && is_automatic);
                by_token += u64::from(*cause == Cause::User && is_automatic);
                let whose = user.as_ref().and_then(|user| stores.get(user.as_str())).unwrap_or(&Whose::Own);
                sink.push_for(whose, *line, event(entity, self.friendly_names.get(entity), change, is_automatic));
                sink.end_record(*line, 0, Ok(()))?;
            }
        }
        // An opened door may be anyone's cue.
        let mut members = vec![&Whose::Own];
        for whose in stores.values() {
            if matches!(whose, Whose::Other(_)) && !members.contains(&whose) {
                members.push(whose);
            }
        }
        for (entity, states) in &self.cues {
            cues::push(entity, dated(states, order)?, &members, sink)?;
        }
        if untraced > 0 {
            sink.note(format_args!(
                "it doesn't say who made {untraced} of the changes. Those that keep time like a timer or the sun \
                 ({punctual}) count as automations, and the rest as yours, even if a sensor set them off. \
                 Only the logbook and the database name Home Assistant's automations"
            ));
        }
        if by_token > 0 {
            sink.note(format_args!(
                "{by_token} changes by a user's account keep time like a timer, and count as automations"
            ));
        }
        Ok(())
    }
}

impl Changes {
    /// Takes a state from the history. An empty `entity` is that of the state before.
    pub(super) fn take_state(
        &mut self,
        line: u64,
        entity: &str,
        state: &str,
        time: &str,
        attribute: Lookup,
        sink: &mut Sink,
    ) -> Result<()> {
        if !entity.is_empty() {
            self.last_entity = Some(entity.trim().to_lowercase());
        }
        let entity = self.last_entity.clone().context("the entity_id is missing")?;
        let (settings, is_cue) = (acts::settings(&entity, attribute), cues::is_cue(&entity, attribute));
        self.keep(line, &entity, state, time, Trace { settings, is_cue, ..Trace::default() }, sink)
    }

    fn keep(&mut self, line: u64, entity: &str, state: &str, time: &str, trace: Trace, sink: &mut Sink) -> Result<()> {
        let entity = entity.trim().to_lowercase();
        ensure!(entity.contains('.'), "{} is not an entity_id, such as light.kitchen", quoted(&entity));
        // Minimal history gives a sensor's class only with its first state.
        let is_cue = trace.is_cue || self.cues.contains_key(&entity);
        if !is_cue && !acts::is_controllable(&entity) {
            sink.skip(NOT_AN_ACT);
            return Ok(());
        }
        if self.counts[usize::from(is_cue)] == MAX_STATES {
            ensure!(is_cue, "the file has over {MAX_STATES} states of devices; export a shorter period");
            sink.skip("states of people and sensors beyond the first million");
            return Ok(());
        }
        let time = when::read(when::from_spreadsheet_days(time).as_deref().unwrap_or(time), &sink.options.zone)?;
        if let Reading::Ordered(_, order) = time {
            self.date_order = Some(order);
        }
        // An option is sent back as it is spelled, and so is a zone in an automation's trigger.
        let name = if is_cue || acts::split(&entity).0.ends_with("select") {
            state.trim().to_owned()
        } else {
            state.trim().to_lowercase()
        };
        let Trace { is_change, cause, user, call, settings, .. } = trace;
        let by_entity = if is_cue { &mut self.cues } else { &mut self.by_entity };
        by_entity.entry(entity).or_default().push(State {
            line,
            time,
            name: shared(&mut self.texts, name),
            settings: shared(&mut self.settings, settings),
            is_change,
            cause,
            user: user.map(|user| shared(&mut self.texts, user)),
            call: call.map(|call| shared(&mut self.calls, call)),
        });
        self.counts[usize::from(is_cue)] += 1;
        Ok(())
    }
}

/// The `states` with their times, in time order.
fn dated(states: &[State], order: Option<DateOrder>) -> Result<Vec<(Moment, &State)>> {
    let dated: Option<Vec<_>> = states.iter().map(|state| Some((state.time.moment(order)?, state))).collect();
    let mut dated =
        dated.context("its dates could be day/month or month/day; give --date-order dmy or --date-order mdy")?;
    dated.sort_by_key(|(time, _)| time.instant);
    Ok(dated)
}

fn shared<T: Ord>(known: &mut BTreeSet<Rc<T>>, value: T) -> Rc<T> {
    known.get(&value).cloned().unwrap_or_else(|| {
        let new = Rc::new(value);
        known.insert(Rc::clone(&new));
        new
    })
}

/// What a logbook's entry, or a row of the database, says of the cause of a state of `entity`.
fn trace(entry: &Object, entity: &str) -> Trace {
    let recorded = entry.text("context_data").unwrap_or_default();
    let data = Object::parse(&recorded).unwrap_or_default();
    let of_call = |key: &str| if data.has(key) { data.tag(key) } else { entry.tag(&format!("context_{key}")) };
    let (kind, domain, user) = (entry.tag("context_event_type"), of_call("domain"), entry.text("context_user_id"));
    // What a script or a scene does is its own doing, even if a person started it.
    let is_effect = matches!(domain.as_str(), "automation" | "script" | "scene") && domain != acts::split(entity).0;
    let cause = match kind.as_str() {
        "script_started" if user.is_some() && acts::split(entity).0 == "script" => Cause::User,
        "automation_triggered" | "script_started" => Cause::Automation,
        _ if is_effect => Cause::Automation,
        _ if user.is_some() => Cause::User,
        _ if entry.has("context_parent_id") || domain == "automation" || domain == "script" => Cause::Automation,
        _ => Cause::Untraced,
    };
    let arguments = data.object("service_data");
    let details = acts::details(&|name| arguments.text(name).map(String::from));
    let call = Some(Call { service: of_call("service"), details }).filter(|call| !call.service.is_empty());
    Trace { cause, user: user.map(String::from), call, ..Trace::default() }
}

fn event(entity: &str, name: Option<&String>, Change { act, time, .. }: &Change, is_automatic: bool) -> Event {
    let description = act.describe(entity, name.map(String::as_str));
    let mut event = placed(Event::new(EventKind::Integration, description), entity, act.service, *time);
    event.actor = if is_automatic { Actor::Automation } else { Actor::Human };
    event.action = act.call(entity).map(|call| call.to_string());
    event
}

/// `event` as the `change` of `entity` at `time`.
fn placed(mut event: Event, entity: &str, change: &str, time: Moment) -> Event {
    // The same in every export, so a change that is in two of them counts once.
    event.id = Some(format!("{HOST}:{entity}:{change}:{}", time.instant.millis().div_euclid(1000)));
    event.channel = Some(HOST.into());
    event.at(time)
}
