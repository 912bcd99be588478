//! CSV, TSV and their kin.

mod checkmarks;
mod layout;
mod rows;

use std::io::Read;

use anyhow::{Result, ensure};
use layout::Columns;
pub(super) use layout::Layout;
use rows::{Row, Rows};

use super::{columns, format::Format, home_assistant::Changes, json::Reader, sink::Sink};
use crate::event_json::{Draft, Naming, Written};

pub(super) fn read(input: impl Read, layout: &Layout, sink: &mut Sink) -> Result<()> {
    match layout.columns {
        Columns::Events(ref namings) => {
            sink.recognised(if layout.is_openkoi() { Format::Openkoi } else { Format::Csv });
            for (name, naming) in layout.header.iter().zip(namings) {
                if naming.is_none() && !name.is_empty() && !columns::is_derived(name) {
                    sink.ignore_key(name);
                }
            }
            each_row(input, layout, sink, |row, sink| take_event(row, namings, sink))
        }
        Columns::States { entity, state, changed } => {
            sink.recognised(Format::HomeAssistant);
            let mut changes = Changes::default();
            each_row(input, layout, sink, |row, sink| {
                let cell = |index: usize| row.cells.get(index).map_or("", String::as_str);
                // A thermostat's rows have its settings in further columns.
                let attribute =
                    |name: &str| Some(cell(layout.header.iter().position(|column| column == name)?).to_owned());
                changes.take_state(row.line, cell(entity), cell(state), cell(changed), &attribute, sink)
            })?;
            changes.finish(sink)
        }
        Columns::Checkmarks => {
            checkmarks::check_header(&layout.header)?;
            sink.recognised(Format::Loop);
            each_row(input, layout, sink, |row, sink| checkmarks::take(row, &layout.header, sink))
        }
    }
}

/// Passes `take` the rows that hold data.
fn each_row(
    input: impl Read,
    layout: &Layout,
    sink: &mut Sink,
    mut take: impl FnMut(&Row, &mut Sink) -> Result<()>,
) -> Result<()> {
    for row in Rows::new(input, layout.delimiter) {
        let row = row?;
        let is_comment = layout.header.len() > 1 && row.cells.len() == 1 && row.cells[0].starts_with(['#', '\u{1a}']);
        if row.cells == layout.header {
            continue;
        }
        if row.line <= layout.header_line || is_comment {
            sink.skip("titles, headers and comments in tables");
        } else {
            let outcome = take(&row, sink);
            sink.end_record(row.line, row.bytes, outcome)?;
        }
    }
    Ok(())
}

fn take_event(row: &Row, namings: &[Option<Naming>], sink: &mut Sink) -> Result<()> {
    ensure!(
        row.cells.iter().skip(namings.len()).all(String::is_empty),
        "the row has {} cells for {} columns; put quotes round a cell that holds the delimiter",
        row.cells.len(),
        namings.len()
    );
    let mut draft = Draft::default();
    for (naming, cell) in namings.iter().zip(&row.cells) {
        if let Some(naming) = naming {
            draft.set(*naming, Written::Cell(cell));
        }
    }
    let (entry, time) = draft.finish(&sink.options.zone)?;
    sink.push_written(row.line, entry, time)
}
