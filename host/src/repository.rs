//! What hooks and readers need to know of a git repository, read from its files: starting git would take
//! longer than all the rest of a hook.

use std::{
    env,
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::SystemTime,
};

use crate::import::git_output;

const REFLOG_TAIL_BYTES: u64 = 8192;

pub struct Repository {
    /// The top of the checkout, which may be a worktree.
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

    /// The repository that makes `folder` part of a project. One that keeps a home folder's settings makes none.
    pub fn of_project(folder: &Path) -> Option<Self> {
        let repository = Self::around(folder).filter(|_| folder.is_absolute())?;
        (repository.root.parent().is_some() && Some(&repository.root) != env::home_dir().as_ref()).then_some(repository)
    }

    /// The folder that all of its worktrees share.
    fn common_dir(&self) -> Option<PathBuf> {
        let link = fs::read_to_string(self.git_dir.join("commondir")).ok()?;
        self.git_dir.join(link.trim_end()).canonicalize().ok()
    }

    /// The first checkout: `root`, unless that is a worktree. A bare repository stands for itself, or for
    /// the folder that hides it.
    pub fn main_checkout(&self) -> PathBuf {
        let Some(common) = self.common_dir() else { return self.root.clone() };
        let is_hidden = common.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        common.parent().filter(|_| is_hidden).unwrap_or(&common).to_owned()
    }

    /// What its events have as their `project`. A worktree keeps its own path where that shows whose it is.
    pub fn project(&self) -> String {
        let main = self.main_checkout();
        let is_telling =
            [".worktrees", "worktrees", ".claude/worktrees"].iter().any(|name| self.root.starts_with(main.join(name)));
        if is_telling { &self.root } else { &main }.to_string_lossy().into_owned()
    }

    /// The folders of its worktrees.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let listed = fs::read_dir(self.common_dir().unwrap_or(self.git_dir.clone()).join("worktrees"));
        let folder = |entry: fs::DirEntry| {
            let link = fs::read_to_string(entry.path().join("gitdir")).ok()?;
            let folder = entry.path().join(link.trim_end()).parent()?.to_owned();
            Some(folder.canonicalize().unwrap_or(folder))
        };
        listed.into_iter().flatten().flatten().filter_map(folder).collect()
    }

    /// When its references last changed, if it keeps them in a reftable, which only git can read.
    fn reftable_changed(&self) -> Option<SystemTime> {
        self.git_dir.join("reftable/tables.list").metadata().ok()?.modified().ok()
    }

    pub fn branch(&self) -> Option<String> {
        let head = match self.reftable_changed() {
            Some(_) => git_output(&self.root, &["symbolic-ref", "--quiet", "HEAD"]).ok()?,
            None => fs::read_to_string(self.git_dir.join("HEAD")).ok()?,
        };
        head.trim_end().trim_start_matches("ref: ").strip_prefix("refs/heads/").map(str::to_owned)
    }

    /// The new commits in the reflog from `seconds` on. Amending and merging make no new work.
    pub fn commits_since(&self, seconds: i64) -> Vec<Commit> {
        let reflog = match self.reftable_changed().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()) {
            // A file's time may lag the clock by a tick.
            Some(changed) if (changed.as_secs() as i64) < seconds.saturating_sub(1) => String::new(),
            Some(_) => self.reflog_from_git(),
            None => self.reflog_tail(),
        };
        reflog.lines().filter_map(parse_commit).filter(|commit| commit.seconds >= seconds).collect()
    }

    /// The latest entries, in the form of the file that other repositories have.
    fn reflog_from_git(&self) -> String {
        let format = "--format=- %H %gd -%x09%gs";
        let listed =
            git_output(&self.root, &["log", "--walk-reflogs", "--max-count=32", "--date=unix", format, "HEAD", "--"]);
        let entry = |line: &str| line.replacen("HEAD@{", "", 1).replacen('}', "", 1) + "\n";
        listed.unwrap_or_default().lines().rev().map(entry).collect()
    }

    fn reflog_tail(&self) -> String {
        let mut tail = Vec::new();
        let _ = File::open(self.git_dir.join("logs/HEAD")).and_then(|mut reflog| {
            reflog.seek(SeekFrom::Start(reflog.metadata()?.len().saturating_sub(REFLOG_TAIL_BYTES)))?;
            reflog.read_to_end(&mut tail)
        });
        String::from_utf8_lossy(&tail).into_owned()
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
