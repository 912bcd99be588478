//! Event logs through `ingest`: bad input, repeats, and files as people save them.

use std::fs;

use habitude_tests::{Home, task, workspace};
use serde_json::{Value, json};

fn fixture(name: &str) -> Vec<u8> {
    fs::read(workspace().join("tests/fixtures/import").join(name)).unwrap()
}

fn text_fixture(name: &str) -> String {
    String::from_utf8(fixture(name)).unwrap()
}

/// What `ingest` made of some input.
struct Run {
    status: i32,
    /// Stored, duplicates and rejected.
    counts: [u64; 3],
    warnings: String,
}

fn ingest(home: &Home, flags: &[&str], input: impl AsRef<[u8]>) -> Run {
    fs::write(home.path().join("log"), input).unwrap();
    let output = home.feed(&[&["--json", "ingest", "log"], flags].concat(), "");
    let totals: Value = serde_json::from_slice(&output.stdout).unwrap();
    Run {
        status: output.status.code().unwrap(),
        counts: ["stored", "duplicates", "rejected"].map(|key| totals[key].as_u64().unwrap()),
        warnings: String::from_utf8(output.stderr).unwrap(),
    }
}

/// The events of input that must be read without complaint.
fn events_of(flags: &[&str], input: impl AsRef<[u8]>) -> Vec<Value> {
    let home = Home::default();
    let run = ingest(&home, flags, input);
    assert_eq!(run.status, 0, "{}", run.warnings);
    home.events()
}

fn column(events: &[Value], key: &str) -> Value {
    events.iter().map(|event| event[key].clone()).collect()
}

#[test]
fn bad_lines_are_named_and_good_ones_stored() {
    let home = Home::default();
    let input =
        "{\"description\": \"a\"}\n\nnonsense\n{\"description\": \"b\", \"score\": 9}\n{\"description\": \"c\"}";
    let run = ingest(&home, &[], input);
    assert_eq!((run.status, run.counts), (1, [2, 0, 2]));
    assert!(run.warnings.contains("log:3: not valid JSON"), "{}", run.warnings);
    assert!(run.warnings.contains("log:4: the score \"9\""), "{}", run.warnings);
    assert_eq!(column(&home.events(), "description"), json!(["a", "c"]));
}

#[test]
fn a_missing_file_does_not_stop_the_others() {
    let home = Home::default();
    fs::write(home.path().join("good.jsonl"), fixture("events.jsonl")).unwrap();
    assert!(home.error(&["ingest", "absent.csv", "good.jsonl"], 1).contains("absent.csv"));
    assert_eq!(home.events().len(), 4);
}

#[test]
fn repeats_in_a_file_are_kept_and_a_second_import_adds_only_what_is_new() {
    for event in [task(0, 540, "water the plants"), json!({"description": "water the plants"})] {
        let home = Home::default();
        let log = |copies| format!("{event}\n").repeat(copies);
        assert_eq!(ingest(&home, &[], log(2)).counts, [2, 0, 0]);
        assert_eq!(ingest(&home, &[], log(2)).counts, [0, 2, 0]);
        assert_eq!(ingest(&home, &[], log(5000)).counts, [4998, 2, 0]);
    }
}

#[test]
fn an_id_with_another_description_is_a_conflict() {
    let run = ingest(&Home::default(), &[], "id,description\n7,feed the cat\n7,feed the cat\n7,walk the dog\n");
    assert_eq!((run.status, run.counts), (1, [1, 1, 1]));
    assert!(run.warnings.contains("log:4: conflict"), "{}", run.warnings);
}

#[test]
fn an_export_is_read_back_exactly_in_any_zone() {
    let home = Home::default();
    ingest(&home, &[], fixture("events.jsonl"));
    ingest(&home, &[], fixture("claude-code.jsonl"));
    ingest(&home, &[], fixture("bash_history"));
    let export = home.text(&["events"]);
    assert_eq!(events_of(&["--tz", "Asia/Tokyo"], &export), home.events());
    assert_eq!(ingest(&home, &[], export).counts, [0, 21, 0]);
}

#[test]
fn every_way_of_saving_a_log_gives_the_same_events() {
    let (lines, table) = (text_fixture("events.jsonl"), text_fixture("events.csv"));
    let expected = events_of(&[], &lines);
    assert_eq!(expected[0]["description"], "Summarize the café's Slack, briefly");
    assert_eq!(expected[0]["timestamp"], "2026-03-02T08:45:00+00:00");
    assert_eq!(expected[0]["skills_used"], json!(["slack", "summary"]));

    let objects: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let variants: [(&str, Vec<u8>); 13] = [
        ("BOM and CRLF", format!("\u{feff}{}", lines.replace('\n', "\r\n\r\n")).into()),
        ("UTF-16", utf16(&lines)),
        ("array", json!(objects).to_string().into()),
        ("indented array", format!("{:#}", json!(objects)).into()),
        ("indented objects", objects.iter().map(|object| format!("{object:#}\n")).collect::<String>().into()),
        ("wrapped array", format!("{:#}", json!({"version": 1, "events": objects, "count": 4})).into()),
        ("epoch", lines.replace("\"2026-03-14T21:05:00\"", "1773522300000").into()),
        ("CSV", table.clone().into()),
        ("UTF-16 CSV", utf16(&table)),
        ("CSV with CR", table.replace('\n', "\r").into()),
        ("spreadsheet", fixture("spreadsheet.csv")),
        ("OpenKoi JSON", fixture("openkoi.json")),
        ("OpenKoi CSV", fixture("openkoi.csv")),
    ];
    for (name, bytes) in variants {
        assert_eq!(events_of(&[], bytes), expected, "{name}");
    }
}

