//! Tells the daemon that a folder's files were written, so that it needn't look at them to know.
//!
//! Only Linux does. Elsewhere a trigger waits for the daemon's next minute.

use std::{os::fd::BorrowedFd, path::PathBuf};

#[cfg(target_os = "linux")]
pub use self::linux::Watch;

#[cfg(target_os = "linux")]
mod linux {
    use std::{collections::BTreeMap, os::fd::AsFd, path::Path};

    use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify, WatchDescriptor};

    use super::*;

    pub struct Watch {
        inotify: Inotify,
        folders: BTreeMap<PathBuf, WatchDescriptor>,
    }

    impl Watch {
        /// `None` if the system has no room for another.
        pub fn new() -> Option<Self> {
            let inotify = Inotify::init(InitFlags::IN_NONBLOCK | InitFlags::IN_CLOEXEC).ok()?;
            Some(Self { inotify, folders: BTreeMap::new() })
        }

        /// Watches those of `folders` that exist, and no others.
        pub fn keep_to(&mut self, folders: &[PathBuf]) {
            let changes = AddWatchFlags::IN_MODIFY | AddWatchFlags::IN_CREATE | AddWatchFlags::IN_MOVED_TO;
            let watch = |folder: &Path| Some((folder.to_owned(), self.inotify.add_watch(folder, changes).ok()?));
            let watched: BTreeMap<_, _> = folders.iter().filter_map(|folder| watch(folder)).collect();
            for (_, unwanted) in self.folders.iter().filter(|(folder, _)| !watched.contains_key(*folder)) {
                let _ = self.inotify.rm_watch(*unwanted);
            }
            self.folders = watched;
        }

        /// It is readable once something was written.
        pub fn bell(&self) -> BorrowedFd<'_> {
            self.inotify.as_fd()
        }

        /// Forgets what was written so far.
        pub fn reset(&self) {
            while self.inotify.read_events().is_ok() {}
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub enum Watch {}

#[cfg(not(target_os = "linux"))]
impl Watch {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn keep_to(&mut self, _: &[PathBuf]) {}

    pub fn bell(&self) -> BorrowedFd<'_> {
        match *self {}
    }

    pub fn reset(&self) {}
}
