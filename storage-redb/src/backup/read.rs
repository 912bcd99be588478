//! Restoring a backup. All of it is unpacked and checked before any of it takes its place.

use std::ffi::OsStr;
use std::fs::{File, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use habitude_core::ErrorKind;
use habitude_core::store::StoreError;
use habitude_core::wire::{Frame, WireError};

use super::{BackupSummary, Item};
use crate::DataDir;
use crate::disk::{self, Lock, Staged};
use crate::fault::{At, Fault, Result};
use crate::format;
use crate::frames::FrameReader;
use crate::inbox::Inbox;
use crate::layout::{CACHE, SETTINGS, SKILLS, STORE};
use crate::records::{self, Decision, Gap, Logged, Meta, Record, Tombstones, kind};
use crate::rewrite::{Filling, NewStore};

impl DataDir {
    /// Restores the backup `file` into `root`, where nobody in the backup may have events, decisions
    /// or skills yet. A config, or a list of pauses or of senders, that is there already is kept.
    pub fn restore(root: &Path, file: &Path) -> Result<BackupSummary, StoreError> {
        let mut directory = Self::open(root)?;
        directory.attempt(|directory| {
            let file = std::path::absolute(file).at(file)?;
            restore(&directory.root, &file).map_err(|fault| match fault {
                Fault::Damaged(_, what) => Fault::Refused(
                    ErrorKind::Damaged,
                    format!(
                        "{} is damaged or is not a backup ({what}); nothing was restored. Use another copy",
                        file.display()
                    ),
                ),
                Fault::Newer(_) => Fault::Refused(ErrorKind::NewerFormat, fault.explain(&file).to_string()),
                fault => fault,
            })
        })
    }
}

fn restore(root: &Path, file: &Path) -> Result<BackupSummary> {
    let frames = FrameReader::new(File::open(file).at(file)?);
    let mut backup = Backup { frames, count: 0, summary: BackupSummary::default() };
    let Item::Start = backup.item()? else { return Err(out_of_order()) };
    let _lock = establish_and_lock(root)?;

    let mut people = Vec::new();
    let mut next = backup.item()?;
    while let Item::Person(name) = next {
        backup.summary.users += u64::from(name.is_some());
        let target = name.map_or_else(|| root.into(), |name| DataDir::user_path(root, &name));
        refuse_if_in_use(&target)?;
        let staged = Staged::new(root)?;
        next = backup.unpack_person(staged.path())?;
        people.push((staged, target));
    }
    if !matches!(next, Item::End { frames } if frames == backup.count - 1) {
        return Err(out_of_order());
    }
    for (staged, target) in people {
        let _user_lock = (target != root).then(|| establish_and_lock(&target)).transpose()?;
        place(staged.path(), &target, &mut backup.summary)?;
    }
    Ok(backup.summary)
}

fn establish_and_lock(root: &Path) -> Result<Option<Lock>> {
    format::establish(root)?;
    Lock::exclusive(root)
}

fn refuse_if_in_use(target: &Path) -> Result<()> {
    format::check_format(target)?;
    let has_events = target.join(STORE).exists() || !Inbox::of(target).segments()?.is_empty();
    if has_events || !disk::names(&target.join(SKILLS))?.is_empty() {
        return Err(Fault::Refused(
            ErrorKind::Conflict,
            format!(
                "{} already holds events or skills, so nothing was restored. Move it aside, or pass another --data-dir",
                target.display()
            ),
        ));
    }
    Ok(())
}

/// Moves one person's unpacked files to `target`, whose lock is held alone.
fn place(staged: &Path, target: &Path, summary: &mut BackupSummary) -> Result<()> {
    // Once more, without the inbox: events appended during the restore are simply kept.
    if target.join(STORE).exists() {
        return refuse_if_in_use(target);
    }
    disk::remove(&target.join(CACHE))?;
    for name in SETTINGS.into_iter().chain([SKILLS, STORE]) {
        let (from, to) = (staged.join(name), target.join(name));
        if SETTINGS.contains(&name) && from.exists() && to.exists() {
            summary.skipped.push(format!("{} was there already, and is kept", to.display()));
        } else if from.exists() {
            disk::publish(&from, &to)?;
        }
    }
    Ok(())
}

fn out_of_order() -> Fault {
    Fault::damaged_store("a record is missing or out of place")
}

struct Backup {
    frames: FrameReader<File>,
    count: u64,
    summary: BackupSummary,
}

impl Backup {
    /// Unpacks a person into `folder`, and returns the item that follows.
    fn unpack_person(&mut self, folder: &Path) -> Result<Item> {
        let frame = self.frame()?;
        let meta = if frame.kind == Meta::KIND { Meta::decode(frame.payload)? } else { return Err(out_of_order()) };
        let meta = Meta { epoch: disk::random()?, drained: None, ..meta };
        NewStore::build(folder, meta, |new| self.unpack_store(new))?.publish(folder)?;
        let mut next = self.item()?;
        while let Item::File { path, is_executable } = next {
            next = self.unpack_file(&folder.join(allowed_path(&path)?), is_executable)?;
        }
        Ok(next)
    }

    fn unpack_store(&mut self, new: &mut Filling<'_>) -> Result<()> {
        loop {
            let Frame { kind, payload, .. } = self.frame()?;
            match kind {
                Logged::KIND => new.add(Logged::decode(payload)?)?,
                Decision::KIND => new.draft.put_decision(&Decision::decode(payload)?)?,
                Tombstones::KIND => new.draft.tombstones.put(&Tombstones::decode(payload)?)?,
                Gap::KIND => new.draft.gaps.put(&Gap::decode(payload)?)?,
                kind::BACKUP if matches!(records::decode(payload)?, Item::EndOfStore) => break,
                _ => return Err(out_of_order()),
            }
        }
        new.flush()?;
        self.summary.events += new.draft.events.len()?;
        self.summary.decisions += new.draft.ledger.len()?;
        Ok(())
    }

    /// Returns the item that follows the file's chunks.
    fn unpack_file(&mut self, path: &Path, is_executable: bool) -> Result<Item> {
        self.summary.files += 1;
        disk::create_folders(disk::parent(path))?;
        let file = disk::create(path)?;
        if is_executable {
            file.set_permissions(Permissions::from_mode(0o700)).at(path)?;
        }
        let mut written = 0;
        loop {
            let frame = self.frame()?;
            if frame.kind != kind::CHUNK {
                disk::sync(&file).at(path)?;
                disk::sync_folder(disk::parent(path))?;
                return item(frame);
            }
            disk::write_at(&file, written, frame.payload).at(path)?;
            written += frame.payload.len() as u64;
        }
    }

    fn item(&mut self) -> Result<Item> {
        item(self.frame()?)
    }

    fn frame(&mut self) -> Result<Frame<'_>> {
        self.count += 1;
        Ok(self.frames.next_frame()?.ok_or(WireError::Truncated)?)
    }
}

fn item(frame: Frame<'_>) -> Result<Item> {
    if frame.kind == kind::BACKUP { Ok(records::decode(frame.payload)?) } else { Err(out_of_order()) }
}

/// A backup may come from anywhere, so it may name only the settings and files under `skills/`.
fn allowed_path(bytes: &[u8]) -> Result<PathBuf> {
    let path = Path::new(OsStr::from_bytes(bytes));
    let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
    if stays_inside && (SETTINGS.map(Path::new).contains(&path) || disk::parent(path).starts_with(SKILLS)) {
        Ok(path.into())
    } else {
        Err(Fault::damaged_store("it names a file outside the data directory"))
    }
}

#[cfg(test)]
mod tests {
    use super::allowed_path;

    #[test]
    fn only_settings_and_skills_can_be_named() {
        for path in ["config.toml", "pauses.json", "skills/user/a/SKILL.md"] {
            assert!(allowed_path(path.as_bytes()).is_ok());
        }
        for path in ["", "skills", "store.redb", "/skills/a", "skills/../../a"] {
            assert!(allowed_path(path.as_bytes()).is_err(), "{path}");
        }
    }
}
