//! Reading existing history: one small reader per format, all feeding one [`Sink`].

mod activitywatch;
pub mod agent;
mod columns;
mod events;
mod fingerprint;
mod folder;
mod format;
mod git;
pub mod home_assistant;
mod json;
mod lines;
mod objects;
mod report;
mod senders;
mod shell;
mod sink;
mod source;
mod stores;
mod table;
mod timewarrior;
mod tinyclaw;

#[cfg(test)]
mod fuzz;

pub use columns::Mapping;
pub use fingerprint::fingerprint;
pub use format::Format;
pub use git::output as git_output;
pub use json::Object;
pub use lines::{Lines, MAX_RECORD_BYTES, decode, without_bom};
pub use report::ImportReport;
pub use senders::Senders;
pub use shell::Hooked;
pub use sink::{Destination, Options, Sink};
pub use source::{import, import_objects};
