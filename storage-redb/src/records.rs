//! The records of the store. Each is a whole frame that holds its own key, so it can be checked
//! where it lies, found in a damaged file, and copied to a backup as it is.

use habitude_core::wire::{self, Frame, WireError};
use habitude_core::{Event, EventKey, Timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The kinds of frame, after [`Frame::EVENT`]. A number's meaning never changes.
pub(crate) mod kind {
    pub const FORMAT: u8 = 2;
    pub const META: u8 = 3;
    pub const LOGGED: u8 = 4;
    pub const ID: u8 = 5;
    pub const DECISION: u8 = 6;
    pub const TOMBSTONES: u8 = 7;
    pub const GAP: u8 = 8;
    pub const BACKUP: u8 = 9;
    pub const CHUNK: u8 = 10;
    pub const VECTOR: u8 = 11;
}

/// A row of one table.
pub(crate) trait Record: Sized {
    const KIND: u8;
    const TABLE: &str;

    fn key(&self) -> impl AsRef<[u8]>;
    fn encode(&self) -> Result<Vec<u8>, WireError>;
    fn decode(payload: &[u8]) -> Result<Self, WireError>;

    fn to_frame(&self) -> Result<Vec<u8>, WireError> {
        Frame::new(Self::KIND, &self.encode()?).to_vec()
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>, WireError> {
    postcard::to_allocvec(value).map_err(|_| WireError::TooLarge)
}

pub(crate) fn decode<T: DeserializeOwned>(payload: &[u8]) -> Result<T, WireError> {
    postcard::from_bytes(payload).map_err(|_| WireError::Damaged)
}

macro_rules! postcard_record {
    ($record:ty, $kind:expr, $table:literal, |$this:ident| $key:expr) => {
        impl Record for $record {
            const KIND: u8 = $kind;
            const TABLE: &str = $table;

            fn key(&self) -> impl AsRef<[u8]> {
                let $this = self;
                $key
            }

            fn encode(&self) -> Result<Vec<u8>, WireError> {
                encode(self)
            }

            fn decode(payload: &[u8]) -> Result<Self, WireError> {
                decode(payload)
            }
        }
    };
}

/// The one row that describes all others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Meta {
    /// Counts commits, so that the latest of several copies can be told.
    pub revision: u64,
    pub epoch: u64,
    /// The rows in the log.
    pub events: u64,
    pub arrivals: Arrivals,
    /// The first inbox record that is not in the log; `None` before the first drain.
    pub drained: Option<Place>,
    /// The sum of every decision's [`Decision::digest`].
    pub ledger_digest: u64,
    /// Chosen when the first event is erased.
    pub salt: Option<Salt>,
}
postcard_record!(Meta, kind::META, "meta", |_meta| Meta::KEY);

impl Meta {
    pub(crate) const KEY: &[u8] = b"meta";
}

/// A point in the inbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Place {
    /// The top half is random and names the inbox, so that no store takes another's for its own.
    /// The bottom half counts from 0.
    pub segment: u64,
    pub offset: u32,
}

impl Place {
    pub(crate) fn start_of(segment: u64) -> Self {
        Self { segment, offset: 0 }
    }
}

pub(crate) type Salt = [u64; 2];

/// Hands out positions, which rise with arrival and are never used twice.
///
/// The nth appended event gets `n << 32`, and the mth imported one `appended << 32 | m`. So an
/// event that waits in the inbox has its final key already, whatever is imported before the drain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Arrivals {
    pub appended: u32,
    pub imported: u32,
}

impl Arrivals {
    pub(crate) fn next_appended(&mut self) -> Option<u64> {
        self.appended = self.appended.checked_add(1)?;
        Some(u64::from(self.appended) << 32)
    }

    pub(crate) fn next_imported(&mut self) -> Option<u64> {
        self.imported = self.imported.checked_add(1)?;
        Some(u64::from(self.appended) << 32 | u64::from(self.imported))
    }

    /// Whether `position` has been handed out.
    pub(crate) fn include(self, position: u64) -> bool {
        let at = Self::at(position);
        at.appended <= self.appended && at.imported <= self.imported
    }

    /// Makes sure that nothing handed out by `other` is handed out again.
    pub(crate) fn advance_to(&mut self, other: Self) {
        *self = Self { appended: self.appended.max(other.appended), imported: self.imported.max(other.imported) };
    }

