//! The stores and exports of today's programs.

use rusqlite::Connection;

use super::*;

#[test]
fn openclaws_database_and_archives_give_their_sessions() {
    let expected = outline(&imported("hosts/openclaw-markers.jsonl").events());
    for name in ["openclaw-home", "openclaw-home/agents/main/agent/openclaw-agent.sqlite", "openclaw-archive"] {
        assert_eq!(outline(&imported(&format!("hosts/{name}")).events()), expected, "{name}");
    }
}

#[test]
fn openclaws_compressed_rows_and_archived_sessions_are_read() {
    let home = Home::default();
    let database = Connection::open(home.path().join("agent.sqlite")).unwrap();
    let tables = "CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd);
        CREATE TABLE session_transcript_archives (session_id, reason, encoding, archive_blob)";
    database.execute_batch(tables).unwrap();
    let row = json!({"type": "message", "id": "m", "timestamp": "2026-12-21T07:00:00Z", "message": {"role": "user", "content": "packed"}});
    let row = row.to_string().into_bytes();
    // A frame of one raw block.
    let frame =
        [&[0x28, 0xb5, 0x2f, 0xfd, 0x20, row.len() as u8], &((row.len() as u32) << 3 | 1).to_le_bytes()[..3], &row]
            .concat();
    database.execute("INSERT INTO transcript_events VALUES ('s2', 0, NULL, ?1)", [frame]).unwrap();
    let archive = fs::read(fixture("hosts/openclaw-archive/s0.jsonl.reset.2026-12-19T04-00-00.000Z.zst")).unwrap();
    database.execute("INSERT INTO session_transcript_archives VALUES ('s1', 'reset', 'zstd', ?1)", [archive]).unwrap();
    home.json(&["ingest", "agent.sqlite"]);
    let said: Vec<_> = outline(&home.events()).into_iter().filter(|event| event.starts_with("human")).collect();
    assert_eq!(said, ["human message what is the weather", "human message packed"]);
}

#[test]
fn a_compressed_rollout_is_read_and_a_damaged_one_is_reported() {
    let home = imported("hosts/codex-zst");
    assert_eq!(outline(&home.events()).len(), 2);
    let packed = fs::read(fixture("hosts/codex-zst/rollout-old.jsonl.zst")).unwrap();
    fs::write(home.path().join("twice.zst"), [&packed[..], &packed].concat()).unwrap();
    assert_eq!(home.json(&["ingest", "twice.zst"])["stored"], 1, "the second frame repeats the prompt");
    fs::write(home.path().join("cut.zst"), &packed[..packed.len() - 9]).unwrap();
    assert!(home.error(&["ingest", "cut.zst"], 1).contains("damaged or cut short"));
}

#[test]
fn codexs_code_mode_gives_what_its_scripts_did() {
    let events = imported("import/codex-code-mode.jsonl").events();
    let done =
        ["tool exec_command", "tool apply_patch", "file_edit src/lib.rs", "tool exec_command", "commit Fix the test"];
    assert_eq!(outline(&events)[1..], done.map(|event| format!("agent {event}")));
    assert_eq!([&events[2]["action"]["command"], &events[2]["outcome"]], ["cargo test", "failed"]);

    let (home, mut rows) = (Home::default(), fixture_lines("import/codex-code-mode.jsonl"));
    rows.retain(|row| row["payload"]["item"]["status"].is_null());
    home.ingest(&rows);
    assert_eq!(home.events()[2]["action"]["command"], "cargo test");
}

#[test]
fn claude_codes_list_of_prompts_adds_only_what_no_transcript_has() {
    let listed =
        ["human message install the dependencies", "human skill_use /pr-review 12", "human command git status"];
    let list_first = imported("import/claude-history.jsonl");
    assert_eq!(outline(&list_first.events())[..3], listed);
    list_first.json(&["ingest", &fixture("hosts/rejection.jsonl")]);
    let transcript_first = imported("hosts/rejection.jsonl");
    transcript_first.json(&["ingest", &fixture("import/claude-history.jsonl")]);
    assert_eq!(outline(&transcript_first.events()).len(), 7);
    assert_eq!(outline(&list_first.events()), outline(&transcript_first.events()));
}

