//! `habitude confirm` and `habitude deny`: the user's word on a pattern.

use anyhow::Result;
use habitude_core::{Pattern, Skill, Timing};
use habitude_host::ErrorKind;

use crate::{
    advice::{Advise, LIST_PATTERNS},
    output,
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {
    /// The pattern's id, as `habitude patterns` lists it
    id: String,
}

pub fn confirm(args: Args, session: &mut Session) -> Result<()> {
    let pattern = session.habitude.confirm(&args.id).advise(ErrorKind::NotFound, LIST_PATTERNS)?;
    if session.json {
        return output::print_json(&pattern);
    }
    output::paragraph("Confirmed: ", &pattern.description)?;
    output::paragraph("", &format!("Its confidence is {}.", pattern.confidence))
}

pub fn deny(args: Args, session: &mut Session) -> Result<()> {
    let pattern = session.habitude.deny(&args.id).advise(ErrorKind::NotFound, LIST_PATTERNS)?;
    if session.json {
        return output::print_json(&pattern);
    }
    let effect = effect_of_denying(&pattern, &session.habitude.skills(None)?);
    output::paragraph("Denied: ", &pattern.description)?;
    output::paragraph("", &effect)
}

fn effect_of_denying(pattern: &Pattern, skills: &[Skill]) -> String {
    let mut effect = format!("It stays away, unless you run `habitude confirm {}`.", pattern.id);
    if let Some(Skill { name, timing, .. }) = skills.iter().find(|skill| skill.pattern.as_ref() == Some(&pattern.id)) {
        let state = if *timing == Timing::Scheduled { "scheduled" } else { "in use" };
        effect += &format!(" Its skill is still {state}; `habitude skills retire {name}` ends that.");
    }
    effect
}
