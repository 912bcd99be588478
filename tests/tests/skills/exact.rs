//! What a skill gives runs as it was typed, and a host finds nothing in it to expand.

use std::{os::unix::fs::PermissionsExt, path::Path};

use super::{hostile::assert_inert, *};

/// Runs bash in a folder where each program only notes its arguments, and returns those notes and what was written.
fn effect(home: &Home, arguments: &[&str]) -> String {
    let scratch = tempfile::tempdir().unwrap();
    for program in ["rm", "cmake", "make", "docker", "awk", "tar", "cut"] {
        let path = scratch.path().join(program);
        fs::write(&path, format!("#!/bin/sh\nprintf '[%s]' {program} \"$@\" | tee -a notes\necho >> notes\n")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", scratch.path().display(), std::env::var("PATH").unwrap());
    let output = home.program("bash").args(arguments).current_dir(&scratch).env("PATH", path).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    let read = |file| fs::read_to_string(scratch.path().join(file)).unwrap_or_default();
    read("notes") + &read("counts.txt")
}

/// Does what the steps of the installed skill in `folder` say.
fn follow(home: &Home, folder: &Path) -> String {
    let text = fs::read_to_string(folder.join("SKILL.md")).unwrap();
    match text.split_once("`scripts/") {
        Some((_, rest)) => {
            effect(home, &[folder.join("scripts").join(rest.split('`').next().unwrap()).to_str().unwrap()])
        }
        None => effect(home, &["-c", text.split("```sh").nth(1).unwrap().split("```").next().unwrap().trim()]),
    }
}

fn typed_daily(line: &str) -> Home {
    let home = Home::on_day(30);
    home.ingest(
        &(0..30)
            .map(|day| json!({"timestamp": time(day, 540), "event_type": "command", "description": line}))
            .collect::<Vec<_>>(),
    );
    home
}

#[test]
fn running_a_skill_does_what_was_typed() {
    for row in fs::read_to_string(sample("commands.jsonl")).unwrap().lines() {
        let typed = serde_json::from_str::<Value>(row).unwrap()["description"].as_str().unwrap().to_owned();
        let home = typed_daily(&typed);
        let [name] = home.proposals().try_into().unwrap();
        assert_inert(&home, "proposed", &name);
        let shown =
            [document(&home, "proposed", &name), home.text(&["learn"]), home.text(&["next"]), home.text(&["context"])];
        assert!(!shown.concat().contains("build cmake") && !shown.concat().contains("&#"), "{shown:?}");

        assert_eq!(home.json(&["learn", "approve", &name])["procedure"], json!([typed]));
        home.text(&["skills", "install", &name, "--to", "installed"]);
        let expected = effect(&home, &["-c", &typed]);
        assert!(expected.starts_with('['));
        assert_eq!(follow(&home, &home.path().join("installed").join(&name)), expected);
    }
}

#[test]
fn a_command_that_was_cut_to_be_stored_is_not_proposed() {
    let home = typed_daily(&format!("rsync -a {} nas:", "some/long/folder ".repeat(300)));
    assert_eq!(home.proposals(), [""; 0]);
    assert!(home.text(&["patterns", home.patterns()[0]["id"].as_str().unwrap()]).contains("too long"));
}

#[test]
fn an_edited_script_is_kept_and_a_lost_one_is_reported() {
    let home = typed_daily("make -C build\nmake -C build install");
    let [name] = home.proposals().try_into().unwrap();
    let script =
        |shelf| fs::read_dir(folder(&home, shelf, &name).join("scripts")).unwrap().next().unwrap().unwrap().path();
    fs::write(script("proposed"), "#!/bin/sh\nmake all\n").unwrap();
    assert_eq!(proposals_of_kind(&home, "task")[0]["procedure"], json!(["make all"]));
    home.text(&["learn", "approve", &name]);
    fs::remove_file(script("user")).unwrap();
    assert!(home.json(&["skills"])[0]["problem"].as_str().unwrap().ends_with(".sh is missing"));
}
