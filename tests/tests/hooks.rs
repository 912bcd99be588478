//! Claude Code's hook, and real shells recording through what `init` prints.

use std::{fs, process::Stdio, thread, time::Duration};

use habitude_tests::{Home, binary, has_tool};
use serde_json::{Value, json};

const SESSION: &str = "5d1c9a52-0c1e-4c0b-9d55-1f0e3c7b7a10";
const CALL: &str = "toolu_01aaaaaaaaaaaaaaaaaaaaaa";

/// What the hook prints for a payload.
fn hook(home: &Home, event: &str, mut payload: Value) -> String {
    (payload["hook_event_name"], payload["session_id"], payload["cwd"]) =
        (json!(event), json!(SESSION), json!("/src/app"));
    let output = home.feed(&["hook"], payload.to_string());
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_session_is_recorded_and_the_next_gets_the_context() {
    let home = Home::on_day(1);
    assert_eq!(hook(&home, "SessionStart", json!({"source": "startup"})), "");
    let payloads = [
        ("UserPromptSubmit", json!({"prompt": "Always use pnpm in this repo", "prompt_id": "p1"})),
        (
            "PostToolUse",
            json!({"tool_name": "Edit", "tool_input": {"file_path": "/src/app/a.ts"}, "tool_use_id": CALL}),
        ),
        ("Stop", json!({"last_assistant_message": "Done."})),
        ("Notification", json!({})),
        ("SessionEnd", json!({"reason": "exit"})),
    ];
    for (event, payload) in payloads {
        assert_eq!(hook(&home, event, payload), "");
    }
    let events = home.events();
    let kinds: Vec<_> = events.iter().map(|event| &event["event_type"]).collect();
    assert_eq!(kinds, ["session_start", "message", "tool", "file_edit", "message", "session_end"]);

    let answer: Value = serde_json::from_str(&hook(&home, "SessionStart", json!({"source": "resume"}))).unwrap();
    assert_eq!(answer["hookSpecificOutput"]["hookEventName"], "SessionStart");
    assert!(answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap().contains("pnpm"));
    assert!(!home.text(&["context", "--project", "/src/other"]).contains("pnpm"));
}

#[test]
fn a_session_both_hooked_and_imported_counts_once() {
    let home = Home::on_day(1);
    let input = json!({"command": "cargo test"});
    hook(&home, "SessionStart", json!({}));
    hook(&home, "UserPromptSubmit", json!({"prompt": "run the tests"}));
    hook(&home, "PostToolUse", json!({"tool_name": "Bash", "tool_input": input, "tool_use_id": CALL}));
    hook(&home, "UserPromptSubmit", json!({"prompt": "run the tests"}));
    assert_eq!(home.events().len(), 4);

    let line = |second: u8, role: &str, content: Value| {
        let timestamp = format!("2026-02-16T23:00:0{second}Z");
        json!({"type": role, "sessionId": SESSION, "cwd": "/src/app", "timestamp": timestamp, "message": {"role": role, "content": content}})
    };
    let counts = home.ingest(&[
        line(0, "user", json!("run the tests")),
        line(1, "assistant", json!([{"type": "tool_use", "id": CALL, "name": "Bash", "input": input}])),
        line(2, "user", json!([{"type": "tool_result", "tool_use_id": CALL, "content": "ok"}])),
        line(3, "user", json!("run the tests")),
    ]);
    assert_eq!((&counts["stored"], &counts["duplicates"]), (&json!(0), &json!(4)));
}

#[test]
fn the_hook_exits_0_whatever_happens_and_keeps_its_problems() {
    let home = Home::on_day(1);
    for (args, input) in [
        (&["hook"][..], "not json"),
        (&["hook", "--no-such-flag"], "{}"),
        (&["--data-dir", "/dev/null/x", "hook"], "{}"),
    ] {
        let output = home.feed(args, input);
        assert!(output.status.success() && output.stdout.is_empty(), "{args:?}");
    }
    home.write_config("nonsense = ");
    assert!(home.feed(&["hook"], "{}").status.success());
    home.write_config("");
    let mut never_told = home.command(&["hook"]).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let _open_input = never_told.stdin.take();
    assert!(never_told.wait().unwrap().success());

    let problems = home.json(&["status"])["problems"].to_string();
    for cause in ["not a Claude Code hook", "--no-such-flag", "config.toml", "gave up"] {
        assert!(problems.contains(cause), "no {cause} in {problems}");
    }
}

#[test]
fn init_prints_settings_whose_command_works() {
    let home = Home::default();
    let settings: Value = serde_json::from_str(&home.text(&["--user", "jo's $twin", "init", "claude-code"])).unwrap();
    let command = settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"].as_str().unwrap();
    let piped = format!(r#"echo '{{"hook_event_name": "UserPromptSubmit", "prompt": "fix it"}}' | {command}"#);
    assert!(home.program("sh").args(["-c", &piped]).status().unwrap().success());
    assert_eq!(home.json_lines(&["--user", "jo's $twin", "events"], &[]).len(), 1);
    assert!(home.text(&["init", "systemd"]).contains(&format!("ExecStart=\"{}\"", binary().display())));
}

/// Types at an interactive `shell` whose start-up file is `rc`, and checks what its hook recorded.
fn records_through(shell: &str, rc_path: &str, rc: &str) {
    if !has_tool(shell) {
        return;
    }
    let home = Home::default();
    let rc_path = home.path().join(rc_path);
    fs::create_dir_all(rc_path.parent().unwrap()).unwrap();
    fs::write(rc_path, rc).unwrap();
    fs::create_dir_all(home.path().join("app/src")).unwrap();
    assert!(home.program("git").args(["init", "-q", "-b", "main", "app"]).status().unwrap().success());

    let mut command = home.program(shell);
    let path = format!("{}:{}", binary().parent().unwrap().display(), std::env::var("PATH").unwrap());
    command.arg("-i").env("PATH", path).env("TERM", "dumb").env_remove("ZDOTDIR").env_remove("HISTFILE");
    let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    let commit = "git -c user.name=t -c user.email=t@example.org commit -q --allow-empty -m 'feat: start'";
    for line in ["cd app/src", " echo private", "", "habitude status", "ls missing", commit, "echo \"it's $HOME\""] {
        terminal.exp_string("ready>").unwrap();
        terminal.send_line(line).unwrap();
        // Their line editors print the prompt again as they redraw, so wait for the line itself.
        if shell != "bash" {
            terminal.exp_string("\n").unwrap();
        }
    }
    let events = (0..300)
        .map(|_| home.events())
        .inspect(|_| thread::sleep(Duration::from_millis(100)))
        .find(|events| events.len() >= 5);
    terminal.send_line(" exit").unwrap();

    let app = home.path().join("app").canonicalize().unwrap();
    let mut seen: Vec<String> = (events.expect("too few events").iter())
        .map(|event| {
            format!(
                "{} {} {} in app: {}",
                event["event_type"],
                event["description"].as_str().unwrap(),
                event["outcome"],
                event["project"] == json!(app)
            )
        })
        .collect();
    seen.sort();
    let expected = [
        "\"command\" cd app/src \"completed\" in app: false",
        "\"command\" echo \"it's $HOME\" \"completed\" in app: true",
        &format!("\"command\" {commit} \"completed\" in app: true"),
        "\"command\" ls missing \"failed\" in app: true",
        "\"commit\" feat: start null in app: true",
    ];
    assert_eq!(seen, expected);
}

#[test]
fn bash_records_through_its_hook() {
    records_through("bash", ".bashrc", "PS1='ready>'\neval \"$(habitude init bash)\"\n");
}

#[test]
fn zsh_records_through_its_hook() {
    records_through("zsh", ".zshrc", "PS1='ready>'\neval \"$(habitude init zsh)\"\n");
}

#[test]
fn fish_records_through_its_hook() {
    records_through(
        "fish",
        ".config/fish/config.fish",
        "function fish_prompt; printf 'ready>'; end\nhabitude init fish | source\n",
    );
}
