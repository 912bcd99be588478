//! What approved skills add to a forecast.

use alloc::{string::String, vec::Vec};

use super::{Expected, Likely, Slot, View, expected};
use crate::{
    Confidence, Moment, Skill, Start, Timing,
    habit::Habit,
    ledger::Ledger,
    mining::{EARLY_MINUTES, Miner, Step},
};

/// The approved skills, with what ties them to habits.
pub(super) struct Skills<'s> {
    pub all: &'s [Skill],
    pub ledger: &'s Ledger,
    pub habits: &'s [Habit],
}

impl Skills<'_> {
    fn of(&self, habit: &Habit) -> Option<&Skill> {
        self.all.iter().find(|skill| skill.pattern.is_some() && skill.pattern == habit.skill_entry)
    }

    /// A slot of `habit` with its skill named; `None` if the skill keeps its own times, or was used.
    pub fn named(&self, habit: &Habit, slot: Slot) -> Option<Slot> {
        let Some(skill) = self.of(habit) else { return Some(slot) };
        if skill.timing == Timing::Scheduled || was_used(skill, slot.opens) {
            return None;
        }
        let middle = slot.opens.plus_minutes(i64::from(slot.schedule.minutes / 2));
        let steps = Some(steps_of(skill, &habit.pattern.tasks, middle)).filter(|steps| !steps.is_empty());
        Some(Slot { skill: Some(skill.name.clone()), steps: steps.unwrap_or(slot.steps), ..slot })
    }

    /// The slots of the scheduled skills that have neither fired nor been done by hand.
    pub fn scheduled_slots(&self, miner: &Miner<'static>, view: View) -> Vec<Slot> {
        let (now, mut slots) = (view.now, Vec::new());
        for skill in self.all {
            let record = self.ledger.approved(&skill.name).and_then(|entry| entry.skill.as_ref());
            let Some(timer) = record.and_then(|record| record.timer.as_ref()) else { continue };
            let habit = self.habits.iter().find(|habit| self.of(habit) == Some(skill));
            let tasks = habit.map_or(&[][..], |habit| &habit.pattern.tasks);
            let was_done = |opens: Moment| match habit.and_then(|habit| habit.first_step) {
                Some(Step::Job(job)) if tasks.len() == 1 => miner.was_done(job, timer.counts_from(opens), now),
                _ => false,
            };
            for (when, opens) in timer.open_slots(now, view.days()) {
                if view.holds(opens, when) && !was_used(skill, opens) && !was_done(opens) {
                    let description = habit.map_or(&skill.name, |habit| &habit.pattern.description).clone();
                    slots.push(Slot {
                        pattern: skill.pattern.clone(),
                        steps: steps_of(skill, tasks, opens),
                        probability: Confidence::new(skill.effectiveness.unwrap_or(1.0)).capped(),
                        skill: Some(skill.name.clone()),
                        scheduled: true,
                        ..Slot::of(when, opens, description)
                    });
                }
            }
        }
        slots
    }

    /// `likely` with the skill that does just that act, if there is one.
    pub fn doing(&self, likely: Likely) -> Likely {
        let mut habits = self.habits.iter().filter(|habit| habit.pattern.tasks == [likely.step.task.as_str()]);
        Likely { skill: habits.find_map(|habit| self.of(habit)).map(|skill| skill.name.clone()), ..likely }
    }
}

/// What `skill` would run at `time`; `tasks` are the ids of its jobs.
fn steps_of(skill: &Skill, tasks: &[String], time: Moment) -> Vec<Expected> {
    let steps = skill.steps_at(Start::of(time)).unwrap_or_default().into_iter().enumerate();
    steps.map(|(place, step)| expected(tasks.get(place).cloned().unwrap_or_default(), step)).collect()
}

fn was_used(skill: &Skill, opens: Moment) -> bool {
    // A scheduled skill's earlier slot may be less than an hour before this one.
    let early = if skill.timing == Timing::Scheduled { 0 } else { EARLY_MINUTES };
    skill.last_used.is_some_and(|used| used.instant >= opens.instant.plus_minutes(-early))
}
