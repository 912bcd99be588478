//! From a path to the reader of its format.

use std::{
    io::{BufReader, Cursor, Read},
    path::Path,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use habitude_core::text::one_line;
use serde_json::Value;

use super::{
    activitywatch,
    events::Events,
    folder,
    format::Format,
    git,
    json::{self, Reader, Records},
    lines::{self, Lines},
    objects::{self, Wanted},
    shell,
    sink::{Options, PASSED_OVER, Sink, Stopped},
    stores,
    table::{self, Layout},
};

/// How much of a file's start its format is told from.
const HEAD_BYTES: usize = 64 << 10;
const FILES_NAMED: usize = 3;

/// Imports a file, a repository, a folder of transcripts, or standard input for `-`. Bad input is
/// reported through the sink; an error means that the destination failed.
pub fn import(path: &Path, sink: &mut Sink) -> Result<()> {
    let is_repository = match sink.options.format {
        Some(format) => format == Format::Git,
        None => git::is_repository(path),
    };
    if is_repository {
        read_source(path, None, sink, |sink| git::read(path, sink))
    } else if path.is_dir() {
        import_folder(path, sink)
    } else {
        import_file(path, Wanted::Anything, sink)
    }
}

/// Imports events that a host has in memory. Each counts as a line.
pub fn import_objects(events: &[Value], sink: &mut Sink) -> Result<()> {
    read_source(Path::new("<events>"), None, sink, |sink| {
        sink.recognised(Format::Jsonl);
        // A host that gives an event again may have another name for its device by then.
        sink.trust_ids();
        take_all(&mut Events, events, sink)
    })
}

pub(super) fn take_all(reader: &mut dyn Reader, objects: &[Value], sink: &mut Sink) -> Result<()> {
    for (line, json) in (1..).zip(objects.iter().map(Value::to_string)) {
        let outcome = reader.take(line, &json, sink);
        sink.end_record(line, json.len(), outcome)?;
    }
    reader.finish(sink)
}

fn import_folder(folder: &Path, sink: &mut Sink) -> Result<()> {
    let contents = folder::list(folder);
    contents.sessions.iter().try_for_each(|path| import_file(path, Wanted::Transcripts, sink))?;
    for cause in contents.unreadable {
        read_source(folder, None, sink, |_| Err(anyhow!("{cause}")))?;
    }
    read_source(folder, None, sink, |sink| {
        ensure!(
            !contents.sessions.is_empty(),
            "the folder is not a git repository and holds no transcripts; name the files to import"
        );
        contents.passed_over.iter().for_each(|_| sink.skip(PASSED_OVER));
        let names = contents.passed_over.iter().map(|path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy());
        // Those that may be sessions are the ones to name.
        let mut names: Vec<_> =
            names.map(|name| (!name.contains(".jsonl") && !name.contains(".sqlite"), name)).collect();
        names.sort();
        let names: Vec<_> = names.iter().take(FILES_NAMED).map(|(_, name)| one_line(name)).collect();
        if !names.is_empty() {
            let more = if contents.passed_over.len() > FILES_NAMED { " and others" } else { "" };
            sink.note(format_args!("passed over {}{more}", names.join(", ")));
        }
        Ok(())
    })
}

fn import_file(path: &Path, wanted: Wanted, sink: &mut Sink) -> Result<()> {
    let bytes = path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let (mut input, mut start) = (lines::open(path), Vec::new());
    let peeked = input.as_mut().map_or(Ok(0), |input| input.take(stores::SQLITE.len() as u64).read_to_end(&mut start));
    let is_database = start == stores::SQLITE && bytes.is_some();
    let is_packed = start.starts_with(stores::ZSTD);
    read_source(path, bytes.filter(|_| !is_database && !is_packed), sink, |sink| {
        let input = Cursor::new(start).chain(input?);
        peeked.context("can't read it")?;
        if is_database {
            // Closing any handle of a file drops the locks that SQLite holds on it.
            drop(input);
            stores::read_database(path, sink)
        } else if is_packed {
            read_stream(stores::unpacked(input)?, name.trim_end_matches(".zst"), wanted, sink)
        } else {
            read_stream(input, &name, wanted, sink)
        }
    })
}

/// Runs `read` as one source, whose failure is reported and doesn't stop the next.
pub(super) fn read_source(
    path: &Path,
    bytes: Option<u64>,
    sink: &mut Sink,
    read: impl FnOnce(&mut Sink) -> Result<()>,
) -> Result<()> {
    let name = if path == Path::new("-") { "<stdin>".into() } else { path.to_string_lossy() };
    sink.begin_source(one_line(&name).into_owned(), bytes);
    let report = |sink: &mut Sink, outcome: Result<()>| match outcome {
        Err(cause) if !cause.is::<Stopped>() => {
            sink.refuse_source(&cause);
            Ok(())
        }
        outcome => outcome,
    };
    let read = read(sink);
    report(sink, read)?;
    let ended = sink.end_source();
    report(sink, ended)
}

/// Reads `input`, the contents of a file called `name`.
pub(super) fn read_stream(input: impl Read + Send, name: &str, wanted: Wanted, sink: &mut Sink) -> Result<()> {
    let mut input = lines::without_bom(input);
    let mut start = Vec::new();
    input.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut start).context("can't read it")?;
    let head = String::from_utf8_lossy(&start).into_owned();
    if head.trim().is_empty() && start.len() < HEAD_BYTES {
        sink.note("it is empty");
        return Ok(());
    }
    refuse_binary(&start)?;
    let syntax = detect(&start, &head, name, sink.options)?;
    let input = BufReader::with_capacity(HEAD_BYTES, Cursor::new(start).chain(input));
    match syntax {
        Syntax::Json => objects::read(Records::new(input, &head)?, wanted, sink),
        Syntax::Buckets => activitywatch::read(input, sink),
        Syntax::Table(layout) => table::read(input, &layout, sink),
        Syntax::Shell(_) if !head.contains('\n') && head.trim_end().contains('\r') => {
            bail!("its lines end in CR alone; save it with LF or CRLF line endings")
        }
        Syntax::Shell(shell) => shell::read(Lines::of_decoded(input), shell, &head, sink),
    }
}

