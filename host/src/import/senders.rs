//! Which member of the household a chat's sender or a home's user is.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use super::{fingerprint::fingerprint, sink::Sink};
use crate::{Result, event_json::quoted, side_file};

const FILE_NAME: &str = "senders.json";
/// A public chat has more senders than a household has members.
const MAX_UNNAMED: usize = 16;

/// Whose store a sender's events go to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Whose {
    /// That of the user who imports.
    #[default]
    Own,
    /// The same, as a program's doing.
    Automation,
    Other(String),
    Nobody,
}

/// A sender goes by a label such as `openclaw-3fa2c1`, since its id may be a phone number.
#[derive(Clone, Debug, Default)]
pub struct Senders {
    /// What the config says of each label.
    named: BTreeMap<String, String>,
    /// The labels that were taken for the importing user's own. They are kept, so that later imports agree.
    own: BTreeSet<String>,
    unnamed: BTreeSet<String>,
}

impl Senders {
    /// Those of the user whose folder this is.
    pub fn of(folder: &Path, named: BTreeMap<String, String>) -> Result<Self> {
        Ok(Self { named, own: side_file::read(&folder.join(FILE_NAME))?, unnamed: BTreeSet::new() })
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        side_file::write(&folder.join(FILE_NAME), &self.own)
    }

    /// Whether one of the senders of `host` is known as the importing user.
    pub(super) fn knows_owner(&self, host: &str) -> bool {
        let named = self.named.iter().filter(|(_, name)| *name == "me").map(|(label, _)| label);
        let guessed = self.own.iter().filter(|label| !self.named.contains_key(*label));
        named.chain(guessed).any(|label| label.starts_with(host))
    }

    /// What the config says of the sender `id`.
    pub(super) fn named(&self, host: &str, id: &str) -> Option<Whose> {
        Some(match self.named.get(&label(host, id))?.as_str() {
            "me" | "" => Whose::Own,
            "automation" => Whose::Automation,
            "nobody" => Whose::Nobody,
            user => Whose::Other(user.to_owned()),
        })
    }
}

pub(super) fn label(host: &str, id: &str) -> String {
    format!("{host}-{}", &fingerprint(id)[..6])
}

impl Sink<'_> {
    /// Whose events those of the sender `id` are: by the config, else by the host's word that it `is_owner`.
    /// Failing both, the first sender ever seen is the user who imports. The report calls it by `name`.
    pub(super) fn whose(&mut self, host: &str, id: &str, name: &str, is_owner: Option<bool>) -> Whose {
        if let Some(whose) = self.senders.named(host, id) {
            return whose;
        }
        let (label, senders) = (label(host, id), &mut self.senders);
        let advice = "if that is wrong, name it under [senders] in config.toml";
        if is_owner.unwrap_or_else(|| senders.own.contains(&label) || !senders.knows_owner(host)) {
            if senders.own.insert(label.clone()) && is_owner.is_none() {
                self.note(format_args!("took {} ({label}) for you; {advice}", quoted(name)));
            }
            return Whose::Own;
        }
        if senders.unnamed.len() == MAX_UNNAMED && !senders.unnamed.contains(&label) {
            return Whose::Nobody;
        }
        if senders.unnamed.insert(label.clone()) {
            self.note(format_args!("took {} ({label}) for someone else; {advice}", quoted(name)));
        }
        Whose::Other(label)
    }
}
