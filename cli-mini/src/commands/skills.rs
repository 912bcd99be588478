//! `habitude skills`: lists, ranks, schedules, retires and installs approved skills.

mod install;
mod times;

use anyhow::{Context, Result, bail};
use console::style;
use habitude_core::{Skill, SkillKind, Start, Timing, text::one_line};
use serde_json::json;
pub use times::{TimesArgs, time_of_day};

use crate::{
    child::{Stop, runner},
    json,
    output::{self, say},
    session::Session,
};

#[derive(clap::Args)]
#[command(disable_help_subcommand = true)]
pub struct Args {
    /// Rank the skills for this request, in quotes
    query: Option<String>,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    // Without it, the word would be taken for a request.
    #[command(hide = true)]
    List,
    /// Start a skill through the runner now, to try it; nothing is recorded
    Run {
        /// The skill
        name: String,
    },
    /// Have the daemon start a skill, at its own times or at others
    Schedule {
        /// The skill
        name: String,
        #[command(flatten)]
        times: TimesArgs,
    },
    /// Suspend a skill's schedule
    Pause {
        /// The skill
        name: String,
    },
    /// End a pause
    Resume {
        /// The skill
        name: String,
    },
    /// Drop a skill's schedule
    Unschedule {
        /// The skill
        name: String,
    },
    /// Take a skill out of use; its files are kept
    Retire {
        /// The skill
        name: String,
    },
    /// Bring a retired skill back
    Reinstate {
        /// The skill
        name: String,
    },
    /// Copy a skill into a host's skills folder
    Install(install::Args),
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    if args.query.is_some() && args.action.is_some() {
        bail!("give either a request in quotes or a command");
    }
    let Some(action) = args.action else { return list(args.query.as_deref().unwrap_or_default(), session) };
    let (mut engine, now) = (session.engine_without_model()?, session.now());
    let skill = match action {
        Action::List => return list("", session),
        Action::Run { name } => return try_out(&engine.skill(&name, now)?, session),
        Action::Schedule { name, times } => engine.schedule(&name, &times.into(), now)?,
        Action::Pause { name } => engine.pause(&name, now)?,
        Action::Resume { name } => engine.resume(&name, now)?,
        Action::Unschedule { name } => engine.unschedule(&name, now)?,
        Action::Retire { name } => return print_move(&name, "Retired", &engine.retire(&name)?, session),
        Action::Reinstate { name } => return print_move(&name, "Reinstated", &engine.reinstate(&name)?, session),
        Action::Install(args) => {
            let path = install::install(&args, &mut engine, session)?;
            return print_move(&args.name, "Installed", &path.to_string_lossy(), session);
        }
    };
    if session.json {
        return output::print_json(&json::skill(&skill, session.globals.user.as_deref()));
    }
    output::heading(&skill.name)?;
    print_timing(&skill, session)
}

fn list(query: &str, session: &Session) -> Result<()> {
    let mut engine = if query.is_empty() { session.engine_without_model()? } else { session.engine()? };
    let skills = engine.skills(Some(query), session.now())?;
    if session.json {
        return output::print_json(&json::skills(&skills, session.globals.user.as_deref()));
    }
    match query {
        _ if !skills.is_empty() => {}
        "" => say!("No skill is in use; `habitude learn` reviews the proposals."),
        _ => say!("No skill matches."),
    }
    for skill in &skills {
        let mut facts = vec![output::counted(skill.uses.into(), "use")];
        facts.extend(skill.effectiveness.map(|mean| format!("effectiveness {mean:.2}")));
        facts.extend(skill.relevance.map(|relevance| format!("match {relevance:.2}")));
        facts.extend((skill.kind != SkillKind::Task).then(|| skill.kind.name().into()));
        say!("{} ({})", style(one_line(&skill.name)).bold(), facts.join(", "));
        if !skill.description.is_empty() {
            output::paragraph("  ", &skill.description)?;
        }
        if !skill.starts.is_empty() {
            output::paragraph("  ", &timing(skill))?;
        }
        if let Some(missed) = skill.last_missed.filter(|missed| {
            missed.instant <= session.now().instant && skill.last_used.is_none_or(|used| used.instant < missed.instant)
        }) {
            say!("  Missed its last slot, {} at {}.", missed.day().weekday().name(), missed.minute());
        }
        if let Some(problem) = &skill.problem {
            output::paragraph("  Check its SKILL.md: ", &format!("{problem}."))?;
        }
    }
    if session.config.runner.is_none() && skills.iter().any(|skill| skill.timing == Timing::Scheduled) {
        output::warn(runner::missing(session));
    }
    Ok(())
}

fn try_out(skill: &Skill, session: &Session) -> Result<()> {
    let command = session.config.runner.as_ref().with_context(|| runner::missing(session))?;
    runner::carry_out(skill, session.now(), command, session, &Stop::on_signals()?)
        .with_context(|| format!("{} failed", skill.name))?;
    if session.json {
        return output::print_json(&json!({"name": skill.name, "outcome": "completed"}));
    }
    output::log(&format!("{} completed", skill.name))
}

fn timing(skill: &Skill) -> String {
    let times = Start::in_words(&skill.starts);
    match skill.timing {
        Timing::Scheduled => format!("Scheduled: {times}"),
        Timing::Paused => format!("Paused: {times}"),
        _ if times.is_empty() => "Not scheduled".into(),
        _ => format!("Not scheduled; `habitude skills schedule {}` starts it {times}", skill.name),
    }
}

/// Says whether a skill starts by itself, and warns if nothing could start it.
pub fn print_timing(skill: &Skill, session: &Session) -> Result<()> {
    output::paragraph("  ", &timing(skill))?;
    if skill.timing == Timing::Scheduled && session.config.runner.is_none() {
        output::warn(format_args!("`habitude daemon` can't start it, since {}", runner::missing(session)));
    }
    Ok(())
}

fn print_move(name: &str, done: &str, path: &str, session: &Session) -> Result<()> {
    if session.json {
        return output::print_json(&json!({"name": name, "status": done.to_lowercase(), "path": path}));
    }
    say!("{done}: {}\n  {}", one_line(name), one_line(path));
    Ok(())
}
