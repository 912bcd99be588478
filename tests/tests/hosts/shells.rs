//! Real shells, set up as people have them.

use std::{thread, time::Duration};

use habitude_tests::{binary, has_tool};

use super::*;

const BASH: &str = "eval \"$(habitude init bash)\"\n";
const ZSH: &str = "eval \"$(habitude init zsh)\"\n";

/// Types `lines` at an interactive `shell` that starts with `rc`. Returns what was recorded, each as "line: outcome"
/// in the order of the alphabet, and what the terminal showed. `None` skips the test.
fn typed(shell: &str, rc: &str, lines: &[&str], expected: usize) -> Option<(Vec<String>, String)> {
    let home = Some(Home::default()).filter(|_| has_tool(shell))?;
    let rc_path =
        home.path().join(if shell == "fish" { ".config/fish/config.fish".into() } else { format!(".{shell}rc") });
    fs::create_dir_all(rc_path.parent().unwrap()).unwrap();
    fs::write(rc_path, format!("{rc}\necho started")).unwrap();
    let mut command = home.program(shell);
    let path = format!("{}:{}", binary().parent().unwrap().display(), std::env::var("PATH").unwrap());
    command.arg("-i").env("PATH", path).env("TERM", "xterm").env_remove("ZDOTDIR").env_remove("HISTFILE");
    let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string("started").unwrap();
    for line in lines.iter().chain(&[" printf 'the %s\\n' end"]) {
        terminal.send_line(line).unwrap();
    }
    let shown = terminal.exp_string("the end").unwrap();
    // Hooks run in the background. One that should not have run started before the last that should.
    let pause = || thread::sleep(Duration::from_millis(200));
    (0..150).inspect(|_| pause()).find(|_| home.events().len() >= expected);
    pause();
    let describe =
        |event: &Value| format!("{}: {}", event["description"].as_str().unwrap(), event["outcome"].as_str().unwrap());
    let mut recorded: Vec<_> = home.events().iter().map(describe).collect();
    recorded.sort();
    terminal.send_line(" exit").unwrap();
    Some((recorded, shown))
}

fn check(shell: &str, rc: &str, lines: &[&str], expected: &[&str]) -> Option<String> {
    let (recorded, shown) = typed(shell, rc, lines, expected.len())?;
    assert_eq!(recorded, expected, "{shown}");
    Some(shown)
}

#[test]
fn the_outcome_is_right_with_starship_before_or_after_the_hook() {
    if has_tool("starship") {
        for (shell, hook) in [("bash", BASH), ("zsh", ZSH)] {
            let starship = format!("eval \"$(starship init {shell})\"\n");
            for rc in [format!("{hook}{starship}"), format!("{starship}{hook}")] {
                check(shell, &rc, &["false", "true"], &["false: failed", "true: completed"]);
            }
        }
    }
}

#[test]
fn bash_records_each_pasted_line_with_its_own_outcome() {
    let pasted = "\x1b[200~false\necho '$(exit 3)' \"$?\"\n echo private\nif true\nthen ls missing\nfi\x1b[201~";
    let expected = ["echo '$(exit 3)' \"$?\": completed", "false: failed", "if true; then ls missing; fi: failed"];
    let shown = check("bash", BASH, &[pasted], &expected);
    assert!(shown.is_none_or(|shown| shown.contains("$(exit 3) 1")));
}

#[test]
fn bash_never_records_another_terminals_line() {
    let share = "history -a; echo \"elsewhere $RANDOM\" >> $HISTFILE; history -c; history -r";
    for rc in [
        format!("PROMPT_COMMAND='{share}'\n{BASH}"),
        format!("{BASH}PROMPT_COMMAND='{share}; '$PROMPT_COMMAND"),
        format!("{BASH}PROMPT_COMMAND+=('{share}')"),
    ] {
        let lines = [" echo private", "false", "", " echo private", "true"];
        check("bash", &format!("HISTCONTROL=ignorespace\n{rc}"), &lines, &["false: failed", "true: completed"]);
    }
}

#[test]
fn an_exported_prompt_breaks_no_child_shell() {
    let rc = format!("export PROMPT_COMMAND=true PS0=\n{BASH}");
    let line = "echo 'echo $((6 * 7))' | bash --norc -i";
    let shown = check("bash", &rc, &[line], &[&format!("{line}: completed")]);
    assert!(shown.as_ref().is_none_or(|shown| shown.contains("42") && !shown.contains("habitude")), "{shown:?}");
}

#[test]
fn without_its_history_file_a_shell_records_nothing() {
    for (shell, hook) in [("bash", BASH), ("zsh", ZSH)] {
        let lines = ["unset HISTFILE", "echo private", "HISTFILE=~/kept", "true"];
        check(shell, &format!("{hook}HISTFILE=~/kept"), &lines, &["true: completed", "unset HISTFILE: completed"]);
    }
}

#[test]
fn zsh_honours_a_leading_space_and_history_ignore() {
    let rc = format!("setopt hist_reduce_blanks\nHISTORY_IGNORE='(pwd|* private)'\n{ZSH}");
    check("zsh", &rc, &["  echo hidden", "echo private", "pwd", "echo  shown"], &["echo shown: completed"]);
}

#[test]
fn fish_keeps_its_last_pid() {
    let lines = ["sleep 1 &; set mine $last_pid", "test $last_pid = $mine"];
    let expected = lines.map(|line| format!("{line}: completed"));
    check("fish", "habitude init fish | source", &lines, &expected.each_ref().map(String::as_str));
}
