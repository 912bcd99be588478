//! Which files of an agent's folder hold its sessions.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// A folder's files, by what is to become of them.
#[derive(Default)]
pub(super) struct Contents {
    /// In the order in which to import them.
    pub sessions: Vec<PathBuf>,
    pub passed_over: Vec<PathBuf>,
    pub unreadable: Vec<walkdir::Error>,
}

pub(super) fn list(folder: &Path) -> Contents {
    let mut contents = Contents::default();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.path().is_file() && holds_sessions(entry.path()) => {
                contents.sessions.push(entry.into_path())
            }
            Ok(entry) => contents.passed_over.push(entry.into_path()),
            Err(cause) => contents.unreadable.push(cause),
        }
    }
    // A transcript has the replies too, so it goes before the list of prompts.
    contents.sessions.sort_by_key(|path| path.ends_with("history.jsonl"));
    contents
}

/// OpenClaw adds `.reset.TIME` to the name of a session that was started afresh and `.imported-TIME` to one
/// that it moved into its database. One with `.deleted.TIME` may be gone on purpose, so it must be named.
fn holds_sessions(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".zst");
    (name.ends_with(".jsonl") && !name.ends_with(".trajectory.jsonl"))
        || name.contains(".jsonl.reset.")
        || name.contains(".jsonl.imported-")
        || name == "openclaw-agent.sqlite"
        || (name.starts_with("conversations") && name.ends_with(".json"))
}
