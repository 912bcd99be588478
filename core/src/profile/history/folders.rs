//! Which folders are one project: its worktrees, its subfolders and its other clones.

use alloc::{collections::BTreeMap, vec::Vec};
use core::cmp::Reverse;

use super::{History, Session};

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The project of each folder that was worked in. A project goes by its busiest folder.
pub struct Projects<'a>(BTreeMap<&'a str, &'a str>);

impl<'a> Projects<'a> {
    /// A folder joins a busier one that holds it or has its name. Were it enough to hold it, one
    /// visit to `~/src` would make a single project of everything.
    pub fn of(history: &'a History) -> Self {
        let mut seconds: BTreeMap<&str, u64> = BTreeMap::new();
        for stay in history.all().iter().flat_map(|session| &session.stays) {
            *seconds.entry(&stay.project).or_default() += u64::from(stay.seconds());
        }
        let mut folders: Vec<_> = seconds.into_iter().collect();
        folders.sort_by_key(|(_, seconds)| Reverse(*seconds));
        let (mut projects, mut by_name) = (BTreeMap::new(), BTreeMap::new());
        for (folder, _) in folders {
            let holder = folder.rmatch_indices(SEPARATORS).find_map(|(end, _)| projects.get(&folder[..end]).copied());
            projects.insert(folder, holder.unwrap_or_else(|| *by_name.entry(folder_name(folder)).or_insert(folder)));
        }
        Self(projects)
    }

    pub fn of_folder<'f>(&self, folder: &'f str) -> &'f str
    where
        'a: 'f,
    {
        self.0.get(folder).copied().unwrap_or(folder)
    }

    pub fn has_visited(&self, session: &Session, project: &str) -> bool {
        session.stays.iter().any(|stay| self.0.get(stay.project.as_str()) == Some(&project))
    }

    /// The projects that `session` worked on, each once.
    pub fn of_session(&self, session: &'a Session) -> Vec<&'a str> {
        let mut projects: Vec<_> = session.stays.iter().map(|stay| self.of_folder(&stay.project)).collect();
        projects.sort_unstable();
        projects.dedup();
        projects
    }
}

/// The last folder of a path. A name such as `team/api` is no path, and stays whole.
pub fn folder_name(project: &str) -> &str {
    let is_path = project.starts_with(['/', '~']) || project.contains('\\');
    project.rsplit(SEPARATORS).next().filter(|_| is_path).unwrap_or(project)
}

/// The repository of a worktree, where the path tells it: `app` for `app/.worktrees/x`,
/// `app/.claude/worktrees/x` and `app.worktrees/x`.
pub fn main_checkout(folder: &str) -> Option<&str> {
    let (before, after) = folder.split_once("worktrees")?;
    let root = before.strip_suffix(['/', '\\', '.', '-', '_'])?.trim_end_matches(SEPARATORS);
    let root = root.rsplit_once(SEPARATORS).filter(|(_, last)| last.starts_with('.')).map_or(root, |(root, _)| root);
    (after.starts_with(SEPARATORS) && !is_home(root)).then_some(root)
}

/// Whether `folder` is where a shell starts, rather than a project.
pub fn is_home(folder: &str) -> bool {
    matches!(folder, "" | "~" | "/root") || matches!(folder.rsplit_once('/'), Some(("/home" | "/Users", _)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worktree_names_its_repository() {
        for tree in ["/.worktrees/a/b", "/worktrees/a", "/.claude/worktrees/a", ".worktrees/a", "-worktrees/a"] {
            assert_eq!(main_checkout(&["/src/app", tree].concat()), Some("/src/app"), "{tree}");
        }
        assert_eq!(main_checkout(r"C:\app\.worktrees\a"), Some(r"C:\app"));
        for folder in ["/src/git-worktrees", "/src/myworktrees/a", "/home/kim/.codex/worktrees/1/app", "worktrees/a"] {
            assert_eq!(main_checkout(folder), None, "{folder}");
        }
    }
}
