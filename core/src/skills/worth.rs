//! Which habits are worth a skill, and why the others are held back.

use alloc::{format, string::String, vec::Vec};
use core::cmp::Reverse;

use super::risk::Risk;
use crate::{
    Confidence, Settings, Status, conversation,
    deeds::{Request, programs},
    habit::{Habit, Step},
    ledger::{Ledger, Stage},
    mining::{ActKind, When},
    occurrences, privacy,
};

/// Rules have places of their own. One is a line, and quick to answer.
pub(crate) const MOST_WAITING_RULES: usize = 16;
/// How much a dismissed habit's confidence must rise before it is proposed again.
const STRENGTHENING: f32 = 0.15;
/// A lone command shorter than this is as quick to type as a skill's name.
const LONG_COMMAND_CHARS: usize = 24;

/// Why a habit is not proposed.
pub(crate) enum Hold {
    Denied,
    Approved,
    Retired,
    Covered { by: String },
    Dismissed { needed: f32 },
    NoJob,
    WithinWorkflow,
    Typo,
    Topic,
    CutShort,
    LacksSecret,
    Fails,
    SavesNothing,
    FewSamples { has: u32, needed: u32 },
    Unsure { has: Confidence, needed: Confidence },
    AutoProposeOff,
}

impl Hold {
    /// Whether it holds back a habit that the person would expect a skill for.
    pub fn needs_explaining(&self) -> bool {
        use Hold::{AutoProposeOff, Fails, FewSamples, LacksSecret, Unsure};
        matches!(self, FewSamples { .. } | Unsure { .. } | AutoProposeOff | Fails | LacksSecret)
    }

    pub fn sentence(&self) -> String {
        match self {
            Self::Denied => "You denied it; it stays away until you confirm it.".into(),
            Self::Approved => "Its skill is approved.".into(),
            Self::Retired => "You retired its skill; another is proposed only if you ask.".into(),
            Self::Covered { by } => format!("It is not proposed: {by} covers it."),
            Self::Dismissed { needed } if *needed > Confidence::CAP.get() => {
                "You dismissed its skill; it comes back only if you ask for it.".into()
            }
            Self::Dismissed { needed } => {
                format!("You dismissed its skill; it may return at a confidence of {needed:.2}.")
            }
            Self::NoJob => "It is not proposed: no single job fills this time.".into(),
            Self::WithinWorkflow => "It is not proposed alone: it is mostly a step of a workflow.".into(),
            Self::Typo => "It is not proposed: one of its commands is a typo.".into(),
            Self::Topic => {
                "It is not proposed as it is: skills come of what the agent usually does for a request.".into()
            }
            Self::CutShort => "It is not proposed: one of its commands was too long to be stored whole.".into(),
            Self::LacksSecret => "It is not proposed: it needs a secret, and those are never stored.".into(),
            Self::Fails => "It is not proposed: it mostly fails.".into(),
            Self::SavesNothing => "It is not proposed: a skill would save no effort.".into(),
            Self::FewSamples { has, needed } => format!("It was seen {has} times, and a proposal needs {needed}."),
            Self::Unsure { has, needed } => {
                format!("Its confidence is {has}, and a proposal needs {needed}: that takes more days of steady use.")
            }
            Self::AutoProposeOff => "It is ready, but `auto_propose` is off; it is proposed if you ask.".into(),
        }
    }
}

