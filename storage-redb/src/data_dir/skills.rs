//! Skills, as `skills/SHELF/NAME/SKILL.md`, and the `scripts` beside them.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use habitude_core::ErrorKind;
use habitude_core::store::{Shelf, SkillShelves, StoreError};
use habitude_core::text::one_line;

use crate::DataDir;
use crate::disk::{self, Lock, Staged};
use crate::fault::{At, Fault, Result};
use crate::format;
use crate::layout::SKILLS;

const DOCUMENT: &str = "SKILL.md";
const SCRIPTS: &str = "scripts";
/// The most of a document that is read. People may put any file there.
const MAX_DOCUMENT_BYTES: u64 = 1 << 20;

fn shelf_path(root: &Path, shelf: Shelf) -> PathBuf {
    root.join(SKILLS).join(match shelf {
        Shelf::Proposed => "proposed",
        Shelf::User => "user",
        Shelf::Retired => "retired",
        _ => "other",
    })
}

/// Whether `name` is one visible folder, which can lead nowhere else.
fn is_valid(name: &str) -> bool {
    (1..=255).contains(&name.len()) && !name.starts_with('.') && !name.contains(['/', '\0'])
}

fn skill_path(root: &Path, shelf: Shelf, name: &str) -> Result<PathBuf> {
    if !is_valid(name) {
        let name = one_line(name);
        return Err(Fault::Refused(
            ErrorKind::BadInput,
            format!("`{name}` cannot name a skill; use letters, digits and hyphens"),
        ));
    }
    Ok(shelf_path(root, shelf).join(name))
}

/// The text of the file at `path`, if there is one.
fn read_text(path: &Path) -> Result<Option<String>> {
    if !path.is_file() {
        return Ok(None);
    }
    // Room for a usual document, so that one read fetches it.
    let mut bytes = Vec::with_capacity(4096);
    let read = File::open(path).and_then(|file| file.take(MAX_DOCUMENT_BYTES).read_to_end(&mut bytes));
    Ok(read.if_present(path)?.map(|_| String::from_utf8_lossy(&bytes).into_owned()))
}

impl DataDir {
    /// Runs `read`, which leaves the store and any held snapshot alone.
    fn read_shelves<T>(&self, read: impl FnOnce(&Path) -> Result<T>) -> Result<T, StoreError> {
        read(&self.root).map_err(|fault| fault.explain(&self.root))
    }

    /// Runs `change` while nobody else changes a skill.
    fn change_skills(&mut self, change: impl FnOnce(&Path) -> Result<()>) -> Result<(), StoreError> {
        self.attempt(|this| {
            format::establish(&this.root)?;
            let _directory = this.lock_shared()?;
            let skills = this.root.join(SKILLS);
            disk::create_folders(&skills)?;
            let _skills = Lock::exclusive(&skills)?;
            change(&this.root)
        })
    }
}

impl SkillShelves for DataDir {
    fn skill_names(&mut self, shelf: Shelf) -> Result<Vec<String>, StoreError> {
        self.read_shelves(|root| {
            let folder = shelf_path(root, shelf);
            let mut names = disk::names(&folder)?;
            names.retain(|name| is_valid(name) && folder.join(name).join(DOCUMENT).is_file());
            Ok(names)
        })
    }

    fn read_skill(&mut self, shelf: Shelf, name: &str) -> Result<Option<String>, StoreError> {
        let path = |root: &Path| shelf_path(root, shelf).join(name).join(DOCUMENT);
        self.read_shelves(|root| if is_valid(name) { read_text(&path(root)) } else { Ok(None) })
    }

    fn read_script(&mut self, shelf: Shelf, name: &str, file: &str) -> Result<Option<String>, StoreError> {
        let path = |root: &Path| shelf_path(root, shelf).join(name).join(SCRIPTS).join(file);
        self.read_shelves(|root| if is_valid(name) && is_valid(file) { read_text(&path(root)) } else { Ok(None) })
    }

    fn write_script(&mut self, shelf: Shelf, name: &str, file: &str, text: Option<&str>) -> Result<(), StoreError> {
        self.change_skills(|root| {
            let folder = skill_path(root, shelf, name)?;
            let path = folder.join(SCRIPTS).join(file);
            match text {
                _ if !is_valid(file) => {
                    Err(Fault::Refused(ErrorKind::BadInput, format!("`{}` cannot name a script", one_line(file))))
                }
                // Another process has moved or removed the skill meanwhile.
                _ if !folder.is_dir() => Ok(()),
                None => disk::remove(&path),
                Some(text) => {
                    disk::create_folders(disk::parent(&path))?;
                    disk::write_durably(root, &path, text.as_bytes())?;
                    fs::set_permissions(&path, Permissions::from_mode(0o700)).at(&path)
                }
            }
        })
    }

    fn write_skill(&mut self, shelf: Shelf, name: &str, document: &str) -> Result<(), StoreError> {
        self.change_skills(|root| {
            let folder = skill_path(root, shelf, name)?;
            if folder.is_dir() {
                return disk::write_durably(root, &folder.join(DOCUMENT), document.as_bytes());
            }
            // A new folder appears with its document, so that none is ever left empty.
            let staged = Staged::new(root)?;
            disk::create_folders(staged.path())?;
            disk::write_durably(root, &staged.path().join(DOCUMENT), document.as_bytes())?;
            disk::create_folders(disk::parent(&folder))?;
            disk::publish(staged.path(), &folder)
        })
    }

    fn move_skill(&mut self, from: Shelf, name: &str, to: Shelf, new_name: &str) -> Result<(), StoreError> {
        self.change_skills(|root| {
            let (source, target) = (skill_path(root, from, name)?, skill_path(root, to, new_name)?);
            fs::symlink_metadata(&source).at(&source)?;
            if fs::symlink_metadata(&target).is_ok() {
                return Err(Fault::Refused(
                    ErrorKind::Conflict,
                    format!("{} already exists; rename or remove it first", target.display()),
                ));
            }
            disk::create_folders(disk::parent(&target))?;
            disk::publish(&source, &target)?;
            disk::sync_folder(disk::parent(&source))
        })
    }

    fn remove_skill(&mut self, shelf: Shelf, name: &str) -> Result<(), StoreError> {
        let folder = shelf_path(&self.root, shelf).join(name);
        if !is_valid(name) || fs::symlink_metadata(&folder).is_err() {
            return Ok(());
        }
        self.change_skills(|_| disk::remove(&folder))
    }

    fn skill_location(&self, shelf: Shelf, name: &str) -> String {
        shelf_path(&self.root, shelf).join(name).join(DOCUMENT).display().to_string()
    }
}
