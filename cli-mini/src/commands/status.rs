//! `habitude status`: counts, sizes and health. It never loads the model.

use anyhow::Result;
use habitude_core::{
    embed::{Embedder, Lexical},
    store::{Shelf, SkillShelves},
};
use habitude_redb::{Checkup, DataDir, Sizes};
use indicatif::HumanBytes;
use serde_json::{Value, json};

use super::model;
use crate::{
    output::{self, AlreadyReported, counted, paragraph},
    session::{self, Session},
};

#[derive(clap::Args)]
pub struct Args {
    /// Also read all of the store and the model, and exit with 1 if either is damaged
    #[arg(long)]
    check: bool,
    /// Empty the list of problems after showing it
    #[arg(long)]
    clear_problems: bool,
}

struct Status {
    /// `None` if the store can't be read.
    counts: Option<Counts>,
    embedder: &'static str,
    sizes: Sizes,
    users: Vec<String>,
    problems: Vec<String>,
    /// `None` without `--check`.
    checkup: Option<Checkup>,
    /// What makes the command fail.
    errors: Vec<String>,
}

struct Counts {
    events: u64,
    backlog: u64,
    proposed_skills: usize,
    user_skills: usize,
    learned: usize,
    learned_confidently: usize,
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    let mut store = DataDir::open(session.folder())?;
    let status = gather(&mut store, session, args.check)?;
    if session.json {
        output::print_json(&to_json(&status, session))?;
    } else {
        print(&status, session)?;
    }
    status.errors.iter().for_each(output::warn);
    if !status.errors.is_empty() {
        return Err(AlreadyReported.into());
    }
    if args.clear_problems {
        store.clear_problems()?;
    }
    Ok(())
}

/// Goes on past a damaged store or model, since that is when the rest is wanted most.
fn gather(store: &mut DataDir, session: &Session, check: bool) -> Result<Status> {
    let mut errors = Vec::new();
    // First, because a read may write to the store, and a damaged one should stay as it is.
    let checkup = check.then(|| store.check()).transpose()?;
    let mut counts = None;
    if checkup.as_ref().is_some_and(|checkup| !checkup.damage.is_empty()) {
        errors.push("the store is damaged; run `habitude repair` to save what is readable".into());
    } else {
        counts = count(session).map_err(|error| errors.push(format!("{error:#}"))).ok();
    }
    let (embedder, model_error) = embedder(check);
    errors.extend(model_error.map(|error| format!("{error:#}")));
    let problems = if counts.is_some() { store.problems()? } else { Vec::new() };
    let users = DataDir::users(&session.root)?;
    Ok(Status { counts, embedder, sizes: store.sizes(), users, problems, checkup, errors })
}

fn count(session: &Session) -> Result<Counts> {
    let mut engine = session.engine_without_model()?;
    let stats = engine.stats(session.now())?;
    Ok(Counts {
        events: engine.event_count()?,
        backlog: engine.store().backlog()?,
        proposed_skills: engine.store().skill_names(Shelf::Proposed)?.len(),
        user_skills: engine.store().skill_names(Shelf::User)?.len(),
        learned: stats.total_patterns,
        learned_confidently: stats.high_confidence_patterns,
    })
}

/// The name of the embedder that serves, and what is wrong with the model.
fn embedder(check: bool) -> (&'static str, Option<anyhow::Error>) {
    match session::embedder().map(|embedder| embedder.info().name) {
        Ok(name) if check && !is_lexical(name) => (name, verify_model().err()),
        Ok(name) => (name, None),
        // A damaged model is never replaced by the lexical embedder.
        Err(error) => ("minilm", Some(error)),
    }
}

fn is_lexical(embedder: &str) -> bool {
    embedder == Lexical.info().name
}

fn verify_model() -> Result<()> {
    #[cfg(feature = "onnx")]
    if let Some(model) = habitude_onnx::MiniLm::open(&model::folder()?)? {
        model.verify()?;
    }
    Ok(())
}

