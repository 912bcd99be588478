//! Reads the small words whose meaning depends on their verb, such as "on" and "down".

use crate::embed::term::Spelling;

/// After these verbs "on" is a state rather than a preposition, and "of" a misspelt "off".
const SWITCHING_VERBS: [&str; 6] = ["turn", "switch", "power", "toggle", "flip", "flick"];
/// Right after these verbs "in" and "on" belong to the verb.
const PHRASAL_VERBS: [&str; 9] = ["log", "sign", "zoom", "check", "clock", "punch", "opt", "fade", "put"];
/// With "up", these mean "start".
const STARTING_VERBS: [&str; 5] = ["bring", "spin", "fire", "start", "boot"];
/// With "down", these mean "stop".
const STOPPING_VERBS: [&str; 2] = ["shut", "tear"];
/// Stands in for a preposition, which says nothing about the job.
const PREPOSITION: &str = "at";

/// What has been read of a sentence.
#[derive(Default)]
pub(super) struct Idioms {
    previous: Spelling,
    /// A switching verb still awaits its "on" or "off".
    switching: bool,
    taking: bool,
}

impl Idioms {
    /// The plain word that `word` stands for here.
    pub fn read<'a>(&mut self, word: &'a Spelling, next: Option<&str>) -> &'a str {
        let after = |verbs: &[&str]| verbs.contains(&self.previous.as_str());
        let ends = matches!(next, None | Some("please" | "now"));
        let meant = match word.as_str() {
            "of" if self.switching && (ends || after(&SWITCHING_VERBS)) => "off",
            "on" if self.switching => "on",
            "on" | "in" if !ends && !after(&PHRASAL_VERBS) => PREPOSITION,
            "out" | "off" if self.taking => "remove",
            "up" if after(&STARTING_VERBS) => "start",
            "down" if after(&STOPPING_VERBS) => "stop",
            verb if next == Some("down") && STOPPING_VERBS.contains(&verb) => "stop",
            "not" if after(&["do"]) => "dont",
            // German puts these particles last.
            "an" | "ein" if ends => "on",
            "aus" if ends => "off",
            word => word,
        };
        self.switching = SWITCHING_VERBS.contains(&meant) || self.switching && !matches!(meant, "on" | "off");
        self.taking |= meant == "take";
        self.previous.clone_from(word);
        meant
    }
}
