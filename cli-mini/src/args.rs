//! The command line.

use std::io::{self, Write};

use anyhow::Result;
use clap::{
    CommandFactory, Parser, Subcommand,
    error::{ContextKind, ContextValue, ErrorKind},
};

use crate::{
    commands::*,
    session::{Globals, Session},
};

const GROUPS: [(&str, &[&str]); 6] = [
    ("Start", &["demo", "model", "init", "completions"]),
    ("Feed it", &["ingest", "record", "hook", "serve"]),
    ("See what it learned", &["patterns", "preferences", "profile", "context", "next", "confirm", "deny", "jobs"]),
    ("Skills", &["learn", "skills", "daemon"]),
    ("Your data", &["status", "events", "pause", "resume", "forget", "backup", "restore", "repair", "rebuild"]),
    ("Dry runs", &["signals", "backtest"]),
];

const EXAMPLES: &str = "\
Examples:
  habitude demo --fetch-model      See it work on a generated person
  habitude ingest ~/.zsh_history   Start from the history that you have
  habitude learn                   Review the skills that it proposes
  habitude help learn              All about one command";

/// Learns your habits and preferences offline, and proposes skills for your approval.
#[derive(Parser)]
#[command(name = "habitude", version, max_term_width = 80)]
pub struct Cli {
    #[command(flatten)]
    pub globals: Globals,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Try it on a generated person, in a scratch store
    Demo(demo::Args),
    /// Store one event
    Record(Box<record::Args>),
    /// Import a log, a shell history, a transcript or a repository
    Ingest(ingest::Args),
    /// Export the log as JSON Lines
    Events,
    /// Mine, propose skills and review them
    Learn(learn::Args),
    /// List what was learned, or show one pattern's evidence
    Patterns(patterns::Args),
    /// List, add, reword and remove preferences and rules
    Preferences(preferences::Args),
    /// Say that a pattern is true
    Confirm(verdict::Args),
    /// Say that a pattern is false, so that it never returns
    Deny(verdict::Args),
    /// Show which wordings are one job; split, join or rename jobs
    Jobs(jobs::Args),
    /// Show the work profile
    Profile(profile::Args),
    /// Print the block for an assistant's system prompt
    Context(context::Args),
    /// Show what is due, what was missed and what is likely next
    Next(next::Args),
    /// List, rank, schedule and install approved skills
    Skills(skills::Args),
    /// Mine regularly and start scheduled skills
    Daemon(daemon::Args),
    /// Serve MCP on standard input and output
    Serve(serve::Args),
    /// Record a Claude Code hook's payload
    Hook(hook::Args),
    /// Print what connects a shell, an agent or systemd
    Init(init::Args),
    /// Show counts, sizes and health
    Status(status::Args),
    /// Record nothing for a while
    Pause(pause::Args),
    /// Record again
    Resume,
    /// Erase events and all that came of them
    Forget(forget::Args),
    /// Write a portable copy of the data directory
    Backup(backup::Args),
    /// Bring a backup into an empty data directory
    Restore(restore::Args),
    /// Save all that is readable of a damaged store
    Repair(repair::Args),
    /// Learn everything again from the log
    Rebuild,
    /// Download the sentence model
    Model(model::Args),
    /// Show what turns of a conversation would teach; stores nothing
    Signals(signals::Args),
    /// Measure the guesses of `next` on a log; stores nothing
    Backtest(backtest::Args),
    /// Print completions for a shell
    Completions {
        /// Where they are to work
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

impl Cli {
    /// Parses the process's arguments. Help and errors take a second pass, so that `hook` and `record` pay for neither.
    pub fn read() -> Result<Self, clap::Error> {
        Self::try_parse().map_err(|error| {
            let command = Self::command();
            let template = help_template(&command);
            with_tip(command.help_template(template).try_get_matches().err().unwrap_or(error))
        })
    }
}

/// Points the usual guesses at the right command, where clap would go by spelling.
fn with_tip(mut error: clap::Error) -> clap::Error {
    let word = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (command, argument) = (word(ContextKind::InvalidSubcommand), word(ContextKind::InvalidArg));
    let tip = match &*command {
        "approve" | "dismiss" | "view" => format!("try 'habitude learn {command} NAME'"),
        "split" | "join" | "rename" => format!("try 'habitude jobs {command}'"),
        "review" => "try 'habitude learn'".into(),
        "schedule" | "run" => format!("try 'habitude skills {command} NAME'"),
        "list" | "show" | "habits" => "try 'habitude patterns' or 'habitude skills'".into(),
        "import" => "try 'habitude ingest FILE'".into(),
        "export" => "try 'habitude events' or 'habitude backup FILE'".into(),
        "config" => "edit config.toml in the folder that 'habitude status' names".into(),
        _ if error.kind() == ErrorKind::UnknownArgument && !argument.starts_with('-') => {
            "put text of several words in quotes, and check the word before this one".into()
        }
        _ => return error,
    };
    error.remove(ContextKind::SuggestedSubcommand);
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error
}

impl Command {
    /// Whether it guards the person's data or privacy, so that a mistake in the config must not stop it.
    pub fn runs_despite_config(&self) -> bool {
        use Command::{Backup, Forget, Hook, Init, Pause, Repair, Resume, Status};
        matches!(self, Backup(_) | Forget(_) | Hook(_) | Init(_) | Pause(_) | Repair(_) | Resume | Status(_))
    }

    /// Whether a person reads its warnings. A hook has no reader, and `init` runs at each start of a shell.
    pub fn is_attended(&self) -> bool {
        !matches!(self, Self::Hook(_) | Self::Init(_) | Self::Completions { .. })
    }

    pub fn run(self, mut owned: Session) -> Result<()> {
        let session = &mut owned;
        match self {
            Self::Demo(args) => demo::run(args, session),
            Self::Record(args) => record::run(*args, session),
            Self::Ingest(args) => ingest::run(args, session),
            Self::Events => events::run(session),
            Self::Learn(args) => learn::run(args, session),
            Self::Patterns(args) => patterns::run(args, session),
            Self::Preferences(args) => preferences::run(args, session),
            Self::Confirm(args) => verdict::confirm(args, session),
            Self::Deny(args) => verdict::deny(args, session),
            Self::Jobs(args) => jobs::run(args, session),
            Self::Profile(args) => profile::run(args, session),
            Self::Context(args) => context::run(args, session),
            Self::Next(args) => next::run(args, session),
            Self::Skills(args) => skills::run(args, session),
            Self::Daemon(args) => daemon::run(args, session),
            Self::Serve(args) => serve::run(args, session),
            Self::Hook(args) => hook::run(args, owned),
            Self::Init(args) => init::run(args, session),
            Self::Status(args) => status::run(args, session),
            Self::Pause(args) => pause::pause(args, session),
            Self::Resume => pause::resume(session),
            Self::Forget(args) => forget::run(args, session),
            Self::Backup(args) => backup::run(args, session),
            Self::Restore(args) => restore::run(args, session),
            Self::Repair(args) => repair::run(args, session),
            Self::Rebuild => rebuild::run(session),
            Self::Model(args) => model::run(args, session),
            Self::Signals(args) => signals::run(args, session),
            Self::Backtest(args) => backtest::run(args, session),
            Self::Completions { shell } => {
                // The generator panics on a failed write, so it writes to memory.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "habitude", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
        }
    }
}

/// The top-level help, with the commands in groups; clap itself can only list them flat.
fn help_template(commands: &clap::Command) -> String {
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS {
        template += &format!("\n{heading}:\n");
        for command in names.iter().filter_map(|name| commands.find_subcommand(name)) {
            template += &format!("  {:<12} {}\n", command.get_name(), command.get_about().cloned().unwrap_or_default());
        }
    }
    template + "\nOptions:\n{options}\n\n" + EXAMPLES
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_help_lists_every_command() {
        Cli::command().debug_assert();
        let help = help_template(&Cli::command());
        for command in Cli::command().get_subcommands() {
            assert!(help.contains(&format!("\n  {} ", command.get_name())), "{} is in no group", command.get_name());
        }
    }
}
