//! What the end-to-end tests share: the built binary, a scratch home for it, and the model.

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::OnceLock,
    thread,
};

use jiff::{ToSpan, civil};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Day 0 of [`time`]: a Monday, six weeks before Europe's clocks change.
pub const START: civil::Date = civil::date(2026, 2, 16);

/// The local time `minute` minutes into day `day`, written as a `timestamp`.
pub fn time(day: i64, minute: i64) -> String {
    (START.at(0, 0, 0, 0) + day.days() + minute.minutes()).to_string()
}

/// A `task` event.
pub fn task(day: i64, minute: i64, text: &str) -> Value {
    json!({"timestamp": time(day, minute), "description": text})
}

/// The workspace's folder.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The `habitude` binary: `HABITUDE_BIN`, or the one that cargo built beside this test.
pub fn binary() -> &'static Path {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    BINARY.get_or_init(|| {
        let built = || env::current_exe().unwrap().ancestors().nth(2).unwrap().join("habitude");
        let path = env::var_os("HABITUDE_BIN").map_or_else(built, PathBuf::from);
        assert!(path.exists(), "{} is not built; run `cargo test --release --workspace`", path.display());
        path
    })
}

/// Says that a test is skipped for want of `what`, or fails if the variable `required_by` is set.
pub fn skip(what: &str, required_by: &str) {
    assert!(env::var_os(required_by).is_none(), "{required_by} is set, but {what} is missing");
    // Written directly, since the test runner hides what a passing test prints.
    let _ = writeln!(std::io::stderr(), "skipped: {what} is missing");
}

/// The model's folder; `None` skips the test, unless `HABITUDE_REQUIRE_MODEL` is set.
pub fn model_dir() -> Option<PathBuf> {
    let dir = habitude_onnx::default_model_dir().filter(|dir| dir.join("vocab.txt").exists());
    if dir.is_none() {
        skip("the model (`cargo run --release -- model fetch`)", "HABITUDE_REQUIRE_MODEL");
    }
    dir
}

/// Whether `program` is installed; false skips the test, unless `HABITUDE_REQUIRE_TOOLS` is set.
pub fn has_tool(program: &str) -> bool {
    let found = env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(program).exists());
    if !found {
        skip(program, "HABITUDE_REQUIRE_TOOLS");
    }
    found
}

/// Checks a skill's folder with the format's reference validator.
pub fn assert_valid_skill(folder: &Path) {
    if has_tool("agentskills") {
        let checked = Command::new("agentskills").arg("validate").arg(folder).output().unwrap();
        let document = fs::read_to_string(folder.join("SKILL.md")).unwrap_or_default();
        assert!(checked.status.success(), "{}\n{document}", String::from_utf8_lossy(&checked.stderr));
    }
}

/// A scratch home folder in which the binary runs, in UTC and with no model unless one is given.
pub struct Home {
    folder: TempDir,
    /// Passed as `--now`, when set.
    pub now: Option<String>,
    /// Passed as `TZ`.
    pub zone: String,
    /// Passed as `HABITUDE_MODEL_DIR`.
    pub model: PathBuf,
}

impl Default for Home {
    fn default() -> Self {
        let folder = TempDir::new().unwrap();
        Self { model: folder.path().join("no-model"), folder, now: None, zone: "UTC".into() }
    }
}

impl Home {
    /// A home whose clock stands at the start of `day`.
    pub fn on_day(day: i64) -> Self {
        Self { now: Some(time(day, 0)), ..Self::default() }
    }

    /// The same home on the sentence model; `None` if the test is to be skipped.
    pub fn with_model(self) -> Option<Self> {
        Some(Self { model: model_dir()?, ..self })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn data_dir(&self) -> PathBuf {
        self.path().join("data")
    }

    pub fn write_config(&self, text: &str) {
        fs::create_dir_all(self.data_dir()).unwrap();
        fs::write(self.data_dir().join("config.toml"), text).unwrap();
    }

    /// Any program, confined to this home.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).env("HOME", self.path()).env("TZ", &self.zone);
        command.env("HABITUDE_DATA_DIR", self.data_dir()).env("HABITUDE_MODEL_DIR", &self.model);
        for inherited in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(inherited);
        }
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(binary());
        command.args(self.now.iter().flat_map(|now| ["--now", now])).args(args);
        command
    }

    /// Runs with `input` on standard input, however it ends.
    pub fn feed(&self, args: &[&str], input: impl AsRef<[u8]>) -> Output {
        let mut child =
            self.command(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        })
    }

    /// Standard output of a run that must succeed.
    pub fn text(&self, args: &[&str]) -> String {
        succeeded(args, self.feed(args, ""))
    }

    /// Standard error of a run that must end with `status`.
    pub fn error(&self, args: &[&str], status: i32) -> String {
        let output = self.feed(args, "");
        let error = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(status), "{args:?}: {error}");
        error
    }

    /// What a run that must succeed prints with `--json`.
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[&["--json"], args].concat())).unwrap()
    }

    /// The JSON lines that a run prints when it is fed `rows`.
    pub fn json_lines(&self, args: &[&str], rows: &[Value]) -> Vec<Value> {
        let input: String = rows.iter().map(|row| format!("{row}\n")).collect();
        let printed = succeeded(args, self.feed(&[&["--json"], args].concat(), input));
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Imports `events`, and returns the counts.
    pub fn ingest(&self, events: &[Value]) -> Value {
        self.json_lines(&["ingest", "-"], events).remove(0)
    }

    pub fn events(&self) -> Vec<Value> {
        self.json_lines(&["events"], &[])
    }

    pub fn patterns(&self) -> Vec<Value> {
        self.json(&["patterns"]).as_array().unwrap().clone()
    }

    /// The names that `learn` proposes.
    pub fn proposals(&self) -> Vec<String> {
        let review = self.json(&["learn"]);
        review["proposals"]
            .as_array()
            .unwrap()
            .iter()
            .map(|proposal| proposal["name"].as_str().unwrap().to_owned())
            .collect()
    }
}

fn succeeded(args: &[&str], output: Output) -> String {
    assert!(
        output.status.success(),
        "{args:?} ended with {}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
