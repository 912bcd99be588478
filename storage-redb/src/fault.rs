//! What can go wrong in a data directory, and how it is told to a person.

use std::cell::Cell;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Once;

use habitude_core::ErrorKind;
use habitude_core::store::StoreError;
use habitude_core::wire::{Frame, WireError};

use crate::layout::STORE;

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

/// A failure. Relative paths are inside the data directory.
#[derive(Debug)]
pub(crate) enum Fault {
    Io(PathBuf, io::Error),
    /// A file, and what is wrong in it.
    Damaged(PathBuf, String),
    /// Something is in this later format.
    Newer(u8),
    /// A request that can't be met, in a whole sentence.
    Refused(ErrorKind, String),
}

impl Fault {
    pub(crate) fn damaged_store(what: impl Into<String>) -> Self {
        Self::Damaged(STORE.into(), what.into())
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        match self {
            Self::Io(_, error) if is_full_disk(error) => ErrorKind::FullDisk,
            Self::Io(_, error) if error.kind() == io::ErrorKind::NotFound => ErrorKind::NotFound,
            Self::Io(..) => ErrorKind::Other,
            Self::Damaged(..) => ErrorKind::Damaged,
            Self::Newer(_) => ErrorKind::NewerFormat,
            Self::Refused(kind, _) => *kind,
        }
    }

    /// The message for a fault in the data directory `root`.
    pub(crate) fn explain(self, root: &Path) -> StoreError {
        StoreError::with_kind(
            self.kind(),
            match self {
                Self::Io(path, error) => format!("cannot use {}: {error}{}", root.join(path).display(), remedy(&error)),
                Self::Damaged(path, what) => format!(
                    "{} is damaged: {what}. Run `habitude repair` to save what is readable",
                    root.join(path).display()
                ),
                Self::Newer(version) => format!(
                    "{} was written by a newer habitude (format {version}; this one reads up to {}) and was left \
                 untouched. Upgrade habitude to use it",
                    root.display(),
                    Frame::VERSION
                ),
                Self::Refused(_, message) => message,
            },
        )
    }
}

fn is_full_disk(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge)
}

fn remedy(error: &io::Error) -> &'static str {
    match error.kind() {
        _ if is_full_disk(error) => ". Free some space and try again",
        io::ErrorKind::ReadOnlyFilesystem => ". Mount the disk for writing and try again",
        io::ErrorKind::PermissionDenied => ". Check its owner and permissions",
        io::ErrorKind::NotADirectory => ". Give the path of a folder",
        _ => "",
    }
}

/// Names the file that an I/O error is about.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;

    /// Like [`At::at`], but a missing file is `None`.
    fn if_present(self, path: &Path) -> Result<Option<T>>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| Fault::Io(path.into(), error))
    }

    fn if_present(self, path: &Path) -> Result<Option<T>> {
        match self {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            result => result.map(Some).at(path),
        }
    }
}

impl From<WireError> for Fault {
    fn from(error: WireError) -> Self {
        match error {
            WireError::Newer(version) => Self::Newer(version),
            WireError::TooLarge => {
                Self::Refused(ErrorKind::BadInput, "a record of 16 MiB or more cannot be stored; shorten it".into())
            }
            error => Self::damaged_store(error.to_string()),
        }
    }
}

impl From<redb::Error> for Fault {
    fn from(error: redb::Error) -> Self {
        use redb::Error::{DatabaseAlreadyOpen, Io, LockProtocolMismatch, PreviousIo, Unsupported};
        let about_contents = [io::ErrorKind::UnexpectedEof, io::ErrorKind::InvalidData, io::ErrorKind::InvalidInput];
        match error {
            Io(error) if !about_contents.contains(&error.kind()) => Self::Io(STORE.into(), error),
            DatabaseAlreadyOpen | LockProtocolMismatch | PreviousIo | Unsupported => {
                Self::Io(STORE.into(), io::Error::other(error.to_string()))
            }
            error => Self::damaged_store(error.to_string()),
        }
    }
}

macro_rules! from_redb {
    ($($error:ident),+) => {$(
        impl From<redb::$error> for Fault {
            fn from(error: redb::$error) -> Self {
                redb::Error::from(error).into()
            }
        }
    )+};
}
from_redb!(CommitError, CursorError, DatabaseError, StorageError, TableError, TransactionError);

thread_local! {
    /// How many panics the innermost [`contain`] has seen; `None` outside any.
    static PANICS: Cell<Option<u8>> = const { Cell::new(None) };
}

/// Keeps the panics that this crate catches from being printed, by wrapping the process's panic
/// hook. All other panics reach the hook as before. It is for a program's `main` to call.
pub fn silence_caught_panics() {
    static WRAPPED: Once = Once::new();
    WRAPPED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            match PANICS.replace(PANICS.get().map(|seen| seen.saturating_add(1))) {
                None => previous(info),
                // A panic while unwinding ends the process, so these are the last words.
                Some(1) => drop(writeln!(io::stderr(), "habitude: {STORE} is damaged; run `habitude repair`")),
                Some(_) => {}
            }
        }));
    });
}

/// Runs `work`, which uses redb, and turns a panic into a fault: redb trusts the pages it reads.
pub(crate) fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outer = PANICS.replace(Some(0));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    PANICS.set(outer);
    outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let cause = text.and_then(|text| text.lines().next()).unwrap_or("no cause given");
        Err(Fault::damaged_store(format!("a page is unreadable ({cause})")))
    })
}
