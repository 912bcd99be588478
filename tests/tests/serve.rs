//! The MCP server, driven by the official client and by raw lines.

use std::process::{Command, Stdio};

use habitude_tests::{Home, binary, skip, task, workspace};
use serde_json::{Value, json};

fn with_habit(text: &str) -> Home {
    let home = Home::on_day(21);
    home.ingest(&(0..21).map(|day| task(day, 540, text)).collect::<Vec<_>>());
    home
}

/// What a script of `clients/` saw of the server through the official client; `None` if that is not installed.
fn seen_by_client(home: &Home, script: &str, mode: &str) -> Option<Value> {
    if !Command::new("python3").args(["-c", "import mcp"]).output().is_ok_and(|import| import.status.success()) {
        skip("Python's mcp package", "HABITUDE_REQUIRE_TOOLS");
        return None;
    }
    let mut command = home.program("python3");
    // Version managers find the interpreter through the real home folder.
    command.envs(std::env::var_os("HOME").map(|real| ("HOME", real)));
    command.arg(workspace().join("tests/clients").join(script)).arg(mode).arg(binary());
    let output = command.args(["--now", home.now.as_deref().unwrap()]).stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success());
    Some(serde_json::from_slice(&output.stdout).unwrap())
}

fn call(tool: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
}

#[test]
fn the_official_client_drives_both_protocol_eras() {
    for (mode, version) in [("auto", "2026-07-28"), ("legacy", "2025-11-25")] {
        let home = with_habit("water the tomato plants");
        let Some(seen) = seen_by_client(&home, "official_mcp.py", mode) else { return };
        assert_eq!(seen["version"], version);
        assert_eq!(seen["destructive"], json!(["approve", "forget", "schedule", "resume", "unschedule"]));
        assert_eq!(seen["failed"], json!(["approve", "forget"]));
        let results = &seen["results"];
        assert!(results["context"]["text"].as_str().unwrap().contains("- Prefers concise responses"));
        assert_eq!(results["patterns"]["patterns"][0]["samples"], 21);
        assert_eq!(
            (&results["confirm"]["status"], &results["deny"]["status"]),
            (&json!("confirmed"), &json!("denied"))
        );
        assert!(seen["prompt"].as_str().unwrap().contains("morning-water-tomato-plants"));
        assert_eq!(home.events().len(), 22);
    }
}

#[test]
fn a_subscriber_is_told_of_a_proposal_mends_it_and_runs_it() {
    for mode in ["auto", "legacy"] {
        let home = with_habit("water the tomato plants");
        home.write_config("[serve]\nallow_approve = true\nallow_run = true");
        let Some(seen) = seen_by_client(&home, "official_mcp_subscriber.py", mode) else { return };
        assert_eq!(seen["resources"], json!(["habitude://notices", "habitude://runs"]));
        assert_eq!((&seen["notice"]["number"], &seen["notice"]["notice"]), (&json!(1), &json!("proposal")));
        assert_eq!(seen["run"]["skill"]["steps"][0]["wording"], "water the tomato plants");
        assert_eq!(seen["runs_left"], json!([]));
        let last = home.events().pop().unwrap();
        assert_eq!((&last["skills_used"], &last["outcome"]), (&json!(["tomatoes"]), &json!("completed")));
    }
}

#[test]
fn scheduling_pausing_and_running_need_their_switches() {
    let home = with_habit("water the tomato plants");
    home.text(&["learn", "approve", &home.proposals()[0], "--name", "tomatoes"]);
    let named = |tool| call(tool, json!({"name": "tomatoes"}));
    let requests = [
        call("schedule", json!({"name": "tomatoes", "at": ["07:30"], "days": "weekends"})),
        named("pause"),
        named("resume"),
        named("unschedule"),
        call("pause_recording", json!({"length": "2h"})),
        call("resume_recording", json!({})),
        call("schedule", json!({"name": "tomatoes", "accept_risk": true})),
        json!({"jsonrpc": "2.0", "id": 1, "method": "resources/subscribe", "params": {"uri": "habitude://runs"}}),
    ];
    let refused = home.json_lines(&["serve"], &requests);
    assert!(refused[..7].iter().all(|reply| reply["result"]["content"].to_string().contains("set allow_approve")));

    home.write_config("[serve]\nallow_approve = true");
    let replies = home.json_lines(&["serve"], &requests);
    let results: Vec<_> = replies.iter().map(|reply| &reply["result"]["structuredContent"]).collect();
    assert_eq!(results[0]["starts"], json!([{"days": [6, 7], "at": "07:30"}]));
    let timings: Vec<_> = results[..4].iter().map(|skill| &skill["timing"]).collect();
    assert_eq!(timings, ["scheduled", "paused", "scheduled", "unscheduled"]);
    assert_eq!([&results[4]["paused"], &results[5]["paused"]], [true, false]);
    assert!(replies[6].to_string().contains("set allow_risk") && replies[7].to_string().contains("allow_run"));
}

#[test]
fn one_server_keeps_a_household_apart_and_takes_handoffs() {
    let home = Home::on_day(1);
    home.write_config("[serve]\nallow_forget = true");
    let wish =
        |user: &str, text: &str| call("record", json!({"user": user, "event_type": "message", "description": text}));
    let requests = [
        wish("ana", "I prefer concise responses"),
        wish("ben", "I prefer metric units"),
        call("record", json!({"event_type": "handoff", "next_steps": ["ship it"]})),
        call("context", json!({"user": "ana"})),
        call("forget", json!({"user": "ben", "text": "prefer"})),
        call("context", json!({"user": "ben"})),
    ];
    let results: Vec<Value> = home
        .json_lines(&["serve"], &requests)
        .iter()
        .map(|reply| reply["result"]["structuredContent"].clone())
        .collect();
    assert_eq!(results[3]["preferences"], "- Prefers concise responses");
    assert_eq!((&results[4]["events"], &results[5]["text"]), (&json!(1), &json!("")));
    assert_eq!(home.events()[0]["next_steps"], json!(["ship it"]));
}

#[test]
fn bad_messages_are_answered_and_the_server_goes_on() {
    let home = Home::on_day(1);
    let lines = [
        "not json".to_owned(),
        "[".repeat(100_000),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string(),
        json!({"jsonrpc": "2.0", "id": 1}).to_string(),
        json!({"jsonrpc": "2.0", "id": 1, "method": "dance"}).to_string(),
        json!({"id": 1, "method": "ping", "params": {"_meta": {"io.modelcontextprotocol/protocolVersion": "1999"}}})
            .to_string(),
        call("dance", json!({})).to_string(),
        call("record", json!({"description": "x", "score": 7})).to_string(),
        call("context", json!({"projekt": "x"})).to_string(),
        call("record", json!([1])).to_string(),
    ];
    let output = home.feed(&["serve"], lines.join("\n"));
    let replies: Vec<Value> =
        output.stdout.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect();
    assert!(output.status.success());
    assert_eq!(
        replies[..6].iter().map(|reply| &reply["error"]["code"]).collect::<Vec<_>>(),
        [-32700, -32700, -32600, -32601, -32022, -32602]
    );
    assert_eq!(replies[6..].iter().map(|reply| &reply["result"]["isError"]).collect::<Vec<_>>(), [true; 3]);
    assert!(replies[7].to_string().contains("projekt"));
}
