//! `habitude rebuild`: learns everything again from the log.

use anyhow::Result;
use serde_json::json;

use crate::{
    output::{self, counted, say},
    session::Session,
};

pub fn run(session: &Session) -> Result<()> {
    let mut engine = session.engine()?;
    let events = engine.rebuild(session.now())?;
    let embedder = engine.embedder().name;
    if session.json {
        return output::print_json(&json!({"events": events, "embedder": embedder}));
    }
    say!("Learned again from {} with the {embedder} embedder. Your decisions are kept.", counted(events, "event"));
    Ok(())
}
