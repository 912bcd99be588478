//! `habitude serve`: an MCP server on standard input and output.

mod catalogue;
mod protocol;
mod tools;

use std::io;

use anyhow::Result;
use habitude_host::Lines;

use crate::{output, session::Session};

#[derive(clap::Args)]
#[command(
    after_help = "Approving and forgetting are off until config.toml allows them:\n\n  [serve]\n  allow_approve = true\n  allow_forget = true"
)]
pub struct Args {}

pub fn run(_args: Args, session: &mut Session) -> Result<()> {
    for (_, line) in Lines::new(io::stdin()) {
        if let Some(reply) = protocol::reply(line, session) {
            output::print_json(&reply)?;
        }
    }
    session.habitude.rest();
    Ok(())
}
