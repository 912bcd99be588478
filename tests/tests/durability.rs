//! Kills, full disks, damage, wrong clocks, backups and other releases' stores, through the binary.
//! Power cuts and random damage are tested inside `habitude-redb`.

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
    path::{Path, PathBuf},
    process::Stdio,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use fastrand::Rng;
use habitude_redb::DataDir;
use habitude_tests::{Home, binary, task, time, workspace};
use serde_json::{Value, json};

const HABITS: [(i64, &str); 3] =
    [(480, "water the tomato plants"), (780, "check my train times"), (1200, "back up the holiday photos")];

fn three_weeks() -> Vec<Value> {
    (0..21).flat_map(|day| HABITS.map(|(minute, text)| task(day, minute, text))).collect()
}

fn lived_in() -> Home {
    let home = Home::on_day(21);
    home.ingest(&three_weeks());
    home
}

fn descriptions(home: &Home) -> Vec<String> {
    home.events().iter().map(|event| event["description"].as_str().unwrap().to_owned()).collect()
}

/// Every file below `root`, by its relative path.
fn files(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                found.insert(path.strip_prefix(root).unwrap().into(), fs::read(path).unwrap());
            }
        }
    }
    found
}

fn copy_files(from: &Path, to: &Path) {
    for (path, bytes) in files(from) {
        fs::create_dir_all(to.join(&path).parent().unwrap()).unwrap();
        fs::write(to.join(path), bytes).unwrap();
    }
}

/// Runs a command, and sends it SIGKILL if it lasts longer than `patience`. Returns whether it
/// finished, in which case it must have succeeded.
fn survives(home: &Home, args: &[&str], patience: Duration) -> bool {
    let mut command = home.command(args);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < patience {
        thread::sleep(Duration::from_micros(500));
    }
    child.kill().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.code().is_none_or(|code| code == 0), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.status.success()
}

/// Runs commands, killing about half of them at a random point of their usual running time.
struct Killer {
    random: Rng,
    usual: Duration,
}

impl Killer {
    fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), usual: Duration::ZERO }
    }

    fn run(&mut self, home: &Home, args: &[&str]) -> bool {
        if self.random.bool() {
            return survives(home, args, self.usual.mul_f32(self.random.f32()));
        }
        let start = Instant::now();
        assert!(survives(home, args, Duration::from_secs(300)), "{args:?} is blocked");
        self.usual = start.elapsed();
        true
    }
}

/// Stores `rounds` events, and returns those acknowledged. Every fourth writer imports.
fn write_under_kills(home: &Home, writer: u64, rounds: usize) -> Vec<String> {
    let mut killer = Killer::new(writer);
    let file = format!("{writer}.jsonl");
    let texts = (0..rounds).map(|round| format!("writer {writer} round {round}"));
    let acknowledged = texts.filter(|text| {
        if !writer.is_multiple_of(4) {
            let kind = if writer % 4 == 1 { "state" } else { "tool" };
            return killer.run(home, &["record", "--type", kind, text]);
        }
        let event = json!({"timestamp": time(20, 0), "event_type": "tool", "description": text});
        fs::write(home.path().join(&file), event.to_string()).unwrap();
        // A killed import is tried again, which must not store its event twice.
        killer.run(home, &["ingest", &file]) || killer.run(home, &["ingest", &file])
    });
    acknowledged.collect()
}

