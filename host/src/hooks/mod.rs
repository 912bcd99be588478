//! Recording what a coding agent or a shell reports as it happens. Neither loads the model.

mod claude_code;
mod session_context;
mod shell;

use habitude_core::Event;
pub use shell::ShellCommand;

use crate::{Habitude, Result, household::Embeds};

impl Habitude {
    /// A hook runs despite a mistake in the config, and nobody reads its warnings.
    fn note_config_mistake(&self) {
        // If the list can't be written, the event may still be.
        let _ = self.config_mistake().map(|mistake| self.session.options.note_problem(&format!("hook: {mistake}")));
    }

    /// Stores `event`, and says whether it was stored.
    fn record_hooked(&mut self, event: Event) -> Result<bool> {
        Ok(!self.is_paused_for(&event)? && self.with_engine(Embeds::Never, |engine, _| engine.record(event))?)
    }
}
