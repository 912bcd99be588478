//! Schedules, workflows, `next` and `backtest` through the binary.

use habitude_tests::{Home, task, time};
use serde_json::{Value, json};

const NEWS: &str = "read me the headlines";
const PLANTS: &str = "water the balcony plants";

fn command(day: i64, minute: i64, line: &str) -> Value {
    json!({"timestamp": time(day, minute), "event_type": "command", "description": line})
}

/// Three weeks of the news at 08:00 and the plants at 18:00.
fn two_habits() -> Home {
    let home = Home::on_day(21);
    let days = (0..21).flat_map(|day| {
        let mut plants = task(day, 18 * 60 + day % 7, PLANTS);
        plants["action"] = json!({"valve": 2});
        [task(day, 8 * 60 + day % 9, NEWS), plants]
    });
    home.ingest(&days.collect::<Vec<_>>());
    home
}

fn descriptions(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["description"].as_str().unwrap()).collect()
}

fn next_at(home: &mut Home, day: i64, minute: i64) -> Value {
    home.now = Some(time(day, minute));
    home.json(&["next"])
}

#[test]
fn a_slot_is_due_and_then_missed_unless_it_is_kept() {
    let mut home = two_habits();
    let morning = next_at(&mut home, 21, 7 * 60 + 40);
    assert_eq!((descriptions(&morning["due"]), descriptions(&morning["missed"])), (vec![NEWS], vec![]));
    assert!(morning["due"][0]["probability"].as_f64().unwrap() > 0.8);
    assert_eq!(descriptions(&morning["likely"])[0], NEWS);

    let evening = next_at(&mut home, 21, 17 * 60);
    assert_eq!((descriptions(&evening["due"]), descriptions(&evening["missed"])), (vec![PLANTS], vec![NEWS]));
    assert_eq!(evening["due"][0]["steps"][0]["action"], json!({"valve": 2}));
    let printed = home.text(&["next"]);
    assert!(printed.contains("Missed today") && printed.contains(PLANTS) && printed.contains('%'), "{printed}");

    // One is made up for late and the other is done early.
    home.ingest(&[task(21, 17 * 60 + 5, NEWS), task(21, 17 * 60 + 20, PLANTS)]);
    let done = next_at(&mut home, 21, 17 * 60 + 30);
    assert_eq!((&done["due"], &done["missed"]), (&json!([]), &json!([])));
}

#[test]
fn a_window_across_midnight_is_still_due_after_it() {
    let mut home = Home::on_day(14);
    home.ingest(&(0..13).map(|day| task(day, 24 * 60 - 12 + day * 2, NEWS)).collect::<Vec<_>>());
    let after_midnight = next_at(&mut home, 14, 5);
    assert!(after_midnight["due"][0]["opens"].as_str().unwrap().starts_with(&time(13, 0)[..10]), "{after_midnight}");
    assert_eq!(descriptions(&next_at(&mut home, 14, 120)["missed"]), [NEWS]);
}

#[test]
fn a_denied_habit_is_never_due() {
    let mut home = two_habits();
    let due = next_at(&mut home, 21, 7 * 60);
    home.text(&["deny", due["due"][0]["pattern"].as_str().unwrap()]);
    let after = home.json(&["next"]);
    assert!(descriptions(&after["due"]).is_empty() && !descriptions(&after["likely"]).contains(&NEWS), "{after}");
}

#[test]
fn the_likely_step_follows_from_the_last_one() {
    let mut home = Home::on_day(12);
    let steps = ["git pull", "cargo build", "cargo test"];
    let runs =
        (0..12).flat_map(|day| (0..).zip(steps).map(move |(step, line)| command(day, 480 + day * 67 + step, line)));
    home.ingest(&runs.chain([command(12, 600, steps[0])]).collect::<Vec<_>>());
    let likely = &next_at(&mut home, 12, 601)["likely"];
    assert_eq!(descriptions(likely)[0], "cargo build");
    assert!(likely[0]["probability"].as_f64().unwrap() > 0.6, "{likely}");
}

#[test]
fn with_no_events_nothing_is_expected() {
    let home = Home::on_day(0);
    assert_eq!(home.json(&["next"]), json!({"user": null, "due": [], "missed": [], "likely": []}));
    assert!(home.text(&["next"]).starts_with("Nothing is due"));
}

#[test]
fn a_habit_logged_in_utc_keeps_its_local_time_across_a_clock_change() {
    let mut home = Home::on_day(56);
    home.zone = "Europe/Berlin".into();
    let in_utc = |day| time(day, if day < 41 { 8 * 60 } else { 7 * 60 }) + "Z";
    home.ingest(&(21..56).map(|day| json!({"timestamp": in_utc(day), "description": NEWS})).collect::<Vec<_>>());
    let patterns = home.patterns();
    let news: Vec<_> = patterns.iter().filter(|pattern| pattern["description"] == NEWS).collect();
    assert_eq!((news.len(), &news[0]["samples"], &news[0]["schedule"]["start"]), (1, &json!(35), &json!("08:45")));
}

