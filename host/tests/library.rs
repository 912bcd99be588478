//! What a program can do with this crate alone.

use std::{
    fs,
    ops::ControlFlow,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use habitude_host::{Approval, ErrorKind, Habitude, ImportOptions, ImportProgress, Options, Stop};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Monday, 2 March 2026, 09:00 UTC.
const FIRST_MORNING: i64 = 1_772_442_000;

fn options(home: &TempDir) -> Options {
    Options::new().data_dir(home.path().join("data")).zone("UTC").unwrap().now("2026-03-30T08:00").unwrap()
}

/// Four weeks in which one command is run every morning.
fn shell_history(home: &TempDir) -> PathBuf {
    let line = |day: i64| format!(": {}:0;./backup.sh --full photos\n", FIRST_MORNING + day * 86_400 + day % 5 * 60);
    let path = home.path().join("zsh_history");
    fs::write(&path, (0..28).map(line).collect::<String>()).unwrap();
    path
}

fn call(habitude: &mut Habitude, name: &str, arguments: Value) -> Value {
    serde_json::from_str(&habitude.call(name, &arguments.to_string()).unwrap()).unwrap()
}

#[test]
fn a_shell_history_becomes_an_approved_skill() {
    let home = TempDir::new().unwrap();
    let mut habitude = options(&home).open().unwrap();
    let files = [shell_history(&home)];
    assert_eq!(habitude.ingest(&files, &ImportOptions::default()).unwrap().stored_count(), 28);
    assert_eq!(habitude.ingest(&files, &ImportOptions::default()).unwrap().duplicates, 28);

    let name = habitude.learn().unwrap().proposals[0].name.clone();
    assert!(habitude.view(&name).unwrap().document.contains("./backup.sh --full photos"));
    let skill = habitude.approve(&name, &Approval::default()).unwrap();
    assert_eq!(json!(skill)["status"], "approved");
    assert!(fs::exists(&skill.location).unwrap());

    assert_eq!(habitude.approve(&name, &Approval::default()).unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(options(&home).open().unwrap().skills(None).unwrap()[0].name, name);
}

#[test]
fn calls_by_name_take_a_skill_from_a_file_to_its_run() {
    let home = TempDir::new().unwrap();
    let mut habitude = options(&home).open().unwrap();
    assert_eq!(call(&mut habitude, "ingest", json!({"files": [shell_history(&home)], "format": "ZSH"}))["stored"], 28);
    let name = call(&mut habitude, "review", json!({}))["proposals"][0]["name"].take();
    call(&mut habitude, "approve", json!({"name": name}));
    let skill = call(&mut habitude, "schedule", json!({"name": name, "at": ["8:15am"], "days": "mon"}));
    assert_eq!(skill["starts"], json!([{"days": [1], "at": "08:15"}]));

    fs::write(habitude.data_dir().join("config.toml"), "[runner]\ncommand = ['true']").unwrap();
    let mut later = options(&home).now("2026-03-30T08:16").unwrap().open().unwrap();
    let tick = call(&mut later, "tick", json!({}));
    let run = json!({"event": "run", "skill": name, "slot": "2026-03-30T08:15:00+00:00", "outcome": "completed", "detail": null, "user": null});
    assert_eq!((&tick["reports"][0], &tick["problems"]), (&run, &json!([])));
}

#[test]
fn a_call_is_for_the_user_that_it_names_and_no_other() {
    let home = TempDir::new().unwrap();
    let mut habitude = options(&home).open().unwrap();
    call(&mut habitude, "record", json!({"description": "water the plants", "user": "anna"}));
    assert_eq!(call(&mut habitude, "events", json!({"user": "anna"}))["events"][0]["description"], "water the plants");
    assert_eq!(habitude.call("events", "").unwrap(), r#"{"events":[]}"#);

    habitude.set_user(Some("anna")).unwrap();
    assert_eq!(call(&mut habitude, "forget", json!({"text": "plants"}))["events"], 1);
    assert_eq!(call(&mut habitude, "status", Value::Null)["events"], 0);
}

#[test]
fn failed_calls_have_kinds() {
    use ErrorKind::{BadInput, Conflict, Damaged, NotFound};
    let home = TempDir::new().unwrap();
    let mut habitude = options(&home).open().unwrap();
    let no_backup = json!({"file": shell_history(&home)}).to_string();
    assert_eq!(habitude.call("restore", &no_backup).unwrap_err().kind(), Damaged);
    call(&mut habitude, "record", json!({"id": "1", "description": "water the plants"}));
    for (name, arguments, kind) in [
        ("fly", "{}", NotFound),
        ("", "{", NotFound),
        ("next", "{", BadInput),
        ("next", "[]", BadInput),
        ("next", r#"{"when": 1}"#, BadInput),
        ("next", r#"{"user": 1}"#, BadInput),
        ("context", r#"{"budget": -1}"#, BadInput),
        ("confirm", "{}", BadInput),
        ("confirm", r#"{"id": "abcdef"}"#, NotFound),
        ("ingest", r#"{"files": [], "format": "xml"}"#, BadInput),
        ("forget", r#"{"since": "soon"}"#, BadInput),
        ("record", "water", BadInput),
        ("record", r#"{"id": "1", "description": "feed the cat"}"#, Conflict),
        ("backup", &no_backup, Conflict),
        ("demo", "", Conflict),
    ] {
        assert_eq!(habitude.call(name, arguments).unwrap_err().kind(), kind, "{name} {arguments}");
    }
}

#[test]
fn a_rejected_line_is_a_warning_and_fails_no_import() {
    let home = TempDir::new().unwrap();
    let log = home.path().join("log.jsonl");
    fs::write(&log, "{\"description\": \"water the plants\"}\n{\"description\": \"x\", \"score\": 7}\n").unwrap();
    let heard = Arc::new(Mutex::new(Vec::new()));
    let warnings = Arc::clone(&heard);
    let listening = options(&home).on_warning(move |warning| warnings.lock().unwrap().push(warning.to_string()));
    let report = listening.open().unwrap().ingest(&[log], &ImportOptions::default()).unwrap();
    assert_eq!((report.stored_count(), report.rejected), (1, 1));
    assert!(matches!(&heard.lock().unwrap()[..], [warning] if warning.contains("log.jsonl:2")));
}

#[test]
fn a_canceled_import_stores_no_more() {
    let home = TempDir::new().unwrap();
    let mut habitude = options(&home).open().unwrap();
    let mut cancel = |_: ImportProgress| ControlFlow::Break(());
    let error = habitude.ingest_with(&[shell_history(&home)], &ImportOptions::default(), &mut cancel).unwrap_err();
    assert_eq!(error.imported().unwrap().stored_count(), 0);
    assert_eq!(habitude.status(false).unwrap().counts.unwrap().events, 0);
}

#[test]
fn the_daemon_ends_when_another_thread_asks() {
    let home = TempDir::new().unwrap();
    let (mut habitude, stop) = (options(&home).open().unwrap(), Stop::new().unwrap());
    habitude.ingest(&[shell_history(&home)], &ImportOptions::default()).unwrap();
    let (asker, started) = (stop.clone(), std::time::Instant::now());
    habitude.run_daemon(&stop, move |_| asker.ask());
    assert!(started.elapsed().as_secs() < 50, "it slept on to the next minute");
}
