//! The block for a system prompt: what goes in, and what gives way when it doesn't all fit.

use alloc::{string::String, vec::Vec};
use core::cmp::Reverse;

use super::{
    block::{self, Section, TITLE},
    detection::Nature,
    lesson::Lesson,
    lessons::Lessons,
    signature::Relation,
};
use crate::{Confidence, EventKey, Status, Timestamp, pattern::Judge};

const RECENT_CORRECTIONS: usize = 5;

/// What has been learned, ready for a system prompt. It stays the same while what is known stays the same.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LearnedContext {
    /// The preferences in [`text`](Self::text), one bullet a line.
    pub preferences: String,
    /// What works and what doesn't, approved pitfalls included, one bullet a line.
    pub patterns: String,
    /// The last five corrections, one bullet a line.
    pub recent_corrections: String,
    /// The whole block, within its budget. It is empty when nothing is known.
    pub text: String,
}

impl LearnedContext {
    /// The budget to use without a better one: about 500 tokens.
    pub const DEFAULT_BUDGET: usize = 2048;

    /// `base_prompt` with the block after it. A block that it already holds is replaced.
    pub fn inject(&self, base_prompt: &str) -> String {
        if !base_prompt.contains(TITLE) {
            return [base_prompt, if base_prompt.is_empty() || self.text.is_empty() { "" } else { "\n\n" }, &self.text]
                .concat();
        }
        self.inject(block::without_block(base_prompt).trim_end())
    }
}

/// Chooses the lines of a block. Lines are offered in order of priority, and taken while they fit.
pub(crate) struct ContextBuilder {
    room: usize,
    /// Each with its section and its place in it.
    lines: Vec<(Section, usize, String)>,
}

impl ContextBuilder {
    pub fn new(budget: usize) -> Self {
        Self { room: budget.saturating_sub(TITLE.len()), lines: Vec::new() }
    }

    /// Offers the last corrections, then the preferences and the feedback, the strongest first.
    pub fn lessons(
        &mut self,
        lessons: &Lessons,
        project: Option<&str>,
        now: Timestamp,
        min_confidence: Confidence,
        judge: Judge,
    ) {
        let is_believed = |lesson: &Lesson| {
            let mut pattern = lesson.outline(now, min_confidence);
            judge(&mut pattern);
            pattern.status == Status::Confirmed
                || pattern.status != Status::Denied && pattern.confidence >= min_confidence
        };
        let in_force = lessons.current(now).filter(|lesson| !lesson.superseded && lesson.scope.covers(project));
        // Lines are printed in the order they were learned, so a change of rank alone changes no byte.
        let mut ranked: Vec<(usize, &Lesson)> = in_force.enumerate().collect();
        let overriding: Vec<&Lesson> = (ranked.iter().map(|(_, lesson)| *lesson))
            .filter(|lesson| lesson.scope.depth() > 0 || lesson.nature == Nature::Feedback)
            .collect();
        let holds = |lesson: &Lesson| {
            is_believed(lesson) && !overriding.iter().any(|other| overrides(other, lesson) && is_believed(other))
        };
        ranked.sort_by_cached_key(|(_, lesson)| priority(lesson));
        let mut corrections = 0;
        // Most lessons are never judged: the room is gone before their turn.
        for (place, lesson) in ranked {
            let section = section_of(lesson);
            if section != Section::Corrections {
                if self.may_fit(&lesson.statement) && holds(lesson) {
                    self.offer(section, place, &lesson.statement);
                }
            } else if corrections < RECENT_CORRECTIONS && holds(lesson) {
                corrections += 1;
                self.offer(section, place, &lesson.statement);
            }
        }
    }

    /// The person approved these, so they are offered first. They are printed after the feedback.
    pub fn pitfalls(&mut self, lines: &[String]) {
        let places = usize::MAX - lines.len()..;
        lines.iter().zip(places).for_each(|(line, place)| self.offer(Section::WhatWorks, place, line));
    }

    pub fn profile(&mut self, summary: &str) {
        self.offer(Section::Profile, 0, summary);
    }

    pub fn routines(&mut self, lines: &[String]) {
        lines.iter().enumerate().for_each(|(place, line)| self.offer(Section::Routines, place, line));
    }

    fn may_fit(&self, statement: &str) -> bool {
        !statement.is_empty() && "\n- ".len() + statement.len() <= self.room
    }

    fn offer(&mut self, section: Section, place: usize, statement: &str) {
        if !self.may_fit(statement) {
            return;
        }
        let bullet = block::bullet(statement);
        let is_first = self.lines.iter().all(|(taken, ..)| *taken != section);
        let heading = if is_first { "\n\n".len() + section.heading().len() } else { 0 };
        if let Some(room) = self.room.checked_sub(heading + "\n".len() + bullet.len()) {
            self.room = room;
            self.lines.push((section, place, bullet));
        }
    }

    pub fn finish(mut self) -> LearnedContext {
        self.lines.sort_unstable_by_key(|(section, place, _)| (*section, *place));
        let mut context = LearnedContext::default();
        for lines in self.lines.chunk_by(|a, b| a.0 == b.0) {
            let section = lines[0].0;
            let bullets = lines.iter().map(|(.., bullet)| bullet.as_str()).collect::<Vec<_>>().join("\n");
            context.text.extend([
                if context.text.is_empty() { TITLE } else { "" },
                "\n\n",
                section.heading(),
                "\n",
                &bullets,
            ]);
            match section {
                Section::Preferences => context.preferences = bullets,
                Section::WhatWorks => context.patterns = bullets,
                Section::Corrections => context.recent_corrections = bullets,
                Section::Profile | Section::Routines => {}
            }
        }
        context
    }
}

fn section_of(lesson: &Lesson) -> Section {
    match lesson.nature {
        Nature::Wish => Section::Preferences,
        Nature::Feedback => Section::WhatWorks,
        Nature::Fact | Nature::Passing => Section::Corrections,
    }
}

/// Corrections come first, the latest leading; then each other section, the strongest leading.
fn priority(lesson: &Lesson) -> (Option<Section>, Reverse<(EventKey, u32)>) {
    match section_of(lesson) {
        Section::Corrections => (None, Reverse((lesson.sources[1], 0))),
        // A rank is never negative, so its bits sort as it does.
        section => (Some(section), Reverse((EventKey::default(), lesson.rank().to_bits()))),
    }
}

/// Of two lessons on one matter, the one with the narrower scope is shown, or else the later.
fn overrides(winner: &Lesson, loser: &Lesson) -> bool {
    (winner.scope.depth(), winner.sources[1]) > (loser.scope.depth(), loser.sources[1])
        && winner.nature.rivals(loser.nature)
        && winner.signature.relation(&loser.signature) != Relation::Unrelated
}
