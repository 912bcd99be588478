//! Reading everything to find damage, and measuring what the files take.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use habitude_core::store::StoreError;

use crate::disk::{self, Lock};
use crate::fault::{Fault, Result, contain};
use crate::format;
use crate::inbox::Inbox;
use crate::layout::{CACHE, DAMAGED, INBOX, SKILLS, STORE};
use crate::records::Meta;
use crate::rows::Snapshot;
use crate::{DataDir, cache, database};

/// What [`DataDir::check`] found. Each entry names a file and what is wrong with it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checkup {
    /// Damage to events or decisions, which needs [`DataDir::repair`].
    pub damage: Vec<String>,
    /// Damage to the cache, which changes no answer: what it held is computed again.
    pub cache_damage: Vec<String>,
}

/// The bytes that the parts of a data directory take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sizes {
    /// The log and the decisions.
    pub store: u64,
    /// The inbox, unused space included.
    pub inbox: u64,
    /// Checkpoints and vectors.
    pub cache: u64,
    /// Skills on all shelves.
    pub skills: u64,
    /// Damaged files that repairs have kept.
    pub damaged: u64,
}

impl DataDir {
    /// Verifies every page and record, changing nothing. Appends go on meanwhile; other calls wait.
    pub fn check(&mut self) -> Result<Checkup, StoreError> {
        self.close_store();
        self.attempt(|this| {
            let _lock = Lock::exclusive(&this.root)?;
            examine(&this.root)
        })
    }

    /// What this person's files take, without other users'.
    pub fn sizes(&self) -> Sizes {
        let size = |name| size_of_tree(&self.root.join(name));
        Sizes {
            store: size(STORE),
            inbox: size(INBOX),
            cache: size(CACHE),
            skills: size(SKILLS),
            damaged: size(DAMAGED),
        }
    }
}

/// The lock on `root` must be held alone.
pub(crate) fn examine(root: &Path) -> Result<Checkup> {
    let mut damage = Vec::new();
    let mut note = |outcome: Result<()>| match outcome {
        Err(Fault::Damaged(path, what)) => {
            damage.push(format!("{}: {what}", root.join(path).display()));
            Ok(())
        }
        outcome => outcome,
    };
    note(format::check_format(root).map(drop))?;
    let mut meta = None;
    note(contain(|| verify_store(root)).map(|verified| meta = Some(verified)))?;

    let inbox = Inbox::of(root);
    let _lock = inbox.lock_to_read()?;
    let segments = inbox.segments()?;
    let drained = meta.and_then(|meta| meta.drained);
    if meta.is_some() {
        note(inbox.unread(&segments, drained).map(drop))?;
    }
    for place in Inbox::surviving(&segments, drained) {
        note(inbox.read(place).map(drop))?;
    }
    Ok(Checkup { damage, cache_damage: examine_cache(root)? })
}

fn verify_store(root: &Path) -> Result<Meta> {
    let path = root.join(STORE);
    if !path.exists() {
        return Ok(Meta::default());
    }
    let database = database::untouched(&path, true)?;
    let tables = Snapshot::read(&database.begin_read()?)?;
    // redb's page checksums don't suffice: a write to a damaged page gives it a new, good one.
    let mut with_id = 0;
    for logged in tables.events.all()? {
        with_id += u64::from(logged?.event.id.is_some());
    }
    if with_id != tables.ids.len()? {
        return Err(Fault::damaged_store("the index of ids is incomplete"));
    }
    tables.ids.all()?.try_for_each(|row| row.map(drop))?;
    tables.tombstones.all()?.try_for_each(|row| row.map(drop))?;
    tables.gaps.all()?.try_for_each(|row| row.map(drop))?;
    tables.decisions()?;
    Ok(tables.meta)
}

fn examine_cache(root: &Path) -> Result<Vec<String>> {
    let folder = root.join(CACHE);
    let paths = disk::names(&folder)?.into_iter().map(|name| folder.join(name));
    Ok(paths.filter(|path| !cache::is_sound(path)).map(|path| format!("{}: unreadable", path.display())).collect())
}

fn size_of_tree(path: &Path) -> u64 {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => {
            fs::read_dir(path).into_iter().flatten().flatten().map(|entry| size_of_tree(&entry.path())).sum()
        }
        // redb lengthens its file ahead of need, without taking the space.
        metadata => metadata.map_or(0, |metadata| metadata.len().min(metadata.blocks() * 512)),
    }
}
