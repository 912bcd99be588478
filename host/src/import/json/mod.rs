//! JSON in any of its framings, and what the readers of JSON formats share.

mod items;
mod object;
mod records;

use anyhow::Result;
pub use object::Object;
pub(super) use records::{Records, looks_like};

use super::sink::Sink;

/// Turns a format's objects into events.
pub(super) trait Reader {
    /// Takes the object that starts on `line`. An error rejects that object alone.
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()>;

    /// Gives the events that waited for the end.
    fn finish(&mut self, _sink: &mut Sink) -> Result<()> {
        Ok(())
    }
}
