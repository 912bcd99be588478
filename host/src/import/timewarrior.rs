//! What `timew export` prints: intervals with tags.

use anyhow::{Context, Result};
use habitude_core::{Event, EventKind};

use super::{
    json::{Object, Reader},
    sink::Sink,
};
use crate::{
    event_json::{Field, Naming, raw},
    when,
};

pub(super) struct Intervals;

/// Whether `object` has a start such as `20260302T080337Z`, and no field of an event's own.
pub(super) fn is_interval(object: &Object) -> bool {
    let is_compact = object.text("start").is_some_and(|start| start.len() == 16 && start.find('T') == Some(8));
    let is_described = object.keys().filter_map(Naming::of).any(|naming| naming.field == Field::Description);
    object.has("start") && !is_described && (is_compact || object.has("tags"))
}

impl Reader for Intervals {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let interval = Object::parse(json)?;
        let start = when::parse(&interval.text("start").context("the interval has no start")?, &sink.options.zone)?;
        let tags: Vec<_> = interval.items("tags").into_iter().filter_map(raw::string).collect();
        let tags = Some(tags.join(", ")).filter(|tags| !tags.trim().is_empty());
        let Some(description) = tags.or_else(|| interval.text("annotation").map(String::from)) else {
            sink.skip("intervals with neither a tag nor an annotation");
            return Ok(());
        };
        let mut event = Event::new(EventKind::Task, description).at(start);
        // Its own `id` counts back from the latest interval, so it changes with each new one.
        event.id = Some(format!("timewarrior:{}", start.instant.millis()));
        event.channel = Some("timewarrior".into());
        sink.push(line, event);
        Ok(())
    }
}
