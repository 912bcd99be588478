//! An agenda in the format of RFC 5545.

use habitude_core::{Moment, Slot, UtcOffset, text::one_line};

use crate::when;

const LINE_BYTES: usize = 75;

pub fn calendar(slots: &[Slot], now: Moment) -> String {
    let head =
        ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//habitude//agenda//EN", "X-WR-CALNAME:Habits"].map(String::from);
    let lines = head.into_iter().chain(slots.iter().flat_map(|slot| event(slot, now))).chain(["END:VCALENDAR".into()]);
    lines.map(|line| folded(&line)).collect()
}

fn event(slot: &Slot, now: Moment) -> [String; 9] {
    let is_all_day =
        slot.recurrence.as_ref().is_some_and(|own| own.window().is_none() && !own.kind().starts_with("sun"));
    let time = |name: &str, time: Moment| match is_all_day {
        true => format!("{name};VALUE=DATE:{}", &digits(time)[..8]),
        false => format!("{name}:{}", in_utc(time)),
    };
    let source = slot.pattern.as_ref().or(slot.skill.as_ref()).map_or("", String::as_str);
    let skill = slot.skill.as_ref().map(|name| format!(" Its skill is {name}.")).unwrap_or_default();
    [
        "BEGIN:VEVENT".into(),
        // A later export then updates the event, even if its time has drifted a little.
        format!(
            "UID:{}",
            escaped(&format!("{source}-{}-{}@habitude", &digits(slot.opens)[..8], slot.schedule.start.hour()))
        ),
        format!("DTSTAMP:{}", in_utc(now)),
        time("DTSTART", slot.opens),
        time("DTEND", slot.closes),
        format!("SUMMARY:{}", escaped(&slot.description)),
        format!("DESCRIPTION:{}", escaped(&format!("{:.0}% likely.{skill}", slot.probability.get() * 100.0))),
        "TRANSP:TRANSPARENT".into(),
        "END:VEVENT".into(),
    ]
}

/// As in `20260304T091500`.
fn digits(time: Moment) -> String {
    format!("{:0<15}", when::format(time).replace(['-', ':'], "")).chars().take(15).collect()
}

fn in_utc(time: Moment) -> String {
    digits(Moment::new(time.instant, UtcOffset::UTC)) + "Z"
}

fn escaped(text: &str) -> String {
    one_line(text).replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,")
}

fn folded(mut line: &str) -> String {
    let mut written = String::new();
    loop {
        let (first, rest) = line.split_at(line.floor_char_boundary(LINE_BYTES - 1));
        written.extend([first, "\r\n"]);
        if rest.is_empty() {
            return written;
        }
        written.push(' ');
        line = rest;
    }
}
