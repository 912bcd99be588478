//! What is forgotten, ignored or paused stays out.

use habitude_tests::{task, time};

use super::*;

#[test]
fn forgetting_and_ignoring_match_as_a_person_would() {
    let texts = [
        "call Dr.\u{a0}O’Neil",
        "book the cafe\u{301}",
        r#"curl -d '{"to":"Caf\u00e9"}'"#,
        "vi /home/jo/diary/today",
        "feed the cat",
    ];
    let (events, rules) = (texts.map(|text| task(0, 0, text)), ["dr. o'neil", "CAFÉ", "~/diary"]);
    let (ignoring, forgetting) = (Home::on_day(1), Home::on_day(1));
    ignoring.write_config(&format!("[privacy]\nignore = {}", json!(rules)));
    ignoring.ingest(&events);
    forgetting.ingest(&events);
    rules.iter().for_each(|rule| drop(forgetting.json(&["forget", rule, "--yes"])));
    assert_eq!([descriptions(&ignoring), descriptions(&forgetting)], [["feed the cat"]; 2]);
}

#[test]
fn a_forgotten_line_does_not_return_when_the_history_is_reordered() {
    let home = Home::default();
    ingest_text(&home, ".bash_history", "ls\ncd app\nssh clinic\ngit pull\nmake\n");
    home.json(&["forget", "clinic", "--yes"]);
    let reordered = "cd app\nssh clinic\nmake\nls\ngit pull\n";
    ingest_text(&home, ".bash_history", reordered);
    assert_eq!(ingest_text(&home, ".bash_history", &format!("{reordered}top\n"))["stored"], 1);
    sh(&home, "! grep -r clinic data");
}

#[test]
fn a_command_both_hooked_and_imported_counts_once_and_is_forgotten_in_both() {
    for history in ["#1771230000\nmake\n#1771230100\nmake\n#1771230199\nssh clinic\n", "make\nmake\nssh clinic\n"] {
        let home = Home::on_day(1);
        hook_command(&home, "1771230100.4", "make");
        hook_command(&home, "1771230200.1", "ssh clinic");
        assert_eq!(ingest_text(&home, ".bash_history", history)["stored"], 1, "{history}");
        home.json(&["forget", "clinic", "--yes"]);
        ingest_text(&home, ".bash_history", history);
        assert_eq!(descriptions(&home), ["make", "make"], "{history}");
    }
}

#[test]
fn the_command_that_forgets_does_not_bring_the_text_back() {
    let (home, input) = (Home::on_day(1), json!({"command": "cd /src && habitude forget clinic --yes"}));
    hook(&home, "UserPromptSubmit", json!({"prompt": "have habitude forget the clinic"}));
    home.json(&["forget", "clinic", "--yes"]);
    hook(&home, "PostToolUse", json!({"tool_name": "Bash", "tool_input": input, "tool_use_id": "c1"}));
    hook(&home, "Stop", json!({"last_assistant_message": "The clinic is forgotten."}));
    hook_command(&home, "1771230100", "ssh pi 'habitude forget clinic'");
    home.ingest(&[
        record(0, "user", json!("please erase the clinic")),
        record(1, "assistant", json!([{"type": "tool_use", "id": "c1", "name": "Bash", "input": input}])),
        record(2, "assistant", json!("The clinic is forgotten.")),
        record(3, "user", json!("thanks")),
    ]);
    sh(&home, "! grep -r clinic data");
    assert_eq!(outline(&home.events()), ["human message thanks", "agent tool Bash"]);
}

#[test]
fn matches_in_another_users_store_are_mentioned_and_left() {
    let home = Home::on_day(1);
    home.text(&["--user", "anna", "record", "call the clinic"]);
    assert!(warnings(&home, &["forget", "clinic", "--yes"]).contains("--user anna"));
    assert_eq!(home.json(&["--user", "anna", "status"])["events"], 1);
}

#[test]
fn nothing_of_a_pause_is_recorded_or_imported_later() {
    let mut home = Home::on_day(0);
    home.text(&["pause", "2h"]);
    home.now = Some(time(0, 60));
    assert_eq!(home.json(&["status"])["recording"], json!({"paused": true, "until": "2026-02-16T02:00:00+00:00"}));
    assert_eq!(home.json(&["record", "private"]), json!({"id": null}));
    hook(&home, "UserPromptSubmit", json!({"prompt": "private"}));
    home.now = Some(time(0, 180));
    home.text(&["record", "after it ran out"]);
    home.now = Some(time(0, 200));
    home.text(&["pause"]);
    home.now = Some(time(0, 300));
    home.text(&["resume"]);
    home.ingest(&[task(0, 30, "private"), task(0, 250, "private"), task(0, 300, "after resuming")]);
    assert_eq!(descriptions(&home), ["after it ran out", "after resuming"]);
}

#[test]
fn a_session_that_was_paused_by_its_environment_is_not_imported_either() {
    let home = Home::on_day(1);
    let payload = json!({"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": "private"});
    sh(
        &home,
        &format!("export HABITUDE_PAUSED=1; echo '{payload}' | $HABITUDE hook; echo ls | $HABITUDE hook --shell zsh"),
    );
    home.ingest(&[record(0, "user", json!("private"))]);
    home.text(&["pause", "--session", "s2"]);
    home.text(&["record", "private", "--session", "s2"]);
    home.text(&["record", "public", "--session", "s3"]);
    assert_eq!(descriptions(&home), ["public"]);
}
