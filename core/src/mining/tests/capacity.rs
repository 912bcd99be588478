//! Full tables, small tables and no allocator.

use alloc::{
    boxed::Box,
    format,
    string::{String, ToString},
    vec::Vec,
};

use crate::{
    EventKey, Frequency, Moment,
    embed::{LEXICAL, lexical_vector},
    mining::{Act, ActKind, Finding, Miner, MinerTables, Shape, Step},
};

use super::person::{DAILY, Person, blank_miner, clock, moment};

/// A request that shares no word with any other.
fn one_off(dice: &mut fastrand::Rng) -> String {
    (0..20).map(|index| if index % 7 == 6 { ' ' } else { dice.lowercase() }).collect()
}

fn shown(miner: &Miner, now: Moment) -> Vec<Finding> {
    let mut findings = Vec::new();
    miner.findings(now, 90, &mut |finding| findings.push(finding.clone()));
    findings.retain(|finding| finding.confidence.get() >= 0.6);
    findings
}

#[test]
#[cfg_attr(debug_assertions, ignore = "compares 100 million vectors; run it with --release")]
fn a_weekly_habit_survives_among_50_000_one_off_requests() {
    const HABIT: &str = "write the weekly status report";
    let (mut miner, mut dice) = (blank_miner(), fastrand::Rng::with_seed(1));
    for (position, (day, minute)) in (0..).zip((0..56).flat_map(|day| (420..1320).map(move |minute| (day, minute)))) {
        let text = if day % 7 == 0 && minute == clock(10, 0) { HABIT.into() } else { one_off(&mut dice) };
        let (time, vector) = (moment(day, minute), lexical_vector(&text));
        let mut act = Act::new(EventKey { instant: time.instant, position }, ActKind::Request, &text);
        (act.time, act.vector) = (Some(time), Some(&vector));
        miner.observe(&act);
    }
    let slot = miner.jobs().classify(ActKind::Request, HABIT, Some(&lexical_vector(HABIT))).unwrap();
    let mut claims = shown(&miner, moment(56, 0));
    claims.retain(|finding| finding.schedule.is_some() || finding.shape == Shape::Workflow);
    let [habit] = &claims[..] else { panic!("{claims:#?}") };
    assert_eq!((habit.steps(), habit.frequency), (&[Step::Job(slot)][..], Frequency::Weekly));
}

#[test]
fn observing_never_allocates() {
    let mut dice = fastrand::Rng::with_seed(2);
    let mut tables = Box::new(MinerTables::<24>::new());
    let mut miners = [blank_miner(), Miner::borrowed(&mut tables, LEXICAL, None)];
    let (mut watcher, mut evictions, mut merges) = (blank_miner(), 0, 0);
    for position in 0..5_000 {
        // Few words, so that requests converge; many programs, so that even the large table fills.
        let word = |dice: &mut fastrand::Rng| {
            *dice.choice(&["check", "send", "mail", "weekly", "report", "team", "news"]).unwrap()
        };
        let (kind, text) = match position % 5 {
            0 => (ActKind::Request, [(); 4].map(|()| word(&mut dice)).join(" ")),
            1 => (ActKind::Integration, format!("light_on({})", word(&mut dice))),
            _ => (ActKind::Command, one_off(&mut dice)),
        };
        let (time, vector) = (moment(0, position as i64 * 45), lexical_vector(&text));
        let (session, category) = (dice.u8(..40).to_string(), dice.u8(..50).to_string());
        let mut act = Act::new(EventKey { instant: time.instant, position }, kind, &text);
        (act.time, act.vector) = (dice.bool().then_some(time), Some(&vector));
        (act.session, act.project, act.category) = (Some(&*session), Some(&*session), Some(&*category));
        assert_eq!(allocation_counter::measure(|| watcher.observe_state(act.key, &text, time)).count_total, 0);
        for miner in &mut miners {
            let jobs = miner.jobs().iter().count();
            let allocations = allocation_counter::measure(|| {
                let placed = miner.observe(&act);
                evictions += u32::from(placed.fresh && jobs == 2_048);
                merges += u32::from(placed.absorbed.is_some());
            });
            assert_eq!(allocations.count_total, 0, "observing {text:?}");
        }
    }
    assert!(evictions > 0 && merges > 0, "{evictions} evictions and {merges} merges were tried");
    assert_eq!(allocation_counter::measure(|| miners[1].findings(moment(157, 0), 90, &mut |_| ())).count_total, 0);
    assert!(allocation_counter::measure(|| drop(blank_miner())).count_total > 0, "the counter is not counting");
}

#[test]
fn a_small_borrowed_miner_keeps_habits_among_more_jobs_than_it_holds() {
    let mut person = Person::new(3);
    person.potters(0..42);
    person.keeps("news", 0..42, DAILY, clock(8, 0));
    person.keeps("report", 0..42, &[3], clock(15, 0));
    for day in 0..42 {
        let (job, minute) = (one_off(&mut person.dice), person.waking_minute());
        person.does(&job, day, minute);
    }
    person.log.sort_by_key(|deed| deed.time.unwrap().instant);
    let mut tables = Box::new(MinerTables::<24>::new());
    let mut miner = Miner::borrowed(&mut tables, LEXICAL, None);
    for (position, deed) in (0..).zip(&person.log) {
        let mut act = Act::new(EventKey { instant: deed.time.unwrap().instant, position }, ActKind::Command, &deed.job);
        act.time = deed.time;
        miner.observe(&act);
    }
    let scheduled = shown(&miner, moment(42, 0)).into_iter().filter(|finding| finding.schedule.is_some());
    let mut frequencies: Vec<_> = scheduled.map(|finding| finding.frequency.to_string()).collect();
    frequencies.sort();
    assert_eq!(frequencies, ["daily", "weekly"]);
}
