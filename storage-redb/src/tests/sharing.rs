//! Many handles on one directory at once. The locks are the same between threads as between processes.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use habitude_core::store::Store;

use super::*;

const WRITERS: usize = 4;
const EVENTS_EACH: usize = 300;

#[test]
fn writers_lose_nothing_beside_drains_erases_checks_and_backups() {
    let (folder, mut store) = scratch();
    let root = &store.path().to_owned();
    store.append(&dated(0, "erase me")).unwrap();
    let acknowledged = &AtomicUsize::new(0);
    type Chore<'a> = &'a (dyn Fn(&mut DataDir, u64) + Sync);
    let chores: [Chore; 5] = [
        &|store, _| assert!(store.drain().unwrap() <= (WRITERS * EVENTS_EACH + 1) as u64),
        &|store, _| assert!(store.erase(&mut |_, event| event.description == "erase me").unwrap() <= 1),
        &|store, _| assert_eq!(store.check().unwrap().damage, [""; 0]),
        &|store, least| assert!(store.count_through(None).unwrap().events >= least),
        &|_, least| assert!(DataDir::backup(root, &folder.path().join("backup")).unwrap().events >= least),
    ];
    thread::scope(|scope| {
        for chore in chores {
            scope.spawn(move || {
                let mut store = DataDir::open(root).unwrap();
                (0..25).for_each(|_| chore(&mut store, acknowledged.load(Ordering::SeqCst) as u64));
            });
        }
        for writer in 0..WRITERS {
            scope.spawn(move || {
                let mut store = DataDir::open(root).unwrap();
                for number in 0..EVENTS_EACH {
                    let event = dated(0, &format!("{writer} {number} {:200}", ""));
                    match number % 50 {
                        0 => drop(import(&mut store, &[event], 1)),
                        _ => store.append(&event).unwrap(),
                    }
                    acknowledged.fetch_add(1, Ordering::SeqCst);
                    if writer % 2 == 0 {
                        store.release();
                    }
                }
            });
        }
    });
    let mut texts = texts(&mut store);
    assert_eq!(texts.len(), WRITERS * EVENTS_EACH);
    texts.sort();
    texts.dedup();
    assert_eq!(texts.len(), WRITERS * EVENTS_EACH);
}

#[test]
fn one_dated_source_imported_twice_at_once_is_stored_once() {
    let (_folder, mut first) = scratch();
    let mut second = DataDir::open(first.path()).unwrap();
    let events: Vec<_> = (0..100).map(|number| dated(number / 30, "same")).collect();
    for batch in events.chunks(20) {
        first.import(batch).unwrap();
        second.import(batch).unwrap();
    }
    assert_eq!(texts(&mut first).len(), 100);
}

#[test]
fn a_held_snapshot_hides_no_decision_no_own_event_and_nothing_after_a_release() {
    let (_folder, mut store) = scratch();
    let mut other = DataDir::open(store.path()).unwrap();
    import(&mut store, &[dated(0, "first")], 1);
    store.hold();
    assert_eq!(texts(&mut store), ["first"]);
    store.append(&dated(1, "own")).unwrap();
    assert_eq!(texts(&mut store), ["first", "own"]);
    decide(&mut other, "id", None, Some("yes"));
    assert_eq!(store.ledger().unwrap().len(), 1);
    assert_eq!(texts(&mut store), ["first", "own"]);
    assert_eq!(other.erase(&mut |_, event| event.description == "first").unwrap(), 1);
    assert_eq!(texts(&mut store).last().unwrap(), "own");
    store.release();
    assert_eq!(texts(&mut store), ["own"]);
}
