//! Changes to a SKILL.md that touch only habitude's own lines, so that the user's edits stay.

use alloc::{format, string::String, vec::Vec};

use super::{
    document, inert, procedure, steps,
    template::{NEEDS_HEADING, PROGRAMS_KEY, WHEN_HEADING, times_bullet, times_metadata, title},
};
use crate::{SkillStep, Start, start::tidied, timetable::Timetable};

const NOTES_HEADING: &str = "## Adjustments";
/// The metadata and the sections that go with a skill's steps.
pub(super) const STEP_KEYS: [&str; 3] = [procedure::CUES_KEY, procedure::LEARNED_KEY, PROGRAMS_KEY];
pub(super) const STEP_HEADINGS: [&str; 4] =
    [steps::HEADING, procedure::CHECKS_HEADING, procedure::PITFALLS_HEADING, NEEDS_HEADING];

/// A document as lines that can be changed.
pub(crate) struct Revision<'d> {
    original: &'d str,
    lines: Vec<String>,
}

impl<'d> Revision<'d> {
    pub fn of(document: &'d str) -> Self {
        Self { original: document, lines: document.lines().map(String::from).collect() }
    }

    fn position(&self, start: &str) -> Option<usize> {
        self.lines.iter().position(|line| line.trim_start().starts_with(start))
    }

    pub fn renamed(mut self, old: &str, new: &str) -> Self {
        if old != new {
            if let Some(line) = self.lines.iter_mut().find(|line| line.starts_with("name:")) {
                *line = document::name_line(new);
            }
            if let Some(line) = self.lines.iter_mut().find(|line| line.strip_prefix("# ") == Some(&title(old))) {
                *line = format!("# {}", title(new));
            }
        }
        self
    }

    /// Changes the times in the metadata, the description and the body.
    pub fn retimed(mut self, old: &Timetable, new: &Timetable) -> Self {
        if old.in_words() == new.in_words() || new.is_empty() {
            return self;
        }
        let pattern_line = self.position("habitude-pattern:");
        let schedule_line = self.position("habitude-schedule:").or(self.position("habitude-when:"));
        if let Some((at, (key, value))) = schedule_line.or(pattern_line).zip(times_metadata(new)) {
            let indent = self.lines[at].len() - self.lines[at].trim_start().len();
            let line = format!("{:indent$}habitude-{key}: {}", "", inert::yaml(&value));
            if schedule_line.is_some() { self.lines[at] = line } else { self.lines.insert(at + 1, line) }
        }
        if pattern_line.is_none() {
            return self;
        }
        self.move_headings(&new.starts);
        if let Some(at) = self.position("description:").filter(|_| !old.is_empty()) {
            let [old, new] = [old, new].map(|times| inert::yaml(&format!("({}).", times.in_words())));
            self.lines[at] = self.lines[at].replacen(old.trim_matches('"'), new.trim_matches('"'), 1);
        }
        let bullet = |times| format!("- {}", times_bullet(times));
        if let Some(at) = self.position(&bullet(old)) {
            self.lines[at] = self.lines[at].replacen(&bullet(old), &bullet(new), 1);
        } else if let Some(at) = self.position(&format!("## {WHEN_HEADING}")).filter(|_| old.is_empty()) {
            self.lines.insert((at + 2).min(self.lines.len()), bullet(new));
        }
        self
    }

    /// Where the steps differ by time, has each heading name those of `starts` that will take its steps.
    fn move_headings(&mut self, starts: &[Start]) {
        let section = document::section(&self.lines, steps::HEADING).unwrap_or_default();
        let headings = section.filter_map(|at| Some((at, steps::heading_starts(&self.lines[at])?)));
        let (places, timed): (Vec<usize>, Vec<SkillStep>) =
            headings.map(|(at, starts)| (at, SkillStep { starts, ..SkillStep::new(None, String::new()) })).unzip();
        for (at, own) in places.into_iter().zip(&timed) {
            let takes = |slot: &Start| steps::at(&timed, *slot).is_ok_and(|taken| taken.contains(own));
            let taking = tidied(starts.iter().flat_map(|start| start.by_day()).filter(takes));
            if !taking.is_empty() && taking != own.starts {
                self.lines[at] = steps::heading(&taking);
            }
        }
    }

