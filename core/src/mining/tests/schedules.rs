//! Schedules as people really keep them.

use alloc::format;

use crate::{Frequency, Moment, UtcOffset, mining::Shape};

use super::person::{DAILY, Mined, PROPOSED, Person, WEEKDAYS, clock, for_people, moment};

const NINE: i64 = clock(9, 0);

#[test]
fn any_set_of_weekdays_is_found_with_its_frequency() {
    let habits = [
        ("news", DAILY, clock(7, 30), Frequency::Daily),
        ("standup", WEEKDAYS, NINE, Frequency::Weekdays),
        ("report", &[1], clock(11, 0), Frequency::Weekly),
        ("groceries", &[6, 7], clock(13, 0), Frequency::TimesAWeek(2)),
        ("gym", &[1, 3, 5], clock(18, 0), Frequency::TimesAWeek(3)),
        ("bedtime", &[1, 2, 3, 4, 7], clock(22, 0), Frequency::TimesAWeek(5)),
    ];
    for_people(|mut person| {
        person.potters(0..42);
        habits.iter().for_each(|(job, days, minute, _)| person.keeps(job, 0..42, days, *minute));
        let mined = person.on_day(42);
        for (job, days, minute, frequency) in habits {
            let finding = &mined.assert_scheduled(job, days, minute).finding;
            assert_eq!((finding.frequency, finding.chances), (frequency, 6 * days.len() as u32));
            assert!(i64::from(finding.usual_time.unwrap().get()).abs_diff(minute) <= 10);
        }
        assert_eq!(mined.claims().count(), habits.len());
    });
}

#[test]
fn each_window_of_a_day_is_listed_once() {
    let times = [clock(8, 0), clock(13, 0), clock(21, 30)];
    for_people(|mut person| {
        person.potters(0..28);
        times.iter().for_each(|minute| person.keeps("pills", 0..28, DAILY, *minute));
        let identities = |day| {
            let mined = person.on_day(day);
            let windows = mined.shown_as("pills");
            assert_eq!(windows.len(), 3);
            times.map(|minute| windows.iter().find(|habit| habit.is_at(DAILY, minute)).unwrap().finding.identity)
        };
        let [morning, noon, night] = identities(14);
        assert!(morning != noon && noon != night && night != morning);
        assert_eq!(identities(28), [morning, noon, night]);
    });
}

#[test]
fn weekdays_and_weekends_may_have_their_own_times() {
    for_people(|mut person| {
        person.potters(0..35);
        person.keeps("coffee", 0..35, WEEKDAYS, clock(7, 15));
        person.keeps("coffee", 0..35, &[6, 7], clock(9, 30));
        let mined = person.on_day(35);
        let windows = mined.shown_as("coffee");
        assert!(windows.len() == 2 && windows[0].is_at(WEEKDAYS, clock(7, 15)), "{windows:#?}");
        assert!(windows[1].is_at(&[6, 7], clock(9, 30)), "{windows:#?}");
    });
}

#[test]
fn a_window_across_midnight_belongs_to_the_day_it_opens() {
    for_people(|mut person| {
        person.potters(0..42);
        person.keeps("backup", 0..42, &[2, 5], clock(23, 58));
        person.keeps("lockup", 0..42, &[4], clock(0, 20));
        let mined = person.on_day(42);
        assert_eq!(mined.assert_scheduled("backup", &[2, 5], clock(23, 58)).finding.kept, 12);
        mined.assert_scheduled("lockup", &[4], clock(0, 20));
    });
}

#[test]
fn a_habit_keeps_its_local_time_through_clock_changes_and_travel() {
    for_people(|mut person| {
        person.potters(0..42);
        person.keeps("news", 0..42, DAILY, NINE);
        for time in person.log.iter_mut().filter_map(|deed| deed.time.as_mut()) {
            let week = (time.day().number() - 20_500) / 7;
            let offset = UtcOffset::from_minutes([60, 60, 120, -420, 330, 120][week as usize]).unwrap();
            *time = Moment::from_local(time.day(), time.minute(), offset);
        }
        let mined = person.on_day(42);
        assert_eq!(mined.assert_scheduled("news", DAILY, NINE).finding.kept, 42);
    });
}

#[test]
fn a_habit_that_moves_is_followed_under_the_same_identity() {
    for_people(|mut person| {
        person.potters(0..70);
        person.keeps("news", 0..42, WEEKDAYS, NINE);
        person.keeps("news", 42..70, WEEKDAYS, clock(7, 30));
        let before = person.on_day(42).assert_scheduled("news", WEEKDAYS, NINE).finding.identity;
        for day in [56, 70] {
            let mined = person.on_day(day);
            let moved = mined.assert_scheduled("news", WEEKDAYS, clock(7, 30));
            assert!(!moved.is_at(WEEKDAYS, NINE) && moved.finding.identity == before, "{moved:#?}");
        }
    });
}

