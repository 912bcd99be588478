//! What makes acts one job besides their words: their deed, their times, and the person's corrections.

mod corrections;
mod deeds;
mod words;

use std::collections::BTreeSet;

use habitude_tests::{Home, task};
use serde_json::Value;

const DAYS: i64 = 21;

/// A home for each embedder that is at hand.
fn homes() -> impl Iterator<Item = Home> {
    [Some(Home::on_day(DAYS)), Home::on_day(DAYS).with_model()].into_iter().flatten()
}

fn done(day: i64, minute: i64, text: &str, action: Value) -> Value {
    let mut event = task(day, minute, text);
    event["action"] = action;
    event
}

/// Imports what `on_day` gives for each day.
fn live<const N: usize>(home: &Home, on_day: impl Fn(i64) -> [Value; N]) {
    home.ingest(&(0..DAYS).flat_map(on_day).collect::<Vec<_>>());
}

/// The jobs of the events that pass `test`.
fn jobs_where(home: &Home, test: impl Fn(&Value) -> bool) -> BTreeSet<String> {
    let job = |event: &Value| event["task"].as_str().unwrap_or_else(|| panic!("{event} has no job")).to_owned();
    home.events().iter().filter(|event| test(event)).map(job).collect()
}

fn job_of(home: &Home, text: &str) -> String {
    let mut jobs = jobs_where(home, |event| event["description"] == text);
    assert_eq!(jobs.len(), 1, "{text}");
    jobs.pop_first().unwrap()
}

/// How many acts each listed job has, most first.
fn sizes(home: &Home) -> Vec<u64> {
    home.json(&["jobs"])["jobs"].as_array().unwrap().iter().map(|job| job["samples"].as_u64().unwrap()).collect()
}
