//! `habitude events`: exports the log.

use std::{
    io::{self, BufWriter, Write},
    ops::ControlFlow,
};

use anyhow::Result;
use habitude_core::Event;

use crate::{event_json, output, session::Session};

pub fn run(session: &Session) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut print = |event: &Event, task: Option<String>| -> Result<()> {
        let mut fields = event_json::to_json(event);
        fields.insert("task".into(), task.into());
        Ok(output::write_json(&mut out, &fields)?)
    };
    let mut printed = Ok(());
    session.engine()?.events(session.now(), |event, task| {
        printed = print(event, task);
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    printed?;
    Ok(out.flush()?)
}
