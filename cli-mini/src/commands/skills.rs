//! `habitude skills`: lists, ranks, schedules, retires and installs approved skills.

use std::{env, path::PathBuf};

use anyhow::{Context, Result, bail};
use console::style;
use habitude_core::{DaySet, Layout, MinuteOfDay, Occasion, Skill, SkillKind, Start, Times, Timing, text::one_line};
use habitude_host::{ErrorKind, Moved, Stop};

use crate::{
    advice::{ACCEPT_RISK, Advise},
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
        /// Let it run by itself although it has a risk
        #[arg(long)]
        accept_risk: bool,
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
    Install(InstallArgs),
    /// Print a skill or a proposal as Home Assistant automations
    Automations {
        /// The skill
        name: String,
        /// Print them although they have a risk
        #[arg(long)]
        accept_risk: bool,
    },
}

#[derive(clap::Args)]
struct InstallArgs {
    /// The skill
    name: String,
    /// Whose skills folder, below your home folder
    #[arg(long, value_enum, default_value_t = Host::Agents)]
    host: Host,
    /// Any other skills folder
    #[arg(long, value_name = "DIR", conflicts_with = "host")]
    to: Option<PathBuf>,
    /// Add the nested metadata that OpenClaw and OpenKoi read; strict validators reject it
    #[arg(long)]
    nested: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Host {
    /// ~/.agents/skills
    Agents,
    /// ~/.claude/skills
    #[value(alias = "claude-code")]
    Claude,
    /// ~/.openclaw/skills
    Openclaw,
}

#[derive(Default, clap::Args)]
pub struct TimesArgs {
    /// The local time, such as 08:30 or 7pm; several are set apart by commas
    #[arg(long, value_name = "TIME", value_delimiter = ',')]
    at: Vec<MinuteOfDay>,
    /// daily, weekdays, weekends, or days such as mon,wed-fri or 1-5
    #[arg(long)]
    days: Option<DaySet>,
    /// Such as "monthly on the 1st", "every 4 days", "20 minutes before sunset" or "after person.anna home"
    #[arg(long, value_name = "WORDS")]
    when: Option<Occasion>,
}

impl From<TimesArgs> for Times {
    fn from(args: TimesArgs) -> Self {
        let mut times = Self::default();
        (times.at, times.days, times.when) = (args.at, args.days, args.when);
        times
    }
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    if args.query.is_some() && args.action.is_some() {
        bail!("give either a request in quotes or a command");
    }
    let Some(action) = args.action else { return list(args.query.as_deref().unwrap_or_default(), session) };
    act(action, session)
        .advise(ErrorKind::NotFound, "see `habitude skills`, `habitude skills reinstate` and `habitude learn approve`")
}

fn act(action: Action, session: &mut Session) -> Result<()> {
    const SET_SCHEDULE: &str = "`habitude skills schedule NAME` does that";
    let habitude = &mut session.habitude;
    let skill = match action {
        Action::List => return list("", session),
        Action::Run { name } => return try_out(&name, session),
        Action::Schedule { name, times, accept_risk } => {
            if accept_risk {
                habitude.accept_risk(&name)?;
            }
            (habitude.schedule(&name, &times.into()))
                .advise(ErrorKind::BadInput, "--at, --days and --when set the times")
                .advise(ErrorKind::NeedsConsent, ACCEPT_RISK)?
        }
        Action::Pause { name } => habitude.pause(&name).advise(ErrorKind::Conflict, SET_SCHEDULE)?,
        Action::Resume { name } => habitude.resume(&name).advise(ErrorKind::Conflict, SET_SCHEDULE)?,
        Action::Unschedule { name } => habitude.unschedule(&name).advise(ErrorKind::Conflict, SET_SCHEDULE)?,
        Action::Retire { name } => return print_move("Retired", &habitude.retire(&name)?, session),
        Action::Reinstate { name } => return print_move("Reinstated", &habitude.reinstate(&name)?, session),
        Action::Install(args) => return install(args, session),
        Action::Automations { name, accept_risk } => return print_automations(&name, accept_risk, session),
    };
    if session.json {
        return output::print_json(&skill);
    }
    output::heading(&skill.name)?;
    print_timing(&skill, session)
}

fn install(args: InstallArgs, session: &mut Session) -> Result<()> {
    let below_home = match args.host {
        Host::Agents => ".agents/skills",
        Host::Claude => ".claude/skills",
        Host::Openclaw => ".openclaw/skills",
    };
    let folder = args.to.or_else(|| env::home_dir().map(|home| home.join(below_home)));
    let folder = folder.context("there is no home folder; name a skills folder with --to")?;
    let layout = if args.nested { Layout::Nested } else { Layout::Flat };
    print_move("Installed", &session.habitude.install(&args.name, &folder, layout)?, session)
}

fn print_automations(name: &str, accept_risk: bool, session: &mut Session) -> Result<()> {
    let automations = session.habitude.automations(name)?;
    if let Some(risk) = automations.risk.as_ref().filter(|_| !accept_risk) {
        bail!("{risk} Accept that risk before {name} runs by itself; {ACCEPT_RISK}");
    }
    automations.left_out.iter().for_each(|why| output::warn(format_args!("left out: {why}")));
    if session.json {
        return output::print_json(&automations);
    }
    say!("{}", automations.yaml.trim_end());
    Ok(())
}

fn list(query: &str, session: &mut Session) -> Result<()> {
    let (skills, now) = (session.habitude.skills(Some(query))?, session.habitude.now());
    if session.json {
        return output::print_json(&skills);
    }
    match query {
        _ if !skills.is_empty() => {}
        "" => say!("No skill is in use; `habitude learn` reviews the proposals."),
        _ => say!("No skill matches."),
    }
    for skill in skills.iter() {
        let mut facts = vec![output::counted(skill.uses.into(), "use")];
        facts.extend(skill.effectiveness.map(|mean| format!("effectiveness {mean:.2}")));
        facts.extend(skill.relevance.map(|relevance| format!("match {relevance:.2}")));
        facts.extend((skill.kind != SkillKind::Task).then(|| skill.kind.name().into()));
        say!("{} ({})", style(one_line(&skill.name)).bold(), facts.join(", "));
        if !skill.description.is_empty() {
            output::paragraph("  ", &skill.description)?;
        }
        if !times(skill).is_empty() {
            output::paragraph("  ", &timing(skill))?;
        }
        if let Some(missed) = skill.last_missed.filter(|missed| {
            missed.instant <= now.instant && skill.last_used.is_none_or(|used| used.instant < missed.instant)
        }) {
            say!("  Missed its last slot, {} at {}.", missed.day().weekday().name(), missed.minute());
        }
        skill.risk.iter().try_for_each(|risk| output::paragraph("  Risk: ", risk))?;
        if let Some(problem) = &skill.problem {
            output::paragraph("  Check its SKILL.md: ", &format!("{problem}."))?;
        }
    }
    if let Err(missing) = session.habitude.runner()
        && skills.iter().any(|skill| skill.timing == Timing::Scheduled)
    {
        output::warn(missing);
    }
    Ok(())
}

fn try_out(name: &str, session: &mut Session) -> Result<()> {
    let run = session.habitude.try_skill(name, &Stop::on_signals()?)?;
    if session.json { output::print_json(&run) } else { output::log(&format!("{} completed", run.name)) }
}

/// A skill's times in words; empty if it has none.
pub fn times(skill: &Skill) -> String {
    skill.when.as_ref().map_or_else(|| Start::in_words(&skill.starts), Occasion::to_string)
}

fn timing(skill: &Skill) -> String {
    let times = times(skill);
    match skill.timing {
        Timing::Scheduled => format!("Scheduled: {times}"),
        Timing::Paused => format!("Paused: {times}"),
        _ if times.is_empty() => "Not scheduled".into(),
        _ => {
            let flag = if skill.risk.is_some() { " --accept-risk" } else { "" };
            format!("Not scheduled; `habitude skills schedule {}{flag}` starts it {times}", skill.name)
        }
    }
}

/// Says whether a skill starts by itself, and warns if nothing could start it.
pub fn print_timing(skill: &Skill, session: &Session) -> Result<()> {
    output::paragraph("  ", &timing(skill))?;
    if skill.timing == Timing::Scheduled
        && let Err(missing) = session.habitude.runner()
    {
        output::warn(format_args!("`habitude daemon` can't start it, since {missing}"));
    }
    Ok(())
}

pub fn print_move(done: &str, moved: &Moved, session: &Session) -> Result<()> {
    if session.json {
        return output::print_json(moved);
    }
    say!("{done}: {}", one_line(&moved.name));
    if let Some(path) = &moved.path {
        say!("  {}", one_line(path));
    }
    Ok(())
}
