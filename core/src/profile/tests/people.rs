//! Whole people, and the details of each dimension.

use super::*;
use crate::Dimension;

#[test]
fn one_person_shows_all_eight_dimensions() {
    let person = Person::of((0..28).filter(|day| day % 7 < 5).map(|day| {
        (sitting(day, 19).on("/src/omega").tools(["Grep", "Read", "Edit"].repeat(4)))
            .tools(["Bash(grep x)", "Grep", "Grep", "Grep", "Grep", "Bash: rg y"])
            .edits(["/src/omega/handlers.py", "schemas.py"])
            .commits(6, "feat(ui): add a button", "main")
            .tasks(3, 0)
            .handoff(THOROUGH)
            .lasting(20)
            .on("/src/blog")
            .lasting(10)
    }));
    let profile = person.profile();
    assert_eq!(profile.summary, "Evening worker, atomic committer, focused on omega, thorough handoff writer");
    assert_eq!((profile.dimensions.len(), profile.needs.len(), profile.totals.sessions), (8, 0, 20));
    assert_eq!(
        person.shown(""),
        [
            "Works mostly in the evening (19:00-23:00)",
            "Commits frequently (6.0 a session)",
            "Uses conventional commit prefixes (100% of commits)",
            "Trunk-based (100% of commits on main)",
            "Writes concise commit messages (22 characters)",
            "Primary project: omega (78% of the time)",
            "Thorough handoff writer (20 of 20 handoffs)",
            "Records decisions (2.0 a handoff)",
            "High completion rate: 100% (60 of 60 tasks)",
            "Ends sessions with a handoff (100% of them)",
            "handlers.py and schemas.py always change together (20 of 20 sessions)",
            "Works mostly on weekdays (100% of sessions)",
            "Sessions last 45 min on average",
            "Finishes a task in 5 min on average",
            "Uses Grep 4x more than Bash for search",
            "Heavy Grep user (44% of tool calls)",
            "Almost always follows Read with Edit (100% of the time)",
            "Usually follows Grep with Read (80% of the time)",
            "Usually follows Edit with Grep (75% of the time)",
        ]
    );
}

#[test]
fn the_opposite_person_shows_the_opposite_patterns() {
    let times = (0..35).filter(|day| day % 7 >= 5).flat_map(|day| [(day, 6), (day, 9)]);
    let person = Person::of(times.enumerate().map(|(number, (day, hour))| {
        let sitting = (sitting(day, hour).on(["a", "b", "c", "d"][number % 4]))
            .tools(["Bash(grep x)", "Edit", "Read"].repeat(4))
            .tools(["Grep"])
            .edits([format!("{number}.rs").as_str(), "lib.rs"])
            .commits(2, &"Rework the parser and much else. ".repeat(3), "topic")
            .tasks(1, 4);
        if number % 4 == 3 { sitting.handoff([0, 0, 0, 1]) } else { sitting }.lasting(95)
    }));
    assert_eq!(
        person.profile().summary,
        "Morning worker, feature-branch user, works across several projects, starts more tasks than get finished"
    );
    assert_eq!(
        person.shown(""),
        [
            "Works mostly in the morning (06:00-10:00)",
            "Works mostly on weekends (100% of sessions)",
            "Sessions last 2 h on average",
            "Works on feature branches (0% of commits on main)",
            "Writes detailed commit messages (98 characters)",
            "Works across 4 projects (a, b, c and more)",
            "Low completion rate: 20% (20 of 100 tasks)",
            "Ends most sessions without a handoff (25% have one)",
            "Commits at a moderate pace (2.0 a session)",
            "Finishes a task in 5 min on average",
            "Uses Bash 4x more than Grep for search",
            "Almost always follows Bash with Edit (100% of the time)",
            "Almost always follows Edit with Read (100% of the time)",
            "Usually follows Read with Bash (75% of the time)",
            // Too weak for the profile, and so last.
            "Writes brief handoffs (5 of 5)",
            "Often reports blockers (100% of handoffs)",
        ]
    );
}

#[test]
fn too_little_evidence_gives_needs_and_no_pattern() {
    let person = Person::of([sitting(0, 9)
        .on("a")
        .tools(["Read", "Edit"])
        .edits(["a", "b"])
        .commits(4, "fix: a", "main")
        .tasks(4, 0)
        .handoff(THOROUGH)]);
    let profile = person.profile();
    assert_eq!((person.patterns(), profile.summary.as_str(), profile.follow_through), (vec![], "", vec![]));
    assert_eq!(profile.needs.len(), Dimension::ALL.len());
    assert_eq!(profile.needs[1].missing, "needs at least 5 commits; has 4");
}

#[test]
fn a_household_is_not_told_that_it_works_too_much() {
    let requests =
        (0..35).filter(|day| day % 7 >= 4).flat_map(|day| (0..6).map(move |n| at(day, 18).plus_minutes(25 * n)));
    let household = Person::from_events(requests.map(|time| Event::new(EventKind::Task, "play some jazz").at(time)));
    assert_eq!(
        household.shown(""),
        ["Most active in the evening (18:00-22:00)", "Most active on weekends (67% of sessions)"]
    );
    assert!(household.advice().is_empty());
}

