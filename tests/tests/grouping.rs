//! Which events the binary counts as one job.

use habitude_tests::{Home, task, time};
use serde_json::{Value, json};

const APART: [(&str, &str); 8] = [
    ("turn the heating on", "turn the heating off"),
    ("raise the blinds", "lower the blinds"),
    ("mount the backup volume", "unmount the backup volume"),
    ("charge the car tonight", "do not charge the car tonight"),
    ("move money from savings to checking", "move money from checking to savings"),
    ("send the vacuum to the kitchen", "send the vacuum to the attic"),
    ("assign the ticket to priya", "assign the ticket to jonas"),
    ("mach das Licht im Flur an", "mach das Licht im Flur aus"),
];

const TOGETHER: [(&str, &str); 5] = [
    ("lights off in the bedroom", "switch off the bedroom lights"),
    ("set an alarm for six", "set an alarm for 6 am"),
    ("tag the release", "tag the realease"),
    ("list the running containers", "show running containers"),
    ("wie wird das Wetter morgen", "das Wetter für morgen bitte"),
];

/// A home for each embedder that is at hand.
fn homes() -> impl Iterator<Item = Home> {
    [Some(Home::on_day(60)), Home::on_day(60).with_model()].into_iter().flatten()
}

/// Uses each wording four times, in turn, and says for each pair whether it is one job.
fn joined(home: &Home, pairs: &[(&str, &str)]) -> Vec<bool> {
    let wordings = pairs.iter().flat_map(|&(a, b)| [a, b]).cycle().take(pairs.len() * 8);
    home.ingest(&(0..).zip(wordings).map(|(turn, text)| task(0, turn * 600, text)).collect::<Vec<_>>());
    let events = home.events();
    pairs.iter().map(|(a, b)| job_of(&events, a) == job_of(&events, b)).collect()
}

fn job_of<'a>(events: &'a [Value], text: &str) -> &'a str {
    let event = events.iter().find(|event| event["description"] == text).expect("the event is stored");
    event["task"].as_str().unwrap_or_else(|| panic!("`{text}` has no job"))
}

#[test]
fn opposites_and_siblings_stay_apart() {
    for home in homes() {
        assert_eq!(joined(&home, &APART), [false; APART.len()]);
    }
}

#[test]
fn rewordings_join() {
    for home in homes() {
        assert_eq!(joined(&home, &TOGETHER), [true; TOGETHER.len()]);
    }
}

#[test]
fn the_model_joins_requests_that_share_few_words() {
    let Some(home) = Home::on_day(60).with_model() else { return };
    let pairs = [("Summarize Slack discussions", "catch me up on slack"), ("will it rain today", "today's forecast")];
    assert_eq!(joined(&home, &pairs), [true; 2]);
}

#[test]
fn a_language_that_the_model_shreds_does_not_collapse() {
    let pairs =
        [("明天天气怎么样", "明天的天气"), ("播放我的歌单", "提醒我买牛奶"), ("включи музыку", "какая завтра погода")];
    for home in homes() {
        assert_eq!(joined(&home, &pairs), [true, false, false]);
    }
}

#[test]
fn the_configured_threshold_decides() {
    let pair = [("summarize the slack discussions", "summarize what happened in slack overnight")];
    for (threshold, expected) in [(0.3, true), (0.95, false)] {
        for home in homes() {
            home.write_config(&format!("[patterns]\nsimilarity_threshold = {threshold}\n"));
            assert_eq!(joined(&home, &pair), [expected], "at {threshold}");
        }
    }
}

#[test]
fn commands_and_actions_are_told_by_their_form() {
    let pairs = [
        ("command", "git commit -m 'Fix the parser'", "git commit -am wip", true),
        ("command", "git push", "git pull", false),
        ("integration", "slack_read(#dev): 87 messages", "slack_read(#dev): 3 messages", true),
        ("integration", "light.kitchen on", "light.kitchen off", false),
    ];
    let home = Home::on_day(1);
    let event = |kind, text| json!({"timestamp": time(0, 600), "event_type": kind, "description": text});
    home.ingest(&pairs.iter().flat_map(|&(kind, a, b, _)| [event(kind, a), event(kind, b)]).collect::<Vec<_>>());
    let events = home.events();
    for (_, a, b, same) in pairs {
        assert_eq!(job_of(&events, a) == job_of(&events, b), same, "{a} | {b}");
    }
}

#[test]
fn a_weekly_habit_survives_fifty_thousand_one_offs() {
    const WEEK: i64 = 7 * 24 * 60;
    // Four made-up words from the hash of a number.
    let one_off = |number: i64| -> String {
        let mut state = number as u64;
        let mut letter = || {
            state = state.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31);
            char::from(b'a' + (state % 26) as u8)
        };
        (0..27).map(|at| if at % 7 == 6 { ' ' } else { letter() }).collect()
    };
    let habit = "write the weekly status report";
    let one_offs = (0..50_000).map(|number| task(0, number * 8 * WEEK / 50_000, &one_off(number)));
    let home = Home::on_day(56);
    home.ingest(&one_offs.chain((0..8).map(|week| task(week * 7, 600, habit))).collect::<Vec<_>>());
    let patterns = home.patterns();
    let found = patterns.iter().find(|pattern| pattern["description"].as_str().unwrap().to_lowercase() == habit);
    assert_eq!(found.expect("the habit is shown")["schedule"]["days"], json!([1]));
}

#[test]
fn requests_that_share_a_name_and_keep_their_own_times_are_apart() {
    let Some(home) = Home::on_day(21).with_model() else { return };
    let jobs = [(480, "call the Harrington clinic"), (960, "read me the Harrington newsletter")];
    let day = |day| jobs.map(|(minute, text)| task(day, minute, text));
    home.ingest(&(0..21).flat_map(day).collect::<Vec<_>>());
    assert_eq!(home.proposals().len(), 2);
}
