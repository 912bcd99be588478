//! The frames that the firmware understands.

use embedded_io::Write;
use habitude_core::{
    Moment, UtcOffset,
    wire::{EventView, Frame, WireError},
};

const REPORT: u8 = 128;
const SAVE: u8 = 129;
const HALT: u8 = 130;

/// What a frame asks for.
#[derive(Clone, Copy, Debug)]
pub enum Request<'a> {
    /// Learn from this event.
    Event(EventView<'a>),
    /// List the habits as they stand at this time; the board needs no clock.
    Report(Moment),
    /// Save the state.
    Save,
    /// Stop, without saving.
    Halt,
    /// A frame of some other kind.
    Unknown(u8),
}

impl<'a> Request<'a> {
    pub(crate) fn decode(frame: Frame<'a>) -> Result<Self, WireError> {
        Ok(match frame.kind {
            Frame::EVENT => Self::Event(EventView::decode(frame.payload)?),
            REPORT => {
                let is_on_earth = |now: &Moment| UtcOffset::from_minutes(now.offset.minutes()).is_some();
                Self::Report(postcard::from_bytes(frame.payload).ok().filter(is_on_earth).ok_or(WireError::Damaged)?)
            }
            SAVE => Self::Save,
            HALT => Self::Halt,
            kind => Self::Unknown(kind),
        })
    }

    /// Writes the request as one frame, as the sending side does.
    pub fn send(&self, stream: &mut impl Write) -> Result<(), WireError> {
        let mut buffer = [0; crate::MAX_PAYLOAD_LEN];
        let (kind, payload): (u8, &[u8]) = match self {
            Self::Event(event) => (Frame::EVENT, event.encode(&mut buffer)?),
            Self::Report(now) => (REPORT, postcard::to_slice(now, &mut buffer).map_err(|_| WireError::TooLarge)?),
            Self::Save => (SAVE, &[]),
            Self::Halt => (HALT, &[]),
            Self::Unknown(kind) => (*kind, &[]),
        };
        Frame::new(kind, payload).write(stream)
    }
}
