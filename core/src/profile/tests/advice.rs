//! Each recommendation comes with its trigger, and goes with it.

use super::*;

/// Checks that `advice` is given to the person made with `true` alone, until `trigger` is denied or fades.
#[track_caller]
fn check(advice: &str, trigger: &'static str, person_of: impl Fn(bool) -> Person) {
    let (mut person, pattern) = (person_of(true), person_of(true).pattern(trigger));
    let given = person.profile().recommendations.into_iter().find(|given| given.key == advice).expect("the advice");
    assert!(given.patterns.contains(&pattern.id) && given.evidence.contains(&pattern.description));
    assert!(!person_of(false).advice().contains(&advice));
    assert!(Person { now: person.now.plus_minutes(30 * 24 * 60), ..person_of(true) }.advice().is_empty());
    person.verdicts.push((trigger, Status::Denied));
    assert!(!person.advice().contains(&advice));
}

#[test]
fn long_sessions() {
    check("take_breaks", "session_timing:length:long", |long| {
        Person::daily(|day| sitting(day, 9).lasting(if long { 61 } else { 60 }))
    });
}

#[test]
fn no_handoff_before_exit() {
    check("leave_handoffs", "workflow_sequence:handoff:skips", |skips| {
        Person::daily(
            |day| if (day % 9 == 0) == skips { sitting(day, 9).handoff(BRIEF) } else { sitting(day, 9).lasting(9) },
        )
    });
}

#[test]
fn no_advice_on_handoffs_where_the_host_records_none() {
    let elsewhere = sitting(0, 7).add(EventKind::Handoff, "", |event| event.channel = Some("other host".into()));
    let sessions = || (0..28).map(|day| sitting(day, 9).lasting(30));
    assert!(Person::of(sessions()).advice().is_empty());
    assert!(Person::of(sessions().chain([elsewhere])).advice().is_empty());
}

#[test]
fn high_blocker_rate() {
    check("flag_dependencies", "handoff_quality:blockers", |often| {
        Person::daily(|day| sitting(day, 9).handoff([1, 1, 1, usize::from(day % if often { 2 } else { 5 } == 1)]))
    });
}

#[test]
fn low_task_completion() {
    check("smaller_tasks", "task_completion:rate:low", |low| {
        Person::daily(|day| sitting(day, 9).tasks(if low { 1 } else { 2 }, 2))
    });
}

#[test]
fn single_project_tunnel() {
    let person_of = |tunnel| {
        let is_aside = |day| day % if tunnel { 10 } else { 4 } == 0;
        Person::daily(|day| sitting(day, 9).on(if is_aside(day) { "/src/blog" } else { "omega" }).lasting(30))
    };
    check("visit_other_projects", "project_focus:primary:omega", person_of);
    assert_eq!(
        person_of(true).profile().recommendations[0].suggestion,
        "Schedule sessions for your other projects: blog"
    );
}

#[test]
fn detailed_commit_messages() {
    check("smaller_commits", "git_workflow:messages:detailed", |detailed| {
        Person::daily(|day| sitting(day, 9).commits(1, &"é".repeat(if detailed { 70 } else { 69 }), "main"))
    });
}

#[test]
fn frequent_weekend_work() {
    check("weekend_boundaries", "session_timing:days:weekends", |weekends| {
        Person::of((0..70).filter(|day| !weekends || day % 7 >= 5).map(|day| sitting(day, 9).lasting(30)))
    });
}

#[test]
fn three_co_edit_clusters() {
    check("shared_tests", "co_edit::x+y", |three| {
        let groups: [&[&str]; 3] = [&["a", "b", "c", "d"], &["m", "n"], &["x", "y"]];
        Person::daily(|day| sitting(day, 9).edits(groups[day as usize % if three { 3 } else { 2 }].iter().copied()))
    });
}
