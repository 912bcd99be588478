//! Acts with no action, which only their words and times can tell apart.

use habitude_tests::{Home, task};

use crate::{DAYS, homes, job_of, live, sizes};

/// The minute of the day at which the first or the second of two wordings is used, if it is.
type Plan = fn(day: i64, is_second: bool) -> Option<i64>;

const OWN_TIMES: Plan = |_, is_second| Some(if is_second { 1140 } else { 420 });
const WITH_STRAYS: Plan = |day, is_second| if day % 7 == 1 { Some(800) } else { OWN_TIMES(day, is_second) };
const OWN_DAYS: Plan = |day, is_second| ((day % 7 >= 4) == is_second).then_some(540);
const IN_TURN: Plan = |day, is_second| ((day % 3 == 1) == is_second).then_some(540);
const SIDE_BY_SIDE: Plan = |_, is_second| Some(540 + 3 * i64::from(is_second));

fn assert_joined(expected: bool, cases: &[(Plan, &str, &str)]) {
    for &(plan, a, b) in cases {
        for home in homes() {
            let uses = (0..DAYS).flat_map(|day| [(day, false, a), (day, true, b)]);
            let event = |(day, is_second, text)| Some(task(day, plan(day, is_second)? + day * 7 % 11, text));
            home.ingest(&uses.filter_map(event).collect::<Vec<_>>());
            assert_eq!(job_of(&home, a) == job_of(&home, b), expected, "{a} | {b}");
        }
    }
}

#[test]
fn a_number_or_a_name_that_picks_a_target_separates() {
    assert_joined(
        false,
        &[
            (IN_TURN, "turn on lamp 1", "turn on lamp 2"),
            (IN_TURN, "schalte Lampe 1 ein", "schalte Lampe 2 ein"),
            (IN_TURN, "start kiln 1", "start kiln 2"),
            (IN_TURN, "turn on the lamp", "turn on the desk lamp"),
            (IN_TURN, "restart nginx", "restart postgres"),
            (IN_TURN, "commit this", "commit and push"),
        ],
    );
}

#[test]
fn a_quantity_is_a_value_of_one_job() {
    assert_joined(
        true,
        &[
            (OWN_TIMES, "set the thermostat to 21 degrees", "thermostat to 17"),
            (OWN_TIMES, "Heizung auf 21", "Heizung auf 17"),
            (OWN_TIMES, "set lamp 2 to 80%", "set lamp 2 to 20%"),
        ],
    );
}

#[test]
fn synonyms_that_are_used_differently_are_different_things() {
    let (a, b) = ("close the study blinds", "close the study shades");
    assert_joined(false, &[(OWN_TIMES, a, b), (WITH_STRAYS, a, b), (OWN_DAYS, a, b), (SIDE_BY_SIDE, a, b)]);
    assert_joined(true, &[(IN_TURN, a, b)]);
}

#[test]
fn an_unlisted_word_splits_no_wordings_that_behave_alike() {
    let (a, b) = ("Summarize Slack channels", "Summarize Slack discussions");
    assert_joined(true, &[(IN_TURN, a, b)]);
    assert_joined(false, &[(OWN_TIMES, a, b), (SIDE_BY_SIDE, a, b)]);
}

#[test]
fn labels_keep_their_own_jobs() {
    assert_joined(false, &[(IN_TURN, "cook breakfast", "morning meds"), (IN_TURN, "Review the PR", "Open a draft PR")]);
    let goods =
        "pasta, pasta sauce, cream, ice cream, milk, cheese, yogurt, cat food, dog food, beer, wine, soft drinks";
    for home in homes() {
        let goods: Vec<&str> = goods.split(", ").collect();
        live(&home, |day| [0, 1, 5, 7].map(|step| task(day, 1020, goods[(day as usize * 5 + step) % goods.len()])));
        assert_eq!(sizes(&home).len(), goods.len());
    }
}

#[test]
fn a_devices_number_is_part_of_an_integration_actions_form() {
    let home = Home::on_day(DAYS);
    live(&home, |day| {
        ["Turn on lamp 1", "Turn on lamp 2"].map(|text| {
            let mut event = task(day, 420, text);
            event["event_type"] = "integration".into();
            event
        })
    });
    assert_eq!(sizes(&home), [21, 21]);
}
