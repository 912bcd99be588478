//! A risky skill is marked, ranked last, and scheduled only with a consent of its own.

use super::*;

fn risky_names(home: &Home) -> Vec<String> {
    let risky = home.json(&["status"])["risky"].take();
    risky.as_array().unwrap().iter().map(|skill| skill["name"].as_str().unwrap().into()).collect()
}

/// A home whose last proposal unlocks the door, and that proposal's name.
fn door() -> (Home, String) {
    let home = house_with("logbook-lock.json");
    let name = home.proposals().pop().unwrap();
    (home, name)
}

#[test]
fn unlocking_the_door_needs_its_own_consent() {
    let (mut home, name) = door();
    let proposals = proposals_of_kind(&home, "task");
    assert!(proposals[0]["summary"].as_str().unwrap().contains("Coffee machine") && proposals[0]["risk"].is_null());
    assert!(name.contains("unlock") && proposals.last().unwrap()["risk"].as_str().unwrap().contains("lock"));
    assert!(home.error(&["learn", "approve", &name, "--schedule"], 1).contains("--accept-risk"));
    home.text(&["learn", "approve", &name]);
    assert!(home.error(&["skills", "schedule", &name], 1).contains("--accept-risk"));
    assert!(steps_on(&mut home, TODAY).is_empty() && risky_names(&home).is_empty());
    home.text(&["skills", "schedule", &name, "--accept-risk"]);
    assert_eq!(steps_on(&mut home, TODAY + 1)[0].1["action"], call("lock.unlock", "lock.front_door"));
    assert_eq!(risky_names(&home), [name]);
}

#[test]
fn at_a_terminal_a_yes_to_the_schedule_is_no_yes_to_the_risk() {
    for (answer, timing) in [("y", "unscheduled"), ("accept", "scheduled")] {
        let (home, name) = door();
        let mut terminal =
            rexpect::session::spawn_command(home.command(&["learn", "approve", &name]), Some(60_000)).unwrap();
        for (prompt, answer) in [("[y/N] ", "y"), ("by itself > ", answer)] {
            terminal.exp_string(prompt).unwrap();
            terminal.send_line(answer).unwrap();
        }
        terminal.exp_eof().unwrap();
        assert_eq!(home.json(&["skills"])[0]["timing"], timing);
    }
}

#[test]
fn an_mcp_client_needs_a_switch_of_its_own_to_accept_a_risk() {
    let (home, name) = door();
    for (config, accept_risk, is_refused) in [("", false, true), ("", true, true), ("allow_risk = true", true, false)] {
        home.write_config(&format!("[serve]\nallow_approve = true\n{config}"));
        let arguments = json!({"name": name, "schedule": true, "accept_risk": accept_risk});
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "approve", "arguments": arguments}});
        let opening =
            json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"protocolVersion": "2025-11-25"}});
        let answer = home.json_lines(&["serve"], &[opening, request]).pop().unwrap();
        assert_eq!(answer["result"]["isError"] == true, is_refused, "{answer}");
        assert_eq!(risky_names(&home).is_empty(), is_refused);
    }
}

#[test]
fn the_config_adds_risks_and_their_schedules_keep_running() {
    let (mut home, name) = scheduled("pump.jsonl");
    use_script(&home, "runner", "cat >> runs", "[risk]\nwords = [\"Switch.Pump\"]");
    assert_eq!((steps_on(&mut home, TODAY).len(), risky_names(&home)), (1, vec![name.clone()]));
    home.text(&["skills", "unschedule", &name]);
    assert!(home.error(&["skills", "schedule", &name], 1).contains("which you list as risky"));
}

#[test]
fn an_edit_that_adds_a_risk_waits_for_consent() {
    let (mut home, name) = scheduled("pump.jsonl");
    edit(&home, "user", &name, "switch.pump", "switch.main_valve");
    assert!(steps_on(&mut home, TODAY).is_empty());
    home.text(&["skills", "schedule", &name, "--accept-risk"]);
    assert_eq!(parts_on(&mut home, TODAY + 1, ENTITY), json!([[8, "switch.main_valve"]]));
}
