//! Events as JSON objects: habitude's own, OpenKoi's, or any log with keys that can be recognised.

use anyhow::Result;

use super::{columns, json::Reader, sink::Sink};
use crate::event_json::{Draft, Written, raw};

pub(super) struct Events;

impl Reader for Events {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let options = sink.options;
        let mut draft = Draft::default();
        raw::each_member(json, |key, value| match columns::naming(&key, &options.columns) {
            Some(naming) => draft.set(naming, Written::Json(value)),
            None if columns::is_derived(&key) => {}
            None => sink.ignore_key(&key),
        })?;
        let (entry, time) = draft.finish(&options.zone)?;
        sink.push_written(line, entry, time)
    }
}
