//! Procedures: what an agent does for a request becomes a skill's steps, and follows when that changes.

use habitude_tests::assert_valid_skill;

use super::*;

const DRAFT_PR: [&str; 4] =
    ["make fmt lint", "git commit -am <message>", "git push -u origin HEAD", "gh pr create --draft --fill"];

#[test]
fn a_request_gets_the_commands_that_were_run_however_it_is_worded() {
    for (file, asked) in
        [("draft-pr.jsonl", "commit, push and open a draft PR"), ("ship-it.jsonl", "ship it as a draft PR")]
    {
        let home = with_sample(file);
        let [proposal] = home.json(&["learn"])["proposals"].as_array().unwrap().clone().try_into().unwrap();
        assert_eq!((&proposal["procedure"], &proposal["project"]), (&json!(DRAFT_PR), &json!("/home/u/shop")));
        assert!(home.text(&["learn"]).contains("$ gh pr create --draft --fill"));
        let name = proposal["name"].as_str().unwrap();
        assert_valid_skill(&folder(&home, "proposed", name));
        assert!(document(&home, "proposed", name).contains("done 12 of the last 12 times"));

        home.text(&["learn", "approve", name]);
        assert_eq!(home.json(&["skills", asked])[0]["procedure"], json!(DRAFT_PR));
        assert_eq!(
            home.json(&["skills", "why does the draft of this long parser module reject the old PR template"]),
            json!([])
        );
        home.text(&["rebuild"]);
        assert_eq!(home.proposals(), [""; 0]);
    }
}

/// The payloads that Claude Code's hooks would have sent for a transcript.
fn replay_as_hooks(file: &str) -> Home {
    let (mut home, mut call) = (Home::default(), Value::Null);
    for line in fs::read_to_string(sample(file)).unwrap().lines() {
        let record: Value = serde_json::from_str(line).unwrap();
        let content = &record["message"]["content"];
        let mut payload = match (content.as_str(), content[0]["type"].as_str()) {
            (Some(text), _) => {
                let typed = if text.starts_with("<command-") { "/pr-review" } else { text };
                json!({"hook_event_name": "UserPromptSubmit", "prompt": typed})
            }
            (_, Some("tool_result")) => {
                let event = if content[0]["is_error"] == true { "PostToolUseFailure" } else { "PostToolUse" };
                json!({"hook_event_name": event, "tool_name": call["name"], "tool_input": call["input"], "tool_use_id": call["id"]})
            }
            _ => {
                call = content[0].clone();
                continue;
            }
        };
        (payload["session_id"], payload["cwd"]) = (record["sessionId"].clone(), record["cwd"].clone());
        home.now = record["timestamp"].as_str().map(String::from);
        assert!(home.feed(&["hook"], payload.to_string()).stderr.is_empty());
    }
    set_clock(&mut home, 32, 0);
    home
}

#[test]
fn hooks_teach_what_an_import_does() {
    let learned = |home: &Home| {
        let proposals = home.json(&["learn"])["proposals"].as_array().unwrap().clone();
        proposals
            .iter()
            .map(|proposal| json!([proposal["name"], proposal["summary"], proposal["procedure"]]))
            .collect::<Vec<_>>()
    };
    let hooked = learned(&replay_as_hooks("fail-then-fix.jsonl"));
    assert_eq!((hooked.len(), &hooked), (2, &learned(&with_sample("fail-then-fix.jsonl"))));
}

#[test]
fn a_slash_command_is_one_use_of_its_skill_by_hook_or_by_import() {
    let uses = |home: &Home| {
        let uses = home.events().into_iter().filter(|event| event["event_type"] == "skill_use");
        uses.map(|event| json!([event["description"], event["skills_used"], event["actor"]])).collect::<Vec<_>>()
    };
    let (hooked, imported) = (replay_as_hooks("slash-command.jsonl"), with_sample("slash-command.jsonl"));
    assert_eq!(uses(&imported), vec![json!(["/pr-review", ["pr-review"], "human"]); 12]);
    hooked.text(&["ingest", sample("slash-command.jsonl").to_str().unwrap()]);
    assert_eq!(uses(&hooked), uses(&imported));
    assert_eq!(imported.proposals(), [""; 0]);
}

