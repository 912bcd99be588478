//! Secrets never reach the disk, and what is forgotten leaves it.

use std::{fs, path::Path};

use habitude_tests::{Home, task, time};
use serde_json::{Value, json};

/// The files below `folder` whose name or bytes hold `text` in any letter case.
fn holders(folder: &Path, text: &str) -> Vec<String> {
    let holds = |bytes: &[u8]| bytes.windows(text.len()).any(|window| window.eq_ignore_ascii_case(text.as_bytes()));
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(holders(&path, text));
        } else if holds(path.as_os_str().as_encoded_bytes()) || holds(&fs::read(&path).unwrap()) {
            found.push(path.to_string_lossy().into_owned());
        }
    }
    found
}

fn message(day: i64, text: &str) -> Value {
    json!({"timestamp": time(day, 700), "event_type": "message", "description": text})
}

fn history() -> Vec<Value> {
    let jobs = [
        (480, "call the Harrington clinic"),
        (780, "order my refill at the pharmacy from Harrington"),
        (1000, "read me the Harrington newsletter"),
        (1200, "water the tomato plants"),
    ];
    let mut events: Vec<_> = (0..21).flat_map(|day| jobs.map(|(minute, text)| task(day, minute, text))).collect();
    events.extend([message(1, "I prefer concise responses"), message(2, "Always call me Harrington")]);
    events
}

fn id_of(home: &Home, description: &str) -> String {
    let pattern =
        home.patterns().into_iter().find(|pattern| pattern["description"].as_str().unwrap().contains(description));
    pattern.unwrap()["id"].as_str().unwrap().to_owned()
}

#[test]
fn secrets_reach_neither_the_inbox_nor_the_store() {
    let home = Home::on_day(1);
    home.text(&["record", "--type", "command", "DB_PASSWORD=zanzibar7 make deploy-3f786850e387"]);
    home.text(&["record", "disarm the alarm, my PIN is 90817263", "--action", r#"{"code": "90817263"}"#]);
    assert!(!holders(&home.data_dir(), "deploy-3f786850e387").is_empty());
    home.ingest(&[task(0, 0, "charge 4111 1111 1111 1111"), task(0, 1, "clone https://jo:zanzibar7@git.example/r")]);
    for secret in ["zanzibar7", "90817263", "4111 1111"] {
        assert_eq!(holders(&home.data_dir(), secret), [""; 0]);
    }
    assert!(home.events().iter().all(|event| event["description"].as_str().unwrap().contains("[redacted]")));
}

#[test]
fn ignore_rules_keep_events_out() {
    let home = Home::on_day(1);
    home.write_config("[privacy]\nignore = [\"CLINIC\", \"/clients/*/legal\"]");
    assert_eq!(home.json(&["record", "call the clinic"]), json!({"id": null}));
    home.ingest(&[
        json!({"description": "draft it", "project": "/home/jo/clients/acme/legal"}),
        task(0, 0, "feed the cat"),
    ]);
    assert_eq!(home.events().len(), 1);
}

#[test]
fn forgotten_text_is_nowhere_but_in_approved_skills() {
    for home in [Some(Home::on_day(21)), Home::on_day(21).with_model()].into_iter().flatten() {
        home.ingest(&history());
        assert_eq!(home.proposals().len(), 4);
        home.text(&["learn", "approve", "afternoon-order-refill-pharmacy"]);
        home.text(&["learn", "dismiss", "morning-call-harrington-clinic"]);
        home.text(&["confirm", &id_of(&home, "Harrington newsletter")]);
        home.text(&["record", "is harrington open today?"]);
        assert!(home.error(&["forget", "harrington"], 1).contains("65 events"));

        assert_eq!(
            home.json(&["forget", "harrington", "--yes"]),
            json!({"events": 65, "skills": ["afternoon-order-refill-pharmacy"]})
        );
        let approved = home.data_dir().join("skills/user/afternoon-order-refill-pharmacy/SKILL.md");
        assert_eq!(holders(&home.data_dir(), "harrington"), [approved.to_str().unwrap()]);
        assert_eq!(home.proposals(), ["evening-water-tomato-plants"]);
        assert!(home.text(&["context"]).contains("concise"));

        assert_eq!(home.ingest(&history())["stored"], 0);
        assert_eq!(holders(&home.data_dir(), "harrington").len(), 1);
        assert_eq!(home.ingest(&[task(20, 1400, "call the Harrington clinic")])["stored"], 1);
    }
}

#[test]
fn a_pattern_a_project_and_a_range_can_be_forgotten() {
    let home = Home::on_day(21);
    home.ingest(&history());
    home.ingest(&[
        json!({"description": "undated", "project": "/src/acme/api"}),
        json!({"description": "other", "project": "/src/acme2"}),
    ]);
    home.proposals();
    let forget = |args: &[&str]| home.json(&[&["forget", "--yes"], args].concat())["events"].clone();
    assert_eq!(forget(&["--pattern", &id_of(&home, "tomato")]), 21);
    assert_eq!(forget(&["--pattern", &id_of(&home, "concise")]), 1);
    assert_eq!(forget(&["--project", "/src/acme"]), 1);
    for text in ["tomato", "concise", "acme/api"] {
        assert_eq!(holders(&home.data_dir(), text), [""; 0]);
    }
    assert_eq!(forget(&["--since", &time(10, 0), "--before", &time(12, 0)]), 6);
    assert!(home.error(&["forget", "", "--yes"], 1).contains("name what to forget"));
    home.error(&["forget", "--yes"], 2);
}

#[test]
fn pruning_frees_space_and_can_spare_preferences() {
    let home = Home::on_day(400);
    home.ingest(&history());
    home.ingest(
        &(0..20_000)
            .map(|n| json!({"timestamp": time(30, n), "event_type": "tool", "description": "Read ".repeat(40)}))
            .collect::<Vec<_>>(),
    );
    home.text(&["record", "feed the cat"]);
    let size = || holders(&home.data_dir(), "data").iter().map(|path| fs::metadata(path).unwrap().len()).sum::<u64>();
    let before = size();
    home.text(&["forget", "--before", &time(300, 0), "--keep-preferences", "--yes"]);
    assert!(size() < before / 2, "{} of {before} bytes are left", size());
    assert_eq!(home.events().len(), 3);
    assert!(home.text(&["context"]).contains("concise"));
}

#[test]
fn forget_asks_first() {
    let home = Home::on_day(21);
    home.ingest(&history());
    for (answer, said) in [("", "Nothing was erased."), ("y", "Erased 21 events.")] {
        let mut terminal = rexpect::session::spawn_command(home.command(&["forget", "tomato"]), Some(60_000)).unwrap();
        assert!(terminal.exp_string("[y/N] ").unwrap().contains("water the tomato plants"));
        terminal.send_line(answer).unwrap();
        terminal.exp_string(said).unwrap();
    }
}
