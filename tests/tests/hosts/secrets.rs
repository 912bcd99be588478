//! The rules for secrets, on lists of model-written cases and across processes.

use super::*;

/// The secrets that were stored, and the innocent texts that were changed.
fn mistakes(name: &str) -> Vec<String> {
    let (home, cases) = (Home::default(), fixture_lines(name));
    home.ingest(&cases);
    let stored = descriptions(&home);
    assert_eq!(stored.len(), cases.len());
    let is_wrong = |(case, stored): &(&Value, String)| match case["secret"].as_str() {
        Some(secret) => stored.contains(secret),
        None => case["description"] != *stored,
    };
    cases.iter().zip(stored).filter(is_wrong).map(|(_, stored)| stored).collect()
}

#[test]
fn ordinary_secrets_are_caught_and_innocent_text_is_left() {
    assert_eq!(mistakes("hosts/secrets.jsonl"), [""; 0]);
}

/// The list has cases that no rule can know, such as a password that is only piped to `base64`.
#[test]
fn few_of_a_wider_list_go_wrong() {
    let mistakes = mistakes("hosts/more-secrets.jsonl");
    assert!(mistakes.len() <= 7, "{mistakes:#?}");
}

#[test]
fn a_pin_is_known_as_the_answer_to_another_processs_question() {
    let home = Home::on_day(1);
    for (question, answer) in [("To disarm it I need your PIN.", "4821"), ("Which port should it use?", "8080")] {
        hook(&home, "Stop", json!({"last_assistant_message": question}));
        hook(&home, "UserPromptSubmit", json!({"prompt": answer, "prompt_id": answer.len().to_string() + question}));
    }
    let stored = descriptions(&home);
    assert_eq!([&stored[1], &stored[3]], ["[redacted]", "8080"]);
}

#[test]
fn a_history_is_followed_past_a_line_that_was_stored_by_older_rules() {
    let history = |line: &str| format!("ls\ncd a\ncd b\ncd c\n{line}\nmake a\nmake b\nmake c\nmake d\n");
    let home = Home::default();
    ingest_text(&home, ".bash_history", &history("blink --pin [redacted]"));
    assert_eq!(ingest_text(&home, ".bash_history", &(history("blink --pin 17") + "top\n"))["stored"], 1);
}

#[test]
fn todays_rules_can_be_applied_to_what_is_stored() {
    use habitude_core::{Event, EventKind, store::EventLog};

    let home = Home::on_day(1);
    home.text(&["record", "water the plants"]);
    let mut old = Event::new(EventKind::Command, "curl -su jo:zanzibar7 https://x.example");
    old.id = Some("old".into());
    habitude_redb::DataDir::open(home.data_dir()).unwrap().append(&old).unwrap();
    assert_eq!(home.json(&["forget", "--secrets"])["events"], 1);
    assert_eq!(descriptions(&home), ["curl -su jo:[redacted] https://x.example", "water the plants"]);
    assert_eq!(home.events()[0]["id"], "old");
    sh(&home, "! grep -r zanzibar7 data");
    assert_eq!(home.json(&["forget", "--secrets"])["events"], 0);
}
