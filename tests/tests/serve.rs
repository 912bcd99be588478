//! The MCP server, driven by the official client, by the example assistant and by raw lines.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use habitude_tests::{Home, binary, skip, task, workspace};
use serde_json::{Value, json};

fn with_habit(text: &str) -> Home {
    let home = Home::on_day(21);
    home.ingest(&(0..21).map(|day| task(day, 540, text)).collect::<Vec<_>>());
    home
}

/// Runs a Python program that starts the server, and returns what it prints.
fn python(home: &Home, script: &str, leading: &[&str], input: &str) -> String {
    let mut command = home.program("python3");
    // Version managers find the interpreter through the real home folder.
    command.envs(std::env::var_os("HOME").map(|real| ("HOME", real)));
    command.arg(workspace().join(script)).args(leading).arg(binary()).args(["--now", home.now.as_deref().unwrap()]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn call(tool: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
}

#[test]
fn the_official_client_drives_both_protocol_eras() {
    if !Command::new("python3").args(["-c", "import mcp"]).output().is_ok_and(|import| import.status.success()) {
        return skip("Python's mcp package", "HABITUDE_REQUIRE_TOOLS");
    }
    for (mode, version) in [("auto", "2026-07-28"), ("legacy", "2025-11-25")] {
        let home = with_habit("water the tomato plants");
        let seen: Value = serde_json::from_str(&python(&home, "tests/clients/official_mcp.py", &[mode], "")).unwrap();
        assert_eq!(seen["version"], version);
        assert_eq!(seen["destructive"], json!(["approve", "forget"]));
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
fn the_voice_assistant_learns_asks_and_passes_on_the_answer() {
    let home = with_habit("turn on the porch light");
    let talk = |said: &[&str]| python(&home, "examples/voice_assistant.py", &[], &said.join("\n"));
    assert!(talk(&["any suggestions?", "yes"]).contains("Sorry: approving is off"));

    home.write_config("[serve]\nallow_approve = true");
    let heard = talk(&[
        "turn on the heating",
        "I prefer concise responses",
        "turn off the heating",
        "turn on the moon",
        "any suggestions?",
        "yes please",
    ]);
    let expected = [
        "Certainly, the heating is now on.",
        "Noted.",
        "Done.",
        "I can't find the moon.",
        "I could take this over: Turn on the porch light (daily at 09:00). Shall I?",
        "Good, I will.",
    ];
    assert_eq!(heard.lines().collect::<Vec<_>>(), expected);
    assert_eq!(home.json(&["skills"])[0]["name"], "morning-turn-on-porch-light");
    let failed = home.events().pop().unwrap();
    assert_eq!((&failed["outcome"], &failed["action"]["device"]), (&json!("failed"), &json!("moon")));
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
