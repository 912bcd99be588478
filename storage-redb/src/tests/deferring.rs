//! Importing a source that is in no order.

use fastrand::Rng;
use habitude_core::store::Store;

use super::*;

/// Events of every sort in no order, with repeats, repeated ids and conflicts. Those without an id have times of
/// their own, since which of two events matches a row that has an id depends on where a batch ends.
fn jumble(count: usize, random: &mut Rng) -> Vec<Event> {
    let event = |_| {
        let text = format!("text {} {}", random.u8(..3), "p".repeat(300));
        match random.u8(..10) {
            0 => undated(&format!("line {}", random.u8(..))),
            1 | 2 => dated(random.i64(-500..0), &text),
            _ => with_id(&random.u16(..).to_string(), dated(random.i64(0..90_000), &text)),
        }
    };
    (0..count).map(event).collect()
}

/// Like [`import`], for a store that may defer. Also returns how many events it deferred.
fn import_deferring(store: &mut DataDir, events: &[Event], batch: usize) -> (Vec<Imported>, usize) {
    store.allow_deferring();
    let mut outcomes = import(store, events, batch);
    let later = store.store_deferred().unwrap();
    let deferred = outcomes.iter_mut().filter(|outcome| **outcome == Imported::Deferred);
    deferred.zip(&later).for_each(|(outcome, told)| *outcome = *told);
    (outcomes, later.len())
}

#[test]
fn deferring_changes_no_outcome_and_no_row() {
    let mut random = Rng::with_seed(3);
    let ((_plain_folder, mut plain), (_folder, mut store)) = (scratch(), scratch());
    let mut earlier = Vec::new();
    for _ in 0..3 {
        let source = [jumble(9000, &mut random), earlier].concat();
        let (outcomes, deferred) = import_deferring(&mut store, &source, 500);
        assert_eq!(deferred, source.len() - 500);
        let expected = import(&mut plain, &source, 500);
        let mut fates = outcomes.iter().zip(&expected).zip(&source);
        assert_eq!(fates.find(|((outcome, expected), _)| outcome != expected), None);
        assert!(outcomes.contains(&Imported::Conflict));
        assert!(try_log(&mut store) == try_log(&mut plain));
        assert_eq!(store.check().unwrap().damage, [""; 0]);
        for store in [&mut store, &mut plain] {
            store.erase(&mut |key, event| event.time.is_some() && key.position % 7 == 0).unwrap();
        }
        earlier = source[..2000].to_vec();
    }
}

#[test]
fn a_shuffled_source_writes_little_more_than_a_sorted_one() {
    let mut events: Vec<_> = (0..40_000).map(|number| with_id(&format!("{number:08}"), dated(number, "ls"))).collect();
    let pages = |events: &[Event], is_deferred: bool| {
        let folder = TempDir::new().unwrap();
        let journal = journal::record(folder.path(), || {
            let (_, deferred) = import_deferring(&mut DataDir::open(folder.path().join("data")).unwrap(), events, 1000);
            assert_eq!(deferred > 0, is_deferred);
        });
        journal.cost(0..journal.len()).1
    };
    let sorted = pages(&events, false);
    Rng::with_seed(1).shuffle(&mut events);
    let shuffled = pages(&events, true);
    assert!(shuffled < 4 * sorted, "{shuffled} pages against {sorted}");
}

#[test]
fn a_power_cut_stores_all_that_was_deferred_or_none_of_it() {
    let (folder, mut random) = (TempDir::new().unwrap(), Rng::with_seed(2));
    let (events, mut logs, mut start) = (jumble(900, &mut random), Vec::new(), 0);
    let journal = journal::record(folder.path(), || {
        let mut store = DataDir::open(folder.path().join("data")).unwrap();
        store.allow_deferring();
        import(&mut store, &events, 300);
        store.release();
        logs.push(try_log(&mut store).unwrap());
        start = journal::len();
        store.store_deferred().unwrap();
        logs.push(try_log(&mut store).unwrap());
    });
    assert!(logs[0].len() <= 300 && logs[1].len() > 800);
    for cut in
        (0..faults(300) / 10).map(|_| random.usize(start..journal.len())).chain([journal.len()]).collect::<Vec<_>>()
    {
        let left = TempDir::new().unwrap();
        journal.power_cut(cut, &mut random, left.path());
        let mut store = DataDir::open(left.path().join("data")).unwrap();
        assert_eq!(store.check().unwrap().damage, [""; 0]);
        assert!(logs[usize::from(cut == journal.len())..].contains(&try_log(&mut store).unwrap()), "cut {cut}");
    }
}
