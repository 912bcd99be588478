//! Bit flips, zeroed pages and truncation: an answer is right or it is an error, and a repair
//! saves the rest and owns up to what it couldn't.

use fastrand::Rng;
use habitude_core::store::{Cache, Store};
use habitude_core::wire::Frame;

use super::*;
use crate::layout::{FORMAT, INBOX, STORE};

const EVENTS: i64 = 700;

/// All that a store answers.
#[derive(Debug, PartialEq)]
struct Answers {
    log: Result<Vec<(EventKey, Event)>, StoreError>,
    count: Result<u64, StoreError>,
    ledger: Result<Vec<(String, Vec<u8>)>, StoreError>,
    by_id: Vec<Result<Option<Event>, StoreError>>,
}

fn ask(store: &mut DataDir) -> Answers {
    Answers {
        log: try_log(store),
        count: store.count_through(None).map(|count| count.events),
        ledger: store.ledger(),
        by_id: (0..EVENTS).step_by(14).map(|number| store.event_with_id(&format!("id{number}"))).collect(),
    }
}

/// A store with records of every sort, and with imports, drains, replaced decisions and a backlog behind it.
fn lived_in() -> (TempDir, DataDir) {
    let (folder, mut store) = scratch();
    let event = |number: i64| {
        let event = dated(number * 37 % 500, &format!("event {number} {}", "text ".repeat(number as usize % 20)));
        if number % 2 == 0 { with_id(&format!("id{number}"), event) } else { event }
    };
    decisions::live(store.path());
    store.clear_cache().unwrap();
    import(&mut store, &(0..500).map(event).collect::<Vec<_>>(), 200);
    for number in 500..EVENTS {
        store.append(&event(number)).unwrap();
        if number % 20 == 0 && number < 620 {
            decide(&mut store, &format!("entry{number}"), None, Some("proposed"));
            decide(&mut store, &format!("entry{number}"), Some("proposed"), Some("approved"));
        }
    }
    store.release();
    (folder, store)
}

/// Damages a part of `bytes` that was written at some time.
fn harm(bytes: &mut Vec<u8>, random: &mut Rng) -> String {
    let is_used = |at: &usize| !matches!(bytes[*at], 0 | 0xc0);
    let reach = if random.u8(..10) == 0 { bytes.len().min(320) } else { bytes.len() };
    let used = std::iter::repeat_with(|| random.usize(..reach)).find(is_used).unwrap();
    let page = used / 4096 * 4096;
    match random.u8(..10) {
        0 => {
            bytes.truncate(if random.bool() { page } else { used });
            format!("cut to {}", bytes.len())
        }
        1 | 2 => {
            let end = bytes.len().min(page + 4096);
            bytes[page..end].fill(0);
            format!("page at {page} zeroed")
        }
        kind => {
            // A page's first bytes are its structure, where a flip misleads the most.
            let at = if kind < 6 { (page + random.usize(..64)).min(bytes.len() - 1) } else { used };
            let bit = random.u8(..8);
            bytes[at] ^= 1 << bit;
            format!("bit {bit} at {at} flipped")
        }
    }
}

fn copy_of(files: &BTreeMap<PathBuf, Vec<u8>>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, bytes) in files {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), bytes).unwrap();
    }
    folder
}

fn write_to(root: &Path) -> Result<(), StoreError> {
    let mut store = DataDir::open(root)?;
    store.import(&[with_id("id of its own", dated(7, "written while damaged"))])?;
    store.change_ledger(&[change("another entry", None, Some("denied"))]).map(drop)
}

fn right_or_refused<T: PartialEq>(answer: &Result<T, StoreError>, truth: &Result<T, StoreError>) -> bool {
    answer == truth || answer.as_ref().is_err_and(|error| error.kind() == ErrorKind::Damaged)
}

