//! Skills that the first release approved and scheduled.
//!
//! That version wrote each `.backup` fixture, after it had imported the sample of that name and scheduled its proposals.

use super::*;

fn upgraded(sample: &str) -> (Home, String) {
    let home = house(TODAY);
    home.text(&["restore", &fixture(&format!("{sample}.backup"))]);
    let name = home.json(&["skills"])[0]["name"].as_str().unwrap().into();
    (home, name)
}

fn approve_adjustment(home: &Home) {
    let [adjustment] = proposals_of_kind(home, "adjustment").try_into().unwrap();
    home.text(&["learn", "approve", adjustment["name"].as_str().unwrap()]);
}

#[test]
fn a_skill_that_mixes_lamps_is_flagged_and_gives_up_the_other_lamps_time() {
    let (mut home, _) = upgraded("lamps");
    home.proposals();
    assert!(home.json(&["skills"])[0]["problem"].as_str().unwrap().contains("mixes two targets"));
    assert_eq!(steps_on(&mut home, TODAY).len(), 2);
    approve_adjustment(&home);
    schedule_all(&home);
    assert_eq!(parts_on(&mut home, TODAY + 1, ENTITY), json!([[7, "light.lamp_1"], [19, "light.lamp_2"]]));
    assert!(home.proposals().is_empty());
}

#[test]
fn a_skill_with_one_value_for_two_times_is_adjusted_or_can_be_edited() {
    let (mut home, _) = upgraded("thermostat");
    assert_eq!(parts_on(&mut home, TODAY, DEGREES), json!([[6, 17], [22, 17]]));
    approve_adjustment(&home);
    assert_eq!(parts_on(&mut home, TODAY + 1, DEGREES), json!([[6, 21], [22, 17]]));

    let (mut home, name) = upgraded("thermostat");
    edit(&home, "user", &name, "17", "20");
    assert_eq!(parts_on(&mut home, TODAY, DEGREES), json!([[6, 20], [22, 20]]));
}

#[test]
fn a_risky_schedule_keeps_running_and_is_listed() {
    let (mut home, _) = upgraded("logbook-lock");
    assert!(steps_on(&mut home, TODAY).iter().any(|(_, step)| step["action"]["service"] == "lock.unlock"));
    assert!(home.text(&["status"]).contains("runs by itself"));
    // The release described its changes by id, and they now have names.
    assert_eq!(home.json(&["ingest", &fixture("logbook-lock.json")])["stored"], 0);
    assert!(home.proposals().is_empty());
}

#[test]
fn a_redacted_call_is_no_longer_sent() {
    let (mut home, _) = upgraded("alarm-code");
    assert!(steps_on(&mut home, TODAY).is_empty());
    assert!(home.json(&["status"])["problems"][0].as_str().unwrap().contains("redacted secret"));
}
