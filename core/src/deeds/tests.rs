//! Generated people and their agents, through both folds.

use std::{format, string::String, vec, vec::Vec};

use fastrand::Rng;

use super::*;
use crate::{Actor, Event, EventKey, EventKind, Moment, Outcome, Settings, Timestamp, UtcOffset};

#[derive(Default)]
struct Log {
    events: Vec<Event>,
    sessions: i64,
    project: &'static str,
}

impl Log {
    fn now(&self) -> Moment {
        Moment::new(Timestamp::from_millis(1_771_232_400_000), UtcOffset::UTC).plus_minutes(self.sessions * 300)
    }

    /// One session. A deed is a line, `!line` if it failed, `edit`, or `tool NAME`.
    fn ask(&mut self, request: &str, deeds: &[&str]) {
        self.sessions += 1;
        let call = |deed: &&str| {
            let mut call = match (*deed, deed.strip_prefix("tool ")) {
                ("edit", _) => Event::new(EventKind::Tool, "Edit"),
                (_, Some(name)) => Event::new(EventKind::Tool, name),
                (line, _) => Event::new(EventKind::Command, line.trim_start_matches('!')),
            };
            call.outcome = Some(if deed.starts_with('!') { Outcome::Failed } else { Outcome::Completed });
            Event { actor: Actor::Agent, ..call }
        };
        for event in [Event::new(EventKind::Message, request)].into_iter().chain(deeds.iter().map(call)) {
            let (session, project) = (Some(format!("{}", self.sessions)), Some(self.project.into()));
            self.events.push(Event { session, project, ..event.at(self.now()) });
        }
    }

    /// Requests about anything, each answered with `deeds`.
    fn chat(&mut self, count: usize, random: &mut Rng, deeds: &[&str]) {
        for _ in 0..count {
            self.ask(&sentence(random), deeds);
        }
    }

    fn procedures(&self) -> Vec<Procedure> {
        let (mut episodes, settings) = (Episodes::default(), Settings::default());
        for (position, event) in (0..).zip(&self.events) {
            episodes.observe(EventKey { instant: event.time.unwrap().instant, position }, event, &settings.tools);
        }
        episodes
            .procedures(self.now(), &settings, &mut |key| Ok(self.events.get(key.position as usize).cloned()))
            .unwrap()
    }

    /// Each procedure as `project: step; step`, sorted.
    fn told(&self) -> Vec<String> {
        let tell = |found: &Procedure| {
            let steps: Vec<&str> = found.steps.iter().map(|step| step.command().unwrap_or(&step.name)).collect();
            format!("{}: {}", found.project.as_deref().unwrap_or("any"), steps.join("; "))
        };
        let mut told: Vec<String> = self.procedures().iter().map(tell).collect();
        told.sort();
        told
    }

    fn pitfalls(&self) -> Vec<String> {
        let mut pitfalls = Pitfalls::default();
        self.events.iter().for_each(|event| pitfalls.observe(event, &Settings::default().tools));
        pitfalls.standing(self.now()).map(|pitfall| format!("{} > {}", pitfall.failing, pitfall.working)).collect()
    }
}

fn sentence(random: &mut Rng) -> String {
    let words: Vec<&str> = "parser header cache login button query token theme modal route schema widget cursor badge \
        footer locale socket ledger avatar gallery"
        .split(' ')
        .collect();
    (0..random.usize(2..9)).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ")
}

#[test]
fn looking_around_failed_tries_and_what_follows_any_request_are_no_steps() {
    let (mut log, mut random) = (Log { project: "shop", ..Log::default() }, Rng::with_seed(1));
    for round in 0..8 {
        log.chat(3, &mut random, &["cat a", "make notify"]);
        let upload = format!("scp site-{round}.tgz web:");
        log.ask(
            "deploy the site",
            &["git status", "!yarn build", "make site | tail", &upload, "tool mcp__chat__post", "make notify"],
        );
    }
    assert_eq!(log.told(), ["shop: make site; scp <path> web:; mcp__chat__post"]);
}

#[test]
fn shared_deeds_join_wordings_and_a_further_word_parts_them() {
    let (mut log, mut random) = (Log { project: "shop", ..Log::default() }, Rng::with_seed(2));
    let shipping = ["make fmt", "git push", "gh pr create --draft"];
    for round in 0..10 {
        log.chat(2, &mut random, &["ls"]);
        log.ask("commit this", &["git add -A", "git commit"]);
        log.ask("commit and tag", &["git add -A", "git commit", "git tag latest"]);
        log.ask(if round % 5 == 0 { "ship it" } else { "open a draft PR" }, &shipping);
    }
    let expected = ["git add -A; git commit", "git add -A; git commit; git tag latest", &shipping.join("; ")];
    assert_eq!(log.told(), expected.map(|steps| format!("shop: {steps}")));
    let shipped = log.procedures().into_iter().find(|found| found.steps[0].name == "make fmt").unwrap();
    assert_eq!(shipped.wordings, ["open a draft PR", "ship it"]);
}

