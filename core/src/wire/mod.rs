//! Versioned, checksummed records over any byte stream: a file, a database row or a UART.
//!
//! A [`Frame`] carries a payload, such as an encoded [`EventView`]. Neither needs an allocator.
//!
//! ```
//! use habitude_core::EventKind;
//! use habitude_core::wire::{EventView, Frame};
//!
//! let (mut line, mut buffer) = ([0; 64], [0; 64]);
//! let sent = EventView::new(EventKind::Task, "water the plants");
//! Frame::new(Frame::EVENT, sent.encode(&mut buffer)?).write(&mut &mut line[..])?;
//!
//! let frame = Frame::read(&mut &line[..], &mut buffer)?.expect("a frame was sent");
//! assert_eq!(EventView::decode(frame.payload)?, sent);
//! # Ok::<(), habitude_core::wire::WireError>(())
//! ```

mod frame;
#[cfg(feature = "alloc")]
mod owned;
#[cfg(feature = "embedded-io")]
mod snapshot;
pub(crate) mod stored;
#[cfg(all(test, feature = "alloc", feature = "embedded-io"))]
mod tests;
mod view;

pub use frame::Frame;
#[cfg(feature = "alloc")]
pub use owned::{decode_event, encode_event};
pub use view::EventView;

/// Why a record could not be written or read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WireError {
    /// The bytes end inside the record.
    #[error("the record is cut short")]
    Truncated,
    /// A checksum is wrong, or the payload is not what its kind says.
    #[error("the record is damaged")]
    Damaged,
    /// The record is whole, in a later format.
    #[error("the record is in format {0}, which only a newer habitude reads")]
    Newer(u8),
    /// The record doesn't fit the buffer, or a frame.
    #[error("the record is too large")]
    TooLarge,
    /// The stream failed.
    #[error("the stream could not be read or written")]
    Stream,
}
