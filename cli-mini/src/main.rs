//! The `habitude` command: arguments, config, printing and file readers around the engine.

mod args;
mod commands;
mod config;
mod event_json;
mod import;
mod json;
mod output;
mod session;
mod when;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let cli = args::Cli::parse();
    match session::Session::new(cli.globals).and_then(|session| cli.command.run(&session)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<output::AlreadyReported>() {
                output::warn(format_args!("{error:#}"));
            }
            ExitCode::FAILURE
        }
    }
}
