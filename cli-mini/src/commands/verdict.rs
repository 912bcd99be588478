//! `habitude confirm` and `habitude deny`: the user's word on a pattern.

use anyhow::Result;
use habitude_core::{Pattern, Skill, Timing};

use crate::{json, output, session::Session};

#[derive(clap::Args)]
pub struct Args {
    /// The pattern's id, as `habitude patterns` lists it
    id: String,
}

pub fn confirm(args: Args, session: &Session) -> Result<()> {
    let pattern = session.engine()?.confirm(&args.id, session.now())?;
    print(&pattern, "Confirmed: ", || Ok(format!("Its confidence is {}.", pattern.confidence)), session)
}

pub fn deny(args: Args, session: &Session) -> Result<()> {
    let mut engine = session.engine()?;
    let pattern = engine.deny(&args.id, session.now())?;
    print(&pattern, "Denied: ", || Ok(effect_of_denying(&pattern, &engine.skills(None, session.now())?)), session)
}

fn effect_of_denying(pattern: &Pattern, skills: &[Skill]) -> String {
    let mut effect = format!("It stays away, unless you run `habitude confirm {}`.", pattern.id);
    if let Some(Skill { name, timing, .. }) = skills.iter().find(|skill| skill.pattern.as_ref() == Some(&pattern.id)) {
        let state = if *timing == Timing::Scheduled { "scheduled" } else { "in use" };
        effect += &format!(" Its skill is still {state}; `habitude skills retire {name}` ends that.");
    }
    effect
}

/// JSON leaves the effect out, so it is worked out only for text.
fn print(pattern: &Pattern, lead: &str, effect: impl FnOnce() -> Result<String>, session: &Session) -> Result<()> {
    if session.json {
        return output::print_json(&json::pattern(pattern));
    }
    let effect = effect()?;
    output::paragraph(lead, &pattern.description)?;
    output::paragraph("", &effect)
}
