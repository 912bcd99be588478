//! The `habitude` command: flags, printing and prompts around `habitude-host`.

mod advice;
mod args;
mod commands;
mod output;
mod session;

use std::{env, process::ExitCode};

use clap::CommandFactory;

use crate::{args::Cli, commands::hook, session::Session};

fn main() -> ExitCode {
    habitude_host::silence_caught_panics();
    // A hook that fails would block its host, or erase the user's prompt.
    let cli = match Cli::read() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && names_hook() => {
            hook::give_up(None, &error.into());
            return ExitCode::SUCCESS;
        }
        Err(error) => error.exit(),
    };
    let is_hook = matches!(cli.command, args::Command::Hook(_));
    // The prompt that a runner or planner gives an agent would otherwise become the person's habit.
    if is_hook && habitude_host::is_unattended() {
        return ExitCode::SUCCESS;
    }
    match Session::for_command(cli.globals.clone(), &cli.command).and_then(|session| cli.command.run(session)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) if is_hook => {
            hook::give_up(Some(&cli.globals), &error);
            ExitCode::SUCCESS
        }
        Err(error) => {
            if !error.is::<output::AlreadyReported>() {
                output::warn(format_args!("{error:#}"));
            }
            ExitCode::FAILURE
        }
    }
}

/// Whether a command line that doesn't parse was meant for `hook`: it names no other command first.
fn names_hook() -> bool {
    let cli = Cli::command();
    let takes_value = |word: &str| {
        cli.get_arguments()
            .any(|option| option.get_long() == word.strip_prefix("--") && option.get_action().takes_values())
    };
    let words: Vec<String> = env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let is_command = |pair: &&[String]| cli.find_subcommand(&pair[1]).is_some();
    let mut commands = words.windows(2).filter(is_command);
    // An empty variable may have left `--user hook`, so a value counts when nothing else does.
    let named = commands.clone().find(|pair| !takes_value(&pair[0])).or_else(|| commands.next_back());
    named.is_some_and(|pair| pair[1] == "hook")
}