#[test]
fn a_backtest_guesses_each_line_before_seeing_it_and_stores_nothing() {
    let home = Home::default();
    let lines = ["vi  main.c", "make -j4", "./main"].repeat(10);
    let events: Vec<_> = (0..).zip(&lines).map(|(minute, line)| command(0, minute, line)).collect();
    let answers = home.json_lines(&["backtest", "-"], &events);
    assert_eq!((answers.len(), &answers[0]["guesses"], &answers[1]["guesses"]), (30, &json!([]), &json!([lines[0]])));
    assert!(answers.iter().zip(&lines).skip(12).all(|(answer, line)| answer["guesses"][0] == *line));
    assert!(home.events().is_empty());

    let right = answers.iter().zip(&lines).filter(|(answer, line)| answer["guesses"][0] == **line).count();
    let input: String = events.iter().map(|event| format!("{event}\n")).collect();
    let printed = String::from_utf8(home.feed(&["backtest", "-"], input).stdout).unwrap();
    assert!(printed.contains(&format!("{:.1}%  ({right})", right as f64 / 0.3)), "{printed}");
}

#[test]
fn a_backtest_answers_bad_lines_too_and_keeps_users_apart() {
    let input =
        [r#"{"description": "lights on", "user": "ann"}"#, "{oops", r#"{"description": "lights on", "user": "bo"}"#];
    let output = Home::default().feed(&["--json", "backtest", "-"], input.join("\n"));
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(":2:"));
    assert_eq!(String::from_utf8_lossy(&output.stdout), "{\"guesses\":[]}\n".repeat(3));
}

#[test]
fn dates_with_no_time_of_day_give_a_frequency_and_no_schedule() {
    let home = Home::on_day(42);
    let row =
        |day: i64| json!({"timestamp": time(day, 0)[..10], "description": "water the plants", "category": "home"});
    home.ingest(&(0..42).map(row).collect::<Vec<_>>());
    let [habit] = home.patterns().try_into().unwrap();
    assert_eq!((&habit["frequency"], &habit["schedule"]), (&json!("daily"), &json!(null)));
    assert!(!habit["evidence"].as_str().unwrap().contains("night"), "{habit}");
}

#[test]
fn a_long_standing_workflow_speaks_for_its_first_step() {
    let home = Home::on_day(60);
    let steps = [(540, "git pull --rebase"), (542, "docker compose up"), (544, "npm run dev")];

    home.ingest(
        &(0..60).flat_map(|day| steps.map(|(minute, line)| command(day, minute + day % 7, line))).collect::<Vec<_>>(),
    );
    assert_eq!(home.proposals().len(), 1, "{:?}", home.proposals());
    assert_eq!(home.text(&["context"]).matches("git pull").count(), 1);
}

#[test]
fn a_habit_with_a_time_is_listed_before_a_surer_one_with_none() {
    let home = Home::on_day(21);
    let plants = (0..21).filter(|day| day % 6 != 2).map(|day| task(day, 18 * 60, PLANTS));
    home.ingest(&plants.chain((0..21).map(|day| task(day, day * 311 % 1440, NEWS))).collect::<Vec<_>>());
    let patterns = home.json(&["patterns"]);
    assert_eq!(descriptions(&patterns)[..2], [PLANTS, NEWS]);
    assert!(patterns[0]["confidence"].as_f64() < patterns[1]["confidence"].as_f64());
}

#[test]
fn a_break_in_a_workflow_counts_for_less_where_a_step_has_several_wordings() {
    let confidence = |wordings: [&str; 2]| {
        let home = Home::on_day(16);
        let days = (0..16).flat_map(|day| {
            let minute = 420 + day * 311 % 900;
            let then = (day % 8 != 3).then(|| task(day, minute + 3, wordings[day as usize % 2]));
            let others = ["call my sister", "play some jazz", "find my phone"].into_iter().zip(1..);
            let others = others.map(move |(text, turn)| task(day, turn * 90 + day * turn * 37 % 50, text));
            [task(day, minute, NEWS)].into_iter().chain(then).chain(others)
        });
        home.ingest(&days.collect::<Vec<_>>());
        let patterns = home.patterns();
        patterns.iter().find(|pattern| pattern["kind"] == "workflow").unwrap()["confidence"].as_f64().unwrap()
    };
    assert!(confidence([PLANTS, "please water the balcony plants"]) > confidence([PLANTS, PLANTS]) + 0.03);
}
