//! Copies a skill into an agent's skills folder, overwriting nothing that someone else wrote.

use std::{
    fs,
    io::{self, Write},
    path::{self, Path, PathBuf},
};

use habitude_core::Layout;
use tempfile::NamedTempFile;

use crate::{Error, ErrorKind, Habitude, Move, Moved, Result, household::Embeds};

const DOCUMENT: &str = "SKILL.md";

impl Habitude {
    /// Copies a skill into `skills_folder`, such as `~/.agents/skills`. A copy there that was edited is a conflict.
    pub fn install(&mut self, name: &str, skills_folder: &Path, layout: Layout) -> Result<Moved> {
        let export = self.with_engine(Embeds::Never, |engine, _| engine.export(name, layout))?;
        let source = PathBuf::from(&self.skill(name)?.location);
        let folder = path::absolute(skills_folder).map_err(Error::bad_input)?.join(name);
        let target = folder.join(DOCUMENT);
        let is_current = match fs::read(&target) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => false,
            Err(error) => return Err(Error::io(error).context(format_args!("cannot read {}", target.display()))),
            Ok(installed) if export.may_replace(&String::from_utf8_lossy(&installed)) => {
                installed == export.document.as_bytes()
            }
            Ok(_) => {
                let why = "was edited or is another skill, so it is left; remove it to install";
                return Err(Error::new(ErrorKind::Conflict, format!("{} {why}", target.display())));
            }
        };
        let write = || -> io::Result<()> {
            copy_missing(source.parent().unwrap_or(&source), &folder, true)?;
            if !is_current {
                let mut staged = NamedTempFile::new_in(&folder)?;
                staged.write_all(export.document.as_bytes())?;
                staged.as_file().sync_all()?;
                staged.persist(&target)?;
            }
            Ok(())
        };
        write().map_err(|error| Error::io(error).context(format_args!("cannot write {}", folder.display())))?;
        Ok(Moved { name: name.into(), status: Move::Installed, path: Some(target.to_string_lossy().into_owned()) })
    }
}

/// Copies a skill's scripts and other files. Links are not followed.
fn copy_missing(from: &Path, to: &Path, is_top: bool) -> io::Result<()> {
    // Listed before anything is made, in case `to` lies within `from`.
    let entries = fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()?;
    fs::create_dir_all(to)?;
    for entry in entries.iter().filter(|entry| !to.starts_with(entry.path())) {
        let (kind, target) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            copy_missing(&entry.path(), &target, false)?;
        } else if kind.is_file() && !(is_top && entry.file_name() == DOCUMENT) && target.symlink_metadata().is_err() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
