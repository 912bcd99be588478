//! What a release offered keeps working: its commands, flags, JSON and library calls.
//!
//! `released/` pins the first three. `HABITUDE_PIN=1` adds what is new to those lists, and never removes a line.

use std::{
    collections::BTreeSet,
    env, fs,
    path::Path,
    process::{Command, Stdio},
};

use habitude_core::{
    Approval, Engine, Error, Event, EventKey, EventKind, Frequency, Message, Moment, PatternKind, Selection, Settings,
    SkillKind, Status, Timestamp, UtcOffset,
    conversation::{LearnedContext, SignalKind},
    embed::{EmbedError, Embedder, EmbedderInfo, LEXICAL, Lexical, Vector, lexical_vector},
    mining::{Miner, MinerTables, Shape, Step},
    store::Imported,
    wire::{EventView, Frame},
};
use habitude_redb::DataDir;
use serde_json::Value;
use tempfile::TempDir;

fn habitude(home: &Path, args: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_habitude"));
    command
        .current_dir(home)
        .env("HABITUDE_MODEL_DIR", home.join("no-model"))
        .env("HABITUDE_DATA_DIR", home.join("unused"));
    let output = command.args(args).stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn assert_still_offered(list: &str, mut offered: BTreeSet<String>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(list);
    let released = fs::read_to_string(&path).unwrap();
    let gone: Vec<&str> = released.lines().filter(|line| !offered.contains(*line)).collect();
    assert!(gone.is_empty(), "no longer offered: {gone:#?}");
    if env::var_os("HABITUDE_PIN").is_some() {
        offered.extend(released.lines().map(String::from));
        fs::write(path, offered.into_iter().map(|line| line + "\n").collect::<String>()).unwrap();
    } else {
        assert!(released.lines().count() > 50, "{list} is not pinned");
    }
}

/// Notes `command` with each of its own flags, and then its subcommands, as the help lists them.
fn note_flags(home: &Path, command: &[&str], offered: &mut BTreeSet<String>) {
    let name = [&["habitude"], command].concat().join(" ");
    let help = habitude(home, &[command, &["-h"]].concat());
    offered.insert(name.clone());
    let mut heading = "";
    for line in help.lines() {
        let first = line.split_whitespace().next().unwrap_or_default();
        if !line.starts_with(' ') {
            heading = line;
        } else if first.starts_with('-') && line.len() - line.trim_start().len() <= 6 && heading != "Global options:" {
            let flags = line.split_whitespace().take_while(|word| word.starts_with('-'));
            offered.extend(flags.map(|flag| format!("{name} {}", flag.trim_end_matches(','))));
        } else if !line.starts_with("   ")
            && !["help", "habitude"].contains(&first)
            && (command.is_empty() || heading == "Commands:")
        {
            note_flags(home, &[command, &[first]].concat(), offered);
        }
    }
}

#[test]
fn released_commands_and_flags_remain() {
    let mut offered = BTreeSet::new();
    note_flags(TempDir::new().unwrap().path(), &[], &mut offered);
    assert_still_offered("flags.txt", offered);
}

/// Notes the path of every field in `value`, and the type of each that isn't null.
fn note_shape(path: &str, value: &Value, offered: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "",
        Value::Bool(_) => " boolean",
        Value::Number(_) => " number",
        Value::String(_) => " string",
        Value::Array(items) => {
            items.iter().for_each(|item| note_shape(&format!("{path}[]"), item, offered));
            " array"
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| note_shape(&format!("{path}.{key}"), field, offered));
            " object"
        }
    };
    offered.extend([path.to_owned(), format!("{path}{kind}")]);
}

#[test]
fn released_json_keeps_its_shape() {
    let home = TempDir::new().unwrap();
    let mut offered = BTreeSet::new();
    let mut run = |label: &str, args: &[&str]| -> Value {
        let globals = ["--json", "--data-dir", "data", "--tz", "UTC", "--now", "2026-05-25T10:00:00"];
        let printed = habitude(home.path(), &[&globals, args].concat());
        let values: Vec<Value> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        values.iter().for_each(|value| note_shape(&format!("{label}: "), value, &mut offered));
        values.into_iter().next().unwrap()
    };
    let line = r#"{"description": "I prefer tea", "timestamp": "2026-05-20T10:00:00Z"}"#;
    fs::write(home.path().join("lines.jsonl"), format!("{line}\n{line}\n")).unwrap();

    let demo = run("demo", &["demo"]);
    let timed = demo["proposals"]
        .as_array()
        .unwrap()
        .iter()
        .find(|proposal| proposal["name"].as_str().unwrap().starts_with("weekly"))
        .unwrap();
    let (name, id) = (timed["name"].as_str().unwrap(), timed["pattern"].as_str().unwrap());
    run("record", &["record", "Review the PR"]);
    run("patterns ID", &["patterns", id]);
    run("learn view", &["learn", "view", name]);
    run("learn dismiss", &["learn", "dismiss", name]);
    run("learn propose", &["learn", "propose", id]);
    run("learn approve", &["learn", "approve", name, "--schedule"]);
    fs::write(home.path().join("data/config.toml"), "[runner]\ncommand = [\"true\"]\n").unwrap();
    run("skills run", &["skills", "run", name]);
    for command in ["events", "patterns", "learn", "profile", "context", "next", "skills", "rebuild"] {
        run(command, &[command]);
    }
    for (command, argument) in [("confirm", id), ("deny", id), ("status", "--check"), ("backup", "backup")] {
        run(command, &[command, argument]);
    }
    for command in ["signals", "backtest", "ingest"] {
        run(command, &[command, "lines.jsonl"]);
    }
    run("forget", &["forget", "tea", "--yes"]);
    assert_still_offered("json.txt", offered);
}

