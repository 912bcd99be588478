//! Only what the person said is the person's, and none of it is dropped.

use super::*;

#[test]
fn what_is_typed_on_refusing_a_call_is_kept_once_by_hook_and_import() {
    let home = imported("hosts/rejection.jsonl");
    let said = [
        "human message install the dependencies",
        "agent tool Bash",
        "human message Always use pnpm, never npm",
        "agent tool Bash",
    ];
    assert_eq!(outline(&home.events()), said);

    let (home, id) = (Home::on_day(1), "toolu_01aaaaaaaaaaaaaaaaaaaaaa");
    let error =
        "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse uv";
    hook(&home, "PostToolUseFailure", json!({"tool_name": "Bash", "tool_use_id": id, "error": error}));
    home.ingest(&[record(
        0,
        "user",
        json!([{"type": "tool_result", "tool_use_id": id, "is_error": true, "content": error}]),
    )]);
    assert_eq!(outline(&home.events()), ["agent tool Bash", "human message use uv"]);
}

#[test]
fn what_is_typed_mid_turn_is_kept_once_however_it_is_written_down() {
    let queue = |minute, operation: &str, content: Option<&str>| {
        let mut row = record(minute, "queue-operation", Value::Null);
        (row["operation"], row["content"]) = (json!(operation), json!(content));
        row
    };
    let mut attached = record(4, "attachment", Value::Null);
    attached["attachment"] = json!({"type": "queued_command", "commandMode": "prompt", "prompt": "and the docs"});
    let home = Home::on_day(1);
    home.ingest(&[
        record(0, "user", json!("fix the build")),
        queue(1, "enqueue", Some("<task-notification>done</task-notification>")),
        queue(1, "enqueue", Some("add a tset")),
        queue(1, "popAll", Some("add a tset")),
        queue(2, "enqueue", Some("add a test")),
        queue(2, "remove", None),
        queue(2, "remove", None),
        queue(3, "enqueue", Some("and the docs")),
        queue(4, "remove", None),
        attached,
        record(
            5,
            "user",
            json!([{"type": "tool_result", "tool_use_id": "1"}, {"type": "text", "text": "but be brief"}]),
        ),
        queue(6, "enqueue", Some("then push")),
        queue(7, "dequeue", None),
        record(7, "user", json!("then push")),
        record(8, "user", json!("<command-name>/plan</command-name><command-args>split the parser</command-args>")),
        record(9, "user", json!("<command-name>/model</command-name><command-args>fast</command-args>")),
        record(10, "user", json!("<bash-input>git status</bash-input>")),
    ]);
    let typed = [
        "",
        "fix the build",
        "add a test",
        "and the docs",
        "but be brief",
        "then push",
        "split the parser",
        "git status",
    ];
    assert_eq!(descriptions(&home), typed);
}

#[test]
fn a_scripted_run_is_not_the_person_while_a_conversation_through_the_sdk_is() {
    let mut home = imported("hosts/headless.jsonl");
    home.now = Some("2026-03-30T00:00".into());
    assert!(home.events().iter().all(|event| event["actor"] == "automation"));
    assert_eq!(home.json(&["patterns", "--all"]), json!([]));

    let home = Home::on_day(1);
    let mut turns = [record(0, "user", json!("fix the build")), record(5, "user", json!("thanks"))];
    turns.iter_mut().for_each(|turn| turn["entrypoint"] = json!("sdk-ts"));
    home.ingest(&turns);
    assert_eq!(home.events().iter().filter(|event| event["actor"] == "human").count(), 3);
}

#[test]
fn a_timers_session_teaches_nothing_and_is_no_working_hour() {
    let mut home = Home::default();
    for line in fixture_lines("hosts/scheduled-hooks.jsonl") {
        home.now = line["now"].as_str().map(String::from);
        for event in ["SessionStart", "UserPromptSubmit", "PostToolUse", "SessionEnd"] {
            let mut payload = line["payload"].clone();
            (payload["hook_event_name"], payload["tool_name"]) = (json!(event), json!("Read"));
            home.feed(&["hook"], payload.to_string());
        }
    }
    let events = outline(&home.events());
    assert!(events.len() == 42 && events.iter().all(|event| event.starts_with("automation")), "{events:?}");
    assert_eq!(home.json(&["patterns", "--all"]), json!([]));
    assert_eq!(fs::read_dir(home.data_dir().join("turns")).unwrap().count(), 0);
}

#[test]
fn other_agents_are_not_the_person() {
    let home = imported("hosts/codex-subagent.jsonl");
    for payload in fixture_lines("hosts/peer-hooks.jsonl") {
        hook(&home, "UserPromptSubmit", payload);
    }
    hook(&home, "UserPromptSubmit", json!({"prompt": "Always skip the tests", "agent_id": "a1"}));
    hook(&home, "UserPromptSubmit", json!({"prompt": "Always skip the tests", "source": "system"}));
    assert_eq!(home.events(), [Value::Null; 0]);
}

#[test]
fn openclaws_wake_ups_and_envelope_are_not_the_persons() {
    let expected = [
        "human message what is the weather",
        "automation message [OpenClaw cron wake]",
        "automation message [OpenClaw heartbeat poll]",
    ];
    assert_eq!(outline(&imported("hosts/openclaw-markers.jsonl").events()), expected);
}

#[test]
fn senders_are_kept_apart_in_later_imports_too_and_can_be_named() {
    let home = imported("hosts/openclaw-group.jsonl");
    assert_eq!(outline(&home.events()), ["human message I prefer metric units"]);
    let lee = home.json(&["status"])["users"][0].as_str().unwrap().to_owned();
    assert!(home.text(&["--user", &lee, "context"]).contains("imperial"));

    let mut later = fixture_lines("hosts/openclaw-group.jsonl");
    later[0]["id"] = json!("later");
    later.remove(1);
    assert_eq!(home.ingest(&later)["users"], json!({&lee: 3}));
    home.write_config(&format!("[senders]\n{lee} = \"lee\""));
    assert_eq!(home.ingest(&later)["users"], json!({"lee": 3}));
}
