//! Building a sound store from what is readable of a damaged one.

mod salvage;

use std::fs::File;
use std::path::{Path, PathBuf};

use habitude_core::Event;
use habitude_core::store::{Imported, StoreError};

use self::salvage::{Salvaged, salvage};
use crate::backlog::Backlog;
use crate::disk::{self, Lock, Staged};
use crate::fault::{At, Result};
use crate::format;
use crate::import::Source;
use crate::inbox::Inbox;
use crate::layout::{CACHE, DAMAGED, STAGING, STORE};
use crate::records::{Decision, Meta, Place};
use crate::rewrite::NewStore;
use crate::rows::Draft;
use crate::{DataDir, check};

/// What [`DataDir::repair`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// The damage that it found.
    pub damage: Vec<String>,
    /// The events in the repaired store.
    pub events: u64,
    /// The decisions in the repaired store.
    pub decisions: u64,
    /// What is or may be lost, in sentences. Empty if all was saved.
    pub losses: Vec<String>,
    /// The folder that holds the damaged files, as they were.
    pub kept_in: PathBuf,
}

impl DataDir {
    /// Replaces a damaged store with all that is readable of it. If there is no damage beyond the
    /// cache, which is then dropped, it returns `None`.
    pub fn repair(&mut self) -> Result<Option<Repair>, StoreError> {
        self.close_store();
        self.vectors.close();
        self.attempt(|this| repair(&this.root))
    }
}

fn repair(root: &Path) -> Result<Option<Repair>> {
    let _lock = Lock::exclusive(root)?;
    let checkup = check::examine(root)?;
    if checkup.damage.is_empty() {
        return if checkup.cache_damage.is_empty() { Ok(None) } else { disk::remove(&root.join(CACHE)).map(|()| None) };
    }
    disk::remove(&root.join(STAGING))?;
    let inbox = Inbox::of(root);
    let sealed = inbox.seal()?;
    let mut segments = inbox.segments()?;
    segments.retain(|segment| *segment < sealed.segment);

    let mut report = Repair { damage: checkup.damage, ..Repair::default() };
    let new = NewStore::build(root, Meta::default(), |new| {
        let old = salvage(&root.join(STORE), new)?;
        let draft = &mut new.draft;
        let old_meta = old.meta.unwrap_or_default();
        draft.meta.arrivals.advance_to(old_meta.arrivals);
        draft.meta.salt = old_meta.salt;
        draft.meta.revision = draft.meta.revision.max(old_meta.revision);
        report.losses = take_inbox(&inbox, &segments, &old, draft)?;
        report.losses.extend(other_losses(&old, draft)?);
        // Random, since the old epoch may be unknown and must not come back.
        draft.meta.epoch = disk::random()?;
        draft.meta.drained = Some(sealed);
        report.events = draft.events.len()?;
        for decision in draft.ledger.all()? {
            report.decisions += u64::from(decision?.bytes.is_some());
        }
        Ok(())
    })?;

    let files = segments.iter().map(|segment| inbox.path(*segment)).chain([root.join(STORE)]);
    report.kept_in = keep(root, files.filter(|path| path.exists()))?;
    format::write_format(root)?;
    new.replace(root)?;
    inbox.remove_before(sealed)?;
    Ok(Some(report))
}