#[test]
fn a_procedure_belongs_to_its_project_unless_several_share_it() {
    let mut log = Log::default();
    for _ in 0..6 {
        for (project, tests) in
            [("/src/a", "cargo test"), ("/src/a/.worktrees/x", "cargo test"), ("/src/b", "go test ./...")]
        {
            log.project = project;
            log.ask("run the tests", &[tests]);
            log.ask("sync with upstream", &["git fetch upstream", "git rebase upstream/main"]);
        }
    }
    assert_eq!(
        log.told(),
        ["/src/a: cargo test", "/src/b: go test ./...", "any: git fetch upstream; git rebase upstream/main"]
    );
}

#[test]
fn a_reply_is_never_the_request() {
    let mut log = Log { project: "shop", ..Log::default() };
    for reply in ["yes", "ok, let's go", "approved", "go ahead"].repeat(5) {
        log.ask(reply, &["make all", "make install"]);
    }
    assert_eq!(log.told(), [""; 0]);
}

#[test]
fn deeds_that_ignore_the_request_seldom_make_a_procedure() {
    let lines = ["make test", "make lint", "git commit", "git push", "npm ci", "edit", "ls", "!make test"];
    let is_misled = |seed: &u64| {
        let (mut log, mut random) = (Log { project: "shop", ..Log::default() }, Rng::with_seed(*seed));
        for _ in 0..200 {
            let deeds: Vec<&str> = (0..random.usize(..5)).map(|_| lines[random.usize(..lines.len())]).collect();
            log.chat(1, &mut random, &deeds);
        }
        !log.told().is_empty()
    };
    assert!((0..40).filter(is_misled).count() <= 2);
}

fn pitfalls_of(sessions: &[&[&str]]) -> Vec<String> {
    let mut log = Log { project: "shop", ..Log::default() };
    sessions.iter().cycle().take(6).for_each(|deeds| log.ask("go on", deeds));
    log.pitfalls()
}

#[test]
fn another_program_wrapper_folder_or_option_is_a_remedy() {
    for (sessions, expected) in [
        (vec![&["!npm test", "ls", "pnpm test"][..]], "npm test > pnpm test"),
        (
            vec![&["!wrap bun run a", "wrap git add .", "bun run a"], &["!wrap bun run b", "bun run b | tail"]],
            "wrap bun run … > bun run …",
        ),
        (vec![&["!python a.py", "python3 a.py"], &["!python b.py", "python3 b.py"]], "python … > python3 …"),
        (vec![&["!npm test", "cd web && npm test"]], "npm test > cd web && npm test"),
        (vec![&["!pip install six", "pip install --user six"]], "pip install six > pip install --user six"),
    ] {
        assert_eq!(pitfalls_of(&sessions), [expected]);
    }
}

#[test]
fn a_test_that_fails_until_the_code_is_fixed_is_no_pitfall() {
    for sessions in [
        &[&["!npm test", "edit", "npm test"][..]][..],
        &[&["!pytest", "edit", "uv run pytest"]],
        &[&["!go test ./...", "go test -v ./... | tail"]],
        &[&["!npm run lint", "npm run lint:fix"]],
        &[&["!npm test", "npx jest test"], &["npm test"]],
        &[&["!git push", "git pull"]],
    ] {
        assert_eq!(pitfalls_of(sessions), [""; 0], "{sessions:?}");
    }
}

#[test]
fn both_folds_stay_small_and_take_any_line() {
    const PIECES: [&str; 20] = [
        "git ", "a", " ", "|", "&&", "\n", "<<", "E", "'", "\"", "$(", ")", "\\", "é", "cd ", "-x ", "#", ">", "=", "`",
    ];
    let (mut log, mut random) = (Log { project: "shop", ..Log::default() }, Rng::with_seed(3));
    for _ in 0..3000 {
        let line = |_| {
            format!(
                "{}make {}",
                ["", "!"][random.usize(..2)],
                (0..12).map(|_| PIECES[random.usize(..PIECES.len())]).collect::<String>()
            )
        };
        let lines: Vec<String> = (0..6).map(line).collect();
        template::of_lines(&lines);
        log.ask(&sentence(&mut random), &lines.iter().map(String::as_str).collect::<Vec<_>>());
    }
    let (mut folds, tools) = ((Episodes::default(), Pitfalls::default()), Settings::default().tools);
    for event in &log.events {
        folds.0.observe(EventKey::default(), event, &tools);
        folds.1.observe(event, &tools);
    }
    assert!(postcard::to_allocvec(&folds).unwrap().len() < 256 * 1024);
}
