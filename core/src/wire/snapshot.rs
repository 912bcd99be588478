//! A miner's state as a run of small frames, for devices that keep no log to replay.
//!
//! Each frame holds its number and the next bytes of the state's postcard encoding. No byte is
//! decoded before its frame has been checked, and a lost frame shows as a gap in the numbers.

use core::ops::Range;

use embedded_io::{Read, Write};
use postcard::{de_flavors, ser_flavors};
use serde::{Serialize, de::DeserializeOwned};

use super::Frame;
use crate::{
    mining::Miner,
    state::{StateError, StateReader, StateWriter},
    text::hash,
};

/// The kind of a snapshot's frames.
const SNAPSHOT: u8 = 127;
const NUMBER_LEN: usize = size_of::<u32>();
const PAYLOAD_LEN: usize = 256;

/// The tables' layout may change with any release.
fn release() -> u64 {
    hash(env!("CARGO_PKG_VERSION").bytes())
}

impl Miner<'_> {
    /// Writes all that the miner has learned, without allocating or flushing.
    pub fn write_snapshot(&self, stream: &mut impl Write) -> Result<(), StateError> {
        let mut writer = Writer { stream, number: 0, payload: [0; PAYLOAD_LEN], len: NUMBER_LEN };
        writer.put(&release())?;
        self.save(&mut writer)?;
        writer.send()
    }

    /// Reads a snapshot that this release wrote, on any architecture, from a miner with the same
    /// embedder and capacity. It stops at the snapshot's last byte.
    ///
    /// After an error the miner holds part of the state, and must be replaced.
    pub fn read_snapshot(&mut self, stream: &mut impl Read) -> Result<(), StateError> {
        let mut reader = Reader { stream, number: 0, payload: [0; PAYLOAD_LEN], unread: 0..0, float: [0; _] };
        if reader.take::<u64>()? != release() {
            return Err(StateError);
        }
        self.restore(&mut reader)?;
        reader.unread.is_empty().then_some(()).ok_or(StateError)
    }
}

struct Writer<'a, S> {
    stream: &'a mut S,
    number: u32,
    payload: [u8; PAYLOAD_LEN],
    len: usize,
}

impl<S: Write> Writer<'_, S> {
    fn send(&mut self) -> Result<(), StateError> {
        self.payload[..NUMBER_LEN].copy_from_slice(&self.number.to_le_bytes());
        Frame::new(SNAPSHOT, &self.payload[..self.len]).write(self.stream).map_err(|_| StateError)?;
        (self.number, self.len) = (self.number + 1, NUMBER_LEN);
        Ok(())
    }
}

impl<S: Write> ser_flavors::Flavor for &mut Writer<'_, S> {
    type Output = ();

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        if self.len == PAYLOAD_LEN {
            self.send().map_err(|_| postcard::Error::SerializeBufferFull)?;
        }
        self.payload[self.len] = byte;
        self.len += 1;
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

impl<S: Write> StateWriter for Writer<'_, S> {
    fn put<T: Serialize>(&mut self, value: &T) -> Result<(), StateError> {
        postcard::serialize_with_flavor(value, self).map_err(|_| StateError)
    }
}

struct Reader<'a, S> {
    stream: &'a mut S,
    number: u32,
    payload: [u8; PAYLOAD_LEN],
    unread: Range<usize>,
    /// Postcard wants a float's bytes side by side, and they may lie in two frames.
    float: [u8; size_of::<f64>()],
}

impl<S: Read> Reader<'_, S> {
    fn next_byte(&mut self) -> Option<u8> {
        if self.unread.is_empty() {
            let frame = Frame::read(self.stream, &mut self.payload).ok()??;
            if frame.kind != SNAPSHOT || !frame.payload.starts_with(&self.number.to_le_bytes()) {
                return None;
            }
            (self.number, self.unread) = (self.number + 1, NUMBER_LEN..frame.payload.len());
        }
        self.unread.next().map(|index| self.payload[index])
    }
}

impl<'de, S: Read> de_flavors::Flavor<'de> for &'de mut Reader<'_, S> {
    type Remainder = ();
    type Source = ();

    fn pop(&mut self) -> postcard::Result<u8> {
        self.next_byte().ok_or(postcard::Error::DeserializeUnexpectedEnd)
    }

    /// The miners hold no text, so nothing is borrowed.
    fn try_take_n(&mut self, _: usize) -> postcard::Result<&'de [u8]> {
        Err(postcard::Error::WontImplement)
    }

    fn try_take_n_temp<'a>(&'a mut self, len: usize) -> postcard::Result<&'a [u8]>
    where
        'de: 'a,
    {
        if len > self.float.len() {
            return Err(postcard::Error::WontImplement);
        }
        for index in 0..len {
            self.float[index] = self.pop()?;
        }
        Ok(&self.float[..len])
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

impl<S: Read> StateReader for Reader<'_, S> {
    fn take<T: DeserializeOwned>(&mut self) -> Result<T, StateError> {
        T::deserialize(&mut postcard::Deserializer::from_flavor(self)).map_err(|_| StateError)
    }
}
