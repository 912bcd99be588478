//! Writing a backup while others use the directory.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use habitude_core::ErrorKind;
use habitude_core::store::StoreError;

use super::{BackupSummary, Item};
use crate::DataDir;
use crate::backlog::Backlog;
use crate::disk::{self, Lock, Staged};
use crate::fault::{At, Fault, Result};
use crate::frames::FrameWriter;
use crate::layout::{SETTINGS, SKILLS};
use crate::records::{self, Meta, Record, kind};
use crate::rows::Snapshot;

const CHUNK_LEN: u64 = 32 << 10;
/// How many parts `skills/SHELF/NAME` has. A skill may be a link to its folder; deeper links could loop.
const SKILL_DEPTH: usize = 3;

impl DataDir {
    /// Writes the events, decisions, tombstones, skills, config, pauses and senders of `root` and of all its users
    /// to `file`, which is replaced all at once or not at all. It holds all acknowledged before the call.
    pub fn backup(root: &Path, file: &Path) -> Result<BackupSummary, StoreError> {
        let explain = |fault: Fault| fault.explain(Path::new(""));
        let staged = staged_outside(root, file).map_err(explain)?;
        let frames = FrameWriter::create(staged.path()).map_err(explain)?;
        let mut backup = Backup { frames, count: 0, summary: BackupSummary::default() };
        backup.item(&Item::Start).map_err(explain)?;
        let users = Self::users(root)?;
        backup.summary.users = users.len() as u64;
        for user in [None].into_iter().chain(users.into_iter().map(Some)) {
            let mut person = Self::open(user.as_ref().map_or_else(|| root.into(), |user| Self::user_path(root, user)))?;
            person.attempt(|person| backup.person(person, user))?;
        }
        backup.item(&Item::End { frames: backup.count }).map_err(explain)?;
        backup.frames.finish().and_then(|_| disk::publish(staged.path(), file)).map_err(explain)?;
        Ok(backup.summary)
    }
}

/// Where to build `file`. A copy inside the data directory would outlive an erase.
fn staged_outside(root: &Path, file: &Path) -> Result<Staged> {
    let folder = disk::parent(file);
    let folder = fs::canonicalize(folder).at(folder)?;
    if folder.starts_with(fs::canonicalize(root).at(root)?) {
        return Err(Fault::Refused(
            ErrorKind::BadInput,
            format!("{} is inside the data directory; choose another place", file.display()),
        ));
    }
    if fs::metadata(file).is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Fault::Refused(
            ErrorKind::BadInput,
            format!("{} is not a plain file; name a file to write", file.display()),
        ));
    }
    Staged::within(&folder)
}

struct Backup {
    frames: FrameWriter,
    count: u64,
    summary: BackupSummary,
}

impl Backup {
    fn person(&mut self, person: &mut DataDir, name: Option<String>) -> Result<()> {
        self.item(&Item::Person(name))?;
        person.read(|snapshot, backlog| self.store(snapshot, backlog))?;
        self.item(&Item::EndOfStore)?;
        // Skills come second, as an approval moves its skill first: a backup taken between the
        // two steps is like a store after a power cut there.
        let _skills = Lock::shared(&person.root.join(SKILLS))?;
        SETTINGS.iter().try_for_each(|name| self.tree(&person.root, Path::new(name)))?;
        self.tree(&person.root, Path::new(SKILLS))
    }

    fn store(&mut self, snapshot: &Snapshot, backlog: &Backlog) -> Result<()> {
        let events = snapshot.meta.events + backlog.events.len() as u64;
        self.summary.events += events;
        self.record(&Meta { events, arrivals: backlog.arrivals, drained: None, ..snapshot.meta })?;
        snapshot.events.all()?.try_for_each(|logged| self.record(&logged?))?;
        backlog.events.values().try_for_each(|logged| self.record(logged))?;
        for decision in snapshot.decisions()?.iter().filter(|decision| decision.bytes.is_some()) {
            self.summary.decisions += 1;
            self.record(decision)?;
        }
        snapshot.tombstones.all()?.try_for_each(|row| self.record(&row?))?;
        snapshot.gaps.all()?.try_for_each(|gap| self.record(&gap?))
    }

    /// Adds the file at `relative`, or all the files below it.
    fn tree(&mut self, root: &Path, relative: &Path) -> Result<()> {
        let path = root.join(relative);
        let Some(metadata) = fs::metadata(&path).if_present(&path)? else { return Ok(()) };
        if metadata.is_file() {
            return self.file(&path, relative, metadata.permissions().mode() & 0o100 != 0);
        }
        if !metadata.is_dir() || (path.is_symlink() && relative.components().count() > SKILL_DEPTH) {
            self.summary.skipped.push(format!("{} is a special file or a link to a folder", path.display()));
            return Ok(());
        }
        let entries = fs::read_dir(&path).at(&path)?.map(|entry| entry.map(|entry| entry.file_name()));
        let mut names = entries.collect::<Result<Vec<_>, _>>().at(&path)?;
        names.sort_unstable();
        names.iter().try_for_each(|name| self.tree(root, &relative.join(name)))
    }

    fn file(&mut self, path: &Path, relative: &Path, is_executable: bool) -> Result<()> {
        let Some(file) = File::open(path).if_present(path)? else { return Ok(()) };
        self.summary.files += 1;
        self.item(&Item::File { path: relative.as_os_str().as_bytes().into(), is_executable })?;
        let mut chunk = Vec::new();
        while (&file).take(CHUNK_LEN).read_to_end(&mut chunk).at(path)? > 0 {
            self.frame(kind::CHUNK, &chunk)?;
            chunk.clear();
        }
        Ok(())
    }

    fn item(&mut self, item: &Item) -> Result<()> {
        self.frame(kind::BACKUP, &records::encode(item)?)
    }

    fn record<R: Record>(&mut self, record: &R) -> Result<()> {
        self.frame(R::KIND, &record.encode()?)
    }

    fn frame(&mut self, kind: u8, payload: &[u8]) -> Result<()> {
        self.count += 1;
        self.frames.write(kind, payload)
    }
}
