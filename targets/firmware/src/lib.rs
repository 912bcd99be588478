//! The part of the firmware that is the same on every board, and on a host.
//!
//! A board supplies the [`Tables`], a byte stream each way and a [`Storage`], and calls [`run`].
#![no_std]
#![forbid(unsafe_code)]

mod labels;
mod memory;
mod report;
mod request;

use embedded_io::{Read, Write, WriteFmtError};
use habitude_core::{
    mining::MinerTables,
    wire::{Frame, WireError},
};

use self::memory::Memory;
pub use self::request::Request;

/// How many jobs are kept. A full table evicts its weakest.
pub const JOBS: usize = 22;
/// The largest payload that is read.
pub const MAX_PAYLOAD_LEN: usize = 512;

/// The miners' tables, which take most of the RAM.
pub type Tables = MinerTables<JOBS>;

/// Where the state outlasts a reset.
pub trait Storage {
    /// What was last saved, if anything.
    fn saved(&mut self) -> Option<impl Read>;

    /// Begins a new state. The old one must stay readable until [`Storage::commit`].
    fn draft(&mut self) -> Option<impl Write>;

    /// Makes the draft the saved state, in one step.
    fn commit(&mut self) -> Option<()>;
}

/// Restores the saved state, then answers the frames of `input` with lines of text on `output`,
/// until it ends or says to halt.
pub fn run<W: Write>(
    tables: &mut Tables,
    input: &mut impl Read,
    output: &mut W,
    storage: &mut impl Storage,
) -> Result<(), WriteFmtError<W::Error>> {
    // Each memory has a scope of its own, so that the two share their place on the stack.
    let greeting = {
        let mut memory = Memory::new(tables);
        match storage.saved().map(|mut saved| memory.restore(&mut saved)) {
            Some(Ok(())) => {
                writeln!(output, "ready: restored {} acts", memory.acts())?;
                return serve(&mut memory, input, output, storage);
            }
            Some(Err(_)) => "the saved state is damaged or from another release; send the events again",
            None => "no saved state",
        }
    };
    writeln!(output, "ready: {greeting}")?;
    serve(&mut Memory::new(tables), input, output, storage)
}

fn serve<W: Write>(
    memory: &mut Memory,
    input: &mut impl Read,
    output: &mut W,
    storage: &mut impl Storage,
) -> Result<(), WriteFmtError<W::Error>> {
    let mut buffer = [0; MAX_PAYLOAD_LEN];
    while let Some(frame) = Frame::read(input, &mut buffer).transpose() {
        match frame.and_then(Request::decode) {
            Ok(Request::Event(event)) => memory.observe(&event),
            Ok(Request::Report(now)) => report::write(memory, now, output)?,
            Ok(Request::Save) => match save(memory, storage) {
                Some(()) => writeln!(output, "saved {} acts", memory.acts())?,
                None => writeln!(output, "not saved: the storage failed, and still holds the earlier state")?,
            },
            Ok(Request::Halt) => break,
            Ok(Request::Unknown(kind)) => writeln!(output, "skipped: no frame is of kind {kind}")?,
            Err(WireError::TooLarge) => writeln!(output, "skipped: the payload is over {MAX_PAYLOAD_LEN} bytes")?,
            Err(error) => writeln!(output, "skipped: {error}")?,
        }
    }
    Ok(())
}

fn save(memory: &Memory, storage: &mut impl Storage) -> Option<()> {
    memory.save(&mut storage.draft()?).ok()?;
    storage.commit()
}