#[test]
fn chatgpts_export_gives_the_turns_that_were_not_edited_away() {
    let events = imported("import/chatgpt.json").events();
    assert_eq!(outline(&events), ["human message I prefer metric units", "human message how far is it"]);
    assert_eq!([&events[2]["previous_assistant"], &events[2]["assistant"]], ["Noted.", "12 km."]);
}

#[test]
fn trackers_give_their_acts() {
    for (name, expected) in [
        ("timewarrior.json", &[("email", 28)][..]),
        ("activitywatch.json", &[("Use thunderbird", 28)]),
        ("loop-Checkmarks.csv", &[("Stretch", 28), ("Read", 10), ("Water", 28)]),
    ] {
        let found = descriptions(&imported(&format!("import/{name}")));
        assert_eq!(found.len(), expected.iter().map(|(_, count)| count).sum::<usize>(), "{name}");
        for (act, count) in expected {
            assert_eq!(found.iter().filter(|found| found == act).count(), *count, "{name}: {act}");
        }
    }
}

#[test]
fn activitywatch_gives_one_use_for_a_stretch_and_none_for_a_glance_or_an_empty_chair() {
    let span = |time: &str, seconds: u32, data: Value| json!({"timestamp": format!("2026-03-02T{time}:00Z"), "duration": seconds, "data": data});
    let app = |name: &str| json!({"app": name, "title": "private title"});
    let windows = [
        span("08:00", 50, app("mail")),
        span("08:01", 5, app("chat")),
        span("08:10", 50, app("mail")),
        span("12:10", 900, app("game")),
    ];
    let export = json!({"buckets": {"window": {"events": windows}, "afk": {"events": [span("12:00", 3600, json!({"status": "afk"}))]}}});
    let home = Home::default();
    ingest_text(&home, "export.json", &export.to_string());
    assert_eq!(descriptions(&home), ["Use mail"]);
}

#[test]
fn a_database_is_only_read_whether_its_owner_has_it_open_or_not() {
    let home = Home::default();
    let folder = home.path().join("koi #1?");
    fs::create_dir(&folder).unwrap();
    let owner = Connection::open(folder.join("openkoi.db")).unwrap();
    let insert = |id: u8| {
        format!("INSERT INTO usage_events VALUES ('{id}', 'task', 'job {id}', '[\"a\"]', '2026-03-02T09:00:00Z', 1);")
    };
    let table = "PRAGMA journal_mode = WAL; CREATE TABLE usage_events (id, event_type, description, skills_used, timestamp, day_of_week);";
    owner.execute_batch(&format!("{table} {} BEGIN; {}", insert(1), insert(2))).unwrap();
    let ingest = || home.json(&["ingest", "koi #1?/openkoi.db"]);
    assert_eq!(ingest()["stored"], 1);
    owner.execute_batch("COMMIT").unwrap();
    drop(owner);

    let before = fs::read(folder.join("openkoi.db")).unwrap();
    assert_eq!(ingest()["stored"], 1);
    assert_eq!(home.events()[1]["skills_used"], json!(["a"]));
    assert_eq!((fs::read_dir(&folder).unwrap().count(), fs::read(folder.join("openkoi.db")).unwrap()), (1, before));
}

#[test]
fn a_column_may_be_a_key_within_a_key() {
    let home = Home::default();
    let row = json!({"meta": {"at": "2026-03-02T09:00:00Z"}, "message": {"parts": ["water the plants"]}});
    home.json_lines(
        &["ingest", "-", "--column", "description=message.parts.0", "--column", "timestamp=meta.at"],
        &[row],
    );
    let event = home.events().remove(0);
    assert_eq!([&event["description"], &event["timestamp"]], ["water the plants", "2026-03-02T09:00:00+00:00"]);
}

#[test]
fn files_that_are_passed_over_and_events_for_another_user_are_reported() {
    let home = Home::default();
    assert!(home.text(&["ingest", &fixture("hosts/toggl.csv")]).contains("--user 'Kim Doe'"));
    fs::create_dir(home.path().join("logs")).unwrap();
    for name in ["a.jsonl", "b.jsonl.gz"] {
        fs::copy(fixture("hosts/rejection.jsonl"), home.path().join("logs").join(name)).unwrap();
    }
    assert!(warnings(&home, &["ingest", "logs"]).contains("passed over b.jsonl.gz"));
}
