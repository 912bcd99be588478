//! `habitude serve`: an MCP server on standard input and output.

mod catalogue;
mod household;
mod protocol;
mod tools;

use std::io;

use anyhow::Result;

use self::household::Household;
use crate::{import::Lines, output, session::Session};

#[derive(clap::Args)]
#[command(
    after_help = "Approving and forgetting are off until config.toml allows them:\n\n  [serve]\n  allow_approve = true\n  allow_forget = true"
)]
pub struct Args {}

pub fn run(_args: Args, session: &Session) -> Result<()> {
    let mut household = Household::new(session);
    for (_, line) in Lines::new(io::stdin()) {
        if let Some(reply) = protocol::reply(line, &mut household) {
            output::print_json(&reply)?;
        }
    }
    household.rest();
    Ok(())
}
