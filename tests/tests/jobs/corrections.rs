//! Splitting, joining and renaming jobs.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::Stdio,
};

use habitude_tests::{Home, task};
use serde_json::{Value, json};

use crate::{DAYS, done, job_of, live, sizes};

const LIGHTS: &str = "turn on the lounge lights";
const LAMP: &str = "turn on the lounge lamp";
const NEWS: &str = "read me the headlines";
const WORLD: &str = "was gibt es Neues in Quedlinburg";

/// Two wordings that are taken for one job, and two that aren't.
fn home() -> Home {
    let home = Home::on_day(DAYS);
    live(&home, |day| {
        [
            task(day, 1140, if day % 3 == 1 { LAMP } else { LIGHTS }),
            task(day, 480, if day % 2 == 1 { WORLD } else { NEWS }),
        ]
    });
    assert_eq!(sizes(&home), [21, 11, 10]);
    home
}

fn corrected() -> Home {
    let home = home();
    home.text(&["jobs", "split", &job_of(&home, LAMP), LAMP]);
    home.text(&["jobs", "join", &job_of(&home, NEWS), &job_of(&home, WORLD)]);
    home.text(&["jobs", "rename", &job_of(&home, NEWS), "Zanzibar briefing"]);
    home
}

fn assert_corrected(home: &Home) {
    assert_eq!(sizes(home), [21, 14, 7]);
    assert_eq!(job_of(home, NEWS), job_of(home, WORLD));
    let named = home.patterns().into_iter().find(|pattern| pattern["description"] == "Zanzibar briefing").unwrap();
    assert_eq!((&named["samples"], &named["frequency"]), (&json!(21), &json!("daily")));
}

fn is_on_disk(path: &Path, text: &str) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| is_on_disk(&entry.unwrap().path(), text)),
        Err(_) => fs::read(path).unwrap().windows(text.len()).any(|bytes| bytes == text.as_bytes()),
    }
}

#[test]
fn a_job_is_shown_with_every_wording_by_its_id_or_its_patterns() {
    let home = home();
    let (id, expected) = (job_of(&home, LAMP), json!([{"text": LIGHTS, "count": 14}, {"text": LAMP, "count": 7}]));
    let pattern = home.patterns().into_iter().find(|pattern| pattern["tasks"] == json!([id])).unwrap();
    for id in [&id[..5], pattern["id"].as_str().unwrap()] {
        assert_eq!(home.json(&["jobs", id])["jobs"][0]["wordings"], expected);
    }
    assert!(home.text(&["jobs", &id]).contains(&format!("7x  \"{LAMP}\"")));
}

#[test]
fn corrections_outlast_a_rebuild_a_backup_and_a_new_embedder() {
    let home = corrected();
    assert_corrected(&home);
    assert!(home.proposals().contains(&"zanzibar-briefing".to_owned()));
    home.text(&["rebuild"]);
    assert_corrected(&home);

    let (backup, restored) = (home.path().join("backup"), Home::on_day(DAYS));
    home.text(&["backup", backup.to_str().unwrap()]);
    restored.text(&["restore", backup.to_str().unwrap()]);
    assert_corrected(&restored);
    restored.with_model().iter().for_each(assert_corrected);
}

#[test]
fn each_correction_can_be_undone() {
    let (home, untouched) = (corrected(), home());
    assert!(home.text(&["jobs"]).contains(&format!("1  Split off \"{LAMP}\"")));
    for (number, expected) in [("2", &[14, 11, 10, 7][..]), ("1", &[21, 11, 10]), ("3", &[21, 11, 10])] {
        home.text(&["jobs", "undo", number]);
        assert_eq!(sizes(&home), expected);
    }
    assert_eq!((home.json(&["jobs"]), home.patterns()), (untouched.json(&["jobs"]), untouched.patterns()));
    assert!(home.error(&["jobs", "undo", "3"], 1).contains("no correction has the number 3"));
}

#[test]
fn a_later_correction_overrules_an_earlier() {
    let home = corrected();
    home.text(&["jobs", "join", &job_of(&home, LAMP), &job_of(&home, LIGHTS)]);
    home.text(&["jobs", "split", &job_of(&home, NEWS), NEWS]);
    assert_eq!(sizes(&home), [21, 11, 10]);
    assert_eq!(home.json(&["jobs", &job_of(&home, WORLD)])["jobs"][0]["name"], "Zanzibar briefing");
}

