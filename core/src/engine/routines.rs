//! The scheduled habits and the workflows, which an assistant asks for on every turn.

use alloc::{format, string::String, vec::Vec};

use super::{
    folds::{Mined, ModelUse, Routines},
    habits::Breadth,
};
use crate::{
    Confidence, Error, Moment,
    habit::{Habit, STEP_TITLE_CHARS},
    ledger::Ledger,
    skills::worth,
    store::Store,
};

/// Steps that followed each other in a burst or two are no routine to tell an assistant of.
const ROUTINE_DAYS: u32 = 3;
const ROUTINE_LINES: usize = 5;

impl<S: Store> Mined<'_, S> {
    /// The routines that are shown or decided on, most confident first.
    pub fn routines(&mut self, ledger: &Ledger, now: Moment) -> Result<&[Habit], Error> {
        Ok(&self.current_routines(ledger, now)?.habits)
    }

    /// What the prompt block says of them.
    pub fn routine_lines(&mut self, ledger: &Ledger, now: Moment) -> Result<&[String], Error> {
        let least = self.settings.min_confidence;
        let Routines { habits, lines, .. } = self.current_routines(ledger, now)?;
        Ok(lines.get_or_insert_with(|| lines_of(habits, least)))
    }

    fn current_routines(&mut self, ledger: &Ledger, now: Moment) -> Result<&mut Routines, Error> {
        let quarter_hour = now.quarter_hour();
        let model = if self.vectors.info().costly { self.model } else { ModelUse::Allowed };
        let still_hold = |known: &Routines| {
            known.quarter_hour == quarter_hour
                && known.decisions == ledger.entries
                && (known.model == model || known.model == ModelUse::Allowed)
        };
        let routines = match self.routines.take().filter(still_hold) {
            Some(known) => known,
            None => {
                let habits = self.habits(Breadth::Routines, ledger, now, self.settings.shown_from())?;
                Routines { quarter_hour, decisions: ledger.entries.clone(), model, habits, lines: None }
            }
        };
        Ok(self.routines.insert(routines))
    }
}

/// The firmest routines, in words that stay the same while the routines do.
fn lines_of(habits: &[Habit], least: Confidence) -> Vec<String> {
    let line = |habit: &Habit| match (habit.pattern.when, habit.steps.len()) {
        _ if habit.pattern.confidence < least || !habit.steps.iter().any(|step| step.kind.is_some()) => None,
        _ if worth::is_noise(habit) => None,
        (Some(_), _) if opens_a_timed_workflow(habit, habits, least) => None,
        (Some(_), _) if habit.after.is_some() => {
            Some(format!("{} (after \"{}\")", habit.pattern.description, habit.after.as_ref()?.title(STEP_TITLE_CHARS)))
        }
        (Some(when), _) => Some(format!("{} ({})", habit.pattern.description, when.roughly())),
        (None, 2..) if habit.days >= ROUTINE_DAYS => Some(habit.pattern.description.clone()),
        (None, _) => None,
    };
    let mut lines: Vec<(bool, String)> =
        habits.iter().filter_map(|habit| Some((habit.pattern.when.is_none(), line(habit)?))).collect();
    // A time tells an assistant more than an order does, so those routines get the room and come first.
    lines.sort_by_key(|(is_untimed, _)| *is_untimed);
    lines.truncate(ROUTINE_LINES);
    lines.sort_unstable();
    lines.dedup();
    lines.into_iter().map(|(_, line)| line).collect()
}

/// Whether a workflow that reaches `least` starts with `habit`, in the same window, and so speaks for it.
pub(super) fn opens_a_timed_workflow(habit: &Habit, habits: &[Habit], least: Confidence) -> bool {
    habits.iter().any(|other| {
        other.steps.len() > habit.steps.len()
            && (other.first_step, other.pattern.when) == (habit.first_step, habit.pattern.when)
            && !other.pattern.tasks.is_empty()
            && other.pattern.confidence >= least
    })
}
