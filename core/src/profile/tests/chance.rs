//! People who act at random have no habits, and a habit among such noise is still found.

use fastrand::Rng;

use super::*;

const TOOLS: [&str; 8] = ["Read", "Edit", "Bash", "Grep", "Glob", "Write", "Task", "Fetch"];

/// How many of 40 people, each with a session a day, are shown a pattern whose key starts with `prefix`.
fn people_shown(prefix: &str, sitting_of: impl Fn(&mut Rng, i32) -> Sitting) -> usize {
    let people = (0..40).map(Rng::with_seed).map(|mut rng| Person::daily(|day| sitting_of(&mut rng, day)));
    people.filter(|person| person.shows(prefix)).count()
}

/// A session of `count` calls, each chosen by `next` from the one before, as places in `TOOLS`.
fn calls(day: i32, count: usize, mut next: impl FnMut(usize) -> usize) -> Sitting {
    let places = std::iter::successors(Some(day as usize % 8), |previous| Some(next(*previous)));
    sitting(day, 9).tools(places.skip(1).take(count).map(|place| TOOLS[place]))
}

#[test]
fn random_calls_form_no_sequence() {
    type Next = fn(&mut Rng, i32, usize) -> usize;
    let noises: [(&str, Next); 5] = [
        ("uniform", |rng, _, _| rng.usize(..8)),
        ("skewed", |rng, _, _| rng.usize(..8) * rng.usize(..8) / 7),
        ("in bursts", |rng, _, previous| if rng.bool() { previous } else { rng.usize(..3) }),
        ("never repeating", |rng, _, previous| (previous + rng.usize(1..4)) % 4),
        ("two tools a session", |rng, day, _| day as usize % 4 * 2 + rng.usize(..2)),
    ];
    for (name, next) in noises {
        for count in [4, 100] {
            let shown =
                people_shown("workflow_sequence", |rng, day| calls(day, count, |previous| next(rng, day, previous)));
            assert!(shown <= 1, "{shown} people, {name}, {count} calls");
        }
    }
}

#[test]
fn a_planted_sequence_is_found_alone() {
    let mut rng = Rng::with_seed(1);
    let person =
        Person::daily(|day| calls(day, 100, |previous| if previous == 0 && rng.bool() { 1 } else { rng.usize(..8) }));
    let shown = person.shown("workflow_sequence");
    assert!(shown.len() == 1 && shown[0].starts_with("Usually follows Read with Edit"), "{shown:?}");
}

#[test]
fn a_real_sequence_makes_no_false_ones() {
    let mut rng = Rng::with_seed(2);
    let mut next = |previous| {
        if previous == 0 && rng.u8(..5) > 0 { 1 } else { [0, 0, 0, 0, 1, 2, 2, 2, 3, 3, 3][rng.usize(..11)] }
    };
    assert_eq!(Person::daily(|day| calls(day, 200, &mut next)).shown("workflow_sequence").len(), 1);
}

#[test]
fn tools_used_evenly_have_no_favourite() {
    assert!(people_shown("tool_preference", |rng, day| calls(day, 20, |_| rng.usize(..4))) <= 1);
}

#[test]
fn random_hours_have_no_peak() {
    assert!(people_shown("session_timing", |rng, day| sitting(day, rng.u8(7..23)).tools(["Read"])) <= 1);
}

#[test]
fn random_edits_form_no_pair() {
    for files in [3, 6, 12, 60] {
        let edits = |rng: &mut Rng, day| {
            (0..4).fold(sitting(day, 9), |s, _| s.edits([format!("{}", rng.u8(..files)).as_str()]))
        };
        assert!(people_shown("co_edit", edits) <= 1, "{files} files");
    }
}

#[test]
fn an_even_split_has_no_primary_project() {
    assert!(
        people_shown("project_focus:primary", |rng, day| sitting(day, 9)
            .on(if rng.bool() { "a" } else { "b" })
            .lasting(30))
            <= 2
    );
}

#[test]
fn independent_traits_give_no_insight() {
    let shown = people_shown("insight", |rng, day| {
        let mut mostly = || rng.u8(..4) > 0;
        let sitting = sitting(day, if mostly() { 19 } else { 9 }).on(if mostly() { "a" } else { "b" });
        let sitting = if mostly() { sitting.tasks(1, 0) } else { sitting.tasks(0, 1) };
        if mostly() { sitting.handoff(if mostly() { THOROUGH } else { BRIEF }) } else { sitting }
    });
    assert!(shown <= 2, "{shown}");
}
