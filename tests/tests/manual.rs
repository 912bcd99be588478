//! The `habitude` commands that the README and the docs show are run here, and their links followed.

use std::{
    fs,
    path::{Path, PathBuf},
};

use habitude_tests::{Home, binary, workspace};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(workspace().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain(["README.md", "CONTRIBUTING.md"].map(|name| workspace().join(name))).collect()
}

/// The lines of a page's `sh` and `console` blocks that run habitude.
fn commands(page: &str) -> Vec<&str> {
    let blocks = page
        .split("```")
        .skip(1)
        .step_by(2)
        .filter(|block| block.starts_with("sh\n") || block.starts_with("console\n"));
    let lines = blocks.flat_map(str::lines).map(|line| line.trim().trim_start_matches("$ "));
    lines.filter(|line| line.starts_with("habitude ")).collect()
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// The demo's person, and the files that the manual speaks of.
fn furnished() -> Option<Home> {
    let home = Home::default().with_model()?;
    let demo = home.path().join("demo");
    home.text(&["demo", "--data-dir", demo.to_str().unwrap()]);
    fs::rename(demo, home.data_dir()).unwrap();
    write(&home.path().join(".zsh_history"), ": 1771230000:0;git pull\n");
    write(&home.path().join("log.csv"), "Zeit;Aufgabe\n16.02.2026 09:00;Wetter\n");
    let turn = r#"{"type": "user", "sessionId": "s", "timestamp": "2026-02-16T09:00:00Z", "message": {"role": "user", "content": "fix it"}}"#;
    write(&home.path().join(".claude/projects/shop/s.jsonl"), turn);
    let repository = "git init -q code/shop && cd code/shop && git config user.name t && git config user.email t@example.org \
        && git commit -q --allow-empty -m start";
    assert!(home.program("sh").args(["-c", repository]).status().unwrap().success());
    Some(home)
}

#[test]
fn every_command_in_the_manual_runs() {
    let path = format!("{}:{}", binary().parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut ran = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let commands = commands(&text);
        if commands.is_empty() {
            continue;
        }
        let Some(home) = furnished() else { return };
        for command in commands {
            let output = home.program("sh").args(["-c", command]).env("PATH", &path).output().unwrap();
            assert!(
                output.status.success(),
                "{}: {command}\n{}",
                page.display(),
                String::from_utf8_lossy(&output.stderr)
            );
            ran += 1;
        }
    }
    assert!(ran >= 20, "only {ran} commands were found");
}

#[test]
fn every_link_in_the_manual_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.starts_with("http")) {
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}
