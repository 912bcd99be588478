//! Home Assistant: its database, its users, and states that are no acts.

use super::*;

fn entry(time: &str, entity: &str, state: &str, user: Option<&str>) -> Value {
    json!({"when": format!("2026-03-02T{time}Z"), "entity_id": entity, "state": state, "context_user_id": user})
}

#[test]
fn the_recorder_gives_values_names_and_users() {
    let home = Home::default();
    let database = rusqlite::Connection::open(home.path().join("home-assistant_v2.db")).unwrap();
    database.execute_batch(&fs::read_to_string(fixture("hosts/recorder.sql")).unwrap()).unwrap();
    let totals = home.json(&["ingest", "home-assistant_v2.db"]);
    let events = home.events();
    let expected = [
        "human integration Set Hall to 21 degrees",
        "human integration Set blind to 40 percent",
        "human integration Turn on Desk light to 30 percent",
        "automation integration Set Hall to 17 degrees",
    ];
    assert_eq!(outline(&events), expected);
    assert_eq!(
        events[0]["action"],
        json!({"service": "climate.set_temperature", "data": {"entity_id": "climate.trv_01", "temperature": 21}})
    );
    assert_eq!(events[1]["action"]["data"], json!({"entity_id": "cover.blind", "position": 40}));
    let other = totals["users"].as_object().unwrap().keys().next().unwrap();
    assert_eq!(outline(&home.json_lines(&["--user", other, "events"], &[])), ["human integration Turn off Desk light"]);
}

#[test]
fn a_thermostats_settings_are_read_from_the_history_too() {
    let home = Home::default();
    let table = "entity_id,state,last_changed,current_temperature,temperature\nclimate.hall,heat,2026-03-02T00:00:00Z,16,17\n\
        climate.hall,heat,2026-03-02T06:15:00Z,16,21\nclimate.hall,heat,2026-03-02T07:00:00Z,19,21.0\n";
    ingest_text(&home, "history.csv", table);
    assert_eq!(descriptions(&home), ["Set hall to 21 degrees"]);
}

#[test]
fn a_timer_with_a_persons_token_and_a_scripts_effects_are_automations() {
    let actors = |name: &str, entity: &str| {
        let events = imported(name).events();
        let own = events.iter().filter(|event| event["action"]["data"]["entity_id"] == entity);
        own.map(|event| event["actor"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(actors("hosts/logbook-node-red.json", "light.porch"), ["automation"; 56]);
    assert_eq!(actors("hosts/logbook-script.json", "light.bed_light"), ["automation"; 10]);
    assert_eq!(actors("hosts/logbook-script.json", "script.goodnight"), ["human"; 10]);
}

#[test]
fn a_blind_that_stops_part_way_is_one_act_with_no_call_to_close_it() {
    let events = imported("hosts/history-blind.json").events();
    assert_eq!(events.len(), 21);
    assert!(
        events
            .iter()
            .all(|event| event["description"].as_str().unwrap().ends_with("part-way") && event["action"].is_null())
    );
}

#[test]
fn states_in_passing_are_no_acts_and_pass_their_cause_on() {
    let (home, player, alarm) = (Home::default(), "media_player.radio", "alarm_control_panel.house");
    let mut arming = entry("22:00:00", alarm, "arming", None);
    arming["context_event_type"] = json!("automation_triggered");
    home.ingest(&[
        entry("07:00:00", player, "buffering", Some("a")),
        entry("07:00:02", player, "playing", None),
        entry("07:03:00", player, "buffering", None),
        entry("07:03:01", player, "playing", None),
        entry("07:07:00", player, "idle", None),
        entry("07:07:02", player, "playing", None),
        arming,
        entry("22:01:00", alarm, "armed_night", None),
    ]);
    assert_eq!(outline(&home.events()), ["human integration Play radio", "automation integration Arm (night) house"]);
}

#[test]
fn two_users_of_one_device_stay_apart_in_an_export_that_has_only_the_second() {
    let home = Home::default();
    let kettle = |time, state, user| entry(time, "switch.kettle", state, Some(user));
    home.ingest(&[kettle("06:00:07", "on", "a"), kettle("06:05:09", "off", "a"), kettle("09:00:03", "on", "b")]);
    let totals = home.ingest(&[kettle("15:00:03", "on", "b")]);
    assert_eq!((home.events().len(), totals["users"].as_object().unwrap().len()), (2, 1));
}
