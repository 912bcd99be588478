//! `habitude hook`.

use anyhow::{Result, bail};

use crate::session::Session;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _session: &Session) -> Result<()> {
    bail!("`hook` is not built yet")
}
