//! Someone who only runs hooks never loads the model, so their habits wait while the log grows.

use std::path::Path;

use habitude_core::{
    Engine, Event, EventKind, Moment, Settings, Timestamp, UtcOffset,
    embed::{EmbedError, Embedder, EmbedderInfo, LEXICAL, Lexical, Vector},
};
use habitude_redb::DataDir;

const DAY: i64 = 1440;

/// The lexical embedder, passing for a model.
struct Costly;

impl Embedder for Costly {
    fn info(&self) -> EmbedderInfo {
        let mut info = LEXICAL;
        info.costly = true;
        info
    }

    fn embed(&mut self, text: &str) -> Result<Vector, EmbedError> {
        Lexical.embed(text)
    }
}

fn at(minutes: i64) -> Moment {
    Moment::new(Timestamp::from_millis(1_767_225_600_000), UtcOffset::UTC).plus_minutes(minutes)
}

fn engine(root: &Path) -> Engine<DataDir> {
    Engine::new(DataDir::open(root).unwrap(), Box::new(Costly), Settings::default())
}

fn import(root: &Path, kind: EventKind, text: &str, minutes: impl Iterator<Item = i64>) {
    engine(root).import(minutes.map(|minute| Event::new(kind, text).at(at(minute))).collect()).unwrap();
}

#[test]
fn late_events_count_while_the_habits_wait_for_the_model() {
    let folder = tempfile::tempdir().unwrap();
    let (root, now) = (folder.path(), at(17 * DAY));
    let context = || engine(root).context(None, 2048, now).unwrap().text;
    import(root, EventKind::Task, "read me the news", (0..14).map(|day| day * DAY + 480));
    engine(root).catch_up(now).unwrap();
    import(root, EventKind::Task, "a request with no vector", [14 * DAY].into_iter());
    import(root, EventKind::Tool, "Read", 14 * DAY + 1..14 * DAY + 3000);
    let checkpoint =
        || ["habits", "habits-0"].map(|name| std::fs::read(root.join(format!("cache/{name}.checkpoint"))).ok());
    let before = checkpoint();
    assert!(context().contains("read me the news"));
    let after = checkpoint();
    assert_ne!(after, before, "the checkpoint notes how far the log has grown");
    assert!(context().contains("read me the news"));
    assert_eq!(checkpoint(), after);

    import(root, EventKind::Command, "restic backup photos", (0..13).map(|day| day * DAY + 1200));
    assert!(context().contains("restic backup photos"), "{}", context());
}
