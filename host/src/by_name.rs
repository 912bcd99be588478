//! Every call by its name, with JSON in and out.

use std::{collections::BTreeMap, ops::ControlFlow, path::PathBuf};

use habitude_core::{Approval, Layout, Outcome, Selection, Times, conversation::LearnedContext};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json, value::to_raw_value};

use crate::{
    Answer, Error, ErrorKind, Habitude, ImportOptions, Result, Stop, event_json::quoted,
    import::home_assistant::acts_among,
};

/// Declares the calls, each with its arguments. An argument that is an `Option` may be left out.
macro_rules! calls {
    ($this:ident; $($name:literal ($($argument:ident: $type:ty),*) => $body:expr,)+) => {
        fn named(name: &str) -> Option<fn(&mut Habitude, Value) -> Result<String>> {
            Some(match name {
                $($name => |$this, arguments| {
                    #[derive(Deserialize)]
                    #[serde(deny_unknown_fields)]
                    struct Arguments {
                        $($argument: $type),*
                    }
                    let Arguments { $($argument),* } = serde_json::from_value(arguments).map_err(bad_arguments)?;
                    let _ = &$this;
                    $body
                },)+
                _ => return None,
            })
        }
    };
}

impl Habitude {
    /// Makes a call by its `name`, for bindings and servers. `arguments` is a JSON object, or empty, and the
    /// answer is one too: the JSON of the typed call, with a list wrapped as in `{"patterns": [...]}`.
    ///
    /// Every call takes `user`, and reads that user's config afresh. An unknown name is
    /// [`NotFound`](ErrorKind::NotFound), and an unknown or mistyped argument [`BadInput`](ErrorKind::BadInput).
    /// Nothing is asked or withheld: a server that takes calls from a language model must choose which to pass on.
    ///
    /// | Name | Arguments; those in bold are required |
    /// |---|---|
    /// | `record` | An event's fields |
    /// | `ingest` | **`files`**, `format`, `dry_run`, `columns`, `date_order`, `author` |
    /// | `ingest_events` | **`events`**: a list |
    /// | `home_assistant_acts` | **`states`**: rows of a recorder. It stores nothing, and gives the `events` that they amount to |
    /// | `patterns` | `id`, `all` |
    /// | `confirm`, `deny`, `propose` | **`id`** |
    /// | `jobs` | `id` |
    /// | `correct_job` | **`action`**: `split` with `id` and `wording`, `join` with `id` and `other`, `rename` with `id` and `name`, or `undo` with `number` |
    /// | `context`, `inject` | `project`, `budget`, `for`, and for `inject` the **`prompt`** that gets the block |
    /// | `add_preference` | **`text`**, `project` |
    /// | `reword_preference`, `remove_preference` | **`id`**, and for `reword_preference` **`text`** |
    /// | `write_rules` | **`file`**, `project` |
    /// | `review` | `action` (`list`, `view` or `dismiss`), `name` |
    /// | `approve` | **`name`**, `new_name`, `schedule`, `accept_risk`, `at`, `days`, `when` |
    /// | `skills` | `query` |
    /// | `schedule` | **`name`**, `at` (a list of times of day), `days`, `when`, `accept_risk` |
    /// | `undismiss`, `pause`, `resume`, `unschedule`, `retire`, `reinstate`, `run`, `automations` | **`name`** |
    /// | `install` | **`name`**, **`to`**, `nested` |
    /// | `poll` | `run_skills` |
    /// | `finish_run` | **`id`**, **`outcome`** (`completed`, `failed` or `canceled`), `detail` |
    /// | `forget` | `text`, `since`, `before`, `project`, `pattern`, `keep_preferences` |
    /// | `pause_recording` | `length`, such as `2h`, or `session` |
    /// | `status` | `check` |
    /// | `backup`, `restore` | **`file`**, and for `backup` `force` |
    /// | `signals` | **`text`**, `previous_assistant` |
    /// | `backtest` | **`events`**: a list |
    /// | `demo` | `seed` |
    /// | `next`, `icalendar` | `days`, which `icalendar` requires |
    /// | `profile`, `preferences`, `events`, `plan`, `tick`, `repair`, `rebuild`, `clear_problems`, `resume_recording`, `redact_stored`, `model_fetch`, `model_verify`, `rest` | |
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// let mut habitude = habitude_host::Habitude::open(&folder)?;
    /// assert_eq!(habitude.call("record", r#"{"id": "1", "description": "water the plants"}"#)?, r#"{"id":"1"}"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn call(&mut self, name: &str, arguments: &str) -> Result<String> {
        // An event's keys are read loosely, and unknown ones ignored.
        if name == "record" {
            return self.for_user(None, |this| json(this.record_json(arguments)?));
        }
        let unknown = || Error::new(ErrorKind::NotFound, format!("there is no call {}", quoted(name)));
        let call = named(name).ok_or_else(unknown)?;
        let mut fields = read_arguments(arguments)?;
        let user = fields.remove("user").map(String::deserialize).transpose();
        let user = user.map_err(|cause| Error::bad_input(cause).context("user"))?;
        self.for_user(user.as_deref().filter(|user| !user.is_empty()), |this| call(this, fields.into()))
    }
}

