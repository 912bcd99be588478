//! The "Steps" of a SKILL.md: written so that each command runs as it was typed, and read back.
//!
//! A command stands in a code block. One that spans lines, or that a host would expand, goes into a script.

use alloc::{format, string::String, vec::Vec};

use super::{document, inert};
use crate::text;

pub(super) const HEADING: &str = "Steps";
const SCRIPTS: &str = "scripts/";
const SHELLS: [&str; 4] = ["bash", "zsh", "fish", "sh"];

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

/// Numbers the steps as they are added.
pub(super) struct StepList {
    items: Vec<String>,
    pub scripts: Vec<Script>,
    shell: &'static str,
}

impl StepList {
    /// `channel` is where the commands were typed, which for a shell's history is its name.
    pub fn new(channel: Option<&str>) -> Self {
        let shell = SHELLS.into_iter().find(|shell| Some(*shell) == channel).unwrap_or(SHELLS[0]);
        Self { items: Vec::new(), scripts: Vec::new(), shell }
    }

    pub fn add(&mut self, instruction: &str) {
        self.items.push(format!("{}. {instruction}", self.items.len() + 1));
    }

    /// `remark` is empty, or starts with a space.
    pub fn add_command(&mut self, line: &str, remark: &str) {
        if inert::is_safe_as_code(line) {
            let indent = " ".repeat(format!("{}. ", self.items.len() + 1).len());
            return self.add(&format!("Run{remark}:\n\n{indent}```sh\n{indent}{line}\n{indent}```"));
        }
        let (shell, text) = (self.shell, format!("#!/usr/bin/env {}\n{line}\n", self.shell));
        let name = Script::name_of(&text);
        self.add(&format!(
            "Run `{SCRIPTS}{name}` with {shell}{remark}. It is in this skill's folder, but stay in the working folder, \
             and read it first: fill in any placeholder."
        ));
        self.scripts.push(Script { name, text });
    }

    pub fn markdown(&self) -> String {
        self.items.join("\n\n")
    }
}

/// A command in a document's steps.
pub(crate) enum Stated {
    Line(String),
    /// The name of a file in the skill's `scripts` folder.
    Script(String),
}

/// The shell blocks and the scripts in the steps of `document`, in order.
pub(crate) fn stated(document: &str) -> Vec<Stated> {
    let lines: Vec<&str> = document.lines().collect();
    let mut section = lines[document::section(&lines, HEADING).unwrap_or_default()].iter().copied();
    let mut stated = Vec::new();
    while let Some(line) = section.next() {
        let Some((indent, language)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) else {
            stated.extend(script_name(line).map(|name| Stated::Script(name.into())));
            continue;
        };
        let block = section.by_ref().take_while(|line| line.trim() != "```");
        let block: Vec<&str> = block.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
        if SHELLS.iter().chain(&["shell", ""]).any(|shell| *shell == language.trim()) && !block.is_empty() {
            stated.push(Stated::Line(block.join("\n")));
        }
    }
    stated
}

/// The names of the scripts that the steps of `document` run.
pub(crate) fn script_names(document: &str) -> impl Iterator<Item = String> + use<> {
    stated(document).into_iter().filter_map(|stated| match stated {
        Stated::Script(name) => Some(name),
        Stated::Line(_) => None,
    })
}

fn script_name(line: &str) -> Option<&str> {
    line.split('`').skip(1).step_by(2).find_map(|code| code.strip_prefix(SCRIPTS)).filter(|name| name.ends_with(".sh"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_read_back_as_it_was() {
        let lines =
            ["cut -d'  ' -f2 a", "a\n  b \\\n c", "awk '{print $1}'", "echo `id`\t", "## note", "echo hi!"].repeat(2);
        let mut list = StepList::new(None);
        lines.iter().for_each(|line| list.add_command(line, ""));
        let document = format!("# A\n\n## Steps\n\n{}\n\n## Evidence\n\n```sh\nother\n```\n", list.markdown());
        let command = |stated: Stated| match stated {
            Stated::Line(line) => line,
            Stated::Script(name) => list.scripts.iter().find(|script| script.name == name).unwrap().command().into(),
        };
        for saved in [document.clone(), document.replace('\n', "\r\n")] {
            assert_eq!(stated(&saved).into_iter().map(command).collect::<Vec<String>>(), lines);
        }
    }
}
