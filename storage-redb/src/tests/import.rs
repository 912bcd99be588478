//! What an import adds.

use fastrand::Rng;

use super::*;

fn added(store: &mut DataDir, events: &[Event], batch: usize) -> usize {
    import(store, events, batch).iter().filter(|outcome| **outcome == Imported::Stored).count()
}

fn history(lines: &str) -> Vec<Event> {
    lines.split(' ').map(undated).collect()
}

#[test]
fn each_dated_event_is_kept_as_often_as_any_one_source_has_it() {
    let (_folder, mut store) = scratch();
    let mut random = Rng::with_seed(2);
    let mut most = BTreeMap::new();
    for round in 1..12 {
        // Instant 0 is crowded enough for a bookmark.
        let pick = |random: &mut Rng| (random.i64(-20..10).max(0), random.u8(..40).to_string());
        let source: Vec<_> = (0..random.usize(..round * 150)).map(|_| pick(&mut random)).collect();
        let events: Vec<_> = source.iter().map(|(second, text)| dated(*second, text)).collect();
        import(&mut store, &events, random.usize(50..400));
        for key in &source {
            let copies = most.entry(key.clone()).or_default();
            *copies = source.iter().filter(|other| *other == key).count().max(*copies);
        }
        assert_eq!(texts(&mut store).len(), most.values().sum::<usize>());
    }
}

#[test]
fn ids_decide_across_and_within_batches() {
    let (_folder, mut store) = scratch();
    let events = [("a", 0, "x"), ("a", 5, "x"), ("a", 0, "y"), ("b", 0, "x")];
    let events = events.map(|(id, second, text)| with_id(id, dated(second, text)));
    use Imported::{Conflict, Duplicate, Stored};
    assert_eq!(import(&mut store, &events, 4), [Stored, Duplicate, Conflict, Stored]);
    assert_eq!(import(&mut store, &events, 1), [Duplicate, Duplicate, Conflict, Duplicate]);
}

#[test]
fn a_recorded_event_is_found_whatever_its_offset_and_id() {
    let (_folder, mut store) = scratch();
    store.append(&with_id("generated", dated(0, "ls"))).unwrap();
    let mut abroad = dated(0, "ls");
    abroad.time = abroad.time.map(|time| Moment::new(time.instant, UtcOffset::from_minutes(120).unwrap()));
    let mut elsewhere = dated(0, "ls");
    elsewhere.project = Some("other".into());
    assert_eq!(import(&mut store, &[elsewhere, abroad], 9), [Imported::Stored, Imported::Duplicate]);
}

#[test]
fn an_undated_history_resumes_after_its_overlap() {
    let (_folder, mut store) = scratch();
    for (lines, new) in [
        ("ls cd ls make test", 5),
        ("ls cd ls make test", 0),
        ("ls cd ls", 0),
        ("ls cd ls make test ls make", 2),
        ("ls cd vim", 3),
        ("vim git push", 3),
        ("make test ls make test ls", 2),
        ("make test ls make test ls", 0),
    ] {
        assert_eq!(added(&mut store, &history(lines), 100), new, "{lines}");
    }
}

#[test]
fn two_long_histories_that_grow_and_lose_their_oldest_lines_both_count_once() {
    let (_folder, mut store) = scratch();
    let mut random = Rng::with_seed(3);
    let mut histories = [Vec::new(), Vec::new()];
    for round in 0..60 {
        let history = &mut histories[random.usize(..2)];
        let new = if history.is_empty() { 300 } else { random.usize(3..120) };
        history.extend((0..new).map(|_| undated(&random.u8(..12).to_string())));
        history.drain(..history.len() - 300);
        assert_eq!(added(&mut store, history, 128), new, "round {round}");
    }
}

#[test]
fn a_history_that_repeats_itself_grows_by_its_new_lines() {
    let (_folder, mut store) = scratch();
    for (rounds, new) in [(2, 6), (22, 60), (22, 0), (23, 3), (23, 0)] {
        assert_eq!(added(&mut store, &history(&vec!["edit make test"; rounds].join(" ")), 50), new);
    }
}

#[test]
fn lines_deleted_from_a_long_history_add_nothing() {
    let (_folder, mut store) = scratch();
    let mut lines: Vec<_> = (0..300).map(|number| undated(&number.to_string())).collect();
    import(&mut store, &lines, 64);
    for deleted in [110..140, 100..101, 20..23, 10..11] {
        lines.drain(deleted);
    }
    assert_eq!(added(&mut store, &lines, 200), 0);
}

#[test]
fn an_export_adds_nothing() {
    let (_folder, mut store) = scratch();
    for lines in ["a b a b secret", "c a", "a b a b secret d"] {
        import(&mut store, &history(lines), 100);
    }
    for event in [undated("e"), with_id("u", undated("a")), dated(1, "a"), dated(1, "a"), with_id("d", dated(1, "a"))] {
        store.append(&event).unwrap();
    }
    store.erase(&mut |_, event| event.description == "secret").unwrap();
    let export: Vec<_> = try_log(&mut store).unwrap().into_iter().map(|(_, event)| event).collect();
    for batch in [1, 3, 100] {
        assert_eq!(added(&mut store, &export, batch), 0, "batches of {batch}");
    }
}
