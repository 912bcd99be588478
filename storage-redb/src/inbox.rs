//! The inbox: where an event is made durable with one small write and one sync.
//!
//! It is a folder of numbered segments. A segment is filled with [`BLANK`] before its first use,
//! so that an append changes no file-system metadata. Only the last segment is written.

use std::fs::File;
use std::path::{Path, PathBuf};

use habitude_core::Event;
use habitude_core::wire::{self, Frame, WireError};

use crate::disk::{self, Lock, PAGE_LEN};
use crate::fault::{At, Fault, Result};
use crate::format;
use crate::layout::INBOX;
use crate::records::Place;

/// A segment's size, or a multiple of it for one large event.
const SEGMENT_LEN: usize = 64 << 10;
/// What a frame holds, less room for the position that the log adds.
const MAX_EVENT_LEN: usize = (16 << 20) - 32;
/// Neither zero nor `FF`, which a failing card returns, so a lost page is told from unused space.
const BLANK: u8 = 0xc0;
/// The unit that a disk writes whole.
const SECTOR_LEN: usize = 512;
/// The segment being made. Only the holder of the inbox's lock uses this name.
const UNFINISHED: &str = "next";

/// What a segment holds from some offset on.
pub(crate) struct Contents {
    pub events: Vec<Event>,
    /// The bytes that those events take.
    pub len: usize,
    /// Just after the last of them.
    pub end: Place,
    /// What is wrong, if acknowledged events may be missing.
    pub damage: Option<&'static str>,
}

pub(crate) struct Inbox {
    folder: PathBuf,
}

impl Inbox {
    pub(crate) fn of(root: &Path) -> Self {
        Self { folder: root.join(INBOX) }
    }

    /// Holds off appends and the removal of segments.
    pub(crate) fn lock_to_read(&self) -> Result<Option<Lock>> {
        Lock::shared(&self.folder)
    }

    fn lock_to_write(&self) -> Result<Option<Lock>> {
        disk::create_folders(&self.folder)?;
        Lock::exclusive(&self.folder)
    }

    pub(crate) fn append(&self, event: &Event) -> Result<()> {
        let payload = wire::encode_event(event)?;
        if payload.len() > MAX_EVENT_LEN {
            return Err(WireError::TooLarge.into());
        }
        let record = Frame::new(Frame::EVENT, &payload).to_vec()?;
        format::establish(disk::parent(&self.folder))?;
        let _lock = self.lock_to_write()?;

        let last = self.segments()?.pop();
        let room = last.map(|segment| self.room(segment, record.len())).transpose()?.flatten();
        let place = match room {
            Some(place) => place,
            None => self.add_segment(last, record.len())?,
        };
        let (path, offset) = (self.path(place.segment), u64::from(place.offset));
        if offset == 0 {
            // Whoever made the segment may have been killed, so its first writer makes its name durable.
            disk::sync_folder(&self.folder)?;
        }
        let file = disk::open_to_write(&path).at(&path)?;
        disk::write_at(&file, offset, &record).and_then(|()| disk::sync(&file)).at(&path).inspect_err(|_| {
            // The caller will try again, so this copy should not show. If it does, nothing is lost.
            let _ = disk::write_at(&file, offset, &vec![BLANK; record.len()]);
        })
    }

    /// Where `len` bytes fit in `segment`. One that is torn or damaged is never written again.
    fn room(&self, segment: u64, len: usize) -> Result<Option<Place>> {
        let path = self.path(segment);
        let bytes = std::fs::read(&path).at(&path)?;
        let mut offset = 0;
        while let Ok(frame) = Frame::parse(&bytes[offset..]) {
            offset += frame.encoded_len();
        }
        let is_usable = is_whole(bytes.len()) && bytes.len() - offset >= len && trim(&bytes[offset..]).is_empty();
        Ok(is_usable.then_some(Place { segment, offset: offset as u32 }))
    }

    fn add_segment(&self, last: Option<u64>, record_len: usize) -> Result<Place> {
        let segment = match last {
            Some(last) => last.wrapping_add(1),
            None => disk::random()? << 32,
        };
        let path = self.folder.join(UNFINISHED);
        disk::remove(&path)?;
        let file = disk::create(&path)?;
        // Page by page, or the kernel may cache it in larger pieces and write a whole one for each append.
        let filled = (0..record_len.next_multiple_of(SEGMENT_LEN))
            .step_by(PAGE_LEN)
            .try_for_each(|offset| disk::write_at(&file, offset as u64, &[BLANK; PAGE_LEN]));
        filled.and_then(|()| disk::sync(&file)).at(&path)?;
        disk::rename(&path, &self.path(segment))?;
        Ok(Place::start_of(segment))
    }

    /// Starts a new segment, so that those before it no longer change.
    pub(crate) fn seal(&self) -> Result<Place> {
        let _lock = self.lock_to_write()?;
        let place = self.add_segment(self.segments()?.pop(), SEGMENT_LEN)?;
        disk::sync_folder(&self.folder)?;
        Ok(place)
    }

    /// The numbers of all segments, rising.
    pub(crate) fn segments(&self) -> Result<Vec<u64>> {
        let names = disk::names(&self.folder)?;
        Ok(names.iter().filter(|name| name.len() == 16).filter_map(|name| u64::from_str_radix(name, 16).ok()).collect())
    }