#[test]
fn automations_leave_no_trace() {
    let events = (0..28).flat_map(|day| sitting(day, 3).tools(["Read", "Edit"]).events);
    let robot = Person::from_events(events.map(|event| Event { actor: Actor::Automation, ..event }));
    assert_eq!(robot.counters, Counters::default());
}

#[test]
fn programs_are_compared_when_typed_or_when_one_shell_runs_them_all() {
    let lines = ["rg a", "cd b", "rg c", "rg d", "grep e", "ls"];
    let typist = Person::daily(|day| sitting(day, 9).each(EventKind::Command, lines));
    let agent = Person::daily(|day| {
        let input = |line| Some(format!(r#"{{"command":["bash","-lc","{line}"]}}"#));
        lines
            .iter()
            .fold(sitting(day, 9), |sitting, line| sitting.add(EventKind::Tool, "shell", |e| e.action = input(line)))
    });
    for person in [typist, agent] {
        assert_eq!(person.shown("tool_preference:search"), ["Uses rg 3x more than grep for search"]);
    }
}

#[test]
fn hours_are_those_of_the_persons_clock() {
    let tokyo = UtcOffset::from_minutes(9 * 60).unwrap();
    let times = (0..28).map(|day| Moment::new(at(day, 15 + day as u8 % 3).instant, tokyo));
    let person = Person::from_events(times.map(|time| Event::new(EventKind::Command, "make").at(time)));
    assert_eq!(person.shown("session_timing"), ["Works mostly at night (23:00-03:00)"]);
}

#[test]
fn scoped_and_breaking_prefixes_are_conventional() {
    let is_seen = |message| Person::daily(|day| sitting(day, 9).commits(1, message, "main")).shows("git_workflow:conv");
    assert!(["feat(ui): a", "fix!: a", "feat(a/b)!: c", "docs: a\n\nbody"].into_iter().all(is_seen));
    assert!(!["fixed: a", "Fix the bug: a", "parser: a", "feat(: a"].into_iter().any(is_seen));
}

#[test]
fn empty_handoffs_are_not_thorough() {
    let person = Person::daily(|day| {
        sitting(day, 9).handoff([0; 4]).add(EventKind::Handoff, "", |event| {
            [event.next_steps, event.blocked_items, event.decisions_made] =
                [" ", "None.", "-"].map(|item| vec![item.into()]);
        })
    });
    assert_eq!(person.shown("handoff_quality"), ["Writes brief handoffs (56 of 56)"]);
}

#[test]
fn files_are_told_apart_by_their_whole_path_and_project() {
    let namesakes = Person::daily(|day| sitting(day, 9).edits([format!("{day}/mod.rs").as_str(), "lib.rs"]));
    assert!(!namesakes.shows("co_edit"));
    let siblings = Person::daily(|day| sitting(day, 9).edits(["a/mod.rs", "b/mod.rs"]));
    assert_eq!(siblings.shown("co_edit"), ["a/mod.rs and b/mod.rs always change together (28 of 28 sessions)"]);
    let two_projects = Person::daily(|day| sitting(day, 9).on("a").edits(["x"]).on("b").edits(["y"]));
    assert!(!two_projects.shows("co_edit"));
}

#[test]
fn an_edit_tool_names_its_file() {
    let input = |event: &mut Event| event.action = Some(r#"{"file_path":"/p/b.rs","old_string":"x"}"#.into());
    let person = Person::daily(|day| {
        sitting(day, 9).on("/p").tools(["Write(a.rs)", "Read(c.rs)"]).add(EventKind::Tool, "Edit", input)
    });
    assert_eq!(person.shown("co_edit"), ["a.rs and b.rs always change together (28 of 28 sessions)"]);
}

#[test]
fn follow_through_is_given_overall_and_by_project() {
    let person = Person::of([sitting(0, 9).on("a").tasks(8, 2).on("b").tasks(1, 4).on("c").tasks(1, 0)]);
    let rows = person.profile().follow_through;
    let counts: Vec<_> = rows.iter().map(|row| (row.project.as_deref(), row.completed, row.resolved)).collect();
    assert_eq!(counts, [(None, 10, 16), (Some("a"), 8, 10), (Some("b"), 1, 5)]);
    assert_eq!(format!("{:.2} {:.2} {:.2}", rows[1].low, rows[1].chance, rows[1].high), "0.49 0.80 0.94");
}

#[test]
fn a_task_left_open_is_unfinished_only_where_the_host_reports_ends() {
    let start = |day| sitting(day, 9).each(EventKind::TaskStart, [format!("task {day}").as_str()]);
    assert_eq!(Person::daily(start).profile().follow_through, []);
    let ended_next_day =
        (0..5).map(|day| sitting(day + 1, 15).each(EventKind::TaskEnd, [format!("task {day}").as_str()]));
    let person = Person::of((0..28).map(start).chain(ended_next_day));
    assert_eq!(person.pattern("task_completion:rate:low").description, "Low completion rate: 38% (5 of 13 tasks)");
    assert_eq!(person.pattern("task_completion:duration").description, "Finishes a task in 30 h on average");
}
