//! Months, intervals, days with no time and the sun, from the log to the runner.

use habitude_tests::{START, assert_valid_skill};
use jiff::{ToSpan, civil::Date};

use super::*;

fn date(day: i64) -> Date {
    START + day.days()
}

/// A home at the start of `today`, whose person asked for `text` at about 09:00 on each earlier day that `is_due`.
fn living(today: i64, text: &str, is_due: impl Fn(i64) -> bool) -> Home {
    let home = house(today);
    home.ingest(&(0..today).filter(|day| is_due(*day)).map(|day| task(day, 535 + day % 11, text)).collect::<Vec<_>>());
    home
}

fn recurrence(home: &Home) -> String {
    let found: Vec<Value> = home.patterns().into_iter().filter(|pattern| pattern["tasks"] != json!([])).collect();
    assert!(found.len() == 1 && found[0]["schedule"].is_null(), "{found:?}");
    found[0]["recurrence"]["description"].as_str().unwrap_or_default().into()
}

fn approve(home: &Home, more: &[&str]) -> Value {
    let [name] = home.proposals().try_into().unwrap();
    assert_valid_skill(&folder(home, "proposed", &name));
    home.json(&[&["learn", "approve", &name, "--schedule"], more].concat())
}

/// The days of `range` on which the daemon, called twice at `minute`, starts the runner.
fn fired(home: &mut Home, range: std::ops::Range<i64>, minute: i64) -> Vec<i64> {
    let mut days = Vec::new();
    for day in range {
        tick(home, day, minute);
        tick(home, day, minute + 1);
        days.extend(taken_runs(home).iter().map(|_| day));
    }
    days
}

#[test]
fn each_sort_of_month_is_named() {
    let is_workday = |day: i64| day % 7 < 5;
    let first_workday = |day: i64| is_workday(day) && (date(day).day() == 1 || day % 7 == 0 && date(day).day() <= 3);
    let rules: [(&dyn Fn(i64) -> bool, &str); 5] = [
        (&|day| date(day).day() == 15, "on the 15th"),
        (&|day| date(day + 1).day() == 1, "on the last day"),
        (&|day| day % 7 == 1 && (8..=14).contains(&date(day).day()), "on the 2nd Tuesday"),
        (&|day| day % 7 == 4 && date(day + 7).month() != date(day).month(), "on the last Friday"),
        (&first_workday, "on the 1st or the weekday after"),
    ];
    for (is_due, words) in rules {
        let found = recurrence(&living(400, "export the invoices", is_due));
        assert!(found.starts_with(&format!("monthly {words}, 08:")), "{found}");
    }
}

#[test]
fn one_proven_monthly_habit_vouches_for_a_younger_one() {
    let monthly = |with_rent: bool| {
        let home = house(400);
        let on = |day: i64, text: &str| json!({"timestamp": date(day).to_string(), "description": text});
        // Collected a day or two late in some months.
        let premiums = (0..400).filter(|day| date(*day).day() == 14).rev().zip([0, 2, -2, 1]);
        let mut events: Vec<Value> = premiums.map(|(day, late)| on(day + late, "life insurance")).collect();
        events.extend((0..400).filter(|day| with_rent && date(*day).day() == 1).map(|day| on(day, "pay the rent")));
        events.sort_by_key(|event| event["timestamp"].to_string());
        home.ingest(&events);
        home.patterns().iter().filter(|pattern| pattern["recurrence"]["kind"] == "monthly").count()
    };
    assert_eq!((monthly(false), monthly(true)), (0, 2));
}

#[test]
fn a_monthly_skill_fires_once_and_not_when_it_was_done_days_early() {
    let mut home = living(318, "export the invoices", |day| date(day).day() == 1);
    let [slot] = home.json(&["next", "--days", "20"])["due"].as_array().unwrap().clone().try_into().unwrap();
    assert!(slot["opens"].as_str().unwrap().starts_with("2027-01-01T08:") && slot["recurrence"]["day"] == 1);
    assert_eq!(approve(&home, &["--at", "10:00"])["when"]["description"], "monthly on the 1st at 10:00");
    assert_eq!(fired(&mut home, 318..321, 600), [319]);
    home.ingest(&[task(348, 700, "export the invoices")]);
    assert_eq!(tick(&mut home, 350, 600)[0]["event"], "skipped");
    assert_eq!(fired(&mut home, 378..379, 600), [378]);
    assert!(home.proposals().is_empty() && home.json(&["skills"])[0]["problem"].is_null());
}

#[test]
fn a_grid_keeps_its_days_and_a_count_starts_again_when_it_is_done_by_hand() {
    let mut bins = living(100, "take the bins out", |day| day % 14 == 1 && day != 43);
    assert!(recurrence(&bins).starts_with("every 2 weeks from 2026-02-17"));
    approve(&bins, &[]);
    assert_eq!(fired(&mut bins, 105..115, 540), [113]);

    let days = [0, 5, 10, 17, 22, 27, 32, 38, 43, 48, 53, 58];
    let mut ferns = living(60, "water the ferns", |day| days.contains(&day));
    assert!(recurrence(&ferns).starts_with("every 5 days from the last time"), "{}", recurrence(&ferns));
    approve(&ferns, &[]);
    assert_eq!(fired(&mut ferns, 60..65, 540), [63]);
    ferns.ingest(&[task(65, 900, "water the ferns")]);
    assert_eq!(fired(&mut ferns, 66..72, 540), [70]);
}

