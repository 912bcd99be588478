//! Letting an import store its events later, all at once.

use habitude_core::store::{Imported, StoreError};

use crate::DataDir;
use crate::fault::Result;
use crate::import::Deferred;

impl DataDir {
    /// Lets an import answer [`Imported::Deferred`] once a source turns out to be in no order, which spares the disk
    /// most of its writes. Such events are lost unless [`Self::store_deferred`] is called before the next source begins.
    pub fn allow_deferring(&mut self) {
        self.may_defer = true;
    }

    /// Durably stores those of the deferred events that are new, and says what became of each, in their order.
    /// The source may go on afterwards. Other writers wait meanwhile.
    pub fn store_deferred(&mut self) -> Result<Vec<Imported>, StoreError> {
        let Some(deferred) = self.source.deferred.take() else { return Ok(Vec::new()) };
        self.attempt(|this| {
            let (mut source, root) = (std::mem::take(&mut this.source), this.root.clone());
            let outcomes = this.write(|draft| deferred.store(&mut source, draft, &root))?;
            this.source = source;
            this.close_store();
            Ok(outcomes)
        })
    }

    pub(super) fn start_deferring(&self) -> Result<Deferred> {
        let _lock = self.lock_shared()?;
        Deferred::new(&self.root)
    }
}
