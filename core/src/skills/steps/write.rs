//! Writes steps as Markdown.

use alloc::{format, string::String, vec::Vec};

use super::{
    ACT_LEAD, CATEGORY_LEAD, EXAMPLE_LEAD, REQUEST_LEAD, SCRIPTS, SHELLS, Script, SkillStep, VARIES, WORDING_CHARS,
};
use crate::{EventKind, Start, skills::inert, text};

/// The heading of the steps that are meant for `starts`.
pub(in crate::skills) fn heading(starts: &[Start]) -> String {
    format!("### {}", text::capitalized(&Start::in_words(starts)))
}

/// Numbers the steps as they are added.
pub(in crate::skills) struct StepList {
    items: Vec<String>,
    number: usize,
    pub scripts: Vec<Script>,
    shell: &'static str,
}

impl StepList {
    /// `channel` is where the commands were typed, which for a shell's history is its name.
    pub fn new(channel: Option<&str>) -> Self {
        let shell = SHELLS.into_iter().find(|shell| Some(*shell) == channel).unwrap_or(SHELLS[0]);
        Self { items: Vec::new(), number: 0, scripts: Vec::new(), shell }
    }

    pub fn add(&mut self, instruction: &str) {
        self.number += 1;
        self.items.push(format!("{}. {instruction}", self.number));
    }

    /// Adds a paragraph to the latest step.
    fn add_to_step(&mut self, lines: &[&str]) {
        let indent = " ".repeat(format!("{}. ", self.number).len());
        self.items.push(lines.iter().map(|line| format!("{indent}{line}")).collect::<Vec<_>>().join("\n"));
    }

    /// `remark` is empty, or starts with a space or a comma.
    pub fn add_command(&mut self, line: &str, remark: &str) {
        if inert::is_safe_as_code(line) {
            self.add(&format!("Run{remark}:"));
            return self.add_to_step(&["```sh", line, "```"]);
        }
        let (shell, text) = (self.shell, format!("#!/usr/bin/env {}\n{line}\n", self.shell));
        let name = Script::name_of(&text);
        self.add(&format!(
            "Run `{SCRIPTS}{name}` with {shell}{remark}. It is in this skill's folder, but stay in the working folder, \
             and read it first: fill in any placeholder."
        ));
        self.scripts.push(Script { name, text });
    }

    pub fn add_steps(&mut self, steps: &[SkillStep]) {
        for timed in steps.chunk_by(|a, b| a.starts == b.starts) {
            if !timed[0].starts.is_empty() {
                self.items.push(heading(&timed[0].starts));
                self.number = 0;
            }
            timed.iter().for_each(|step| self.add_step(step));
        }
    }

    fn add_step(&mut self, step: &SkillStep) {
        let wording = inert::quoted(&text::excerpt(&step.wording, WORDING_CHARS));
        let ending = match &step.action {
            Some(_) => ", with this call:".into(),
            None if step.varies => format!(". {VARIES}"),
            None => String::from("."),
        };
        match step.kind {
            None => self.add(&format!("{CATEGORY_LEAD}{wording} work that is at hand.")),
            Some(EventKind::Command) => {
                self.add_command(&step.wording, if step.varies { ", with the arguments at hand" } else { "" });
            }
            Some(EventKind::Integration) => self.add(&format!("{ACT_LEAD}{wording}{ending}")),
            Some(_) => self.add(&format!("{REQUEST_LEAD}{wording}{ending}")),
        }
        if let Some(call) = &step.action {
            self.add_to_step(&["```json", &inert::json_text(call), "```"]);
        }
        if let Some(example) = &step.example {
            self.add_to_step(&[&format!("{EXAMPLE_LEAD}{}", inert::json(example))]);
        }
    }

    pub fn markdown(&self) -> String {
        self.items.join("\n\n")
    }
}
