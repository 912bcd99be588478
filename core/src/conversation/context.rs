//! The block for a system prompt: what goes in, and what gives way when it doesn't all fit.

use alloc::{string::String, vec::Vec};
use core::{cmp::Reverse, ops::Range};

use super::{
    block::{self, Section, TITLE},
    detection::Nature,
    lesson::Lesson,
    lessons::Lessons,
    signature::Relation,
    verdicts::Verdicts,
};
use crate::{Confidence, Error, EventKey, PatternKind, Timestamp, ledger::Verdict};

const RECENT_CORRECTIONS: usize = 5;
/// The cosine from which a line bears on a request.
const RELEVANT: f32 = 0.2;

/// What has been learned, ready for a system prompt. It stays the same while what is known stays the same.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LearnedContext {
    /// The preferences and approved rules in [`text`](Self::text), one bullet a line.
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

/// Collects the lines of a block, and takes them in order of priority while they fit.
#[derive(Default)]
pub(crate) struct ContextBuilder {
    lines: Vec<Line>,
    /// Their statements, one after another: there are hundreds, and few fit.
    statements: String,
}

struct Line {
    section: Section,
    /// Its place in its section. Lines are printed by it, so a change of priority alone changes no byte.
    place: usize,
    statement: Range<usize>,
    tier: Tier,
    /// How far it bears on the request, if there is one.
    relevance: f32,
}

/// Within a tier, lines have the priority of the order in which they were added.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Need,
    Approved,
    Learned,
}

impl ContextBuilder {
    /// Adds the last corrections, then the preferences and the feedback, the strongest first.
    pub fn lessons(
        &mut self,
        lessons: &Lessons,
        project: Option<&str>,
        now: Timestamp,
        min_confidence: Confidence,
        verdicts: &Verdicts,
    ) {
        let is_believed = |lesson: &&Lesson| match verdicts.of(lesson) {
            Some(verdict) => verdict == Verdict::Confirmed,
            None => lesson.belief(now, min_confidence).capped() >= min_confidence,
        };
        let in_force = lessons.current(now).filter(|lesson| !lesson.superseded && lesson.scope.covers(project));
        let mut ranked: Vec<(usize, &Lesson)> = in_force.filter(is_believed).enumerate().collect();
        let overriding: Vec<&Lesson> = (ranked.iter().map(|(_, lesson)| *lesson))
            .filter(|lesson| lesson.scope.depth() > 0 || lesson.nature == Nature::Feedback)
            .collect();
        ranked.retain(|(_, lesson)| !overriding.iter().any(|other| overrides(other, lesson)));
        ranked.sort_by_cached_key(|(_, lesson)| priority(lesson));
        let mut corrections = 0;
        for (place, lesson) in ranked {
            let section = section_of(lesson);
            corrections += usize::from(section == Section::Corrections);
            if section != Section::Corrections || corrections <= RECENT_CORRECTIONS {
                self.add(section, place, &lesson.statement, if lesson.is_need { Tier::Need } else { Tier::Learned });
            }
        }
        for entry in verdicts.orphans(&lessons.lessons) {
            let is_wish = entry.subject.kind == PatternKind::Preference;
            self.approved(
                if is_wish { Section::Preferences } else { Section::Corrections },
                &entry.subject.description,
                false,
            );
        }
    }

    /// A preference that the person wrote, or a rule that they approved.
    pub fn rule(&mut self, line: &str, is_need: bool) {
        self.approved(Section::Preferences, line, is_need);
    }

    pub fn pitfalls(&mut self, lines: &[String]) {
        lines.iter().for_each(|line| self.approved(Section::WhatWorks, line, false));
    }

    pub fn profile(&mut self, summary: &str) {
        self.add(Section::Profile, 0, summary, Tier::Learned);
    }

    pub fn routines(&mut self, lines: &[String]) {
        lines.iter().enumerate().for_each(|(place, line)| self.add(Section::Routines, place, line, Tier::Learned));
    }

    /// These are printed last in their section, and stand for a learned line with the same words.
    fn approved(&mut self, section: Section, line: &str, is_need: bool) {
        self.lines.retain(|known| self.statements[known.statement.clone()] != *line);
        self.add(section, usize::MAX / 2 + self.lines.len(), line, if is_need { Tier::Need } else { Tier::Approved });
    }

    fn add(&mut self, section: Section, place: usize, statement: &str, tier: Tier) {
        if !statement.is_empty() {
            let start = self.statements.len();
            self.statements.push_str(statement);
            self.lines.push(Line { section, place, statement: start..self.statements.len(), tier, relevance: 0.0 });
        }
    }

    /// Puts first the lines that are like a request by `cosine`. Needs bear on any request `for_a_meal`.
    pub fn favour(
        &mut self,
        for_a_meal: bool,
        mut cosine: impl FnMut(&str) -> Result<f32, Error>,
    ) -> Result<(), Error> {
        for line in &mut self.lines {
            let statement = &self.statements[line.statement.clone()];
            let relevance = if for_a_meal && line.tier == Tier::Need { 1.0 } else { cosine(statement)? };
            line.relevance = if relevance >= RELEVANT { relevance } else { 0.0 };
        }
        Ok(())
    }

    /// The block, in at most `budget` bytes.
    pub fn finish(mut self, budget: usize) -> LearnedContext {
        // A relevance is never negative, so its bits sort as it does.
        self.lines.sort_by_key(|line| (Reverse(line.relevance.to_bits()), line.tier));
        let (mut room, mut taken) = (budget.saturating_sub(TITLE.len()), Vec::<(Line, String)>::new());
        for line in self.lines {
            if "\n- ".len() + line.statement.len() > room {
                continue;
            }
            let bullet = block::bullet(&self.statements[line.statement.clone()]);
            let is_first = taken.iter().all(|(other, _)| other.section != line.section);
            let heading = if is_first { "\n\n".len() + line.section.heading().len() } else { 0 };
            if let Some(left) = room.checked_sub(heading + "\n".len() + bullet.len()) {
                room = left;
                taken.push((line, bullet));
            }
        }
        taken.sort_by_key(|(line, _)| (line.section, Reverse(line.relevance.to_bits()), line.place));
        let mut context = LearnedContext::default();
        for lines in taken.chunk_by(|(a, _), (b, _)| a.section == b.section) {
            let section = lines[0].0.section;
            let bullets = lines.iter().map(|(_, bullet)| bullet.as_str()).collect::<Vec<_>>().join("\n");
            let title = if context.text.is_empty() { TITLE } else { "" };
            context.text.extend([title, "\n\n", section.heading(), "\n", &bullets]);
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
