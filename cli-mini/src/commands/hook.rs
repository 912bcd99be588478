//! `habitude hook`.

use anyhow::{Result, bail};

use crate::{
    output,
    session::{Globals, Session},
};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _session: &Session) -> Result<()> {
    bail!("`hook` is not built yet")
}

/// Reports what stopped the hook, which still exits 0. `globals` is `None` after a usage error.
pub fn give_up(_globals: Option<&Globals>, error: &anyhow::Error) {
    output::warn(format_args!("{error:#}"));
}
