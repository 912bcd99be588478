//! `habitude status`: counts, sizes and health. It never loads the model.

use anyhow::Result;
use habitude_host::{Sizes, Status, model};
use indicatif::HumanBytes;

use crate::{
    output::{self, AlreadyReported, counted, paragraph},
    session::Session,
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

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let status = session.habitude.status(args.check)?;
    if session.json {
        output::print_json(&status)?;
    } else {
        print(&status)?;
    }
    status.errors.iter().for_each(output::warn);
    if !status.errors.is_empty() {
        return Err(AlreadyReported.into());
    }
    if args.clear_problems {
        session.habitude.clear_problems()?;
    }
    Ok(())
}

fn print(status: &Status) -> Result<()> {
    row("Data", &status.folder.to_string_lossy())?;
    if !status.enabled {
        row("Learning", "off: `enabled` is false in config.toml, so nothing is recorded")?;
    }
    if let Some(counts) = &status.counts {
        let waiting = if counts.backlog == 0 { String::new() } else { format!(" ({} in the inbox)", counts.backlog) };
        row("Events", &format!("{}{waiting}", counts.events))?;
        row("Skills", &format!("{} in use, {} awaiting review", counts.user_skills, counts.proposed_skills))?;
        let learned = counted(counts.learned as u64, "pattern");
        row("Talk", &format!("{learned} from what you said, {} with high confidence", counts.learned_confidently))?;
    }
    row("Embedder", &describe_embedder(status))?;
    row("Size", &describe_sizes(status.sizes))?;
    if !status.users.is_empty() {
        row("Users", &status.users.join(", "))?;
    }
    for (name, risk) in &status.risky {
        row("Risky", &format!("{name} runs by itself. {risk}"))?;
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

fn describe_embedder(status: &Status) -> String {
    let name = status.embedder;
    match model::folder() {
        _ if status.has_model => name.into(),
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