fn release_with(tool: &str, days: std::ops::Range<i64>) -> Vec<Value> {
    let lines = [&*format!("{tool} run build"), &format!("{tool} publish --tag $(cat channel)"), "git push --tags"]
        .map(String::from);
    days.flat_map(|day| session(day, "cut a release", &lines.each_ref().map(String::as_str))).collect()
}

#[test]
fn a_changed_procedure_is_an_adjustment_that_keeps_the_users_notes() {
    let mut home = Home::on_day(12);
    home.ingest(&release_with("npm", 0..12));
    let [name] = home.proposals().try_into().unwrap();
    home.text(&["learn", "approve", &name]);
    write_document(&home, "user", &name, document(&home, "user", &name) + "\n## Mine\n\nTell the team.\n");

    home.ingest(&release_with("pnpm", 12..14));
    set_clock(&mut home, 14, 0);
    assert_eq!(home.proposals(), [""; 0]);

    home.ingest(&release_with("pnpm", 14..18));
    set_clock(&mut home, 18, 0);
    let [change] = home.json(&["learn"])["proposals"].as_array().unwrap().clone().try_into().unwrap();
    assert_eq!((&change["kind"], &change["adjusts"]), (&json!("adjustment"), &json!(name)));
    assert_eq!(
        change["diff"],
        "-npm run build\n-npm publish --tag $(cat channel)\n+pnpm run build\n+pnpm publish --tag $(cat channel)\n"
    );
    assert_valid_skill(&folder(&home, "proposed", change["name"].as_str().unwrap()));

    let skill = home.json(&["learn", "approve", change["name"].as_str().unwrap()]);
    assert_eq!(skill["procedure"], json!(["pnpm run build", "pnpm publish --tag $(cat channel)", "git push --tags"]));
    assert!(document(&home, "user", &name).contains("Tell the team."));
    assert_eq!(fs::read_dir(folder(&home, "user", &name).join("scripts")).unwrap().count(), 1);
    assert_valid_skill(&folder(&home, "user", &name));
    assert_eq!(home.proposals(), [""; 0]);
}

#[test]
fn a_verdict_outlasts_new_wordings_and_forgetting_reaches_the_scripts() {
    let mut home = Home::on_day(12);
    home.ingest(&release_with("npm", 0..12));
    let [proposal] = proposals_of_kind(&home, "task").try_into().unwrap();
    let forgotten = home.json(&["forget", "cat channel", "--yes"]);
    assert_eq!(forgotten["events"], 12);
    assert!(!folder(&home, "proposed", proposal["name"].as_str().unwrap()).exists());
    assert_eq!(proposals_of_kind(&home, "task")[0]["procedure"], json!(["npm run build", "git push --tags"]));

    home.text(&["deny", proposal["pattern"].as_str().unwrap()]);
    let reworded = (12..30).flat_map(|day| session(day, "release now", &["npm run build", "git push --tags"]));
    home.ingest(&reworded.collect::<Vec<_>>());
    set_clock(&mut home, 30, 0);
    assert_eq!(home.proposals(), [""; 0]);
}

#[test]
fn a_request_with_a_time_keeps_it_and_gains_its_steps() {
    let home = Home::on_day(21);
    let mut events = Vec::new();
    for day in 0..21 {
        let asked = session(day, "back up the database", &["ls backups", "pg_dump shop -f backups/shop.sql"]);
        events.extend(asked.into_iter().zip(540..).map(|(mut event, minute)| {
            event["timestamp"] = json!(time(day, minute));
            event
        }));
    }
    home.ingest(&events);
    let [proposal] = proposals_of_kind(&home, "task").try_into().unwrap();
    assert_eq!(proposal["starts"][0]["at"], "09:00");
    assert_eq!(proposal["procedure"], json!(["pg_dump shop -f backups/shop.sql"]));
}
