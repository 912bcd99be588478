//! What an engine needs from storage.
//!
//! The event log and the ledger are the truth. The cache can be lost at any time.

use alloc::{string::String, vec::Vec};

use crate::{ErrorKind, Event, EventKey, Timestamp, embed::Vector};

/// All of one user's storage. Other processes may use the same storage at any time.
pub trait Store: EventLog + Cache + LedgerStore + SkillShelves {
    /// Lets go of handles and locks. The engine calls it as each of its own calls ends.
    fn release(&mut self);

    /// Says that many reads of the log follow. Until the next release they needn't show what other
    /// processes store after the first of them, which lets a store answer them all from one snapshot.
    fn hold(&mut self) {}
}

/// Every acknowledged event, in key order.
pub trait EventLog {
    /// Stores one admitted event. It is durable when this returns.
    fn append(&mut self, event: &Event) -> Result<(), StoreError>;

    /// The event with this caller's id.
    fn event_with_id(&mut self, id: &str) -> Result<Option<Event>, StoreError>;

    /// Starts importing one source, such as a file, whose events [`EventLog::import`] then takes.
    fn begin_import(&mut self) -> Result<(), StoreError>;

    /// Durably stores those of the source's next admitted events that are new, and says what
    /// became of each. Copies within the source are kept; those stored before it began are not.
    /// An undated source's overlap with earlier ones is judged by its first batch, so make that large.
    fn import(&mut self, events: &[Event]) -> Result<Vec<Imported>, StoreError>;

    /// Visits up to `limit` events after the key `after`, none later than `until`, in key order.
    fn scan(
        &mut self,
        after: Option<EventKey>,
        until: Timestamp,
        limit: usize,
    ) -> Result<Vec<(EventKey, Event)>, StoreError>;

    /// The event at `key`.
    fn event(&mut self, key: EventKey) -> Result<Option<Event>, StoreError>;

    /// How many events there are up to and including `key`, or in all. Its cost may grow with
    /// the number of events after `key`, never with those before.
    fn count_through(&mut self, key: Option<EventKey>) -> Result<LogCount, StoreError>;

    /// Removes the events that `matches` picks, and returns how many. It starts a new epoch and
    /// drops the cache. No byte stays of those events, nor of ledger records replaced or removed
    /// earlier. Importing them again gives [`Imported::Forgotten`]; new occurrences are stored.
    fn erase(&mut self, matches: &mut dyn FnMut(EventKey, &Event) -> bool) -> Result<u64, StoreError>;

    /// Like [`EventLog::erase`], but each event for which `revised` gives another is replaced by that one, under the
    /// same key. All are replaced at once or none is. A store that can't do so refuses.
    fn replace(&mut self, _revised: &mut dyn FnMut(EventKey, &Event) -> Option<Event>) -> Result<u64, StoreError> {
        Err(StoreError::new("this store can't replace events; erase them instead"))
    }

    /// Whether an [`EventLog::erase`] that picks no event might still remove something: data that can't be searched,
    /// or leftover bytes of a text for which `is_banned` holds. It changes nothing.
    fn may_hold_remnants(&mut self, _is_banned: Option<&dyn Fn(&str) -> bool>) -> Result<bool, StoreError> {
        Ok(true)
    }
}

/// What became of an imported event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Imported {
    /// It is new, and now stored.
    Stored,
    /// It was stored before.
    Duplicate,
    /// Its id belongs to an event with another description.
    Conflict,
    /// It was stored before and then forgotten, so it stays out.
    Forgotten,
    /// The settings keep it out.
    Ignored,
    /// It is not stored yet. Only a store that its owner has allowed to defer says so, and it tells the rest later.
    Deferred,
}

/// A count of events. Within one epoch events are only added, so an unchanged count means
/// unchanged events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct LogCount {
    /// Changes whenever events are removed or replaced.
    pub epoch: u64,
    /// How many events.
    pub events: u64,
}

/// Takes a checkpoint's bytes, piece by piece.
pub type ChunkSink<'a> = &'a mut dyn FnMut(&[u8]);
/// Gives a checkpoint's bytes, piece by piece. It ends early at a damaged piece.
pub type ChunkSource<'a> = &'a mut dyn Iterator<Item = Vec<u8>>;

