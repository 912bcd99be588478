//! What a skill would do, which is partly in the scripts beside its document.

use alloc::{format, string::String, vec::Vec};

use crate::{
    Error,
    engine::Engine,
    ledger::Entry,
    skills::{
        content::Content,
        steps::{self, Script, Stated},
    },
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

    /// What the document of `name` would do, as the user may have edited it.
    pub(super) fn content(&mut self, shelf: Shelf, name: &str, entry: Option<&Entry>) -> Content {
        let document = self.store.read_skill(shelf, name).map(Option::unwrap_or_default);
        self.content_of(shelf, name, document.as_deref().map_err(|error| format!("{error}")), entry)
    }

    /// [`Engine::content`], given its `document` or why that can't be had.
    pub(super) fn content_of(
        &mut self,
        shelf: Shelf,
        name: &str,
        document: Result<&str, String>,
        entry: Option<&Entry>,
    ) -> Content {
        let stated = document.clone().and_then(|document| self.commands(shelf, name, document));
        Content::read(document.unwrap_or_default(), stated, entry, &self.settings.risky)
    }

    /// The scripts that the steps of a proposed or approved skill run, each as its file's name and its text.
    pub fn view_scripts(&mut self, name: &str) -> Result<Vec<(String, String)>, Error> {
        let document = self.view(name)?;
        self.call(|engine| {
            let is_proposed = engine.store.read_skill(Shelf::Proposed, name)?.is_some();
            let scripts = engine.scripts(if is_proposed { Shelf::Proposed } else { Shelf::User }, name, &document)?;
            Ok(scripts.into_iter().map(|script| (script.name, script.text)).collect())
        })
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
