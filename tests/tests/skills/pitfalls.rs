//! A command that keeps failing, from its proposal to its withdrawal.

use habitude_tests::assert_valid_skill;

use super::*;

const LESSON: &str = "`python -m pytest` fails here; use `uv run pytest`";

#[test]
fn an_approved_pitfall_is_in_its_projects_block_until_the_command_works() {
    let mut home = with_sample("fail-then-fix.jsonl");
    let block = |home: &Home, project: &str| home.text(&["context", "--project", project]);
    let [pitfall] = proposals_of_kind(&home, "pitfall").try_into().unwrap();
    assert!(pitfall["summary"].as_str().unwrap().starts_with(&format!("{LESSON}. It failed 12 times in 12 sessions")));
    assert!(
        home.json(&["patterns", "--all"]).as_array().unwrap().iter().any(|listed| listed["id"] == pitfall["pattern"])
    );
    let [task] = proposals_of_kind(&home, "task").try_into().unwrap();
    assert_eq!(task["procedure"], json!(["uv run pytest"]));
    assert!(document(&home, "proposed", task["name"].as_str().unwrap()).contains(LESSON));
    assert!(!block(&home, "/home/u/shop").contains(LESSON));

    let name = pitfall["name"].as_str().unwrap();
    home.text(&["learn", "approve", name]);
    assert_valid_skill(&folder(&home, "user", name));
    home.text(&["record", "call the clinic"]);
    assert_eq!(home.json(&["forget", "clinic", "--yes"]), json!({"events": 1, "skills": []}));
    // An agent that was told makes the mistake no more, which is no sign against the lesson.
    set_clock(&mut home, 400, 0);
    home.text(&["learn"]);
    assert!(
        ["/home/u/shop", "shop", "/home/u/shop/.worktrees/a"]
            .iter()
            .all(|project| block(&home, project).contains(LESSON))
    );
    assert!(!block(&home, "/home/u/shopping").contains(LESSON) && !home.text(&["context"]).contains(LESSON));

    let run = |day, line, project| {
        let mut call = session(day, "", &[line]).remove(1);
        call["project"] = json!(project);
        call
    };
    home.ingest(&[run(390, "python -m pytest | tail", "/home/u/shop"), run(391, "python -m pytest", "/home/u/blog")]);
    assert!(block(&home, "shop").contains(LESSON));
    home.ingest(&[run(392, "python -m pytest -q", "/home/u/shop")]);
    assert!(!block(&home, "shop").contains(LESSON));
    home.text(&["learn"]);
    assert!(folder(&home, "retired", name).exists() && home.json(&["skills"]) == json!([]));
}