fn to_json(status: &Status, session: &Session) -> Value {
    let Status { counts, embedder, sizes, users, problems, checkup, errors } = status;
    let counts = counts.as_ref();
    json!({
        "events": counts.map(|counts| counts.events),
        "embedder": embedder,
        "ok": errors.is_empty(),
        "version": env!("CARGO_PKG_VERSION"),
        "enabled": session.config.settings.enabled,
        "data_dir": session.folder().to_string_lossy(),
        "model_dir": model::folder().ok().map(|folder| folder.to_string_lossy().into_owned()),
        "backlog": counts.map(|counts| counts.backlog),
        "skills": counts.map(|counts| json!({"proposed": counts.proposed_skills, "user": counts.user_skills})),
        "conversation": counts.map(|counts| {
            json!({"total_patterns": counts.learned, "high_confidence_patterns": counts.learned_confidently})
        }),
        "bytes": {
            "store": sizes.store, "inbox": sizes.inbox, "cache": sizes.cache,
            "skills": sizes.skills, "damaged": sizes.damaged,
        },
        "users": users,
        "problems": problems,
        "check": checkup.as_ref().map(|checkup| json!({"damage": checkup.damage, "cache_damage": checkup.cache_damage})),
        "errors": errors,
    })
}

fn print(status: &Status, session: &Session) -> Result<()> {
    row("Data", &session.folder().to_string_lossy())?;
    if !session.config.settings.enabled {
        row("Learning", "off: `enabled` is false in config.toml, so nothing is recorded")?;
    }
    if let Some(counts) = &status.counts {
        let waiting = if counts.backlog == 0 { String::new() } else { format!(" ({} in the inbox)", counts.backlog) };
        row("Events", &format!("{}{waiting}", counts.events))?;
        row("Skills", &format!("{} in use, {} awaiting review", counts.user_skills, counts.proposed_skills))?;
        let learned = counted(counts.learned as u64, "pattern");
        row("Talk", &format!("{learned} from what you said, {} with high confidence", counts.learned_confidently))?;
    }
    row("Embedder", &describe_embedder(status.embedder))?;
    row("Size", &describe_sizes(status.sizes))?;
    if !status.users.is_empty() {
        row("Users", &status.users.join(", "))?;
    }
    status.problems.iter().try_for_each(|problem| row("Problem", problem))?;
    if !status.problems.is_empty() {
        row("", "`habitude status --clear-problems` empties this list")?;
    }
    let Some(checkup) = &status.checkup else { return Ok(()) };
    checkup.damage.iter().try_for_each(|damage| row("Damage", damage))?;
    for damage in &checkup.cache_damage {
        row("Cache", &format!("{damage}. Nothing is lost; `habitude repair` drops the cache"))?;
    }
    if status.errors.is_empty() { row("Check", "all events and decisions are sound") } else { Ok(()) }
}

fn row(label: &str, text: &str) -> Result<()> {
    paragraph(&format!("{label:10}"), text)
}

fn describe_embedder(name: &str) -> String {
    match model::folder() {
        _ if !is_lexical(name) => name.into(),
        Ok(folder) => format!(
            "{name}: it groups requests by their words, not their meaning. Run `habitude model fetch` for the \
             sentence model, or copy its folder to {}",
            folder.display()
        ),
        Err(reason) => format!("{name}: {reason}"),
    }
}

fn describe_sizes(sizes: Sizes) -> String {
    let parts = [
        ("store", sizes.store),
        ("inbox", sizes.inbox),
        ("cache", sizes.cache),
        ("skills", sizes.skills),
        ("damaged files", sizes.damaged),
    ];
    let used = parts.iter().filter(|(_, bytes)| *bytes > 0);
    let used: Vec<_> = used.map(|(name, bytes)| format!("{name} {}", HumanBytes(*bytes))).collect();
    if used.is_empty() { "nothing is stored yet".into() } else { used.join(", ") }
}
