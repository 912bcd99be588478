//! Listing patterns of every kind, explaining one, and the user's verdicts on them.

use alloc::{format, string::String, vec::Vec};

use super::{Engine, folds::ModelUse, habits::Breadth};
use crate::{
    Confidence, Error, Moment, Pattern, PatternKind, Settings, Status,
    conversation::Verdicts,
    habit::Habit,
    ledger::{Entry, Ledger, Subject, Verdict},
    rules::by_hand,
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
    /// The patterns that are strong enough to show, in the order of [`Engine::patterns`].
    pub fn into_shown(mut self, settings: &Settings) -> Vec<Pattern> {
        // A step of a workflow is listed only for a schedule or a decision of its own.
        self.habits.retain(|habit @ Habit { pattern, within_workflow, .. }| {
            let is_noise = worth::is_topic(habit) || habit.mistyped.is_some();
            pattern.status != Status::Detected || !is_noise && (!within_workflow || pattern.when.is_some())
        });
        // `ls` and `cd` are the surest habits of all, and the least worth reading about.
        let trivial: Vec<Habit> = self.habits.extract_if(.., |habit| worth::is_trivial(habit)).collect();
        let slight: Vec<Habit> = self.habits.extract_if(.., |habit| !worth::saves_effort(habit)).collect();
        // That a job recurs is nearly always surer than when it does, and says less.
        let timed: Vec<Habit> = self.habits.extract_if(.., |habit| habit.pattern.when.is_some()).collect();
        let mut shown = sorted(timed, Vec::new());
        shown.extend(sorted(self.habits, Vec::new()));
        shown.extend(sorted(slight, self.keyed));
        shown.extend(sorted(trivial, Vec::new()));
        shown.retain(|pattern| is_shown(pattern, settings));
        shown
    }

    /// Every pattern, most confident first.
    fn into_all(mut self) -> Vec<Pattern> {
        let remembered: Vec<Pattern> = self.remembered().collect();
        self.keyed.extend(remembered);
        sorted(self.habits, self.keyed)
    }

    fn found(&self) -> impl Iterator<Item = &Pattern> {
        self.habits.iter().map(|habit| &habit.pattern).chain(&self.keyed)
    }

    /// The patterns that are left only in a decision.
    fn remembered(&self) -> impl Iterator<Item = Pattern> {
        let is_unseen = |entry: &&Entry| entry.has_pattern() && self.found().all(|pattern| pattern.id != entry.id);
        self.ledger.entries.iter().filter(is_unseen).map(Entry::remembered)
    }

    /// The pattern whose id is `id`, or the only one whose id starts with it.
    pub fn find(&self, id: &str) -> Result<Pattern, Error> {
        let wanted = id.trim().to_ascii_lowercase();
        let is_meant = |pattern: &Pattern| !wanted.is_empty() && pattern.id.starts_with(&wanted);
        let mut matches =
            self.found().filter(|pattern| is_meant(pattern)).cloned().chain(self.remembered().filter(is_meant));
        let id = text::excerpt(id, 40);
        match (matches.next(), matches.next()) {
            (Some(pattern), None) => Ok(pattern),
            (Some(_), Some(_)) => {
                Err(Error::Invalid(format!("several patterns have an id that starts with \"{id}\"; give more of it")))
            }
            (None, _) => Err(Error::NotFound(format!("no pattern has the id \"{id}\""))),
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

fn is_shown(pattern: &Pattern, settings: &Settings) -> bool {
    pattern.status != Status::Denied
        && pattern.confidence >= settings.shown_from()
        && (pattern.kind.is_taught() || pattern.samples >= SHOWN_SAMPLES || pattern.status == Status::Confirmed)
}

/// A thousand habits take a megabyte, so their patterns take over their room.
fn sorted(habits: Vec<Habit>, others: Vec<Pattern>) -> Vec<Pattern> {
    let mut patterns: Vec<Pattern> = habits.into_iter().map(|habit| habit.pattern).collect();
    patterns.extend(others);
    // The profile's patterns keep their own order, which puts first what sets the person apart.
    let traits: Vec<Pattern> = patterns.extract_if(.., |pattern| pattern.actor.is_some()).collect();
    patterns.sort_unstable_by(Pattern::strongest_first);
    patterns.extend(traits);
    patterns
}

impl<S: Store> Engine<S> {
    /// The patterns that chance doesn't explain. Habits with a time or a cue come first, then the others that a skill
    /// could serve, and trivial habits such as `ls` last.
    pub fn patterns(&mut self, now: Moment) -> Result<Vec<Pattern>, Error> {
        self.call(|engine| Ok(engine.survey(now, engine.settings.shown_from())?.into_shown(&engine.settings)))
    }

    /// [`Engine::patterns`], with the weak and the denied ones too.
    pub fn all_patterns(&mut self, now: Moment) -> Result<Vec<Pattern>, Error> {
        self.call(|engine| Ok(engine.survey(now, Confidence::ZERO)?.into_all()))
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
            let is_mined = |habit: &&Habit| habit.first_step.is_some() || habit.pattern.kind == PatternKind::Time;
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
        drop(survey);
        Ledger::update(&mut self.store, &pattern.id, |entry| {
            let entry = entry.unwrap_or_else(|| Entry::new(pattern.id.clone(), subject.clone()));
            Ok(Some(Entry { verdict: Some(verdict), ..entry }))
        })?;
        // A pattern with a verdict is in every survey, however weak it is.
        let survey = self.survey(now, self.settings.shown_from())?;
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
        let mut habits = self.mined(now, ModelUse::Allowed)?.habits(Breadth::Everything, &ledger, now, least)?;
        habits.extend(self.review_habits(&ledger, now)?);
        self.add_pitfalls(&mut habits, &ledger, now)?;
        self.add_rules(&mut habits, &ledger, now)?;
        let min_confidence = self.settings.min_confidence;
        let model_free = self.model_free(now)?;
        let judge = |pattern: &mut Pattern| ledger.judge(pattern);
        let mut keyed = model_free.counters.patterns(now, min_confidence, &judge);
        keyed.extend(self.conversation(now)?.lessons.patterns(now, min_confidence, &Verdicts::new(&ledger)));
        keyed.extend(by_hand::patterns(&ledger));
        Ok(Survey { ledger, habits, keyed })
    }
}
