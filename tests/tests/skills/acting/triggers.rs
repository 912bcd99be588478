//! Habits that follow a state or another act.

use std::{
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use super::*;

const HOME: &str = "person.anna home";

fn state(day: i64, minute: i64, text: &str) -> Value {
    json!({"timestamp": time(day, minute), "event_type": "state", "description": text})
}

fn arrival(day: i64) -> i64 {
    840 + day * 137 % 400
}

/// Four weeks in which the thermostat is set to 21 after `cue` in the afternoon, and to 17 at 23:00.
fn arrivals(cue: impl Fn(i64, i64) -> Value) -> Home {
    let home = house(28);
    let day = |day: i64| [cue(day, arrival(day)), heat(day, arrival(day) + 2 + day % 6, 21), heat(day, 1380, 17)];
    home.ingest(&(0..28).flat_map(day).collect::<Vec<_>>());
    home
}

fn scheduled_arrivals() -> Home {
    let home = arrivals(|day, minute| state(day, minute, HOME));
    home.proposals().iter().for_each(|name| drop(home.text(&["learn", "approve", name, "--schedule"])));
    home
}

fn triggers(home: &Home) -> Vec<Value> {
    home.patterns().into_iter().filter(|pattern| !pattern["trigger"].is_null()).collect()
}

/// What the runner is told to set, if the daemon looks a minute after `event`.
fn answer_to(home: &mut Home, day: i64, minute: i64, event: Value) -> Vec<Value> {
    home.ingest(&[event]);
    tick(home, day, minute + 1);
    tick(home, day, minute + 2);
    taken_runs(home).iter().map(|run| run["steps"][0].pointer(DEGREES).cloned().unwrap_or_default()).collect()
}

#[test]
fn a_state_sets_a_habit_off_and_is_none_itself() {
    let mut home = arrivals(|day, minute| state(day, minute, HOME));
    let [found] = triggers(&home).try_into().unwrap();
    let events = home.events();
    assert_eq!([&found["trigger"]["after"], &found["tasks"][0]], [&events[0]["task"], &events[1]["task"]]);
    assert_eq!((&found["trigger"]["within_minutes"], &found["trigger"]["between"]), (&json!(10), &Value::Null));
    assert_eq!(found["evidence"], "After \"person.anna home\": 28 of the last 28 times, within 10 minutes");
    assert!(home.patterns().iter().all(|pattern| pattern["description"] != HOME));
    home.ingest(&[state(28, 700, HOME)]);
    set_clock(&mut home, 28, 703);
    let due = home.json(&["next"])["due"].take();
    assert_eq!((&due[0]["trigger"], due[0]["steps"][0].pointer(DEGREES).unwrap()), (&found["trigger"], &json!(21)));
}

#[test]
fn it_fires_once_with_its_own_value_and_only_for_a_fresh_cue() {
    let mut home = scheduled_arrivals();
    assert_eq!(answer_to(&mut home, 28, 900, state(28, 900, "Person.Anna  home")), [21]);
    for (minute, event) in
        [(904, state(28, 904, HOME)), (1000, state(28, 960, HOME)), (1100, state(28, 1100, "person.bo home"))]
    {
        assert!(answer_to(&mut home, 28, minute, event).is_empty(), "{minute}");
    }
    assert_eq!(answer_to(&mut home, 28, 1200, state(28, 1200, HOME)), [21]);
    assert_eq!(answer_to(&mut home, 28, 1379, state(28, 1379, "door.hall open")), [17]);
    assert!(home.proposals().is_empty());
}

#[test]
fn an_act_as_the_cue_is_told_once_and_can_be_limited_at_approval() {
    let unlock = |day, minute| act(day, minute, "I am back", call("light.turn_on", "light.hall"));
    let mut home = arrivals(unlock);
    assert!(triggers(&home).len() == 1 && home.patterns().iter().all(|pattern| pattern["kind"] != "workflow"));
    let proposals = proposals_of_kind(&home, "task");
    let name =
        proposals.iter().find(|proposal| proposal["when"]["kind"] == "trigger").unwrap()["name"].as_str().unwrap();
    home.text(&["learn", "approve", name, "--schedule", "--when", "after \"I am back\", 14:00 to 20:00"]);
    assert!(answer_to(&mut home, 28, 600, unlock(28, 600)).is_empty());
    assert_eq!(answer_to(&mut home, 28, 900, act(28, 900, "Licht an", call("light.turn_on", "light.hall"))), [21]);
}

#[test]
fn a_band_of_the_day_is_found_and_a_clock_is_no_cue() {
    let home = house(28);
    let day = |day: i64| {
        let (morning, evening) = (420 + day * 53 % 200, 1140 + day * 71 % 170);
        let doors = [
            state(day, morning, "door.front open"),
            state(day, evening, "door.front open"),
            state(day, 720, "sun.noon on"),
        ];
        doors.into_iter().chain([task(day, evening + 3, "turn on the hall light"), task(day, 725, "read me the news")])
    };
    home.ingest(&(0..28).flat_map(day).collect::<Vec<_>>());
    let [found] = triggers(&home).try_into().unwrap();
    assert_eq!(found["description"], "turn on the hall light");
    assert_eq!(found["trigger"]["between"], json!({"start": "19:00", "minutes": 180}));
}

#[test]
fn a_run_sets_no_trigger_off() {
    let mut home = scheduled_arrivals();
    write_skill(&home, "echo", "Answers the thermostat");
    home.text(&["skills", "schedule", "echo", "--when", "after climate.hall heat"]);
    assert_eq!(answer_to(&mut home, 28, 900, state(28, 900, HOME)), [21]);
    assert!(answer_to(&mut home, 28, 902, state(28, 902, "climate.hall heat")).is_empty());
    set_clock(&mut home, 28, 1000);
    assert!(
        home.command(&["record", HOME, "--type", "state"])
            .env("HABITUDE_UNATTENDED", "1")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(tick(&mut home, 28, 1001).is_empty());
    assert_eq!(answer_to(&mut home, 28, 1100, state(28, 1100, "climate.hall heat")), [Value::Null]);
}

#[test]
fn a_flood_of_states_costs_no_habit() {
    let home = arrivals(|day, minute| state(day, minute, HOME));
    let ids = |home: &Home| home.patterns().iter().map(|pattern| pattern["id"].clone()).collect::<Vec<_>>();
    let before = ids(&home);
    let flood = (0..28 * 700).map(|number| state(number / 700, number % 700 * 2, &format!("beacon.b{number} seen")));
    home.ingest(&flood.collect::<Vec<_>>());
    assert_eq!((ids(&home), triggers(&home).len()), (before, 1));
}

#[test]
fn forgetting_the_cue_drops_its_schedule() {
    let home = scheduled_arrivals();
    home.text(&["forget", "anna", "--yes"]);
    assert!(
        home.json(&["skills"])
            .as_array()
            .unwrap()
            .iter()
            .all(|skill| skill["when"].is_null() || skill["timing"] == "unscheduled")
    );
}

/// The daemon's clock starts on the minute, so within that minute only the event itself can wake it.
#[cfg(target_os = "linux")]
#[test]
fn the_daemon_is_woken_by_the_event() {
    let mut home = scheduled_arrivals();
    set_clock(&mut home, 28, 900);
    let mut daemon = home.command(&["--json", "daemon"]).stdout(Stdio::piped()).spawn().unwrap();
    let (started, mut reports) =
        (Instant::now(), std::io::BufRead::lines(std::io::BufReader::new(daemon.stdout.take().unwrap())));
    assert!(reports.next().unwrap().unwrap().contains("mined"));
    thread::sleep(Duration::from_secs(1));
    home.text(&["record", HOME, "--type", "state"]);
    let report = reports.next().unwrap().unwrap();
    daemon.kill().and_then(|()| daemon.wait()).unwrap();
    assert!(report.contains("completed") && started.elapsed() < Duration::from_secs(59), "{report}");
}
