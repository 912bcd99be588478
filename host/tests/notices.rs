//! A host is told what matters, once, and knows when to wake.

use std::{fs, thread, time::Duration};

use habitude_host::{Habitude, Options, Stop};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Far longer than a wake-up takes, and far shorter than the time to the next slot.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(50));

fn open(home: &TempDir, now: &str) -> Habitude {
    let options = Options::new().data_dir(home.path().join("data")).model_dir(home.path().join("no-model"));
    options.zone("Europe/Berlin").unwrap().now(&format!("2026-03-{now}")).unwrap().open().unwrap()
}

fn call(habitude: &mut Habitude, name: &str, arguments: Value) -> Value {
    serde_json::from_str(&habitude.call(name, &arguments.to_string()).unwrap()).unwrap()
}

/// Until 27 March, `user` waters the plants at 09:00, and turns the heating on after coming home.
fn live(home: &TempDir, user: Option<&str>) {
    let mut habitude = open(home, "28T00:00");
    for day in 1..28 {
        let at = |minute: i32| format!("2026-03-{day:02}T{:02}:{:02}", minute / 60, minute % 60);
        let arrival = 840 + day * 137 % 400;
        for mut event in [
            json!({"timestamp": at(540 + day % 5), "description": "water the plants", "action": {"call": "water"}}),
            json!({"timestamp": at(arrival), "event_type": "state", "description": "person.anna home"}),
            json!({"timestamp": at(arrival + 3), "description": "turn on the heating", "action": {"call": "heat"}}),
        ] {
            event["user"] = user.into();
            call(&mut habitude, "record", event);
        }
    }
}

fn lived_in() -> TempDir {
    let home = TempDir::new().unwrap();
    live(&home, None);
    home
}

fn schedule_all(home: &TempDir) {
    let mut habitude = open(home, "28T00:00");
    for proposal in call(&mut habitude, "review", json!({}))["proposals"].as_array().unwrap() {
        call(&mut habitude, "approve", json!({"name": proposal["name"], "schedule": true}));
    }
}

/// The notices up to the first poll after which it would sleep, and when it would wake.
fn told(habitude: &mut Habitude, run_skills: bool) -> (Vec<Value>, String) {
    let mut notices = Vec::new();
    loop {
        let found = habitude.poll(run_skills).unwrap();
        notices.extend(found.notices.iter().map(|notice| json!(notice)));
        if !found.sleep(Some(Duration::from_millis(300)), &Stop::new().unwrap()) {
            return (notices, habitude_host::time::format(found.wake_at));
        }
    }
}

fn kinds(notices: &[Value]) -> Vec<&str> {
    notices.iter().map(|notice| notice["notice"].as_str().unwrap()).collect()
}

