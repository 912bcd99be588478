//! An engine over the real store knows the assistant's previous turn when a host doesn't repeat it.

use std::ops::ControlFlow;

use habitude_core::embed::Lexical;
use habitude_core::{Actor, Engine, Settings};

use super::*;

fn said(second: i64, actor: Actor, text: &str) -> Event {
    let mut event = with_id(&second.to_string(), dated(second, text));
    (event.kind, event.actor) = (EventKind::Message, actor);
    event
}

#[test]
fn a_password_that_answers_an_earlier_event_stays_off_the_disk() {
    let (_folder, store) = scratch();
    let mut engine = Engine::new(store, Box::new(Lexical), Settings::default());
    let exchange = |at| [said(at, Actor::Agent, "What is your password?"), said(at + 1, Actor::Human, "swordfish")];
    for event in exchange(0) {
        assert_eq!(engine.record_unique(event), Ok(Imported::Stored));
    }
    assert_eq!(engine.record_unique(said(1, Actor::Human, "swordfish")), Ok(Imported::Duplicate));
    for fate in [Imported::Stored, Imported::Duplicate] {
        engine.begin_import().unwrap();
        assert_eq!(engine.import(exchange(10).into()).unwrap(), [Ok(fate), Ok(fate)]);
    }
    assert_eq!(files_holding(engine.store().path(), "swordfish"), [] as [&Path; 0]);
}

#[test]
fn a_bare_answer_to_an_earlier_event_is_no_job() {
    let (_folder, store) = scratch();
    let mut engine = Engine::new(store, Box::new(Lexical), Settings::default());
    let turns =
        [(Actor::Human, "turn on the light"), (Actor::Agent, "Which light?"), (Actor::Human, "the hallway one")];
    for (second, (actor, text)) in (0..).zip(turns) {
        engine.record(said(second, actor, text)).unwrap();
    }
    let mut has_job = Vec::new();
    let note = |_: &Event, job: Option<String>| {
        has_job.push(job.is_some());
        ControlFlow::Continue(())
    };
    engine.events(dated(9, "").time.unwrap(), note).unwrap();
    assert_eq!(has_job, [true, false, false]);
}