#[test]
fn an_ambiguous_date_order_is_never_guessed() {
    let table = "when,what\n03/04/2026 09:00,stretch\n04/04/2026 09:00,stretch\n";
    let refused = ingest(&Home::default(), &[], table);
    assert_eq!((refused.status, refused.counts[0]), (1, 0));
    assert!(refused.warnings.contains("--date-order dmy"), "{}", refused.warnings);

    let first = |flags: &[&str], table: &str| events_of(flags, table)[0]["timestamp"].clone();
    assert_eq!(first(&["--date-order", "dmy"], table), "2026-04-03T09:00:00+00:00");
    assert_eq!(first(&[], &format!("{table}04/13/2026 09:00,stretch\n")), "2026-03-04T09:00:00+00:00");

    let mixed = ingest(&Home::default(), &[], "when,what\n13/04/2026 09:00,a\n04/14/2026 09:00,b\n");
    assert_eq!(mixed.counts, [1, 0, 1]);
}

#[test]
fn columns_are_mapped_by_name_or_number() {
    let named = "Zeit;Aufgabe\n02.03.2026 08:45;Müll rausbringen\n";
    assert!(ingest(&Home::default(), &[], named).warnings.contains("--column"));
    let half_mapped = ingest(&Home::default(), &["--column", "description=Aufgabe"], named);
    assert!(half_mapped.warnings.contains("--column timestamp=1"), "{}", half_mapped.warnings);

    let expected = events_of(&["--column", "description=Aufgabe", "--column", "timestamp=zeit"], named);
    assert_eq!(expected[0]["timestamp"], "2026-03-02T08:45:00+00:00");
    assert_eq!(events_of(&["--column", "description=2", "--column", "timestamp=1"], named), expected);
    let bare = "2026-03-02 08:45\tMüll rausbringen\n";
    assert_eq!(events_of(&["--column", "description=2", "--column", "timestamp=1"], bare), expected);
    assert_eq!(events_of(&["--column", "command=2", "--column", "time=1"], bare)[0]["event_type"], "command");
    assert_eq!(events_of(&[], "Task\nbuy milk, eggs\nwalk\n")[0]["description"], "buy milk, eggs");
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    let table = "id\tcommand\n1\t\"my tool\" run\n2\t\"unclosed\n3\tls\n4\techo \"a\"\n5\t\"two\nlines\"\n";
    let events = events_of(&[], table);
    let commands = json!(["\"my tool\" run", "\"unclosed", "ls", "echo \"a\"", "two\nlines"]);
    assert_eq!(column(&events, "description"), commands);
    assert_eq!(events[0]["event_type"], "command");

    let run = ingest(&Home::default(), &[], "id,description\r\n\r\n1,\"a\r\nb\"\r\n2,milk, eggs\r\n");
    assert!(run.warnings.contains("log:5: the row has 3 cells"), "{}", run.warnings);
}

#[test]
fn oversized_and_deeply_nested_records_are_refused_by_their_limits() {
    let event = |padding: usize| format!("{{\"description\": \"long\", \"note\": \"{}\"}}", "x".repeat(padding));
    let deep = format!("{{\"description\": \"deep\", \"action\": {}1{}}}", "[".repeat(99_999), "]".repeat(99_999));
    let records = [event(0), event(17 << 20), deep, event(5 << 20)];
    for input in [records.join("\n"), format!("[{}]", records.join(",\n"))] {
        let run = ingest(&Home::default(), &[], input);
        assert_eq!(run.counts, [2, 0, 2], "{}", run.warnings);
        assert!(run.warnings.contains("limit of 16 MiB") && run.warnings.contains("limit of 100 levels"));
    }
    assert!(ingest(&Home::default(), &["--format", "json"], "[".repeat(1 << 20)).warnings.contains("limit of 100"));
    let table = format!("id,description\n1,short\n2,{}\n", "x".repeat(17 << 20));
    let run = ingest(&Home::default(), &[], table);
    assert!(run.counts == [1, 0, 1] && run.warnings.contains("limit of 16 MiB"), "{}", run.warnings);
}

#[test]
fn a_dry_run_shows_the_events_and_stores_none() {
    let home = Home::default();
    fs::write(home.path().join("log"), fixture("events.csv")).unwrap();
    let shown = home.text(&["ingest", "--dry-run", "log"]);
    assert!(shown.contains("Turn on the heating") && shown.contains("Would store 4 events"), "{shown}");
    assert_eq!(home.events(), Vec::<Value>::new());
}

#[test]
fn each_event_goes_to_its_user() {
    let home = Home::default();
    ingest(&home, &["--user", "ada"], "description,user\na,\nb,ben\nc,ada\nd, ben\n");
    let of = |user| column(&home.json_lines(&["--user", user, "events"], &[]), "description");
    assert_eq!([of("ada"), of("ben")], [json!(["a", "c"]), json!(["b", "d"])]);
    assert_eq!(home.events(), Vec::<Value>::new());
}

#[test]
fn a_long_file_in_no_order_is_counted_and_its_bad_lines_are_named() {
    let row = |id: i64, text: &str| json!({"id": id.to_string(), "timestamp": habitude_tests::time(0, id), "event_type": "tool", "description": text});
    let mut rows: Vec<_> = (0..9000).map(|number| row(number * 3571 % 9000, "Read")).collect();
    rows.extend([row(17, "Read"), row(18, "Edit")]);
    let (home, lines) = (Home::on_day(9), rows.iter().map(|row| format!("{row}\n")).collect::<String>());
    let output = home.feed(&["--json", "ingest", "-"], lines);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&report["stored"], &report["duplicates"], &report["rejected"]], [9000, 1, 1]);
    assert!(String::from_utf8_lossy(&output.stderr).contains(":9002: conflict"));
    assert_eq!(home.json(&["status", "--check"])["events"], 9000);
}
