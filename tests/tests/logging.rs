//! `record`, `events` and `rebuild` over the real store.

use std::process::Stdio;

use habitude_tests::{Home, task, time};
use serde_json::json;

#[test]
fn record_keeps_every_field() {
    let home = Home::on_day(1);
    let flags = "--type handoff --id h1 --timestamp 2026-02-16T09:30:00+05:30 --actor agent --channel cli --category code \
        --skill a --skill b --score 0.5 --session s --project p --action {\"x\":[1]} --previous-assistant before --assistant after \
        --branch main --completed-tasks done --blocked-items stuck --next-steps next --decisions-made chose --ref r --outcome failed";
    let args: Vec<&str> = ["record", "wrapped up"].into_iter().chain(flags.split_whitespace()).collect();
    assert_eq!(home.json(&args), json!({"id": "h1"}));
    let expected = json!({
        "id": "h1", "timestamp": "2026-02-16T09:30:00+05:30", "utc_offset": 330, "event_type": "handoff",
        "description": "wrapped up", "actor": "agent", "channel": "cli", "category": "code", "skills_used": ["a", "b"],
        "score": 0.5, "session": "s", "project": "p", "action": {"x": [1]}, "previous_assistant": "before",
        "assistant": "after", "branch": "main", "completed_tasks": ["done"], "blocked_items": ["stuck"],
        "next_steps": ["next"], "decisions_made": ["chose"], "ref": "r", "outcome": "failed", "task": null,
    });
    assert_eq!(home.events(), [expected]);
}

#[test]
fn every_record_without_an_id_is_a_new_event() {
    let home = Home::on_day(1);
    let ids = [(); 2].map(|()| home.json(&["record", "water the plants"])["id"].clone());
    let events = home.events();
    assert_ne!(ids[0], ids[1]);
    assert_eq!([events[0]["id"].clone(), events[1]["id"].clone()], ids);
    assert!(events[0]["task"].is_string() && events[0]["task"] == events[1]["task"]);
}

#[test]
fn a_repeated_id_is_a_duplicate_or_a_conflict() {
    let home = Home::on_day(1);
    home.text(&["record", "water the plants", "--id", "k"]);
    home.text(&["record", "water the plants", "--id", "k"]);
    assert!(
        home.error(&["record", "feed the cat", "--id", "k"], 1).contains("already belongs to \"water the plants\"")
    );
    assert_eq!(home.events().len(), 1);
}

#[test]
fn bad_arguments_name_their_cause() {
    let home = Home::on_day(1);
    assert!(home.error(&["record", "x", "--score", "7"], 1).contains("score"));
    assert!(home.error(&["record", "  "], 1).contains("description"));
    assert!(home.error(&["record", "x", "--type", "dream"], 2).contains("session_start"));
    assert!(home.error(&["--tz", "Mars/Olympus", "events"], 2).contains("IANA"));
    assert!(home.events().is_empty());
}

#[test]
fn an_export_reads_back_whole_and_only_once() {
    let (home, other) = (Home::on_day(3), Home::on_day(3));
    home.ingest(&[
        task(0, 540, "water the plants"),
        task(0, 540, "water the plants"),
        json!({"description": "undated"}),
    ]);
    home.text(&["record", "a\tline\nwith \x1b[31m control characters"]);
    let exported = home.events();
    assert_eq!(home.ingest(&exported)["duplicates"], 4);
    other.ingest(&exported);
    assert_eq!(other.events(), exported);
}

#[test]
fn a_long_description_is_cut_between_characters_and_marked() {
    let home = Home::on_day(1);
    home.text(&["record", &"ü".repeat(10_000)]);
    let stored = home.events()[0]["description"].as_str().unwrap().to_owned();
    assert!(stored.len() <= 4096 && stored.ends_with("ü […]"));
}

#[test]
fn an_event_dated_after_now_waits() {
    let mut home = Home::on_day(0);
    home.ingest(&(0..10).map(|day| task(day, 540, "water the plants")).collect::<Vec<_>>());
    assert!(home.patterns().is_empty());
    home.now = Some(time(10, 0));
    assert_eq!(home.patterns()[0]["samples"], 10);
    home.now = Some(time(0, 0));
    assert!(home.patterns().is_empty());
}

#[test]
fn users_are_kept_apart() {
    let home = Home::on_day(1);
    home.text(&["--user", "../Ana", "record", "play jazz"]);
    assert!(home.events().is_empty());
    assert_eq!(home.json_lines(&["--user", "../Ana", "events"], &[]).len(), 1);
    assert!(!home.data_dir().join("Ana").exists());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let home = Home::on_day(30);
    home.ingest(&(0..30).map(|day| task(day, 540, "water the plants")).collect::<Vec<_>>());
    for command in ["events", "learn", "patterns"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = home.command(&[command]).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn what_a_runner_records_is_no_habit_of_the_person() {
    let home = Home::on_day(1);
    assert!(
        home.command(&["record", "water the plants"])
            .env("HABITUDE_UNATTENDED", "1")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(home.events()[0]["actor"], "automation");
}
