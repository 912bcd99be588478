//! Today's hosts: who spoke, their formats, projects, shells, and the promises of privacy.

mod faults;
mod forgetting;
mod formats;
mod homes;
mod projects;
mod secrets;
mod shells;
mod speakers;

use std::fs;

use habitude_tests::{Home, workspace};
use serde_json::{Value, json};

/// The path of a file under `tests/fixtures`.
fn fixture(name: &str) -> String {
    workspace().join("tests/fixtures").join(name).to_str().unwrap().to_owned()
}

fn fixture_lines(name: &str) -> Vec<Value> {
    fs::read_to_string(fixture(name)).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A home that has imported the fixture, and which adds nothing when it does so again.
fn imported(name: &str) -> Home {
    let home = Home::on_day(320);
    home.json(&["ingest", &fixture(name)]);
    assert_eq!(home.json(&["ingest", &fixture(name)])["stored"], 0, "{name}");
    home
}

/// Each event but a session's start, as "actor type description".
fn outline(events: &[Value]) -> Vec<String> {
    let words =
        |event: &Value| ["actor", "event_type", "description"].map(|key| event[key].as_str().unwrap()).join(" ");
    events.iter().filter(|event| event["event_type"] != "session_start").map(words).collect()
}

fn descriptions(home: &Home) -> Vec<String> {
    home.events().iter().map(|event| event["description"].as_str().unwrap().to_owned()).collect()
}

/// Gives Claude Code's hook a payload of the session `s1`.
fn hook(home: &Home, event: &str, mut payload: Value) {
    (payload["hook_event_name"], payload["session_id"]) = (json!(event), json!("s1"));
    let output = home.feed(&["hook"], payload.to_string());
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

/// Gives a shell's hook a command that started at `seconds`.
fn hook_command(home: &Home, seconds: &str, line: &str) {
    let output =
        home.feed(&["hook", "--shell", "bash", "--session", "t1", "--cwd", "/src", "--started", seconds], line);
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

/// A record of the session `s1` in Claude Code's transcript.
fn record(minute: u8, role: &str, content: Value) -> Value {
    let timestamp = format!("2026-02-16T09:{minute:02}:00Z");
    json!({"type": role, "sessionId": "s1", "cwd": "/src/app", "timestamp": timestamp, "message": {"content": content}})
}

/// The totals of importing a file called `name` that holds `text`.
fn ingest_text(home: &Home, name: &str, text: &str) -> Value {
    fs::write(home.path().join(name), text).unwrap();
    home.json(&["ingest", name])
}

/// Standard error of a run that must succeed.
fn warnings(home: &Home, args: &[&str]) -> String {
    home.error(args, 0)
}

fn sh(home: &Home, script: &str) {
    let mut command = home.program("sh");
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "t").env(format!("GIT_{role}_EMAIL"), "t@example.org");
    }
    let output = command.env("HABITUDE", habitude_tests::binary()).args(["-ec", script]).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
}
