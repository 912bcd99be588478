//! `habitude restore`: brings a backup into an empty data directory.

use std::path::PathBuf;

use anyhow::Result;
use habitude_redb::DataDir;

use super::backup;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// A file that `habitude backup` wrote
    file: PathBuf,
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    backup::check_scope(&args.file, session)?;
    let summary = DataDir::restore(&session.root, &args.file)?;
    backup::report(&summary, "Restored", &session.root, session)
}