#[test]
fn damage_is_never_a_wrong_answer_and_a_repair_saves_the_rest() {
    let (_folder, mut original) = lived_in();
    let (truth, sound_files) = (ask(&mut original), files(original.path()));
    let true_log = truth.log.as_ref().unwrap();
    let segment = sound_files.keys().rfind(|path| path.starts_with(INBOX)).unwrap();
    let (mut found, mut complete) = (0, 0);
    for seed in 0..faults(300) {
        let mut random = Rng::with_seed(seed as u64);
        let victim = match random.u8(..40) {
            0 => Path::new(FORMAT),
            1..8 => segment,
            _ => Path::new(STORE),
        };
        let mut harmed = sound_files.clone();
        println!("seed {seed}: {}, {}", victim.display(), harm(harmed.get_mut(victim).unwrap(), &mut random));
        // It may be refused, but must not abort.
        let written = write_to(copy_of(&harmed).path());
        assert!(right_or_refused(&written, &Ok(())), "{written:?}");

        let folder = copy_of(&harmed);
        let mut store = DataDir::open(folder.path()).unwrap();
        let damage = store.check().unwrap().damage;
        assert!(files(folder.path()) == harmed, "a check changes nothing");
        let answers = ask(&mut store);
        assert!(right_or_refused(&answers.log, &truth.log), "{:?}", answers.log.map(|log| log.len()));
        assert!(right_or_refused(&answers.count, &truth.count), "{:?}", answers.count);
        assert!(right_or_refused(&answers.ledger, &truth.ledger), "{:?}", answers.ledger);
        assert!(answers.by_id.iter().zip(&truth.by_id).all(|(answer, truth)| right_or_refused(answer, truth)));
        if damage.is_empty() {
            assert!(answers == truth, "the check missed damage");
            continue;
        }

        store.append(&dated(999, "recorded while damaged")).unwrap();
        let before = files(folder.path());
        let Some(repair) = store.repair().unwrap() else { continue };
        assert!(fs::read(repair.kept_in.join(STORE)).unwrap() == before[Path::new(STORE)]);
        assert_eq!(store.check().unwrap().damage, [""; 0]);
        let mut log = try_log(&mut store).unwrap();
        assert_eq!(repair.events, log.len() as u64);
        assert_eq!(log.extract_if(.., |(_, event)| event.description == "recorded while damaged").count(), 1);
        let identity = |event: &Event| (event.description.clone(), event.time.map(|time| time.instant));
        let mut saved: Vec<_> = log.iter().map(|(_, event)| identity(event)).collect();
        saved.sort();
        saved.dedup();
        assert_eq!(saved.len(), log.len(), "an event is there twice");
        for (_, event) in true_log.iter().filter(|(_, event)| saved.binary_search(&identity(event)).is_err()) {
            let payload = habitude_core::wire::encode_event(event).unwrap();
            assert!(!harmed.values().any(|bytes| is_framed_in(bytes, &payload)), "{} was readable", event.description);
        }
        let is_complete = log.len() == true_log.len() && store.ledger() == truth.ledger;
        assert!(is_complete || !repair.losses.is_empty(), "a loss went untold");
        (found, complete) = (found + 1, complete + usize::from(is_complete));
    }
    println!("{found} needed a repair; {complete} of those lost nothing");
    assert!(found > 0);
}

#[test]
fn a_damaged_list_of_free_pages_refuses_every_write() {
    let (_folder, mut original) = lived_in();
    original.drain().unwrap();
    let (truth, sound_files) = (ask(&mut original), files(original.path()));
    let mut refused = 0;
    for page in (4096..sound_files[Path::new(STORE)].len()).step_by(4096) {
        for at in [page + 2, page + 30] {
            let mut harmed = sound_files.clone();
            harmed.get_mut(Path::new(STORE)).unwrap()[at] ^= 1;
            let folder = copy_of(&harmed);
            let mut store = DataDir::open(folder.path()).unwrap();
            let is_list_damaged = crate::free_list::verify(&folder.path().join(STORE)).is_err();
            if is_list_damaged {
                refused += 1;
                assert_eq!(write_to(folder.path()).unwrap_err().kind(), ErrorKind::Damaged, "at {at}");
                assert!(fs::read(folder.path().join(STORE)).unwrap()[4096..] == harmed[Path::new(STORE)][4096..]);
                store.repair().unwrap().unwrap();
                assert!(ask(&mut store) == truth, "at {at}");
                write_to(folder.path()).unwrap();
            }
        }
    }
    assert!(refused >= 6, "only {refused} flips were noticed");
}

/// Whether a whole frame in `bytes` ends with `payload`.
fn is_framed_in(bytes: &[u8], payload: &[u8]) -> bool {
    (0..bytes.len())
        .any(|at| bytes[at] == 0xf7 && Frame::parse(&bytes[at..]).is_ok_and(|frame| frame.payload.ends_with(payload)))
}

#[test]
fn every_flip_in_the_last_record_is_told_from_a_torn_write() {
    let (_folder, mut store) = scratch();
    store.append(&dated(0, "the only event")).unwrap();
    let (path, sound) = files(&store.path().join(INBOX)).pop_first().unwrap();
    for bit in 0..Frame::parse(&sound).unwrap().encoded_len() * 8 {
        let mut bytes = sound.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        fs::write(store.path().join(INBOX).join(&path), bytes).unwrap();
        assert!(DataDir::open(store.path()).unwrap().count_through(None).is_err(), "bit {bit}");
    }
}

#[test]
fn a_removed_inbox_is_noticed_and_events_recorded_since_are_saved() {
    let (_folder, mut store) = lived_in();
    store.drain().unwrap();
    let events = store.count_through(None).unwrap().events;
    fs::remove_dir_all(store.path().join(INBOX)).unwrap();
    store.append(&dated(999, "since")).unwrap();
    assert!(store.count_through(None).unwrap_err().to_string().contains("a segment is missing"));
    let repair = store.repair().unwrap().unwrap();
    assert_eq!((repair.events, repair.losses.len()), (events + 1, 1));
}

#[test]
fn a_removed_store_is_noticed() {
    let (_folder, mut store) = lived_in();
    store.erase(&mut |_, _| false).unwrap();
    fs::remove_file(store.path().join(STORE)).unwrap();
    assert!(store.count_through(None).is_err() && store.import(&[undated("ls")]).is_err());
    assert!(store.repair().unwrap().unwrap().losses[0].contains("summary is gone"));
}

#[test]
fn a_sound_store_is_not_repaired() {
    let (_folder, mut store) = lived_in();
    let before = files(store.path());
    assert_eq!(store.repair().unwrap(), None);
    assert!(files(store.path()) == before);
}