#[test]
fn sixteen_writers_a_daemon_and_a_review_lose_nothing_under_kills() {
    let rounds = env::var("HABITUDE_FAULTS").map_or(400, |runs| runs.parse().unwrap()) / 16;
    let home = &lived_in();
    let job = home.events().remove(0)["task"].take();
    let rename = ["jobs", "rename", job.as_str().unwrap(), "Tomatoes"];
    let mut review = rexpect::session::spawn_command(home.command(&["learn"]), Some(60_000)).unwrap();
    review.exp_string("[q]uit > ").unwrap();

    // Each `forget` has an event to erase, or it would write nothing.
    let chores: [&[&[&str]]; 3] = [
        &[&["daemon", "--once"], &["preferences", "add", "Answer in German"]],
        &[&["rebuild"], &rename],
        &[&["record", "plan the holiday"], &["forget", "--yes", "holiday"]],
    ];
    let is_over = &AtomicBool::new(false);
    let writers: Vec<_> = thread::scope(|scope| {
        for (seed, chores) in (1..).zip(chores) {
            scope.spawn(move || {
                let mut killers = [seed, seed + 100].map(Killer::new);
                while !is_over.load(Ordering::Relaxed) {
                    killers.iter_mut().zip(chores).for_each(|(killer, chore)| _ = killer.run(home, chore));
                }
            });
        }
        let writers: Vec<_> =
            (0..16).map(|writer| scope.spawn(move || write_under_kills(home, writer, rounds))).collect();
        let writers = writers.into_iter().map(|writer| writer.join()).collect();
        is_over.store(true, Ordering::Relaxed);
        writers
    });
    review.send_line("q").unwrap();
    review.exp_eof().unwrap();

    let acknowledged: BTreeSet<_> = writers.into_iter().flat_map(Result::unwrap).collect();
    let mut stored = descriptions(home);
    stored.retain(|text| text.starts_with("writer"));
    let distinct: BTreeSet<_> = stored.iter().cloned().collect();
    println!("{} of {} were acknowledged, and {} stored", acknowledged.len(), 16 * rounds, stored.len());
    assert_eq!(distinct.len(), stored.len(), "an event is there twice");
    assert_eq!(acknowledged.difference(&distinct).next(), None, "an event is lost");
    assert!(acknowledged.len() < 16 * rounds, "no writer was killed");
    home.text(&["status", "--check"]);
}

#[test]
fn a_disk_with_no_room_acknowledges_nothing_and_recovers() {
    let home = lived_in();
    fs::write(home.path().join("more.jsonl"), task(20, 0, "refused import").to_string()).unwrap();
    // A limit on file size fails writes as a full disk does, and needs no mount.
    let without_room = |args: &[&str]| {
        let script = "trap '' XFSZ; ulimit -f 1; exec \"$@\"";
        home.program("sh").args(["-c", script, "sh"]).arg(binary()).args(args).output().unwrap()
    };
    for args in [&["record", "refused record"][..], &["ingest", "more.jsonl"], &["backup", "backup"]] {
        let output = without_room(args);
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && error.contains("Free some space"), "{args:?}: {error}");
    }
    assert_eq!(String::from_utf8_lossy(&without_room(&["events"]).stdout).lines().count(), 63);
    assert!(!home.path().join("backup").exists());

    home.text(&["record", "accepted"]);
    assert_eq!(home.json(&["ingest", "more.jsonl"])["stored"], 1);
    assert_eq!(home.json(&["status", "--check"])["events"], 65);
}

#[test]
fn damage_is_found_refused_and_repaired() {
    let home = lived_in();
    home.text(&["learn", "approve", &home.proposals()[0]]);
    home.ingest(&[task(3, 0, "a unique request")]);
    let path = home.data_dir().join("store.redb");
    let mut bytes = fs::read(&path).unwrap();
    let copies: Vec<_> = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(b"a unique request")).collect();
    copies.iter().for_each(|at| bytes[*at] ^= 2);
    fs::write(&path, &bytes).unwrap();

    assert!(home.error(&["events"], 1).contains("store.redb is damaged"));
    assert!(home.error(&["status", "--check"], 1).contains("habitude repair"));
    home.text(&["record", "recorded while damaged"]);
    let repair = home.json(&["repair"]);
    assert_eq!(
        (&repair["events"], &repair["losses"]),
        (&json!(64), &json!(["Events lost: 1 of the 64 in the store."]))
    );
    assert!(fs::read(Path::new(repair["kept_in"].as_str().unwrap()).join("store.redb")).unwrap() == bytes);
    assert_eq!(home.json(&["status", "--check"])["events"], 64);
    assert!(home.patterns().iter().any(|pattern| pattern["status"] == "approved"));
    assert_eq!(home.json(&["repair"])["repaired"], false);
}

