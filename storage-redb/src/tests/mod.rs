//! Tests of the data directory on real files. `HABITUDE_FAULTS` sets how many faults each of the
//! seeded tests injects; `docs/storage.md` has the long runs.

mod backup;
mod cache;
mod damage;
mod decisions;
mod deferring;
mod erase;
mod import;
pub(crate) mod journal;
mod kinds;
mod lasting;
mod log;
mod power_cuts;
mod replacing;
mod replies;
mod sharing;
mod skills;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use habitude_core::store::{EventLog, Imported, LedgerChange, LedgerStore, StoreError};
use habitude_core::{ErrorKind, Event, EventKey, EventKind, Moment, Timestamp, UtcOffset};
use tempfile::TempDir;

use crate::DataDir;

const FOREVER: Timestamp = Timestamp::from_millis(i64::MAX);

fn faults(quick: usize) -> usize {
    std::env::var("HABITUDE_FAULTS").map_or(quick, |count| count.parse().unwrap())
}

fn scratch() -> (TempDir, DataDir) {
    let folder = TempDir::new().unwrap();
    let store = DataDir::open(folder.path().join("data")).unwrap();
    (folder, store)
}

fn undated(text: &str) -> Event {
    Event::new(EventKind::Command, text)
}

fn dated(second: i64, text: &str) -> Event {
    undated(text).at(Moment::new(Timestamp::from_millis(1_770_000_000_000 + second * 1000), UtcOffset::UTC))
}

fn with_id(id: &str, mut event: Event) -> Event {
    event.id = Some(id.into());
    event
}

/// The whole log, read a page at a time as an engine does.
fn try_log(store: &mut DataDir) -> Result<Vec<(EventKey, Event)>, StoreError> {
    let mut log: Vec<(EventKey, Event)> = Vec::new();
    loop {
        let page = store.scan(log.last().map(|(key, _)| *key), FOREVER, 100)?;
        if page.is_empty() {
            return Ok(log);
        }
        log.extend(page);
    }
}

fn texts(store: &mut DataDir) -> Vec<String> {
    try_log(store).unwrap().into_iter().map(|(_, event)| event.description).collect()
}

/// Imports one source in batches of `batch`.
fn import(store: &mut DataDir, events: &[Event], batch: usize) -> Vec<Imported> {
    store.begin_import().unwrap();
    events.chunks(batch).flat_map(|events| store.import(events).unwrap()).collect()
}

fn change(id: &str, expected: Option<&str>, new: Option<&str>) -> LedgerChange {
    LedgerChange { id: id.into(), expected: expected.map(Vec::from), new: new.map(Vec::from) }
}

fn decide(store: &mut DataDir, id: &str, expected: Option<&str>, new: Option<&str>) {
    assert!(store.change_ledger(&[change(id, expected, new)]).unwrap());
}

/// Every file below `root`, by its relative path.
fn files(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                found.insert(path.strip_prefix(root).unwrap().into(), fs::read(path).unwrap());
            }
        }
    }
    found
}

fn files_holding(root: &Path, text: &str) -> Vec<PathBuf> {
    let holds = |bytes: &[u8]| bytes.windows(text.len()).any(|window| window == text.as_bytes());
    files(root).into_iter().filter(|(_, bytes)| holds(bytes)).map(|(path, _)| path).collect()
}
