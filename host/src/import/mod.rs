//! Reading existing history: one small reader per format, all feeding one [`Sink`].

pub mod agent;
mod columns;
mod events;
mod fingerprint;
mod format;
mod git;
mod home_assistant;
mod json;
mod lines;
mod objects;
mod report;
pub mod shell;
mod sink;
mod source;
mod table;
mod tinyclaw;

#[cfg(test)]
mod fuzz;

pub use columns::Mapping;
pub use format::Format;
pub use lines::{Lines, MAX_RECORD_BYTES, without_bom};
pub use report::ImportReport;
pub use sink::{Destination, Options, Sink};
pub use source::import;
