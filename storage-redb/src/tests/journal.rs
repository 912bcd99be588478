//! Records every change that this thread makes to the disk, fails changes on demand, and works
//! out what a power cut could leave.
//!
//! The disk it models keeps a file's bytes once that file is synced, and a name once its folder is
//! synced. Of all else it keeps any part: each name change whole or not at all, each write sector
//! by sector, or up to any byte. Only redb's header, which fits one sector, is never split.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use fastrand::Rng;

use crate::disk::Change;

const SECTOR_LEN: usize = 512;

/// A file or folder, whatever its name. The recorded folder is 0.
type Node = usize;
type Name = (Node, OsString);

enum Step {
    Link(Name, Node),
    Rename(Name, Name, Node),
    Unlink(Name),
    Write(Node, usize, Vec<u8>),
    Resize(Node, usize),
    Sync(Node),
}

#[derive(Default)]
pub(crate) struct Journal {
    steps: Vec<Step>,
    nodes: HashMap<u64, Node>,
    is_folder: Vec<bool>,
    /// How many more changes succeed, and how all after them fail.
    failure: Option<(usize, ErrorKind)>,
}

thread_local! {
    static JOURNAL: RefCell<Option<Journal>> = const { RefCell::new(None) };
}

/// Records what `work` does below the empty `folder`.
pub(super) fn record(folder: &Path, work: impl FnOnce()) -> Journal {
    let mut journal = Journal::default();
    journal.add_node(folder);
    journal.add_node(folder.parent().unwrap());
    JOURNAL.set(Some(journal));
    work();
    JOURNAL.take().unwrap()
}

/// How many changes have been recorded.
pub(super) fn len() -> usize {
    JOURNAL.with_borrow(|journal| journal.as_ref().unwrap().steps.len())
}

/// Runs `work` on a disk that fails every change after the first `changes`.
pub(super) fn failing_after<T>(changes: usize, error: ErrorKind, work: impl FnOnce() -> T) -> T {
    let set = |failure| JOURNAL.with_borrow_mut(|journal| journal.as_mut().unwrap().failure = failure);
    set(Some((changes, error)));
    let outcome = work();
    set(None);
    outcome
}

pub(crate) fn apply<T>(change: Change<'_>, make: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    JOURNAL.with_borrow_mut(|journal| {
        let Some(journal) = journal else { return make() };
        match &mut journal.failure {
            Some((0, error)) => return Err((*error).into()),
            Some((left, _)) => *left -= 1,
            None => {}
        }
        let made = make()?;
        let step = journal.step(change);
        journal.steps.push(step);
        Ok(made)
    })
}

impl Journal {
    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    /// The syncs, and the 4 KiB pages written, in `steps`.
    pub(super) fn cost(&self, steps: std::ops::Range<usize>) -> (usize, usize) {
        self.steps[steps].iter().fold((0, 0), |(syncs, pages), step| match step {
            Step::Sync(_) => (syncs + 1, pages),
            Step::Write(_, offset, bytes) => (syncs, pages + (offset % 4096 + bytes.len()).div_ceil(4096)),
            _ => (syncs, pages),
        })
    }

    /// Fills `folder` with what a power cut could leave after the first `cut` changes.
    pub(super) fn power_cut(&self, cut: usize, random: &mut Rng, folder: &Path) {
        let mut last_sync = vec![0; self.is_folder.len()];
        for (index, step) in self.steps[..cut].iter().enumerate() {
            if let Step::Sync(node) = step {
                last_sync[*node] = index;
            }
        }
        let survival = *random.choice(&[0.0, 0.3, 0.7, 0.95, 1.0]).unwrap();
        let mut names = BTreeMap::new();
        let mut contents = vec![Vec::new(); self.is_folder.len()];
        for (index, step) in self.steps[..cut].iter().enumerate() {
            let is_synced = |node: Node| index < last_sync[node];
            let mut survives = |node| is_synced(node) || random.f32() < survival;
            match step {
                Step::Link(name, node) if survives(name.0) => drop(names.insert(name.clone(), *node)),
                Step::Unlink(name) if survives(name.0) => drop(names.remove(name)),
                Step::Rename(from, to, node) if survives(to.0) => {
                    names.retain(|name, named| name != from && named != node);
                    names.insert(to.clone(), *node);
                }
                Step::Resize(node, len) if survives(*node) => contents[*node].resize(*len, 0),
                Step::Write(node, offset, bytes) if is_synced(*node) => write(&mut contents[*node], *offset, bytes),
                Step::Write(node, offset, bytes) => tear(&mut contents[*node], *offset, bytes, survival, random),
                _ => {}
            }
        }
        let mut folders = vec![(0, folder.to_owned())];
        while let Some((parent, path)) = folders.pop() {
            for ((_, name), node) in names.iter().filter(|((folder, _), _)| *folder == parent) {
                if self.is_folder[*node] {
                    fs::create_dir(path.join(name)).unwrap();
                    folders.push((*node, path.join(name)));
                } else {
                    fs::write(path.join(name), &contents[*node]).unwrap();
                }
            }
        }
    }

    /// `change` has just been made.
    fn step(&mut self, change: Change<'_>) -> Step {
        match change {
            Change::CreateFile(path) | Change::CreateFolder(path) => Step::Link(self.name(path), self.add_node(path)),
            Change::Write(file, offset, bytes) => Step::Write(self.node_of(file), offset as usize, bytes.into()),
            Change::Resize(file, len) => Step::Resize(self.node_of(file), len as usize),
            Change::Sync(file) => Step::Sync(self.node_of(file)),
            Change::Rename(from, to) => Step::Rename(self.name(from), self.name(to), self.node_at(to)),
            Change::Remove(path) => Step::Unlink(self.name(path)),
        }
    }

    fn add_node(&mut self, path: &Path) -> Node {
        self.nodes.insert(fs::metadata(path).unwrap().ino(), self.is_folder.len());
        self.is_folder.push(path.is_dir());
        self.is_folder.len() - 1
    }

    fn node_of(&self, file: &File) -> Node {
        self.nodes[&file.metadata().unwrap().ino()]
    }

    fn node_at(&self, path: &Path) -> Node {
        self.node_of(&File::open(path).unwrap())
    }

    fn name(&self, path: &Path) -> Name {
        (self.node_at(path.parent().unwrap()), path.file_name().unwrap().into())
    }
}

fn write(file: &mut Vec<u8>, offset: usize, bytes: &[u8]) {
    file.resize(file.len().max(offset + bytes.len()), 0);
    file[offset..][..bytes.len()].copy_from_slice(bytes);
}

fn tear(file: &mut Vec<u8>, mut offset: usize, mut bytes: &[u8], survival: f32, random: &mut Rng) {
    let is_redb_header = offset == 0 && bytes.starts_with(b"redb");
    if !is_redb_header && random.u8(..4) == 0 {
        return write(file, offset, &bytes[..random.usize(..=bytes.len())]);
    }
    while !bytes.is_empty() {
        let (sector, rest) = bytes.split_at((SECTOR_LEN - offset % SECTOR_LEN).min(bytes.len()));
        if random.f32() < survival {
            write(file, offset, sector);
        }
        (offset, bytes) = (offset + sector.len(), rest);
    }
}
