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

#[test]
fn arrivals_in_a_logbook_become_the_cue_of_what_follows_them() {
    let (home, mut entries) = (Home::default(), Vec::new());
    for day in 1..=28 {
        let mut add = |minute: u32, entity: &str, state: &str| {
            let when = format!("2026-02-{day:02}T{:02}:{:02}:{:02}Z", minute / 60, minute % 60, day * 7 % 60);
            entries.push(json!({"when": when, "entity_id": entity, "state": state, "context_user_id": "aa"}));
        };
        let arrival = 14 * 60 + day * 157 % 420;
        add(8 * 60 + day * 13 % 50, "person.anna", "not_home");
        add(arrival, "person.anna", "home");
        add(arrival + 1 + day % 5, "switch.heating", "on");
    }
    ingest_text(&home, "logbook.json", &json!(entries).to_string());
    let patterns = home.json(&["--now", "2026-03-01T06:00:00Z", "patterns"]);
    let cued: Vec<_> = patterns.as_array().unwrap().iter().filter(|pattern| !pattern["trigger"].is_null()).collect();
    assert_eq!(cued.len(), 1, "{patterns}");
    assert_eq!(cued[0]["description"], "Turn on heating");
    assert!(cued[0]["evidence"].as_str().unwrap().contains("person.anna home"), "{}", cued[0]);
}

#[test]
fn a_history_gives_the_changes_of_people_and_of_sensors_that_follow_them() {
    let state = |time: &str, state: &str| json!({"state": state, "last_changed": format!("2026-03-02T{time}:00Z")});
    let first = |entity: &str, class: &str, name: &str| json!({"entity_id": entity, "attributes": {"device_class": class}, "state": name, "last_changed": "2026-03-02T00:00:00Z"});
    let (opened, lost, back) = (state("07:00", "on"), state("08:00", "unavailable"), state("08:01", "off"));
    let history = json!([
        [first("binary_sensor.front", "door", "off"), opened, lost, back],
        [first("binary_sensor.remote", "battery", "off"), opened],
        [first("person.anna", "", "home"), state("07:01", "home"), state("07:30", "Work")],
    ]);
    let home = Home::default();
    ingest_text(&home, "history.json", &history.to_string());
    assert_eq!(outline(&home.events()), ["human state binary_sensor.front on", "human state person.anna Work"]);
}

#[test]
fn what_a_restart_finds_changed_in_the_recorder_is_neither_an_act_nor_a_cue() {
    let home = Home::default();
    let database = rusqlite::Connection::open(home.path().join("home-assistant_v2.db")).unwrap();
    database.execute_batch(&fs::read_to_string(fixture("hosts/recorder.sql")).unwrap()).unwrap();
    let restarted = "DELETE FROM states; ALTER TABLE states ADD old_state_id INTEGER;
        INSERT INTO states_meta VALUES (5, 'person.anna'), (6, 'media_player.radio');
        INSERT INTO states (state_id, old_state_id, metadata_id, state, last_updated_ts) VALUES
            (1, NULL, 2, 'off', 1772400000), (2, NULL, 2, 'on', 1772410000), (3, 2, 2, 'off', 1772420000),
            (4, NULL, 5, 'home', 1772400000), (5, NULL, 5, 'not_home', 1772410000), (6, 5, 5, 'home', 1772430000),
            (7, NULL, 6, 'off', 1772400000), (8, NULL, 6, 'buffering', 1772410000), (9, 8, 6, 'playing', 1772410002);";
    database.execute_batch(restarted).unwrap();
    home.json(&["ingest", "home-assistant_v2.db"]);
    assert_eq!(descriptions(&home), ["Turn off desk light", "person.anna home"]);
}

#[test]
fn each_user_of_a_home_gets_its_cues() {
    let entries = json!([
        entry("06:00:00", "light.hall", "on", Some("aa")),
        entry("07:00:00", "light.hall", "off", Some("aa")),
        entry("17:00:00", "person.ben", "home", None),
        entry("17:01:00", "light.hall", "on", Some("bb")),
    ]);
    let home = Home::default();
    fs::write(home.path().join("logbook.json"), entries.to_string()).unwrap();
    let totals = home.json(&["ingest", "logbook.json"]);
    let other = totals["users"].as_object().unwrap().keys().next().unwrap();
    let theirs = outline(&home.json_lines(&["--user", other, "events"], &[]));
    assert_eq!(theirs, ["human state person.ben home", "human integration Turn on hall light"]);
    assert_eq!(descriptions(&home), ["Turn on hall light", "Turn off hall light", "person.ben home"]);
}
