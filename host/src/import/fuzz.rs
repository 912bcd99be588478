//! Seeded damage to every fixture: no reader may panic, hang, or give an event that can't be read back.
//!
//! `HABITUDE_FUZZ_ROUNDS` makes the run longer.

use std::{env, fs, path::Path};

use fastrand::Rng;
use habitude_core::{Error, Event, store::Imported};
use jiff::tz::TimeZone;
use serde_json::Value;

use super::{
    Destination, Format, Options, Sink,
    objects::Wanted,
    source::{read_source, read_stream},
};
use crate::{Result, event_json, when};

const ROUNDS: u64 = 150;
/// Bytes that mean something to one of the readers.
const SPLINTERS: &str = "\" \"\" \\ \\ud83d \\u0000 { } [ ] [[[[ , ; \t : \n \r \0 # - + . / é 日 \u{feff} null 0 13 \
    99999999999999999999 1e999 << <<EOF -m 03/04/2026 9999-12-31T23:59:59-25:59 <system-reminder>";

struct Checker;

impl Destination for Checker {
    fn begin_source(&mut self, _: &str, _: Option<u64>) {}

    fn advance(&mut self, _: u64) {}

    fn take(&mut self, _: Option<&str>, events: Vec<Event>) -> Result<Vec<Result<Imported, Error>>> {
        for event in &events {
            let json = Value::from(event_json::to_json(event)).to_string();
            match event_json::parse(&json, &TimeZone::UTC) {
                Ok(entry) => assert_eq!(&entry.event, event),
                // The gate refuses these.
                Err(cause) => assert!(event.description.trim().is_empty(), "{json}: {cause:#}"),
            }
        }
        Ok(vec![Ok(Imported::Stored); events.len()])
    }

    fn hooked_commands(&mut self) -> Result<super::Hooked> {
        Ok(Default::default())
    }

    fn complain(&mut self, message: &str) {
        assert!(message.len() < 2000, "{message}");
    }
}

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    let splinters: Vec<_> = SPLINTERS.split(' ').collect();
    for _ in 0..random.usize(1..6) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..12));
        let replacement = match random.u8(..8) {
            0 => vec![random.u8(..)],
            1 => Vec::new(),
            2 => bytes[random.usize(..=start)..end].to_vec(),
            3 => return bytes.truncate(start),
            _ => splinters[random.usize(..splinters.len())].into(),
        };
        bytes.splice(start..if random.bool() { start } else { end }, replacement);
    }
}

fn rounds() -> u64 {
    env::var("HABITUDE_FUZZ_ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap())
}

#[test]
fn damaged_files_are_read_or_refused() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/import");
    let (mut stored, mut rejected) = (0, 0);
    for fixture in fs::read_dir(fixtures).unwrap() {
        let path = fixture.unwrap().path();
        let original = fs::read(&path).unwrap();
        for seed in 0..rounds() {
            let mut random = Rng::with_seed(seed);
            let mut bytes = original.clone();
            damage(&mut bytes, &mut random);
            let format = random.choice(Format::ALL).copied().filter(|_| seed % 8 == 0);
            let options = Options {
                zone: TimeZone::UTC,
                format,
                date_order: None,
                columns: Vec::new(),
                author: None,
                user: None,
                pauses: Default::default(),
            };
            let mut checker = Checker;
            let mut sink = Sink::new(&options, &mut checker);
            read_source(&path, None, &mut sink, |sink| read_stream(&bytes[..], "", Wanted::Anything, sink)).unwrap();
            let report = sink.into_report();
            stored += report.stored_count();
            rejected += report.rejected;
        }
    }
    assert!(stored > rounds() && rejected > rounds(), "{stored} stored, {rejected} rejected");
}

#[test]
fn a_damaged_time_is_refused_or_survives_printing() {
    let times = ["2026-03-14T21:05:00.25+01:00", "Sat, 14 Mar 2026 9:05 pm GMT-0500", "14.03.26 21:05", "1773518700"];
    for seed in 0..rounds() * 100 {
        let mut random = Rng::with_seed(seed);
        let mut bytes = times[random.usize(..times.len())].into();
        damage(&mut bytes, &mut random);
        let text = String::from_utf8_lossy(&bytes);
        if let Ok(time) = when::parse(&text, &TimeZone::UTC) {
            assert_eq!(when::parse(&when::format(time), &TimeZone::UTC).ok(), Some(time), "{text}");
        }
    }
}
