//! `habitude backup`: one portable file with every user's events, decisions, skills and config.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use habitude_host::{Answer, BackupSummary, ErrorKind};

use crate::{
    advice::Advise,
    output::{self, counted, paragraph},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write. It is not encrypted, and `forget` doesn't reach it
    file: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    check_scope(&args.file, session)?;
    let summary = (session.habitude.backup(&args.file, args.force))
        .advise(ErrorKind::NotFound, "check the path and --data-dir")
        .advise(ErrorKind::Conflict, "pass --force to replace it")?;
    report(&summary, "Backed up", &args.file, session)
}

/// Refuses what a backup or a restore would otherwise silently take to mean something else.
pub fn check_scope(file: &Path, session: &Session) -> Result<()> {
    ensure!(session.globals.user.is_none(), "a backup holds all users; leave out --user");
    ensure!(file != Path::new("-"), "a backup is a file, not a stream; give its path");
    Ok(())
}

/// Says what was `done`, and that it went to `target`.
pub fn report(summary: &Answer<BackupSummary>, done: &str, target: &Path, session: &Session) -> Result<()> {
    let BackupSummary { users, events, decisions, files, skipped, .. } = &**summary;
    skipped.iter().for_each(|skipped| output::warn(format_args!("passed over: {skipped}")));
    if session.json {
        return output::print_json(summary);
    }
    let people = if *users == 0 { String::new() } else { format!(" of {} people", users + 1) };
    let (events, decisions, files) =
        (counted(*events, "event"), counted(*decisions, "decision"), counted(*files, "file"));
    paragraph("", &format!("{done} {events}, {decisions} and {files}{people} to {}", target.display()))
}
