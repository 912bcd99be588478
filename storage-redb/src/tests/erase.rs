//! What an erase leaves.

use habitude_core::store::{Cache, Store};

use super::*;

fn forget(store: &mut DataDir, text: &str) -> u64 {
    store.erase(&mut |_, event| event.description.contains(text)).unwrap()
}

#[test]
fn no_byte_stays_and_the_rest_is_unchanged() {
    let (_folder, mut store) = scratch();
    import(&mut store, &[dated(0, "a secret"), undated("secret line"), dated(1, "kept")], 9);
    store.append(&with_id("secret id", dated(2, "drained secret"))).unwrap();
    decide(&mut store, "replaced", None, Some("secret wording"));
    decide(&mut store, "replaced", Some("secret wording"), Some("clean"));
    decide(&mut store, "secret entry", None, Some("x"));
    decide(&mut store, "secret entry", Some("x"), None);
    fs::write(store.path().join("format"), "damaged").unwrap();
    store.repair().unwrap().unwrap();
    store.append(&dated(3, "waiting secret")).unwrap();
    store.append(&dated(4, "waiting")).unwrap();
    store.note_problem("about the secret");
    let epoch = store.count_through(None).unwrap().epoch;
    store.save_checkpoint("state", epoch, &mut |sink| sink(b"secret")).unwrap();
    let mut kept = try_log(&mut store).unwrap();
    kept.retain(|(_, event)| !event.description.contains("secret"));

    assert_eq!(forget(&mut store, "secret"), 4);
    store.save_checkpoint("state", epoch, &mut |sink| sink(b"a late secret")).unwrap();
    assert_eq!(files_holding(store.path(), "secret"), [] as [PathBuf; 0]);
    assert_eq!(try_log(&mut store).unwrap(), kept);
    assert_eq!(store.ledger().unwrap(), [("replaced".into(), b"clean".into())]);
    assert_ne!(store.count_through(None).unwrap().epoch, epoch);
}

#[test]
fn an_import_brings_nothing_back_but_new_occurrences_are_stored() {
    use Imported::{Duplicate, Forgotten, Stored};
    let (_folder, mut store) = scratch();
    let mut source = vec![dated(0, "secret"), with_id("a", dated(1, "secret")), undated("ls"), undated("secret")];
    import(&mut store, &source, 9);
    forget(&mut store, "secret");
    forget(&mut store, "nothing");
    source[1].time = dated(7, "").time;
    source.extend([undated("secret"), dated(2, "secret"), with_id("b", dated(3, "secret"))]);
    assert_eq!(import(&mut store, &source, 9), [Forgotten, Forgotten, Duplicate, Forgotten, Stored, Stored, Stored]);
    store.append(&dated(9, "secret")).unwrap();
    assert_eq!(texts(&mut store).len(), 5);
}

#[test]
fn the_space_is_freed() {
    let (_folder, mut store) = scratch();
    let events: Vec<_> = (0..20_000).map(|second| dated(second, &"old ".repeat(30))).collect();
    import(&mut store, &events, 4096);
    store.release();
    let before = store.sizes().store;
    forget(&mut store, "old");
    assert!(store.sizes().store < before / 2, "{before} became {}", store.sizes().store);
}

#[test]
fn text_that_only_old_bytes_hold_counts_as_a_remnant() {
    let (_folder, mut store) = scratch();
    let may_hold = |store: &mut DataDir| store.may_hold_remnants(Some(&|text| text.contains("secret"))).unwrap();
    import(&mut store, &[dated(0, "kept")], 9);
    assert!(!may_hold(&mut store) && !store.may_hold_remnants(None).unwrap());
    let leftovers: [fn(&mut DataDir); 3] = [
        |store| {
            decide(store, "entry", None, Some("a secret"));
            decide(store, "entry", Some("a secret"), None);
        },
        |store| store.note_problem("a secret"),
        |store| {
            fs::write(store.path().join("format"), "damaged").unwrap();
            store.repair().unwrap().unwrap();
        },
    ];
    for leave in leftovers {
        leave(&mut store);
        assert!(may_hold(&mut store));
        forget(&mut store, "secret");
        assert!(!may_hold(&mut store));
    }
}

#[test]
fn a_full_disk_is_told_enough_room_and_not_much_more() {
    for (padding, erased) in [(0, "text 1"), (0, "text"), (2100, "text 1")] {
        let folder = TempDir::new().unwrap();
        journal::record(folder.path(), || {
            let mut store = DataDir::open(folder.path().join("data")).unwrap();
            let mut random = fastrand::Rng::with_seed(1);
            let event = |second| dated(second, &format!("text {} {}", second % 9, "p".repeat(padding)));
            let events = (0..if padding == 0 { 30_000 } else { 2000 }).map(event);
            let events: Vec<_> = events.map(|event| with_id(&random.u64(..).to_string(), event)).collect();
            import(&mut store, &events, 30_000);
            store.release();
            let erase = || store.erase(&mut |_, event| event.description.contains(erased));
            let error = journal::failing_after(12, std::io::ErrorKind::StorageFull, erase).unwrap_err().to_string();
            let told: u64 = error.split_once("up to ").unwrap().1.split_once(" MB").unwrap().0.parse().unwrap();
            forget(&mut store, erased);
            let taken = store.sizes().store;
            assert!((taken..2 * taken + 4_000_000).contains(&(told * 1_000_000)), "{taken} bytes, but {error}");
        });
    }
}
