//! Getting all that is readable out of a damaged store file.
//!
//! A table that still reads in full is copied. For the others the file is searched byte by byte
//! for frames, which needs none of redb's structure. That also finds the stale copies of a row in
//! freed pages: events never change, and the latest decision has the highest revision.

use std::fs::File;
use std::path::Path;

use habitude_core::wire::{Frame, WireError};

use crate::fault::{At, Fault, Result, contain};
use crate::frames::FrameReader;
use crate::records::{Decision, Gap, Logged, Meta, Record, Tombstones};
use crate::rewrite::Filling;
use crate::rows::Snapshot;
use crate::{database, tombstones};

/// What is known of the store that was salvaged.
#[derive(Default)]
pub(super) struct Salvaged {
    /// Its summary, if any copy was found.
    pub meta: Option<Meta>,
    /// Whether that is certainly the latest.
    pub is_meta_current: bool,
    pub whole: Whole,
}

/// Which tables read in full.
#[derive(Clone, Copy, Default)]
pub(super) struct Whole {
    pub events: bool,
    pub ledger: bool,
    pub tombstones: bool,
}

pub(super) fn salvage(path: &Path, new: &mut Filling<'_>) -> Result<Salvaged> {
    let mut salvaged = Salvaged::default();
    if !path.exists() {
        return Ok(salvaged);
    }
    survives(|| copy_tables(path, new, &mut salvaged))?;
    let Whole { events, ledger, tombstones } = salvaged.whole;
    if !(events && ledger && tombstones) {
        let mut frames = FrameReader::new(File::open(path).at(path)?);
        loop {
            match frames.next_frame() {
                Ok(Some(frame)) => drop(survives(|| take_frame(frame, new, &mut salvaged))?),
                Ok(None) => break,
                Err(WireError::Newer(version)) => return Err(Fault::Newer(version)),
                Err(WireError::Stream) => frames.skip_unreadable().at(path)?,
                Err(_) => {}
            }
        }
    }
    new.flush()?;
    Ok(salvaged)
}

/// Whether `work` met no damage. Other failures, such as a full disk, stay errors.
fn survives(work: impl FnOnce() -> Result<()>) -> Result<bool> {
    match contain(work) {
        Ok(()) => Ok(true),
        Err(Fault::Damaged(..)) => Ok(false),
        Err(fault) => Err(fault),
    }
}

fn copy_tables(path: &Path, new: &mut Filling<'_>, salvaged: &mut Salvaged) -> Result<()> {
    let database = database::untouched(path, false)?;
    let old = Snapshot::read(&database.begin_read()?)?;
    (salvaged.meta, salvaged.is_meta_current) = (Some(old.meta), true);
    salvaged.whole.events = survives(|| old.events.all()?.try_for_each(|logged| new.add(logged?)))?;
    salvaged.whole.ledger =
        survives(|| old.decisions()?.iter().try_for_each(|decision| new.draft.put_decision(decision)))?;
    salvaged.whole.tombstones = survives(|| {
        old.tombstones.all()?.try_for_each(|row| new.draft.tombstones.put(&row?))?;
        old.gaps.all()?.try_for_each(|gap| new.draft.gaps.put(&gap?))
    })?;
    Ok(())
}

fn take_frame(frame: Frame<'_>, new: &mut Filling<'_>, salvaged: &mut Salvaged) -> Result<()> {
    let committed = salvaged.meta.filter(|_| salvaged.is_meta_current);
    match frame.kind {
        Meta::KIND if !salvaged.is_meta_current => {
            let found = Meta::decode(frame.payload)?;
            salvaged.meta = salvaged.meta.into_iter().chain([found]).max_by_key(|meta| meta.revision);
        }
        Logged::KIND if !salvaged.whole.events => {
            let logged = Logged::decode(frame.payload)?;
            if committed.is_none_or(|meta| meta.arrivals.include(logged.position)) {
                new.add(logged)?;
            }
        }
        Decision::KIND if !salvaged.whole.ledger => {
            let found = Decision::decode(frame.payload)?;
            let known = new.draft.ledger.get(found.id.as_bytes())?;
            if committed.is_none_or(|meta| found.revision < meta.revision)
                && known.is_none_or(|known| known.revision < found.revision)
            {
                new.draft.put_decision(&found)?;
            }
        }
        Tombstones::KIND if !salvaged.whole.tombstones => {
            tombstones::add(&mut new.draft, Tombstones::decode(frame.payload)?.hashes)?;
        }
        Gap::KIND if !salvaged.whole.tombstones => new.draft.gaps.put(&Gap::decode(frame.payload)?)?,
        _ => {}
    }
    Ok(())
}
