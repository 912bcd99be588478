//! What a hook needs to know of a git repository, read from its files: starting git would take
//! longer than all the rest.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

const REFLOG_TAIL_BYTES: u64 = 8192;

pub struct Repository {
    pub root: PathBuf,
    git_dir: PathBuf,
}

pub struct Commit {
    pub hash: String,
    pub subject: String,
    /// When it was made, in epoch seconds.
    pub seconds: i64,
}

impl Repository {
    /// The repository that holds `folder`.
    pub fn around(folder: &Path) -> Option<Self> {
        let root = folder.ancestors().find(|ancestor| ancestor.join(".git").exists())?.to_owned();
        // In a worktree or a submodule, `.git` is a file that names the folder.
        let link = fs::read_to_string(root.join(".git")).unwrap_or_default();
        let git_dir = root.join(link.strip_prefix("gitdir: ").map_or(".git", str::trim_end));
        Some(Self { root, git_dir })
    }

    pub fn branch(&self) -> Option<String> {
        let head = fs::read_to_string(self.git_dir.join("HEAD")).ok()?;
        head.trim_end().strip_prefix("ref: refs/heads/").map(str::to_owned)
    }

    /// The new commits in the reflog from `seconds` on. Amending and merging make no new work.
    pub fn commits_since(&self, seconds: i64) -> Vec<Commit> {
        let mut tail = Vec::new();
        let _ = File::open(self.git_dir.join("logs/HEAD")).and_then(|mut reflog| {
            reflog.seek(SeekFrom::Start(reflog.metadata()?.len().saturating_sub(REFLOG_TAIL_BYTES)))?;
            reflog.read_to_end(&mut tail)
        });
        String::from_utf8_lossy(&tail)
            .lines()
            .filter_map(parse_commit)
            .filter(|commit| commit.seconds >= seconds)
            .collect()
    }
}

/// A reflog line is `OLD NEW NAME <EMAIL> SECONDS OFFSET`, a tab, and what was done.
fn parse_commit(line: &str) -> Option<Commit> {
    let (header, action) = line.split_once('\t')?;
    let subject = action.strip_prefix("commit: ").or_else(|| action.strip_prefix("commit (initial): "))?;
    let hash = header
        .split(' ')
        .nth(1)
        .filter(|hash| hash.len() >= 40 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    Some(Commit { hash: hash.into(), subject: subject.into(), seconds: header.rsplit(' ').nth(1)?.parse().ok()? })
}
