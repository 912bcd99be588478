//! The log against a plain list, and what each call costs.

use std::os::unix::fs::PermissionsExt;

use fastrand::Rng;
use habitude_core::store::{Cache, Shelf, SkillShelves, Store};

use super::*;

#[test]
fn the_log_is_a_sorted_list_whose_keys_never_change() {
    let (_folder, mut store) = scratch();
    let mut other = DataDir::open(store.path()).unwrap();
    let mut random = Rng::with_seed(1);
    let (mut given, mut seen) = (Vec::new(), Vec::new());
    for _ in 0..40 {
        let events: Vec<_> = (given.len()..given.len() + random.usize(1..150))
            .map(|number| dated(random.i64(-1_770_000_009..-1_769_999_990), &number.to_string()))
            .collect();
        match random.u8(..5) {
            0 => drop(import(&mut other, &events, 64)),
            _ => events.iter().for_each(|event| other.append(event).unwrap()),
        }
        given.extend(events);
        given.sort_by_key(|event| event.time.unwrap().instant);

        let log = try_log(&mut store).unwrap();
        assert!(log.iter().map(|(_, event)| event).eq(&given), "by instant, then by arrival");
        assert!(seen.iter().all(|old: &(EventKey, Event)| {
            log.binary_search_by_key(&old.0, |(key, _)| *key).is_ok_and(|index| log[index] == *old)
        }));
        let index = random.usize(..log.len());
        let (key, event) = &log[index];
        assert_eq!(store.event(*key).unwrap().as_ref(), Some(event));
        assert_eq!(store.count_through(Some(*key)).unwrap().events, index as u64 + 1);
        let until = key.instant;
        let same_instant: Vec<_> =
            log[index + 1..].iter().take_while(|(key, _)| key.instant <= until).take(9).collect();
        assert!(store.scan(Some(*key), until, 9).unwrap().iter().eq(same_instant));
        seen = log;
    }
}

#[test]
fn an_appended_id_is_a_duplicate_or_a_noted_conflict() {
    for drain_between in [false, true] {
        let (_folder, mut store) = scratch();
        for text in ["first", "first", "second"] {
            store.append(&with_id("key", dated(0, text))).unwrap();
            if drain_between {
                store.drain().unwrap();
            }
        }
        let ids: Vec<_> = try_log(&mut store).unwrap().into_iter().map(|(_, event)| event.id).collect();
        assert_eq!(ids, [Some("key".into()), None]);
        assert_eq!(store.event_with_id("key").unwrap().unwrap().description, "first");
        assert!(store.problems().unwrap()[0].contains("`key`"));
    }
}

#[test]
fn reading_a_missing_directory_creates_nothing() {
    let (_folder, mut store) = scratch();
    assert!(texts(&mut store).is_empty() && store.ledger().unwrap().is_empty());
    store.save_checkpoint("state", 0, &mut |sink| sink(b"state")).unwrap();
    store.clear_cache().unwrap();
    store.remove_skill(Shelf::User, "none").unwrap();
    assert_eq!((store.drain(), store.erase(&mut |_, _| true), store.repair()), (Ok(0), Ok(0), Ok(None)));
    assert!(!store.path().exists());
}

#[test]
fn an_append_costs_one_sync_and_reads_and_idle_drains_write_nothing() {
    let folder = TempDir::new().unwrap();
    let mut marks = Vec::new();
    let journal = journal::record(folder.path(), || {
        let mut store = DataDir::open(folder.path()).unwrap();
        let mut turn = |number: i64| {
            store.append(&with_id(&format!("{number:026}"), dated(number, "summarize the slack discussions"))).unwrap();
            store.count_through(None).unwrap();
            store.release();
            marks.push(journal::len());
        };
        (0..3000).for_each(&mut turn);
        store.drain().unwrap();
        let idle = journal::len();
        assert_eq!((store.drain().unwrap(), texts(&mut store).len()), (0, 3000));
        store.release();
        assert_eq!(journal::len(), idle);
    });
    assert_eq!(journal.cost(marks[0]..marks[1]), (1, 1));
    let (syncs, pages) = journal.cost(marks[0]..marks[2999]);
    assert!(syncs < 3300 && pages < 4000, "{syncs} syncs and {pages} pages, drains included");
}

#[test]
fn a_long_backlog_and_a_large_event_are_drained() {
    let (_folder, mut store) = scratch();
    let large = "é".repeat(400_000);
    for second in 0..4 {
        store.append(&dated(second, &large)).unwrap();
    }
    assert!(store.append(&undated(&"x".repeat(16 << 20))).unwrap_err().to_string().contains("16 MiB"));
    assert_eq!((store.count_through(None).unwrap().events, store.backlog().unwrap()), (4, 0));
    assert_eq!(files(&store.path().join("inbox")).len(), 1);
}

#[test]
fn the_ledger_changes_wholly_or_not_at_all() {
    let (_folder, mut store) = scratch();
    decide(&mut store, "b", None, Some("old"));
    assert!(!store.change_ledger(&[change("a", None, Some("new")), change("b", None, Some("new"))]).unwrap());
    assert_eq!(store.ledger().unwrap(), [("b".into(), b"old".into())]);
    decide(&mut store, "b", Some("old"), None);
    assert_eq!(store.ledger().unwrap(), []);
    decide(&mut store, "b", None, Some("again"));
}

#[test]
fn problems_are_few_single_lines() {
    let (_folder, mut store) = scratch();
    (0..50).for_each(|number| store.note_problem(&format!("trouble\n{}\x1b", number / 2)));
    let problems = store.problems().unwrap();
    assert_eq!((problems.len(), problems[19].as_str()), (20, r"trouble 24\u{1b}"));
    store.clear_problems().unwrap();
    assert!(store.problems().unwrap().is_empty());
}

#[test]
fn everything_is_for_its_owner_only() {
    let (_folder, mut store) = scratch();
    store.append(&dated(0, "event")).unwrap();
    store.drain().unwrap();
    store.note_problem("problem");
    store.write_skill(Shelf::Proposed, "skill", "text").unwrap();
    store.save_checkpoint("state", 0, &mut |sink| sink(b"state")).unwrap();
    store.save_vectors(0, &[(1, Default::default())]).unwrap();
    let files = files(store.path());
    assert_eq!(files.len(), 7);
    for path in files.keys().flat_map(|path| path.ancestors()) {
        assert_eq!(fs::metadata(store.path().join(path)).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn every_user_has_a_folder_of_their_own() {
    let folder = TempDir::new().unwrap();
    let (long, longer) = ("é".repeat(100), "é".repeat(101));
    let mut names = ["", ".", "..", "../x", "%", "%41", "Ana", "ana", "a+", "a/b", "李", &long, &longer];
    let mut paths = std::collections::BTreeSet::new();
    for name in names {
        let path = DataDir::user_path(folder.path(), name);
        DataDir::open(&path).unwrap().append(&undated(name)).unwrap();
        assert!(path.canonicalize().unwrap().starts_with(folder.path().canonicalize().unwrap().join("users")));
        assert!(paths.insert(path.to_str().unwrap().to_lowercase()));
    }
    names.sort_unstable();
    assert_eq!(DataDir::users(folder.path()).unwrap(), names);
}
