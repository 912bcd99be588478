//! Approving, mending, dismissing, and what a crash leaves.

use habitude_tests::assert_valid_skill;
use rexpect::session::spawn_command;

use super::*;

#[test]
fn nothing_is_scheduled_without_a_yes() {
    let (mut home, name) = porch_habit();
    use_script(&home, "runner", "true", "");
    assert_eq!(home.json(&["learn", "approve", &name, "--at", "7:15"])["timing"], "unscheduled");
    assert_eq!(tick(&mut home, 21, 435), [] as [Value; 0]);
}

#[test]
fn the_review_offers_the_schedule() {
    for (answer, timing) in [("y", "scheduled"), ("", "unscheduled")] {
        let (home, _) = porch_habit();
        let mut terminal = spawn_command(home.command(&["learn"]), Some(60_000)).unwrap();
        terminal.exp_string("[q]uit > ").unwrap();
        terminal.send_line("a").unwrap();
        terminal.exp_string("Schedule it weekdays at 07:00? [y/N]").unwrap();
        terminal.send_line(answer).unwrap();
        terminal.exp_eof().unwrap();
        assert_eq!(home.json(&["skills"])[0]["timing"], timing);
    }
}

#[test]
fn a_proposal_is_mended_as_it_is_approved_and_keeps_its_edits() {
    let (home, name) = porch_habit();
    write_document(&home, "proposed", &name, document(&home, "proposed", &name) + "\nDim it in summer.\n");
    assert!(home.error(&["learn", "approve", &name, "--name", "../porch"], 1).contains("cannot name a skill"));
    home.error(&["learn", "approve", &name, "--at", "25:00"], 2);
    home.text(&["learn", "approve", &name, "--name", "porch", "--at", "6:45", "--days", "mon-sat", "--schedule"]);

    let (skill, text) = (home.json(&["skills"])[0].clone(), document(&home, "user", "porch"));
    assert_eq!(skill["starts"], json!([{"days": [1, 2, 3, 4, 5, 6], "at": "06:45"}]));
    assert_eq!((&skill["timing"], &skill["problem"]), (&json!("scheduled"), &Value::Null));
    assert!(text.contains("Dim it in summer.") && text.contains("45 6 * * 1,2,3,4,5,6") && !text.contains("at 07:00"));
    assert_valid_skill(&folder(&home, "user", "porch"));
    assert!(home.proposals().is_empty());
}

#[test]
fn an_approval_cut_off_after_the_move_heals_with_its_terms() {
    let (home, name) = porch_habit();
    // A file in the way stops the approval just before its move, which is then made by hand.
    let target = folder(&home, "user", "porch");
    fs::create_dir_all(target.parent().unwrap()).unwrap();
    fs::write(&target, "").unwrap();
    home.error(&["learn", "approve", &name, "--name", "porch", "--at", "06:30", "--schedule"], 1);
    assert_eq!((home.proposals(), home.json(&["skills"])), (vec![name.clone()], json!([])));
    fs::remove_file(&target).unwrap();
    fs::rename(folder(&home, "proposed", &name), &target).unwrap();

    let skill = &home.json(&["skills"])[0];
    assert_eq!((&skill["timing"], &skill["starts"][0]["at"]), (&json!("scheduled"), &json!("06:30")));
    assert_eq!(home.patterns()[0]["status"], "approved");
    assert!(home.proposals().is_empty());
    assert_valid_skill(&target);
}

#[test]
fn a_dismissal_can_be_undone() {
    let (home, name) = porch_habit();
    home.text(&["learn", "dismiss", &name]);
    assert!(home.proposals().is_empty());
    assert!(home.error(&["learn", "approve", &name], 1).contains("undismiss"));
    home.text(&["learn", "undismiss", &name]);
    assert_eq!(home.proposals(), [name]);
}

/// Four months in which the person is there, and never asks for the light.
fn let_time_pass(home: &mut Home) {
    let other = |day: i64| task(day, 600 + day * 97 % 700, "thanks");
    home.ingest(&(21..140).map(other).collect::<Vec<_>>());
    set_clock(home, 140, 0);
}

#[test]
fn a_faded_habit_loses_its_proposal() {
    let (mut home, name) = porch_habit();
    let_time_pass(&mut home);
    assert!(home.proposals().is_empty() && !folder(&home, "proposed", &name).exists());
}

#[test]
fn a_scheduled_habit_does_not_fade() {
    let (mut home, name) = porch_habit();
    home.text(&["learn", "approve", &name, "--schedule"]);
    let porch = |home: &Home| home.patterns().into_iter().find(|pattern| pattern["description"] == PORCH);
    let before = porch(&home).unwrap();
    let_time_pass(&mut home);
    let after = porch(&home).unwrap();
    for field in ["id", "confidence", "schedule", "status", "tasks"] {
        assert_eq!(after[field], before[field]);
    }
    assert!(home.text(&["context"]).contains(PORCH));
    home.text(&["skills", "unschedule", &name]);
    assert_eq!(porch(&home), None);
}
