//! Tells that a folder's files were written, so that nobody needs to look at them to know.
//!
//! Only Linux does. Elsewhere a trigger waits for the next minute.

use std::{os::fd::BorrowedFd, path::PathBuf};

#[cfg(target_os = "linux")]
pub use self::linux::Watch;

#[cfg(target_os = "linux")]
mod linux {
    use std::{collections::BTreeMap, os::fd::AsFd, sync::Mutex};

    use nix::{
        poll::{PollFd, PollFlags, PollTimeout, poll},
        sys::inotify::{AddWatchFlags, InitFlags, Inotify, WatchDescriptor},
    };

    use super::*;

    #[derive(Debug)]
    pub struct Watch {
        inotify: Inotify,
        /// Several folders share a descriptor while they don't exist.
        folders: Mutex<BTreeMap<PathBuf, WatchDescriptor>>,
    }

    impl Watch {
        /// `None` if the system has no room for another.
        pub fn new() -> Option<Self> {
            let inotify = Inotify::init(InitFlags::IN_NONBLOCK | InitFlags::IN_CLOEXEC).ok()?;
            Some(Self { inotify, folders: Mutex::default() })
        }

        /// Watches `folders` and no others, and returns whether that is a change. For one that doesn't exist yet it
        /// watches where that will be made.
        pub fn keep_to(&self, folders: &[PathBuf]) -> bool {
            let made = AddWatchFlags::IN_CREATE | AddWatchFlags::IN_MOVED_TO;
            // Adding, since one folder may be both watched itself and where another will be made.
            let adding = AddWatchFlags::from_bits_retain(nix::libc::IN_MASK_ADD);
            let watch = |folder: &PathBuf| {
                let wanted = |above: usize| if above == 0 { made | AddWatchFlags::IN_MODIFY } else { made };
                let mut places = folder.ancestors().enumerate();
                let found =
                    places.find_map(|(above, place)| self.inotify.add_watch(place, wanted(above) | adding).ok());
                Some((folder.clone(), found?))
            };
            let watched: BTreeMap<_, _> = folders.iter().filter_map(watch).collect();
            let mut before = crate::locking::lock(&self.folders);
            for unwanted in before.values().filter(|old| !watched.values().any(|kept| kept == *old)) {
                let _ = self.inotify.rm_watch(*unwanted);
            }
            std::mem::replace(&mut *before, watched) != *before
        }

        /// It is readable once something was written.
        pub fn bell(&self) -> BorrowedFd<'_> {
            self.inotify.as_fd()
        }

        pub fn has_rung(&self) -> bool {
            poll(&mut [PollFd::new(self.bell(), PollFlags::POLLIN)], PollTimeout::ZERO) == Ok(1)
        }

        /// Silences the bell, and returns the folders that were written; `None` if too much was to tell.
        pub fn take_written(&self) -> Option<Vec<PathBuf>> {
            let (mut rung, mut overflowed) = (Vec::new(), false);
            while let Ok(events) = self.inotify.read_events() {
                overflowed |= events.iter().any(|event| event.mask.contains(AddWatchFlags::IN_Q_OVERFLOW));
                rung.extend(events.iter().map(|event| event.wd));
            }
            let folders = crate::locking::lock(&self.folders);
            let written = folders.iter().filter(|(_, watch)| rung.contains(watch));
            (!overflowed).then(|| written.map(|(folder, _)| folder.clone()).collect())
        }
    }
}

#[cfg(not(target_os = "linux"))]
#[derive(Debug)]
pub enum Watch {}

#[cfg(not(target_os = "linux"))]
impl Watch {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn keep_to(&self, _: &[PathBuf]) -> bool {
        match *self {}
    }

    pub fn bell(&self) -> BorrowedFd<'_> {
        match *self {}
    }

    pub fn has_rung(&self) -> bool {
        match *self {}
    }

    pub fn take_written(&self) -> Option<Vec<PathBuf>> {
        match *self {}
    }
}
