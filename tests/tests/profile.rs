//! The work profile, from imported events to what `profile` prints.

use habitude_tests::{Home, time};
use serde_json::{Value, json};

/// The events of one session, a minute apart.
fn session(day: i64, hour: i64, project: &str, events: Vec<Value>) -> Vec<Value> {
    let placed = events.into_iter().zip(0..).map(|(mut event, minute)| {
        event["timestamp"] = json!(time(day, hour * 60 + minute));
        (event["session"], event["project"]) = (json!(format!("s{day}")), json!(project));
        event
    });
    placed.collect()
}

fn event(kind: &str, description: &str) -> Value {
    json!({"event_type": kind, "description": description})
}

/// Four weeks of weekdays: evenings on omega that go well, and Friday mornings on a blog that don't.
fn developer() -> Home {
    let days = (0..26).filter(|day| day % 7 < 5).flat_map(|day| {
        let is_friday = day % 7 == 4;
        let mut events: Vec<_> = ["Grep", "Read", "Edit"].repeat(20).iter().map(|tool| event("tool", tool)).collect();
        let grep = json!({"event_type": "tool", "description": "Bash", "action": {"command": "grep -rn x ."}});
        events.extend(vec![grep; 5]);
        events.extend(["handlers.py", "schemas.py"].map(|path| event("file_edit", path)));
        events.extend(vec![json!({"event_type": "commit", "description": "fix(ui)!: a bug", "branch": "main"}); 6]);
        for task in 0..3 {
            let outcome = if is_friday && task > 0 { "canceled" } else { "completed" };
            events.push(json!({"event_type": "task_start", "description": "a job", "ref": format!("{task}")}));
            events.push(
                json!({"event_type": "task_end", "description": "a job", "ref": format!("{task}"), "outcome": outcome}),
            );
        }
        let notes = if is_friday { json!([]) } else { json!(["a note"]) };
        events.push(
            json!({"event_type": "handoff", "completed_tasks": notes, "next_steps": notes, "decisions_made": notes}),
        );
        if is_friday { session(day, 9, "blog", events) } else { session(day, 19, "omega", events) }
    });
    let home = Home::on_day(26);
    home.ingest(&days.collect::<Vec<_>>());
    home
}

fn keys(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["key"].as_str().unwrap()).collect()
}

fn pattern(home: &Home, key: &str) -> Value {
    let all = home.json(&["patterns", "--all"]);
    all.as_array().unwrap().iter().find(|pattern| pattern["key"] == key).expect(key).clone()
}

#[test]
fn a_developer_gets_every_part_of_the_profile() {
    let home = developer();
    let profile = home.json(&["profile"]);
    assert_eq!(profile["summary"], "Evening worker, atomic committer, focused on omega, thorough handoff writer");
    let dimensions = profile["dimensions"].as_object().unwrap();
    assert_eq!(dimensions.len(), 8);
    assert!(dimensions.iter().all(|(name, best)| best["dimension"] == **name && best["kind"] == "behavior"));
    assert_eq!(dimensions["tool_preference"]["description"], "Uses Grep 4x more than Bash for search");
    assert_eq!(keys(&profile["insights"]), ["insight:timing_handoffs:evening", "insight:project_tasks:omega"]);
    assert_eq!(keys(&profile["recommendations"]), ["take_breaks", "visit_other_projects"]);
    assert_eq!(
        profile["follow_through"][2],
        json!({"project": "blog", "actor": "human", "completed": 4, "resolved": 12, "chance": 0.333, "low": 0.138, "high": 0.609})
    );
    assert_eq!((&profile["needs"], &profile["totals"]["sessions"]), (&json!({}), &json!(20)));

    let text = home.text(&["profile"]);
    assert!(
        text.contains("52 of 60 tasks finished overall") && text.contains("Seen: Sessions last 1 h 19 min"),
        "{text}"
    );
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
}

#[test]
fn each_line_says_whose_trait_it_is_and_the_distinctive_come_first() {
    let home = Home::on_day(26);
    let days = (0..26).flat_map(|day| {
        let mut events: Vec<_> = ["Grep", "Read", "Edit"].repeat(5).iter().map(|tool| event("tool", tool)).collect();
        let message = format!("fix: {}", "a long story ".repeat(6));
        events.extend([event("commit", &message), event("task_start", "a job"), event("task_end", "a job")]);
        events.iter_mut().for_each(|event| event["actor"] = json!("agent"));
        session(day, 19, &format!("/src/shop/.worktrees/{}", day % 4), events)
    });
    home.ingest(&days.collect::<Vec<_>>());

    let profile = home.json(&["profile"]);
    let summary = "Evening worker, works in git worktrees; the agent: conventional committer";
    assert_eq!(profile["summary"], summary);
    assert!(home.text(&["context"]).contains(summary));
    assert_eq!(profile["recommendations"], json!([]));
    let actors = ["session_timing", "workflow_sequence"].map(|name| &profile["dimensions"][name]["actor"]);
    assert_eq!(actors, ["human", "agent"]);
    assert_eq!(profile["follow_through"][0]["actor"], "agent");

    let behaviors: Value = home.patterns().into_iter().filter(|pattern| pattern["kind"] == "behavior").collect();
    assert!(keys(&profile["distinctive"]).len() >= 3 && keys(&behaviors).starts_with(&keys(&profile["distinctive"])));
    for command in ["profile", "patterns"] {
        let text = home.text(&[command]);
        let line = |words| text.lines().enumerate().find(|(_, line)| line.contains(words)).expect(&text);
        let (own, agents) = (line("Works in git worktrees"), line("High completion rate"));
        assert!(own.0 < agents.0 && own.1.contains(" you ") && agents.1.contains(" your agent "), "{text}");
    }
}

