//! A skill's document in the form that a host reads.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

use super::{document, frontmatter::Frontmatter, inert};

/// How a skill's metadata is laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Text under flat keys, as the Agent Skills format asks.
    #[default]
    Flat,
    /// Also under `metadata.openclaw` and `metadata.openkoi`, where those hosts look.
    Nested,
}

/// A skill that is ready to be installed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The text of its SKILL.md.
    pub document: String,
}

impl Export {
    pub(crate) fn new(document: String, layout: Layout) -> Result<Self, String> {
        let head = Frontmatter::read(&document)?;
        let Some(pattern) = head.own("pattern").filter(|_| layout == Layout::Nested) else {
            return Ok(Self { document });
        };
        if head.has("metadata.openclaw") || head.has("metadata.openkoi") {
            return Ok(Self { document });
        }
        let nested = document.replacen(document::PATTERN_LINE, &(nested(&head, pattern)? + document::PATTERN_LINE), 1);
        Ok(Self { document: if document::is_as_written(&document) { document::resealed(&nested) } else { nested } })
    }

    /// Whether it may take the place of `installed`: that is the same, or an unedited copy of an
    /// earlier version.
    pub fn may_replace(&self, installed: &str) -> bool {
        installed == self.document
            || document::is_as_written(installed)
                && document::source_pattern(installed) == document::source_pattern(&self.document)
    }
}

fn nested(head: &Frontmatter, pattern: &str) -> Result<String, String> {
    let mut yaml = String::new();
    if let Some(programs) = head.own("requires-bins") {
        let programs: Vec<String> = programs.split_whitespace().map(inert::yaml).collect();
        yaml += &format!("  openclaw:\n    requires:\n      bins: [{}]\n", programs.join(", "));
    }
    yaml += "  openkoi:\n";
    if let Some(category) = head.category() {
        yaml += &format!("    category: {}\n", inert::yaml(category));
    }
    // OpenKoi's trigger has room for one time.
    if let Some(start) = head.times().map(|times| times.starts)?.first() {
        let days: Vec<String> = start.days.iter().map(|day| (day.iso() % 7).to_string()).collect();
        let (hour, minute, days) = (start.at.hour(), start.at.get() % 60, days.join(", "));
        yaml += &format!(
            "    trigger:\n      type: time\n      schedule: {{ hour: {hour}, minute: {minute}, days: [{days}] }}\n"
        );
    }
    Ok(yaml + &format!("    learned_from: {}\n", inert::yaml(&format!("pattern:{pattern}"))))
}
