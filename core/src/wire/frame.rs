//! The envelope of every record. Its layout is the same in every format version:
//!
//! `F7, version, kind, length (3 bytes), CRC-8 of those | payload | CRC-32C of all before, 0A`

use crc::{CRC_8_SMBUS, CRC_32_ISCSI, Crc, Table};
#[cfg(feature = "embedded-io")]
use embedded_io::{Read, ReadExactError, Write};

use super::WireError;

/// Never part of UTF-8, so nobody's text can pass for a frame.
const START: u8 = 0xf7;
/// Shows that a write reached its last byte.
const END: u8 = b'\n';
const TRAILER_LEN: usize = 5;

/// Sixteen tables are several times faster than one, but would take 16 KiB of a microcontroller's flash.
type Tables = Table<{ if cfg!(feature = "alloc") { 16 } else { 1 } }>;
static FRAME_CRC: Crc<u32, Tables> = Crc::<u32, Tables>::new(&CRC_32_ISCSI);
static HEADER_CRC: Crc<u8> = Crc::<u8>::new(&CRC_8_SMBUS);

type Header = [u8; Frame::HEADER_LEN];

/// A payload of less than 16 MiB, and what kind of record it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// What the payload is. Kinds from 128 up are free for an application's own records.
    pub kind: u8,
    /// The record.
    pub payload: &'a [u8],
}

impl<'a> Frame<'a> {
    /// The format that this release writes, and the latest that it reads.
    pub const VERSION: u8 = 1;
    /// The kind of an encoded event.
    pub const EVENT: u8 = 1;
    /// The bytes before the payload.
    pub const HEADER_LEN: usize = 7;
    /// The bytes that a frame adds to its payload.
    pub const OVERHEAD: usize = Self::HEADER_LEN + TRAILER_LEN;

    /// A frame around `payload`.
    pub const fn new(kind: u8, payload: &'a [u8]) -> Self {
        Self { kind, payload }
    }

    /// How many bytes the frame takes in a stream.
    pub const fn encoded_len(&self) -> usize {
        self.payload.len() + Self::OVERHEAD
    }

    /// How many bytes the frame at the start of `bytes` takes, going by its header alone.
    pub fn announced_len(bytes: &[u8]) -> Result<usize, WireError> {
        let header = bytes.first_chunk().ok_or(WireError::Truncated)?;
        payload_len(header).map(|len| len + Self::OVERHEAD).ok_or(WireError::Damaged)
    }

    /// The frame at the start of `bytes`.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, WireError> {
        let (header, rest) = bytes.split_first_chunk().ok_or(WireError::Truncated)?;
        let len = payload_len(header).ok_or(WireError::Damaged)?;
        let (payload, rest) = rest.split_at_checked(len).ok_or(WireError::Truncated)?;
        Self::verified(header, payload, rest.first_chunk().ok_or(WireError::Truncated)?)
    }

    /// Reads the next frame into `buffer`, passing over any noise before it; `None` at the end of
    /// the stream. A damaged or oversized frame is an error, after which reading can go on.
    #[cfg(feature = "embedded-io")]
    pub fn read(stream: &mut impl Read, buffer: &'a mut [u8]) -> Result<Option<Self>, WireError> {
        let mut header = Header::default();
        let len = loop {
            header.rotate_left(1);
            if stream.read(&mut header[Self::HEADER_LEN - 1..]).map_err(|_| WireError::Stream)? == 0 {
                return Ok(None);
            }
            if let Some(len) = payload_len(&header) {
                break len;
            }
        };
        let payload = buffer.get_mut(..len).ok_or(WireError::TooLarge)?;
        let mut trailer = [0; TRAILER_LEN];
        stream.read_exact(payload).and_then(|()| stream.read_exact(&mut trailer)).map_err(|error| match error {
            ReadExactError::UnexpectedEof => WireError::Truncated,
            ReadExactError::Other(_) => WireError::Stream,
        })?;
        Self::verified(&header, payload, &trailer).map(Some)
    }

    /// Writes the frame, without flushing.
    #[cfg(feature = "embedded-io")]
    pub fn write(&self, stream: &mut impl Write) -> Result<(), WireError> {
        let header = self.header()?;
        [&header, self.payload, &trailer(&header, self.payload)]
            .into_iter()
            .try_for_each(|part| stream.write_all(part).map_err(|_| WireError::Stream))
    }

    /// The frame's bytes.
    #[cfg(feature = "alloc")]
    pub fn to_vec(&self) -> Result<alloc::vec::Vec<u8>, WireError> {
        let header = self.header()?;
        Ok([&header, self.payload, &trailer(&header, self.payload)].concat())
    }

    #[cfg(any(feature = "alloc", feature = "embedded-io"))]
    fn header(&self) -> Result<Header, WireError> {
        const MAX_PAYLOAD_LEN: usize = (1 << 24) - 1;
        if self.payload.len() > MAX_PAYLOAD_LEN {
            return Err(WireError::TooLarge);
        }
        let [low, middle, high, _] = (self.payload.len() as u32).to_le_bytes();
        let check = HEADER_CRC.checksum(&[START, Self::VERSION, self.kind, low, middle, high]);
        Ok([START, Self::VERSION, self.kind, low, middle, high, check])
    }

    fn verified(header: &Header, payload: &'a [u8], found: &[u8; TRAILER_LEN]) -> Result<Self, WireError> {
        let [_, version, kind, ..] = *header;
        if found[TRAILER_LEN - 1] != END || *found != trailer(header, payload) {
            Err(WireError::Damaged)
        } else if version > Self::VERSION {
            Err(WireError::Newer(version))
        } else {
            Ok(Self { kind, payload })
        }
    }
}

/// The header has a check of its own, so that a damaged length never swallows the frames after it.
fn payload_len(header: &Header) -> Option<usize> {
    let [start, _, _, low, middle, high, check] = *header;
    (start == START && check == HEADER_CRC.checksum(&header[..Frame::HEADER_LEN - 1]))
        .then(|| u32::from_le_bytes([low, middle, high, 0]) as usize)
}

fn trailer(header: &Header, payload: &[u8]) -> [u8; TRAILER_LEN] {
    let mut digest = FRAME_CRC.digest();
    digest.update(header);
    digest.update(payload);
    let [a, b, c, d] = digest.finalize().to_le_bytes();
    [a, b, c, d, END]
}