#[test]
fn a_store_from_a_newer_release_is_refused_untouched() {
    let home = lived_in();
    let empty_frame_of_format_2 = b"\xf7\x02\x02\x00\x00\x00\x08\x25\x8d\x75\xa9\x0a";
    fs::write(home.data_dir().join("format"), empty_frame_of_format_2).unwrap();
    let before = files(&home.data_dir());
    for args in ["record x", "events", "learn", "status --check", "repair", "rebuild", "backup b", "forget --yes water"]
    {
        let error = home.error(&args.split(' ').collect::<Vec<_>>(), 1);
        assert!(error.contains("newer habitude (format 2"), "{args}: {error}");
    }
    assert!(files(&home.data_dir()) == before);
}

#[test]
fn a_backup_taken_while_others_write_restores_all_that_came_before() {
    let home = lived_in();
    home.text(&["learn", "approve", &home.proposals()[0]]);
    home.text(&["--user", "Ana", "record", "hers"]);
    thread::scope(|scope| {
        scope.spawn(|| (0..30).for_each(|number| drop(home.text(&["record", "--type", "tool", &number.to_string()]))));
        (0..5).for_each(|_| drop(home.text(&["backup", "--force", "backup"])));
    });
    assert!(home.error(&["backup", "backup"], 1).contains("--force"));

    let other = Home::on_day(21);
    other.text(&["restore", home.path().join("backup").to_str().unwrap()]);
    let restored = descriptions(&other);
    assert!(restored.len() >= 63 && descriptions(&home).starts_with(&restored));
    let habits = |home: &Home| Vec::from_iter(home.patterns().into_iter().filter(|found| found["kind"] == "recurring"));
    assert_eq!(habits(&other), habits(&home));
    assert_eq!(files(&other.data_dir().join("skills/user")), files(&home.data_dir().join("skills/user")));
    assert_eq!(other.json(&["--user", "Ana", "status"])["events"], 1);
    assert_eq!(other.json(&["status"])["users"], json!(["Ana"]));
}

#[test]
fn status_says_how_to_get_the_model_and_creates_nothing() {
    let home = Home::default();
    let status = home.json(&["status", "--check"]);
    assert_eq!((&status["events"], &status["embedder"], &status["ok"]), (&json!(0), &json!("lexical"), &json!(true)));
    let text = home.text(&["status"]).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("habitude model fetch") || text.contains("this build has no sentence model"), "{text}");
    assert!(!home.data_dir().exists());
}

/// Each scheduled pattern's description, schedule and confidence.
fn schedules(home: &Home) -> Vec<[Value; 3]> {
    for pattern in home.json(&["patterns", "--all"]).as_array().unwrap() {
        assert!((0.0..=1.0).contains(&pattern["confidence"].as_f64().unwrap()), "{pattern}");
    }
    let scheduled = home.patterns().into_iter().filter(|pattern| !pattern["schedule"].is_null());
    scheduled.map(|pattern| ["description", "schedule", "confidence"].map(|key| pattern[key].clone())).collect()
}

/// Records `text` and learns, on a clock that shows `now`.
fn use_at(home: &mut Home, now: &str, text: &str) {
    let true_now = home.now.replace(now.into());
    home.text(&["record", text]);
    home.proposals();
    schedules(home);
    home.now = true_now;
}

#[test]
fn a_clock_that_is_decades_off_keeps_the_events_and_changes_no_schedule() {
    let mut home = lived_in();
    let (before, proposals) = (schedules(&home), home.proposals());
    assert_eq!(before.len(), 3);
    for day in 1..=9 {
        use_at(&mut home, &format!("1970-01-0{day}T00:01"), "mount the media drive");
    }
    use_at(&mut home, "2041-06-01T08:00", HABITS[0].1);
    assert_eq!(home.events().len(), 73);
    assert_eq!(schedules(&home), before);
    assert!(proposals.iter().all(|name| home.proposals().contains(name)));
}

#[test]
fn a_clock_that_boots_at_the_last_shutdown_or_jumps_back_makes_no_schedule() {
    let mut home = lived_in();
    let windows = |home: &Home| Vec::from_iter(schedules(home).into_iter().map(|[text, window, _]| (text, window)));
    let before = windows(&home);
    for boot in 0..10 {
        use_at(&mut home, &time(20, 1380 + boot), "mount the media drive");
    }
    use_at(&mut home, &time(9, 100), "feed the cat");
    assert_eq!(home.events().len(), 74);
    assert_eq!(windows(&home), before);
}

