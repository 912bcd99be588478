//! The demo, and the review's prompts through a real pseudo-terminal.

use std::process::Command;

use habitude_tests::{Home, assert_valid_skill, task};
use rexpect::session::{PtySession, spawn_command};
use serde_json::{Value, json};

const PROMPT: &str = "[q]uit > ";

fn at_terminal(mut command: Command) -> PtySession {
    command.env("TERM", "xterm");
    spawn_command(command, Some(60_000)).unwrap()
}

/// Answers the next prompt, and returns what was printed before it.
fn answer(terminal: &mut PtySession, key: &str) -> String {
    let before = terminal.exp_string(PROMPT).unwrap();
    terminal.send_line(key).unwrap();
    before
}

fn three_habits() -> Home {
    let home = Home::on_day(21);
    let jobs = [
        (480, "water the tomato plants"),
        (780, "check my train times"),
        (1200, "back up the holiday photos 照片照片照片照片照片照片照片照片照片照片照片照片照片照片照片照片照片照片"),
    ];
    home.ingest(&(0..21).flat_map(|day| jobs.map(|(minute, text)| task(day, minute, text))).collect::<Vec<_>>());
    home
}

#[test]
fn the_prompt_takes_view_approve_dismiss_skip_and_quit() {
    let home = three_habits();
    let names = home.proposals();
    assert_eq!(names.len(), 3);
    let mut terminal = at_terminal(home.command(&["learn"]));
    answer(&mut terminal, "v");
    assert!(answer(&mut terminal, "what?").contains("## Steps"));
    assert!(answer(&mut terminal, "d").contains("Type a, d, v, s or q"));
    assert!(answer(&mut terminal, "s").contains(&format!("Dismissed: {}", names[0])));
    answer(&mut terminal, "q");
    terminal.exp_eof().unwrap();
    assert_eq!(home.proposals(), names[1..]);

    let mut terminal = at_terminal(home.command(&["learn"]));
    answer(&mut terminal, "A");
    terminal.exp_string(&format!("Approved: {}", names[1])).unwrap();
    terminal.send_control('d').unwrap();
    terminal.send_control('d').unwrap();
    terminal.exp_eof().unwrap();
    assert!(home.data_dir().join("skills/user").join(&names[1]).join("SKILL.md").exists());
    assert_eq!(home.proposals(), names[2..]);
}

#[test]
fn a_review_left_at_its_prompt_blocks_nobody() {
    let home = three_habits();
    let names = home.proposals();
    let mut terminal = at_terminal(home.command(&["learn"]));
    terminal.exp_string(PROMPT).unwrap();
    home.ingest(&[task(20, 1300, "feed the cat")]);
    home.text(&["learn", "dismiss", &names[0]]);
    home.text(&["rebuild"]);
    terminal.send_line("a").unwrap();
    assert!(answer(&mut terminal, "q").contains("was dismissed"));
}

#[test]
fn colour_follows_no_color() {
    let home = three_habits();
    for (no_color, coloured) in [(None, true), (Some("1"), false)] {
        let mut command = home.command(&["learn"]);
        command.envs(no_color.map(|value| ("NO_COLOR", value)));
        assert_eq!(answer(&mut at_terminal(command), "q").contains('\x1b'), coloured);
    }
}

#[test]
fn output_fits_80_columns() {
    let home = three_habits();
    let id =
        home.patterns().into_iter().find(|pattern| pattern["description"].to_string().contains('照')).unwrap()["id"]
            .clone();
    for args in [&["learn"][..], &["patterns", "--all"], &["patterns", id.as_str().unwrap()], &["--help"]] {
        for line in home.text(args).lines() {
            assert!(line.chars().map(|c| if "照片".contains(c) { 2 } else { 1 }).sum::<usize>() <= 80, "{line}");
        }
    }
}

#[test]
fn the_demo_finds_its_habits_on_the_model() {
    let Some(home) = Home::on_day(100).with_model() else { return };
    for seed in ["1", "2", "3"] {
        let folder = home.path().join(seed);
        let review = home.json(&["demo", "--seed", seed, "--data-dir", folder.to_str().unwrap()]);
        assert_eq!((&review["embedder"], &review["data_dir"]), (&json!("minilm"), &json!(folder)));
        let proposed = |name: &str| -> &Value {
            let proposal = review["proposals"].as_array().unwrap().iter().find(|proposal| proposal["name"] == name);
            let id =
                &proposal.unwrap_or_else(|| panic!("seed {seed}: no {name} in {}", review["proposals"]))["pattern"];
            assert_valid_skill(&folder.join("skills/proposed").join(name));
            review["patterns"].as_array().unwrap().iter().find(|pattern| pattern["id"] == *id).unwrap()
        };
        let slack = proposed("morning-slack-summary");
        assert_eq!(slack["schedule"]["days"], json!([1, 2, 3, 4, 5]));
        assert!(slack["examples"].as_array().unwrap().len() >= 3);
        assert_eq!(proposed("weekly-meeting-notes-notion")["schedule"]["days"], json!([1]));
        assert_eq!(proposed("pr-review-workflow")["tasks"].as_array().unwrap().len(), 3);
        assert_eq!(proposed("open-draft-pr")["kind"], "procedure");
        assert_eq!(proposed("avoid-docker-compose-up-d")["kind"], "pitfall");
        assert_eq!(proposed("monthly-pay-rent")["recurrence"]["day"], 1);
        assert_eq!(proposed("turn-on-heating-after-anna-home")["trigger"]["within_minutes"], 10);
        assert_eq!(review["proposals"].as_array().unwrap().len(), 7);
    }
}

#[test]
fn offline_the_demo_says_so_and_spares_the_users_data() {
    let home = Home::on_day(100);
    home.text(&["record", "my own event"]);
    // A port of this machine that was free a moment ago stands in for a missing network.
    let nobody = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut demo = home.command(&["demo", "--fetch-model"]);
    let output = demo.env("HF_ENDPOINT", format!("http://{nobody}")).env("TMPDIR", home.path()).output().unwrap();
    let (printed, warned) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && warned.contains("going on without"), "{warned}");
    for part in
        ["lexical embedder", "habitude-demo-", "Evening worker", "Proposed skills:", "- Prefers concise responses"]
    {
        assert!(printed.contains(part), "no {part} in\n{printed}");
    }
    assert_eq!(home.events().len(), 1);
}

#[test]
fn the_schedule_prompt_takes_another_time_and_asks_again_after_a_slip() {
    let home = three_habits();
    let mut terminal = at_terminal(home.command(&["learn", "approve", &home.proposals()[0]]));
    for answer in ["yed", "08:30"] {
        terminal.exp_string("[y/N] ").unwrap();
        terminal.send_line(answer).unwrap();
    }
    terminal.exp_string("Scheduled: daily at 08:30").unwrap();
}
