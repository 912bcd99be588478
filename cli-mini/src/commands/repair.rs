//! `habitude repair`: saves all that is readable of a damaged store.

use anyhow::Result;
use habitude_redb::DataDir;
use serde_json::json;

use crate::{
    output::{self, counted, paragraph, say},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, session: &Session) -> Result<()> {
    let Some(repair) = DataDir::open(session.folder())?.repair()? else {
        if session.json {
            return output::print_json(&json!({"repaired": false}));
        }
        say!("All events and decisions are sound, so there was nothing to repair.");
        return Ok(());
    };
    let kept_in = repair.kept_in.to_string_lossy();
    if session.json {
        return output::print_json(&json!({
            "repaired": true,
            "damage": repair.damage,
            "events": repair.events,
            "decisions": repair.decisions,
            "losses": repair.losses,
            "kept_in": kept_in,
        }));
    }
    repair.damage.iter().try_for_each(|damage| paragraph("Damage  ", damage))?;
    say!("Saved   {} and {}", counted(repair.events, "event"), counted(repair.decisions, "decision"));
    if repair.losses.is_empty() {
        say!("Lost    nothing");
    }
    repair.losses.iter().try_for_each(|loss| paragraph("Lost    ", loss))?;
    paragraph("Kept    ", &format!("the damaged files, until you remove them or forget anything, in {kept_in}"))
}
