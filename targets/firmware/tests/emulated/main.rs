//! The firmware under QEMU, beside the same code on the host. Run by `test.sh`.

mod devices;
mod person;

use habitude_core::{
    EventKind,
    wire::{EventView, Frame},
};
use habitude_firmware::{MAX_PAYLOAD_LEN, Request};

use self::{
    devices::{Boot, on_both, on_host},
    person::{DAILY, DAYS, WEEKLY, WORKFLOW, at, chores, frames, life, noise},
};

const SEED: u64 = 1;

fn report() -> Request<'static> {
    Request::Report(at(DAYS, 0))
}

/// Whether a habit about `name` has a window on `days` that holds `time`.
fn has_window(boot: &Boot, name: &str, days: &str, time: &str) -> bool {
    let start = format!("recurring: {name} | {days}, ");
    boot.output.lines().filter_map(|line| line.strip_prefix(&start)).any(|rest| {
        matches!(rest.split(' ').collect::<Vec<_>>()[..], [opens, "to", closes, ..] if (opens..closes).contains(&time))
    })
}

fn finds_what_was_planted(boot: &Boot) -> bool {
    let is_planted = |line: &&str| DAILY.iter().chain(&WORKFLOW).chain([&WEEKLY]).any(|text| line.contains(text));
    has_window(boot, DAILY[0], "daily", "07:30")
        && has_window(boot, WEEKLY, "Fridays", "17:00")
        && boot.lines_with(&format!("workflow: {} |", WORKFLOW.join(" -> "))).len() == 1
        && boot.habits().iter().all(is_planted)
}

#[test]
fn finds_planted_habits_and_again_after_a_restore() {
    let first = on_both("mine", None, &frames(&life(SEED), &[report(), Request::Save]));
    println!("{}saved state: {} bytes", first.output, first.state.as_ref().unwrap().len());
    assert!(finds_what_was_planted(&first));

    let second = on_both("restore", first.state.as_deref(), &frames(&[], &[report(), Request::Save]));
    assert_eq!(second.habits(), first.habits());
    assert!(second.state == first.state);
}

#[test]
fn a_reset_halfway_changes_nothing() {
    let (life, finish) = (life(SEED), [report(), Request::Save]);
    let (earlier, later) = life.split_at(life.len() / 2);
    let halfway = on_host(None, &frames(earlier, &[Request::Save]));
    let resumed = on_both("resume", halfway.state.as_deref(), &frames(later, &finish));
    let unbroken = on_host(None, &frames(&life, &finish));
    assert_eq!(resumed.habits(), unbroken.habits());
    assert!(resumed.state == unbroken.state);
}

#[test]
fn other_people_have_their_habits_found_and_noise_has_none() {
    for seed in 2..12 {
        let boot = on_host(None, &frames(&life(seed), &[report()]));
        assert!(finds_what_was_planted(&boot), "seed {seed}:\n{}", boot.output);
        assert_eq!(on_host(None, &frames(&noise(seed), &[report()])).habits(), [""; 0], "seed {seed}");
    }
}

#[test]
fn a_busy_hour_is_named_by_its_category() {
    let boot = on_both("category", None, &frames(&chores(SEED), &[report()]));
    assert_eq!(boot.lines_with("time: chores | daily, ").len(), 1, "{}", boot.output);
}

#[test]
fn a_damaged_state_is_refused_and_kept() {
    let state = on_host(None, &frames(&life(SEED), &[Request::Save])).state.unwrap();
    let ask = frames(&[], &[report()]);
    let flipped = |place: usize| {
        let mut state = state.clone();
        state[place] ^= 1 << (place % 8);
        state
    };
    let assert_refused = |boot: Boot, damaged: &[u8]| {
        assert!(boot.output.starts_with("ready: the saved state is damaged"), "{}", boot.output);
        assert!(boot.output.ends_with("\n0 habits in 0 acts\n"));
        assert!(boot.state.as_deref() == Some(damaged));
    };
    for place in (0..state.len()).rev().step_by(61) {
        assert_refused(on_host(Some(&flipped(place)), &ask), &flipped(place));
        assert_refused(on_host(Some(&state[..place]), &ask), &state[..place]);
    }
    let first_len = Frame::announced_len(&state).unwrap();
    let with_a_gap = [&state[..10 * first_len], &state[11 * first_len..]].concat();
    assert_refused(on_host(Some(&with_a_gap), &ask), &with_a_gap);
    let damaged = flipped(state.len() / 2);
    assert_refused(on_both("damaged", Some(&damaged), &ask), &damaged);
}

#[test]
fn bad_frames_are_reported_and_the_rest_are_read() {
    let event = frames(&[], &[Request::Event(EventView::new(EventKind::Task, "water the plants"))]);
    let mut input = b"noise on the line".to_vec();
    input.extend(event.iter().map(|&byte| if byte == b'w' { b'l' } else { byte }));
    Frame::new(Frame::EVENT, &[b'x'; MAX_PAYLOAD_LEN + 1]).write(&mut input).unwrap();
    input.extend([frames(&[], &[Request::Unknown(200)]), event, frames(&[], &[report()])].concat());

    let boot = on_both("bad-frames", None, &input);
    assert_eq!(boot.lines_with("skipped: ").len(), 3, "{}", boot.output);
    assert!(boot.output.ends_with("\n0 habits in 1 acts\n"));
}

#[test]
fn a_long_wording_with_escapes_stays_on_its_line() {
    let text = format!("\x1b[2Jwater\nthe plants {}", "é".repeat(200));
    let events = (DAYS - 14..DAYS).map(|day| {
        let mut event = EventView::new(EventKind::Task, &text);
        event.time = Some(at(day, 8 * 60));
        Request::Event(event)
    });
    let boot = on_both("escapes", None, &frames(&[], &events.chain([report()]).collect::<Vec<_>>()));
    let expected = format!("recurring:  [2Jwater the plants {}... | ", "é".repeat(12));
    assert_eq!(boot.lines_with(&expected).len(), 1, "{}", boot.output);
}
