//! What a person does, and when, tells which of their wordings are one job.

use alloc::vec::Vec;

use crate::{
    EventKey,
    embed::{EmbedderInfo, Vector},
    mining::{Act, ActKind, Miner, Step},
};

use super::person::{DAILY, Person, clock, for_people, moment};

const USUAL: &str = "read me the headlines";
const RARE: &str = "anything going on in the world today";
const DAYS: i32 = 28;
/// Cosines with which wordings alone would be kept apart, or joined.
const FAIRLY_SIMILAR: f32 = 0.3;
const SIMILAR: f32 = 0.6;

/// Mines the log, in which `USUAL` and `RARE` are requests with this `cosine` and the rest commands.
fn mine(person: &Person, cosine: f32, threshold: Option<f32>) -> Miner<'static> {
    let mut info = EmbedderInfo::new("plane", 1, 2, 0.5);
    info.multilingual = true;
    let mut miner = Miner::owned(info, threshold);
    let (usual, rare) = (Vector::new(&[1.0, 0.0], 1.0), Vector::new(&[cosine, (1.0 - cosine * cosine).sqrt()], 1.0));
    let mut log: Vec<_> = person.log.iter().map(|deed| (deed.time.unwrap(), deed.job.as_str())).collect();
    log.sort_by_key(|(time, _)| time.instant);
    for (position, (time, text)) in (0..).zip(log) {
        let vector = [(USUAL, &usual), (RARE, &rare)].into_iter().find(|(wording, _)| *wording == text);
        let kind = if vector.is_some() { ActKind::Request } else { ActKind::Command };
        let mut act = Act::new(EventKey { instant: time.instant, position }, kind, text);
        (act.vector, act.time) = (vector.map(|(_, vector)| vector), Some(time));
        miner.observe(&act);
    }
    miner
}

fn are_one_job(miner: &Miner) -> bool {
    let [usual, rare] = [USUAL, RARE].map(|text| miner.jobs().classify(ActKind::Request, text, None).unwrap());
    usual == rare
}

/// How many slots were kept in each window of the job of `wording`.
fn kept_slots(miner: &Miner, wording: &str) -> Vec<u32> {
    let job = Step::Job(miner.jobs().classify(ActKind::Request, wording, None).unwrap());
    let mut kept = Vec::new();
    miner.findings(moment(DAYS, 0), 90, &mut |finding| {
        if finding.steps() == [job] && finding.schedule.is_some() {
            kept.push(finding.kept);
        }
    });
    kept
}

fn wording_on(day: i32) -> &'static str {
    if day % 3 == 1 { RARE } else { USUAL }
}

#[test]
fn wordings_that_take_turns_in_a_window_are_one_habit() {
    for_people(|mut person| {
        person.potters(0..DAYS);
        (0..DAYS).for_each(|day| person.keeps(wording_on(day), day..day + 1, DAILY, clock(9, 0)));
        let miner = mine(&person, FAIRLY_SIMILAR, None);
        assert!(are_one_job(&miner));
        assert_eq!(kept_slots(&miner, USUAL), [28]);
        assert!(!are_one_job(&mine(&person, 0.0, None)), "unrelated in meaning");
        assert!(!are_one_job(&mine(&person, FAIRLY_SIMILAR, Some(0.5))), "below the user's threshold");
    });
}

#[test]
fn wordings_that_take_turns_in_a_chain_are_one_step() {
    for_people(|mut person| {
        person.potters(0..DAYS);
        for day in 0..DAYS {
            let minute = person.waking_minute();
            for (step, delay) in ["fetch", wording_on(day), "print"].into_iter().zip([0, 4, 8]) {
                person.does(step, day, minute + delay);
            }
        }
        assert!(are_one_job(&mine(&person, FAIRLY_SIMILAR, None)));
    });
}

#[test]
fn jobs_that_share_a_window_or_split_its_days_stay_two() {
    let plans = [
        ("side by side", 0..DAYS, DAILY, 0..DAYS, DAILY),
        ("on other weekdays", 0..DAYS, &[1, 3][..], 0..DAYS, &[2, 4][..]),
        ("one after the other", 0..14, DAILY, 14..DAYS, DAILY),
    ];
    for (plan, usual_days, usual_weekdays, rare_days, rare_weekdays) in plans {
        for_people(|mut person| {
            person.potters(0..DAYS);
            person.keeps(USUAL, usual_days.clone(), usual_weekdays, clock(18, 0));
            person.keeps(RARE, rare_days.clone(), rare_weekdays, clock(18, 0));
            assert!(!are_one_job(&mine(&person, FAIRLY_SIMILAR, None)), "{plan}");
        });
    }
}

#[test]
fn a_wording_that_keeps_other_times_leaves_with_its_past() {
    for_people(|mut person| {
        person.potters(0..DAYS);
        person.keeps(USUAL, 0..DAYS, DAILY, clock(13, 0));
        person.keeps(RARE, 0..DAYS, &[1], clock(10, 0));
        let miner = mine(&person, SIMILAR, None);
        assert!(!are_one_job(&miner));
        assert_eq!([USUAL, RARE].map(|wording| kept_slots(&miner, wording)), [[28], [4]]);
        assert!(!are_one_job(&mine(&person, 0.95, None)), "however alike they read");
        assert!(are_one_job(&mine(&person, 0.95, Some(0.5))), "above the user's threshold");
    });
}
