//! Mistakes and odd input that must cost nothing.

use super::*;

#[test]
fn a_typo_in_the_config_stops_neither_the_hook_nor_the_ignore_rules_nor_the_care_of_data() {
    for config in ["[patterns]\nmin_sample = 3\n[privacy]\nignore = [\"clinic\"]", "[privacy]\nignor = [\"clinic\"]"] {
        let home = Home::on_day(1);
        home.write_config(config);
        for line in ["ssh clinic", "make", "ls"] {
            hook_command(&home, "1771230100", line);
        }
        assert!(home.text(&["init", "bash"]).contains("hook"));
        assert!(home.json(&["status"])["problems"].to_string().contains("config.toml:2"));
        assert_eq!(home.json(&["forget", "make", "--yes"])["events"], 1);
        assert!(warnings(&home, &["backup", "copy"]).contains("config.toml:2"));
        home.write_config("");
        assert_eq!(descriptions(&home), ["ls"]);
    }
}

#[test]
fn a_long_call_and_half_an_emoji_are_kept_by_hook_as_by_import() {
    let input = json!({"command": format!("echo {}; export API_KEY={}", "\"é\" ".repeat(800), "k".repeat(9000))});
    let (hooked, read) = (Home::on_day(1), Home::on_day(1));
    hooked.feed(&["hook"], r#"{"hook_event_name": "UserPromptSubmit", "prompt": "nice \ud83d"}"#);
    hook(&hooked, "PostToolUse", json!({"tool_name": "Bash", "tool_input": input}));
    let call = record(1, "assistant", json!([{"type": "tool_use", "id": "c1", "name": "Bash", "input": input}]));
    ingest_text(
        &read,
        "s.jsonl",
        &format!("{}\n{call}", record(0, "user", json!("nice HALF"))).replace("HALF", r"\ud83d"),
    );
    assert_eq!(outline(&hooked.events()), outline(&read.events()));
    let action = hooked.events().remove(1)["action"].clone();
    assert_eq!(action, read.events()[2]["action"]);
    assert!(action["command"].as_str().is_some_and(|command| command.ends_with("[…]") && !command.contains("kk")));
}

#[test]
fn an_unknown_user_is_said_to_be() {
    let home = Home::on_day(1);
    home.text(&["--user", "anna", "record", "feed the cat"]);
    assert!(warnings(&home, &["--user", "ana", "patterns"]).contains("no user \"ana\" yet; the users are anna"));
    assert!(!warnings(&home, &["--user", "anna", "patterns"]).contains("no user"));
}

#[test]
fn the_unit_names_the_data_folder_and_an_environment_file() {
    let home = Home::default();
    let output =
        home.command(&["init", "systemd"]).env_remove("HABITUDE_DATA_DIR").env("XDG_DATA_HOME", "/srv/data").output();
    let unit = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(
        unit.contains("\"--data-dir=/srv/data/habitude\" daemon") && unit.contains("\nEnvironmentFile=-"),
        "{unit}"
    );
}

#[test]
fn an_mcp_error_has_no_null_id() {
    let output = Home::default().feed(&["serve"], "nonsense\n{\"id\": null, \"method\": \"ping\"}\n[]\n");
    let replies: Vec<Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect();
    assert_eq!(replies.iter().map(|reply| &reply["error"]["code"]).collect::<Vec<_>>(), [-32700, -32600, -32600]);
    assert!(replies.iter().all(|reply| reply.get("id").is_none()));
}
