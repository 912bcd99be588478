//! The document is what runs.

use super::*;

#[test]
fn an_edit_before_or_after_approval_is_what_the_runner_gets() {
    let mut home = house_with("thermostat.jsonl");
    let [name] = home.proposals().try_into().unwrap();
    edit(&home, "proposed", &name, ":21}", ": 20.5 }");
    assert_eq!(home.json(&["learn"])["proposals"][0]["steps"][0].pointer(DEGREES).unwrap(), 20.5);
    home.text(&["learn", "approve", &name, "--schedule"]);
    edit(&home, "user", &name, ":17}", ":\n     16\n   }");
    write_document(&home, "user", &name, format!("\u{feff}{}", document(&home, "user", &name).replace('\n', "\r\n")));
    assert_eq!(parts_on(&mut home, TODAY, DEGREES), json!([[6, 20.5], [22, 16]]));
    assert!(home.proposals().is_empty());
}

#[test]
fn an_edit_that_cannot_be_read_stops_the_run_until_it_is_mended() {
    let (mut home, name) = scheduled("thermostat.jsonl");
    edit(&home, "user", &name, ":21}", ":21,5}");
    set_clock(&mut home, TODAY, 375);
    for printed in [home.error(&["daemon", "--once"], 1), home.error(&["skills", "run", &name], 1)] {
        assert!(printed.contains("not valid JSON"), "{printed}");
    }
    assert!(home.json(&["skills"])[0]["problem"].as_str().unwrap().starts_with("line "));
    assert!(home.json(&["status"])["problems"][0].as_str().unwrap().contains("was not run"));
    assert!(taken_runs(&home).is_empty());
    edit(&home, "user", &name, "21,5", "21.5");
    tick(&mut home, TODAY, 380);
    assert_eq!(taken_runs(&home)[0]["steps"][0].pointer(DEGREES).unwrap(), 21.5);
}

#[test]
fn other_times_keep_their_values_or_are_refused() {
    let (mut home, name) = scheduled("thermostat.jsonl");
    assert!(home.error(&["skills", "schedule", &name, "--at", "14:30"], 1).contains("none are written for 14:30"));
    home.text(&["skills", "schedule", &name, "--at", "07:00,21:00"]);
    assert!(document(&home, "user", &name).contains("### Daily at 21:00"));
    assert_eq!(parts_on(&mut home, TODAY, DEGREES), json!([[7, 21], [21, 17]]));
}

#[test]
fn a_hand_written_skill_has_steps() {
    let mut home = house(0);
    let steps = "- Dim the hall\n\n  ```json\n  {\n    \"light\": \"hall\"\n  }\n  ```\n- Say good night\n- Save the log:\n\n```bash\ncp log /mnt\n```";
    write_document(
        &home,
        "user",
        "night",
        format!("---\nname: night\ndescription: Good night\n---\n## Steps\n\n{steps}\n"),
    );
    home.text(&["skills", "schedule", "night", "--at", "22:00"]);
    let got = steps_on(&mut home, 0)
        .into_iter()
        .map(|(_, step)| json!([step["event_type"], step["wording"], step["action"]]));
    let expected = json!([["task", "Dim the hall", {"light": "hall"}], ["task", "Say good night", null], ["command", "cp log /mnt", null]]);
    assert_eq!(got.collect::<Value>(), expected);
}
