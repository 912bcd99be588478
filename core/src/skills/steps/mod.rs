//! The "Steps" of a SKILL.md, which are what a runner gets: written so that each is exact, and read back.
//!
//! A command or a call stands in a code block. A command that spans lines, or that a host would expand, goes into a
//! script. Steps that differ by time stand under a heading for each time.

mod read;
mod step;
#[cfg(test)]
mod tests;
mod write;

use alloc::{format, string::String};

pub use self::step::SkillStep;
pub(super) use self::write::{StepList, heading};
pub(crate) use self::{
    read::{Source, Stated, heading_starts, read, script_names, shell_blocks, stated},
    step::{at, nearest},
};
use crate::text;

pub(super) const HEADING: &str = "Steps";
const SCRIPTS: &str = "scripts/";
const SHELLS: [&str; 4] = ["bash", "zsh", "fish", "sh"];
const REQUEST_LEAD: &str = "Carry out the request ";
const ACT_LEAD: &str = "Carry out ";
const CATEGORY_LEAD: &str = "Do the ";
const VARIES: &str = "Its values vary with no pattern, so ask the user or choose them.";
const EXAMPLE_LEAD: &str = "For the form of its call, and not to be sent as it is: ";
const WORDING_CHARS: usize = 400;

/// A file in a skill's `scripts` folder. Its name comes from its text, so a changed command never overwrites an
/// edited or installed one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Script {
    pub name: String,
    pub text: String,
}

impl Script {
    fn name_of(text: &str) -> String {
        format!("step-{:08x}.sh", text::hash(text.bytes()) as u32)
    }

    /// Whether it is as habitude wrote it.
    pub fn is_as_written(&self) -> bool {
        self.name == Self::name_of(&self.text)
    }

    /// The command that it runs.
    pub fn command(&self) -> &str {
        let body = self
            .text
            .split_once('\n')
            .filter(|(first, _)| first.starts_with("#!"))
            .map_or(&*self.text, |(_, body)| body);
        body.strip_suffix('\n').unwrap_or(body)
    }
}
