//! What is kept of an erased event so that no import brings it back: salted hashes, and no text.

use habitude_core::{Actor, Event, EventKind};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::fault::Result;
use crate::import::twins;
use crate::records::{self, Salt, Tombstones};
use crate::rows::{Draft, Readable, Tables};

pub(crate) type Hash = [u8; 8];

/// What tells apart two events of one instant. Details that a later export may add are left out.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Identity<'a> {
    kind: EventKind,
    actor: Actor,
    description: &'a str,
    channel: Option<&'a str>,
    session: Option<&'a str>,
    project: Option<&'a str>,
    reference: Option<&'a str>,
}

impl<'a> Identity<'a> {
    pub(crate) fn of(event: &'a Event) -> Self {
        Self {
            kind: event.kind,
            actor: event.actor,
            description: &event.description,
            channel: event.channel.as_deref(),
            session: event.session.as_deref(),
            project: event.project.as_deref(),
            reference: event.reference.as_deref(),
        }
    }
}

/// What a hash is taken of.
#[derive(Serialize)]
enum Subject<'a> {
    Dated(i64, Identity<'a>),
    Id { id: &'a str, description: &'a str },
    Undated(Identity<'a>),
}

/// The first 8 bytes of the SHA-256 of the salt and the subject.
fn hash(salt: Salt, subject: &Subject<'_>) -> Result<Hash> {
    let digest = Sha256::digest(records::encode(&(salt, subject))?);
    Ok(std::array::from_fn(|index| digest[index]))
}

/// The hashes by which `event` is known again: of its id, and of its time and identity.
pub(crate) fn hashes(salt: Salt, event: &Event) -> impl Iterator<Item = Result<Hash>> {
    let by_id = event.id.as_deref().map(|id| Subject::Id { id, description: &event.description });
    let by_time = event.time.map(|time| Subject::Dated(time.instant.millis(), Identity::of(event)));
    [by_id, by_time].into_iter().flatten().map(move |subject| hash(salt, &subject))
}

/// A short hash of an undated event, which means something only in a sequence of them.
pub(crate) fn mark(salt: Salt, event: &Event) -> Result<u32> {
    let [a, b, c, d, ..] = of_line(salt, event)?;
    Ok(u32::from_le_bytes([a, b, c, d]) >> 2)
}

/// 16,384 buckets keep a row small with millions of hashes, and a hash's cost near its 8 bytes.
fn bucket(hash: &Hash) -> u16 {
    u16::from_be_bytes([hash[0], hash[1]]) >> 2
}

/// The hashes by which a hooked command is known in its shell's history.
pub(crate) fn history_hashes(salt: Salt, event: &Event) -> Result<Vec<Hash>> {
    let hash_of = |line: &Event| match line.time {
        Some(time) => hash(salt, &Subject::Dated(time.instant.millis(), Identity::of(line))),
        None => of_line(salt, line),
    };
    twins::in_history(event).iter().map(hash_of).collect()
}

pub(crate) fn is_forgotten(tables: &Tables<impl Readable>, event: &Event) -> Result<bool> {
    let Some(salt) = tables.meta.salt else { return Ok(false) };
    for hash in hashes(salt, event) {
        if holds(tables, hash?)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The hash of an undated line, wherever it stands.
pub(crate) fn of_line(salt: Salt, line: &Event) -> Result<Hash> {
    hash(salt, &Subject::Undated(Identity::of(line)))
}

/// Whether an undated line is a command that was hooked and then erased, or is the old text of a replaced line.
pub(crate) fn is_forgotten_line(tables: &Tables<impl Readable>, line: &Event) -> Result<bool> {
    tables.meta.salt.map_or(Ok(false), |salt| holds(tables, of_line(salt, line)?))
}

fn holds(tables: &Tables<impl Readable>, hash: Hash) -> Result<bool> {
    let row = tables.tombstones.get(&bucket(&hash).to_be_bytes())?;
    Ok(row.is_some_and(|row| row.hashes.binary_search(&hash).is_ok()))
}

pub(crate) fn add(draft: &mut Draft<'_>, mut hashes: Vec<Hash>) -> Result<()> {
    hashes.sort_unstable();
    for added in hashes.chunk_by(|a, b| bucket(a) == bucket(b)) {
        let bucket = bucket(&added[0]);
        let mut hashes = draft.tombstones.get(&bucket.to_be_bytes())?.map_or_else(Vec::new, |row| row.hashes);
        hashes.extend(added);
        hashes.sort_unstable();
        hashes.dedup();
        draft.tombstones.put(&Tombstones { bucket, hashes })?;
    }
    Ok(())
}
