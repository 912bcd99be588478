//! From a folder as a person names it to the project that its events have.

use std::{
    env,
    path::{self, Path, PathBuf},
};

use habitude_core::Selection;

use crate::repository::Repository;

/// The folder that `project` names, unless it is only a name.
fn folder(project: &str) -> Option<PathBuf> {
    let path = Path::new(project);
    if let Ok(rest) = path.strip_prefix("~") {
        return Some(env::home_dir()?.join(rest));
    }
    match path.components().next()? {
        path::Component::RootDir => Some(path.to_owned()),
        path::Component::CurDir | path::Component::ParentDir => path.canonicalize().ok(),
        _ => None,
    }
}

fn text(folder: &Path) -> String {
    folder.to_string_lossy().trim_end_matches('/').to_owned()
}

/// `project` in full, and from a worktree the same folder of the first checkout.
pub fn in_main_checkout(project: &str) -> String {
    let Some(folder) = folder(project) else { return project.to_owned() };
    let moved = Repository::of_project(&folder)
        .and_then(|repository| Some(repository.main_checkout().join(folder.strip_prefix(&repository.root).ok()?)));
    text(&moved.unwrap_or(folder))
}

/// `selection`, where its project is a folder, with all of that folder's repository.
pub fn with_whole_project(selection: &Selection) -> Selection {
    let mut whole = selection.clone();
    let Some(folder) = selection.project.as_deref().and_then(folder) else { return whole };
    whole.other_folders.extend(selection.project.clone().filter(|given| !given.starts_with('.') && given.len() > 1));
    whole.other_folders.extend(folder.canonicalize().ok().map(|real| text(&real)));
    match Repository::of_project(&folder).filter(|_| folder.exists()) {
        Some(repository) => {
            whole.project = Some(text(&repository.main_checkout()));
            whole.other_folders.extend(repository.worktrees().iter().map(|worktree| text(worktree)));
        }
        None => whole.project = Some(text(&folder)),
    }
    whole
}
