//! From sessions to judged patterns, and from those to the profile.

use alloc::{format, string::String, vec::Vec};

use super::{
    advice,
    dimensions::{self, Shortfall, tasks::Resolved},
    finding::Behavior,
    history::History,
    insights,
    report::{FollowThrough, Need, Profile, Totals},
};
use crate::{Confidence, Dimension, Pattern, Status, Timestamp, pattern::Judge, text};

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
const MAX_PHRASES: usize = 4;

/// Every behavior and insight at one time, with the user's verdicts applied.
pub struct Analysis<'a> {
    history: &'a History,
    min_confidence: Confidence,
    behaviors: Vec<Behavior>,
    insights: Vec<Pattern>,
    shortfalls: Vec<(Dimension, Shortfall)>,
}

impl<'a> Analysis<'a> {
    pub fn new(history: &'a History, now: Timestamp, min_confidence: Confidence, judge: Judge) -> Self {
        let (mut behaviors, mut shortfalls) = (Vec::new(), Vec::new());
        for dimension in ORDER {
            match dimensions::extract(dimension, history, now) {
                Ok(findings) => behaviors.extend(findings.into_iter().map(|finding| finding.weigh(dimension, now))),
                Err(shortfall) => shortfalls.push((dimension, shortfall)),
            }
        }
        behaviors.iter_mut().for_each(|behavior| judge(&mut behavior.pattern));
        let mut analysis = Self { history, min_confidence, behaviors, insights: Vec::new(), shortfalls };
        analysis.insights = insights::find(history, &analysis.strong(), now);
        analysis.insights.iter_mut().for_each(judge);
        analysis
    }

    pub fn into_patterns(self) -> Vec<Pattern> {
        self.behaviors.into_iter().map(|behavior| behavior.pattern).chain(self.insights).collect()
    }

    pub fn profile(&self) -> Profile {
        let strong = self.strong();
        let insights: Vec<Pattern> = self.insights.iter().filter(|insight| self.is_strong(insight)).cloned().collect();
        let (mut dimensions, mut needs) = (Vec::new(), Vec::new());
        for dimension in ORDER {
            match self.best(dimension).filter(|pattern| self.is_strong(pattern)) {
                Some(pattern) => dimensions.push(pattern.clone()),
                None => needs.push(Need { dimension, missing: self.missing(dimension) }),
            }
        }
        let counted = strong.iter().map(|behavior| &behavior.pattern).chain(&insights);
        let patterns = counted.clone().count() as u32;
        let totals = Totals {
            patterns,
            mean_confidence: Confidence::new(counted.map(|p| p.confidence.get()).sum::<f32>() / patterns.max(1) as f32),
            sessions: self.history.recent(|_| true).len() as u32,
        };
        let recommendations = advice::recommend(self.history, &strong);
        let summary = identity_line(|dimension| {
            let mut own = strong.iter().filter(|behavior| behavior.pattern.dimension == Some(dimension));
            own.find_map(|behavior| behavior.phrase.clone())
        });
        let follow_through = follow_through(self.history);
        Profile { summary, dimensions, insights, recommendations, follow_through, totals, needs }
    }

    fn is_strong(&self, pattern: &Pattern) -> bool {
        is_strong(pattern, self.min_confidence)
    }

    fn strong(&self) -> Vec<&Behavior> {
        self.behaviors.iter().filter(|behavior| self.is_strong(&behavior.pattern)).collect()
    }

    /// The most confident pattern of a dimension; among equals, the most telling.
    fn best(&self, dimension: Dimension) -> Option<&Pattern> {
        let patterns = self.behaviors.iter().map(|behavior| &behavior.pattern);
        let candidates = patterns.filter(|pattern| pattern.dimension == Some(dimension));
        // Compared as printed, so that an hour's more fading doesn't decide.
        candidates.rev().max_by_key(|p| (self.is_strong(p), libm::roundf(p.confidence.get() * 100.0) as u32))
    }

    /// Why a dimension has no strong pattern.
    fn missing(&self, dimension: Dimension) -> String {
        if let Some((_, Shortfall { have, needed, what })) = self.shortfalls.iter().find(|(of, _)| *of == dimension) {
            return format!("needs at least {needed} {what}; has {have}");
        }
        match self.best(dimension) {
            None => "needs a habit that stands out; none does so far".into(),
            Some(pattern) if pattern.status == Status::Denied => "needs a pattern that you haven't denied".into(),
            Some(Pattern { confidence, .. }) => {
                format!("needs more or newer evidence (confidence {confidence}, under {})", self.min_confidence)
            }
        }
    }
}

/// The identity line, reading no more dimensions than it takes.
pub fn summary(history: &History, now: Timestamp, min_confidence: Confidence, judge: Judge) -> String {
    identity_line(|dimension| {
        let findings = dimensions::extract(dimension, history, now).ok()?.into_iter();
        findings.filter(|finding| finding.phrase.is_some()).find_map(|finding| {
            let mut behavior = finding.weigh(dimension, now);
            judge(&mut behavior.pattern);
            behavior.phrase.filter(|_| is_strong(&behavior.pattern, min_confidence))
        })
    })
}

fn is_strong(pattern: &Pattern, min_confidence: Confidence) -> bool {
    pattern.status != Status::Denied && pattern.confidence >= min_confidence
}

/// One phrase from each of the first few dimensions. It is the most telling strong one, whatever its
/// confidence, so the line stays the same from day to day.
fn identity_line(phrase_of: impl FnMut(Dimension) -> Option<String>) -> String {
    text::capitalized(&ORDER.into_iter().filter_map(phrase_of).take(MAX_PHRASES).collect::<Vec<_>>().join(", "))
}

fn follow_through(history: &History) -> Vec<FollowThrough> {
    let tasks = Resolved::of(history);
    let rows = tasks.by_project().map(|(project, rate)| {
        let (low, high) = rate.interval();
        let project = project.map(String::from);
        FollowThrough { project, completed: rate.hits, resolved: rate.trials, chance: rate.get(), low, high }
    });
    rows.collect()
}
