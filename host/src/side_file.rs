//! Small JSON files beside a user's store, for what hooks and imports must remember and no event holds.

use std::{
    fs::{self, DirBuilder},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::Path,
};

use serde::{Serialize, de::DeserializeOwned};
use tempfile::NamedTempFile;

use crate::{Error, Result};

/// What the file at `path` holds; the default if there is none.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    match fs::read(path) {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(T::default())
        }
        Err(cause) => Err(Error::io(cause).context(path.display())),
        Ok(bytes) => serde_json::from_slice(&bytes)
            .map_err(|_| Error::bad_input("it is damaged; mend or remove it").context(path.display())),
    }
}

/// Replaces the file at `path` all at once. The default value needs no file.
pub fn write<T: Serialize + Default + PartialEq>(path: &Path, value: &T) -> Result<()> {
    let replace = || -> io::Result<()> {
        if *value == T::default() {
            return if path.exists() { fs::remove_file(path) } else { Ok(()) };
        }
        let folder = path.parent().unwrap_or(path);
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec(value)?)?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    };
    replace().map_err(|cause| Error::io(cause).context(path.display()))
}
