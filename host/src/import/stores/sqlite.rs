//! The databases of OpenClaw, OpenKoi and Home Assistant. They are only read, even while their owners write.

use std::{
    fs::File,
    io::Read,
    path::{self, Path},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, OpenFlags, Row, types::ValueRef};
use serde_json::{Map, Value};

use super::zstd::unpacked;
use crate::import::{
    agent::openclaw,
    events::Events,
    format::Format,
    home_assistant::{Changes, recorder},
    json::Reader,
    lines::{Lines, MAX_RECORD_BYTES, decode, too_long},
    sink::Sink,
};

/// How long to wait for a writer that locks readers out.
const PATIENCE: Duration = Duration::from_secs(5);

pub fn read(path: &Path, sink: &mut Sink) -> Result<()> {
    let database = open(path)?;
    let has = |table: &str| database.table_exists(None, table).context("can't read the database");
    if has("transcript_events")? {
        sink.recognised(Format::Openclaw);
        read_openclaw(&database, sink)
    } else if has("usage_events")? {
        sink.recognised(Format::Openkoi);
        read_objects(&database, "SELECT * FROM usage_events", &mut Events, sink)
    } else if has("states")? {
        ensure!(has("states_meta")?, "it is from before Home Assistant 2023.4; import its logbook instead");
        sink.recognised(Format::HomeAssistant);
        let has_links = database.prepare("SELECT 1 FROM states WHERE old_state_id").and_then(|mut any| any.exists([]));
        let query = recorder::query(has("event_types")? && has("event_data")?, has_links == Ok(true));
        read_objects(&database, &query, &mut Changes::default(), sink)
    } else {
        bail!(
            "it is a database, but not OpenClaw's, OpenKoi's or Home Assistant's; import what `sqlite3 -json` prints of a table"
        )
    }
}

fn open(path: &Path) -> Result<Connection> {
    let path = path.canonicalize().or_else(|_| path::absolute(path))?;
    let mut header = [0; 20];
    File::open(&path)?.read_exact(&mut header).context("the database is cut short")?;
    // Opening a closed database that uses a write-ahead log would leave two files beside it, under our name.
    let is_closed = header[18] == 2 && !Path::new(&[path.as_os_str(), "-wal".as_ref()].join("".as_ref())).exists();
    let escaped: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    let uri = format!("file:{escaped}?{}", if is_closed { "immutable=1" } else { "mode=ro" });
    let database = Connection::open_with_flags(uri, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
        .context("can't open the database")?;
    database.busy_timeout(PATIENCE)?;
    database.execute_batch("PRAGMA trusted_schema = OFF").context("can't read the database")?;
    Ok(database)
}

/// Passes each row of `query` to `take`, with its number.
fn each_row(
    database: &Connection,
    query: &str,
    sink: &mut Sink,
    mut take: impl FnMut(u64, &Row, &mut Sink) -> Result<()>,
) -> Result<()> {
    let mut statement = database.prepare(query).map_err(|cause| match cause {
        rusqlite::Error::SqlInputError { msg, .. } => anyhow::anyhow!("its tables are not as expected: {msg}"),
        other => other.into(),
    })?;
    let mut rows = statement.query([])?;
    let mut number = 0;
    while let Some(row) = rows.next().context("can't read on in the database")? {
        number += 1;
        let length = |index| row.get_ref(index).ok().map(|value| value.as_bytes().map_or(0, <[u8]>::len));
        let bytes: usize = (0..).map_while(length).sum();
        let outcome = if bytes > MAX_RECORD_BYTES { Err(too_long("row")) } else { take(number, row, sink) };
        sink.end_record(number, bytes, outcome)?;
    }
    Ok(())
}

/// Gives `reader` each row as the JSON object that `sqlite3 -json` would print.
fn read_objects(database: &Connection, query: &str, reader: &mut dyn Reader, sink: &mut Sink) -> Result<()> {
    each_row(database, query, sink, |number, row, sink| {
        let mut object = Map::new();
        for (index, name) in row.as_ref().column_names().enumerate() {
            let value = match row.get_ref(index)? {
                ValueRef::Null => Value::Null,
                ValueRef::Integer(number) => number.into(),
                ValueRef::Real(number) => number.into(),
                ValueRef::Text(bytes) | ValueRef::Blob(bytes) => decode(bytes).into(),
            };
            object.insert(name.to_owned(), value);
        }
        reader.take(number, &Value::from(object).to_string(), sink)
    })?;
    reader.finish(sink)
}

fn read_openclaw(database: &Connection, sink: &mut Sink) -> Result<()> {
    let mut reader = openclaw::Reader::default();
    each_row(database, "SELECT * FROM transcript_events ORDER BY session_id, seq", sink, |number, row, sink| {
        reader.enter_rows_of(&row.get::<_, String>("session_id")?, sink);
        let mut bytes = Vec::new();
        let json = match row.get_ref("event_json")?.as_bytes_or_null()? {
            Some(json) => json,
            None => {
                unpacked(row.get_ref("event_zstd")?.as_bytes()?)?
                    .take(MAX_RECORD_BYTES as u64)
                    .read_to_end(&mut bytes)?;
                &bytes
            }
        };
        reader.take(number, &decode(json), sink)
    })?;
    if database.table_exists(None, "session_transcript_archives")? {
        let query = "SELECT session_id, reason, encoding, archive_blob FROM session_transcript_archives";
        each_row(database, query, sink, |number, row, sink| {
            if row.get::<_, String>("reason")? == "deleted" {
                sink.skip("deleted sessions");
                return Ok(());
            }
            reader.enter_rows_of(&row.get::<_, String>("session_id")?, sink);
            let blob = row.get_ref("archive_blob")?.as_bytes()?;
            let is_packed = row.get::<_, String>("encoding")? == "zstd";
            for (_, line) in if is_packed { Lines::new(unpacked(blob)?) } else { Lines::new(blob) } {
                Some(line?)
                    .filter(|line| !line.trim().is_empty())
                    .map_or(Ok(()), |line| reader.take(number, &line, sink))?;
            }
            Ok(())
        })?;
    }
    reader.finish(sink)
}