#[test]
fn an_empty_profile_says_what_each_dimension_needs() {
    let home = Home::on_day(0);
    let profile = home.json(&["profile"]);
    assert_eq!((&profile["summary"], &profile["dimensions"]), (&json!(""), &json!({})));
    assert_eq!(profile["needs"].as_object().unwrap().len(), 8);
    assert!(home.text(&["profile"]).contains("needs at least 5 commits; has 0"));
}

#[test]
fn mining_unchanged_events_again_changes_nothing() {
    let home = developer();
    let before = home.json(&["profile"]);
    for command in ["learn", "learn", "rebuild"] {
        home.json(&[command]);
        assert_eq!(home.json(&["profile"]), before);
    }
}

#[test]
fn a_denial_takes_what_rests_on_it_and_outlasts_a_rebuild_and_a_year() {
    let mut home = developer();
    let id = pattern(&home, "project_focus:primary:omega")["id"].as_str().unwrap().to_owned();
    assert_eq!(home.json(&["deny", &id])["confidence"], 0.0);
    let profile = home.json(&["profile"]);
    assert_eq!(keys(&profile["insights"]), ["insight:timing_handoffs:evening"]);
    assert_eq!(keys(&profile["recommendations"]), ["take_breaks"]);

    home.now = Some(time(400, 0));
    home.ingest(&(380..400).flat_map(|day| session(day, 9, "omega", vec![event("tool", "Read")])).collect::<Vec<_>>());
    home.json(&["rebuild"]);
    assert_eq!(home.json(&["profile"])["summary"], "Morning worker");
    home.json(&["confirm", &id]);
    assert_eq!(home.json(&["profile"])["summary"], "Morning worker, focused on omega");
}

#[test]
fn verdicts_work_on_insights_and_a_confirmed_trait_outlasts_the_rest() {
    let mut home = developer();
    let id = |key| pattern(&home, key)["id"].as_str().unwrap().to_owned();
    home.json(&["deny", &id("insight:project_tasks:omega")]);
    assert_eq!(keys(&home.json(&["profile"])["insights"]), ["insight:timing_handoffs:evening"]);
    assert!(home.json(&["confirm", &id("git_workflow:frequency:frequent")])["confidence"].as_f64() > Some(0.95));

    home.now = Some(time(90, 0));
    let profile = home.json(&["profile"]);
    assert_eq!((&profile["summary"], &profile["recommendations"]), (&json!("Atomic committer"), &json!([])));
    assert_eq!(profile["dimensions"]["git_workflow"]["confidence"], 0.9);
}

#[test]
fn the_config_adds_tools_to_a_category_even_after_the_import() {
    let home = Home::on_day(10);
    let calls = || ["Lookup", "Lookup", "Lookup", "Grep"].map(|tool| event("tool", tool)).to_vec();
    home.ingest(&(0..10).flat_map(|day| session(day, 9, "omega", calls())).collect::<Vec<_>>());
    let favourite = "Uses Lookup 3x more than Grep for search";
    assert!(home.patterns().iter().all(|pattern| pattern["description"] != favourite));
    home.write_config("[tools]\nsearch = [\"lookup\"]\n");
    assert!(home.patterns().iter().any(|pattern| pattern["description"] == favourite));
}

#[test]
fn random_tool_calls_give_no_habit_and_hide_none() {
    let sequences = |is_planted: bool| {
        let (home, mut rng) = (Home::on_day(30), fastrand::Rng::with_seed(4));
        let tools = ["Read", "Edit", "Bash", "Grep", "Glob", "Write", "Task", "Fetch"];
        let mut tool = "Bash";
        let mut call = || {
            tool = if is_planted && tool == "Read" && rng.bool() { "Edit" } else { rng.choice(tools).unwrap() };
            event("tool", tool)
        };
        let days = (0..30).flat_map(|day| session(day, 9, "omega", (0..100).map(|_| call()).collect()));
        home.ingest(&days.collect::<Vec<_>>());
        let found =
            home.patterns().into_iter().filter(|p| p["dimension"] == "workflow_sequence" || p["kind"] == "workflow");
        found.map(|pattern| pattern["key"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(sequences(false), Vec::<Value>::new());
    assert_eq!(sequences(true), ["workflow_sequence:Read>Edit"]);
}
