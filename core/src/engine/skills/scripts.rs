//! A skill's commands, which are partly in the scripts beside its document.

use alloc::{format, string::String, vec::Vec};

use crate::{
    Error,
    engine::Engine,
    skills::steps::{self, Script, Stated},
    store::{Shelf, Store},
};

impl<S: Store> Engine<S> {
    /// The commands in the steps of `document`, or why they can't all be had.
    pub(super) fn commands(&mut self, shelf: Shelf, name: &str, document: &str) -> Result<Vec<String>, String> {
        let command = |stated| match stated {
            Stated::Line(line) => Ok(line),
            Stated::Script(file) => match self.store.read_script(shelf, name, &file) {
                Ok(Some(text)) => Ok(Script { name: file, text }.command().into()),
                Ok(None) => Err(format!("its script {file} is missing")),
                Err(error) => Err(format!("{error}")),
            },
        };
        steps::stated(document).into_iter().map(command).collect()
    }

    /// The commands of the proposal `name`, as the user may have edited them.
    pub(super) fn proposed_commands(&mut self, name: &str) -> Result<Vec<String>, Error> {
        let document = self.store.read_skill(Shelf::Proposed, name)?.unwrap_or_default();
        Ok(self.commands(Shelf::Proposed, name, &document).unwrap_or_default())
    }

    /// Those scripts of `document` that are there.
    pub(in crate::engine) fn scripts(
        &mut self,
        shelf: Shelf,
        name: &str,
        document: &str,
    ) -> Result<Vec<Script>, Error> {
        let read =
            |file: String| Ok(self.store.read_script(shelf, name, &file)?.map(|text| Script { name: file, text }));
        steps::script_names(document).map(read).filter_map(Result::transpose).collect()
    }

    /// Writes those of `scripts` that are missing.
    pub(super) fn add_scripts(&mut self, shelf: Shelf, name: &str, scripts: &[Script]) -> Result<(), Error> {
        for script in scripts {
            if self.store.read_script(shelf, name, &script.name)?.is_none() {
                self.store.write_script(shelf, name, &script.name, Some(&script.text))?;
            }
        }
        Ok(())
    }

    /// Removes the unedited scripts that the `old` document ran, unless they are among `kept`.
    pub(super) fn drop_scripts(&mut self, shelf: Shelf, name: &str, old: &str, kept: &[Script]) -> Result<(), Error> {
        for script in self.scripts(shelf, name, old)? {
            if script.is_as_written() && !kept.contains(&script) {
                self.store.write_script(shelf, name, &script.name, None)?;
            }
        }
        Ok(())
    }
}
