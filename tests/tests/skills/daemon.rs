//! The daemon and its runs.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant, SystemTime},
};

use super::*;

fn scheduled_porch(script: &str, more: &str) -> (Home, String) {
    let (home, name) = porch_habit();
    use_script(&home, "runner", script, more);
    home.text(&["learn", "approve", &name, "--schedule"]);
    (home, name)
}

fn runs(home: &Home) -> usize {
    fs::read_to_string(home.path().join("runs")).unwrap_or_default().lines().count()
}

fn uses(home: &Home) -> Vec<Value> {
    home.events().into_iter().filter(|event| event["event_type"] == "skill_use").collect()
}

fn await_file(path: &Path) -> String {
    let started = Instant::now();
    loop {
        match fs::read_to_string(path) {
            Ok(text) if text.ends_with('\n') => return text.trim().into(),
            _ => assert!(started.elapsed() < Duration::from_secs(60), "no {}", path.display()),
        }
        thread::sleep(Duration::from_millis(20));
    }
}

fn terminate(mut daemon: Child) {
    assert!(Command::new("sh").args(["-c", "kill $0", &daemon.id().to_string()]).status().unwrap().success());
    assert!(daemon.wait().unwrap().success());
}

/// A process that has ended may linger as a zombie until it is reaped.
fn is_running(process: &str) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
}

fn stamps(folder: &Path) -> Vec<(PathBuf, SystemTime)> {
    let mut all = vec![(folder.into(), folder.metadata().unwrap().modified().unwrap())];
    all.extend(fs::read_dir(folder).into_iter().flatten().flat_map(|entry| stamps(&entry.unwrap().path())));
    all
}

#[test]
fn a_slot_fires_once_among_rival_daemons_restarts_and_a_clock_set_back() {
    let (mut home, _) = scheduled_porch("echo run >> runs", "");
    set_clock(&mut home, 21, 421);
    let rivals: Vec<Child> =
        (0..6).map(|_| home.command(&["daemon", "--once"]).stdout(Stdio::null()).spawn().unwrap()).collect();
    assert!(rivals.into_iter().all(|mut rival| rival.wait().unwrap().success()));
    assert_eq!(runs(&home), 1);
    for (day, minute) in [(21, 425), (22, 420), (21, 420), (22, 421)] {
        tick(&mut home, day, minute);
    }
    assert_eq!((runs(&home), uses(&home).len()), (2, 2));
}

#[test]
fn a_slot_in_the_hour_that_summer_time_skips_still_fires() {
    let (mut home, name) = scheduled_porch("echo run >> runs", "");
    home.zone = "Europe/Berlin".into();
    set_clock(&mut home, 40, 720);
    home.text(&["skills", "schedule", &name, "--at", "02:15", "--days", "daily"]);
    for (minute, fired) in [(119, 0), (180, 1), (200, 1)] {
        tick(&mut home, 41, minute);
        assert_eq!(runs(&home), fired);
    }
}

#[test]
fn a_late_slot_is_skipped_and_reported_once() {
    let (mut home, _) = scheduled_porch("echo run >> runs", "");
    let reports = tick(&mut home, 22, 451);
    assert_eq!(reports.iter().map(|report| &report["event"]).collect::<Vec<_>>(), ["missed", "missed"]);
    assert!(tick(&mut home, 22, 452).is_empty() && runs(&home) == 0);
    assert!(home.text(&["skills"]).contains("Missed its last slot"));
    use_script(&home, "runner", "echo run >> runs", "grace_minutes = 90");
    assert_eq!(tick(&mut home, 23, 500)[0]["outcome"], "completed");
}

#[test]
fn a_paused_or_retired_skill_does_not_run() {
    let (mut home, name) = scheduled_porch("echo run >> runs", "");
    home.text(&["skills", "pause", &name]);
    assert!(tick(&mut home, 21, 420).is_empty() && tick(&mut home, 22, 600).is_empty());
    home.text(&["skills", "resume", &name]);
    assert_eq!(tick(&mut home, 23, 420).len(), 1);
    home.text(&["skills", "retire", &name]);
    assert!(tick(&mut home, 24, 420).is_empty());
    assert_eq!(runs(&home), 1);
}

