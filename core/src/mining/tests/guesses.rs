//! The next act.

use alloc::vec::Vec;

use super::person::{Person, blank_miner, clock, for_people};
use crate::{
    EventKey,
    mining::{Act, ActKind},
};

/// A first guess.
struct Tried {
    right: bool,
    chance: f32,
}

/// Guesses each act of the log before observing it, and reports on those of the `jobs` in its second half.
fn tried(person: &Person, jobs: &[&str]) -> Vec<Tried> {
    let (mut miner, mut tried) = (blank_miner(), Vec::new());
    for (position, deed) in person.log.iter().enumerate() {
        if position >= person.log.len() / 2 && jobs.contains(&deed.job.as_str()) {
            let guess = miner.guesses(deed.time, None, None, 1)[0];
            let right = person.log[guess.origin.position as usize].job == deed.job;
            tried.push(Tried { right, chance: guess.probability });
        }
        let key = EventKey { instant: deed.time.unwrap().instant, position: position as u64 };
        miner.observe(&Act { time: deed.time, ..Act::new(key, ActKind::Command, &deed.job) });
    }
    tried
}

fn share_right(tried: &[Tried]) -> f32 {
    tried.iter().filter(|tried| tried.right).count() as f32 / tried.len() as f32
}

/// Asserts that the `jobs` are guessed nine times in ten.
#[track_caller]
fn assert_foreseen(person: &Person, jobs: &[&str]) {
    let right = share_right(&tried(person, jobs));
    assert!(right >= 0.9, "{right}");
}

#[test]
fn the_hour_tells_what_comes() {
    let jobs = ["coffee", "lunch", "news", "lights"];
    for_people(|mut person| {
        for (day, (job, hour)) in (0..80).flat_map(|day| jobs.iter().zip([7, 12, 18, 22]).map(move |act| (day, act))) {
            if person.dice.bool() {
                person.does(job, day, clock(hour, 0));
            }
        }
        assert_foreseen(&person, &jobs);
    });
}

#[test]
fn the_weekday_tells_what_comes() {
    let jobs = ["swim", "run", "swim", "climb", "run", "run", "climb"];
    for_people(|mut person| {
        for day in 0..400 {
            if person.dice.bool() {
                person.does(jobs[day as usize % 7], day, clock(18, 0));
            }
        }
        assert_foreseen(&person, &jobs);
    });
}

#[test]
fn an_act_hours_ago_and_the_pause_since_tell_what_comes() {
    let follows = [("wash", 45, "dry"), ("wash", 240, "rewash"), ("cook", 45, "eat"), ("cook", 240, "reheat")];
    for_people(|mut person| {
        for day in 0..120 {
            let ((first, pause, then), minute) = (follows[person.dice.usize(..4)], person.waking_minute());
            person.does(first, day, minute);
            person.does(then, day, minute + pause);
        }
        assert_foreseen(&person, &follows.map(|(.., then)| then));
    });
}

#[test]
fn it_learns_how_sure_to_be_of_each_person() {
    let jobs = ["chorea", "choreb", "chorec", "chored"];
    for steadiness in [0.0, 0.6, 1.0] {
        let (mut person, mut turn) = (Person::new(0), 0);
        for step in 0..1600 {
            turn = if person.dice.f32() < steadiness { (turn + 1) % 4 } else { person.dice.usize(..4) };
            person.does(jobs[turn], 0, step * 50);
        }
        let tried = tried(&person, &jobs);
        let (right, said) = (share_right(&tried), tried.iter().map(|tried| tried.chance).sum::<f32>() / 800.0);
        let best = steadiness + (1.0 - steadiness) / 4.0;
        assert!((right - best).abs() < 0.05 && (said - right).abs() < 0.08, "{steadiness}: {right}, said {said}");
    }
}
