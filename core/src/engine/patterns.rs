//! Listing patterns of every kind, explaining one, and the user's verdicts on them.

use alloc::{format, string::String, vec::Vec};

use super::{Engine, folds::ModelUse};
use crate::{
    Confidence, Error, Moment, Pattern, Settings, Status,
    habit::Habit,
    ledger::{Entry, Ledger, Subject, Verdict},
    skills::worth,
    store::Store,
    text,
};

const SHOWN_SAMPLES: u32 = 3;

/// A pattern with all that stands behind it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The pattern itself.
    pub pattern: Pattern,
    /// For a habit, its recent occurrences by weekday (Monday first) and local hour.
    pub heat_map: Option<[[u16; 24]; 7]>,
    /// Why it is or isn't proposed as a skill, in a sentence.
    pub standing: String,
}

/// Every pattern as of one moment, with the decisions applied.
pub(super) struct Survey {
    pub ledger: Ledger,
    pub habits: Vec<Habit>,
    /// Behaviors, insights, preferences, corrections and feedback.
    keyed: Vec<Pattern>,
}

impl Survey {
    /// The patterns that are strong enough to show: most confident first, and trivial habits last.
    pub fn shown(&self, settings: &Settings) -> Vec<Pattern> {
        // A step of a workflow is listed only for a schedule or a decision of its own.
        let speaks_for_itself = |habit: &&Habit| {
            !habit.within_workflow || habit.pattern.schedule.is_some() || habit.pattern.status != Status::Detected
        };
        let patterns = self.habits.iter().filter(speaks_for_itself).map(|habit| &habit.pattern).chain(&self.keyed);
        let mut shown = sorted(patterns.filter(|pattern| is_shown(pattern, settings)).cloned().collect());
        // `ls` and `cd` are the surest habits of all, and the least worth reading about.
        shown.sort_by_cached_key(|pattern| self.habit(&pattern.id).is_some_and(worth::is_trivial));
        shown
    }

    /// Every pattern whose id starts with `start`, most confident first.
    fn starting_with(&self, start: &str) -> Vec<Pattern> {
        let found = self.habits.iter().map(|habit| &habit.pattern).chain(&self.keyed);
        let mut patterns: Vec<Pattern> = found.filter(|pattern| pattern.id.starts_with(start)).cloned().collect();
        let unseen = self
            .ledger
            .entries
            .iter()
            .filter(|entry| entry.id.starts_with(start))
            .filter(|entry| entry.has_pattern() && patterns.iter().all(|pattern| pattern.id != entry.id));
        patterns.extend(unseen.map(Entry::remembered).collect::<Vec<_>>());
        sorted(patterns)
    }

    /// The pattern whose id is `id`, or the only one whose id starts with it.
    pub fn find(&self, id: &str) -> Result<Pattern, Error> {
        let wanted = id.trim().to_ascii_lowercase();
        let mut matches = self.starting_with(&wanted).into_iter().filter(|_| !wanted.is_empty());
        let id = text::excerpt(id, 40);
        match (matches.next(), matches.next()) {
            (Some(pattern), None) => Ok(pattern),
            (Some(_), Some(_)) => {
                Err(Error::Invalid(format!("several patterns have an id that starts with \"{id}\"; give more of it")))
            }
            (None, _) => {
                Err(Error::NotFound(format!("no pattern has the id \"{id}\"; `habitude patterns --all` lists them")))
            }
        }
    }

    pub fn habit(&self, id: &str) -> Option<&Habit> {
        self.habits.iter().find(|habit| habit.pattern.id == id)
    }

    /// The most confident habit whose skill `entry` holds.
    pub fn habit_of(&self, entry: &Entry) -> Option<&Habit> {
        self.habits.iter().find(|habit| habit.skill_entry.as_ref() == Some(&entry.id))
    }
}

/// The confidence from which a pattern is shown, and below which its proposal is withdrawn.
pub(super) fn shown_from(settings: &Settings) -> Confidence {
    Confidence::new(Confidence::SHOWN.get().min(settings.min_confidence.get()))
}

fn is_shown(pattern: &Pattern, settings: &Settings) -> bool {
    pattern.status != Status::Denied
        && pattern.confidence >= shown_from(settings)
        && (pattern.kind.is_taught() || pattern.samples >= SHOWN_SAMPLES || pattern.status == Status::Confirmed)
}

