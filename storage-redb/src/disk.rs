//! Every change to the disk goes through here, so that tests can fail it or cut the power after it.
//! Whatever is created is for its owner only.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::fault::{At, Fault, Result};
use crate::layout::STAGING;

pub(crate) const PAGE_LEN: usize = 4096;

/// A change about to be made.
#[cfg_attr(not(test), expect(dead_code, reason = "only tests look inside"))]
pub(crate) enum Change<'a> {
    CreateFile(&'a Path),
    CreateFolder(&'a Path),
    Write(&'a File, u64, &'a [u8]),
    Resize(&'a File, u64),
    Sync(&'a File),
    Rename(&'a Path, &'a Path),
    Remove(&'a Path),
}

#[cfg(not(test))]
fn apply<T>(_change: Change<'_>, make: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    make()
}
#[cfg(test)]
use crate::tests::journal::apply;

/// Creates a file that must not exist yet.
pub(crate) fn create(path: &Path) -> Result<File> {
    let create = || OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(path);
    apply(Change::CreateFile(path), create).at(path)
}

pub(crate) fn open_to_write(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).open(path)
}

pub(crate) fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    apply(Change::Write(file, offset, bytes), || file.write_all_at(bytes, offset))
}

pub(crate) fn resize(file: &File, len: u64) -> io::Result<()> {
    apply(Change::Resize(file, len), || file.set_len(len))
}

pub(crate) fn sync(file: &File) -> io::Result<()> {
    apply(Change::Sync(file), || file.sync_data())
}

/// Makes the names in a folder durable.
pub(crate) fn sync_folder(path: &Path) -> Result<()> {
    File::open(path).and_then(|folder| apply(Change::Sync(&folder), || folder.sync_all())).at(path)
}

/// Durably creates a folder and those above it.
pub(crate) fn create_folders(path: &Path) -> Result<()> {
    if path.is_dir() {
        // Whoever made an empty folder may have been stopped before its name was durable.
        let is_empty = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
        return if is_empty && File::open(parent(path)).is_ok() { sync_folder(parent(path)) } else { Ok(()) };
    }
    create_folders(parent(path))?;
    match apply(Change::CreateFolder(path), || DirBuilder::new().mode(0o700).create(path)) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error).at(path),
        _ if !path.is_dir() => Err(ErrorKind::NotADirectory.into()).at(path),
        _ => sync_folder(parent(path)),
    }
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    apply(Change::Rename(from, to), || fs::rename(from, to)).at(to)
}

/// Renames, and makes the new name durable.
pub(crate) fn publish(from: &Path, to: &Path) -> Result<()> {
    rename(from, to)?;
    sync_folder(parent(to))
}

/// Durably removes a file, a link or a whole folder, if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    let Some(metadata) = fs::symlink_metadata(path).if_present(path)? else { return Ok(()) };
    let remove = || if metadata.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    apply(Change::Remove(path), remove).if_present(path)?;
    sync_folder(parent(path))
}

/// Replaces a file in the data directory `root`, all at once or not at all.
pub(crate) fn write_durably(root: &Path, path: &Path, bytes: &[u8]) -> Result<()> {
    let staged = Staged::new(root)?;
    let file = create(staged.path())?;
    write_at(&file, 0, bytes).and_then(|()| sync(&file)).at(path)?;
    publish(staged.path(), path)
}

/// Durably copies a file, with zeros for the pages that the disk can't read.
pub(crate) fn copy_readable(from: &File, to: &File) -> io::Result<()> {
    let len = from.metadata()?.len();
    let mut page = [0; PAGE_LEN];
    for offset in (0..len).step_by(PAGE_LEN) {
        let page = &mut page[..(len - offset).min(PAGE_LEN as u64) as usize];
        if from.read_exact_at(page, offset).is_err() {
            page.fill(0);
        }
        write_at(to, offset, page)?;
    }
    sync(to)
}

/// The names in a folder that are text, sorted; none if the folder is missing.
pub(crate) fn names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).if_present(folder)?.into_iter().flatten() {
        names.extend(entry.at(folder)?.file_name().into_string());
    }
    names.sort_unstable();
    Ok(names)
}

/// A file's bytes from `offset` to its end.
pub(crate) fn read_from(file: &File, offset: u64) -> io::Result<Vec<u8>> {
    let len = usize::try_from(file.metadata()?.len().saturating_sub(offset)).map_err(io::Error::other)?;
    let mut bytes = vec![0; len];
    file.read_exact_at(&mut bytes, offset)?;
    Ok(bytes)
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn random() -> Result<u64> {
    getrandom::u64().map_err(|error| {
        Fault::Refused(habitude_core::ErrorKind::Other, format!("the system gives no random numbers: {error}"))
    })
}

/// An unused path at which to build a file or folder. Whatever is still there on drop is removed.
pub(crate) struct Staged(PathBuf);

impl Staged {
    /// A path in the staging folder of `root`, which must stay locked while the path is in use.
    pub(crate) fn new(root: &Path) -> Result<Self> {
        let folder = root.join(STAGING);
        create_folders(&folder)?;
        Self::within(&folder)
    }

    pub(crate) fn within(folder: &Path) -> Result<Self> {
        Ok(Self(folder.join(format!(".habitude-{:016x}", random()?))))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // What stays behind is swept up later.
        let _ = remove(&self.0);
    }
}

/// A lock on a folder, until dropped or the process dies. It needs no write access.
pub(crate) struct Lock(File);

impl Lock {
    /// Waits for a shared lock; `None` if there is no such folder.
    pub(crate) fn shared(folder: &Path) -> Result<Option<Self>> {
        Self::take(folder, File::lock_shared)
    }

    /// Waits for the only lock; `None` if there is no such folder.
    pub(crate) fn exclusive(folder: &Path) -> Result<Option<Self>> {
        Self::take(folder, File::lock)
    }

    /// The only lock, if it is free now.
    pub(crate) fn if_free(folder: &Path) -> Option<Self> {
        File::open(folder).ok().filter(|file| file.try_lock().is_ok()).map(Self)
    }

    fn take(folder: &Path, lock: fn(&File) -> io::Result<()>) -> Result<Option<Self>> {
        let Some(file) = File::open(folder).if_present(folder)? else { return Ok(None) };
        loop {
            match lock(&file) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                outcome => return outcome.map(|()| Some(Self(file))).at(folder),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing would do, unless a child forked by another thread shares the descriptor.
        let _ = self.0.unlock();
    }
}
