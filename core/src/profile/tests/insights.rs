//! Each insight needs two strong parts, and needs them to go together.

use super::*;

/// Checks that `insight` is found in the person made with `true` alone, though both have both `parts`.
#[track_caller]
fn check(insight: &str, parts: [&'static str; 2], person_of: impl Fn(bool) -> Person) {
    let (mut linked, unlinked) = (person_of(true), person_of(false));
    let weaker =
        |person: &Person| parts.map(|key| person.pattern(key).confidence.get()).into_iter().fold(1.0, f32::min);
    assert!(weaker(&linked) >= 0.7 && weaker(&unlinked) >= 0.7);
    assert_eq!(linked.pattern(insight).confidence.get(), 0.9 * weaker(&linked));
    assert!(linked.profile().insights.contains(&linked.pattern(insight)));
    assert!(!unlinked.shows(insight));
    for part in parts {
        linked.verdicts = vec![(part, Status::Denied)];
        assert!(!linked.shows(insight), "{part} is denied");
    }
}

fn evenings_and_handoffs(linked: bool) -> Person {
    Person::daily(|day| {
        let is_brief = if linked { day % 4 == 0 } else { day % 5 == 0 };
        sitting(day, if day % 4 == 0 { 9 } else { 19 }).handoff(if is_brief { BRIEF } else { THOROUGH })
    })
}

#[test]
fn timing_and_handoffs() {
    let parts = ["session_timing:hours:evening", "handoff_quality:thorough"];
    check("insight:timing_handoffs:evening", parts, evenings_and_handoffs);
}

#[test]
fn timing_and_git() {
    check(
        "insight:timing_git:weekdays",
        ["session_timing:days:weekdays", "git_workflow:frequency:frequent"],
        |linked| {
            let weekdays = (0..33).filter(|day| day % 7 < 5).flat_map(|day| [9, 14].map(|hour| (day, hour, 7)));
            let saturdays = (5..33).step_by(7).map(|day| (day, 9, if linked { 1 } else { 7 }));
            Person::of(
                weekdays.chain(saturdays).map(|(day, hour, count)| sitting(day, hour).commits(count, "a", "main")),
            )
        },
    );
}

#[test]
fn project_and_tasks() {
    check("insight:project_tasks:omega", ["project_focus:primary:omega", "task_completion:rate:high"], |linked| {
        Person::daily(|day| match (day % 4, linked) {
            (0, true) => sitting(day, 9).on("side").tasks(3, 2),
            (0, false) => sitting(day, 9).on("side").tasks(5, 0),
            _ => sitting(day, 9).on("omega").tasks(5, 0),
        })
    });
}

#[test]
fn workflow_and_handoffs() {
    check("insight:workflow_handoffs", ["workflow_sequence:handoff:leaves", "handoff_quality:thorough"], |linked| {
        Person::daily(|day| match day % 5 {
            0 => sitting(day, 9).lasting(30),
            1 if linked => sitting(day, 9).handoff(BRIEF),
            _ => sitting(day, 9).handoff(THOROUGH),
        })
    });
}

#[test]
fn an_insight_goes_when_denied_or_when_a_part_fades() {
    let mut denied = evenings_and_handoffs(true);
    denied.verdicts.push(("insight:timing_handoffs:evening", Status::Denied));
    assert_eq!(denied.profile().insights, []);
    let faded = Person { now: at(45, 0), ..evenings_and_handoffs(true) };
    assert!(faded.shows("handoff_quality:thorough") && !faded.shows("insight"));
}
