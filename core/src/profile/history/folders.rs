//! Which folders are one project: its worktrees, its subfolders and its other clones.

use alloc::{collections::BTreeMap, vec::Vec};
use core::cmp::Reverse;

use super::{History, Session};
use crate::project::{SEPARATORS, folder_name};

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
