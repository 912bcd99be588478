//! Reads the states that a running Home Assistant hands over, exactly as those of its database are read.

use std::path::Path;

use habitude_core::{Event, store::Imported};
use jiff::tz::TimeZone;
use serde_json::Value;

use super::Changes;
use crate::{
    Error, Result, event_json,
    import::{Destination, Hooked, Options, Sink, source},
    pauses::Pauses,
};

/// The acts behind `states`, which are rows of the recorder's query, as events. A `user` is an account's id.
pub fn acts_among(states: &[Value], zone: &TimeZone) -> Result<Vec<Value>> {
    let options = Options {
        zone: zone.clone(),
        format: None,
        date_order: None,
        columns: Vec::new(),
        author: None,
        user: None,
        pauses: Pauses::default(),
    };
    let (mut found, mut changes) = (Found::default(), Changes { names_accounts: true, ..Changes::default() });
    let mut sink = Sink::new(&options, &mut found);
    source::read_source(Path::new("<states>"), None, &mut sink, |sink| source::take_all(&mut changes, states, sink))
        .map_err(Error::other)?;
    found.complaint.map_or(Ok(found.events), |why| Err(Error::bad_input(why)))
}

#[derive(Default)]
struct Found {
    events: Vec<Value>,
    complaint: Option<String>,
}

impl Destination for Found {
    fn begin_source(&mut self, _: &str, _: Option<u64>) {}

    fn advance(&mut self, _: u64) {}

    fn take(&mut self, user: Option<&str>, events: Vec<Event>) -> Result<Vec<Result<Imported, habitude_core::Error>>> {
        for mut fields in events.iter().map(event_json::to_json) {
            fields.insert("user".into(), user.into());
            self.events.push(fields.into());
        }
        Ok(vec![Ok(Imported::Stored); events.len()])
    }

    fn hooked_commands(&mut self) -> Result<Hooked> {
        Ok(Hooked::default())
    }

    fn complain(&mut self, message: &str) {
        self.complaint.get_or_insert_with(|| message.into());
    }
}
