//! Looking for what an erase would wipe though no event or decision shows it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::disk;
use crate::fault::{At, Result};
use crate::layout::{DAMAGED, INBOX, PROBLEMS, STAGING, STORE};

const WINDOW_LEN: u64 = 256 << 10;
/// Windows share this much, which is more than any one field of an event or a decision.
const OVERLAP_LEN: usize = 64 << 10;

/// `root` must be locked.
pub(super) fn are_possible(root: &Path, is_banned: Option<&dyn Fn(&str) -> bool>) -> Result<bool> {
    for unsearchable in [DAMAGED, STAGING] {
        if !disk::names(&root.join(unsearchable))?.is_empty() {
            return Ok(true);
        }
    }
    let Some(is_banned) = is_banned else { return Ok(false) };
    let inbox = root.join(INBOX);
    let segments = disk::names(&inbox)?.into_iter().map(|name| inbox.join(name));
    for path in segments.chain([root.join(PROBLEMS), root.join(STORE)]) {
        if file_holds(&path, is_banned)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn file_holds(path: &Path, is_banned: &dyn Fn(&str) -> bool) -> Result<bool> {
    let Some(file) = File::open(path).if_present(path)? else { return Ok(false) };
    let mut window = Vec::new();
    while (&file).take(WINDOW_LEN).read_to_end(&mut window).at(path)? > 0 {
        if window.utf8_chunks().any(|chunk| is_banned(chunk.valid())) {
            return Ok(true);
        }
        window.drain(..window.len().saturating_sub(OVERLAP_LEN));
    }
    Ok(false)
}