#[test]
fn one_daemon_serves_every_user_despite_a_broken_config() {
    let mut home = Home::on_day(0);
    use_script(&home, "runner", "cat >> runs", "");
    for user in ["ana", "bo", "cy"] {
        let skill = home.data_dir().join("users").join(user).join("skills/user/tea");
        fs::create_dir_all(&skill).unwrap();
        fs::write(skill.join("SKILL.md"), "---\nname: tea\ndescription: Boil water.\n---\n").unwrap();
        home.text(&["--user", user, "skills", "schedule", "tea", "--at", "16:00"]);
    }
    fs::write(home.data_dir().join("users/ana/config.toml"), "[runner").unwrap();
    set_clock(&mut home, 0, 960);
    assert!(home.error(&["daemon", "--once"], 1).contains("ana/config.toml"));
    let told = fs::read_to_string(home.path().join("runs")).unwrap();
    assert!(runs(&home) == 2 && told.contains(r#""user":"bo""#) && told.contains(r#""user":"cy""#));
    assert_eq!(home.json(&["--user", "bo", "skills"])[0]["uses"], 1);
    assert!(home.events().is_empty());
}

#[test]
fn a_run_over_its_limit_is_killed_with_all_it_started() {
    let (mut home, _) = scheduled_porch("trap '' TERM; sleep 300 & echo $! > helper; wait", "timeout_seconds = 2");
    assert!(tick(&mut home, 21, 420)[0]["detail"].as_str().unwrap().contains("limit"));
    let run = &uses(&home)[0];
    assert_eq!((&run["outcome"], run["score"].as_f64()), (&json!("failed"), Some(0.0)));
    assert!(!is_running(&await_file(&home.path().join("helper"))));
}

#[test]
fn a_missing_runner_is_reported() {
    let (mut home, _) = scheduled_porch("", "");
    home.write_config("");
    set_clock(&mut home, 21, 420);
    assert!(home.error(&["daemon", "--once"], 0).contains("[runner]"));
    home.write_config("[runner]\ncommand = [\"./no-such-runner\"]");
    assert!(tick(&mut home, 21, 421)[0]["detail"].as_str().unwrap().contains("cannot run ./no-such-runner"));
}

#[test]
fn the_loop_starts_a_slot_as_it_comes_and_sigterm_cancels_the_run() {
    let (mut home, _) = scheduled_porch("echo $$ > runner; exec sleep 300", "");
    home.now = Some(time(21, 419).replace(":59:00", ":59:58"));
    let daemon = home.command(&["daemon"]).stdout(Stdio::null()).spawn().unwrap();
    let runner = await_file(&home.path().join("runner"));
    terminate(daemon);
    assert!(!is_running(&runner));
    assert_eq!(uses(&home)[0]["outcome"], "canceled");
}

#[test]
fn it_mines_at_its_interval_and_idle_it_writes_nothing() {
    let (mut home, _) = scheduled_porch("true", "[patterns]\nmine_interval_hours = 2");
    let mines = |home: &mut Home, minute| {
        set_clock(home, 21, minute);
        home.text(&["daemon", "--once"]).contains("mined")
    };
    assert!(mines(&mut home, 10));
    home.text(&["record", "feed the cat"]);
    assert!(!mines(&mut home, 100) && mines(&mut home, 131));
    assert_eq!(habitude_redb::DataDir::open(home.data_dir()).unwrap().backlog(), Ok(0));
    let before = stamps(&home.data_dir());
    assert!(!mines(&mut home, 400));
    assert_eq!(stamps(&home.data_dir()), before);
}

#[test]
fn a_waiting_daemon_blocks_nobody_and_stops_on_sigterm() {
    let (home, name) = scheduled_porch("true", "");
    let mut daemon = home.command(&["daemon"]).stdout(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(daemon.stdout.take().unwrap()).lines().next().unwrap().unwrap().starts_with("mined"));
    home.text(&["skills", "pause", &name]);
    home.text(&["rebuild"]);
    terminate(daemon);
}

#[test]
fn an_agent_that_the_runner_starts_teaches_nothing() {
    let payload = json!({"session_id": "s", "hook_event_name": "UserPromptSubmit", "prompt": "run the porch skill"});
    let script = format!("echo '{payload}' | '{}' hook", habitude_tests::binary().display());
    let (mut home, _) = scheduled_porch(&script, "");
    let before = home.events().len();
    assert_eq!(tick(&mut home, 21, 420)[0]["outcome"], "completed");
    assert_eq!(home.events().len(), before + 1);
}

#[test]
fn next_names_the_skill_and_follows_its_schedule() {
    let (mut home, name) = porch_habit();
    use_script(&home, "runner", "true", "");
    home.text(&["learn", "approve", &name]);
    set_clock(&mut home, 21, 360);
    let slot = home.json(&["next"])["due"][0].clone();
    assert_eq!((&slot["skill"], &slot["scheduled"]), (&json!(name), &json!(false)));

    home.text(&["skills", "schedule", &name, "--at", "06:15"]);
    let [slot] = home.json(&["next"])["due"].as_array().unwrap().clone().try_into().unwrap();
    assert_eq!((&slot["scheduled"], &slot["schedule"]["start"]), (&json!(true), &json!("06:15")));
    assert_eq!((&slot["steps"][0]["wording"], &slot["steps"][0]["action"]["light"]), (&json!(PORCH), &json!("porch")));
    tick(&mut home, 21, 375);
    for (day, missed) in [(21, 0), (22, 1)] {
        set_clock(&mut home, day, 720);
        assert_eq!(home.json(&["next"])["missed"].as_array().unwrap().len(), missed);
    }
}

#[test]
fn a_failed_run_is_a_problem_and_a_trial_run_leaves_no_trace() {
    let (mut home, name) = scheduled_porch("exit 3", "");
    assert!(home.error(&["skills", "run", &name], 1).contains("exit status: 3"));
    assert_eq!(home.json(&["status"])["problems"], json!([]));
    tick(&mut home, 21, 421);
    assert!(home.json(&["status"])["problems"][0].as_str().unwrap().contains(&name));

    fs::write(home.path().join("runner.sh"), "echo run >> runs").unwrap();
    home.write_config("[runner]\ncommand = ['sh', '~/runner.sh']");
    assert_eq!(home.json(&["skills", "run", &name])["outcome"], "completed");
    assert_eq!((runs(&home), uses(&home).len()), (1, 1));
    home.write_config("");
    assert!(home.error(&["skills", "run", &name], 1).contains("data/config.toml"));
}

#[test]
fn a_forgotten_habit_is_not_started_or_shown_though_its_category_lives_on() {
    let mut home = Home::on_day(21);
    let at_home = |day, minute, text| json!({"timestamp": time(day, minute), "description": text, "category": "home"});
    home.ingest(
        &(0..21).map(|day| at_home(day, 420, PORCH)).chain([at_home(3, 900, "order a doormat")]).collect::<Vec<_>>(),
    );
    use_script(&home, "runner", "echo run >> runs", "");
    let [name] = home.proposals().try_into().unwrap();
    let id = home.json(&["learn", "approve", &name, "--schedule"])["pattern"].as_str().unwrap().to_owned();
    assert!(home.text(&["forget", "--pattern", &id, "--yes"]).contains("has no schedule now"));
    assert_eq!((home.text(&["context"]), home.patterns()), (String::new(), vec![]));
    assert_eq!(home.json(&["skills"])[0]["steps"], json!([]));
    tick(&mut home, 21, 421);
    assert_eq!(runs(&home), 0);
}

#[test]
fn denying_a_scheduled_habit_says_that_its_skill_goes_on() {
    let (home, name) = scheduled_porch("true", "");
    let id = home.patterns()[0]["id"].as_str().unwrap().to_owned();
    let said = home.text(&["deny", &id]).replace('\n', " ");
    assert!(said.contains("still scheduled") && said.contains(&name), "{said}");
}

#[test]
fn an_interrupted_run_is_reported_once_and_not_while_it_runs() {
    let (mut home, name) = scheduled_porch("echo run >> runs; echo $$ > runner; exec sleep 300", "");
    set_clock(&mut home, 21, 420);
    let mut daemon = home.command(&["daemon"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let runner = await_file(&home.path().join("runner"));
    assert!(tick(&mut home, 21, 421).is_empty());
    assert_eq!(home.json(&["status"])["problems"], json!([]));

    daemon.kill().and_then(|()| daemon.wait()).unwrap();
    assert!(Command::new("sh").args(["-c", "kill $0", &runner]).status().unwrap().success());
    let problems = home.json(&["status"])["problems"].take();
    assert!(problems[0].as_str().unwrap().contains(&format!("{name} was interrupted")), "{problems}");
    let [report] = tick(&mut home, 21, 422).try_into().unwrap();
    assert_eq!([&report["skill"], &report["outcome"]], [&json!(name), &json!("canceled")]);
    assert!(tick(&mut home, 21, 423).is_empty() && runs(&home) == 1);
    assert_eq!(home.json(&["status"])["problems"], problems);
}

#[test]
fn a_run_that_ended_just_before_a_power_cut_is_not_reported() {
    let (mut home, _) = scheduled_porch("cp -r data/running kept", "");
    assert_eq!(tick(&mut home, 21, 420)[0]["outcome"], "completed");
    let running = home.data_dir().join("running");
    fs::rename(home.path().join("kept"), &running).unwrap();
    assert_eq!(fs::read_dir(&running).unwrap().count(), 1);
    assert!(tick(&mut home, 21, 421).is_empty());
    assert_eq!(fs::read_dir(&running).unwrap().count(), 0);
}
