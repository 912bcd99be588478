//! A seeded person: a daily habit, a weekly one and a workflow, among requests that never come back.

use std::ops::Range;

use fastrand::Rng;
use habitude_core::{EventKind, LocalDay, MinuteOfDay, Moment, UtcOffset, wire::EventView};
use habitude_firmware::Request;

pub const DAYS: i32 = 70;
/// Around 07:30, on nine days in ten.
pub const DAILY: [&str; 3] = ["read me the weather forecast", "read the weather forecast", "weather forecast please"];
/// On Fridays around 17:00.
pub const WEEKLY: &str = "send the weekly expense report";
/// On two days in three, at any hour.
pub const WORKFLOW: [&str; 3] = ["git pull", "cargo test", "git push"];

/// Monday, 5 January 2026.
const FIRST_DAY: i32 = 20_458;
const FRIDAY: u8 = 5;
const NOISE_PER_DAY: Range<u32> = 3..9;
const WAKING_MINUTES: Range<i64> = 6 * 60..23 * 60;

pub struct Deed {
    time: Moment,
    kind: EventKind,
    text: String,
    category: Option<&'static str>,
}

/// The time that is `minutes` into the person's `day`.
pub fn at(day: i32, minutes: i64) -> Moment {
    let offset = UtcOffset::from_minutes(60).unwrap();
    Moment::from_local(LocalDay::from_number(FIRST_DAY + day), MinuteOfDay::wrapping(minutes), offset)
}

/// The noise alone, in time order. It holds many more jobs than the firmware has room for.
pub fn noise(seed: u64) -> Vec<Deed> {
    let (mut rng, mut deeds) = (Rng::with_seed(seed), Vec::new());
    for day in 0..DAYS {
        for _ in 0..rng.u32(NOISE_PER_DAY) {
            let text = (0..rng.u32(2..6)).map(|_| made_up_word(&mut rng)).collect::<Vec<_>>().join(" ");
            deeds.push(Deed { time: at(day, rng.i64(WAKING_MINUTES)), kind: EventKind::Task, text, category: None });
        }
    }
    deeds.sort_by_key(|deed| deed.time.instant);
    deeds
}

/// The noise with the three habits planted in it.
pub fn life(seed: u64) -> Vec<Deed> {
    let (mut rng, mut deeds) = (Rng::with_seed(!seed), noise(seed));
    for day in 0..DAYS {
        let mut plant = |minutes, kind, text: &str, category| {
            deeds.push(Deed { time: at(day, minutes), kind, text: text.into(), category: Some(category) });
        };
        if rng.u32(..10) > 0 {
            let wording = DAILY[rng.usize(..2 * DAILY.len()).saturating_sub(DAILY.len())];
            plant(7 * 60 + rng.i64(20..=40), EventKind::Task, wording, "home");
        }
        if at(day, 0).day().weekday().iso() == FRIDAY {
            plant(17 * 60 + rng.i64(-10..=10), EventKind::Task, WEEKLY, "office");
        }
        if rng.u32(..3) > 0 {
            let start = rng.i64(9 * 60..22 * 60);
            (0..).zip(WORKFLOW).for_each(|(step, line)| plant(start + 2 * step, EventKind::Command, line, "code"));
        }
    }
    deeds.sort_by_key(|deed| deed.time.instant);
    deeds
}

/// A chore around 20:00 each day, never the same one.
pub fn chores(seed: u64) -> Vec<Deed> {
    let mut rng = Rng::with_seed(seed);
    let chore = |day| {
        let time = at(day, 20 * 60 + rng.i64(-10..=10));
        Deed { time, kind: EventKind::Task, text: made_up_word(&mut rng), category: Some("chores") }
    };
    (0..DAYS).map(chore).collect()
}

fn made_up_word(rng: &mut Rng) -> String {
    (0..rng.u32(3..9)).map(|_| rng.lowercase()).collect()
}

/// The frames of `deeds`, followed by those of `requests`.
pub fn frames(deeds: &[Deed], requests: &[Request]) -> Vec<u8> {
    let events = deeds.iter().map(|deed| {
        let mut event = EventView::new(deed.kind, &deed.text);
        (event.time, event.category) = (Some(deed.time), deed.category);
        Request::Event(event)
    });
    let mut bytes = Vec::new();
    events.for_each(|event| event.send(&mut bytes).unwrap());
    requests.iter().for_each(|request| request.send(&mut bytes).unwrap());
    bytes
}
