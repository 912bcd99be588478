//! From sessions to judged patterns, and from those to the profile.

use alloc::{format, string::String, vec::Vec};
use core::cmp::Reverse;

use super::{
    advice,
    dimensions::{self, Shortfall, tasks::Resolved},
    history::History,
    identity::identity_line,
    insights,
    observation::Behavior,
    report::{FollowThrough, Need, Profile, Totals},
};
use crate::{Confidence, Dimension, Pattern, Status, Timestamp, pattern::Judge};

/// The dimensions in the order in which they describe a person.
const ORDER: [Dimension; 8] = [
    Dimension::SessionTiming,
    Dimension::GitWorkflow,
    Dimension::ProjectFocus,
    Dimension::HandoffQuality,
    Dimension::TaskCompletion,
    Dimension::ToolPreference,
    Dimension::WorkflowSequence,
    Dimension::CoEdit,
];

/// Every behavior and insight at one time, with the user's verdicts applied.
pub struct Analysis<'a> {
    history: &'a History,
    min_confidence: Confidence,
    /// The strong before the weak, and then by [`Behavior::rank`].
    behaviors: Vec<Behavior>,
    insights: Vec<Pattern>,
    shortfalls: Vec<(Dimension, Shortfall)>,
}

impl<'a> Analysis<'a> {
    pub fn new(history: &'a History, now: Timestamp, min_confidence: Confidence, judge: Judge) -> Self {
        let (mut behaviors, mut shortfalls) = (Vec::new(), Vec::new());
        for dimension in ORDER {
            match dimensions::extract(dimension, history, now) {
                Ok(observations) => behaviors.extend(
                    observations.into_iter().map(|observation| observation.weigh(dimension).judged(now, judge)),
                ),
                Err(shortfall) => shortfalls.push((dimension, shortfall)),
            }
        }
        behaviors.sort_by_key(|behavior| (!is_strong(&behavior.pattern, min_confidence), behavior.rank()));
        let mut analysis = Self { history, min_confidence, behaviors, insights: Vec::new(), shortfalls };
        analysis.insights = insights::find(history, &analysis.strong(), now);
        analysis.insights.iter_mut().for_each(judge);
        analysis
    }

    /// What is distinctive, the insights, what is usual, and last what is weak.
    pub fn into_patterns(self) -> Vec<Pattern> {
        let distinctive = self.strong().iter().filter(|behavior| !behavior.is_usual).count();
        let mut patterns: Vec<Pattern> = self.behaviors.into_iter().map(|behavior| behavior.pattern).collect();
        patterns.splice(distinctive..distinctive, self.insights);
        patterns
    }

    pub fn profile(&self) -> Profile {
        let strong = self.strong();
        let insights: Vec<Pattern> = self.insights.iter().filter(|insight| self.is_strong(insight)).cloned().collect();
        let (mut dimensions, mut needs) = (Vec::new(), Vec::new());
        for dimension in ORDER {
            match self.best(dimension).filter(|best| self.is_strong(&best.pattern)) {
                Some(best) => dimensions.push(best),
                None => needs.push(Need { dimension, missing: self.missing(dimension) }),
            }
        }
        dimensions.sort_by_key(|best| best.rank());
        let dimensions = dimensions.into_iter().map(|best| best.pattern.clone()).collect();
        let distinctive = strong.iter().filter(|b| !b.is_usual).map(|behavior| behavior.pattern.clone()).collect();
        let counted = strong.iter().map(|behavior| &behavior.pattern).chain(&insights);
        let patterns = counted.clone().count() as u32;
        let totals = Totals {
            patterns,
            mean_confidence: Confidence::new(counted.map(|p| p.confidence.get()).sum::<f32>() / patterns.max(1) as f32),
            sessions: self.history.recent(|_| true).len() as u32,
        };
        let recommendations = advice::recommend(&strong);
        let summary = identity_line(ORDER.into_iter().map(|dimension| {
            strong.iter().copied().filter(move |behavior| behavior.pattern.dimension == Some(dimension))
        }));
        let follow_through = follow_through(self.history);
        Profile { summary, distinctive, dimensions, insights, recommendations, follow_through, totals, needs }
    }

