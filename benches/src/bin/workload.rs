//! Prints a generated log as JSON Lines: `workload tools|year|messages COUNT`.

use std::{
    env,
    error::Error,
    io::{self, BufWriter, Write},
};

use habitude_benches::Person;
use habitude_core::{Event, EventKind};
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let usage = "usage: workload tools|year|messages COUNT";
    let [sort, count] = arguments.as_slice() else { return Err(usage.into()) };
    let (mut person, count) = (Person::new(1), count.parse()?);
    let events: Box<dyn Iterator<Item = Event>> = match sort.as_str() {
        "tools" => Box::new(person.tool_calls(count)),
        "year" => Box::new(person.year(count)),
        "messages" => Box::new((0..count).map(move |_| Event::new(EventKind::Message, person.new_message()))),
        _ => return Err(usage.into()),
    };
    let mut output = BufWriter::new(io::stdout().lock());
    for event in events {
        writeln!(output, "{}", to_json(&event)?)?;
    }
    Ok(output.flush()?)
}

fn to_json(event: &Event) -> Result<Value, jiff::Error> {
    let time = event.time.map(|time| jiff::Timestamp::from_millisecond(time.instant.millis())).transpose()?;
    let mut fields = json!({
        "timestamp": time.map(|time| time.to_string()),
        "event_type": event.kind.name(),
        "description": event.description,
        "actor": event.actor.name(),
        "category": event.category,
        "session": event.session,
        "project": event.project,
        "previous_assistant": event.previous_assistant,
        "branch": event.branch,
        "completed_tasks": event.completed_tasks,
        "next_steps": event.next_steps,
        "outcome": event.outcome.map(|outcome| outcome.name()),
    });
    if let Some(fields) = fields.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && *value != json!([]));
    }
    Ok(fields)
}
