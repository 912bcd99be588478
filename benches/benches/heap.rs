//! Prints, as JSON, how often full miners allocate, and the heap that a learned preference takes.

use allocation_counter::measure;
use habitude_benches::{END, Feed, Person, engine_with};
use habitude_core::{Event, EventKind};
use serde_json::json;

const ACTS: usize = 10_000;
const PREFERENCES: i64 = 200;

fn main() {
    let mut feed = Feed::after(ACTS);
    let jobs = feed.miner.job_count();
    let allocations = measure(|| (0..ACTS).for_each(|_| feed.observe_next())).count_total;

    let mut person = Person::new(4);
    let turn = |age: i64| Event::new(EventKind::Message, person.preference()).at(END.plus_minutes(-age));
    let (mut engine, _folder) = engine_with((0..PREFERENCES).map(turn));
    let mut patterns = 0;
    let kept = measure(|| patterns = engine.stats(END).unwrap().total_patterns).bytes_current;
    println!("{}", json!({"jobs": jobs, "allocations": allocations, "pattern_bytes": kept / patterns as i64}));
}
