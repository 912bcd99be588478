//! Other programs' history through `ingest`: shells, git, agents, Home Assistant and TinyClaw.

use std::{fs, path::PathBuf};

use habitude_tests::{Home, has_tool, time, workspace};
use serde_json::{Value, json};

fn fixture(name: &str) -> PathBuf {
    workspace().join("tests/fixtures/import").join(name)
}

fn imported(name: &str) -> Vec<Value> {
    let home = Home::default();
    home.json(&["ingest", fixture(name).to_str().unwrap()]);
    home.events()
}

/// Each event as "type description".
fn outline(events: &[Value]) -> Vec<String> {
    let text = |event: &Value, key: &str| event[key].as_str().unwrap_or_default().to_owned();
    events.iter().map(|event| format!("{} {}", text(event, "event_type"), text(event, "description"))).collect()
}

/// How many events were new in a file called `name` that holds `text`.
fn stored(home: &Home, name: &str, text: &str) -> Value {
    fs::write(home.path().join(name), text).unwrap();
    home.json(&["ingest", name])["stored"].clone()
}

#[test]
fn the_three_shells_give_the_same_commands() {
    let events = imported("bash_history");
    let expected = ["git pull", "for f in *.md; do\n  wc \"$f\"\ndone", "echo \"привет \\n\"", "git push"];
    assert_eq!(outline(&events), expected.map(|command| format!("command {command}")));
    assert_eq!(events[3]["timestamp"], "2026-03-02T09:05:00+00:00");
    assert_eq!(imported("zsh_history"), events);
    assert_eq!(imported("fish_history"), events);
}

#[test]
fn undated_history_gives_a_workflow_and_no_schedule() {
    let home = Home::default();
    let others = ["top", "make", "df", "man ls", "ping nas", "du", "cargo test"];
    let round = |n: usize| {
        format!("git add -A\ngit commit -m 'step {n}'\ngit push\n{}\n{}\n", others[n % 7], others[n * n % 5])
    };
    let history = |rounds| (0..rounds).map(round).collect::<String>();
    assert_eq!(stored(&home, ".bash_history", &history(30)), 150);
    assert_eq!(stored(&home, ".bash_history", &history(31)), 5);
    let patterns = home.patterns();
    assert!(patterns.iter().any(|pattern| pattern["kind"] == "workflow"), "{patterns:?}");
    assert!(patterns.iter().all(|pattern| pattern["schedule"].is_null()));
}

#[test]
fn a_repository_gives_one_authors_commits_at_their_own_offset() {
    if !has_tool("git") {
        return;
    }
    let home = Home::default();
    let git = |args: &[&str]| {
        let identity = ["-c", "user.name=Robot", "-c", "user.email=robot@example.org", "-C", "shop"];
        assert!(home.program("git").args(identity).args(args).output().unwrap().status.success(), "{args:?}");
    };
    let commit = |author: &str, date: &str, files: &[&str], message: &str| {
        files.iter().for_each(|file| fs::write(home.path().join("shop").join(file), message).unwrap());
        git(&["add", "-A"]);
        git(&["commit", "--author", author, "--date", date, "-m", message]);
    };
    fs::create_dir(home.path().join("shop")).unwrap();
    git(&["init"]);
    commit("Ann <ann@example.org>", "2026-03-02T09:00:00+05:30", &["a.rs", "the café.md"], "Start\n\nA body.");
    commit("Joanna <joann@example.org>", "2026-03-03T09:00:00Z", &["b.rs"], "Another's work");
    assert!(home.error(&["ingest", "shop"], 1).contains("--author"));

    let ingest = || home.json(&["--tz", "Asia/Tokyo", "ingest", "shop", "--author", "ann"])["stored"].clone();
    assert_eq!(ingest(), 3);
    commit("Ann <ann@work.example>", "2026-03-04T09:00:00Z", &["a.rs"], "Go on");
    assert_eq!(ingest(), 2);
    let events = home.events();
    let expected = ["file_edit a.rs", "file_edit the café.md", "commit Start", "file_edit a.rs", "commit Go on"];
    assert_eq!(outline(&events), expected);
    assert_eq!([&events[2]["utc_offset"], &events[4]["utc_offset"]], [330, 0]);
}

#[test]
fn claude_code_gives_what_was_typed_and_what_was_done() {
    let events = imported("claude-code.jsonl");
    let expected = [
        "session_start ",
        "message Fix the cart total",
        "tool TodoWrite",
        "task_start Fix the total",
        "tool Edit",
        "tool Write",
        "file_edit src/cart.rs",
        "tool TodoWrite",
        "task_end Fix the total",
        "message commit it",
        "tool Bash",
        "commit fix: round the total",
        "message commit it",
    ];
    assert_eq!(outline(&events), expected);
    assert!(events.iter().all(|event| event["project"] == "/home/ada/shop" && event["session"] == "s-1"));
    assert_eq!(events[3]["ref"], events[8]["ref"]);
    assert_eq!([&events[4]["outcome"], &events[4]["actor"]], ["failed", "agent"]);
    assert_eq!([&events[9]["previous_assistant"], &events[9]["assistant"]], ["The total is fixed.", "Committed."]);
    assert_eq!(events[10]["action"], json!({"command": "git commit -am \"$(cat <<'EOF'\n[…]\nEOF\n)\""}));
    assert_eq!(events[11]["branch"], "fix/cart");
}

