//! Cutting a JSON document into its objects, one at a time.
//!
//! serde_json can stream an array too, but it has no bound on an item and stops at the first bad one.

use std::io::BufRead;

use anyhow::{Result, anyhow};

use crate::{
    event_json::raw::{self, MAX_DEPTH, Strings},
    import::lines::{MAX_RECORD_BYTES, too_long},
};

/// Yields the objects of arrays, of arrays of arrays, and those that follow one another.
pub(super) struct Items<R> {
    input: R,
    cutter: Cutter,
    ended: bool,
}

#[derive(Default)]
struct Cutter {
    line_breaks: u64,
    open_arrays: usize,
    /// Whether the outermost array is a member of an object, whose other members are passed over.
    wrapped: bool,
    strings: Strings,
    item: Vec<u8>,
    item_line: u64,
    /// The brackets open within the item.
    depth: usize,
}

enum Cut {
    Item,
    /// What follows can't be read.
    Fault(anyhow::Error),
}

impl<R: BufRead> Items<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, cutter: Cutter::default(), ended: false }
    }

    /// The items of the array at which `input` stands, within an object and after `line_breaks`.
    pub(super) fn wrapped(input: R, line_breaks: u64) -> Self {
        Self { input, cutter: Cutter { line_breaks, wrapped: true, ..Cutter::default() }, ended: false }
    }

    /// The next item and the line on which it starts.
    pub(super) fn next_bytes(&mut self) -> Option<(u64, Result<&[u8]>)> {
        if self.ended {
            return None;
        }
        self.cutter.item.clear();
        let cut = self.cut();
        let Cutter { item, item_line, line_breaks, .. } = &self.cutter;
        let line = if item.is_empty() { line_breaks + 1 } else { *item_line };
        self.ended = !matches!(cut, Some(Cut::Item));
        Some(match cut? {
            Cut::Fault(cause) => (line, Err(cause)),
            Cut::Item if item.len() > MAX_RECORD_BYTES => (line, Err(too_long("item"))),
            Cut::Item => (line, Ok(item)),
        })
    }

    fn cut(&mut self) -> Option<Cut> {
        loop {
            let bytes = match self.input.fill_buf() {
                Ok([]) => return self.cutter.end(),
                Ok(bytes) => bytes,
                Err(cause) => return Some(Cut::Fault(anyhow!("can't read on: {cause}"))),
            };
            let mut taken = 0;
            let cut = bytes.iter().find_map(|byte| {
                taken += 1;
                self.cutter.take(*byte)
            });
            self.input.consume(taken);
            if cut.is_some() {
                return cut;
            }
        }
    }
}

impl Cutter {
    fn take(&mut self, byte: u8) -> Option<Cut> {
        if byte == b'\n' {
            self.line_breaks += 1;
            // No string spans lines, so a missing quote spoils only its own item.
            self.strings = Strings::default();
        }
        let structure = if self.strings.hold(byte) { b'"' } else { byte };
        if self.depth > 0 {
            self.keep(byte);
            self.depth = self.depth + usize::from(structure == b'{') - usize::from(structure == b'}');
            return (self.depth == 0).then_some(Cut::Item);
        }
        let past_the_array = self.wrapped && self.open_arrays == 0 && self.item_line > 0;
        match structure {
            b'[' if past_the_array => {
                return Some(Cut::Fault(anyhow!("a second list follows the first; import each by itself")));
            }
            _ if past_the_array => return None,
            b'[' if self.item.is_empty() && self.open_arrays == MAX_DEPTH => return Some(Cut::Fault(raw::too_deep())),
            b'[' if self.item.is_empty() => self.open_arrays += 1,
            b']' | b',' | b'\n' => {
                self.open_arrays = self.open_arrays.saturating_sub(usize::from(structure == b']'));
                // Whatever stood between objects is an item too, for its reader to refuse.
                return (!self.item.is_empty()).then_some(Cut::Item);
            }
            b' ' | b'\t' | b'\r' | 0x1a => {}
            _ => {
                self.depth = usize::from(structure == b'{');
                self.keep(byte);
            }
        }
        None
    }

    fn keep(&mut self, byte: u8) {
        if self.item.is_empty() {
            self.item_line = self.line_breaks + 1;
        }
        if self.item.len() <= MAX_RECORD_BYTES {
            self.item.push(byte);
        }
    }

    fn end(&self) -> Option<Cut> {
        if self.depth > 0 {
            Some(Cut::Fault(anyhow!("the object that starts here is never closed, so nothing after it was read")))
        } else if !self.item.is_empty() {
            Some(Cut::Item)
        } else {
            (self.open_arrays > 0).then(|| Cut::Fault(anyhow!("the array is never closed; the file may be cut short")))
        }
    }
}