    /// The counts just after `position` was handed out, as far as it tells them.
    pub(crate) fn at(position: u64) -> Self {
        Self { appended: (position >> 32) as u32, imported: position as u32 }
    }
}

/// An event in the log.
#[derive(Clone, Debug)]
pub(crate) struct Logged {
    pub position: u64,
    /// Set on the first undated event that a source added: the index, among all undated events,
    /// at which its overlap with them ended, or 0.
    pub resumes: Option<u32>,
    pub event: Event,
}

impl Logged {
    pub(crate) fn event_key(&self) -> EventKey {
        EventKey { instant: instant_of(&self.event), position: self.position }
    }
}

impl Record for Logged {
    const KIND: u8 = kind::LOGGED;
    const TABLE: &str = "events";

    fn key(&self) -> impl AsRef<[u8]> {
        key_bytes(self.event_key())
    }

    fn encode(&self) -> Result<Vec<u8>, WireError> {
        let mut head = [0; 16];
        let head = postcard::to_slice(&(self.position, self.resumes), &mut head).map_err(|_| WireError::TooLarge)?;
        Ok([head, &wire::encode_event(&self.event)?[..]].concat())
    }

    fn decode(payload: &[u8]) -> Result<Self, WireError> {
        let ((position, resumes), event) = postcard::take_from_bytes(payload).map_err(|_| WireError::Damaged)?;
        Ok(Self { position, resumes, event: wire::decode_event(event)? })
    }
}

/// Whether `event` can be known only by its neighbours.
pub(crate) fn is_sequenced(event: &Event) -> bool {
    event.id.is_none() && event.time.is_none()
}

pub(crate) fn instant_of(event: &Event) -> Timestamp {
    event.time.map_or(EventKey::UNDATED, |time| time.instant)
}

/// Bytes that sort as the keys do.
pub(crate) fn key_bytes(key: EventKey) -> [u8; 16] {
    let instant = (key.instant.millis() ^ i64::MIN).cast_unsigned();
    (u128::from(instant) << 64 | u128::from(key.position)).to_be_bytes()
}

pub(crate) fn key_from_bytes(bytes: &[u8]) -> Result<EventKey, WireError> {
    let number = u128::from_be_bytes(bytes.try_into().map_err(|_| WireError::Damaged)?);
    Ok(EventKey { instant: Timestamp::from_millis((number >> 64) as i64 ^ i64::MIN), position: number as u64 })
}

/// Where the event with a caller's id is. Ids sort as text, so time-ordered ones share pages.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct IdEntry {
    pub id: String,
    pub event: EventKey,
}
postcard_record!(IdEntry, kind::ID, "ids", |entry| entry.id.as_bytes());

impl IdEntry {
    pub(crate) fn of(logged: Logged) -> Option<Self> {
        Some(Self { event: logged.event_key(), id: logged.event.id? })
    }
}

/// A ledger record.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Decision {
    pub id: String,
    /// The store's revision when it was written.
    pub revision: u64,
    /// `None` once removed, so that a repair can't bring an older copy back.
    pub bytes: Option<Vec<u8>>,
}
postcard_record!(Decision, kind::DECISION, "ledger", |decision| decision.id.as_bytes());

impl Decision {
    /// Summed over the ledger, this shows a row that is missing or out of date.
    pub(crate) fn digest(&self) -> u64 {
        self.revision.wrapping_add(1 << 40)
    }

    /// How many decisions a sum of digests is of.
    pub(crate) fn count_in(ledger_digest: u64) -> u64 {
        ledger_digest >> 40
    }
}

/// The sorted, salted hashes of erased events that share their top bits.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tombstones {
    pub bucket: u16,
    pub hashes: Vec<[u8; 8]>,
}
postcard_record!(Tombstones, kind::TOMBSTONES, "tombstones", |tombstones| tombstones.bucket.to_be_bytes());

/// Keeps the place of an erased undated event, which is known only by its neighbours.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Gap {
    pub position: u64,
    pub resumes: Option<u32>,
    pub mark: u32,
}
postcard_record!(Gap, kind::GAP, "gaps", |gap| gap.position.to_be_bytes());
