//! One file for each command: its arguments, its calls to the library and its printing.

pub mod backtest;
pub mod backup;
pub mod context;
pub mod daemon;
pub mod demo;
pub mod events;
pub mod forget;
pub mod hook;
pub mod ingest;
pub mod init;
pub mod jobs;
pub mod learn;
pub mod model;
pub mod next;
pub mod patterns;
pub mod preferences;
pub mod profile;
mod proposal;
pub mod rebuild;
pub mod record;
pub mod repair;
pub mod restore;
pub mod serve;
pub mod signals;
pub mod skills;
pub mod status;
pub mod verdict;