fn sorted(mut patterns: Vec<Pattern>) -> Vec<Pattern> {
    patterns.sort_by(Pattern::strongest_first);
    patterns
}

impl<S: Store> Engine<S> {
    /// The patterns that chance doesn't explain: most confident first, and trivial habits such as `ls` last.
    pub fn patterns(&mut self, now: Moment) -> Result<Vec<Pattern>, Error> {
        self.call(|engine| Ok(engine.survey(now, shown_from(&engine.settings))?.shown(&engine.settings)))
    }

    /// [`Engine::patterns`], with the weak and the denied ones too.
    pub fn all_patterns(&mut self, now: Moment) -> Result<Vec<Pattern>, Error> {
        self.call(|engine| Ok(engine.survey(now, Confidence::ZERO)?.starting_with("")))
    }

    /// The evidence for the pattern `id`, which may be cut to a unique start.
    pub fn explain(&mut self, id: &str, now: Moment) -> Result<Explanation, Error> {
        self.call(|engine| {
            let survey = engine.covered_survey(now, Confidence::ZERO)?;
            let pattern = survey.find(id)?;
            let habit = survey.habit(&pattern.id);
            let standing = match habit {
                Some(habit) => worth::standing(habit, &survey.ledger, &engine.settings),
                None if pattern.status == Status::Denied => worth::Hold::Denied.sentence(),
                None if pattern.key.is_some() => {
                    "It informs the profile and the context; it never becomes a skill.".into()
                }
                None => "It is kept only for the decision that was made about it.".into(),
            };
            let miner = engine.mined(now, ModelUse::Allowed)?.miner;
            let is_mined = |habit: &&Habit| habit.first_step.is_some() || habit.steps.is_empty();
            let heat_map = habit.filter(is_mined).map(|habit| miner.heat_map(habit.first_step));
            Ok(Explanation { pattern, heat_map, standing })
        })
    }

    /// Says that a pattern is true: its confidence is at least 0.90 and has no cap. Undoes a denial.
    pub fn confirm(&mut self, id: &str, now: Moment) -> Result<Pattern, Error> {
        self.call(|engine| engine.give_verdict(id, Verdict::Confirmed, now))
    }

    /// Says that a pattern is false: it never returns, in any wording, until it is confirmed.
    pub fn deny(&mut self, id: &str, now: Moment) -> Result<Pattern, Error> {
        self.call(|engine| engine.give_verdict(id, Verdict::Denied, now))
    }

    fn give_verdict(&mut self, id: &str, verdict: Verdict, now: Moment) -> Result<Pattern, Error> {
        let survey = self.survey(now, Confidence::ZERO)?;
        let pattern = survey.find(id)?;
        let subject = survey.habit(&pattern.id).map_or_else(|| Subject::of_pattern(&pattern), Subject::of_habit);
        Ledger::update(&mut self.store, &pattern.id, |entry| {
            let entry = entry.unwrap_or_else(|| Entry::new(pattern.id.clone(), subject.clone()));
            Ok(Some(Entry { verdict: Some(verdict), ..entry }))
        })?;
        drop(survey);
        let survey = self.survey(now, Confidence::ZERO)?;
        self.withdraw_stale_proposals(&survey, now)?;
        survey.find(&pattern.id)
    }

    /// [`Engine::survey`], noting which habits a skill already covers.
    pub(super) fn covered_survey(&mut self, now: Moment, least: Confidence) -> Result<Survey, Error> {
        let mut survey = self.survey(now, least)?;
        worth::defer_to_evaluators(&mut survey.habits, &self.settings);
        self.mark_covered(&mut survey.habits, &survey.ledger, now)?;
        Ok(survey)
    }

    /// Every pattern, leaving out the undecided habits below `least`.
    pub(super) fn survey(&mut self, now: Moment, least: Confidence) -> Result<Survey, Error> {
        let ledger = self.healed_ledger()?;
        let mut habits = self.mined(now, ModelUse::Allowed)?.habits(&ledger, now, least)?;
        habits.extend(self.review_habits(&ledger, now)?);
        let min_confidence = self.settings.min_confidence;
        let conduct = self.conduct(now)?;
        let judge = |pattern: &mut Pattern| ledger.judge(pattern);
        let mut keyed = conduct.counters.patterns(now, min_confidence, &judge);
        keyed.extend(conduct.lessons.patterns(now, min_confidence, &judge));
        Ok(Survey { ledger, habits, keyed })
    }
}
