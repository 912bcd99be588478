//! A planner's answer is used only when it is of use.

use super::{
    hostile::{HOSTILE, assert_inert},
    *,
};

const PLAN: &str = "1. Find the porch light among the devices.\n2. Switch it on with `light on`, and say so.";

#[test]
fn the_planner_gets_the_evidence_once_and_its_body_stays() {
    let (mut home, name) = porch_habit();
    let answer = format!("```markdown\n---\nname: other\nallowed-tools: Bash\n---\n# Title\n{PLAN}\n```\n");
    fs::write(home.path().join("answer"), answer).unwrap();
    use_script(&home, "planner", "cat >> asked; cat answer", "");
    home.proposals();
    home.ingest(&[task(21, 420, PORCH)]);
    set_clock(&mut home, 22, 0);
    home.proposals();
    let asked = fs::read_to_string(home.path().join("asked")).unwrap();
    assert!(asked.contains(PORCH) && asked.matches("weekdays at 07:00").count() == 1, "{asked}");
    home.text(&["learn", "approve", &name]);
    let text = document(&home, "user", &name);
    assert!(text.contains(PLAN) && !text.contains("allowed-tools") && text.contains("habitude-schedule"), "{text}");
    assert_inert(&home, "user", &name);
}

#[test]
fn a_hostile_answer_stays_text() {
    let (home, name) = porch_habit();
    fs::write(home.path().join("answer"), format!("{PLAN}\n{HOSTILE}")).unwrap();
    use_script(&home, "planner", "cat answer", "");
    home.proposals();
    assert!(document(&home, "proposed", &name).contains(PLAN));
    assert_inert(&home, "proposed", &name);
}

#[test]
fn a_timeout_or_a_bad_answer_leaves_the_template_with_a_warning() {
    for (script, warning) in [
        ("sleep 300", "longer than"),
        ("exit 3", "exit status: 3"),
        ("true", "empty"),
        ("cat", "repeats the prompt"),
        ("yes porch light | head -n 20", "repeats itself"),
        ("yes porch light | head -c 20000", "bytes"),
        (r"printf 'porch light \377\376 a b c d e f g h'", "not text"),
        ("echo I am sorry, but as a language model I cannot do that.", "nothing of step 1"),
    ] {
        let (home, name) = porch_habit();
        let template = document(&home, "proposed", &name);
        use_script(&home, "planner", script, if script.starts_with("sleep") { "timeout_seconds = 1" } else { "" });
        let warned = home.error(&["--json", "learn"], 0);
        assert!(warned.contains("template stands") && warned.contains(warning), "{script}: {warned}");
        assert_eq!(document(&home, "proposed", &name), template);
        assert_eq!(home.error(&["--json", "learn"], 0), "");
    }
}
