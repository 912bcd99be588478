//! `habitude events`: exports the log.

use std::{
    io::{self, BufWriter, Write},
    ops::ControlFlow,
};

use anyhow::Result;

use crate::{output, session::Session};

pub fn run(session: &mut Session) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut printed = Ok(());
    session.habitude.events(|event| {
        printed = output::write_json(&mut out, &event);
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    printed?;
    Ok(out.flush()?)
}