#[test]
fn proposals_and_slots_are_told_once_and_it_wakes_at_each_edge() {
    let home = lived_in();
    let mut early = open(&home, "28T06:00");
    let (notices, opens) = told(&mut early, false);
    assert_eq!(kinds(&notices), ["proposal", "proposal"]);
    assert_eq!(told(&mut early, false), (vec![], opens.clone()));

    let mut on_time = open(&home, &opens[8..]);
    let (notices, closes) = told(&mut on_time, false);
    assert_eq!(kinds(&notices), ["proposal", "proposal", "opened"]);
    assert_eq!([&notices[2]["slot"]["opens"], &notices[2]["slot"]["closes"]], [&opens, &closes]);
    call(&mut on_time, "record", json!({"description": "read me the news"}));
    assert_eq!(told(&mut on_time, false).0, [] as [Value; 0]);

    let (notices, tomorrow) = told(&mut open(&home, &closes[8..]), false);
    assert_eq!((kinds(&notices)[2], &notices[2]["slot"]["description"]), ("missed", &json!("water the plants")));
    // The clocks go forward in between.
    assert_eq!(tomorrow, format!("2026-03-29{}+02:00", &opens[10..19]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_cue_from_another_process_wakes_it_even_for_a_user_who_came_later() {
    let home = TempDir::new().unwrap();
    let (mut host, stop) = (open(&home, "28T15:00"), Stop::new().unwrap());
    let asleep = host.poll(false).unwrap();
    live(&home, Some("anna"));
    assert!(asleep.sleep(PATIENCE, &stop));
    assert_eq!(kinds(&told(&mut host, false).0), ["proposal", "proposal", "missed"]);

    let asleep = host.poll(false).unwrap();
    thread::scope(|scope| {
        let cue = json!({"user": "anna", "event_type": "state", "description": "person.anna home"});
        scope.spawn(|| call(&mut open(&home, "28T15:00"), "record", cue));
        assert!(asleep.sleep(PATIENCE, &stop));
    });
    let [notice] = told(&mut host, false).0.try_into().unwrap();
    assert_eq!([&notice["notice"], &notice["user"]], ["trigger", "anna"]);
    assert_eq!(notice["slot"]["steps"][0]["action"], json!({"call": "heat"}));
}

#[test]
fn a_run_goes_to_one_host_that_asked_for_it_and_is_stored_when_it_ends() {
    let home = lived_in();
    schedule_all(&home);
    let (nothing, due) = told(&mut open(&home, "28T06:00"), true);
    assert_eq!((nothing, due.as_str()), (vec![], "2026-03-28T09:00:00+01:00"));

    let (mut runner, mut other) = (open(&home, "28T09:00"), open(&home, "28T09:00"));
    assert_eq!(told(&mut other, false).0, [] as [Value; 0]);
    let [run] = told(&mut runner, true).0.try_into().unwrap();
    assert_eq!(run["skill"]["steps"][0]["action"], json!({"call": "water"}));
    assert_eq!(told(&mut other, true).0, [] as [Value; 0]);

    let ending = json!({"id": run["id"], "outcome": "failed", "detail": "the tank is empty"});
    call(&mut runner, "finish_run", ending.clone());
    assert!(runner.call("finish_run", &ending.to_string()).is_err());
    assert!(runner.status(false).unwrap().problems[0].ends_with("failed: the tank is empty"));

    let late = told(&mut open(&home, "29T12:00"), true).0;
    assert_eq!((&late[0]["notice"], &late[0]["done_by_hand"]), (&json!("skipped"), &json!(false)));
}

#[test]
fn a_run_whose_host_is_gone_is_told_once() {
    let home = lived_in();
    schedule_all(&home);
    let mut runner = open(&home, "28T09:00");
    assert_eq!(kinds(&told(&mut runner, true).0), ["run"]);
    call(&mut runner, "record", json!({"description": "read me the news"}));
    assert_eq!(told(&mut runner, true).0, [] as [Value; 0]);
    assert_eq!(told(&mut open(&home, "28T09:01"), true).0, [] as [Value; 0]);

    drop(runner);
    let [notice] = told(&mut open(&home, "28T09:02"), true).0.try_into().unwrap();
    assert!(notice["message"].as_str().unwrap().contains("interrupted in its run of 2026-03-28T09:00"), "{notice}");
    assert_eq!(told(&mut open(&home, "28T09:03"), true).0, [] as [Value; 0]);
    assert_eq!(open(&home, "28T09:03").status(false).unwrap().problems, [notice["message"].as_str().unwrap()]);
}

#[test]
fn it_wakes_for_a_run_that_was_done_by_hand_and_says_so() {
    let home = lived_in();
    schedule_all(&home);
    let mut early = open(&home, "28T08:40");
    call(&mut early, "record", json!({"description": "water the plants", "action": {"call": "water"}}));
    let due = told(&mut early, true).1;
    let [notice] = told(&mut open(&home, &due[8..]), true).0.try_into().unwrap();
    assert_eq!((&notice["due"], &notice["done_by_hand"]), (&json!(due), &json!(true)));
}

#[test]
fn one_members_trouble_is_told_once_and_holds_up_nobody() {
    let home = lived_in();
    fs::create_dir_all(home.path().join("data/users/ben")).unwrap();
    fs::write(home.path().join("data/users/ben/config.toml"), "nonsense").unwrap();
    let mut host = open(&home, "28T06:00");
    let (notices, again) = told(&mut host, false);
    assert_eq!((kinds(&notices), &notices[2]["user"]), (vec!["proposal", "proposal", "problem"], &json!("ben")));
    assert!(again.starts_with("2026-03-28T06:01"), "{again}");
    call(&mut host, "record", json!({"description": "read me the news"}));
    assert_eq!(told(&mut host, false).0, [] as [Value; 0]);
}
