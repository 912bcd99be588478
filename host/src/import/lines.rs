//! Bytes to numbered lines of text, in bounded memory.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use anyhow::{Context, Result, anyhow};
use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Error;

/// The longest line, table row or array item. Transcripts hold images, in lines of several MB.
pub const MAX_RECORD_BYTES: usize = 16 << 20;

/// The error for a line, row or item over [`MAX_RECORD_BYTES`].
pub(super) fn too_long(what: &str) -> anyhow::Error {
    anyhow!("the {what} is longer than the limit of {} MiB; shorten or remove it", MAX_RECORD_BYTES >> 20)
}

/// The file at `path`, or standard input for `-`.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).context("can't open it")?))
}

/// `input` without its byte-order mark, and as UTF-8 if the mark says UTF-16.
pub fn without_bom(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// `bytes` as UTF-8 or, failing that, as Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// Yields each line's number, from 1, and its text without the line ending; blank lines too.
///
/// It never waits for input beyond the line it yields. An oversized line is an error that the next
/// line follows; a failed read is an error that ends the lines.
pub struct Lines<'a> {
    input: Box<dyn BufRead + Send + 'a>,
    line: Vec<u8>,
    number: u64,
    inside_oversized_line: bool,
    failed: bool,
}

impl<'a> Lines<'a> {
    /// The lines of `input`, which may be UTF-8, UTF-16 with a byte-order mark, or Windows-1252.
    pub fn new(input: impl Read + Send + 'a) -> Self {
        Self::of_decoded(BufReader::new(without_bom(input)))
    }

    /// The lines of the file at `path`, or of standard input for `-`.
    pub fn open(path: &Path) -> crate::Result<Self> {
        open(path).map(Self::new).map_err(|cause| Error::bad_input(cause).context(path.display()))
    }

    /// The lines of input that has been through [`without_bom`].
    pub(super) fn of_decoded(input: impl BufRead + Send + 'a) -> Self {
        Self { input: Box::new(input), line: Vec::new(), number: 0, inside_oversized_line: false, failed: false }
    }

    /// The next line, undecoded.
    pub(super) fn next_bytes(&mut self) -> Option<(u64, Result<&[u8]>)> {
        if self.failed {
            return None;
        }
        self.number += 1;
        let line = match self.fill_line() {
            Ok(0) => return None,
            Ok(_) if self.inside_oversized_line => Err(too_long("line")),
            Ok(_) => {
                let line = self.line.strip_suffix(b"\n").unwrap_or(&self.line);
                // Files joined with `cat` keep each one's byte-order mark.
                let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
                Ok(line.strip_suffix(b"\r").unwrap_or(line))
            }
            Err(cause) => {
                self.failed = true;
                Err(anyhow!("can't read on: {cause}"))
            }
        };
        Some((self.number, line))
    }

    fn fill_line(&mut self) -> io::Result<usize> {
        if self.inside_oversized_line {
            self.input.skip_until(b'\n')?;
        }
        self.line.clear();
        let length = self.input.by_ref().take(MAX_RECORD_BYTES as u64 + 1).read_until(b'\n', &mut self.line)?;
        self.inside_oversized_line = length > MAX_RECORD_BYTES && !self.line.ends_with(b"\n");
        Ok(length)
    }
}

impl Iterator for Lines<'_> {
    type Item = (u64, crate::Result<String>);

    fn next(&mut self) -> Option<Self::Item> {
        self.next_bytes()
            .map(|(number, line)| (number, line.map(|bytes| decode(bytes).into_owned()).map_err(Error::bad_input)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(input: impl Read + Send) -> Vec<String> {
        Lines::new(input).map(|(_, line)| line.unwrap_or_else(|error| error.to_string())).collect()
    }

    #[test]
    fn every_encoding_gives_the_same_lines() {
        let utf16: Vec<u8> = "\u{feff}café\r\n\r\n€".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["café\n\n€\n".as_bytes(), "\u{feff}café\r\n\r\n€".as_bytes(), b"caf\xe9\n\n\x80", &utf16] {
            assert_eq!(texts(bytes), ["café", "", "€"]);
        }
    }

    #[test]
    fn an_endless_line_is_refused_without_reading_to_its_end() {
        let (number, line) = Lines::new(io::repeat(b'x')).next().unwrap();
        assert_eq!(number, 1);
        assert!(line.unwrap_err().to_string().contains("16 MiB"));
    }

    #[test]
    fn the_line_after_an_oversized_one_is_read() {
        let lines = texts(io::repeat(b'x').take(MAX_RECORD_BYTES as u64 + 9).chain(&b"\nnext\n"[..]));
        assert_eq!(lines[1..], ["next"]);
    }
}
