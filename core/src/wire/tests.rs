use alloc::{format, string::String, vec, vec::Vec};

use fastrand::Rng;

use super::*;
use crate::{Actor, Event, EventKey, EventKind, Moment, Outcome, Timestamp, UtcOffset};

fn full_event() -> Event {
    let text = |name: &str| Some(String::from(name));
    let list = |name: &str| vec![format!("{name} 1"), String::new(), format!("{name} é")];
    Event {
        at_midnight: true,
        id: text("id"),
        time: Some(Moment::new(Timestamp::from_millis(1_770_000_000_000), UtcOffset::from_minutes(-330).unwrap())),
        kind: EventKind::Handoff,
        description: "what\0was done".into(),
        actor: Actor::Agent,
        channel: text("channel"),
        category: text("category"),
        skills_used: list("skill"),
        score: Some(0.25),
        session: text("session"),
        project: text(""),
        action: text("{}"),
        previous_assistant: text("before"),
        assistant: text("after"),
        branch: text("branch"),
        completed_tasks: list("done"),
        blocked_items: list("blocked"),
        next_steps: list("next"),
        decisions_made: list("decided"),
        reference: text("ref"),
        outcome: Some(Outcome::Canceled),
    }
}

fn framed(event: &Event) -> Vec<u8> {
    Frame::new(Frame::EVENT, &encode_event(event).unwrap()).to_vec().unwrap()
}

#[test]
fn every_field_comes_back_and_unknown_ones_are_passed_over() {
    let mut payload = encode_event(&full_event()).unwrap();
    payload.extend([200, 2, 0xff, 0xff]);
    assert_eq!(decode_event(&payload), Ok(full_event()));
    assert_eq!(EventView::decode(&payload), Ok((&full_event()).into()));
}

#[test]
fn the_bytes_of_format_1_never_change() {
    let mut event = Event::new(EventKind::Command, "ls");
    event.session = Some("s".into());
    assert_eq!(framed(&event), b"\xf7\x01\x01\x09\x00\x00\xae\x01\x00\x00\x02\x6c\x73\x02\x01\x73\xab\x41\xaf\xb9\x0a");
}

#[test]
fn a_view_is_an_event_and_an_act() {
    let mut view = EventView::new(EventKind::Command, "make");
    (view.project, view.time) = (Some("shop"), Some(Moment::default()));
    let event = decode_event(view.encode(&mut [0; 32]).unwrap()).unwrap();
    assert_eq!(EventView::from(&event), view);
    assert_eq!(view.encode(&mut [0; 8]), Err(WireError::TooLarge));
    let act = view.act(EventKey::default()).unwrap();
    assert_eq!((act.text, act.project, act.time), ("make", Some("shop"), None), "1970 is not trusted");
    view.actor = Actor::Agent;
    assert!(view.act(EventKey::default()).is_none());
}

#[test]
fn every_flip_and_cut_is_noticed() {
    let sound = framed(&full_event());
    for bit in 0..sound.len() * 8 {
        let mut bytes = sound.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(Frame::parse(&bytes), Err(WireError::Damaged));
        assert_eq!(Frame::parse(&sound[..bit / 8]), Err(WireError::Truncated));
    }
}

#[test]
fn a_stream_goes_on_after_noise_damage_and_an_oversized_frame() {
    let (small, large) = (framed(&Event::new(EventKind::Task, "hello")), framed(&full_event()));
    let mut damaged = small.clone();
    damaged[9] ^= 1;
    let line = [&b"\xf7\xf7 boot"[..], &small, &damaged, &large, &small].concat();
    let (mut stream, mut buffer) = (&line[..], [0; 32]);
    let mut next = || Frame::read(&mut stream, &mut buffer).map(|frame| frame.map(|frame| frame.encoded_len()));
    let whole = Ok(Some(small.len()));
    assert_eq!(
        [next(), next(), next(), next(), next()],
        [whole, Err(WireError::Damaged), Err(WireError::TooLarge), whole, Ok(None)]
    );
}

/// `HABITUDE_FUZZ_ROUNDS` makes the run longer.
#[test]
fn mutated_records_never_panic_and_what_decodes_encodes_again() {
    let cases = std::env::var("HABITUDE_FUZZ_ROUNDS").map_or(20_000, |cases| cases.parse().unwrap());
    let seeds = [encode_event(&full_event()).unwrap(), framed(&full_event()), vec![0; 4]];
    let mut random = Rng::with_seed(5);
    let mut decoded = 0;
    for _ in 0..cases {
        let mut bytes = random.choice(&seeds).unwrap().clone();
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..=bytes.len());
            let end = random.usize(at..=bytes.len().min(at + 12));
            let byte = *random.clone().choice(&[0, 1, 0x7f, 0x80, 0xf7, 0xff, random.u8(..)]).unwrap();
            bytes.splice(at..end, core::iter::repeat_n(byte, random.usize(..12)));
        }
        if let Ok(frame) = Frame::parse(&bytes) {
            assert_eq!(Frame::read(&mut &bytes[..], &mut [0; 512]), Ok(Some(frame)));
        }
        let mut stream = &bytes[..];
        while Frame::read(&mut stream, &mut [0; 512]) != Ok(None) {}
        if let Ok(event) = decode_event(&bytes) {
            let again = encode_event(&event).unwrap();
            assert_eq!(encode_event(&decode_event(&again).unwrap()).unwrap(), again);
            assert_eq!(EventView::decode(&bytes), Ok((&event).into()));
            decoded += 1;
        }
    }
    assert!(decoded > cases / 200, "only {decoded} mutants got through the decoder");
}
