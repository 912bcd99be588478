//! The file that states a data directory's format.

use std::fs;
use std::path::Path;

use habitude_core::wire::{Frame, WireError};

use crate::disk;
use crate::fault::{At, Fault, Result};
use crate::layout::FORMAT;
use crate::records::kind;

const FORMAT_MARK: Frame<'static> = Frame::new(kind::FORMAT, b"habitude data directory");

/// Refuses a directory in a later format. Returns whether it states its format yet.
pub(crate) fn check_format(root: &Path) -> Result<bool> {
    let path = root.join(FORMAT);
    let Some(bytes) = fs::read(&path).if_present(&path)? else { return Ok(false) };
    match Frame::parse(&bytes) {
        Ok(_) => Ok(true),
        Err(WireError::Newer(version)) => Err(Fault::Newer(version)),
        Err(error) => Err(Fault::Damaged(path, error.to_string())),
    }
}

/// Makes `root` a data directory, unless it is one.
pub(crate) fn establish(root: &Path) -> Result<()> {
    match check_format(root) {
        // Damage to this file is no reason to lose an event: every record states its format too.
        Ok(true) | Err(Fault::Damaged(..)) => Ok(()),
        Ok(false) => {
            disk::create_folders(root)?;
            let _lock = disk::Lock::shared(root)?;
            write_format(root)
        }
        Err(fault) => Err(fault),
    }
}

pub(crate) fn write_format(root: &Path) -> Result<()> {
    disk::write_durably(root, &root.join(FORMAT), &FORMAT_MARK.to_vec()?)
}
