//! `habitude repair`: saves all that is readable of a damaged store.

use anyhow::Result;

use crate::{
    output::{self, counted, paragraph, say},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, session: &mut Session) -> Result<()> {
    let repair = session.habitude.repair()?;
    if session.json {
        return output::print_json(&repair);
    }
    let Some(repair) = repair.into_inner() else {
        say!("All events and decisions are sound, so there was nothing to repair.");
        return Ok(());
    };
    let kept_in = repair.kept_in.to_string_lossy();
    repair.damage.iter().try_for_each(|damage| paragraph("Damage  ", damage))?;
    say!("Saved   {} and {}", counted(repair.events, "event"), counted(repair.decisions, "decision"));
    if repair.losses.is_empty() {
        say!("Lost    nothing");
    }
    repair.losses.iter().try_for_each(|loss| paragraph("Lost    ", loss))?;
    paragraph("Kept    ", &format!("the damaged files, until you remove them or forget anything, in {kept_in}"))
}
