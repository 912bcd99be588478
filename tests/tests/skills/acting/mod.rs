//! The right call at the right time, as the daemon gives it to a real runner.

mod automations;
mod calendar;
mod cases;
mod edits;
mod homes;
mod not_twice;
mod risk;
mod triggers;
mod upgrade;

use super::*;

/// The Tuesday after the samples' last day.
const TODAY: i64 = 316;

/// A home in Berlin whose runner notes what it gets.
fn house(day: i64) -> Home {
    let mut home = Home::on_day(day);
    home.zone = "Europe/Berlin".into();
    use_script(&home, "runner", "cat >> runs", "");
    home
}

fn fixture(name: &str) -> String {
    habitude_tests::workspace().join("tests/fixtures/acting").join(name).to_str().unwrap().into()
}

fn house_with(sample: &str) -> Home {
    let home = house(TODAY);
    home.text(&["ingest", &fixture(sample)]);
    home
}

/// A home with `sample`, whose only proposal is scheduled, and that skill's name.
fn scheduled(sample: &str) -> (Home, String) {
    let home = house_with(sample);
    let [name] = home.proposals().try_into().unwrap();
    home.text(&["learn", "approve", &name, "--schedule"]);
    (home, name)
}

fn schedule_all(home: &Home) {
    for proposal in proposals_of_kind(home, "task").iter().filter(|proposal| proposal["starts"] != json!([])) {
        home.text(&["learn", "approve", proposal["name"].as_str().unwrap(), "--schedule"]);
    }
}

fn minute_of(time: &str) -> i64 {
    time[..2].parse::<i64>().unwrap() * 60 + time[3..5].parse::<i64>().unwrap()
}

/// What the runner has got since it was last asked.
fn taken_runs(home: &Home) -> Vec<Value> {
    let runs = fs::read_to_string(home.path().join("runs")).unwrap_or_default();
    fs::write(home.path().join("runs"), "").unwrap();
    runs.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Runs the daemon at each scheduled time of `day`, and returns each step that the runner got, with its minute.
fn steps_on(home: &mut Home, day: i64) -> Vec<(i64, Value)> {
    let skills = home.json(&["skills"]);
    let starts = skills.as_array().unwrap().iter().flat_map(|skill| skill["starts"].as_array().unwrap());
    let minutes: std::collections::BTreeSet<i64> =
        starts.map(|start| minute_of(start["at"].as_str().unwrap())).collect();
    let mut steps = Vec::new();
    for minute in minutes {
        set_clock(home, day, minute);
        home.feed(&["daemon", "--once"], "");
        for run in taken_runs(home) {
            steps.extend(run["steps"].as_array().unwrap().iter().map(|step| (minute, step.clone())));
        }
    }
    steps
}

/// [`steps_on`], as the hour and the part of each step at `pointer`.
fn parts_on(home: &mut Home, day: i64, pointer: &str) -> Value {
    let part = |(minute, step): (i64, Value)| json!([(minute + 15) / 60, step.pointer(pointer)]);
    steps_on(home, day).into_iter().map(part).collect()
}

fn call(service: &str, entity: &str) -> Value {
    json!({"service": service, "data": {"entity_id": entity}})
}

fn act(day: i64, minute: i64, text: &str, action: Value) -> Value {
    json!({"timestamp": time(day, minute), "description": text, "action": action})
}

fn heat(day: i64, minute: i64, degrees: i64) -> Value {
    let action =
        json!({"service": "climate.set_temperature", "data": {"entity_id": "climate.hall", "temperature": degrees}});
    act(day, minute, &format!("set the thermostat to {degrees}"), action)
}

fn edit(home: &Home, shelf: &str, name: &str, old: &str, new: &str) {
    let text = document(home, shelf, name);
    assert!(text.contains(old), "no {old} in {text}");
    write_document(home, shelf, name, text.replace(old, new));
}

const ENTITY: &str = "/action/data/entity_id";
const DEGREES: &str = "/action/data/temperature";