    fn is_strong(&self, pattern: &Pattern) -> bool {
        is_strong(pattern, self.min_confidence)
    }

    fn strong(&self) -> Vec<&Behavior> {
        self.behaviors.iter().filter(|behavior| self.is_strong(&behavior.pattern)).collect()
    }

    /// The most confident of a dimension's most distinctive strong behaviors, or else of its weak ones.
    fn best(&self, dimension: Dimension) -> Option<&Behavior> {
        let candidates = self.behaviors.iter().filter(|behavior| behavior.pattern.dimension == Some(dimension));
        candidates.rev().max_by_key(|behavior| {
            let rank = self.is_strong(&behavior.pattern).then_some(Reverse(behavior.rank()));
            // Compared as printed, so that an hour's more fading doesn't decide.
            (rank, libm::roundf(behavior.pattern.confidence.get() * 100.0) as u32)
        })
    }

    /// Why a dimension has no strong pattern.
    fn missing(&self, dimension: Dimension) -> String {
        if let Some((_, Shortfall { have, needed, what })) = self.shortfalls.iter().find(|(of, _)| *of == dimension) {
            return format!("needs at least {needed} {what}; has {have}");
        }
        match self.best(dimension).map(|best| &best.pattern) {
            None => "needs a habit that stands out; none does so far".into(),
            Some(pattern) if pattern.status == Status::Denied => "needs a pattern that you haven't denied".into(),
            Some(Pattern { confidence, .. }) if format!("{confidence}") == format!("{}", self.min_confidence) => {
                format!("needs more or newer evidence (confidence just under {confidence})")
            }
            Some(Pattern { confidence, .. }) => {
                format!("needs more or newer evidence (confidence {confidence}, under {})", self.min_confidence)
            }
        }
    }
}

/// The behaviors that could be in the identity line. They hold for one history, so they must be dropped at each event.
#[derive(Default)]
pub(crate) struct Traits {
    /// All that the extractors take from the clock.
    ageing: [usize; 2],
    /// In [`ORDER`], and read when first needed.
    by_dimension: [Option<Vec<Behavior>>; ORDER.len()],
}

impl Traits {
    /// The identity line, reading no more dimensions than it takes.
    pub(super) fn summary(
        &mut self,
        history: &History,
        now: Timestamp,
        min_confidence: Confidence,
        judge: Judge,
    ) -> String {
        let ageing = dimensions::handoffs::ageing(history, now);
        if self.ageing != ageing {
            *self = Self { ageing, ..Self::default() };
        }
        identity_line(ORDER.into_iter().zip(&mut self.by_dimension).map(|(dimension, known)| {
            let behaviors = known.get_or_insert_with(|| {
                let observations = dimensions::extract(dimension, history, now).unwrap_or_default().into_iter();
                observations.filter(|seen| seen.phrase.is_some()).map(|seen| seen.weigh(dimension)).collect()
            });
            let judged = behaviors.iter().map(move |behavior| behavior.clone().judged(now, judge));
            judged.filter(move |behavior| is_strong(&behavior.pattern, min_confidence))
        }))
    }
}

fn is_strong(pattern: &Pattern, min_confidence: Confidence) -> bool {
    pattern.status != Status::Denied && pattern.confidence >= min_confidence
}

fn follow_through(history: &History) -> Vec<FollowThrough> {
    let tasks = Resolved::of(history);
    let rows = tasks.by_project().map(|(project, rate)| {
        let (low, high) = rate.interval();
        let project = project.map(String::from);
        FollowThrough {
            project,
            actor: tasks.actor,
            completed: rate.hits,
            resolved: rate.trials,
            chance: rate.get(),
            low,
            high,
        }
    });
    rows.collect()
}
