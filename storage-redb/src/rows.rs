//! redb tables whose answers are checked.
//!
//! redb verifies nothing as it reads. So each row is checked against its checksum and its key,
//! and each search against the rows on both sides, which shows a search that was led astray.

use std::marker::PhantomData;
use std::ops::Bound;

use habitude_core::wire::Frame;
use habitude_core::{Event, EventKey};
use redb::{AccessGuard, ReadOnlyTable, ReadTransaction, ReadableTable, Table, TableDefinition, WriteTransaction};

use crate::fault::{Fault, Result};
use crate::records::{Decision, Gap, IdEntry, Logged, Meta, Record, Tombstones, key_bytes};

type Bytes = &'static [u8];

/// Fewer records between two rows are put one by one.
const SHORTEST_RUN: usize = 8;

/// A table of either kind of transaction.
pub(crate) trait Readable: ReadableTable<Bytes, Bytes> {}
impl<T: ReadableTable<Bytes, Bytes>> Readable for T {}

pub(crate) type Snapshot = Tables<ReadOnlyTable<Bytes, Bytes>>;
pub(crate) type Draft<'t> = Tables<Table<'t, Bytes, Bytes>>;

/// The table of the records `R`.
pub(crate) struct Rows<R, T>(T, PhantomData<R>);

/// A row that is not checked or decoded until it is asked for.
pub(crate) struct Entry<'a, R>(AccessGuard<'a, Bytes>, AccessGuard<'a, Bytes>, PhantomData<R>);

impl<'a, R: Record> Entry<'a, R> {
    fn new((key, value): (AccessGuard<'a, Bytes>, AccessGuard<'a, Bytes>)) -> Self {
        Self(key, value, PhantomData)
    }

    pub(crate) fn key(&self) -> &[u8] {
        self.0.value()
    }

    pub(crate) fn record(&self) -> Result<R> {
        checked(self.key(), self.1.value())
    }
}

fn checked<R: Record>(key: &[u8], value: &[u8]) -> Result<R> {
    let frame = Frame::parse(value)?;
    let record = R::decode(frame.payload)?;
    if frame.kind == R::KIND && record.key().as_ref() == key { Ok(record) } else { Err(misplaced::<R>()) }
}

fn misplaced<R: Record>() -> Fault {
    Fault::damaged_store(format!("a row of the table `{}` is out of place", R::TABLE))
}

impl<R: Record, T: Readable> Rows<R, T> {
    pub(crate) fn len(&self) -> Result<u64> {
        Ok(self.0.len()?)
    }

    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<R>> {
        if let Some(value) = self.0.get(key)? {
            return checked(key, value.value()).map(Some);
        }
        match self.entries(Bound::Excluded(key))?.next() {
            Some(next) => next?.record().map(|_| None),
            None => Ok(None),
        }
    }

    pub(crate) fn last(&self) -> Result<Option<R>> {
        self.0.last()?.map(|row| Entry::new(row).record()).transpose()
    }

    /// The rows from `start` on, which must rise.
    pub(crate) fn entries<'a>(
        &'a self,
        start: Bound<&[u8]>,
    ) -> Result<impl Iterator<Item = Result<Entry<'a, R>>> + use<'a, R, T>> {
        let mut cursor = self.0.lower_bound(start)?;
        let mut floor = start.map(<[u8]>::to_vec);
        if let Some(before) = cursor.peek_prev()?.map(Entry::<R>::new) {
            before.record()?;
            if is_above(before.key(), &floor) {
                return Err(misplaced::<R>());
            }
        }
        Ok(std::iter::from_fn(move || cursor.next().transpose()).map(move |row| {
            let entry = Entry::new(row?);
            if !is_above(entry.key(), &floor) {
                return Err(misplaced::<R>());
            }
            match &mut floor {
                Bound::Excluded(key) => entry.key().clone_into(key),
                floor => *floor = Bound::Excluded(entry.key().to_vec()),
            }
            Ok(entry)
        }))
    }

    /// Every record, ending in an error if any is missing.
    pub(crate) fn all(&self) -> Result<impl Iterator<Item = Result<R>>> {
        let mut entries = self.entries(Bound::Unbounded)?;
        let mut left = self.len()?;
        Ok(std::iter::from_fn(move || match (entries.next(), left) {
            (None, 0) => None,
            (Some(entry), 1..) => {
                left -= 1;
                Some(entry.and_then(|entry| entry.record()))
            }
            _ => Some(Err(Fault::damaged_store(format!("the table `{}` has lost or gained rows", R::TABLE)))),
        }))
    }
}

fn is_above(key: &[u8], floor: &Bound<Vec<u8>>) -> bool {
    match floor {
        Bound::Included(floor) => key >= floor.as_slice(),
        Bound::Excluded(floor) => key > floor.as_slice(),
        Bound::Unbounded => true,
    }
}

