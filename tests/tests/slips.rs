//! A newcomer's usual slips each get a message that leads somewhere.

use habitude_tests::{Home, task, time};
use serde_json::json;

#[test]
fn a_guessed_command_gets_the_real_one() {
    let home = Home::default();
    for (args, tip) in [
        (&["approve", "x"][..], "habitude learn approve NAME"),
        (&["import", "x"], "habitude ingest FILE"),
        (&["record", "water", "the", "plants"], "in quotes"),
        (&["pattern"], "'patterns'"),
    ] {
        assert!(home.error(args, 2).contains(tip), "{args:?}");
    }
    assert!(home.text(&["help"]).contains("See what it learned:"));
}

#[test]
fn a_wrong_name_gets_the_right_ones_or_the_skills_whereabouts() {
    let home = Home::on_day(21);
    home.ingest(&(0..21).map(|day| task(day, 480, "water the tomato plants")).collect::<Vec<_>>());
    let [name] = home.proposals().try_into().unwrap();
    assert!(home.error(&["learn", "approve", "1"], 1).contains(&format!("try {name}")));
    assert!(home.error(&["skills", "schedule", &name], 1).contains("it awaits review"));
    home.text(&["learn", "dismiss", &name]);
    assert!(home.error(&["learn", "view", &name], 1).contains("was dismissed"));
    assert!(home.error(&["learn", "undismiss", "tomato"], 1).contains(&format!("try {name}")));
    home.text(&["learn", "undismiss", &name]);
    home.text(&["learn", "approve", &name]);
    assert!(home.text(&["skills", "list"]).contains(&name));
}

#[test]
fn a_key_outside_its_table_is_told_where_it_belongs() {
    let home = Home::default();
    home.write_config("min_confidence = 0.5");
    assert!(home.error(&["patterns"], 1).contains("`min_confidence` belongs under [patterns]"));
    home.write_config("[patterns]\ncommand = ['x']");
    assert!(home.error(&["patterns"], 1).contains("under [runner] or [planner]"));
}

#[test]
fn a_project_goes_by_its_folder_its_name_or_a_dot() {
    let home = Home::on_day(1);
    let folder = home.path().canonicalize().unwrap();
    let said = "Always use pnpm in this repo";
    home.ingest(&[json!({"timestamp": time(0, 600), "event_type": "message", "description": said, "project": folder})]);
    for project in [folder.to_str().unwrap(), folder.file_name().unwrap().to_str().unwrap(), "."] {
        assert!(home.text(&["context", "--project", project]).contains("pnpm"), "{project}");
    }
    assert_eq!(home.text(&["context", "--project", "another"]), "");
}

#[test]
fn a_missing_file_and_a_backward_range_are_named() {
    let home = Home::on_day(1);
    let output = home.feed(&["ingest", "nowhere.csv"], "");
    assert!(String::from_utf8_lossy(&output.stdout).contains("Rejected 1 file."));
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("nowhere.csv").count(), 1);
    assert!(
        home.error(&["forget", "--since=2026-03-02", "--before=2026-03-01", "--yes"], 1).contains("range is empty")
    );
}
