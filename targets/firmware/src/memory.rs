//! All that the firmware has learned, and its saved form.

use embedded_io::{Read, Write};
use habitude_core::{
    EventKey,
    embed::{LEXICAL, lexical_vector},
    mining::{ActKind, Miner, StateError, Step},
    wire::{EventView, Frame},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    JOBS, Tables,
    labels::{self, Label},
};

/// The kind of the frames that follow the miner's snapshot: the count of acts, then each label.
const SAVED_VALUE: u8 = 192;
/// Postcard's encoding of a value is hardly longer than the value.
const SAVED_VALUE_LEN: usize = 2 * size_of::<Label>();

pub struct Memory<'a> {
    miner: Miner<'a>,
    /// One for each job slot.
    labels: [Label; JOBS],
    acts: u64,
}

impl<'a> Memory<'a> {
    // This and the other large steps are kept out of line, so that their stack frames don't add up.
    #[inline(never)]
    pub fn new(tables: &'a mut Tables) -> Self {
        Self { miner: Miner::borrowed(tables, LEXICAL, None), labels: Default::default(), acts: 0 }
    }

    pub fn miner(&self) -> &Miner<'a> {
        &self.miner
    }

    /// How many of the person's own acts were observed.
    pub fn acts(&self) -> u64 {
        self.acts
    }

    pub fn name(&self, step: Step) -> &str {
        labels::name(step, &self.labels)
    }

    #[inline(never)]
    pub fn observe(&mut self, event: &EventView) {
        let instant = event.time.map_or(EventKey::UNDATED, |time| time.instant);
        let Some(mut act) = event.act(EventKey { instant, position: self.acts }) else { return };
        let vector = (act.kind == ActKind::Request).then(|| lexical_vector(act.text));
        act.vector = vector.as_ref();
        let placement = self.miner.observe(&act);
        self.acts += 1;

        let slot = placement.slot;
        if placement.fresh {
            self.labels[slot.index()] = Label::default();
        }
        let label = &mut self.labels[slot.index()];
        if self.miner.wording(slot) == Some(act.key) {
            label.note_wording(act.text);
        }
        if let Some((category, name)) =
            self.miner.category(slot).filter(|held| held.origin == act.key).zip(act.category)
        {
            label.note_category(category.hash, name);
        }
    }

    #[inline(never)]
    pub fn save(&self, stream: &mut impl Write) -> Result<(), StateError> {
        self.miner.write_snapshot(stream)?;
        put(&self.acts, stream)?;
        self.labels.iter().try_for_each(|label| put(label, stream))?;
        stream.flush().map_err(|_| StateError)
    }

    /// After an error the memory must be replaced.
    #[inline(never)]
    pub fn restore(&mut self, stream: &mut impl Read) -> Result<(), StateError> {
        self.miner.read_snapshot(stream)?;
        self.acts = take(stream)?;
        for label in &mut self.labels {
            *label = take(stream)?;
        }
        Ok(())
    }
}

fn put(value: &impl Serialize, stream: &mut impl Write) -> Result<(), StateError> {
    let mut buffer = [0; SAVED_VALUE_LEN];
    let payload = postcard::to_slice(value, &mut buffer).map_err(|_| StateError)?;
    Frame::new(SAVED_VALUE, payload).write(stream).map_err(|_| StateError)
}

fn take<T: DeserializeOwned>(stream: &mut impl Read) -> Result<T, StateError> {
    let mut buffer = [0; SAVED_VALUE_LEN];
    let frame = Frame::read(stream, &mut buffer).ok().flatten().filter(|frame| frame.kind == SAVED_VALUE);
    postcard::from_bytes(frame.ok_or(StateError)?.payload).map_err(|_| StateError)
}
