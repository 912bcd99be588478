//! The words for each job. The miners hold no text, and a microcontroller has no log to find it in.

use habitude_core::{mining::Step, text::is_disruptive};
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
    pub fn note_wording(&mut self, text: &str) {
        self.wording = printable(text);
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
        _ => "something else",
    }
}

/// `text` cut to `BYTES`, with a space for whatever could move a cursor or reorder the line.
fn printable<const BYTES: usize>(text: &str) -> String<BYTES> {
    let mut line = String::new();
    if text.trim().chars().try_for_each(|c| line.push(if is_disruptive(c) { ' ' } else { c })).is_err() {
        while line.push_str(ELLIPSIS).is_err() {
            line.pop();
        }
    }
    line
}
