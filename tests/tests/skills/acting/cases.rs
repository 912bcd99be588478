//! Each time gets its own target and value, and nothing is proposed that can't work.

use habitude_tests::assert_valid_skill;

use super::*;

#[test]
fn each_lamp_is_switched_at_its_own_time() {
    for (sample, expected) in [
        ("lamps.jsonl", json!([[7, "light.lamp_1"], [19, "light.lamp_2"]])),
        ("logbook-lamps.json", json!([[10, "input_boolean.lamp_1"], [13, "input_boolean.lamp_2"]])),
    ] {
        let mut home = house_with(sample);
        schedule_all(&home);
        assert_eq!(parts_on(&mut home, TODAY, ENTITY), expected);
    }
}

#[test]
fn with_no_call_each_time_gets_its_own_words() {
    for home in [Some(house(42)), house(42).with_model()].iter_mut().flatten() {
        home.zone = "UTC".into();
        home.text(&["ingest", &fixture("lights-and-lamp.jsonl")]);
        home.ingest(
            &(14..42).flat_map(|day| [task(day, 300, "heat to 21"), task(day, 1350, "heat to 17")]).collect::<Vec<_>>(),
        );
        schedule_all(home);
        let (lights, lamp) = ("turn on the lounge lights", "turn on the lounge lamp");
        assert_eq!(
            parts_on(home, 42, "/wording"),
            json!([[5, "heat to 21"], [7, lights], [19, lamp], [22, "heat to 17"]])
        );
    }
}

#[test]
fn a_thermostat_is_one_skill_with_the_usual_value_at_each_time() {
    let mut home = house_with("thermostat.jsonl");
    home.ingest(&[heat(TODAY - 1, 380, 25)]);
    let [proposal] = proposals_of_kind(&home, "task").try_into().unwrap();
    let name = proposal["name"].as_str().unwrap();
    let shown = proposal["steps"].as_array().unwrap().iter();
    let shown: Value = shown.map(|step| json!([step["starts"][0]["at"], step.pointer(DEGREES)])).collect();
    assert_eq!(shown, json!([["06:15", 21], ["22:30", 17]]));
    for printed in [home.text(&["learn"]), home.text(&["learn", "view", name])] {
        assert!([":21}", ":17}"].iter().all(|value| printed.contains(value)), "{printed}");
    }
    set_clock(&mut home, TODAY, 300);
    assert_eq!(home.json(&["next"])["due"][0]["steps"][0].pointer(DEGREES).unwrap(), 21);
    home.text(&["learn", "approve", name, "--schedule"]);
    assert_valid_skill(&folder(&home, "user", name));
    assert_eq!(parts_on(&mut home, TODAY, DEGREES), json!([[6, 21], [22, 17]]));
}

#[test]
fn one_call_in_four_wordings_is_one_skill() {
    let (mut home, _) = scheduled("same-action.jsonl");
    assert_eq!(parts_on(&mut home, TODAY, ENTITY), json!([[8, "media_player.radio"]]));
}

#[test]
fn what_cannot_work_or_saves_nothing_is_not_proposed() {
    for (sample, why) in [("alarm-code.jsonl", "needs a secret"), ("failed.jsonl", "mostly fails")] {
        let home = house_with(sample);
        assert!(home.proposals().is_empty(), "{sample}");
        assert!(home.json(&["learn"])["missing"].as_str().unwrap().contains(why));
    }
    assert!(house_with("junk.jsonl").proposals().is_empty());
}

#[test]
fn a_redacted_call_is_not_sent_even_if_its_skill_is_asked_for() {
    let mut home = house_with("alarm-code.jsonl");
    let name = home.json(&["learn", "propose", home.patterns()[0]["id"].as_str().unwrap()])["name"].take();
    let approve = ["learn", "approve", name.as_str().unwrap(), "--schedule", "--accept-risk"];
    assert!(home.error(&approve, 1).contains("redacted secret"));
    set_clock(&mut home, TODAY, 400);
    assert_eq!(home.json(&["next"])["due"][0]["steps"][0]["action"], Value::Null);
}

#[test]
fn a_value_with_no_pattern_is_left_to_the_assistant() {
    let mut home = house(21);
    home.ingest(&(0..21).map(|day| heat(day, 420, 17 + day * day % 5)).collect::<Vec<_>>());
    assert!(home.text(&["learn"]).contains("its values vary"));
    schedule_all(&home);
    let [(_, step)] = steps_on(&mut home, 21).try_into().unwrap();
    assert_eq!(
        (&step["wording"], &step["action"], &step["varies"]),
        (&json!("set the thermostat to …"), &Value::Null, &json!(true))
    );
}

#[test]
fn a_command_has_the_arguments_of_its_time_and_a_call_no_old_request_id() {
    let mut home = house(21);
    let typed =
        |day, minute, line| json!({"timestamp": time(day, minute), "event_type": "command", "description": line});
    let feed = |day: i64| {
        act(day, 720, "feed the fish", json!({"device": "feeder", "op": "feed", "request_id": day, "ref": day * 7919}))
    };
    let events =
        (0..21).flat_map(|day| [typed(day, 420, "./blind.sh 100"), feed(day), typed(day, 1200, "./blind.sh 0")]);
    home.ingest(&events.collect::<Vec<_>>());
    schedule_all(&home);
    let steps: Vec<Value> =
        steps_on(&mut home, 21).into_iter().map(|(_, step)| json!([step["wording"], step["action"]])).collect();
    let fed = json!(["feed the fish", {"device": "feeder", "op": "feed"}]);
    assert_eq!(steps, [json!(["./blind.sh 100", null]), fed, json!(["./blind.sh 0", null])]);
}

#[test]
fn a_new_time_of_a_scheduled_skill_brings_its_own_value() {
    let mut home = house(21);
    home.ingest(&(0..21).map(|day| heat(day, 375, 21)).collect::<Vec<_>>());
    schedule_all(&home);
    home.ingest(&(21..42).map(|day| heat(day, 1350, 17)).collect::<Vec<_>>());
    set_clock(&mut home, 42, 0);
    let [adjustment] = proposals_of_kind(&home, "adjustment").try_into().unwrap();
    home.text(&["learn", "approve", adjustment["name"].as_str().unwrap()]);
    assert_eq!(parts_on(&mut home, 42, DEGREES), json!([[6, 21], [22, 17]]));
    assert!(home.proposals().is_empty());
}
