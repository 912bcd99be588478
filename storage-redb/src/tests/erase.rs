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
