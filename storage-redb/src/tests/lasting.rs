//! An engine that stays in memory while others use its store.

use habitude_core::embed::Lexical;
use habitude_core::{Engine, Event, EventKind, Moment, Selection, Settings, Timestamp, UtcOffset};
use tempfile::TempDir;

use crate::DataDir;

fn at(minute: i64) -> Moment {
    Moment::new(Timestamp::from_millis(1_771_200_000_000).plus_minutes(minute), UtcOffset::UTC)
}

#[test]
fn a_long_lived_engine_answers_as_a_fresh_one_does() {
    let folder = TempDir::new().unwrap();
    let open = || Engine::new(DataDir::open(folder.path()).unwrap(), Box::new(Lexical), Settings::default());
    let mut lasting = open();
    let mut compare = |minute: i64| {
        let answers = |engine: &mut Engine<DataDir>| {
            (engine.context(None, 2048, at(minute)).unwrap().text, engine.next(at(minute)).unwrap())
        };
        let fresh = answers(&mut open());
        assert_eq!(answers(&mut lasting), fresh, "at minute {minute}");
        fresh.0
    };
    for day in 0..14 {
        compare(day * 1440 + 540);
        open().record(Event::new(EventKind::Task, "water the plants").at(at(day * 1440 + 541))).unwrap();
        compare(day * 1440 + 542);
    }
    let late = 14 * 1440 + 600;
    assert!(compare(late).contains("water the plants"));
    let id = open().patterns(at(late)).unwrap().remove(0).id;
    open().deny(&id, at(late)).unwrap();
    assert!(!compare(late + 1).contains("water"));
    open().confirm(&id, at(late)).unwrap();
    assert!(compare(late + 2).contains("water"));
    let mut selection = Selection::default();
    selection.text = Some("plants".into());
    open().forget(&selection, at(late)).unwrap();
    assert_eq!(compare(late + 3), "");
}