enum Syntax {
    Json,
    Buckets,
    Table(Layout),
    Shell(Format),
}

/// Tells the syntax from a file's `start`, which `head` is the text of. Where that leaves doubt, its `name` counts.
fn detect(start: &[u8], head: &str, name: &str, options: &Options) -> Result<Syntax> {
    let table = || Layout::find(start, &options.columns);
    Ok(match options.format {
        Some(shell @ (Format::Bash | Format::Zsh | Format::Fish)) => Syntax::Shell(shell),
        Some(Format::Csv) => Syntax::Table(table()?),
        Some(Format::Loop) => Syntax::Table(Layout::of_checkmarks(start)?),
        Some(Format::Activitywatch) => Syntax::Buckets,
        None if activitywatch::looks_like(head) => Syntax::Buckets,
        Some(Format::HomeAssistant | Format::Openkoi) if !json::looks_like(head) => Syntax::Table(table()?),
        Some(_) => Syntax::Json,
        None if json::looks_like(head) => Syntax::Json,
        None => match (shell::by_markers(head), table(), name.rsplit('.').next()) {
            (Some(shell), ..) => Syntax::Shell(shell),
            (_, Ok(layout), _) if layout.is_convincing() => Syntax::Table(layout),
            (_, _, Some("json" | "jsonl" | "ndjson")) => Syntax::Json,
            (_, layout, Some("csv" | "tsv")) => Syntax::Table(layout?),
            (_, layout, _) if !options.columns.is_empty() => Syntax::Table(layout?),
            (_, layout, _) => match (shell::by_name_or_words(name, head), layout) {
                (Some(shell), _) => Syntax::Shell(shell),
                (None, Ok(layout)) => Syntax::Table(layout),
                (None, Err(_)) if head.contains("{\"") => Syntax::Json,
                (None, Err(cause)) if head.contains([',', ';', '\t']) => {
                    bail!("can't tell its format; name it with --format. Read as a table: {cause}")
                }
                (None, Err(_)) => bail!("can't tell its format; name it with --format"),
            },
        },
    })
}

fn refuse_binary(start: &[u8]) -> Result<()> {
    let advice = match start {
        _ if start.starts_with(stores::SQLITE) => {
            "it is an SQLite database, which can't be read as a stream; name its file"
        }
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            "it is a workbook or an archive; unpack it, or save it as CSV"
        }
        [0x7f, b'E', b'L', b'F', ..]
        | [0x89, b'P', b'N', b'G', ..]
        | [0xff, 0xd8, 0xff, ..]
        | [b'%', b'P', b'D', b'F', b'-', ..] => "it is not a text file",
        [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => "it is compressed; unpack it into `habitude ingest -`",
        [1..=255, 0, _, 0, ..]
        | [0, 1..=255, 0, 1..=255, ..]
        | [0, 0, 0xfe, 0xff, ..]
        | [0, 0, 1..=255, 0, 0, 0, ..] => "it is binary, UTF-32, or UTF-16 with no byte-order mark; save it as UTF-8",
        _ => return Ok(()),
    };
    bail!(advice)
}
