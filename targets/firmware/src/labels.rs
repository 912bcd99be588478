//! The words for each job. The miners hold no text, and a microcontroller has no log to find it in.

use habitude_core::mining::{Act, Job, Step};
use heapless::String;
use serde::{Deserialize, Serialize};

const ELLIPSIS: &str = "...";

/// What one job is called.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Label {
    /// Its commonest wording.
    wording: String<48>,
    /// The hash and the name of its category.
    category: Option<(u64, String<16>)>,
}

impl Label {
    /// Takes the words of `act`, which was just counted for `job`, if they are now its commonest.
    pub fn note_wording(&mut self, job: &Job, act: &Act) {
        if job.wordings().next().is_some_and(|commonest| commonest.origin == act.key) {
            self.wording = printable(act.text);
        }
    }

    pub fn note_category(&mut self, hash: u64, name: &str) {
        self.category = Some((hash, printable(name)));
    }
}

/// What `step` is called, given the `labels` of all job slots.
pub fn name(step: Step, labels: &[Label]) -> &str {
    match step {
        Step::Job(slot) => &labels[slot.index()].wording,
        Step::Category(category) => {
            let mut known = labels.iter().filter_map(|label| label.category.as_ref());
            known.find(|(hash, _)| *hash == category.hash).map_or("another category", |(_, name)| name)
        }
    }
}

/// `text` cut to `BYTES`, with a space for whatever could move a cursor or reorder the line.
fn printable<const BYTES: usize>(text: &str) -> String<BYTES> {
    let is_disruptive = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut line = String::new();
    if text.trim().chars().try_for_each(|c| line.push(if is_disruptive(c) { ' ' } else { c })).is_err() {
        while line.push_str(ELLIPSIS).is_err() {
            line.pop();
        }
    }
    line
}