#[test]
fn codex_gives_the_request_its_patches_and_its_plan() {
    let events = imported("codex.jsonl");
    let expected = [
        "session_start ",
        "message Rename the till",
        "tool update_plan",
        "task_start Rename it",
        "tool shell",
        "tool apply_patch",
        "file_edit src/till.rs",
        "file_edit src/register.rs",
        "tool update_plan",
        "task_end Rename it",
        "message thanks",
    ];
    assert_eq!(outline(&events), expected);
    assert_eq!(events[4]["action"], json!({"command": "git commit -m early"}));
    assert_eq!(events[10]["previous_assistant"], "Renamed.");
}

#[test]
fn openclaw_drops_the_gateways_envelope_and_marks_timers() {
    let events = imported("openclaw.jsonl");
    assert_eq!(outline(&events)[1..4], ["message Add milk to the list", "tool edit", "file_edit list.md"]);
    assert_eq!([&events[1]["actor"], &events[4]["actor"]], ["human", "automation"]);
}

#[test]
fn a_transcript_imported_as_it_grows_gives_each_event_once() {
    for name in ["claude-code.jsonl", "codex.jsonl", "openclaw.jsonl"] {
        let (home, whole) = (Home::default(), fs::read_to_string(fixture(name)).unwrap());
        let lines: Vec<_> = whole.lines().collect();
        let is_failure = |line: &str| line.contains("is_error") || line.contains("exit_code");
        // A call that has no result yet counts as done, so no cut is made before a failure.
        for length in (1..=lines.len()).filter(|next| !lines.get(*next).is_some_and(|line| is_failure(line))) {
            stored(&home, name, &lines[..length].join("\n"));
        }
        assert_eq!(outline(&home.events()), outline(&imported(name)), "{name}");
    }
}

#[test]
fn a_folder_gives_its_transcripts_and_nothing_else() {
    let home = Home::default();
    let folder = home.path().join("agents/2026/03");
    fs::create_dir_all(&folder).unwrap();
    for name in ["claude-code.jsonl", "codex.jsonl", "openclaw.jsonl", "events.jsonl", "patterns.json"] {
        fs::copy(fixture(name), folder.join(name)).unwrap();
    }
    let totals = home.json(&["ingest", "agents"]);
    assert_eq!(totals["formats"], json!(["claude-code", "codex", "openclaw"]));
    assert_eq!(totals["stored"], 13 + 11 + 5);
}

#[test]
fn the_logbook_tells_people_from_automations() {
    let events = imported("logbook.json");
    let expected = ["Open Blind", "Turn on Kitchen light", "Turn off Kitchen light"];
    assert_eq!(outline(&events), expected.map(|act| format!("integration {act}")));
    assert_eq!([&events[0]["actor"], &events[1]["actor"]], ["automation", "human"]);
    assert_eq!(events[1]["action"], json!({"service": "light.turn_on", "data": {"entity_id": "light.kitchen"}}));
}

#[test]
fn history_gives_the_same_acts_in_any_form_and_order() {
    let events = imported("history.json");
    let expected = ["Turn on kitchen light", "Turn off kitchen light", "Set hall to heat"];
    assert_eq!(outline(&events), expected.map(|act| format!("integration {act}")));

    let (home, table) = (Home::default(), fs::read_to_string(fixture("history.csv")).unwrap());
    let mut rows: Vec<_> = table.lines().collect();
    rows[1..].reverse();
    stored(&home, "history.csv", &rows.join("\n"));
    assert_eq!(home.events(), events);
    assert_eq!(home.json(&["ingest", fixture("logbook.json").to_str().unwrap()])["duplicates"], 2);
}

#[test]
fn a_timer_in_the_history_is_no_habit_while_a_person_is() {
    let mut table = String::from("entity_id,state,last_changed\n");
    for day in 0..28 {
        for (entity, minute, second) in
            [("light.porch", 1140, 0), ("switch.kettle", 420 + day * day % 11, day * 37 % 60)]
        {
            let at = |minute| format!("{}{second:02}", &time(day, minute)[..17]);
            table += &format!("{entity},off,{}\n{entity},on,{}\n", at(minute - 300), at(minute));
        }
    }
    let home = Home::on_day(28);
    stored(&home, "history.csv", &table);
    let found = json!(home.patterns()).to_string();
    assert!(found.contains("kettle") && !found.contains("porch"), "{found}");
}

#[test]
fn tinyclaws_examples_become_turns_once() {
    let (home, patterns) = (Home::default(), fs::read_to_string(fixture("patterns.json")).unwrap());
    assert_eq!(stored(&home, "patterns.json", &patterns), 3);
    let events = home.events();
    let expected = ["I prefer metric units", "Always use Celsius", "The dog is called Miso"];
    assert_eq!(outline(&events), expected.map(|turn| format!("message {turn}")));
    assert_eq!([&events[2]["channel"], &events[2]["category"]], ["tinyclaw", "correction_general"]);

    let grown = patterns.replace("Celsius\"", "Celsius\", \"Use kilometres\"").replace("1772442000", "1772999000");
    assert_eq!(stored(&home, "patterns.json", &grown), 1);
}