/// What keeps `habit` from being proposed, if anything does.
pub(crate) fn hold(habit: &Habit, ledger: &Ledger, settings: &Settings) -> Option<Hold> {
    let pattern = &habit.pattern;
    let skill = habit.skill_entry.as_deref().and_then(|id| ledger.get(id)?.skill.as_ref());
    Some(match skill {
        _ if pattern.status == Status::Denied => Hold::Denied,
        Some(skill) if skill.stage == Stage::Approved => Hold::Approved,
        Some(skill) if skill.stage == Stage::Retired => Hold::Retired,
        Some(skill)
            if skill.stage == Stage::Dismissed && pattern.confidence.get() < skill.confidence.get() + STRENGTHENING =>
        {
            Hold::Dismissed { needed: skill.confidence.get() + STRENGTHENING }
        }
        _ if habit.covered_by.is_some() => Hold::Covered { by: habit.covered_by.clone()? },
        _ if !habit.has_job() => Hold::NoJob,
        _ if habit.within_workflow => Hold::WithinWorkflow,
        _ if habit.mistyped.is_some() => Hold::Typo,
        _ if is_topic(habit) => Hold::Topic,
        _ if habit.commands().iter().any(|line| privacy::is_cut(line)) => Hold::CutShort,
        _ if lacks_secret(habit) => Hold::LacksSecret,
        _ if habit.fails => Hold::Fails,
        _ if !saves_effort(habit) => Hold::SavesNothing,
        _ if pattern.samples < settings.min_samples && !habit.is_rule() => {
            Hold::FewSamples { has: pattern.samples, needed: settings.min_samples }
        }
        _ if pattern.confidence < settings.min_confidence => {
            Hold::Unsure { has: pattern.confidence, needed: settings.min_confidence }
        }
        _ if !settings.auto_propose => Hold::AutoProposeOff,
        _ => return None,
    })
}

/// Why `habit` is or isn't proposed, in a sentence.
pub(crate) fn standing(habit: &Habit, ledger: &Ledger, settings: &Settings) -> String {
    let skill = habit.skill_entry.as_deref().and_then(|id| ledger.get(id)?.skill.as_ref());
    match (skill, hold(habit, ledger, settings)) {
        (_, Some(Hold::Denied)) => Hold::Denied.sentence(),
        (Some(skill), _) if skill.stage == Stage::Proposed => {
            format!("It is proposed as {}, and awaits review.", skill.name)
        }
        (Some(skill), Some(Hold::Approved)) => format!("Its skill {} is approved.", skill.name),
        (_, Some(hold)) => hold.sentence(),
        (_, None) if habit.is_rule() => {
            format!("It is ready: learning proposes it once fewer than {MOST_WAITING_RULES} rules wait.")
        }
        (_, None) => {
            format!("It is ready: learning proposes it once fewer than {} proposals wait.", settings.max_proposals)
        }
    }
}

/// Marks the jobs that are only the reviewing for which an evaluator is ready or decided on.
pub(crate) fn defer_to_evaluators(habits: &mut [Habit], settings: &Settings) {
    let is_ready = |habit: &&Habit| {
        habit.pattern.confidence >= settings.min_confidence || habit.pattern.status != Status::Detected
    };
    let rubrics: Vec<_> = habits.iter().filter(is_ready).filter_map(|habit| habit.rubric.clone()).collect();
    for habit in habits.iter_mut().filter(|habit| habit.rubric.is_none() && habit.has_job() && !has_deeds(habit)) {
        let rubric = rubrics.iter().find(|rubric| habit.steps.iter().all(|step| rubric.speaks_for(step)));
        habit.covered_by = rubric.map(|rubric| format!("the evaluator for each {}", rubric.subject));
    }
}

/// One habit for each skill, those that would save the most first and risky ones last. Of a job's windows, the most
/// confident stands for all.
pub(crate) fn best_first<'h>(habits: &'h [Habit], settings: &Settings) -> Vec<&'h Habit> {
    let mut best: Vec<&Habit> = Vec::new();
    for habit in habits {
        if best.iter().all(|kept| {
            let is_same_job = kept.first_step.is_some()
                && (kept.first_step, &kept.pattern.tasks) == (habit.first_step, &habit.pattern.tasks)
                && kept.pattern.tasks.len() == habit.steps.len();
            let shares_a_skill = |habit: &Habit| habit.pattern.when.is_none_or(When::is_by_weekday);
            let is_same = (is_same_job || kept.steps == habit.steps)
                && shares_a_skill(kept)
                && shares_a_skill(habit)
                && kept.pitfall.is_none()
                && !kept.is_rule()
                && !habit.is_rule()
                && kept.pattern.project == habit.pattern.project;
            !is_same && (kept.skill_entry.is_none() || kept.skill_entry != habit.skill_entry)
        }) {
            best.push(habit);
        }
    }
    let is_risky =
        |habit: &Habit| Risk::of(&habit.skill_steps(), &habit.commands(), &settings.risky).reason().is_some();
    // A saving is never negative, so its bits sort as it does.
    best.sort_by_cached_key(|habit| (is_risky(habit), Reverse(saving(habit).to_bits())));
    best
}

