//! How events fall into sessions, and what is kept of them.

use fastrand::Rng;

use super::*;
use crate::Timestamp;

fn unnamed(sittings: impl IntoIterator<Item = Sitting>) -> impl Iterator<Item = Event> {
    sittings.into_iter().flat_map(|sitting| sitting.events).map(|event| Event { session: None, ..event })
}

#[test]
fn overlapping_sessions_keep_their_own_order_and_length() {
    let alternate = |start: Sitting, [first, second]: [&str; 2]| {
        (0..5).fold(start, |sitting, _| sitting.wait(2).tools([first]).wait(2).tools([second]))
    };
    let person = Person::of((0..28).flat_map(|day| {
        let other = Sitting { name: format!("other {day}"), ..sitting(day, 9).wait(1) };
        [alternate(sitting(day, 9), ["Read", "Edit"]), alternate(other, ["Grep", "Bash"])]
    }));
    assert!(person.shows("workflow_sequence:Read>Edit") && !person.shows("workflow_sequence:Read>Grep"));
    assert_eq!(person.shown("session_timing:length"), ["Sessions last 18 min on average"]);
}

#[test]
fn a_session_that_never_ends_is_split_at_long_pauses() {
    let person = Person::daily(|day| {
        Sitting { name: "main".into(), ..sitting(day, 9) }.tools(["Read"]).wait(45).tools(["Edit"])
    });
    assert_eq!(person.shown("session_timing:length"), ["Sessions last 45 min on average"]);
}

#[test]
fn an_end_reported_the_next_morning_adds_no_time_and_no_session() {
    let person = Person::daily(|day| {
        sitting(day, 19).tools(["Read"]).wait(30).tools(["Edit"]).wait(720).each(EventKind::SessionEnd, [""])
    });
    assert_eq!(person.shown("session_timing:length"), ["Sessions last 30 min on average"]);
    assert_eq!(person.profile().totals.sessions, 28);
}

#[test]
fn unnamed_events_are_split_by_a_gap_or_by_their_markers() {
    let sessions = |sitting| Person::from_events(unnamed([sitting])).profile().totals.sessions;
    assert_eq!(sessions(sitting(0, 9).tools(["Read"]).wait(30).tools(["Read"])), 1);
    assert_eq!(sessions(sitting(0, 9).tools(["Read"]).wait(31).tools(["Read"])), 2);
    assert_eq!(sessions(sitting(0, 9).lasting(90).lasting(90)), 2);
}

#[test]
fn imported_commits_join_the_session_in_which_they_were_made() {
    let commits =
        || unnamed((0..28).map(|day| sitting(day, 9).on("a").wait(5).commits(1, "a", "").wait(5).commits(1, "b", "")));
    let sessions = (0..28).flat_map(|day| sitting(day, 9).on("a").lasting(40).events);
    assert_eq!(Person::from_events(sessions.chain(commits())).profile().totals.sessions, 28);
    let git_alone = Person::from_events(commits());
    assert!(git_alone.shows("git_workflow:frequency") && git_alone.shows("session_timing:hours"));
    assert!(!git_alone.shows("session_timing:length") && !git_alone.shows("git_workflow:branches"));
}

#[test]
fn what_both_an_agent_and_git_report_is_counted_once() {
    let agent =
        (0..28).flat_map(|day| sitting(day, 9).on("a").edits(["/src/a/lib.rs"]).commits(1, "fix: b", "main").events);
    let git = |minutes, message| {
        unnamed((0..28).map(move |day| sitting(day, 9).on("a").wait(minutes).edits(["lib.rs"]).commits(1, message, "")))
    };
    let person = Person::from_events(agent.chain(git(1, "fix: b")).chain(git(180, "fix: made by hand")));
    assert_eq!(person.pattern("git_workflow:conventional").samples, 2 * 28);
    assert!(!person.shows("co_edit") && !person.shows("session_timing:length:long"));
}

#[test]
fn undated_events_give_order_but_no_hours() {
    for time in [None, Some(Moment::default())] {
        let events = (0..28).flat_map(|day| sitting(day, 9).tools(["Grep", "Read", "Edit"]).events);
        let person = Person::from_events(events.map(|event| Event { time, ..event }));
        assert!(person.shows("workflow_sequence:Read>Edit") && !person.shows("session_timing"));
    }
}

#[test]
fn a_flood_of_requests_does_not_push_out_commits() {
    let commits = (0..28).flat_map(|day| sitting(day, 9).commits(6, "fix: a", "main").events);
    let requests =
        (0..3000).map(|n| Event { session: Some(format!("{n}")), ..Event::new(EventKind::Task, "hi").at(at(28, 9)) });
    assert_eq!(Person::from_events(commits.chain(requests)).pattern("git_workflow:conventional").samples, 168);
}

/// Any kind of event with awkward text, in one of a few overlapping sessions.
fn arbitrary_event(rng: &mut Rng, number: i64) -> Event {
    let text = |rng: &mut Rng, variety: u32| {
        format!("{}\x1b[2J\n{}", rng.u32(..variety), "é/".repeat(90 * usize::from(rng.bool())))
    };
    let mut event =
        Event::new(rng.choice(EventKind::ALL).copied().unwrap(), text(rng, 30)).at(at(0, 0).plus_minutes(number));
    event.session = rng.bool().then(|| format!("{}", number / 400 + rng.i64(0..4)));
    event.project = rng.bool().then(|| text(rng, 2));
    event.outcome = rng.choice(Outcome::ALL).copied();
    event
}

#[test]
fn state_stays_small_and_survives_saving() {
    let (mut rng, tools) = (Rng::with_seed(7), ToolCategories::default());
    let (mut straight, mut restored) = (Counters::default(), Counters::default());
    for number in 0..40_000 {
        let event = arbitrary_event(&mut rng, number);
        straight.observe(&event, &tools);
        restored.observe(&event, &tools);
        if number % 997 == 0 {
            let bytes = postcard::to_allocvec(&restored).unwrap();
            assert!(bytes.len() < 200_000, "{} bytes", bytes.len());
            restored = postcard::from_bytes(&bytes).unwrap();
        }
    }
    assert!(straight == restored);
    let person = Person { counters: straight, now: at(28, 0), verdicts: Vec::new() };
    assert!(person.shows("project_focus"));
    assert!(person.patterns().iter().all(|pattern| !pattern.description.contains(char::is_control)));
}

#[test]
fn the_ends_of_time_break_nothing() {
    let times = [i64::MIN, 0, 1 << 40, 1 << 50, 1 << 55, 1 << 60, i64::MAX].map(Timestamp::from_millis);
    let events = times.into_iter().flat_map(|time| {
        EventKind::ALL.iter().map(move |kind| Event::new(*kind, "a").at(Moment::new(time, UtcOffset::UTC)))
    });
    assert_eq!(Person::from_events(events).profile().dimensions, []);
}