/// What was computed from the log. Whatever is missing or damaged reads as absent, and whatever
/// was computed in an earlier `epoch` is not saved, since it may come of forgotten events.
pub trait Cache {
    /// The vector stored under `key`, a hash of the embedder and the text.
    fn vector(&mut self, key: u128) -> Result<Option<Vector>, StoreError>;

    /// Stores vectors.
    fn save_vectors(&mut self, epoch: u64, vectors: &[(u128, Vector)]) -> Result<(), StoreError>;

    /// Passes the checkpoint called `name` to `read`, if there is one.
    fn load_checkpoint(&mut self, name: &str, read: &mut dyn FnMut(ChunkSource<'_>)) -> Result<(), StoreError>;

    /// Replaces the checkpoint called `name` with what `write` gives, all at once or not at all.
    fn save_checkpoint(
        &mut self,
        name: &str,
        epoch: u64,
        write: &mut dyn FnMut(ChunkSink<'_>),
    ) -> Result<(), StoreError>;

    /// Drops every checkpoint and vector.
    fn clear_cache(&mut self) -> Result<(), StoreError>;
}

/// The user's decisions, as records that the engine encodes.
pub trait LedgerStore {
    /// Every record with its id, in id order.
    fn ledger(&mut self) -> Result<Vec<(String, Vec<u8>)>, StoreError>;

    /// Durably makes all `changes` or none. Returns false, changing nothing, if any record is not
    /// as `expected`: another process came first.
    fn change_ledger(&mut self, changes: &[LedgerChange]) -> Result<bool, StoreError>;
}

/// A compare-and-swap of one ledger record; `None` means absent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LedgerChange {
    /// The record's id.
    pub id: String,
    /// What it must be now.
    pub expected: Option<Vec<u8>>,
    /// What it becomes.
    pub new: Option<Vec<u8>>,
}

/// Where a skill is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shelf {
    /// Awaiting review.
    Proposed,
    /// Approved, or written by the user.
    User,
    /// No longer in use.
    Retired,
}

/// Skills as SKILL.md documents, which the user may add and edit at any time.
pub trait SkillShelves {
    /// The names on `shelf`, sorted.
    fn skill_names(&mut self, shelf: Shelf) -> Result<Vec<String>, StoreError>;

    /// A skill's document.
    fn read_skill(&mut self, shelf: Shelf, name: &str) -> Result<Option<String>, StoreError>;

    /// Durably writes a skill's document, all at once or not at all.
    fn write_skill(&mut self, shelf: Shelf, name: &str, document: &str) -> Result<(), StoreError>;

    /// The file called `file` in a skill's `scripts` folder.
    fn read_script(&mut self, _shelf: Shelf, _name: &str, _file: &str) -> Result<Option<String>, StoreError> {
        Ok(None)
    }

    /// Durably writes that file of a skill that exists, or with `None` removes it. In a store that keeps no scripts,
    /// a skill that needs one reports it as its problem.
    fn write_script(&mut self, _shelf: Shelf, _name: &str, _file: &str, _text: Option<&str>) -> Result<(), StoreError> {
        Ok(())
    }

    /// Durably moves a skill with all its files, all at once. Fails rather than overwrite.
    fn move_skill(&mut self, from: Shelf, name: &str, to: Shelf, new_name: &str) -> Result<(), StoreError>;

    /// Removes a skill, if it is there.
    fn remove_skill(&mut self, shelf: Shelf, name: &str) -> Result<(), StoreError>;

    /// Where a skill's document is, as people and runners should be told.
    fn skill_location(&self, shelf: Shelf, name: &str) -> String;
}

/// A store failed; the text names the file, the cause and the next step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct StoreError {
    kind: ErrorKind,
    message: String,
}

impl StoreError {
    /// An error of the kind [`ErrorKind::Other`] that displays as `message`.
    pub fn new(message: impl Into<String>) -> Self {
        Self::with_kind(ErrorKind::Other, message)
    }

    /// An error of `kind` that displays as `message`.
    pub fn with_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