    /// Takes the steps of the document `source`. The sections that go with them follow, unless the user has made edits.
    pub fn with_steps_of(mut self, source: &str) -> Self {
        let source: Vec<&str> = source.lines().collect();
        for key in STEP_KEYS.map(|key| format!("habitude-{key}:")) {
            let Some(line) = source.iter().map(|line| line.trim_start()).find(|line| line.starts_with(&key)) else {
                continue;
            };
            let own = self.position(&key);
            if let Some(at) = own.or(self.position("habitude-pattern:")) {
                let indent = self.lines[at].len() - self.lines[at].trim_start().len();
                self.lines
                    .splice(if own.is_some() { at..at + 1 } else { at + 1..at + 1 }, [format!("{:indent$}{line}", "")]);
            }
        }
        let headings = if document::is_as_written(self.original) { &STEP_HEADINGS[..] } else { &STEP_HEADINGS[..1] };
        let mut end = self.lines.len();
        for heading in headings {
            let old = document::section(&self.lines, heading).unwrap_or(end..end);
            let mut new: Vec<String> = source[document::section(&source, heading).unwrap_or_default()]
                .iter()
                .map(|line| (*line).into())
                .collect();
            new.extend(new.last().is_some_and(|last| !last.is_empty()).then(String::new));
            end = old.start + new.len();
            self.lines.splice(old, new);
        }
        self
    }

    /// Adds `note` to the list of adjustments, unless it is there.
    pub fn noted(mut self, note: &str) -> Self {
        let bullet = format!("- {note}");
        if !self.lines.contains(&bullet) {
            match self.position(NOTES_HEADING) {
                Some(at) => self.lines.insert((at + 2).min(self.lines.len()), bullet),
                None => self.lines.extend([String::new(), NOTES_HEADING.into(), String::new(), bullet]),
            }
        }
        self
    }

    /// The new document. It counts as habitude's own only if the old one did.
    pub fn finish(self) -> String {
        if self.lines.iter().eq(self.original.lines()) {
            return self.original.into();
        }
        let ending = if self.original.contains("\r\n") { "\r\n" } else { "\n" };
        let revised = self.lines.join(ending) + ending;
        if document::is_as_written(self.original) { document::resealed(&revised) } else { revised }
    }

    /// The lines that go, marked `-`, and those that come, marked `+`.
    pub fn diff(&self) -> String {
        let old: Vec<&str> = self.original.lines().collect();
        let (mut rest, mut diff) = (old.as_slice(), String::new());
        // A revision only replaces and inserts lines, so the next old line either comes again or is gone.
        for (at, line) in self.lines.iter().enumerate() {
            match rest {
                [kept, later @ ..] if kept == line => {
                    rest = later;
                    continue;
                }
                [gone, later @ ..] if !self.lines[at..].iter().any(|line| line == gone) => {
                    diff += &format!("-{gone}\n");
                    rest = later;
                }
                _ => {}
            }
            diff += &format!("+{line}\n");
        }
        diff
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::start::from_cron;

    #[test]
    fn the_users_lines_and_line_endings_stay() {
        let edited = "---\r\nname: lamp\r\nmetadata:\r\n    habitude-schedule: 0 7 * * *\r\n---\r\nDim it first.\r\n";
        let (old, new) = (from_cron("0 7 * * *").unwrap().into(), from_cron("0 7 * * 1-5").unwrap().into());
        let revise = |document| Revision::of(document).retimed(&old, &new).noted("Not at weekends.");
        assert_eq!(
            revise(edited).diff(),
            "-    habitude-schedule: 0 7 * * *\n+    habitude-schedule: \"0 7 * * 1-5\"\n\
             +\n+## Adjustments\n+\n+- Not at weekends.\n"
        );
        let revised = revise(edited).finish();
        assert!(revised.contains("---\r\nDim it first.\r\n"));
        assert_eq!(revise(&revised).finish(), revised);
    }
}
