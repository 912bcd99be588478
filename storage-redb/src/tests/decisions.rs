//! Faults under an engine whose store holds states, rules, corrections to the jobs and a trigger's schedule.

use fastrand::Rng;
use habitude_core::embed::Lexical;
use habitude_core::store::Store;
use habitude_core::{Approval, Engine, Error, Outcome, Selection, Settings};

use super::*;

const ARRIVAL: &str = "person.anna home";
const LAMP: &str = "turn on the lounge lamp";
const NEWS: &str = "read me the headlines";
const PLANTS: &str = "water the tomato plants";
const TODAY: i64 = 28;

type Work = fn(&mut Engine<DataDir>) -> Result<(), Error>;
type Records = BTreeMap<String, Vec<u8>>;

const LIFE: [Work; 11] = [
    |engine| engine.import((0..TODAY).flat_map(day).collect()).map(drop),
    |engine| engine.learn(now()).map(drop),
    |engine| approve(engine, "staging", false),
    |engine| approve(engine, "heating", true),
    |engine| engine.add_preference("Answer in German", None).map(drop),
    |engine| job(engine, LAMP).and_then(|id| engine.split_job(&id, LAMP, now())).map(drop),
    |engine| {
        let ids = [job(engine, NEWS)?, job(engine, PLANTS)?];
        engine.join_jobs(&ids[0], &ids[1], now()).map(drop)
    },
    |engine| job(engine, NEWS).and_then(|id| engine.rename_job(&id, "Briefing", now())).map(drop),
    |engine| engine.record(Event::new(EventKind::State, ARRIVAL).at(now().plus_minutes(-1))).map(drop),
    |engine| {
        let [run] = engine.claim_due(now(), 30)?.runs.try_into().unwrap();
        engine.finish_run(&run, Outcome::Completed, None)
    },
    |engine| {
        let mut selection = Selection::default();
        selection.text = Some("lamp".into());
        engine.forget(&selection, now()).map(drop)
    },
];

fn at(day: i64, minute: i64) -> Moment {
    Moment::new(Timestamp::from_millis(1_771_200_000_000).plus_minutes(day * 1440 + minute), UtcOffset::UTC)
}

fn now() -> Moment {
    at(TODAY, 900)
}

