//! Redacting stored events, which replaces them all at once.

use std::io::ErrorKind;

use fastrand::Rng;
use habitude_core::embed::Lexical;
use habitude_core::store::Store;
use habitude_core::{Engine, Settings};

use super::*;

const SECRET: &str = "zanzibar7";

fn line(number: i64) -> String {
    if number % 3 == 1 { format!("curl -su jo:{SECRET} https://x.example/{number}") } else { format!("make {number}") }
}

/// Secrets in dated and undated events, with and without ids, in the store and in the inbox.
fn with_secrets(root: &Path) -> DataDir {
    let mut store = DataDir::open(root).unwrap();
    import(&mut store, &(0..12).map(|number| undated(&line(number))).collect::<Vec<_>>(), 99);
    import(&mut store, &(12..200).map(|number| dated(number, &line(number))).collect::<Vec<_>>(), 99);
    (200..209).for_each(|number| store.append(&with_id(&format!("id{number}"), dated(0, &line(number)))).unwrap());
    store.release();
    store
}

fn redact(root: &Path) -> Result<u64, habitude_core::Error> {
    let mut engine = Engine::new(DataDir::open(root).unwrap(), Box::new(Lexical), Settings::default());
    engine.redact_stored().map(|redacted| redacted.events)
}

fn redacted(mut log: Vec<(EventKey, Event)>) -> Vec<(EventKey, Event)> {
    log.iter_mut().for_each(|(_, event)| event.description = event.description.replace(SECRET, "[redacted]"));
    log
}

#[test]
fn a_power_cut_leaves_every_event_redacted_or_none() {
    let (folder, mut random) = (TempDir::new().unwrap(), Rng::with_seed(1));
    let (root, mut before, mut start) = (folder.path().join("data"), Vec::new(), 0);
    let journal = journal::record(folder.path(), || {
        before = try_log(&mut with_secrets(&root)).unwrap();
        start = journal::len();
        assert_eq!(redact(&root), Ok(70));
    });
    let (after, mut undone) = (redacted(before.clone()), 0);
    let cuts = (start..=journal.len()).rev().cycle().take((faults(300) / 5).max(journal.len() - start + 1));
    for cut in cuts {
        let left = TempDir::new().unwrap();
        journal.power_cut(cut, &mut random, left.path());
        let mut store = DataDir::open(left.path().join("data")).unwrap();
        assert_eq!(store.check().unwrap().damage, [""; 0]);
        if cut < journal.len() && try_log(&mut store).unwrap() == before {
            undone += 1;
            assert_eq!(redact(store.path()), Ok(70));
        }
        assert!(try_log(&mut store).unwrap() == after, "cut {cut}");
        assert_eq!(files_holding(store.path(), SECRET), [] as [PathBuf; 0], "cut {cut}");
    }
    assert!(undone > 0);
}

#[test]
fn a_disk_that_fills_up_at_any_point_loses_no_event() {
    for changes in 0.. {
        let folder = TempDir::new().unwrap();
        let (root, mut before, mut outcome) = (folder.path().join("data"), Vec::new(), Ok(0));
        journal::record(folder.path(), || {
            before = try_log(&mut with_secrets(&root)).unwrap();
            outcome = journal::failing_after(changes, ErrorKind::StorageFull, || redact(&root));
        });
        let log = try_log(&mut DataDir::open(&root).unwrap()).unwrap();
        assert!((outcome.is_err() && log == before) || log == redacted(before), "after {changes} changes");
        if outcome.is_ok() {
            return assert!(changes > 10);
        }
    }
}

#[test]
fn a_replaced_line_keeps_its_place_and_its_old_text_stays_out() {
    let (_folder, mut store) = scratch();
    import(&mut store, &["ls", "secret", "make"].map(undated), 9);
    store.replace(&mut |_, event| (event.description == "secret").then(|| undated("hidden"))).unwrap();
    import(&mut store, &["ls", "hidden", "make", "top"].map(undated), 9);
    import(&mut store, &[undated("secret")], 9);
    assert_eq!(texts(&mut store), ["ls", "hidden", "make", "top"]);
}

#[test]
fn a_new_id_that_is_taken_loses_only_a_duplicate() {
    let (_folder, mut store) = scratch();
    let events = [("new", "a"), ("old 1", "a"), ("old 2", "b"), ("other 1", "c"), ("other 2", "d")];
    import(&mut store, &events.map(|(id, text)| with_id(id, dated(0, text))), 9);
    let renamed = |_, event: &Event| {
        let (word, _) = event.id.as_ref()?.split_once(' ')?;
        Some(with_id(if word == "old" { "new" } else { "newer" }, event.clone()))
    };
    assert_eq!(store.replace(&mut { renamed }), Ok(4));
    assert_eq!(texts(&mut store), ["a", "b", "c", "d"]);
    assert_eq!(store.check().unwrap().damage, [""; 0]);
}
