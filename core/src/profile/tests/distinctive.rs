//! Whose trait each is, and what comes first.

use super::*;

/// An evening in which an agent does what every agent does, in one repository.
fn delegated(day: i32) -> Sitting {
    (sitting(day, 19).on("/src/shop").tools(["Grep", "Read", "Edit"].repeat(4)))
        .tools(["Bash(grep x)"])
        .edits(["cart.py", "tests/test_cart.py"])
        .commits(1, &format!("feat: {}", "a long story ".repeat(6)), "topic")
        .tasks(5, 0)
        .by_agent()
}

fn keys(patterns: &[Pattern]) -> Vec<&str> {
    patterns.iter().filter_map(|pattern| pattern.key.as_deref()).collect()
}

#[test]
fn what_sets_the_person_apart_leads_and_what_every_agent_does_comes_last() {
    let person = Person::daily(delegated);
    let (profile, patterns) = (person.profile(), person.patterns());
    assert_eq!(profile.summary, "Evening worker; the agent: conventional committer, feature-branch user");
    assert_eq!(
        person
            .counters
            .summary(&mut crate::profile::Traits::default(), person.now, MIN_CONFIDENCE, &|p| person.judge(p)),
        profile.summary
    );
    assert_eq!(
        keys(&profile.distinctive),
        [
            "session_timing:hours:evening",
            "git_workflow:agent_commits:often",
            "git_workflow:conventional",
            "git_workflow:branches:feature"
        ]
    );
    assert!(patterns.starts_with(&profile.distinctive));
    let dimensions: Vec<_> =
        profile.dimensions.iter().map(|p| (p.dimension.unwrap().name(), p.actor.unwrap())).collect();
    assert_eq!(
        dimensions,
        [
            ("session_timing", Actor::Human),
            ("git_workflow", Actor::Human),
            ("project_focus", Actor::Human),
            ("task_completion", Actor::Agent),
            ("tool_preference", Actor::Agent),
            ("workflow_sequence", Actor::Agent),
            ("co_edit", Actor::Agent),
        ]
    );
    assert!(
        person.pattern("workflow_sequence:Read>Edit").evidence.ends_with("your agent's trait, and usual for agents")
    );
}

#[test]
fn the_same_acts_prompt_advice_only_when_they_are_the_persons() {
    let work = |day: i32| {
        let files = [["a", "b"], ["m", "n"], ["x", "y"]][day as usize % 3];
        sitting(day, 9).edits(files).commits(1, &"word ".repeat(20), "main").tasks(1, 3).handoff([1, 1, 1, 1])
    };
    assert_eq!(Person::daily(work).advice(), ["smaller_commits", "flag_dependencies", "smaller_tasks", "shared_tests"]);
    let delegator = Person::daily(|day| work(day).by_agent());
    assert_eq!(delegator.advice(), [""; 0]);
    // An agent that leaves most of its list undone is still worth knowing about.
    assert!(keys(&delegator.profile().distinctive).contains(&"task_completion:rate:low"));
}

#[test]
fn typed_commands_are_not_drowned_by_the_agents_calls() {
    let person = Person::daily(|day| {
        let agent = sitting(day, 9).tools(["Grep"; 40]).tools(["Glob"]).by_agent();
        agent.each(EventKind::Command, ["rg a", "rg b", "rg c", "grep d"])
    });
    assert_eq!(person.pattern("tool_preference:search:Grep").actor, Some(Actor::Agent));
    assert_eq!(person.pattern("tool_preference:search:rg").actor, Some(Actor::Human));
    assert_eq!(person.profile().summary, "Morning worker, prefers rg for search");
}

#[test]
fn a_trait_that_both_have_is_listed_once_as_the_persons() {
    let lines = ["rg a", "rg b", "rg c", "grep d"];
    let person =
        Person::daily(|day| sitting(day, 9).each(EventKind::Command, lines).by_agent().each(EventKind::Command, lines));
    assert_eq!(person.shown("tool_preference:search").len(), 1);
    assert_eq!(person.pattern("tool_preference:search:rg").actor, Some(Actor::Human));
}

#[test]
fn a_persons_tasks_are_not_pooled_with_their_agents_to_dos() {
    let person = Person::daily(|day| sitting(day, 9).tasks(9, 0).by_agent().tasks(0, 1));
    let overall = &person.profile().follow_through[0];
    assert_eq!((overall.actor, overall.completed, overall.resolved), (Actor::Human, 0, 28));
}

#[test]
fn a_tool_is_not_compared_with_a_program() {
    for calls in [["Bash(make)", "Bash(bash deploy.sh)"], ["Bash(make)", "Bash(sh deploy.sh)"], ["Read", "read"]] {
        let person = Person::daily(|day| sitting(day, 9).tools([calls[0]; 9]).tools([calls[1]]));
        let shown = person.shown("tool_preference");
        assert!(shown.len() == 1 && shown[0].starts_with("Heavy"), "{shown:?}");
    }
}

#[test]
fn a_commit_is_the_agents_whether_git_or_the_agent_reports_it_first() {
    for minutes in [1, 3] {
        let agent = (0..28).flat_map(|day| {
            sitting(day, 9).on("a").tools(["Edit"]).wait(2).commits(1, "fix: b", "main").by_agent().events
        });
        let git = (0..28).flat_map(|day| sitting(day, 9).on("a").wait(minutes).commits(1, "fix: b", "main").events);
        let person = Person::from_events(agent.chain(git.map(|event| Event { session: None, ..event })));
        let pattern = person.pattern("git_workflow:conventional");
        assert_eq!((pattern.actor, pattern.samples), (Some(Actor::Agent), 28));
    }
}

#[test]
fn plans_and_servers_count_when_regular() {
    let summary = |every| {
        let extras = |day| ["ExitPlanMode", "mcp__tracker__get_issue"].into_iter().filter(move |_| day % every == 0);
        Person::daily(|day| sitting(day, 9).tools(["Read"; 4]).tools(extras(day))).profile().summary
    };
    let regular = summary(2);
    assert!(regular.starts_with("Morning worker, often reviews a plan first; the agent: uses tracker"), "{regular}");
    assert_eq!(summary(14), "Morning worker");
}

#[test]
fn an_agent_is_said_to_seldom_commit_only_where_its_host_reports_commits() {
    let shown = |commits| {
        let work = |day| sitting(day, 9).edits(["a"]).commits(if day == 0 { commits } else { 0 }, "a", "").by_agent();
        Person::daily(work).shown("git_workflow")
    };
    assert_eq!(shown(1), ["Seldom has the agent commit (4% of sessions with edits)"]);
    assert_eq!(shown(0), [""; 0]);
}