fn day(day: i64) -> Vec<Event> {
    let (arrival, task) = (840 + day * 137 % 400, |minute, text| Event::new(EventKind::Task, text).at(at(day, minute)));
    let mut heating = task(arrival + 3, "turn on the heating");
    heating.action = Some(r#"{"call":"heat"}"#.into());
    let mut remark = Event::new(EventKind::Message, "and remember to use the staging bucket").at(at(day, 700));
    remark.project = Some("/src/shop".into());
    let lights = task(1320, if day % 3 == 1 { LAMP } else { "turn on the lounge lights" });
    let state = Event::new(EventKind::State, ARRIVAL).at(at(day, arrival));
    [task(420, NEWS), task(600, PLANTS), state, heating, lights]
        .into_iter()
        .chain((day > 24).then_some(remark))
        .collect()
}

fn open(root: &Path) -> Engine<DataDir> {
    Engine::new(DataDir::open(root).unwrap(), Box::new(Lexical), Settings::default())
}

fn approve(engine: &mut Engine<DataDir>, word: &str, schedule: bool) -> Result<(), Error> {
    let proposal = engine.learn(now())?.proposals.into_iter().find(|proposal| proposal.name.contains(word)).unwrap();
    let mut approval = Approval::default();
    approval.schedule = schedule;
    engine.approve(&proposal.name, &approval, at(TODAY, 0)).map(drop)
}

fn job(engine: &mut Engine<DataDir>, wording: &str) -> Result<String, Error> {
    let mut jobs = engine.jobs(now())?.jobs.into_iter();
    Ok(jobs.find(|job| job.wordings.iter().any(|(text, _)| text == wording)).unwrap().id)
}

fn contents(store: &mut DataDir) -> (Vec<(EventKey, Event)>, Records) {
    let contents = (try_log(store).unwrap(), store.ledger().unwrap().into_iter().collect());
    store.release();
    contents
}

/// Gives the store at `root` a record of every sort.
pub(super) fn live(root: &Path) {
    let mut engine = open(root);
    LIFE[..LIFE.len() - 1].iter().for_each(|work| work(&mut engine).unwrap());
}

/// Each call that reads decisions, as text.
fn answers(engine: &mut Engine<DataDir>) -> Result<String, Error> {
    let (patterns, skills) = (engine.all_patterns(now())?, engine.skills(None, now())?);
    let context = engine.context(Some("/src/shop"), 2048, now())?.text;
    Ok(format!("{:?}", (patterns, skills, context, engine.jobs(now())?, engine.agenda(7, now())?)))
}

#[test]
fn a_power_cut_keeps_rules_corrections_triggers_and_states() {
    let (folder, mut random, mut marks) = (TempDir::new().unwrap(), Rng::with_seed(1), Vec::new());
    let journal = journal::record(folder.path(), || {
        let mut engine = open(&folder.path().join("data"));
        marks.push((0, contents(engine.store())));
        for work in LIFE {
            work(&mut engine).unwrap();
            marks.push((journal::len(), contents(engine.store())));
        }
    });
    for step in marks.windows(2).cycle().take(faults(300) / 5) {
        let [(start, (log_before, before)), (end, (log_after, after))] = step else { unreachable!() };
        let cut = if random.u8(..5) == 0 { *end } else { random.usize(*start..=*end) };
        let left = TempDir::new().unwrap();
        journal.power_cut(cut, &mut random, left.path());
        let mut engine = open(&left.path().join("data"));
        assert_eq!(engine.store().check().unwrap().damage, [""; 0]);
        let (log, records) = contents(engine.store());
        assert!(log == *log_after || (cut < *end && log == *log_before), "cut {cut}");
        assert!(cut < *end || records == *after, "cut {cut}");
        for (id, record) in before.iter().filter(|(id, record)| after.get(*id) == Some(*record)) {
            assert_eq!(records.get(id), Some(record), "cut {cut}");
        }
        assert!([before, after].iter().any(|known| known.get("jobs") == records.get("jobs")), "cut {cut}");

        let found = answers(&mut engine).unwrap();
        engine.rebuild(now()).unwrap();
        assert_eq!(answers(&mut engine).unwrap(), found, "cut {cut}");
        let has_run = log.iter().any(|(_, event)| event.kind == EventKind::SkillUse);
        assert!(!has_run || engine.claim_due(now(), 30).unwrap().runs.is_empty(), "a trigger fires twice");
    }
}

#[test]
fn mutated_records_of_the_ledger_are_answered_or_refused() {
    let (folder, mut random) = (TempDir::new().unwrap(), Rng::with_seed(6));
    live(folder.path());
    let mut engine = open(folder.path());
    let sound = engine.store().ledger().unwrap();
    let put = |engine: &mut Engine<DataDir>, id: &str, bytes: &[u8]| {
        let expected =
            engine.store().ledger().unwrap().into_iter().find(|(stored, _)| stored == id).map(|found| found.1);
        assert!(
            engine.store().change_ledger(&[LedgerChange { id: id.into(), expected, new: Some(bytes.into()) }]).unwrap()
        );
    };
    let (rounds, mut answered) = (faults(300), 0);
    for _ in 0..rounds {
        let (id, record) = random.choice(&sound).unwrap();
        let mut bytes = record.clone();
        // Numbers are small bytes, and changing text seldom matters.
        let at = std::iter::repeat_with(|| random.usize(1..bytes.len())).find(|at| !bytes[*at].is_ascii_lowercase());
        bytes[at.unwrap()] = [0, 1, 2, 0x7f, 0xff, random.u8(..)][random.usize(..6)];
        put(&mut engine, id, &bytes);
        match answers(&mut engine).and_then(|_| engine.claim_due(at_hour(random.i64(0..99)), 30)) {
            Ok(_) => answered += 1,
            Err(error) => assert_eq!(error.kind(), ErrorKind::Damaged, "{error}"),
        }
        put(&mut engine, id, record);
    }
    assert!(answered > rounds / 10 && answered < rounds, "{answered} of {rounds} were answered");
}

fn at_hour(hour: i64) -> Moment {
    at(TODAY, hour * 60)
}
