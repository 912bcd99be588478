//! `habitude rebuild`: learns everything again from the log.

use anyhow::Result;
use habitude_host::Rebuilt;

use crate::{
    output::{self, counted, say},
    session::Session,
};

pub fn run(session: &mut Session) -> Result<()> {
    let rebuilt @ Rebuilt { events, embedder, .. } = session.habitude.rebuild()?;
    if session.json {
        return output::print_json(&rebuilt);
    }
    say!("Learned again from {} with the {embedder} embedder. Your decisions are kept.", counted(events, "event"));
    Ok(())
}
