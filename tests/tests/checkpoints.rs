//! What a late event, a hurried hook and `forget` cost, counted in events folded and texts embedded.

use std::{
    collections::BTreeMap,
    fs,
    ops::Range,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use fastrand::Rng;
use habitude_core::{
    Engine, Event, EventKind, Moment, Pattern, Selection, Settings, Timestamp, UtcOffset,
    embed::{EmbedError, Embedder, EmbedderInfo, LEXICAL, Lexical, Vector},
};
use habitude_redb::DataDir;
use habitude_tests::{Home, task};
use tempfile::TempDir;

const DAYS: i64 = 40;
const EVENTS_A_DAY: i64 = 720;
const NOW: i64 = DAYS * 1440 + 30;

/// The lexical embedder, which counts its texts. Unless it passes for a model, every request folded is one.
struct Counting {
    texts: Arc<AtomicU64>,
    is_model: bool,
}

impl Embedder for Counting {
    fn info(&self) -> EmbedderInfo {
        let mut info = LEXICAL;
        info.costly = self.is_model;
        info
    }

    fn embed(&mut self, text: &str) -> Result<Vector, EmbedError> {
        self.texts.fetch_add(1, Relaxed);
        Lexical.embed(text)
    }
}

fn at(minutes: i64) -> Moment {
    Moment::new(Timestamp::from_millis(1_767_225_600_000), UtcOffset::UTC).plus_minutes(minutes)
}

fn counting(root: &Path, is_model: bool) -> (Engine<DataDir>, impl Fn() -> u64 + use<>) {
    let texts = Arc::new(AtomicU64::new(0));
    let embedder = Box::new(Counting { texts: Arc::clone(&texts), is_model });
    (Engine::new(DataDir::open(root).unwrap(), embedder, Settings::default()), move || texts.load(Relaxed))
}

fn open(root: &Path) -> Engine<DataDir> {
    counting(root, false).0
}

/// One in 60 is a request. From day 30 the news has a call, with a field that proves to be new each time.
fn day(day: i64) -> Vec<Event> {
    let mut random = Rng::with_seed(day.cast_unsigned());
    let event = |number: i64| {
        let mut event = match number {
            240 => Event::new(EventKind::Task, "read me the news"),
            601 if day % 9 == 0 => Event::new(EventKind::Message, format!("Always call me Captain {day}")),
            _ if number % 60 == 0 => Event::new(EventKind::Task, format!("look up thing{}", random.u8(..40))),
            _ => Event::new(EventKind::Tool, ["Read", "Edit", "Grep"][random.usize(..3)]),
        };
        event.action = (number == 240 && day >= 30).then(|| format!(r#"{{"op":"news","n":{}}}"#, random.u32(..)));
        event.at(at(day * 1440 + number * 2))
    };
    (0..EVENTS_A_DAY).map(event).collect()
}

fn lived_in(is_model: bool) -> TempDir {
    let folder = TempDir::new().unwrap();
    let (mut engine, _) = counting(folder.path(), is_model);
    engine.import((0..DAYS).flat_map(day).collect()).unwrap();
    engine.catch_up(at(NOW)).unwrap();
    folder
}

fn record_late(root: &Path, minutes: i64, text: &str) {
    let kind = if text.starts_with("look up") { EventKind::Task } else { EventKind::Message };
    open(root).record(Event::new(kind, text).at(at(NOW - minutes))).unwrap();
}

fn answers(engine: &mut Engine<DataDir>, now: i64) -> String {
    format!("{:?}", (engine.all_patterns(at(now)), engine.context(None, 4096, at(now)), engine.profile(at(now))))
}

/// The answers of a copy that has no cache.
fn rebuilt(root: &Path, now: i64) -> String {
    let folder = TempDir::new().unwrap();
    DataDir::backup(root, &folder.path().join("backup")).unwrap();
    DataDir::restore(&folder.path().join("data"), &folder.path().join("backup")).unwrap();
    answers(&mut open(&folder.path().join("data")), now)
}

/// What shows a write to any file or folder below `path`.
fn stamps(path: &Path) -> BTreeMap<PathBuf, (u64, i64, i64)> {
    let own = path.metadata().map(|file| (path.into(), (file.ino(), file.mtime(), file.mtime_nsec()))).unwrap();
    fs::read_dir(path).into_iter().flatten().flat_map(|entry| stamps(&entry.unwrap().path())).chain([own]).collect()
}

#[test]
fn a_late_event_costs_in_proportion_and_changes_no_answer() {
    let folder = lived_in(false);
    for days in [1, 3, 8, 20, DAYS] {
        record_late(folder.path(), days * 1440, &format!("I prefer answers of {days} lines"));
        let (mut engine, folded) = counting(folder.path(), false);
        engine.next(at(NOW)).unwrap();
        // Four times as late, and the events since the last checkpoint.
        assert!(folded() <= 12 * (4 * days + 6).cast_unsigned(), "{} requests for {days} days", folded());
        assert_eq!(answers(&mut engine, NOW), rebuilt(folder.path(), NOW), "{days} days late");
    }
}

#[test]
fn a_life_with_late_events_and_a_wandering_clock_answers_as_a_rebuild_does() {
    let (folder, mut random) = (TempDir::new().unwrap(), Rng::with_seed(1));
    let mut lasting = open(folder.path());
    for today in 0..DAYS {
        open(folder.path()).import(day(today)).unwrap();
        let now = (today + 1) * 1440;
        let late = Event::new(EventKind::Task, "a late one").at(at(now - random.i64(1..now) / random.i64(1..20)));
        open(folder.path()).record(late).unwrap();
        match random.u8(..4) {
            0 => open(folder.path()).catch_up(at(now)).unwrap(),
            1 => drop(answers(&mut open(folder.path()), random.i64(0..now))),
            2 => drop(lasting.context_in_time(None, 4096, at(now), |_| true).unwrap()),
            _ => drop(answers(&mut lasting, now)),
        }
        if today % 6 == 3 {
            let truth = rebuilt(folder.path(), now);
            assert_eq!(answers(&mut open(folder.path()), now), truth, "day {today}");
            assert_eq!(answers(&mut lasting, now), truth, "day {today}");
        }
    }
}

#[test]
fn a_lasting_engines_context_follows_each_event_decision_and_day() {
    let folder = TempDir::new().unwrap();
    let (mut lasting, mut other) = (open(folder.path()), open(folder.path()));
    let mut holds = |day: i64| {
        let text = lasting.context(None, 4096, at(day * 1440)).unwrap().text;
        assert_eq!(text, open(folder.path()).context(None, 4096, at(day * 1440)).unwrap().text);
        ["evening worker", "conventional committer", "read me the news"]
            .map(|words| text.to_lowercase().contains(words))
    };
    let evenings = |days: Range<i64>, kind, text: &str| {
        let each = |day| (0..3).map(move |minute| at(day * 1440 + 19 * 60 + minute));
        days.flat_map(each).map(|time| Event::new(kind, text).at(time)).collect()
    };
    other.import(evenings(0..28, EventKind::Tool, "Read")).unwrap();
    assert_eq!(holds(28), [true, false, false]);
    other.import(evenings(28..56, EventKind::Commit, "fix: a bug")).unwrap();
    assert_eq!(holds(56), [true, true, false]);
    other.import(evenings(56..70, EventKind::Task, "read me the news")).unwrap();
    assert_eq!(holds(57), [true, true, false]);
    other.import(evenings(70..71, EventKind::Commit, "fix: a bug")).unwrap();
    assert_eq!([holds(71), holds(400), holds(71)], [[true; 3], [false; 3], [true; 3]]);

    let patterns = other.all_patterns(at(71 * 1440)).unwrap();
    let is_meant = |pattern: &&Pattern| {
        pattern.description == "read me the news" || pattern.key.as_deref() == Some("session_timing:hours:evening")
    };
    for pattern in patterns.iter().filter(is_meant) {
        other.deny(&pattern.id, at(71 * 1440)).unwrap();
    }
    assert_eq!(holds(71), [false, true, false]);
    // These join the last session, so nothing but the events themselves has changed.
    let sloppy = (0..300).map(|number| Event::new(EventKind::Commit, format!("wip {number}")));
    other.import(sloppy.map(|event| event.at(at(70 * 1440 + 19 * 60 + 5))).collect()).unwrap();
    assert_eq!(holds(71), [false; 3]);
    let mut selection = Selection::default();
    selection.text = Some("wip".into());
    other.forget(&selection, at(71 * 1440)).unwrap();
    assert_eq!(holds(71), [false, true, false]);
}

#[test]
fn events_that_keep_coming_late_write_no_more_checkpoints() {
    let folder = lived_in(false);
    let before = stamps(&folder.path().join("cache"));
    for _ in 0..3 {
        record_late(folder.path(), 1440, "thanks");
        answers(&mut open(folder.path()), NOW);
    }
    assert_eq!(stamps(&folder.path().join("cache")), before);
}

/// Hurried calls, each with time for 3,000 events, until one is not cut off. Returns their blocks.
fn hurried_blocks(root: &Path) -> Vec<String> {
    let mut blocks = Vec::new();
    loop {
        let asked = Arc::new(AtomicU64::new(0));
        let counter = Arc::clone(&asked);
        let is_time_up = move |_| counter.fetch_add(1, Relaxed) >= 3000;
        blocks.push(open(root).context_in_time(None, 4096, at(NOW), is_time_up).unwrap().text);
        if asked.load(Relaxed) <= 3000 {
            return blocks;
        }
        assert!(blocks.len() <= 4 * (DAYS * EVENTS_A_DAY / 3000) as usize, "it doesn't go on where it stopped");
    }
}

#[test]
fn a_hurried_call_answers_from_the_newest_checkpoint_and_the_replay_goes_on() {
    let folder = lived_in(false);
    let block = || open(folder.path()).context(None, 4096, at(NOW)).unwrap().text;
    record_late(folder.path(), 1, "I prefer metric units");
    let known = block();
    record_late(folder.path(), DAYS * 1440, "I'm allergic to walnuts.");
    let blocks = hurried_blocks(folder.path());
    assert!(known.contains("metric") && known.contains("news") && blocks.len() > 10, "{known}");
    assert_eq!(blocks[0], known);
    assert!(blocks.iter().all(|block| block.contains("metric") && block.contains("news")));
    assert!(block().contains("walnuts") && blocks.last() == Some(&block()));
    assert_eq!(answers(&mut open(folder.path()), NOW), rebuilt(folder.path(), NOW));
}

#[test]
fn hurried_calls_rebuild_a_lost_cache() {
    let folder = lived_in(false);
    let block = open(folder.path()).context(None, 4096, at(NOW)).unwrap().text;
    fs::remove_dir_all(folder.path().join("cache")).unwrap();
    assert_eq!(hurried_blocks(folder.path()).pop(), Some(block));
    assert_eq!(answers(&mut open(folder.path()), NOW), rebuilt(folder.path(), NOW));
}

#[test]
fn forgetting_embeds_nothing_again_and_keeps_no_vector_or_checkpoint_of_the_text() {
    let folder = lived_in(true);
    let (mut engine, embedded) = counting(folder.path(), true);
    let mut selection = Selection::default();
    selection.text = Some("Captain 9".into());
    let checkpoints_with_it = || {
        let paths = fs::read_dir(folder.path().join("cache")).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).contains("Captain 9")).count()
    };
    assert!(checkpoints_with_it() > 0);
    let vectors = engine.store().old_vectors();
    assert_eq!(engine.forget(&selection, at(NOW)).unwrap().events, 1);
    selection.text = Some("thing17".into());
    assert!(engine.forget(&selection, at(NOW)).unwrap().events > 0);
    engine.store().reuse_vectors(vectors);
    engine.catch_up(at(NOW)).unwrap();
    engine.store().reuse_vectors(None);
    assert_eq!((embedded(), checkpoints_with_it()), (0, 0));

    record_late(folder.path(), DAYS * 1440, "look up thing18");
    engine.catch_up(at(NOW)).unwrap();
    assert_eq!(embedded(), 0, "the other vectors were saved");
    record_late(folder.path(), 1, "look up thing17");
    engine.catch_up(at(NOW)).unwrap();
    assert!(embedded() > 0, "a forgotten text's vector was kept");
}

#[test]
fn forgetting_what_is_not_there_writes_nothing() {
    let home = Home::on_day(21);
    home.ingest(&(0..21).map(|day| task(day, 480, "water the plants")).collect::<Vec<_>>());
    home.text(&["learn", "approve", &home.proposals()[0]]);
    home.text(&["record", "feed the cat"]);
    let before = stamps(&home.data_dir());
    for selection in [&["zanzibar"][..], &["--before", "2001-01-01"], &["--project", "acme"], &["--secrets"]] {
        assert_eq!(home.json(&[&["forget", "--yes"], selection].concat())["events"], 0);
        assert_eq!(stamps(&home.data_dir()), before, "{selection:?}");
    }

    let id = home.json(&["preferences", "add", "Call me Zanzibar"])["id"].take();
    home.text(&["preferences", "remove", id.as_str().unwrap()]);
    home.text(&["forget", "--yes", "zanzibar"]);
    let store = fs::read(home.data_dir().join("store.redb")).unwrap();
    assert!(!String::from_utf8_lossy(&store).contains("Zanzibar"), "a removed preference left its bytes");
}

/// With its model file spoiled, the model can embed nothing.
#[test]
fn the_command_forgets_without_the_model() {
    let Some(mut home) = Home::on_day(21).with_model() else { return };
    let copy = home.path().join("model");
    assert!(home.program("cp").arg("-rL").args([&home.model, &copy]).status().unwrap().success());
    home.model = copy;
    home.ingest(&(0..21).map(|day| task(day, 480, &format!("water {day} plants"))).collect::<Vec<_>>());
    let files = fs::read_dir(&home.model).unwrap().map(|entry| entry.unwrap().path());
    let largest = files.max_by_key(|path| path.metadata().unwrap().len()).unwrap();
    fs::write(&largest, vec![0; largest.metadata().unwrap().len() as usize]).unwrap();

    let output = home.feed(&["forget", "--yes", "water 7"], "");
    assert_eq!((output.status.success(), &*String::from_utf8_lossy(&output.stderr)), (true, ""));
    assert!(!home.feed(&["rebuild"], "").status.success());
}
