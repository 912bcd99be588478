//! From a habit to a skill that runs, fails and is adjusted.

use habitude_tests::assert_valid_skill;

use super::*;

/// Switches a mock light as the step's action says, unless its hub is down.
const SWITCH: &str =
    r#"test -f "$1" && test ! -e hub-down && grep -q '"action":{"light":"porch","state":"on"}' && echo on > light"#;

/// Lets the daemon look at 07:01 on `day`, and says whether the light came on.
fn morning(home: &mut Home, day: i64, hub_is_down: bool) -> bool {
    let (light, hub) = (home.path().join("light"), home.path().join("hub-down"));
    fs::write(&light, "off\n").unwrap();
    fs::write(&hub, "").unwrap();
    if !hub_is_down {
        fs::remove_file(hub).unwrap();
    }
    tick(home, day, 421);
    fs::read_to_string(light).unwrap() == "on\n"
}

#[test]
fn a_habit_becomes_a_skill_whose_monday_failures_get_it_adjusted() {
    let (mut home, name) = porch_habit();
    assert_valid_skill(&folder(&home, "proposed", &name));
    use_script(&home, "runner", SWITCH, "");
    home.text(&["learn", "approve", &name, "--schedule"]);
    let samples = home.patterns()[0]["samples"].clone();
    for day in 21..49 {
        assert_eq!(morning(&mut home, day, day % 7 == 0), (1..5).contains(&(day % 7)), "day {day}");
    }
    let skill = &home.json(&["skills"])[0];
    assert_eq!((&skill["uses"], &skill["effectiveness"]), (&json!(20), &json!(0.8)));
    let mut runs = home.events().into_iter().filter(|event| event["event_type"] == "skill_use");
    assert!(runs.all(|run| run["actor"] == "automation" && run["task"].is_null()));
    assert_eq!(home.patterns().iter().map(|pattern| &pattern["samples"]).collect::<Vec<_>>(), [&samples]);

    let [adjustment] = proposals_of_kind(&home, "adjustment").try_into().unwrap();
    let (change, diff) = (adjustment["name"].as_str().unwrap(), adjustment["diff"].as_str().unwrap());
    assert!(
        diff.contains("-  habitude-schedule: \"0 7 * * 1-5\"\n+  habitude-schedule: \"0 7 * * 2,3,4,5\""),
        "{diff}"
    );
    assert!(home.text(&["learn"]).contains("It fails on Mondays: 4 of 4 times"));
    assert_valid_skill(&folder(&home, "proposed", change));
    home.text(&["learn", "dismiss", change]);
    assert!(home.proposals().is_empty());
    home.text(&["learn", "undismiss", change]);
    home.text(&["learn", "approve", change]);

    assert_valid_skill(&folder(&home, "user", &name));
    assert!(!morning(&mut home, 49, false) && morning(&mut home, 50, false));
    assert!(home.proposals().is_empty() && !folder(&home, "proposed", change).exists());
}

#[test]
fn random_failures_give_no_adjustment() {
    let mut home = Home::on_day(0);
    let mut random = fastrand::Rng::with_seed(5);
    let mut events = Vec::new();
    for (index, rate) in [0.1, 0.2, 0.3, 0.5, 0.7, 1.0].into_iter().enumerate() {
        let name = format!("job-{index}");
        write_skill(&home, &name, "A job.");
        home.text(&["skills", "schedule", &name, "--at", "07:00,19:00"]);
        for (day, minute) in (0..56).flat_map(|day| [(day, 420), (day, 1140)]) {
            events.push(skill_use(day, minute, &name, f64::from(random.f32() >= rate)));
        }
    }
    home.ingest(&events);
    for week in 1..=8 {
        set_clock(&mut home, 7 * week, 0);
        assert_eq!(home.proposals(), [] as [&str; 0]);
    }
}

#[test]
fn a_hand_written_skill_that_fails_at_night_gets_only_what_was_approved() {
    let mut home = Home::on_day(0);
    write_skill(&home, "sync", "Sync the notes.");
    let written = document(&home, "user", "sync");
    home.text(&["skills", "schedule", "sync", "--at", "03:00,15:00"]);
    home.ingest(
        &(0..10)
            .flat_map(|day| [skill_use(day, 180, "sync", 0.1), skill_use(day, 900, "sync", 0.9)])
            .collect::<Vec<_>>(),
    );
    set_clock(&mut home, 10, 0);
    assert_eq!(home.proposals(), ["sync-adjustment"]);
    assert_eq!(document(&home, "user", "sync"), written);
    assert_eq!(
        home.json(&["learn", "approve", "sync-adjustment"])["starts"],
        json!([{"days": [1, 2, 3, 4, 5, 6, 7], "at": "15:00"}])
    );
    assert!(document(&home, "user", "sync").strip_prefix(&written).unwrap().contains("It fails from 03:00 to 03:59"));
    assert!(home.json(&["patterns", "--all"]).as_array().unwrap().iter().all(|pattern| pattern["kind"] != "recurring"));
}

#[test]
fn a_habit_that_moves_moves_its_skill() {
    for by_name in [false, true] {
        let (mut home, name) = porch_habit();
        home.text(&["learn", "approve", &name, "--schedule"]);
        let earlier = |day: i64| {
            if by_name { skill_use(day, 328 + day % 5, &name, 1.0) } else { task(day, 328 + day % 5, PORCH) }
        };
        home.ingest(&(21..49).filter(|day| day % 7 < 5).map(earlier).collect::<Vec<_>>());
        set_clock(&mut home, 49, 0);
        let [change] = home.proposals().try_into().unwrap();
        let skill = home.json(&["learn", "approve", &change]);
        assert_eq!(skill["starts"], json!([{"days": [1, 2, 3, 4, 5], "at": "05:30"}]));
        assert!(skill["timing"] == "scheduled" && home.proposals().is_empty());
    }
}

#[test]
fn a_time_chosen_at_approval_is_not_argued_with() {
    let (mut home, name) = porch_habit();
    home.text(&["learn", "approve", &name, "--at", "05:00", "--schedule"]);
    set_clock(&mut home, 22, 0);
    assert!(home.proposals().is_empty());
}

#[test]
fn a_proposal_in_a_poor_category_carries_a_note() {
    let home = Home::on_day(21);
    let in_category = |mut event: Value, category: &str| {
        event["category"] = category.into();
        event
    };
    let events = (0..21).flat_map(|day| {
        [
            in_category(task(day, 480, "draft a reply to the landlord"), "writing"),
            in_category(task(day, 1200, "water the tomato plants"), "garden"),
            in_category(skill_use(day, 700, "cover-letter", 0.2), "writing"),
            in_category(skill_use(day, 800, "mow", 0.9), "garden"),
        ]
    });
    home.ingest(&events.collect::<Vec<_>>());
    let proposals = proposals_of_kind(&home, "task");
    let notes: Vec<&str> = proposals.iter().filter_map(|proposal| proposal["note"].as_str()).collect();
    assert!(proposals.len() == 2 && notes.len() == 1 && notes[0].contains("\"writing\" has scored poorly: 0.20"));
}
