//! The user's decisions.

use habitude_core::store::{LedgerChange, LedgerStore, StoreError};

use crate::DataDir;
use crate::fault::Result;
use crate::records::Decision;
use crate::rows::Snapshot;

impl LedgerStore for DataDir {
    fn ledger(&mut self) -> Result<Vec<(String, Vec<u8>)>, StoreError> {
        if self.is_holding && self.held.is_none() {
            // The snapshot is new, and the reads of the log that follow can share it.
            return self.query(|snapshot, _| records(snapshot));
        }
        let held = self.held.take().map(|(snapshot, taken)| (snapshot.meta, taken));
        self.attempt(|this| {
            let _lock = this.lock_shared()?;
            let snapshot = this.snapshot()?;
            let decisions = records(&snapshot)?;
            // Decisions are always read afresh. If nothing was committed meanwhile, reads of the log go on.
            this.held = held.filter(|(meta, _)| *meta == snapshot.meta).map(|(_, taken)| (snapshot, taken));
            Ok(decisions)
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

fn records(snapshot: &Snapshot) -> Result<Vec<(String, Vec<u8>)>> {
    Ok(snapshot.decisions()?.into_iter().filter_map(|decision| Some((decision.id, decision.bytes?))).collect())
}