#[test]
fn a_window_lets_go_of_a_former_time_nearby() {
    for_people(|mut person| {
        person.keeps("news", 0..35, DAILY, NINE);
        person.keeps("news", 35..60, DAILY, clock(8, 0));
        assert!(!person.on_day(60).assert_scheduled("news", DAILY, clock(8, 0)).is_at(DAILY, NINE));
    });
}

#[test]
fn a_habit_that_changes_its_weekday_is_followed() {
    for_people(|mut person| {
        person.potters(0..84);
        person.keeps("report", 0..49, &[1], NINE);
        person.keeps("report", 49..84, &[4], NINE);
        person.on_day(84).assert_scheduled("report", &[4], NINE);
    });
}

#[test]
fn a_habit_that_stops_fades_with_each_missed_slot() {
    for_people(|mut person| {
        person.potters(0..60);
        person.keeps("news", 0..28, DAILY, NINE);
        let confidence = |day| person.on_day(day).all.iter().find(|habit| habit.name == "news").unwrap().confidence();
        let fading = [28, 30, 35, 42, 60].map(confidence);
        assert!(fading.is_sorted_by(|a, b| a > b) && fading[1] >= PROPOSED && fading[2] < 0.6, "{fading:?}");
    });
}

#[test]
fn a_holiday_of_two_weeks_costs_nothing() {
    for_people(|mut person| {
        for days in [0..35, 49..56] {
            person.potters(days.clone());
            person.keeps("news", days.clone(), WEEKDAYS, NINE);
            person.keeps("report", days, &[1], clock(14, 0));
        }
        let [leaving, back, later] = [35, 49, 56].map(|day| person.on_day(day));
        for job in ["news", "report"] {
            assert_eq!(back.only(job).confidence(), leaving.only(job).confidence());
            assert_eq!(later.only(job).finding.kept, later.only(job).finding.chances);
        }
    });
}

#[test]
fn four_mondays_make_a_weekly_habit_and_seven_days_a_daily_one() {
    for busy in [false, true] {
        for_people(|mut person| {
            person.potters(if busy { 0..56 } else { 0..0 });
            for day in [28, 35, 42, 49] {
                let minute = clock(10, 0) + person.dice.i64(-10..=10);
                person.does("report", day, minute);
            }
            assert!(person.on_day(49).claims().next().is_none());
            assert!(person.on_day(50).assert_scheduled("report", &[1], clock(10, 0)).confidence() >= PROPOSED);

            person.keeps("news", 49..56, DAILY, clock(20, 0));
            assert!(person.on_day(56).assert_scheduled("news", DAILY, clock(20, 0)).confidence() >= PROPOSED);
        });
    }
}

#[test]
fn a_short_record_is_believed_less_if_the_job_is_done_on_other_days_too() {
    let believed = |weeks: i32, strays: bool| {
        let mut person = Person::new(0);
        person.potters(0..7 * weeks);
        for week in 0..weeks {
            person.does("report", 7 * week, NINE);
            if strays {
                person.does("report", 7 * week + 1 + week % 6, clock(12 + i64::from(week * 3 % 11), 0));
            }
        }
        person.on_day(7 * weeks).assert_scheduled("report", &[1], NINE).confidence()
    };
    let [young, old] = [6, 12].map(|weeks| believed(weeks, false) - believed(weeks, true));
    assert!(young > 0.06 && old < young && believed(12, true) >= PROPOSED, "{young}, {old}");
}

#[test]
fn a_window_is_wider_and_believed_less_if_its_job_used_to_miss_it() {
    let judged = |former_minute: Option<i64>| {
        let mut person = Person::new(0);
        for day in 0..56 {
            if let Some(minute) = if day < 21 { former_minute } else { Some(NINE) } {
                person.does("news", day, minute);
            }
        }
        let mined = person.on_day(56);
        let habit = mined.assert_scheduled("news", DAILY, NINE);
        (habit.finding.schedule.unwrap().minutes, habit.confidence())
    };
    let [new, from_afar, from_nearby] = [None, Some(clock(15, 0)), Some(clock(10, 0))].map(judged);
    assert_eq!([new.0, from_afar.0, from_nearby.0], [45, 45, 75]);
    assert!(from_afar.1 < new.1 - 0.005, "{from_afar:?}, {new:?}");
}

