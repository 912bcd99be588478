//! How confidence is earned, fades and yields to verdicts and to change.

use super::*;

const PREFERS_GREP: &str = "tool_preference:search:Grep";

/// Four searches with Grep to each through the shell, `times` over.
fn searches(day: i32, hour: u8, times: usize) -> Sitting {
    sitting(day, hour).tools(["Grep", "Grep", "Grep", "Grep", "Bash(grep -rn x .)"].repeat(times))
}

/// 15 sessions and 200 calls in one day.
fn worked_example() -> Person {
    Person::of((0..15).map(|hour| searches(0, hour, if hour < 10 { 3 } else { 2 })))
}

#[test]
fn the_worked_example_gives_092_and_then_082() {
    let mut person = worked_example();
    let pattern = person.pattern(PREFERS_GREP);
    assert_eq!((pattern.description.as_str(), pattern.samples), ("Uses Grep 4x more than Bash for search", 200));
    assert_eq!(format!("{}", pattern.confidence), "0.92");
    person.now = person.now.plus_minutes(5 * 24 * 60);
    assert_eq!(format!("{}", person.pattern(PREFERS_GREP).confidence), "0.82");
}

#[test]
fn evidence_dated_in_the_future_earns_nothing_extra() {
    let mut person = worked_example();
    person.now = at(-90, 0);
    assert_eq!(format!("{}", person.pattern(PREFERS_GREP).confidence), "0.92");
}

#[test]
fn each_further_three_day_period_adds_003_and_reading_adds_nothing() {
    let confidence = |days: [i32; 3]| {
        let person = Person::of(days.into_iter().zip(9..).map(|(day, hour)| searches(day, hour, 4)));
        assert_eq!(person.patterns(), person.patterns());
        format!("{}", person.pattern(PREFERS_GREP).confidence)
    };
    assert_eq!([[0, 1, 2], [0, 1, 3], [0, 3, 30]].map(confidence), ["0.72", "0.75", "0.78"]);
}

#[test]
fn only_confirming_lifts_the_cap() {
    let mut person = Person::daily(|day| searches(day, 9, 3));
    assert_eq!(person.pattern(PREFERS_GREP).confidence, Confidence::CAP);
    person.verdicts.push((PREFERS_GREP, Status::Confirmed));
    assert_eq!(person.pattern(PREFERS_GREP).confidence.get(), 1.0);
}

#[test]
fn a_steadily_low_rate_is_as_sure_as_a_high_one_and_surer_than_a_swinging_one() {
    let confidence = |key, completed: [usize; 2]| {
        let tasks =
            |hour: u8| sitting(0, hour).tasks(completed[usize::from(hour % 2)], 10 - completed[usize::from(hour % 2)]);
        Person::of((0..20).map(tasks)).pattern(key).confidence.get()
    };
    let low = confidence("task_completion:rate:low", [1, 1]);
    assert!(low > 0.9 && low == confidence("task_completion:rate:high", [9, 9]));
    assert!(confidence("task_completion:rate:low", [0, 8]) < 0.7);
}

#[test]
fn a_key_outlives_its_numbers_and_a_denial_spares_the_opposite_claim() {
    let worker = |hour| {
        let mut person = Person::daily(|day| sitting(day, hour).each(EventKind::Command, ["make"]));
        person.verdicts.push(("session_timing:hours:evening", Status::Denied));
        person.profile().summary
    };
    assert_eq!([18, 20, 8].map(worker), ["Heavy make user", "Heavy make user", "Morning worker, heavy make user"]);
}

#[test]
fn new_ways_replace_old_ones() {
    let after = |days| {
        Person::of(
            (0..days).map(|day| if day < 200 { sitting(day, 19).lasting(150) } else { sitting(day, 8).lasting(30) }),
        )
    };
    assert_eq!((after(200).profile().summary.as_str(), after(200).advice()), ("Evening worker", vec!["take_breaks"]));
    assert_eq!((after(228).profile().summary.as_str(), after(228).advice()), ("Morning worker", vec![]));
    assert_eq!(after(236).shown("session_timing:length"), ["Sessions last 30 min on average"]);
}

#[test]
fn a_trait_fades_while_others_go_on() {
    let person = Person::of(
        (0..60).map(|day| sitting(day, 9).commits(if day < 28 { 6 } else { 0 }, "fix: a", "main").lasting(30)),
    );
    assert!(person.shows("session_timing") && !person.shows("git_workflow"));
    assert_eq!(person.profile().needs[0].missing, "needs more or newer evidence (confidence 0.48, under 0.70)");
}

#[test]
fn kept_traits_follow_the_clock() {
    let worked = (1..3).map(|day| sitting(day, 9).tools(["Read"]));
    let mut person = Person::of(worked.chain([sitting(0, 9).handoff(BRIEF)]));
    person.verdicts.push(("workflow_sequence:handoff:skips", Status::Confirmed));
    let mut kept = crate::profile::Traits::default();
    // The third session ends, its host is no longer taken to record handoffs, and the clock is set back.
    for (day, skips) in [(2, false), (4, true), (200, false), (4, true), (2, false)] {
        let now = at(day, 9);
        let summary = person.counters.summary(&mut kept, now, MIN_CONFIDENCE, &|pattern| person.judge(pattern));
        assert_eq!(summary.contains("leaves a handoff"), skips, "day {day}: {summary}");
    }
}
