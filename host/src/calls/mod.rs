//! The calls of [`Habitude`](crate::Habitude), by subject.

mod agenda;
pub mod backtest;
pub mod data;
pub mod ingest;
mod install;
mod jobs;
mod learned;
pub mod preferences;
pub mod record;
pub mod review;
pub mod signals;
pub mod skills;
pub mod status;
