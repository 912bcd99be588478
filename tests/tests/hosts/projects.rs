//! A repository's worktrees and subfolders are one project.

use habitude_tests::has_tool;

use super::*;

#[test]
fn worktrees_that_only_their_paths_tell_are_one_project() {
    let mut home = imported("hosts/worktrees.jsonl");
    home.now = Some("2026-03-20T00:00".into());
    for folder in ["/home/u/shop", "/home/u/shop/.worktrees/2/api", "shop"] {
        assert!(home.text(&["context", "--project", folder]).contains("pnpm"), "{folder}");
    }
    assert!(!home.text(&["context", "--project", "/home/u/other"]).contains("pnpm"));
    home.json(&["forget", "--project", "shop", "--yes"]);
    assert_eq!(home.events(), [Value::Null; 0]);
}

#[test]
fn a_worktree_anywhere_and_a_subfolder_are_their_repository() {
    if !has_tool("git") {
        return;
    }
    let home = Home::on_day(1);
    sh(
        &home,
        "git init -q shop; cd shop; git commit -q --allow-empty -m start; git worktree add -q ../fix; mkdir api ../fix/web ../other",
    );
    let folder = |name: &str| home.path().canonicalize().unwrap().join(name).to_str().unwrap().to_owned();
    hook(&home, "UserPromptSubmit", json!({"prompt": "Always use pnpm in this repo", "cwd": folder("fix/web")}));
    let edit = json!({"file_path": folder("fix/web/a.ts")});
    hook(&home, "PostToolUse", json!({"tool_name": "Edit", "tool_input": edit, "cwd": folder("fix/web")}));
    assert!(home.events().iter().all(|event| event["project"] == folder("shop")));
    assert_eq!(home.events()[2]["description"], "web/a.ts");
    for name in ["shop", "shop/api", "fix"] {
        assert!(home.text(&["context", "--project", &folder(name)]).contains("pnpm"), "{name}");
    }
    home.text(&["preferences", "add", "Lint first", "--project", &folder("fix")]);
    assert!(home.text(&["context", "--project", &folder("shop")]).contains("Lint first"));
    let order = json!({"prompt": "Always run the linter before you commit", "cwd": folder("fix")});
    hook(&home, "UserPromptSubmit", order);
    home.text(&["learn", "approve", home.json(&["learn"])["proposals"][0]["name"].as_str().unwrap()]);
    let written = home.json(&["preferences", "write", &folder("fix/AGENTS.md")]);
    assert_eq!(written["rules"], json!(["Always run the linter before you commit"]));
    for name in ["fix", "other"] {
        home.text(&["record", name, "--project", &folder(name)]);
    }
    sh(&home, "cd shop/api; $HABITUDE forget --project . --yes");
    assert_eq!(descriptions(&home), ["other"]);
}

#[test]
fn a_commit_in_a_reftable_is_hooked_with_its_branch_and_counts_once() {
    let home = Home::default();
    // git has reftables from 2.45 on.
    if !has_tool("git")
        || !home
            .program("git")
            .args(["init", "-q", "--ref-format=reftable", "-b", "trunk", "shop"])
            .status()
            .unwrap()
            .success()
    {
        return;
    }
    sh(
        &home,
        "cd shop; t=$(date +%s); git commit -q --allow-empty -m 'Start {it}'; echo gc | $HABITUDE hook --shell zsh --cwd \"$PWD\" --started $t",
    );
    let commit = home.events().into_iter().find(|event| event["event_type"] == "commit").unwrap();
    assert_eq!([&commit["description"], &commit["branch"]], ["Start {it}", "trunk"]);
    assert_eq!(home.json(&["ingest", "shop"])["stored"], 0);
}

#[test]
fn a_shallow_clones_oldest_commit_does_not_edit_every_file() {
    if !has_tool("git") {
        return;
    }
    let home = Home::default();
    sh(
        &home,
        "git init -q shop; for f in a b c; do touch shop/$f; git -C shop add .; git -C shop commit -qm $f; done; git clone -q --depth 2 \"file://$PWD/shop\" cut",
    );
    home.json(&["ingest", "cut"]);
    assert_eq!(outline(&home.events()), ["human commit b", "human file_edit c", "human commit c"]);
}

#[test]
fn an_agents_commit_counts_once_with_the_repository() {
    if !has_tool("git") {
        return;
    }
    let home = Home::default();
    sh(&home, "git init -q shop; git -C shop commit -q --allow-empty -m Start");
    hook(&home, "PostToolUse", json!({"tool_name": "Bash", "tool_input": {"command": "git commit -m Start"}}));
    assert_eq!(home.json(&["ingest", "shop"])["duplicates"], 1);
    assert_eq!(outline(&home.events()), ["agent tool Bash", "agent commit Start"]);
}
