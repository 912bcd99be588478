//! habitude's data directory: an inbox, a redb store, a cache and the skill folders.
//!
//! [`DataDir`] is the [`Store`](habitude_core::store::Store) that an engine runs on. Any number of
//! processes may use one directory at once. `docs/storage.md` describes the files.
//!
//! ```
//! use habitude_core::store::EventLog;
//! use habitude_core::{Event, EventKind};
//! use habitude_redb::DataDir;
//!
//! # let folder = tempfile::tempdir()?;
//! let mut store = DataDir::open(folder.path())?;
//! store.append(&Event::new(EventKind::Task, "water the plants"))?;
//! assert_eq!(store.count_through(None)?.events, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! redb panics on some damaged pages. This crate catches those panics and returns an error, which needs
//! `panic = "unwind"`. The panic hook still prints them, unless the program calls [`silence_caught_panics`].

mod backend;
mod backlog;
mod backup;
mod cache;
mod check;
mod data_dir;
mod database;
mod disk;
mod drain;
mod fault;
mod format;
mod frames;
mod free_list;
mod import;
mod inbox;
mod layout;
mod problems;
mod records;
mod repair;
mod rewrite;
mod rows;
mod spool;
#[cfg(test)]
mod tests;
mod tombstones;

pub use backup::BackupSummary;
pub use check::{Checkup, Sizes};
pub use data_dir::{DataDir, OldVectors};
pub use fault::silence_caught_panics;
pub use repair::Repair;
