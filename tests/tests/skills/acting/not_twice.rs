//! What the person does around a run, and what comes back of the run itself.

use super::*;

const WATERING: i64 = 495;

fn water(day: i64, minute: i64, text: &str, service: &str) -> Value {
    act(day, minute, text, call(service, "switch.pump"))
}

#[test]
fn a_slot_that_was_just_done_by_hand_is_skipped_and_reported() {
    let (mut home, name) = scheduled("pump.jsonl");
    let mut failed = water(TODAY + 3, WATERING - 10, "water the plants", "switch.turn_on");
    failed["outcome"] = json!("failed");
    let by_hand = [
        (water(TODAY, WATERING - 10, "Pumpe an", "switch.turn_on"), "skipped"),
        (task(TODAY + 1, WATERING - 10, "Please water the plants"), "skipped"),
        (act(TODAY + 2, WATERING - 10, "water the plants", call("switch.turn_on", "switch.pump_2")), "run"),
        (failed, "run"),
        (water(TODAY + 4, WATERING - 180, "water the plants", "switch.turn_on"), "run"),
        (skill_use(TODAY + 5, WATERING - 10, &name, 1.0), "skipped"),
    ];
    for (day, (event, expected)) in (TODAY..).zip(by_hand) {
        home.ingest(&[event]);
        assert_eq!(tick(&mut home, day, WATERING)[0]["event"], expected, "day {day}");
        assert!(tick(&mut home, day, WATERING + 1).is_empty());
        assert_eq!(taken_runs(&home).len(), usize::from(expected == "run"));
    }
}

#[test]
fn a_runs_own_calls_come_back_neither_as_a_habit_nor_as_the_person() {
    let (mut home, _) = scheduled("pump.jsonl");
    let samples = |home: &Home| home.patterns()[0]["samples"].clone();
    let before = samples(&home);
    let mut logbook = Vec::new();
    for day in TODAY..TODAY + 4 {
        assert_eq!(tick(&mut home, day, WATERING)[0]["outcome"], "completed");
        let when = time(day, WATERING).replace(":15:00", ":15:02");
        logbook.push(json!({"when": when, "entity_id": "switch.pump", "state": "on", "context_user_id": "token"}));
    }
    set_clock(&mut home, TODAY + 3, 600);
    assert!(home.feed(&["ingest", "-"], json!(logbook).to_string()).status.success());
    let echoes: Vec<Value> = home.events().into_iter().filter(|event| event["channel"] == "home-assistant").collect();
    assert!(echoes.len() == 4 && echoes.iter().all(|event| event["actor"] == "automation" && event["task"].is_null()));
    assert_eq!((samples(&home), home.ingest(&home.events())["stored"].take()), (before, json!(0)));
}

/// The adjustments after `days` of runs, each of which the person `answers`.
fn after_runs(home: &mut Home, days: i64, answers: impl Fn(i64) -> Vec<Value>) -> Vec<Value> {
    for day in TODAY..TODAY + days {
        tick(home, day, WATERING);
        home.json_lines(&["ingest", "-"], &[answers(day), vec![task(day, 1, "hello")]].concat());
    }
    taken_runs(home);
    set_clock(home, TODAY + days, 0);
    proposals_of_kind(home, "adjustment")
}

fn stop(day: i64) -> Value {
    water(day, WATERING + 3, "stop the pump", "switch.turn_off")
}

#[test]
fn a_run_that_keeps_being_undone_is_paused_or_moved() {
    let (mut home, _) = scheduled("pump.jsonl");
    let [pause] = after_runs(&mut home, 4, |day| vec![stop(day)]).try_into().unwrap();
    assert!(pause["summary"].as_str().unwrap().contains("You undid 4 of its last 4 runs"), "{pause}");
    assert_eq!(home.json(&["learn", "approve", pause["name"].as_str().unwrap()])["timing"], "paused");

    let (mut home, _) = scheduled("pump.jsonl");
    let later = |day: i64| vec![stop(day), water(day, 660 + day % 3, "water the plants", "switch.turn_on")];
    let [moved] = after_runs(&mut home, 4, later).try_into().unwrap();
    home.text(&["learn", "approve", moved["name"].as_str().unwrap()]);
    assert_eq!(parts_on(&mut home, TODAY + 4, ENTITY), json!([[11, "switch.pump"]]));
}

#[test]
fn only_the_days_on_which_it_is_undone_are_given_up() {
    let (mut home, _) = scheduled("pump.jsonl");
    let [adjustment] =
        after_runs(&mut home, 14, |day| (day % 7 >= 5).then(|| stop(day)).into_iter().collect()).try_into().unwrap();
    assert_eq!(adjustment["starts"], json!([{"days": [1, 2, 3, 4, 5], "at": "08:15"}]));
}

#[test]
fn switching_off_as_one_always_did_undoes_nothing() {
    let (mut home, _) = scheduled("pump.jsonl");
    home.ingest(
        &(TODAY - 14..TODAY)
            .map(|day| water(day, WATERING + 6, "stop the pump", "switch.turn_off"))
            .collect::<Vec<_>>(),
    );
    assert_eq!(after_runs(&mut home, 4, |day| vec![stop(day)]), [] as [Value; 0]);
}