#[test]
fn dates_alone_give_whole_days_and_no_workflow() {
    let mut home = house(60);
    let rows =
        (0..60).filter(|day| day % 7 == 5).flat_map(|day| ["buy fresh bread", "wash the car"].map(|text| (day, text)));
    home.ingest(
        &rows.map(|(day, text)| json!({"timestamp": date(day).to_string(), "description": text})).collect::<Vec<_>>(),
    );
    let found: Vec<Value> =
        home.patterns().iter().map(|pattern| pattern["recurrence"]["description"].clone()).collect();
    assert_eq!(found, ["on Saturdays", "on Saturdays"]);
    let slot = home.json(&["next", "--days", "7"])["due"][0].take();
    assert_eq!([&slot["opens"], &slot["closes"]], ["2026-04-18T00:00:00+02:00", "2026-04-19T00:00:00+02:00"]);
    assert!(
        home.text(&["next", "--days", "7", "--ical"])
            .contains("DTSTART;VALUE=DATE:20260418\r\nDTEND;VALUE=DATE:20260419\r\n")
    );
    let copy = house(60);
    copy.ingest(&home.events());
    assert_eq!(copy.patterns(), home.patterns());
    home.text(&["learn", "approve", &home.proposals()[0], "--schedule"]);
    assert_eq!(fired(&mut home, 60..63, 540), [61]);
}

#[test]
fn a_stated_midnight_is_a_time_of_day() {
    let home = house(20);
    home.ingest(&(0..20).map(|day| task(day, 0, "back up the photos")).collect::<Vec<_>>());
    assert!(home.patterns()[0]["schedule"].is_object() && home.events()[0]["date_only"].is_null());
}

fn with_place(home: &Home, latitude: f64, longitude: f64) {
    use_script(home, "runner", "cat >> runs", &format!("[place]\nlatitude = {latitude}\nlongitude = {longitude}"));
}

/// About when the sun sets in Berlin from mid-February to April, on the clock.
fn sunset(day: i64) -> i64 {
    17 * 60 + 20 + day * 180 / 100 + if day >= 41 { 60 } else { 0 }
}

#[test]
fn the_sun_is_chosen_only_where_it_beats_the_clock() {
    let mut home = house(56);
    with_place(&home, 52.52, 13.40);
    let day = |day: i64| {
        [task(day, sunset(day) - 32 + day % 5, "close the blinds"), task(day, 1140 + day % 7, "read the news")]
    };
    home.ingest(&(0..56).flat_map(day).collect::<Vec<_>>());
    let patterns = home.patterns();
    let of = |text: &str| patterns.iter().filter(|pattern| pattern["description"] == text).collect::<Vec<_>>();
    let ([blinds], [news]) = (&of("close the blinds")[..], &of("read the news")[..]) else { panic!("{patterns:?}") };
    assert!(news["schedule"].is_object() && blinds["recurrence"]["kind"] == "sunset");
    assert!((blinds["recurrence"]["offset_minutes"].as_i64().unwrap() + 30).abs() <= 5, "{blinds}");

    assert!(home.proposals().contains(&"sunset-close-blinds".into()));
    home.text(&["learn", "approve", "sunset-close-blinds", "--schedule", "--when", "at sunset"]);
    assert!(fired(&mut home, 56..57, sunset(56) - 10).is_empty());
    assert_eq!(fired(&mut home, 56..58, sunset(56) + 10), [56, 57]);

    // In Longyearbyen the sun doesn't set from 19 April to late August.
    with_place(&home, 78.22, 15.65);
    assert!(fired(&mut home, 70..72, 1400).is_empty());
    assert!(home.json(&["skills"])[0]["next_run"].as_str().unwrap().starts_with("2026-08-2"));
    home.text(&["next", "--days", "200"]);
}

#[test]
fn an_agenda_follows_the_clock_change_and_is_a_calendar_file() {
    let text = "water the plants, then; feed the 猫猫猫猫猫猫猫猫猫猫猫猫猫猫猫猫猫猫猫猫猫";
    let home = living(39, text, |_| true);
    let due = home.json(&["next", "--days", "4"])["due"].take();
    let opens: Vec<&str> = due.as_array().unwrap().iter().map(|slot| &slot["opens"].as_str().unwrap()[8..]).collect();
    assert_eq!(opens.len(), 4);
    assert!(
        opens[1].ends_with("+01:00") && opens[2].ends_with("+02:00") && opens[1][2..8] == opens[2][2..8],
        "{opens:?}"
    );
    let file = home.text(&["next", "--days", "4", "--ical"]);
    assert!(file.split_terminator("\r\n").all(|line| line.len() <= 75 && !line.contains('\n')));
    let summary = format!("SUMMARY:{}\r\n", text.replace(',', "\\,").replace(';', "\\;"));
    assert_eq!(file.replace("\r\n ", "").matches(&summary).count(), 4);
}

#[test]
fn a_hand_written_skill_takes_any_kind_of_time_and_bad_ones_are_refused() {
    let mut home = house(0);
    write_document(
        &home,
        "user",
        "tidy",
        "---\nname: tidy\ndescription: Tidy\nmetadata:\n  habitude-when: every 3 days at 7pm\n---\n",
    );
    assert!(home.error(&["skills", "schedule", "tidy", "--when", "at sunset"], 1).contains("latitude"));
    assert!(home.error(&["skills", "schedule", "tidy", "--when", "now and then"], 2).contains("monthly on the 1st"));
    assert!(home.error(&["skills", "schedule", "tidy", "--days", "mon"], 1).contains("don't go with"));
    home.text(&["skills", "schedule", "tidy"]);
    assert_eq!(fired(&mut home, 0..5, 1140), [0, 3]);
}
