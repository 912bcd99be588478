//! What a skill can do that needs a consent of its own.

mod commands;
mod words;

use alloc::{format, string::String, vec::Vec};

use super::SkillStep;
use crate::{EventKind, text};

/// A sort of harm. Its number is stored with a consent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Harm {
    Lock = 0,
    Alarm = 1,
    Garage = 2,
    Valve = 3,
    Oven = 4,
    Payment = 5,
    Message = 6,
    Destruction = 7,
    /// The settings name it.
    Listed = 8,
}

/// A harm, and what follows "It" to say so.
type Danger = (Harm, &'static str);

/// Sorts of harm, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Harms(pub u16);

impl Harms {
    /// What the settings list can grow under a schedule, which must keep running.
    pub const LISTED: Self = Self(1 << Harm::Listed as u16);

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}

/// All that a skill risks.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Risk {
    pub harms: Harms,
    clauses: Vec<String>,
}

impl Risk {
    /// The risk of `steps` and of the command `lines`. `listed` are further words that mark one.
    pub fn of(steps: &[SkillStep], lines: &[String], listed: &[String]) -> Self {
        let (typed, asked): (Vec<_>, Vec<_>) = steps.iter().partition(|step| step.kind == Some(EventKind::Command));
        let lines = lines.iter().chain(typed.iter().map(|step| &step.wording));
        let calls = steps.iter().filter_map(SkillStep::known_call);
        let mut dangers: Vec<Danger> = lines.clone().flat_map(|line| commands::dangers(line)).collect();
        dangers.extend(calls.clone().flat_map(words::in_call));
        for step in &asked {
            dangers.extend(words::in_request(&step.wording, step.kind == Some(EventKind::Integration)));
        }
        let mut risk = Self::default();
        dangers.into_iter().for_each(|(harm, clause)| risk.add(harm, clause.into()));
        let texts = lines.map(String::as_str).chain(calls).chain(asked.iter().map(|step| &*step.wording));
        let texts: Vec<String> = texts.filter(|_| !listed.is_empty()).map(str::to_lowercase).collect();
        for word in listed.iter().map(|word| word.trim()).filter(|word| !word.is_empty()) {
            if texts.iter().any(|text| text.contains(&word.to_lowercase())) {
                risk.add(Harm::Listed, format!("involves \"{}\", which you list as risky", text::excerpt(word, 60)));
            }
        }
        risk
    }

    fn add(&mut self, harm: Harm, clause: String) {
        let harm = Harms(1 << harm as u16);
        if !self.harms.covers(harm) {
            self.harms = self.harms.with(harm);
            self.clauses.push(clause);
        }
    }

    /// In a sentence, if there is any.
    pub fn reason(&self) -> Option<String> {
        (!self.clauses.is_empty()).then(|| format!("It {}.", self.clauses.join(", and it ")))
    }
}
