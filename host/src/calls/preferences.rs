//! Preferences by hand, and approved rules in an agent's own file.

use std::{
    fs,
    io::{self, Write},
    path::{self, Path, PathBuf},
};

use habitude_core::Pattern;
use serde::Serialize;
use tempfile::NamedTempFile;

use crate::{Answer, Error, Habitude, Result, household::Embeds, json, project::in_main_checkout};

/// What [`Habitude::write_rules`] did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WrittenRules {
    /// The file, with links followed.
    #[serde(serialize_with = "json::path")]
    pub path: PathBuf,
    /// The rules and pitfalls that its section now holds.
    pub rules: Vec<String>,
    /// Whether the file had to change.
    pub changed: bool,
}

impl Habitude {
    /// The preferences and the approved rules that are in force, in any project.
    pub fn preferences(&mut self) -> Result<Answer<Vec<Pattern>>> {
        self.ask(Embeds::Maybe, |engine, now| engine.preferences(now))
    }

    /// Puts `text` in the prompt block as it is, in `project` or else everywhere, until it is removed.
    pub fn add_preference(&mut self, text: &str, project: Option<&str>) -> Result<Answer<Pattern>> {
        let project = project.map(in_main_checkout);
        self.ask(Embeds::Never, |engine, _| engine.add_preference(text, project.as_deref()))
    }

    /// Gives other words to a preference or a rule, by its id or the rule's name.
    pub fn reword_preference(&mut self, id: &str, text: &str) -> Result<Answer<Pattern>> {
        self.ask(Embeds::Maybe, |engine, now| engine.reword_preference(id, text, now))
    }

    /// Takes a preference or a rule out of the prompt block.
    pub fn remove_preference(&mut self, id: &str) -> Result<Answer<Pattern>> {
        self.ask(Embeds::Maybe, |engine, now| engine.remove_preference(id, now))
    }

    /// Writes the approved rules and pitfalls of `project`, by default the file's folder, to a marked section of
    /// `file`, such as `AGENTS.md`. The rest of the file stays as it is.
    pub fn write_rules(&mut self, file: &Path, project: Option<&str>) -> Result<WrittenRules> {
        let failed = |verb: &'static str| {
            move |error| Error::io(error).context(format_args!("cannot {verb} {}", file.display()))
        };
        let named = path::absolute(file).map_err(Error::bad_input)?;
        let folder = fs::canonicalize(named.parent().unwrap_or(&named)).map_err(failed("write"))?;
        // `CLAUDE.md` is often a link to `AGENTS.md`, and has to stay one.
        let path = fs::canonicalize(&named).unwrap_or(named);
        let old = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(failed("read"))?,
        };
        let old = String::from_utf8(old).ok().filter(|old| !old.contains('\0'));
        let old =
            old.ok_or_else(|| Error::bad_input(format!("{} is not UTF-8; save it as that first", file.display())))?;
        let project = project.or(folder.to_str()).map(in_main_checkout);
        let (new, rules) = self.with_engine(Embeds::Maybe, |engine, now| {
            engine.with_rules(&old, project.as_deref(), now).map_err(|error| match error {
                habitude_core::Error::Invalid(why) => {
                    habitude_core::Error::Invalid(format!("{}: {why}", file.display()))
                }
                other => other,
            })
        })?;
        if new != old {
            replace(&path, &new).map_err(failed("write"))?;
        }
        Ok(WrittenRules { path, rules, changed: new != old })
    }
}

/// Replaces the file whole or not at all, keeping its permissions.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    // This makes a new file with the usual permissions, and refuses one that is read-only.
    let permissions = fs::File::options().append(true).create(true).open(path)?.metadata()?.permissions();
    let path = fs::canonicalize(path)?;
    let mut staged = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    staged.write_all(text.as_bytes())?;
    staged.as_file().set_permissions(permissions)?;
    staged.as_file().sync_all()?;
    staged.persist(path).map(drop).map_err(|error| error.error)
}
