//! Bit flips, zeroed pages and truncation: an answer is right or it is an error, and a repair
//! saves the rest and owns up to what it couldn't.

use fastrand::Rng;
use habitude_core::store::Store;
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

/// A store with imports, drains, replaced decisions and a backlog behind it.
fn lived_in() -> (TempDir, DataDir) {
    let (folder, mut store) = scratch();
    let event = |number: i64| {
        let event = dated(number * 37 % 500, &format!("event {number} {}", "text ".repeat(number as usize % 20)));
        if number % 2 == 0 { with_id(&format!("id{number}"), event) } else { event }
    };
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
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join(INBOX)).unwrap();
        harmed.iter().for_each(|(path, bytes)| fs::write(folder.path().join(path), bytes).unwrap());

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
        assert_eq!(log.pop().unwrap().1.description, "recorded while damaged");
        let mut saved: Vec<_> = log.iter().map(|(_, event)| &event.description).collect();
        saved.sort();
        saved.dedup();
        assert_eq!(saved.len(), log.len(), "an event is there twice");
        for (_, event) in true_log.iter().filter(|(_, event)| saved.binary_search(&&event.description).is_err()) {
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
    fs::remove_dir_all(store.path().join(INBOX)).unwrap();
    store.append(&dated(999, "since")).unwrap();
    assert!(store.count_through(None).unwrap_err().to_string().contains("a segment is missing"));
    let repair = store.repair().unwrap().unwrap();
    assert_eq!((repair.events, repair.losses.len()), (EVENTS as u64 + 1, 1));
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