/// `confidence² · ln(1 + samples) · √steps`, doubled when it can run unasked.
fn saving(habit: &Habit) -> f32 {
    let unasked = if habit.windows.is_empty() { 1.0 } else { 2.0 };
    let confidence = habit.pattern.confidence.get();
    confidence
        * confidence
        * libm::log1pf(habit.pattern.samples as f32)
        * libm::sqrtf(
            habit.procedure.as_ref().map_or(habit.steps.len().max(1), |procedure| procedure.steps.len()) as f32
        )
        * unasked
}

fn lacks_secret(habit: &Habit) -> bool {
    let timed = habit.steps_by_time.iter().flat_map(|(_, steps)| steps);
    habit.procedure.is_none() && habit.steps.iter().chain(timed).any(Step::lacks_secret)
}

/// Whether a skill for it could do what it promises.
pub(crate) fn can_work(habit: &Habit) -> bool {
    !habit.fails && !lacks_secret(habit)
}

fn has_deeds(habit: &Habit) -> bool {
    habit.procedure.is_some() || habit.pitfall.is_some() || habit.is_rule()
}

/// Whether none of its steps does any work.
pub(crate) fn is_trivial(habit: &Habit) -> bool {
    !has_deeds(habit) && !habit.steps.iter().any(does_work)
}

/// Whether it is only something that keeps being talked of: the agent's deeds are known, and it has no steps or time.
pub(crate) fn is_topic(habit: &Habit) -> bool {
    habit.has_known_deeds
        && !has_deeds(habit)
        && habit.windows.is_empty()
        && habit.steps.iter().all(|step| step.action.is_none())
}

/// Whether an assistant is better off not hearing of it.
pub(crate) fn is_noise(habit: &Habit) -> bool {
    is_trivial(habit) || is_topic(habit) || habit.mistyped.is_some()
}

pub(crate) fn saves_effort(habit: &Habit) -> bool {
    match habit.steps.as_slice() {
        _ if has_deeds(habit) || habit.rubric.is_some() => true,
        [step] if !does_work(step) => false,
        [step] if habit.windows.is_empty() => match step.kind {
            Some(ActKind::Command) => step.settled && step.wording().chars().count() >= LONG_COMMAND_CHARS,
            // Pressing a switch is no harder than calling a skill.
            Some(ActKind::Integration) => false,
            _ => !conversation::is_trivia(step.wording()) && (step.action.is_some() || is_substantial(step.wording())),
        },
        [_] => true,
        steps => steps.iter().filter(|step| does_work(step)).count() >= 2,
    }
}

pub(crate) fn does_work(step: &Step) -> bool {
    match step.kind {
        Some(ActKind::Command) => programs::does_work(step.wording()),
        // "Good night" is small talk only as long as it switches nothing off.
        Some(ActKind::Request) => {
            (step.action.is_some() || !conversation::is_small_talk(step.wording())) && !is_bare(step.wording())
        }
        _ => true,
    }
}

/// Whether a request names nothing to act on, as "stop" and "ok, let's go" don't.
fn is_bare(request: &str) -> bool {
    match Request::of(request).terms.as_slice() {
        [] => true,
        [only] => only.has_opposite() && occurrences::numbers(request).next().is_none(),
        _ => false,
    }
}

/// Whether a request says more than a button would: "next song" and "volume up" don't.
fn is_substantial(request: &str) -> bool {
    match Request::of(request).terms.as_slice() {
        [] | [_] => false,
        [first, second] => !first.has_opposite() && !second.has_opposite(),
        _ => true,
    }
}
