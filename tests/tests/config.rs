//! Each key of `config.toml` changes what it should, and a bad one is named with its line.
//! `mine_interval_hours` is tested with the daemon.

use std::fs;

use habitude_tests::{Home, task};

/// A habit kept on 18 of 21 days, in two wordings.
fn home_with(config: &str) -> Home {
    let home = Home::on_day(21);
    let wordings = ["water the tomato plants", "water the tomato plants in the greenhouse"];
    let minute = |day| if day % 8 == 3 { 900 + day * 10 } else { 540 };
    home.ingest(&(0..21).map(|day| task(day, minute(day), wordings[day as usize % 2])).collect::<Vec<_>>());
    home.write_config(config);
    home
}

fn samples(home: &Home) -> u64 {
    let all = home.json(&["patterns", "--all"]);
    all.as_array()
        .unwrap()
        .iter()
        .filter(|pattern| pattern["kind"] == "recurring")
        .map(|pattern| pattern["samples"].as_u64().unwrap())
        .max()
        .unwrap_or(0)
}

#[test]
fn the_proposal_keys_each_hold_a_proposal_back() {
    assert_eq!(home_with("").proposals().len(), 1);
    for key in ["min_confidence = 0.94", "min_samples = 40", "auto_propose = false"] {
        let home = home_with(&format!("[patterns]\n{key}"));
        assert!(home.proposals().is_empty(), "{key}");
        assert!(home.patterns().iter().any(|pattern| pattern["kind"] == "recurring"), "{key}");
    }
}

#[test]
fn with_auto_propose_off_a_pattern_is_proposed_on_request() {
    let home = home_with("[patterns]\nauto_propose = false");
    let habit = home.patterns().into_iter().find(|pattern| pattern["kind"] == "recurring").unwrap();
    let proposed = home.json(&["learn", "propose", habit["id"].as_str().unwrap()]);
    assert_eq!(home.proposals(), [proposed["name"].as_str().unwrap()]);
}

#[test]
fn the_mining_keys_each_change_the_evidence() {
    let usual = samples(&home_with(""));
    for key in ["lookback_days = 10", "similarity_threshold = 0.99"] {
        let changed = samples(&home_with(&format!("[patterns]\n{key}")));
        assert!(0 < changed && changed < usual, "{key}: {changed} against {usual}");
    }
}

#[test]
fn disabled_it_records_and_shows_nothing() {
    let home = home_with("[patterns]\nenabled = false");
    home.text(&["record", "feed the cat"]);
    home.ingest(&[task(1, 0, "feed the cat")]);
    assert!(home.patterns().is_empty());
    assert_eq!(home.events().len(), 21);
}

#[test]
fn the_zone_comes_from_the_flag_then_the_config() {
    let home = Home::on_day(1);
    home.write_config("timezone = \"Asia/Manila\"");
    home.text(&["record", "one"]);
    home.text(&["record", "two", "--tz", "America/Lima"]);
    assert_eq!(home.events().iter().map(|event| &event["utc_offset"]).collect::<Vec<_>>(), [480, -300]);
}

#[test]
fn a_bad_key_or_value_is_named_with_its_line() {
    let home = Home::on_day(1);
    for bad in [
        "min_confidense = 0.7",
        "min_confidence = 1.5",
        "min_samples = \"many\"",
        "lookback_days = 0",
        "enabled = maybe",
    ] {
        home.write_config(&format!("# mine\n[patterns]\n{bad}\n"));
        let error = home.error(&["patterns"], 1);
        assert!(error.contains(&format!("config.toml:3: {bad}")), "{error}");
    }
}

#[test]
fn a_config_saved_on_windows_reads_the_same() {
    let home = home_with("");
    let utf16: Vec<u8> =
        "\u{feff}[patterns]\r\nauto_propose = false\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(home.data_dir().join("config.toml"), utf16).unwrap();
    assert!(home.proposals().is_empty());
}