fn at(minute: i64) -> Moment {
    Moment::new(Timestamp::from_millis(1_771_200_000_000).plus_minutes(minute), UtcOffset::UTC)
}

#[test]
fn an_assistant_written_for_the_first_release_works() {
    let (folder, now) = (TempDir::new().unwrap(), at(21 * 1440 + 480));
    let mut settings = Settings::default();
    settings.min_samples = 5;
    let mut engine = Engine::new(DataDir::open(folder.path()).unwrap(), Box::new(Lexical), settings);

    engine.begin_import().unwrap();
    let history = (0..21).map(|day| Event::new(EventKind::Task, "water the plants").at(at(day * 1440 + 540)));
    assert!(engine.import(history.collect()).unwrap().iter().all(|fate| *fate == Ok(Imported::Stored)));
    engine.catch_up(now).unwrap();
    assert!(engine.record(Event::new(EventKind::Tool, "Read").at(now)).unwrap());
    let signal = engine.analyze("I prefer metric units", "Noted.", &[Message::Assistant("It is 70 F.")], now).unwrap();
    assert_eq!(signal.unwrap().kind, SignalKind::Preference);
    assert!(engine.context(None, LearnedContext::DEFAULT_BUDGET, now).unwrap().inject("Base.").contains("metric"));
    assert_eq!(engine.stats(now).unwrap().total_patterns, 1);
    assert!(engine.profile(now).unwrap().recommendations.is_empty());
    assert_eq!(engine.next(now).unwrap().due[0].steps[0].wording, "water the plants");

    let proposal = engine.learn(now).unwrap().proposals.remove(0);
    assert_eq!(proposal.kind, SkillKind::Task);
    assert_eq!(engine.explain(&proposal.pattern, now).unwrap().pattern.kind, PatternKind::Recurring);
    assert!(engine.view(&proposal.name).unwrap().starts_with("---\n"));
    let mut approval = Approval::default();
    approval.schedule = true;
    assert_eq!(engine.approve(&proposal.name, &approval, now).unwrap().next_run, Some(at(21 * 1440 + 540)));
    assert_eq!(engine.skills(Some("water my plants"), now).unwrap()[0].name, proposal.name);
    assert_eq!(engine.confirm(&proposal.pattern, now).unwrap().status, Status::Approved);
    assert_eq!(engine.deny(&proposal.pattern, now).unwrap().status, Status::Denied);

    let mut selection = Selection::default();
    selection.text = Some("plants".into());
    assert_eq!(engine.forget(&selection, now).unwrap().events, 21);
    assert_eq!((engine.rebuild(now).unwrap(), engine.event_count().unwrap()), (2, 2));
}

#[test]
fn an_engine_with_its_own_embedder_runs_on_another_thread() {
    struct Lengths;
    impl Embedder for Lengths {
        fn info(&self) -> EmbedderInfo {
            EmbedderInfo::new("lengths", 1, 2, 0.9)
        }
        fn embed(&mut self, text: &str) -> Result<Vector, EmbedError> {
            if text == "fail" {
                Err(EmbedError::new("no vector"))
            } else {
                Ok(Vector::new(&[text.len() as f32, 1.0], 1.0))
            }
        }
    }
    let (folder, now) = (TempDir::new().unwrap(), at(0));
    let mut engine = Engine::new(DataDir::open(folder.path()).unwrap(), Box::new(Lengths), Settings::default());
    engine.record(Event::new(EventKind::Task, "fail").at(now)).unwrap();
    let failed = std::thread::spawn(move || engine.patterns(now)).join().unwrap();
    assert!(matches!(failed, Err(Error::Embedder(cause)) if cause.to_string() == "no vector"));
}

#[test]
fn a_firmware_written_for_the_first_release_works() {
    let mut tables = Box::new(MinerTables::<8>::new());
    let (mut miner, mut buffer) = (Miner::borrowed(&mut tables, LEXICAL, None), [0; 64]);
    for day in 0..14 {
        let mut sent = EventView::new(EventKind::Task, "water the plants");
        sent.time = Some(at(day * 1440 + 540));
        let mut line = [0; 64];
        Frame::new(Frame::EVENT, sent.encode(&mut buffer).unwrap()).write(&mut &mut line[..]).unwrap();
        let event = EventView::decode(Frame::read(&mut &line[..], &mut buffer).unwrap().unwrap().payload).unwrap();
        let (mut act, vector) = (
            event.act(EventKey { instant: at(0).instant, position: day as u64 }).unwrap(),
            lexical_vector(event.description),
        );
        act.vector = Some(&vector);
        assert_eq!(miner.observe(&act).fresh, day == 0);
    }
    let mut saved = vec![0; 16_384];
    miner.write_snapshot(&mut &mut saved[..]).unwrap();
    let mut miner = Miner::borrowed(&mut tables, LEXICAL, None);
    miner.read_snapshot(&mut &saved[..]).unwrap();
    let mut found = Vec::new();
    miner.findings(at(14 * 1440), 90, &mut |finding| found.push(finding.clone()));
    let [Step::Job(slot)] = found[0].steps() else { panic!("{found:?}") };
    assert_eq!((found[0].shape, found[0].frequency, found[0].samples), (Shape::Recurring, Frequency::Daily, 14));
    assert_eq!((miner.wording(*slot).unwrap().position, miner.category(*slot), miner.job_count()), (13, None, 1));
}