/// A data directory in format 1, and a backup of it. Every later release must open both.
fn fixture() -> PathBuf {
    workspace().join("tests/fixtures/format-1")
}

fn fixture_source() -> Vec<Value> {
    let mut events = three_weeks();
    events.extend([task(2, 0, "to be forgotten"), json!({"description": "ls"})]);
    events
}

fn fixture_handoff() -> Value {
    json!({
        "id": "handoff-1", "event_type": "handoff", "description": "Übergabe", "actor": "agent", "channel": "cli",
        "category": "work", "skills_used": ["a", "b"], "score": 0.5, "session": "s", "project": "shop",
        "action": {"tool": "x"}, "previous_assistant": "p", "assistant": "a", "branch": "main", "ref": "r",
        "completed_tasks": ["c"], "blocked_items": ["b"], "next_steps": ["n"], "decisions_made": ["d"],
        "outcome": "completed", "timestamp": "2026-02-17T09:00:00+05:30",
    })
}

#[test]
fn format_1_still_opens_and_its_backup_still_restores() {
    let (opened, restored) = (Home::on_day(21), Home::on_day(21));
    copy_files(&fixture().join("data"), &opened.data_dir());
    restored.text(&["restore", fixture().join("backup").to_str().unwrap()]);
    for home in [opened, restored] {
        assert_eq!(home.json(&["status", "--check"])["events"], 66);
        let events = home.events();
        assert_eq!((&events[0]["description"], &events[65]["id"]), (&json!("ls"), &json!("waiting-1")));
        let handoff = events.iter().find(|event| event["id"] == "handoff-1").unwrap();
        for (key, value) in fixture_handoff().as_object().unwrap() {
            assert_eq!(&handoff[key], value, "{key}");
        }
        let patterns = home.patterns();
        let status = |text: &str| {
            let is_it = |pattern: &&Value| pattern["description"].as_str().unwrap().eq_ignore_ascii_case(text);
            patterns.iter().find(is_it).unwrap()["status"].clone()
        };
        assert_eq!(HABITS.map(|(_, text)| status(text)), ["approved", "dismissed", "proposed"]);
        assert_eq!(home.json(&["status"])["skills"], json!({"proposed": 1, "user": 1}));
        assert_eq!(home.ingest(&fixture_source())["stored"], 0);
    }
}

/// What format 1 has gained since its first release: states, a time of midnight, rules, corrections to the jobs,
/// times that aren't weekly, accepted risks, pauses and senders.
fn additions() -> PathBuf {
    workspace().join("tests/fixtures/format-1-additions")
}

const TIMES: [(&str, &[&str]); 3] = [
    ("bills", &["--when", "monthly on the last Friday", "--at", "09:00"]),
    ("blinds", &["--when", "20 minutes before sunset"]),
    ("door", &["--when", "every 4 days", "--at", "09:00", "--accept-risk"]),
];

fn additions_source() -> Vec<Value> {
    let day = |day: i64| {
        let arrival = 840 + day * 137 % 400;
        let remark = json!({"timestamp": time(day, 700), "event_type": "message", "project": "/src/shop",
            "description": "and remember to use the staging bucket"});
        [
            task(day, 420, "read me the headlines"),
            task(day, 600, "water the tomato plants"),
            json!({"timestamp": time(day, arrival), "event_type": "state", "description": "person.anna home"}),
            json!({"timestamp": time(day, arrival + 3), "description": "turn on the heating", "action": {"call": "heat"}}),
            task(day, 1320, if day % 3 == 1 { "turn on the lounge lamp" } else { "turn on the lounge lights" }),
        ]
        .into_iter()
        .chain((day > 24).then_some(remark))
    };
    (0..28).flat_map(day).chain([task(3, 0, "at the stroke of midnight")]).collect()
}

fn job_of(home: &Home, text: &str) -> String {
    home.events().iter().find(|event| event["description"] == text).unwrap()["task"].as_str().unwrap().into()
}