impl<R: Record> Rows<R, Table<'_, Bytes, Bytes>> {
    pub(crate) fn put(&mut self, record: &R) -> Result<()> {
        self.0.insert(record.key().as_ref(), &record.to_frame()?[..])?;
        Ok(())
    }

    /// Puts records that are in key order. Those beyond the last row, or many between two rows, fill their pages, and fast.
    pub(crate) fn put_sorted(&mut self, mut records: &[R]) -> Result<()> {
        while let Some(first) = records.first() {
            let key = first.key();
            let next = self.entries(Bound::Included(key.as_ref()))?.next().transpose()?;
            let fit = next.map(|next| records.partition_point(|record| record.key().as_ref() < next.key()));
            let (run, rest) = records.split_at(fit.unwrap_or(records.len()).max(1));
            if fit.is_some_and(|fit| fit < SHORTEST_RUN) {
                run.iter().try_for_each(|record| self.put(record))?;
            } else {
                let mut gap = self.0.upper_bound_mut(Bound::Excluded(key.as_ref()))?;
                for record in run {
                    gap.insert_before(record.key().as_ref(), &record.to_frame()?[..])?;
                }
                gap.close()?;
            }
            records = rest;
        }
        Ok(())
    }
}

/// All of the store, as one transaction sees it.
pub(crate) struct Tables<T> {
    pub meta: Meta,
    meta_row: Rows<Meta, T>,
    pub events: Rows<Logged, T>,
    pub ids: Rows<IdEntry, T>,
    pub ledger: Rows<Decision, T>,
    pub tombstones: Rows<Tombstones, T>,
    pub gaps: Rows<Gap, T>,
}

impl<T: Readable> Tables<T> {
    fn with(meta: Meta, open: impl Fn(&str) -> Result<T>) -> Result<Self> {
        Ok(Self {
            meta,
            meta_row: Rows(open(Meta::TABLE)?, PhantomData),
            events: Rows(open(Logged::TABLE)?, PhantomData),
            ids: Rows(open(IdEntry::TABLE)?, PhantomData),
            ledger: Rows(open(Decision::TABLE)?, PhantomData),
            tombstones: Rows(open(Tombstones::TABLE)?, PhantomData),
            gaps: Rows(open(Gap::TABLE)?, PhantomData),
        })
    }

    fn load_meta(mut self) -> Result<Self> {
        self.meta = self.meta_row.get(Meta::KEY)?.ok_or_else(|| Fault::damaged_store("its summary is missing"))?;
        if self.meta.events != self.events.len()? {
            return Err(Fault::damaged_store("its count of events is wrong"));
        }
        Ok(self)
    }

    /// The whole ledger, removed records included, checked against the store's summary.
    pub(crate) fn decisions(&self) -> Result<Vec<Decision>> {
        let decisions = self.ledger.all()?.collect::<Result<Vec<_>>>()?;
        if decisions.iter().map(Decision::digest).fold(0, u64::wrapping_add) != self.meta.ledger_digest {
            return Err(Fault::damaged_store("a decision is missing or out of date"));
        }
        Ok(decisions)
    }

    pub(crate) fn event(&self, key: EventKey) -> Result<Option<Event>> {
        Ok(self.events.get(&key_bytes(key))?.map(|logged| logged.event))
    }

    pub(crate) fn event_with_id(&self, id: &str) -> Result<Option<Logged>> {
        let Some(entry) = self.ids.get(id.as_bytes())? else { return Ok(None) };
        let logged = self.events.get(&key_bytes(entry.event))?;
        logged.map(Some).ok_or_else(|| Fault::damaged_store("an event that has an id is missing"))
    }
}

impl Snapshot {
    pub(crate) fn read(transaction: &ReadTransaction) -> Result<Self> {
        Self::with(Meta::default(), |name| Ok(transaction.open_table(TableDefinition::new(name))?))?.load_meta()
    }
}

impl<'t> Draft<'t> {
    pub(crate) fn create(transaction: &'t WriteTransaction, meta: Meta) -> Result<Self> {
        Self::with(meta, |name| Ok(transaction.open_table(TableDefinition::new(name))?))
    }

    pub(crate) fn edit(transaction: &'t WriteTransaction) -> Result<Self> {
        Self::create(transaction, Meta::default())?.load_meta()
    }

    /// Adds events, and indexes their ids.
    pub(crate) fn add_events(&mut self, mut events: Vec<Logged>) -> Result<()> {
        events.sort_by_cached_key(Logged::event_key);
        events.dedup_by_key(|logged| logged.event_key());
        self.events.put_sorted(&events)?;
        let mut ids: Vec<_> = events.into_iter().filter_map(IdEntry::of).collect();
        ids.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        ids.dedup_by(|a, b| a.id == b.id);
        self.ids.put_sorted(&ids)
    }

    /// Writes or replaces a decision.
    pub(crate) fn put_decision(&mut self, decision: &Decision) -> Result<()> {
        let replaced = self.ledger.get(decision.id.as_bytes())?.map_or(0, |old| old.digest());
        self.meta.ledger_digest = self.meta.ledger_digest.wrapping_sub(replaced).wrapping_add(decision.digest());
        self.meta.revision = self.meta.revision.max(decision.revision);
        self.ledger.put(decision)
    }

    /// Writes `meta`, after which the transaction can be committed.
    pub(crate) fn close(mut self) -> Result<()> {
        self.meta.revision = self.meta.revision.saturating_add(1);
        self.meta.events = self.events.len()?;
        self.meta_row.put(&self.meta)
    }
}