/// Adds the inbox's readable events, and says which events are lost.
fn take_inbox(inbox: &Inbox, segments: &[u64], old: &Salvaged, draft: &mut Draft<'_>) -> Result<Vec<String>> {
    let mut losses = Vec::new();
    let drained = old.meta.and_then(|meta| meta.drained);
    let unread = Inbox::surviving(segments, drained);
    let mut source = Source::default();
    if !old.whole.events {
        // Events that were drained may still be in the inbox as well.
        for segment in segments {
            let mut events = inbox.salvage(Place::start_of(*segment))?.events;
            if let Some(place) = unread.iter().find(|place| place.segment == *segment) {
                events.truncate(events.len().saturating_sub(inbox.salvage(*place)?.events.len()));
            }
            add_missing(&mut source, draft, events)?;
        }
        losses.extend(lost_events(old, draft.events.len()?));
    }
    if old.is_meta_current && inbox.unread(segments, drained).is_err() {
        losses.push("Part of the inbox is missing, with any events that were waiting in it.".into());
    }
    for place in unread {
        let contents = inbox.salvage(place)?;
        if let Some(what) = contents.damage {
            let segment = place.segment;
            losses.push(format!("In inbox segment {segment:016x}, {what}: any recent event stored there is lost."));
        }
        if old.is_meta_current {
            let mut backlog = Backlog::after(draft.meta);
            backlog.take(contents, draft)?;
            draft.meta.arrivals = backlog.arrivals;
            draft.add_events(backlog.events.into_values().collect())?;
        } else {
            add_missing(&mut source, draft, contents.events)?;
        }
    }
    Ok(losses)
}

/// Adds those of the inbox's `events` that the store lacks, when it isn't known which were drained.
fn add_missing(source: &mut Source, draft: &mut Draft<'_>, events: Vec<Event>) -> Result<()> {
    let outcomes = source.import(draft, &events)?;
    let mut conflicting: Vec<_> = (events.into_iter().zip(outcomes))
        .filter_map(|(event, outcome)| (outcome == Imported::Conflict).then_some(event))
        .collect();
    conflicting.iter_mut().for_each(|event| event.id = None);
    source.import(draft, &conflicting).map(drop)
}

fn lost_events(old: &Salvaged, found: u64) -> Option<String> {
    let Some(Meta { events: had, .. }) = old.meta else {
        return Some("The store's summary is gone, so it can't be told how many events and decisions are lost.".into());
    };
    match (had.saturating_sub(found), old.is_meta_current) {
        (0, true) => None,
        (0, false) => Some("No event is known to be lost, but the store's last changes may be.".into()),
        (lost, true) => Some(format!("Events lost: {lost} of the {had} in the store.")),
        (lost, false) => Some(format!("Events lost: at least {lost} of the {had} in the store.")),
    }
}

fn other_losses(old: &Salvaged, draft: &Draft<'_>) -> Result<Vec<String>> {
    let Some(meta) = old.meta else { return Ok(Vec::new()) };
    let mut losses = Vec::new();
    if draft.meta.ledger_digest != meta.ledger_digest {
        let (had, found) = (Decision::count_in(meta.ledger_digest), draft.ledger.len()?);
        losses.push(match had.saturating_sub(found) {
            0 => "A decision may have gone back to an earlier state; look over `habitude patterns --all`.".into(),
            lost => format!("Decisions lost: {lost} of {had}; look over `habitude patterns --all`."),
        });
    }
    if !old.whole.tombstones && meta.salt.is_some() {
        losses.push("Some forgotten events may return if their source is imported again.".into());
    }
    Ok(losses)
}

/// Copies `files` to a new folder under `damaged/`, and returns it.
fn keep(root: &Path, files: impl Iterator<Item = PathBuf>) -> Result<PathBuf> {
    let staged = Staged::new(root)?;
    disk::create_folders(staged.path())?;
    for path in files {
        let copy = staged.path().join(path.file_name().unwrap_or_default());
        disk::copy_readable(&File::open(&path).at(&path)?, &disk::create(&copy)?).at(&copy)?;
    }
    disk::sync_folder(staged.path())?;
    let damaged = root.join(DAMAGED);
    disk::create_folders(&damaged)?;
    let last = disk::names(&damaged)?.iter().filter_map(|name| name.parse::<u32>().ok()).max();
    let folder = damaged.join(last.map_or(1, |last| u64::from(last) + 1).to_string());
    disk::publish(staged.path(), &folder)?;
    Ok(folder)
}
