//! A skill's life after its proposal, through the binary and in virtual time.

mod acting;
mod approval;
mod daemon;
mod deeds;
mod evaluators;
mod exact;
mod feedback;
mod hostile;
mod junk;
mod pitfalls;
mod planner;
mod registry;
mod selector;

use std::{fs, path::PathBuf};

use habitude_tests::{Home, task, time};
use serde_json::{Value, json};

const PORCH: &str = "turn on the porch light";

/// Day 21 of a person who has asked for the porch light every weekday at about 07:00, and the
/// name of the proposal for it.
fn porch_habit() -> (Home, String) {
    let home = Home::on_day(21);
    let asked = |day: i64| {
        let mut event = task(day, 418 + day % 5, PORCH);
        event["action"] = json!({"light": "porch", "state": "on"});
        event
    };
    home.ingest(&(0..21).filter(|day| day % 7 < 5).map(asked).collect::<Vec<_>>());
    let [name] = home.proposals().try_into().unwrap();
    (home, name)
}

/// A home that has imported one of the agents' samples, as of the evening of their last day.
fn with_sample(name: &str) -> Home {
    let home = Home::on_day(32);
    home.text(&["ingest", sample(name).to_str().unwrap()]);
    home
}

fn sample(name: &str) -> PathBuf {
    habitude_tests::workspace().join("tests/fixtures/agents").join(name)
}

/// One session in `/src/shop`: a request and the lines that the agent ran. One that starts with `!` failed.
fn session(day: i64, request: &str, lines: &[&str]) -> Vec<Value> {
    let calls = lines.iter().map(|line| {
        let outcome = if line.starts_with('!') { "failed" } else { "completed" };
        json!({"event_type": "tool", "description": "Bash", "actor": "agent", "outcome": outcome, "action": {"command": line.trim_start_matches('!')}})
    });
    let mut events: Vec<Value> =
        [json!({"event_type": "message", "description": request})].into_iter().chain(calls).collect();
    for (minute, event) in (day * 317 % 1200..).zip(&mut events) {
        (event["timestamp"], event["session"], event["project"]) =
            (json!(time(day, minute)), json!(format!("s{day}")), json!("/src/shop"));
    }
    events
}

fn set_clock(home: &mut Home, day: i64, minute: i64) {
    home.now = Some(time(day, minute));
}

fn folder(home: &Home, shelf: &str, name: &str) -> PathBuf {
    home.data_dir().join("skills").join(shelf).join(name)
}

fn document(home: &Home, shelf: &str, name: &str) -> String {
    fs::read_to_string(folder(home, shelf, name).join("SKILL.md")).unwrap()
}

fn write_document(home: &Home, shelf: &str, name: &str, text: impl AsRef<[u8]>) {
    fs::create_dir_all(folder(home, shelf, name)).unwrap();
    fs::write(folder(home, shelf, name).join("SKILL.md"), text).unwrap();
}

fn write_skill(home: &Home, name: &str, description: &str) {
    write_document(
        home,
        "user",
        name,
        format!("---\nname: {name}\ndescription: {}\n---\nDo it.\n", json!(description)),
    );
}

/// Makes `script` the `runner` or `planner`. It runs in the home folder; `more` adds settings.
fn use_script(home: &Home, table: &str, script: &str, more: &str) {
    home.write_config(&format!("[{table}]\ncommand = {}\n{more}\n", json!(["sh", "-c", script, table])));
}

/// What one `daemon --once` at that time reports, without its mining.
fn tick(home: &mut Home, day: i64, minute: i64) -> Vec<Value> {
    set_clock(home, day, minute);
    let output = home.feed(&["--json", "daemon", "--once"], "");
    let mut reports: Vec<Value> =
        String::from_utf8_lossy(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let has_failed = reports.iter().any(|report| report["outcome"] == "failed");
    assert_eq!(output.status.code(), Some(has_failed.into()), "{}", String::from_utf8_lossy(&output.stderr));
    reports.retain(|report| report["event"] != "mined");
    reports
}

fn proposals_of_kind(home: &Home, kind: &str) -> Vec<Value> {
    let mut proposals = home.json(&["learn"])["proposals"].as_array().unwrap().clone();
    proposals.retain(|proposal| proposal["kind"] == kind);
    proposals
}

fn skill_use(day: i64, minute: i64, name: &str, score: f64) -> Value {
    json!({"timestamp": time(day, minute), "event_type": "skill_use", "description": format!("{name} executed"), "score": score})
}
