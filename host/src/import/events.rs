//! Events as JSON objects: habitude's own, OpenKoi's, or any log with keys that can be recognised.

use anyhow::Result;

use super::{
    columns,
    json::{Object, Reader},
    sink::Sink,
};
use crate::event_json::{Draft, Written, raw, squash};

pub(super) struct Events;

impl Reader for Events {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let options = sink.options;
        let mut draft = Draft::default();
        let nested: Vec<_> = options.columns.iter().filter(|mapping| mapping.column.contains('.')).collect();
        if !nested.is_empty() {
            let object = Object::parse(json)?;
            for mapping in nested.iter().filter(|mapping| !object.has(&mapping.column)) {
                object
                    .json_at(&mapping.column)
                    .into_iter()
                    .for_each(|value| draft.set(mapping.naming, Written::Json(value)));
            }
        }
        let is_entered = |key: &str| {
            nested
                .iter()
                .any(|mapping| mapping.column.split('.').next().is_some_and(|outer| squash(outer) == squash(key)))
        };
        raw::each_member(json, |key, value| match columns::naming(&key, &options.columns) {
            _ if is_entered(&key) && value.starts_with(['{', '[']) => {}
            Some(naming) => draft.set(naming, Written::Json(value)),
            None if columns::is_derived(&key) => {}
            None => sink.ignore_key(&key),
        })?;
        let (entry, time) = draft.finish(&options.zone)?;
        sink.push_written(line, entry, time)
    }
}
