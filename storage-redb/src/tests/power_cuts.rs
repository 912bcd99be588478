//! Power cuts at any write or sync of a random workload, in which the disk also fills up at times.
//! A step that fails leaves what a killed process would, so kills before a cut are covered too.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::Path;

use fastrand::Rng;
use habitude_core::embed::Vector;
use habitude_core::store::{Cache, Shelf, SkillShelves, Store};

use super::*;

const STEPS: usize = 40;
const CUTS_PER_WORKLOAD: usize = 100;

#[derive(Debug)]
enum Work {
    Append(Box<Event>),
    Import(Vec<Event>),
    Drain,
    /// Sets two ledger records to this step's number.
    Decide,
    Propose,
    /// Moves the skill that an earlier step proposed.
    Approve(usize),
    Checkpoint,
    Vectors,
    /// Erases the events that hold this text.
    Forget(String),
}

/// Some work, and where it lies in the journal.
struct Step {
    work: Work,
    start: usize,
    /// `None` if it failed.
    acknowledged: Option<usize>,
}

impl Step {
    fn is_done_by(&self, cut: usize) -> bool {
        self.acknowledged.is_some_and(|end| end <= cut)
    }

    fn events(&self) -> &[Event] {
        match &self.work {
            Work::Append(event) => std::slice::from_ref(&**event),
            Work::Import(events) => events,
            _ => &[],
        }
    }
}

fn choose_work(steps: &[Step], random: &mut Rng) -> Work {
    let secret = format!("secret{}x", steps.iter().filter(|step| matches!(step.work, Work::Forget(_))).count());
    let event = |index: usize, random: &mut Rng| {
        let name = format!("{}-{index}", steps.len());
        let padding = "p".repeat(*random.choice(&[0, 0, 0, 900, 30_000]).unwrap());
        let event = dated(random.i64(0..50), &format!("{name} {padding}"));
        let mut event = if random.bool() { with_id(&name, event) } else { event };
        if random.u8(..4) == 0 {
            event.description += &secret;
        }
        event
    };
    let proposed = steps.iter().rposition(|step| matches!(step.work, Work::Propose) && step.acknowledged.is_some());
    let is_approved = |index| steps.iter().any(|step| matches!(step.work, Work::Approve(other) if other == index));
    match (random.u8(..24), proposed) {
        (0 | 1, _) => Work::Import((0..5).map(|index| event(index, random)).collect()),
        (2 | 3, _) => Work::Drain,
        (4 | 5, _) => Work::Decide,
        (6 | 7, Some(index)) if !is_approved(index) => Work::Approve(index),
        (6 | 7, _) => Work::Propose,
        (8, _) => Work::Checkpoint,
        (9, _) => Work::Vectors,
        (10, _) => Work::Forget(secret),
        _ => Work::Append(event(0, random).into()),
    }
}

fn vector(key: u128) -> Vector {
    Vector::new(&[1.0, (key % 100) as f32 / 100.0], 1.0)
}

fn perform(work: &Work, number: usize, store: &mut DataDir) -> Result<(), StoreError> {
    let name = number.to_string();
    match work {
        Work::Append(event) => store.append(event),
        Work::Import(events) => store.begin_import().and_then(|()| store.import(events)).map(drop),
        Work::Drain => store.drain().map(drop),
        Work::Decide => {
            let old = store.ledger()?.pop().map(|(_, bytes)| String::from_utf8(bytes).unwrap());
            let changes = ["a", "b"].map(|id| change(id, old.as_deref(), Some(&name)));
            store.change_ledger(&changes).map(|changed| assert!(changed))
        }
        Work::Propose => store.write_skill(Shelf::Proposed, &name, &name.repeat(700)),
        Work::Approve(index) => store.move_skill(Shelf::Proposed, &index.to_string(), Shelf::User, &index.to_string()),
        Work::Checkpoint => {
            let epoch = store.count_through(None)?.epoch;
            store.save_checkpoint("state", epoch, &mut |sink| sink(&vec![number as u8; 70_000]))
        }
        Work::Vectors => {
            let epoch = store.count_through(None)?.epoch;
            let keys = (0..600).map(|index| (number * 600 + index) as u128);
            store.save_vectors(epoch, &keys.map(|key| (key, vector(key))).collect::<Vec<_>>())
        }
        Work::Forget(secret) => store.erase(&mut |_, event| event.description.contains(secret)).map(drop),
    }
}

fn run_workload(root: &Path, random: &mut Rng) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut store = DataDir::open(root).unwrap();
    for number in 0..STEPS {
        let (work, start) = (choose_work(&steps, random), journal::len());
        let mut run = || {
            let acknowledged = perform(&work, number, &mut store).map(|()| journal::len());
            store.release();
            acknowledged
        };
        let acknowledged = if random.u8(..6) == 0 {
            let changes = *random.choice(&[0, 1, 2, 5, 20, 60]).unwrap();
            let outcome = journal::failing_after(random.usize(..=changes), ErrorKind::StorageFull, run);
            outcome
                .inspect_err(|error| assert!(error.to_string().ends_with("Free some space and try again"), "{error}"))
                .ok()
        } else {
            Some(run().unwrap_or_else(|error| panic!("step {number} on a sound disk: {error}")))
        };
        steps.push(Step { work, start, acknowledged });
    }
    steps
}