#[test]
#[ignore = "writes a fixture, which must never change once it is released"]
fn write_the_fixture_of_the_additions() {
    assert!(!additions().exists(), "it is written already");
    let mut home = Home::on_day(28);
    home.write_config("[place]\nlatitude = 52.52\nlongitude = 13.40\n\n[runner]\ncommand = [\"true\"]\n");
    home.ingest(&additions_source());
    let proposal = |word| home.proposals().into_iter().find(|name| name.contains(word)).unwrap();
    home.text(&["learn", "approve", &proposal("staging")]);
    home.text(&["learn", "approve", &proposal("heating"), "--schedule"]);
    home.text(&["preferences", "add", "Answer in German"]);
    home.text(&["jobs", "split", &job_of(&home, "turn on the lounge lamp"), "turn on the lounge lamp"]);
    home.text(&["jobs", "join", &job_of(&home, "read me the headlines"), &job_of(&home, "water the tomato plants")]);
    home.text(&["jobs", "rename", &job_of(&home, "read me the headlines"), "Morning"]);
    for ((name, times), text) in TIMES.into_iter().zip(["List the bills.", "Dim the hall.", "Unlock the front door."]) {
        let skill = home.data_dir().join("skills/user").join(name);
        fs::create_dir_all(&skill).unwrap();
        fs::write(skill.join("SKILL.md"), format!("---\nname: {name}\ndescription: {text}\n---\n{text}\n")).unwrap();
        home.text(&[&["skills", "schedule", name], times].concat());
    }
    home.text(&["ingest", workspace().join("tests/fixtures/hosts/openclaw-group.jsonl").to_str().unwrap()]);
    home.now = Some(time(28, 300));
    home.text(&["record", "--type", "state", "person.anna home"]);
    home.text(&["daemon", "--once"]);
    home.text(&["pause"]);
    home.text(&["backup", "backup"]);
    for folder in DataDir::users(&home.data_dir())
        .unwrap()
        .iter()
        .map(|user| DataDir::user_path(&home.data_dir(), user))
        .chain([home.data_dir()])
    {
        let _ = fs::remove_dir_all(folder.join("cache"));
    }
    copy_files(&home.data_dir(), &additions().join("data"));
    fs::copy(home.path().join("backup"), additions().join("backup")).unwrap();
}

#[test]
fn the_additions_still_open_and_their_backup_still_restores() {
    let (opened, restored) = (Home::on_day(28), Home::on_day(28));
    copy_files(&additions().join("data"), &opened.data_dir());
    restored.text(&["restore", additions().join("backup").to_str().unwrap()]);
    for mut home in [opened, restored] {
        home.now = Some(time(28, 301));
        assert_eq!(home.json(&["status", "--check"])["events"], 148);
        assert_eq!(home.ingest(&additions_source())["stored"], 0);
        assert_eq!(home.events().iter().filter(|event| event["event_type"] == "state").count(), 29);
        let context = home.text(&["context", "--project", "/src/shop"]);
        assert!(context.contains("staging bucket") && context.contains("Answer in German"), "{context}");

        assert_ne!(job_of(&home, "turn on the lounge lamp"), job_of(&home, "turn on the lounge lights"));
        assert_eq!(job_of(&home, "read me the headlines"), job_of(&home, "water the tomato plants"));
        assert_eq!(home.json(&["jobs"])["jobs"][0]["name"], "Morning");

        let skills = home.json(&["skills"]);
        let scheduled = skills.as_array().unwrap().iter().filter(|skill| skill["timing"] == "scheduled");
        let kinds: BTreeSet<_> = scheduled.map(|skill| skill["when"]["kind"].as_str().unwrap()).collect();
        assert_eq!(kinds, ["interval", "monthly", "sunset", "trigger"].into());
        assert!(!home.text(&["daemon", "--once"]).contains("completed"), "the trigger has fired already");
        home.now = Some(time(28, 540));
        assert!(home.text(&["daemon", "--once"]).contains("door completed"), "its risk was accepted");

        let before = home.events().len();
        home.feed(&["record", "during the pause"], "");
        assert_eq!(home.events().len(), before);
        assert!(fs::read_to_string(home.data_dir().join("senders.json")).unwrap().contains("openclaw-"));
    }
}
