//! Acts that come with an action.

use habitude_tests::{Home, task, workspace};
use serde_json::{Value, json};

use crate::{DAYS, done, homes, job_of, jobs_where, live, sizes};

fn switch_on(entity: &str) -> Value {
    json!({"service": "light.turn_on", "data": {"entity_id": entity}})
}

#[test]
fn each_case_has_its_jobs() {
    for (file, expected) in [
        ("lamps.jsonl", &[14, 14][..]),
        ("logbook-lamps.json", &[9, 9]),
        ("lights-and-lamp.jsonl", &[28, 28]),
        ("same-action.jsonl", &[28]),
        ("thermostat.jsonl", &[28]),
    ] {
        for mut home in homes() {
            (home.now, home.zone) = (Some("2026-12-29T05:00:00".into()), "Europe/Berlin".into());
            home.text(&["ingest", workspace().join("tests/fixtures/acting").join(file).to_str().unwrap()]);
            assert_eq!(sizes(&home), expected, "{file}");
        }
    }
}

#[test]
fn the_same_words_for_two_targets_are_two_jobs_with_their_own_decisions() {
    let home = Home::on_day(DAYS);
    live(&home, |day| {
        [(420, "hall"), (1140, "den")].map(|(minute, at)| done(day, minute, "turn on the light", switch_on(at)))
    });
    assert_eq!(sizes(&home), [21, 21]);
    home.text(&["learn", "approve", &home.proposals()[0], "--no-schedule"]);
    assert_eq!(home.proposals().len(), 1);

    let waiting = home.json(&["learn"])["proposals"][0]["pattern"].as_str().unwrap().to_owned();
    home.text(&["deny", &waiting]);
    let habits = home.patterns().into_iter().filter(|pattern| pattern["kind"] == "recurring");
    assert_eq!(habits.map(|pattern| pattern["status"].clone()).collect::<Vec<_>>(), ["approved"]);
    assert_eq!(home.json(&["forget", "--pattern", &waiting, "--yes"])["events"], 21);
    assert_eq!(sizes(&home), [21]);
}

#[test]
fn one_deed_is_one_job_in_any_language_and_from_a_button() {
    let home = Home::on_day(DAYS);
    let wordings = ["porch light on", "Licht auf der Veranda", "打开门廊的灯", "button 3 pressed"];
    live(&home, |day| {
        let mut event = done(day, 1140, wordings[day as usize % 4], switch_on("porch"));
        event["event_type"] = json!(if day % 4 == 3 { "integration" } else { "task" });
        [event]
    });
    assert_eq!((sizes(&home), home.proposals().len()), (vec![21], 1));
}

#[test]
fn a_field_that_is_new_at_each_call_splits_nothing_however_the_log_arrives() {
    let event = |day: i64, gizmo: i64| {
        done(day, 400 * gizmo, "wake the gizmo", json!({"op": "wake", "gizmo": gizmo, "zz": format!("q{day}-{gizmo}")}))
    };
    let (at_once, by_day) = (Home::on_day(DAYS), Home::on_day(DAYS));
    live(&at_once, |day| [event(day, 1), event(day, 2)]);
    for day in 0..DAYS {
        by_day.ingest(&[event(day, 1), event(day, 2)]);
    }
    assert_eq!(sizes(&at_once), [21, 21]);
    assert_eq!(jobs_where(&at_once, |event| event["action"]["gizmo"] == 1).len(), 1);
    assert_eq!(by_day.json(&["jobs"]), at_once.json(&["jobs"]));
}

#[test]
fn an_act_with_no_action_joins_the_one_deed_of_its_words() {
    for home in homes() {
        live(&home, |day| {
            let action = if day >= 7 && day % 2 == 0 { switch_on("porch") } else { Value::Null };
            [done(day, 1140, if day == 15 { "porch lights on" } else { "turn on the porch light" }, action)]
        });
        assert_eq!(sizes(&home), [21]);
        home.ingest(&[task(20, 1200, "turn on the porch lamp")]);
        assert_ne!(job_of(&home, "turn on the porch lamp"), job_of(&home, "porch lights on"));
    }
}

#[test]
fn words_that_have_asked_for_two_deeds_lead_to_neither() {
    let home = Home::on_day(DAYS);
    let actions = [(400, switch_on("hall")), (800, switch_on("den")), (1200, Value::Null)];
    live(&home, |day| actions.clone().map(|(minute, action)| done(day, minute, "lights on", action)));
    assert_eq!(sizes(&home), [21; 3]);
}