fn verify_events(store: &mut DataDir, begun: &[Step], cut: usize) {
    let log = try_log(store).unwrap();
    let found: BTreeSet<_> = log.iter().map(|(_, event)| event.description.as_str()).collect();
    assert_eq!(found.len(), log.len(), "an event is there twice");
    assert_eq!(store.count_through(None).unwrap().events, log.len() as u64);
    let given = || begun.iter().flat_map(|step| step.events().iter().map(move |event| (step, event)));
    assert!(log.iter().all(|(_, stored)| given().any(|(_, event)| event == stored)), "an event was made up");

    let mut forgotten = Vec::new();
    for step in begun {
        let Work::Forget(secret) = &step.work else { continue };
        let mut holders = given().filter(|(step, event)| step.is_done_by(cut) && event.description.contains(secret));
        if step.is_done_by(cut) || holders.any(|(_, event)| !found.contains(event.description.as_str())) {
            assert_eq!(files_holding(store.path(), secret), [] as [PathBuf; 0], "{secret} is half erased");
            forgotten.push(secret);
        }
    }
    for (_, event) in given().filter(|(step, _)| step.is_done_by(cut)) {
        let is_forgotten = forgotten.iter().any(|secret| event.description.contains(*secret));
        assert!(is_forgotten || found.contains(event.description.as_str()), "{:.8} is lost", event.description);
    }
}

fn verify_decisions_and_skills(store: &mut DataDir, begun: &[Step], cut: usize) {
    let ledger = store.ledger().unwrap();
    assert!(ledger.is_empty() || (ledger.len() == 2 && ledger[0].1 == ledger[1].1), "half a change: {ledger:?}");
    let decided = ledger.first().map(|(_, bytes)| str::from_utf8(bytes).unwrap().parse::<usize>().unwrap());
    assert!(decided >= begun.iter().rposition(|step| matches!(step.work, Work::Decide) && step.is_done_by(cut)));

    for (number, step) in begun.iter().enumerate().filter(|(_, step)| step.is_done_by(cut)) {
        let mut on = |shelf, number: usize| store.read_skill(shelf, &number.to_string()).unwrap();
        match step.work {
            Work::Propose => {
                let copies: Vec<_> =
                    [on(Shelf::Proposed, number), on(Shelf::User, number)].into_iter().flatten().collect();
                assert_eq!(copies, [number.to_string().repeat(700)]);
            }
            Work::Approve(index) => assert!(on(Shelf::User, index).is_some()),
            _ => {}
        }
    }
}

fn verify_cache(store: &mut DataDir) {
    let mut check = |chunks: &mut dyn Iterator<Item = Vec<u8>>| {
        let bytes: Vec<_> = chunks.flatten().collect();
        assert!(bytes.len() == 70_000 && bytes.iter().all(|byte| *byte == bytes[0]), "half a checkpoint");
    };
    store.load_checkpoint("state", &mut check).unwrap();
    for key in (0..STEPS as u128 * 600).step_by(97) {
        assert!(store.vector(key).unwrap().is_none_or(|found| found == vector(key)));
    }
}

#[test]
fn a_power_cut_keeps_all_that_was_acknowledged_exactly_once() {
    for seed in 0..faults(300).div_ceil(CUTS_PER_WORKLOAD) {
        let mut random = Rng::with_seed(seed as u64);
        let folder = TempDir::new().unwrap();
        let mut steps = Vec::new();
        let journal = journal::record(folder.path(), || steps = run_workload(&folder.path().join("data"), &mut random));
        for _ in 0..CUTS_PER_WORKLOAD {
            // By step and then within it, or the few writes of an append would seldom be hit.
            let number = random.usize(..STEPS);
            let cut =
                random.usize(steps[number].start..=steps.get(number + 1).map_or(journal.len(), |next| next.start));
            println!("seed {seed}, cut {cut} in step {number}");
            let begun = &steps[..steps.partition_point(|step| step.start <= cut)];
            let after = TempDir::new().unwrap();
            journal.power_cut(cut, &mut random, after.path());

            let mut store = DataDir::open(after.path().join("data")).unwrap();
            assert_eq!(store.check().unwrap().damage, [""; 0]);
            verify_events(&mut store, begun, cut);
            verify_decisions_and_skills(&mut store, begun, cut);
            verify_cache(&mut store);

            let before = store.count_through(None).unwrap().events;
            store.append(&dated(0, "after the cut")).unwrap();
            store.drain().unwrap();
            assert_eq!(store.count_through(None).unwrap().events, before + 1);
            assert_eq!(store.check().unwrap().damage, [""; 0]);
        }
    }
}

#[test]
fn a_read_only_disk_is_read_in_full_even_after_a_crash() {
    let folder = TempDir::new().unwrap();
    journal::record(folder.path(), || {
        let mut store = DataDir::open(folder.path().join("data")).unwrap();
        import(&mut store, &[dated(0, "imported")], 1);
        journal::failing_after(0, ErrorKind::ReadOnlyFilesystem, || store.release());
        (1..400).for_each(|second| store.append(&dated(second, "appended")).unwrap());

        journal::failing_after(0, ErrorKind::ReadOnlyFilesystem, || {
            assert_eq!(texts(&mut store).len(), 400);
            store.save_checkpoint("state", 0, &mut |sink| sink(b"state")).unwrap();
            assert!(store.append(&dated(0, "refused")).unwrap_err().to_string().contains("Mount the disk for writing"));
            assert!(
                store.import(&[dated(0, "refused")]).unwrap_err().to_string().contains("Mount the disk for writing")
            );
        });
        store.append(&dated(0, "mended")).unwrap();
        assert_eq!((texts(&mut store).len(), store.backlog().unwrap()), (401, 0));
    });
}