type Text = Option<String>;
type Flag = Option<bool>;
type List = Option<Vec<String>>;

calls! { this;
    "ingest"(files: Vec<PathBuf>, format: Text, dry_run: Flag, columns: List, date_order: Text, author: Text) => {
        let options = ImportOptions {
            format: format.as_deref().map(str::parse).transpose()?,
            dry_run: dry_run == Some(true),
            columns: columns.iter().flatten().map(|column| column.parse()).collect::<Result<_>>()?,
            date_order: date_order.as_deref().map(str::parse).transpose()?,
            author,
        };
        json(this.ingest(&files, &options)?)
    },
    "ingest_events"(events: Vec<Value>) => json(this.ingest_events(&events)?),
    "home_assistant_acts"(states: Vec<Value>) => listed("events", acts_among(&states, &this.session.zone)?),
    "events"() => events(this),
    "patterns"(id: Text, all: Flag) => match id {
        Some(id) => listed("patterns", [this.explain(&id)?]),
        None if all == Some(true) => listed("patterns", this.all_patterns()?),
        None => listed("patterns", this.patterns()?),
    },
    "confirm"(id: String) => json(this.confirm(&id)?),
    "deny"(id: String) => json(this.deny(&id)?),
    "jobs"(id: Text) => json(this.jobs(id.as_deref())?),
    "correct_job"(action: String, id: Text, wording: Text, other: Text, name: Text, number: Option<u32>) => {
        json(match (action.as_str(), id, wording, other, name, number) {
            ("split", Some(id), Some(wording), None, None, None) => this.split_job(&id, &wording),
            ("join", Some(id), None, Some(other), None, None) => this.join_jobs(&id, &other),
            ("rename", Some(id), None, None, Some(name), None) => this.rename_job(&id, &name),
            ("undo", None, None, None, None, Some(number)) => this.undo_correction(number),
            _ => Err(Error::bad_input(
                "the action is split with an id and a wording, join with an id and other, rename with an id and a name, \
                 or undo with a number",
            )),
        }?)
    },
    "profile"() => json(this.profile()?),
    "context"(project: Text, budget: Option<usize>, r#for: Text) => json(context(this, project, budget, r#for)?),
    "inject"(prompt: String, project: Text, budget: Option<usize>, r#for: Text) => {
        listed("text", context(this, project, budget, r#for)?.inject(&prompt))
    },
    "preferences"() => listed("patterns", this.preferences()?),
    "add_preference"(text: String, project: Text) => json(this.add_preference(&text, project.as_deref())?),
    "reword_preference"(id: String, text: String) => json(this.reword_preference(&id, &text)?),
    "remove_preference"(id: String) => json(this.remove_preference(&id)?),
    "write_rules"(file: PathBuf, project: Text) => json(this.write_rules(&file, project.as_deref())?),
    "next"(days: Option<u16>) => match days {
        Some(days) => json(this.agenda(days)?),
        None => json(this.forecast()?),
    },
    "icalendar"(days: u16) => listed("text", this.icalendar(days)?),
    "review"(action: Text, name: Text) => match (action.as_deref(), name) {
        (None | Some("list"), None) => json(this.learn()?),
        (None | Some("view"), Some(name)) => json(this.view(&name)?),
        (Some("dismiss"), Some(name)) => json(this.dismiss(&name)?),
        _ => Err(Error::bad_input("the action is list, or view or dismiss with a name; approving is a tool of its own")),
    },
    "plan"() => this.plan(&Stop::new()?).and_then(done),
    "approve"(name: String, new_name: Text, schedule: Flag, accept_risk: Flag, at: List, days: Text, when: Text) => {
        let mut approval = Approval::default();
        (approval.name, approval.times, approval.schedule) = (new_name, times(at, days, when)?, schedule == Some(true));
        approval.accept_risk = accept_risk == Some(true);
        json(this.approve(&name, &approval)?)
    },
    "undismiss"(name: String) => json(this.undismiss(&name)?),
    "propose"(id: String) => json(this.propose(&id)?),
    "skills"(query: Text) => listed("skills", this.skills(query.as_deref())?),
    "schedule"(name: String, at: List, days: Text, when: Text, accept_risk: Flag) => {
        let times = times(at, days, when)?;
        if accept_risk == Some(true) {
            this.accept_risk(&name)?;
        }
        json(this.schedule(&name, &times)?)
    },
    "pause"(name: String) => json(this.pause(&name)?),
    "resume"(name: String) => json(this.resume(&name)?),
    "unschedule"(name: String) => json(this.unschedule(&name)?),
    "retire"(name: String) => json(this.retire(&name)?),
    "reinstate"(name: String) => json(this.reinstate(&name)?),
    "run"(name: String) => json(this.try_skill(&name, &Stop::new()?)?),
    "install"(name: String, to: PathBuf, nested: Flag) => {
        json(this.install(&name, &to, if nested == Some(true) { Layout::Nested } else { Layout::Flat })?)
    },
    "automations"(name: String) => json(this.automations(&name)?),
    "poll"(run_skills: Flag) => json(this.poll(run_skills == Some(true))?),
    "finish_run"(id: u64, outcome: String, detail: Text) => {
        let outcome = Outcome::from_name(&outcome);
        let outcome = outcome.ok_or_else(|| Error::bad_input("the outcome is completed, failed or canceled"))?;
        this.finish_run(id, outcome, detail.as_deref()).and_then(done)
    },
    "tick"() => json(this.tick(&Stop::new()?)),
    "forget"(text: Text, since: Text, before: Text, project: Text, pattern: Text, keep_preferences: Flag) => {
        let instant = |time: Text, name| {
            time.map(|time| this.parse_time(&time).map(|time| time.instant).map_err(|error| error.context(name)))
        };
        let mut selection = Selection::default();
        selection.since = instant(since, "since").transpose()?;
        selection.before = instant(before, "before").transpose()?;
        (selection.text, selection.project, selection.pattern) = (text, project, pattern);
        selection.keep_preferences = keep_preferences == Some(true);
        json(this.forget(&selection)?)
    },
    "redact_stored"() => json(this.redact_stored()?),
    "pause_recording"(length: Text, session: Text) => match session {
        Some(session) => json(this.pause_session(&session)?),
        None => json(this.pause_recording(length.as_deref().map(crate::time::length).transpose()?)?),
    },
    "resume_recording"() => json(this.resume_recording()?),
    "status"(check: Flag) => json(this.status(check == Some(true))?),
    "clear_problems"() => this.clear_problems().and_then(done),
    "backup"(file: PathBuf, force: Flag) => json(this.backup(&file, force == Some(true))?),
    "restore"(file: PathBuf) => json(this.restore(&file)?),
    "repair"() => json(this.repair()?),
    "rebuild"() => json(this.rebuild()?),
    "signals"(text: String, previous_assistant: Text) => json(this.signal(&text, previous_assistant.as_deref())?),
    "backtest"(events: Vec<Value>) => {
        let mut backtest = this.backtest()?;
        listed("trials", events.iter().map(|event| backtest.replay(&event.to_string())).collect::<Result<Vec<_>>>()?)
    },
    "demo"(seed: Option<u64>) => json(this.load_demo(seed.unwrap_or(1))?),
    "model_fetch"() => {
        this.session.options.model_dir.fetch(|_| ())?;
        this.rest();
        json(this.session.options.model_dir.verify()?)
    },
    "model_verify"() => json(this.session.options.model_dir.verify()?),
    "rest"() => {
        this.rest();
        done(())
    },
}

/// The members of a JSON object that aren't null. No text at all is an empty object.
pub(crate) fn read_arguments(text: &str) -> Result<Map<String, Value>> {
    let given = if text.trim().is_empty() { Ok(None) } else { serde_json::from_str(text) };
    let mut fields: Map<String, Value> = given.map_err(bad_arguments)?.unwrap_or_default();
    fields.retain(|_, value| !value.is_null());
    Ok(fields)
}

fn bad_arguments(cause: serde_json::Error) -> Error {
    Error::bad_input(cause).context("the arguments")
}

/// Straight to text: a tree of a thousand patterns would take megabytes.
pub(crate) fn json(answer: impl Serialize) -> Result<String> {
    serde_json::to_string(&answer).map_err(Error::other)
}

fn listed(key: &str, list: impl Serialize) -> Result<String> {
    json(BTreeMap::from([(key, list)]))
}

fn done((): ()) -> Result<String> {
    json(json!({}))
}

fn context(
    habitude: &mut Habitude,
    project: Text,
    budget: Option<usize>,
    request: Text,
) -> Result<Answer<LearnedContext>> {
    match request {
        Some(request) => habitude.context_for(&request, project.as_deref(), budget),
        None => habitude.context(project.as_deref(), budget),
    }
}

fn events(habitude: &mut Habitude) -> Result<String> {
    let mut events = Vec::new();
    habitude.events(|event| {
        events.push(to_raw_value(&event));
        ControlFlow::Continue(())
    })?;
    listed("events", events.into_iter().collect::<Result<Vec<_>, _>>().map_err(Error::other)?)
}

fn times(at: List, days: Text, when: Text) -> Result<Times> {
    let mut times = Times::default();
    times.at = at.iter().flatten().map(|at| at.parse()).collect::<Result<_, _>>()?;
    times.days = days.as_deref().map(str::parse).transpose()?;
    times.when = when.as_deref().map(str::parse).transpose()?;
    Ok(times)
}
