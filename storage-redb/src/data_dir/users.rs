//! Other people's directories, under `users/`.

use std::fs;
use std::path::{Path, PathBuf};

use habitude_core::store::StoreError;

use crate::layout::{USERS, escape, unescape};
use crate::{DataDir, disk};

/// A long name is split into nested folders of this many bytes, each but the last ending in `+`.
const PIECE_LEN: usize = 200;

impl DataDir {
    /// The data directory of `user`, inside `root`. Distinct names get distinct folders, even on a
    /// disk that ignores case: all but `a-z`, `0-9`, `-` and `_` is written as `%` and two hex digits.
    pub fn user_path(root: &Path, user: &str) -> PathBuf {
        let escaped = escape(user);
        let mut path = root.join(USERS);
        let mut rest = escaped.as_str();
        while rest.len() > PIECE_LEN {
            path.push(format!("{}+", &rest[..PIECE_LEN]));
            rest = &rest[PIECE_LEN..];
        }
        path.join(rest)
    }

    /// The names of the users who have a directory inside `root`, sorted.
    pub fn users(root: &Path) -> Result<Vec<String>, StoreError> {
        let mut users = Vec::new();
        let mut folders = vec![(root.join(USERS), String::new())];
        while let Some((folder, start)) = folders.pop() {
            for name in disk::names(&folder).map_err(|fault| fault.explain(Path::new("")))? {
                let path = folder.join(&name);
                match name.strip_suffix('+') {
                    _ if !fs::metadata(&path).is_ok_and(|metadata| metadata.is_dir()) => {}
                    Some(piece) => folders.push((path, format!("{start}{piece}"))),
                    None => users.extend(unescape(&format!("{start}{name}"))),
                }
            }
        }
        users.sort_unstable();
        Ok(users)
    }
}
