//! The user's decisions.

use habitude_core::store::{LedgerChange, LedgerStore, StoreError};

use crate::DataDir;
use crate::fault::{Fault, Result};
use crate::records::Decision;
use crate::rows::{Readable, Tables};

impl LedgerStore for DataDir {
    fn ledger(&mut self) -> Result<Vec<(String, Vec<u8>)>, StoreError> {
        let held = self.held.take().map(|(snapshot, taken)| (snapshot.meta, taken));
        self.attempt(|this| {
            let _lock = this.lock_shared()?;
            let snapshot = this.snapshot()?;
            let decisions = decisions(&snapshot)?.into_iter();
            // Decisions are always read afresh. If nothing was committed meanwhile, reads of the log go on.
            this.held = held.filter(|(meta, _)| *meta == snapshot.meta).map(|(_, taken)| (snapshot, taken));
            Ok(decisions.filter_map(|decision| Some((decision.id, decision.bytes?))).collect())
        })
    }

    fn change_ledger(&mut self, changes: &[LedgerChange]) -> Result<bool, StoreError> {
        if changes.is_empty() {
            return Ok(true);
        }
        self.attempt(|this| {
            this.write(|draft| {
                for change in changes {
                    if draft.ledger.get(change.id.as_bytes())?.and_then(|found| found.bytes) != change.expected {
                        return Ok(false);
                    }
                }
                let revision = draft.meta.revision;
                for change in changes {
                    draft.put_decision(&Decision { id: change.id.clone(), revision, bytes: change.new.clone() })?;
                }
                Ok(true)
            })
        })
    }
}

/// The whole ledger, removed records included, checked against the store's summary.
pub(crate) fn decisions(tables: &Tables<impl Readable>) -> Result<Vec<Decision>> {
    let decisions = tables.ledger.all()?.collect::<Result<Vec<_>>>()?;
    if decisions.iter().map(Decision::digest).fold(0, u64::wrapping_add) != tables.meta.ledger_digest {
        return Err(Fault::damaged_store("a decision is missing or out of date"));
    }
    Ok(decisions)
}
