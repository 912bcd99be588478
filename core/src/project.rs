//! Which folders belong to one project.

use crate::text;

pub(crate) const SEPARATORS: [char; 2] = ['/', '\\'];

/// The project that `folder` stands for: its repository if it is a worktree, else itself.
pub(crate) fn root(folder: &str) -> &str {
    let folder = folder.trim_end_matches(SEPARATORS);
    main_checkout(folder).unwrap_or(folder)
}

/// A hash that the worktrees of a project share.
pub(crate) fn id(folder: &str) -> u32 {
    text::hash(root(folder).bytes()) as u32
}

/// Whether `asked` is the project `own`, one of its worktrees, a folder inside either, or its folder's name.
pub(crate) fn holds(own: &str, asked: &str) -> bool {
    inside(root(asked), root(own)).is_some() || inside(asked, own).is_some() || is_called(own, asked)
}

/// Whether the project `own` is `wanted` or lies below it, or is called so. Worktrees count as their repository.
/// It is narrower than [`holds`], since erasing is final: a path never selects a project that is only a name.
pub(crate) fn is_within(own: &str, wanted: &str) -> bool {
    let is_below = |folder: &str| inside(folder, root(wanted)).is_some();
    is_below(own) || is_below(root(own)) || is_called(own, wanted.trim_end_matches(SEPARATORS))
}

fn is_called(own: &str, name: &str) -> bool {
    [root(own), own.trim_end_matches(SEPARATORS)].iter().any(|folder| folder.rsplit(SEPARATORS).next() == Some(name))
}

/// `folder` from within `project`, where it is inside it; empty for the project itself.
pub(crate) fn relative<'f>(folder: &'f str, project: &str) -> &'f str {
    inside(folder.trim_matches(['"', '\'']), project).filter(|rest| !rest.contains(' ')).unwrap_or(folder)
}

fn inside<'f>(folder: &'f str, project: &str) -> Option<&'f str> {
    let rest = folder.strip_prefix(project)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(SEPARATORS) }
}

/// The last folder of a path. A name such as `team/api` is no path, and stays whole.
pub(crate) fn folder_name(project: &str) -> &str {
    let is_path = project.starts_with(['/', '~']) || project.contains('\\');
    project.rsplit(SEPARATORS).next().filter(|_| is_path).unwrap_or(project)
}

/// The repository of a worktree, where the path tells it: `app` for `app/.worktrees/x`,
/// `app/.claude/worktrees/x` and `app.worktrees/x`.
pub(crate) fn main_checkout(folder: &str) -> Option<&str> {
    let (before, after) = folder.split_once("worktrees")?;
    let root = before.strip_suffix(['/', '\\', '.', '-', '_'])?.trim_end_matches(SEPARATORS);
    let root = root.rsplit_once(SEPARATORS).filter(|(_, last)| last.starts_with('.')).map_or(root, |(root, _)| root);
    (after.starts_with(SEPARATORS) && !is_home(root)).then_some(root)
}

/// Whether `folder` is where a shell starts, rather than a project.
pub(crate) fn is_home(folder: &str) -> bool {
    matches!(folder, "" | "~" | "/root") || matches!(folder.rsplit_once('/'), Some(("/home" | "/Users", _)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worktrees_and_subfolders_are_their_project() {
        for asked in ["/src/app", "/src/app/api", "/src/app.worktrees/b/api", "app"] {
            assert!(holds("/src/app/.worktrees/a", asked), "{asked}");
        }
        assert!(!holds("/src/app/.worktrees/a", "/src/app2"));
        assert!(is_within("/src/app.worktrees/a", "/src/app/") && is_within("/src/app", "/src/app/.worktrees/a"));
        assert!(!is_within("app", "/src/app") && !is_within("/src/app", "/src/app/api"));
    }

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