#[test]
fn forgetting_takes_the_words_out_of_corrections() {
    let home = corrected();
    let kinds = || -> Vec<Value> {
        home.json(&["jobs"])["corrections"].as_array().unwrap().iter().map(|made| made["kind"].clone()).collect()
    };
    for (text, left) in [("Quedlinburg", &["split", "rename"][..]), ("Zanzibar", &["split"])] {
        assert!(is_on_disk(&home.data_dir(), text));
        home.text(&["forget", text, "--yes"]);
        assert!(!is_on_disk(&home.data_dir(), text));
        assert_eq!(kinds(), left);
    }
    home.text(&["forget", "--since", "2026-01-01", "--yes"]);
    assert!(kinds().is_empty() && !is_on_disk(&home.data_dir(), "lounge"));
}

#[test]
fn two_deeds_are_never_joined_but_words_can_be_joined_to_one() {
    let home = Home::on_day(DAYS);
    live(&home, |day| {
        [
            done(day, 400, if day % 3 == 0 { "soak the beans" } else { "water the bed" }, json!({"valve": 1})),
            done(day, 800, "water the lawn", json!({"valve": 2})),
            task(day, 1200, "Rasen sprengen"),
        ]
    });
    let join = |a, b| ["jobs".into(), "join".into(), job_of(&home, a), job_of(&home, b)];
    let refusal = |a, b| home.error(&join(a, b).each_ref().map(String::as_str), 1);
    assert!(refusal("water the bed", "water the lawn").contains("do different things"));
    home.text(&join("Rasen sprengen", "water the lawn").each_ref().map(String::as_str));
    assert!(refusal("water the bed", "Rasen sprengen").contains("do different things"));
    home.text(&["jobs", "split", &job_of(&home, "water the bed"), "Soak the beans!"]);
    assert_eq!(sizes(&home), [42, 14, 7]);
    home.text(&join("soak the beans", "water the bed").each_ref().map(String::as_str));
    assert_eq!(sizes(&home), [42, 21]);
}

#[test]
fn commands_are_split_by_their_line_and_joined_by_their_form() {
    let home = Home::on_day(DAYS);
    live(&home, |day| {
        let lines = ["git push".into(), "git push --force".into(), format!("hg push -r {day}"), "push it".into()];
        lines.map(|line| {
            let mut event = task(day, 600, &line);
            event["event_type"] = json!(if line == "push it" { "task" } else { "command" });
            event
        })
    });
    home.text(&["jobs", "split", &job_of(&home, "git push"), "git push --force"]);
    home.text(&["jobs", "join", &job_of(&home, "git push"), &job_of(&home, "hg push -r 1")]);
    home.text(&["record", "--type", "command", "hg push -r tip"]);
    assert_eq!(sizes(&home), [43, 21, 21]);
    let refusal = home.error(&["jobs", "join", &job_of(&home, "git push"), &job_of(&home, "push it")], 1);
    assert!(refusal.contains("only to another command"));
}

#[test]
fn a_bad_correction_is_refused_with_its_reason() {
    let home = home();
    let (lamp, news) = (job_of(&home, LAMP), job_of(&home, NEWS));
    for (args, reason) in [
        (["split", &lamp, NEWS], "is no wording of that job"),
        (["split", &news, NEWS], "only wording"),
        (["join", &lamp, &lamp], "one job already"),
        (["join", &lamp, "nothing"], "no job has the id"),
        (["rename", &lamp, " "], "1 to 72 characters"),
    ] {
        assert!(home.error(&[&["jobs"], &args[..]].concat(), 1).contains(reason), "{args:?}");
    }
    assert_eq!(home.json(&["jobs"])["corrections"], json!([]));
}

#[test]
fn a_running_server_corrects_and_sees_the_corrections_of_others() {
    let home = home();
    let mut server = home.command(&["serve"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut call = |tool: &str, arguments: Value| {
        let params = json!({"name": tool, "arguments": arguments});
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})).unwrap();
        let answer: Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
        answer["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    };
    call("correct_job", json!({"action": "join", "id": job_of(&home, NEWS), "other": job_of(&home, WORLD)}));
    assert!(call("context", json!({})).contains(NEWS));

    home.text(&["jobs", "rename", &job_of(&home, NEWS), "Zanzibar briefing"]);
    assert!(call("context", json!({})).contains("Zanzibar briefing"));
    home.text(&["jobs", "split", &job_of(&home, LAMP), LAMP]);
    assert_eq!(serde_json::from_str::<Value>(&call("jobs", json!({}))).unwrap(), home.json(&["jobs"]));
    assert_corrected(&home);
    assert!(call("correct_job", json!({"action": "undo"})).contains("undo with a number"));
    drop(input);
    assert!(server.wait().unwrap().success());
}
