//! habitude on an operating system: config, zones, users, the sentence model, file readers and the scheduler.
//!
//! [`Habitude`] opens a data directory and does all that the `habitude` command does. An assistant needs five lines:
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let ask_your_model = |_prompt: &str, _said: &str| String::from("Will do.");
//! # let said = "Always answer in French";
//! let mut habitude = habitude_host::Habitude::open(&folder)?;
//! let prompt = habitude.context(None, None)?.inject("You are a helpful assistant.");
//! let reply = ask_your_model(&prompt, said);
//! habitude.analyze(said, &reply, &[])?;
//! let proposals = &habitude.learn()?.proposals;
//! # assert!(proposals.is_empty());
//! # assert!(habitude.context(None, None)?.text.contains("French"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every result serializes to the JSON that its command prints, and [`Habitude::call`] takes and gives JSON.
//! The library prints nothing: see [`Options::on_warning`]. The default feature `onnx` adds the sentence model,
//! and `stores` the readers of SQLite databases and Zstandard archives.
#![warn(missing_docs, unnameable_types)]

mod automation;
mod by_name;
mod calls;
mod child;
mod config;
mod daemon;
mod demo;
mod error;
mod event_json;
mod habitude;
mod handle;
mod hooks;
mod household;
mod icalendar;
mod import;
mod json;
mod locking;
pub mod model;
mod notices;
mod options;
mod own_commands;
mod pauses;
mod project;
mod repository;
mod running;
mod session;
mod side_file;
pub mod time;
mod watch;
mod when;

pub use habitude_core::{self, Approval, ErrorKind, Event, EventKind, Layout, Message, Selection, Times};
pub use habitude_redb::{BackupSummary, Checkup, Repair, Sizes, silence_caught_panics};

pub use crate::{
    automation::Automations,
    calls::{
        backtest::Backtest,
        data::{LoggedEvent, Rebuilt},
        ingest::{ImportOptions, ImportProgress},
        preferences::WrittenRules,
        record::Recorded,
        review::{Document, Move, Moved},
        signals::TurnSignal,
        skills::TrialRun,
        status::{Counts, Status},
    },
    child::{Stop, is_unattended},
    config::Config,
    daemon::{DaemonEvent, DaemonReport, Tick},
    demo::Demo,
    error::{Error, Result},
    habitude::Habitude,
    handle::Handle,
    hooks::ShellCommand,
    import::{Format, ImportReport, Lines, MAX_RECORD_BYTES, Mapping},
    json::Answer,
    notices::{News, Notice, Notices},
    options::Options,
    pauses::Recording,
    when::DateOrder,
};
