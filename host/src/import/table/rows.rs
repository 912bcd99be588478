//! A table's rows as text, with their line numbers, in bounded memory.

use std::{
    collections::VecDeque,
    io::{self, Read},
};

use anyhow::{Result, anyhow};
use csv::{ByteRecord, ReaderBuilder};

use crate::import::lines::{MAX_RECORD_BYTES, decode, too_long};

/// Bounds the memory that one row takes.
const MAX_CELLS: usize = 4096;

pub(super) struct Row {
    pub line: u64,
    /// The cells, trimmed.
    pub cells: Vec<String>,
    /// How much of the input it took.
    pub bytes: usize,
}

/// Keeps what the CSV parser has read and not yet turned into rows.
struct Recorder<R> {
    input: R,
    unparsed: VecDeque<u8>,
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unparsed.len() > MAX_RECORD_BYTES {
            return Err(io::Error::other(too_long("row")));
        }
        let length = self.input.read(buffer)?;
        self.unparsed.extend(&buffer[..length]);
        Ok(length)
    }
}

/// Yields rows that aren't empty. An error ends them.
pub(super) struct Rows<R> {
    parser: csv::Reader<Recorder<R>>,
    delimiter: u8,
    record: ByteRecord,
    line: u64,
    after_carriage_return: bool,
    /// Lines that a stray quote made the parser take for one row, with the number of the first.
    misquoted: (u64, VecDeque<u8>),
}

impl<R: Read> Rows<R> {
    pub(super) fn new(input: R, delimiter: u8) -> Self {
        Self {
            parser: parser(Recorder { input, unparsed: VecDeque::new() }, delimiter),
            delimiter,
            record: ByteRecord::new(),
            line: 1,
            after_carriage_return: false,
            misquoted: Default::default(),
        }
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        if !self.misquoted.1.is_empty() {
            return Ok(Some(self.next_misquoted_line()));
        }
        let start = self.parser.position().byte();
        if !self.parser.read_byte_record(&mut self.record).map_err(|cause| anyhow!("line {}: {cause}", self.line))? {
            return Ok(None);
        }
        let bytes = (self.parser.position().byte() - start) as usize;
        let unparsed = &mut self.parser.get_mut().unparsed;
        let raw: Vec<u8> = unparsed.drain(..bytes.min(unparsed.len())).collect();
        let (blank, raw) = raw.split_at(raw.iter().take_while(|byte| b"\r\n".contains(byte)).count());
        self.count_lines(blank);
        let line = self.line;
        self.count_lines(raw);
        if is_well_quoted(raw, &self.record) {
            return Ok(Some(Row { line, cells: texts(self.record.iter()), bytes }));
        }
        self.misquoted = (line, raw.iter().copied().collect());
        Ok(Some(self.next_misquoted_line()))
    }

    /// One line as one row, in which a stray quote is just a character.
    fn next_misquoted_line(&mut self) -> Row {
        let (line, rest) = &mut self.misquoted;
        let length = rest.iter().position(|byte| *byte == b'\n').map_or(rest.len(), |end| end + 1);
        let raw: Vec<u8> = rest.drain(..length).collect();
        let parsed = parser(&raw[..], self.delimiter).read_byte_record(&mut self.record);
        let cells = match parsed {
            Ok(true) if is_well_quoted(&raw, &self.record) => texts(self.record.iter()),
            _ => texts(raw.split(|byte| *byte == self.delimiter)),
        };
        *line += 1;
        Row { line: *line - 1, cells, bytes: length }
    }

    fn count_lines(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.line += u64::from(byte == b'\r' || (byte == b'\n' && !self.after_carriage_return));
            self.after_carriage_return = byte == b'\r';
        }
    }
}

impl<R: Read> Iterator for Rows<R> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        std::iter::from_fn(|| self.next_row().transpose())
            .find(|row| !row.as_ref().is_ok_and(|row| row.cells.iter().all(String::is_empty)))
    }
}

fn parser<R: Read>(input: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(input)
}

fn texts<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    let text = |cell| {
        let cell = decode(cell);
        // After ", " the parser takes a cell's quotes for text.
        let unquoted = cell.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"'));
        unquoted.map_or_else(|| cell.trim().to_owned(), |inner| inner.trim().replace("\"\"", "\""))
    };
    cells.take(MAX_CELLS).map(text).collect()
}

/// Whether each cell that opens with a quote in `raw` also closes with one. The parser never
/// fails: it drops stray quotes, and lets an open one swallow the rows that follow.
fn is_well_quoted(mut raw: &[u8], record: &ByteRecord) -> bool {
    record.iter().all(|cell| {
        let quoted = raw.first() == Some(&b'"');
        let length =
            if quoted { cell.len() + cell.iter().filter(|byte| **byte == b'"').count() + 2 } else { cell.len() };
        let closed = !quoted || raw.get(length - 1) == Some(&b'"');
        raw = raw.get(length + 1..).unwrap_or_default();
        closed
    })
}
