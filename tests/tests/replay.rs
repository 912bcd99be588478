//! However the same events arrive, the patterns are those of a replay from the start.

use habitude_core::{Engine, Event, EventKind, Moment, Pattern, Settings, Timestamp, UtcOffset, embed::Lexical};
use habitude_redb::DataDir;
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use tempfile::TempDir;

const DAYS: i64 = 28;
const REQUESTS: [&str; 6] = [
    "summarize slack",
    "summarize the slack channels",
    "turn on the lights",
    "turn off the lights",
    "what is the weather",
    "what's the weather like today",
];

fn at(minute: i64) -> Moment {
    Moment::new(Timestamp::from_millis(1_771_200_000_000).plus_minutes(minute), UtcOffset::UTC)
}

/// Four weeks of every kind of habit among noise. No two events share an instant, since those are
/// ordered by arrival.
fn life(seed: u64) -> Vec<Event> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut events = Vec::new();
    for day in 0..DAYS {
        let mut add = |minute, kind, text: &str| {
            let instant = Timestamp::from_millis(at(day * 1440 + minute).instant.millis() + events.len() as i64);
            events.push(Event::new(kind, text).at(Moment::new(instant, UtcOffset::UTC)));
        };
        add(540 + rng.i64(-10..10), EventKind::Task, REQUESTS[rng.usize(..2)]);
        add(rng.i64(400..1300), EventKind::Task, REQUESTS[rng.usize(2..6)]);
        let start = rng.i64(700..1300);
        for (step, command) in (0..).zip(["git pull", "cargo test", "git push"]) {
            add(start + 3 * step, EventKind::Command, command);
            add(start + 3 * step + 1, EventKind::Tool, ["Read", "Edit", "Grep"][rng.usize(..3)]);
        }
        if rng.u8(..9) == 0 {
            add(1350, EventKind::Message, ["I prefer concise responses", "Always give me more detail"][rng.usize(..2)]);
        }
    }
    events
}

fn open(folder: &TempDir) -> Engine<DataDir> {
    Engine::new(DataDir::open(folder.path()).unwrap(), Box::new(Lexical), Settings::default())
}

fn import(engine: &mut Engine<DataDir>, events: &[Event]) {
    engine.begin_import().unwrap();
    assert!(engine.import(events.to_vec()).unwrap().iter().all(Result::is_ok));
}

#[derive(Clone, Debug)]
struct Batch {
    size: usize,
    through_inbox: bool,
    then_restart: bool,
    /// Asks for the patterns as of this day, saving a checkpoint if the flag is set.
    then_query: Option<(i64, bool)>,
}

fn batches() -> impl Strategy<Value = Vec<Batch>> {
    let batch = (1..60_usize, prop::bool::weighted(0.25), any::<bool>(), prop::option::of((0..=DAYS, any::<bool>())));
    let batch = batch.prop_map(|(size, through_inbox, then_restart, then_query)| Batch {
        size,
        through_inbox,
        then_restart,
        then_query,
    });
    prop::collection::vec(batch, 1..10)
}

fn patterns_after(events: &[Event], batches: &[Batch], folder: &TempDir) -> Vec<Pattern> {
    let (mut engine, mut rest) = (open(folder), events);
    for batch in batches {
        let (taken, later) = rest.split_at(batch.size.min(rest.len()));
        rest = later;
        if batch.through_inbox {
            taken.iter().for_each(|event| assert!(engine.record(event.clone()).unwrap()));
        } else {
            import(&mut engine, taken);
        }
        match batch.then_query {
            Some((day, true)) => engine.catch_up(at(day * 1440)).unwrap(),
            Some((day, false)) => drop(engine.patterns(at(day * 1440)).unwrap()),
            None => {}
        }
        if batch.then_restart {
            engine = open(folder);
        }
    }
    import(&mut engine, rest);
    engine.all_patterns(at(DAYS * 1440)).unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_batching_gives_the_patterns_of_a_rebuild(seed: u64, shuffled: bool, batches in batches()) {
        let mut events = life(seed);
        let at_once = patterns_after(&events, &[], &TempDir::new().unwrap());
        prop_assert!(at_once.len() >= 5);
        if shuffled {
            fastrand::Rng::with_seed(seed).shuffle(&mut events);
        }
        let folder = TempDir::new().unwrap();
        prop_assert_eq!(&patterns_after(&events, &batches, &folder), &at_once);

        let mut engine = open(&folder);
        prop_assert_eq!(engine.rebuild(at(DAYS * 1440)).unwrap(), events.len() as u64);
        prop_assert_eq!(&open(&folder).all_patterns(at(DAYS * 1440)).unwrap(), &at_once);
    }
}