    /// Where to read each of `segments` to get all from `start` on; `None` is the inbox's beginning.
    pub(crate) fn unread(&self, segments: &[u64], start: Option<Place>) -> Result<Vec<Place>> {
        let beginning = segments.first().map(|first| Place::start_of(first >> 32 << 32));
        let Some(first) = start.or(beginning) else { return Ok(Vec::new()) };
        let later = segments.iter().filter(|segment| **segment >= first.segment);
        let places: Vec<_> = later.map(|segment| Place::start_of(*segment).max(first)).collect();
        if places.is_empty() || places.iter().zip(0..).any(|(place, n)| place.segment - first.segment != n) {
            let what =
                if start.is_some() { "a segment is missing" } else { "its first segment or the store is missing" };
            return Err(Fault::Damaged(self.folder.clone(), what.into()));
        }
        Ok(places)
    }

    /// Like [`Inbox::unread`], passing over what is missing. Segments of another inbox are all unread.
    pub(crate) fn surviving(segments: &[u64], start: Option<Place>) -> Vec<Place> {
        let places = segments.iter().filter_map(|segment| match start {
            Some(start) if start.segment == *segment => Some(start),
            Some(start) if start.segment >> 32 == segment >> 32 && start.segment > *segment => None,
            _ => Some(Place::start_of(*segment)),
        });
        places.collect()
    }

    /// The events from `start` to the end of its segment, or an error if any may be missing.
    pub(crate) fn read(&self, start: Place) -> Result<Contents> {
        let contents = self.salvage(start)?;
        match contents.damage {
            Some(what) => Err(Fault::Damaged(self.path(start.segment), what.into())),
            None => Ok(contents),
        }
    }

    /// The readable events from `start` to the end of its segment.
    pub(crate) fn salvage(&self, start: Place) -> Result<Contents> {
        let path = self.path(start.segment);
        let file = File::open(&path).at(&path)?;
        let bytes = disk::read_from(&file, start.offset.into()).at(&path)?;
        let file_len = file.metadata().at(&path)?.len() as usize;
        let damage = (!is_whole(file_len)).then_some("it is cut short");
        let mut contents = Contents { events: Vec::new(), len: 0, end: start, damage };

        let written = trim(&bytes);
        let (mut at, mut unreadable_from) = (0, 0);
        while at <= written.len() {
            let frame = match Frame::parse(&written[at..]) {
                Err(WireError::Newer(version)) => return Err(Fault::Newer(version)),
                frame => frame.ok(),
            };
            if (frame.is_some() || at == written.len())
                && !is_unfinished_write(&written[unreadable_from..at], start.offset as usize + unreadable_from)
            {
                contents.damage = Some("a record is unreadable");
            }
            at += frame.map_or(1, |frame| frame.encoded_len());
            if let Some(frame) = frame {
                match wire::decode_event(frame.payload) {
                    Ok(event) => contents.events.push(event),
                    Err(_) => contents.damage = Some("a record is not an event"),
                }
                contents.len += frame.encoded_len();
                contents.end.offset = start.offset + at as u32;
                unreadable_from = at;
            }
        }
        Ok(contents)
    }

    /// Makes a segment and its name durable, which a writer that was killed may not have done.
    pub(crate) fn sync(&self, segment: u64) -> Result<()> {
        let path = self.path(segment);
        File::open(&path).and_then(|file| disk::sync(&file)).at(&path)?;
        disk::sync_folder(&self.folder)
    }

    /// Removes the segments before `place`.
    pub(crate) fn remove_before(&self, place: Place) -> Result<()> {
        let _lock = Lock::exclusive(&self.folder)?;
        let segments = self.segments()?.into_iter();
        segments.filter(|segment| *segment < place.segment).try_for_each(|segment| disk::remove(&self.path(segment)))
    }

    pub(crate) fn path(&self, segment: u64) -> PathBuf {
        self.folder.join(format!("{segment:016x}"))
    }
}

fn is_whole(segment_len: usize) -> bool {
    segment_len > 0 && segment_len.is_multiple_of(SEGMENT_LEN)
}

/// `bytes` without the blank space at its end.
fn trim(mut bytes: &[u8]) -> &[u8] {
    while let Some(rest) = bytes.strip_suffix(&[BLANK; SECTOR_LEN]) {
        bytes = rest;
    }
    &bytes[..bytes.iter().rposition(|byte| *byte != BLANK).map_or(0, |last| last + 1)]
}

/// Whether `bytes`, which lie at `offset` and hold no frame, are what an interrupted append leaves:
/// a record that stops early or lacks a sector. Such a record was never acknowledged.
fn is_unfinished_write(bytes: &[u8], offset: usize) -> bool {
    let sectors = |len: usize| bytes[..len].get(SECTOR_LEN - offset % SECTOR_LEN..).unwrap_or(&[]).chunks(SECTOR_LEN);
    if sectors(bytes.len()).any(|sector| sector == [0; SECTOR_LEN] || sector == [0xff; SECTOR_LEN]) {
        return false;
    }
    // Only the first record is judged: had a later one been acknowledged, its sync would have
    // completed this one. No record is blank at its start, just after its header or at its end.
    let is_unwritten = |at: usize| bytes.get(at).is_none_or(|byte| *byte == BLANK);
    match Frame::announced_len(bytes) {
        Ok(len) => is_unwritten(len - 1) || sectors(len).any(|sector| trim(sector).is_empty()),
        Err(_) => is_unwritten(0) || is_unwritten(Frame::HEADER_LEN),
    }
}
