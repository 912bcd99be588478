//! SQLite databases and Zstandard archives, which the feature `stores` adds.

#[cfg(feature = "stores")]
mod sqlite;
#[cfg(feature = "stores")]
mod zstd;

#[cfg(not(feature = "stores"))]
pub(super) use left_out::{read_database, unpacked};
#[cfg(feature = "stores")]
pub(super) use {sqlite::read as read_database, zstd::unpacked};

pub(super) const SQLITE: &[u8] = b"SQLite format 3\0";
pub(super) const ZSTD: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];

#[cfg(not(feature = "stores"))]
mod left_out {
    use std::{io::Read, path::Path};

    use anyhow::{Result, bail};

    use crate::import::Sink;

    pub fn read_database(_: &Path, _: &mut Sink) -> Result<()> {
        bail!("this build reads no SQLite database; build habitude with its default features")
    }

    pub fn unpacked<R: Read>(_: R) -> Result<R> {
        bail!("this build reads no Zstandard archive; unpack it into `habitude ingest -`")
    }
}
