//! Verifying redb's own tables, which say what pages are free, before anything is written.
//!
//! redb trusts them: damage there makes a commit overwrite live pages, or panic twice, which nothing can catch. Its own
//! check reads the whole file, while these tables are a few pages. This follows version 3 of its file format.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use twox_hash::XxHash3_128;

use crate::fault::{At, Fault, Result};

const FORMAT_VERSION: u8 = 3;
const HEADER_LEN: usize = 320;
const LEAF: u8 = 1;
const BRANCH: u8 = 2;
/// A page's number and its checksum.
const CHILD_LEN: usize = 24;

/// The writer's lock on the database at `path` must be held.
pub(crate) fn verify(path: &Path) -> Result<()> {
    let file = File::open(path).at(path)?;
    let mut header = [0; HEADER_LEN];
    file.read_exact_at(&mut header, 0).at(path)?;
    let mut pages = Pages { len: file.metadata().at(path)?.len(), file, header, failure: None };
    let verified = pages.verify_system_tables();
    pages.failure.map_or(Ok(()), Err).at(path)?;
    verified.ok_or_else(|| Fault::Damaged(path.into(), "its list of free pages is unreadable".into()))
}

/// A page, as its parent names it.
#[derive(Clone, Copy)]
struct Link {
    number: u64,
    checksum: u128,
}

impl Link {
    fn read(bytes: &[u8], number_at: usize, checksum_at: usize) -> Option<Self> {
        let number = u64::from_le_bytes(*bytes.get(number_at..)?.first_chunk()?);
        Some(Self { number, checksum: u128::from_le_bytes(*bytes.get(checksum_at..)?.first_chunk()?) })
    }
}

/// The lengths of a table's keys and of its values, where they are fixed.
#[derive(Clone, Copy, Default)]
struct Widths {
    key: Option<usize>,
    value: Option<usize>,
}

/// Each method gives `None` at damage.
struct Pages {
    file: File,
    len: u64,
    header: [u8; HEADER_LEN],
    failure: Option<std::io::Error>,
}

impl Pages {
    fn verify_system_tables(&mut self) -> Option<()> {
        let slot = &self.header[64 + 128 * usize::from(self.header[9] & 1)..];
        let (version, has_tables) = (slot[0], slot[2] != 0);
        if version != FORMAT_VERSION || !has_tables {
            return Some(());
        }
        let mut tables = Vec::new();
        self.verify_tree(Link::read(slot, 40, 48)?, Widths::default(), &mut |table| tables.push(table.to_vec()))?;
        for table in tables.iter().filter(|table| table.get(9) != Some(&0)) {
            let width = |at: usize| word(table, at + 1).filter(|_| table[at] != 0);
            self.verify_tree(Link::read(table, 10, 18)?, Widths { key: width(42), value: width(47) }, &mut |_| ())?;
        }
        Some(())
    }

    /// A page's links are followed only once its checksum is right, so damage can't lead in a circle.
    fn verify_tree(&mut self, link: Link, widths: Widths, visit: &mut dyn FnMut(&[u8])) -> Option<()> {
        let page = self.page(link.number)?;
        let count = usize::from(u16::from_le_bytes(*page.get(2..)?.first_chunk()?));
        let last = count.checked_sub(1)?;
        let is_right = |end| page.get(..end).is_some_and(|used| XxHash3_128::oneshot(used) == link.checksum);
        match page[0] {
            LEAF => {
                let value_ends = 4 + widths.key.map_or(4 * count, |_| 0);
                let keys = value_ends + widths.value.map_or(4 * count, |_| 0);
                let values = widths.key.map_or(word(&page, 4 + 4 * last), |width| Some(keys + width * count))?;
                let end_of = |index: usize| match widths.value {
                    Some(width) => values.checked_add(width * (index + 1)),
                    None => word(&page, value_ends + 4 * index),
                };
                is_right(end_of(last)?).then_some(())?;
                (0..count).try_fold(values, |start, index| {
                    visit(page.get(start..end_of(index)?)?);
                    end_of(index)
                })?;
            }
            BRANCH => {
                let (numbers, keys) = (8 + 16 * (count + 1), 8 + CHILD_LEN * (count + 1));
                let end = widths.key.map_or(word(&page, keys + 4 * last), |width| Some(keys + width * count))?;
                is_right(end).then_some(())?;
                for child in 0..=count {
                    self.verify_tree(Link::read(&page, numbers + 8 * child, 8 + 16 * child)?, widths, visit)?;
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// A number holds a region, a size as a power of two of pages, and an index among the pages of that size.
    fn page(&mut self, number: u64) -> Option<Vec<u8>> {
        let [page_len, header_pages, data_pages] = [12, 16, 20].map(|at| word(&self.header, at).unwrap_or(0) as u128);
        let (order, region) = (number >> 59, u128::from(number >> 20 & 0xf_ffff));
        let (len, index) = (page_len << order, u128::from(number & 0xf_ffff >> order));
        let start = page_len * (1 + region * (header_pages + data_pages) + header_pages) + index * len;
        let mut page = vec![0; usize::try_from(len).ok().filter(|_| start + len <= u128::from(self.len))?];
        self.failure = self.file.read_exact_at(&mut page, start as u64).err();
        self.failure.is_none().then_some(page)
    }
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}