#[test]
fn a_slot_that_is_still_open_is_not_missed() {
    let mut person = Person::new(0);
    person.keeps("news", 0..14, DAILY, NINE);
    person.does("alarm", 14, clock(6, 0));
    person.log.sort_by_key(|deed| deed.time.unwrap().instant);
    let chances_at = |minute| Mined::from_log(person.log.clone(), moment(14, minute)).only("news").finding.chances;
    assert_eq!([chances_at(NINE), chances_at(clock(12, 0))], [14, 15]);
}

#[test]
fn seven_mornings_in_two_weeks_are_recurring() {
    for_people(|mut person| {
        person.potters(0..14);
        for day in [0, 2, 3, 7, 8, 11, 13] {
            let minute = NINE + person.dice.i64(-20..=20);
            person.does("slack", day, minute);
        }
        let mined = person.on_day(14);
        let slack = mined.only("slack");
        assert_eq!((slack.finding.shape, slack.finding.samples), (Shape::Recurring, 7));
        assert_eq!(slack.finding.usual_time.unwrap().part_of_day(), "morning");
        assert!(slack.confidence() >= PROPOSED);
    });
}

#[test]
fn an_ad_hoc_job_needs_four_days_and_halves_in_thirty() {
    let mut person = Person::new(0);
    for (day, hour) in [(0, 9), (1, 20), (9, 14), (10, 17)] {
        person.does("review", day, clock(hour, 0));
    }
    (0..40).for_each(|minute| _ = person.does("burst", 10, clock(11, minute)));
    assert!(person.on_day(10).only("review").confidence() < PROPOSED);
    let mined = person.on_day(11);
    let review = mined.only("review");
    assert!(review.confidence() >= PROPOSED && mined.shown_as("burst").is_empty());
    assert_eq!((review.finding.schedule, review.finding.frequency), (None, Frequency::AdHoc));
    let month_later = person.on_day(41).all.into_iter().find(|habit| habit.name == "review").unwrap();
    assert!((month_later.confidence() - review.confidence() / 2.0).abs() < 1e-3);
    assert!(person.on_day(110).all.is_empty());
}

#[test]
fn a_job_at_any_time_of_day_still_has_a_frequency() {
    let habits = [
        ("daily", DAILY, Frequency::Daily),
        ("work", WEEKDAYS, Frequency::Weekdays),
        ("thrice", &[1, 3, 6], Frequency::TimesAWeek(3)),
        ("weekly", &[4], Frequency::Weekly),
    ];
    for_people(|mut person| {
        for day in (0..28).chain(42..56) {
            for (job, ..) in habits.iter().filter(|(_, days, _)| days.contains(&(day % 7 + 1))) {
                let minute = person.waking_minute();
                person.does(job, day, minute);
            }
        }
        let mined = person.on_day(56);
        for (job, _, frequency) in habits {
            assert_eq!((mined.only(job).finding.frequency, mined.only(job).finding.schedule), (frequency, None));
        }
    });
}

#[test]
fn a_slot_with_changing_jobs_belongs_to_their_category_or_to_no_one() {
    for_people(|mut person| {
        person.potters(0..42);
        person.keeps("news", 0..42, DAILY, clock(20, 0));
        person.log.iter_mut().filter(|deed| deed.job == "news").for_each(|deed| deed.category = Some("reading".into()));
        for day in 0..42 {
            let name = format!("{}{}", char::from(b'a' + day as u8 / 7), char::from(b'a' + day as u8 % 7));
            person.does(&format!("early{name}"), day, clock(5, 20));
            if day % 7 == 0 {
                person.does(&format!("notes{name}"), day, clock(10, 0)).category = Some("meetings".into());
            }
        }
        let mined = person.on_day(42);
        assert_eq!(mined.assert_scheduled("meetings", &[1], clock(10, 0)).finding.shape, Shape::Time);
        assert_eq!(mined.assert_scheduled("", DAILY, clock(5, 20)).finding.shape, Shape::Time);
        // "news" explains its own slot, so neither its category nor the whole repeats it.
        assert_eq!(mined.claims().count(), 3);
    });
}

#[test]
fn the_heat_map_favours_recent_weeks() {
    let mut person = Person::new(0);
    person.potters(0..70);
    person.keeps("news", 0..35, &[2], clock(9, 30));
    person.keeps("news", 35..70, &[6], clock(18, 30));
    let mined = person.on_day(70);
    let step = mined.only("news").finding.steps()[0];
    let map = mined.miner.heat_map(Some(step));
    assert_eq!(map.as_flattened().iter().filter(|cell| **cell > 0).count(), 2);
    assert!(map[5][18] > 2 * map[1][9] && map[1][9] > 0, "{map:?}");
    assert!(mined.miner.heat_map(None).iter().all(|day| day[3] == 0 && day[7..23].iter().any(|cell| *cell > 0)));
}
