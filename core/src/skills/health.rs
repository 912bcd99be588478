//! How often skills are used and how well that goes: a bounded fold of the log.

use alloc::{collections::VecDeque, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{Actor, Event, EventKind, Moment, Outcome, text};

const MOST_SKILLS: usize = 128;
const MOST_CATEGORIES: usize = 32;
const MOST_SKILLS_PER_EVENT: usize = 8;
/// Two months of a skill that runs twice a day.
const RECENT_USES: usize = 128;
/// A mean follows about this many of the latest scores.
const MEAN_SPAN: u32 = 20;

/// Each table is in order of last use, and drops its first row when full.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Health {
    skills: Vec<(u64, Usage)>,
    categories: Vec<(u64, Scores)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub uses: u32,
    pub scores: Scores,
    /// The latest dated uses, oldest first.
    pub recent: VecDeque<Use>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Use {
    pub time: Moment,
    /// Whether it scored under a half, if it has a score.
    pub failed: Option<bool>,
    pub by_person: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Scores {
    pub count: u32,
    mean: f32,
}

impl Scores {
    /// `mean += (score - mean) / min(count, 20)`: the plain mean at first, then one that forgets.
    fn add(&mut self, score: f32) {
        self.count = self.count.saturating_add(1);
        self.mean += (score - self.mean) / self.count.min(MEAN_SPAN) as f32;
    }

    pub fn mean(self) -> Option<f32> {
        (self.count > 0).then_some(self.mean)
    }
}

impl Health {
    pub fn observe(&mut self, event: &Event) {
        let is_use = event.kind == EventKind::SkillUse;
        let score = event.score.or(match event.outcome {
            Some(Outcome::Completed) => Some(1.0),
            Some(Outcome::Failed) => Some(0.0),
            _ => None,
        });
        for name in used_skills(event) {
            let usage = touch(&mut self.skills, name, MOST_SKILLS);
            usage.uses = usage.uses.saturating_add(1);
            score.into_iter().for_each(|score| usage.scores.add(score));
            if let Some(time) = event.trusted_time() {
                if usage.recent.len() == RECENT_USES {
                    usage.recent.pop_front();
                }
                let failed = score.map(|score| score < 0.5);
                usage.recent.push_back(Use { time, failed, by_person: event.actor == Actor::Human });
            }
        }
        if let (Some(category), Some(score)) = (&event.category, if is_use { score } else { event.score }) {
            touch(&mut self.categories, category, MOST_CATEGORIES).add(score);
        }
    }

    pub fn usage(&self, skill: &str) -> Option<&Usage> {
        find(&self.skills, skill)
    }

    pub fn category(&self, category: &str) -> Option<Scores> {
        find(&self.categories, category).copied()
    }
}

/// The names of the skills that `event` is a use of.
pub(crate) fn used_skills(event: &Event) -> impl Iterator<Item = &str> {
    // OpenKoi describes a use as "NAME executed".
    let is_described = event.kind == EventKind::SkillUse && event.skills_used.is_empty();
    let described = event.description.split_whitespace().next().filter(|_| is_described);
    event.skills_used.iter().map(|name| &**name).chain(described).take(MOST_SKILLS_PER_EVENT)
}

fn find<'t, T>(table: &'t [(u64, T)], name: &str) -> Option<&'t T> {
    let wanted = text::hash_caseless(name);
    table.iter().find(|(hash, _)| *hash == wanted).map(|(_, row)| row)
}

/// The row of `name`, which becomes the last.
fn touch<'t, T: Default>(table: &'t mut Vec<(u64, T)>, name: &str, capacity: usize) -> &'t mut T {
    let wanted = text::hash_caseless(name);
    let row = table.iter().position(|(hash, _)| *hash == wanted).map(|at| table.remove(at));
    if table.len() == capacity {
        table.remove(0);
    }
    let last = table.len();
    table.push(row.unwrap_or_else(|| (wanted, T::default())));
    &mut table[last].1
}

#[cfg(test)]
mod tests {
    use std::format;

    use super::*;
    use crate::{Timestamp, UtcOffset};

    #[test]
    fn a_skill_in_use_outlives_a_flood_of_others() {
        let mut health = Health::default();
        let now = Moment::new(Timestamp::from_millis(1_771_198_200_000), UtcOffset::UTC);
        for round in 0..1000 {
            health.observe(&Event::new(EventKind::SkillUse, format!("other-{round} executed")).at(now));
            health.observe(&Event { score: Some(0.25), ..Event::new(EventKind::SkillUse, "Lamp executed").at(now) });
        }
        let lamp = health.usage("lamp").unwrap();
        assert_eq!((lamp.uses, lamp.scores.mean(), lamp.recent.len()), (1000, Some(0.25), RECENT_USES));
        assert_eq!(health.skills.len(), MOST_SKILLS);
    }
}
