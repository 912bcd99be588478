//! `habitude confirm` and `habitude deny`: the user's word on a pattern.

use anyhow::Result;
use habitude_core::Pattern;

use crate::{json, output, session::Session};

#[derive(clap::Args)]
pub struct Args {
    /// The pattern's id, as `habitude patterns` lists it
    id: String,
}

pub fn confirm(args: Args, session: &Session) -> Result<()> {
    let pattern = session.engine()?.confirm(&args.id, session.now())?;
    print(&pattern, "Confirmed: ", &format!("Its confidence is {}.", pattern.confidence), session)
}

pub fn deny(args: Args, session: &Session) -> Result<()> {
    let pattern = session.engine()?.deny(&args.id, session.now())?;
    print(&pattern, "Denied: ", &format!("It stays away, unless you run `habitude confirm {}`.", pattern.id), session)
}

fn print(pattern: &Pattern, lead: &str, effect: &str, session: &Session) -> Result<()> {
    if session.json {
        return output::print_json(&json::pattern(pattern));
    }
    output::paragraph(lead, &pattern.description)?;
    output::paragraph("", effect)
}
