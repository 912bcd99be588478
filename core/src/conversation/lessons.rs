//! The fold of a person's messages into what they teach.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    detection::{Claim, Nature, Reach, Strength},
    lesson::{Lesson, Occasion, Scope},
    signal,
    signature::Relation,
    tinyclaw,
};
use crate::{
    Actor, Confidence, Event, EventKey, EventKind, Moment, Pattern, Timestamp, pattern::Judge, replies::LastReplies,
};

const MAX_LESSONS: usize = 256;

/// What conversation has taught so far, in the order it was first learned.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lessons {
    lessons: Vec<Lesson>,
    replies: LastReplies,
}

impl Lessons {
    /// Takes the next event in time order. Only a person's message teaches.
    pub fn observe(&mut self, key: EventKey, event: &Event) {
        if (event.kind, event.actor) != (EventKind::Message, Actor::Human) {
            return self.replies.observe(event);
        }
        let detection = if tinyclaw::is_import(event) {
            tinyclaw::find(event)
        } else {
            signal::find(&event.description, self.replies.previous_turn(event))
        };
        self.replies.observe(event);

        let time = event.trusted_time().map(|time| time.instant);
        let occasion = Occasion { key, time, text: &event.description, channel: event.channel.as_deref() };
        for claim in detection.into_iter().flat_map(|detection| detection.claims) {
            if !self.is_echoed_in(&event.description, &claim) {
                let scope = scope_of(&claim, event);
                self.learn(claim, scope, occasion);
            }
        }
    }

    /// Preferences, corrections and feedback, with the user's verdicts applied.
    pub fn patterns(&self, now: Moment, min_confidence: Confidence, judge: Judge) -> Vec<Pattern> {
        let judged = |lesson: &Lesson| {
            let mut pattern = lesson.pattern(now.instant, min_confidence);
            judge(&mut pattern);
            pattern
        };
        self.current(now.instant).map(judged).collect()
    }

    /// The turns that keep standing wishes and facts in force.
    pub fn standing_sources(&self) -> Vec<EventKey> {
        let standing = self.lessons.iter().filter(|lesson| lesson.nature.stands() && !lesson.superseded);
        let mut sources: Vec<_> = standing.flat_map(|lesson| lesson.sources).collect();
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// All but the passing corrections whose time is up.
    pub(super) fn current(&self, now: Timestamp) -> impl Iterator<Item = &Lesson> {
        self.lessons.iter().filter(move |lesson| !lesson.has_expired(Some(now)))
    }

    /// Whether `claim` comes of one of our own bullets, pasted back without its heading.
    fn is_echoed_in(&self, text: &str, claim: &Claim) -> bool {
        let is_quoted = |lesson: &Lesson| text.contains(&format!("- {}", lesson.statement));
        text.contains("- ")
            && self
                .lessons
                .iter()
                .any(|lesson| lesson.signature.relation(&claim.signature) != Relation::Unrelated && is_quoted(lesson))
    }

    fn learn(&mut self, claim: Claim, scope: Scope, occasion: Occasion) {
        self.lessons.retain(|lesson| !lesson.has_expired(occasion.time));
        let mut is_known = false;
        for lesson in
            self.lessons.iter_mut().filter(|lesson| lesson.scope == scope && lesson.nature.rivals(claim.nature))
        {
            match lesson.signature.relation(&claim.signature) {
                Relation::Same if !is_known => {
                    lesson.reinforce(claim.strength, occasion);
                    is_known = true;
                }
                Relation::Opposite => lesson.contradict(claim.strength > Strength::Weak),
                Relation::Same | Relation::Unrelated => {}
            }
        }
        if !is_known {
            self.lessons.push(Lesson::new(claim, scope, occasion));
            self.evict();
        }
    }

    /// Over the cap, drops the least useful: wishes go last, so no flood of feedback can push one out.
    fn evict(&mut self) {
        if self.lessons.len() <= MAX_LESSONS {
            return;
        }
        let tier = |lesson: &Lesson| match lesson.nature {
            _ if lesson.superseded => 0,
            Nature::Feedback | Nature::Passing => 1,
            Nature::Fact => 2,
            Nature::Wish => 3,
        };
        let older = self.lessons[..MAX_LESSONS].iter().enumerate();
        let weakest = older.min_by(|(_, a), (_, b)| tier(a).cmp(&tier(b)).then(a.rank().total_cmp(&b.rank())));
        let outranked = weakest.filter(|(_, weakest)| tier(weakest) <= tier(&self.lessons[MAX_LESSONS]));
        self.lessons.remove(outranked.map_or(MAX_LESSONS, |(index, _)| index));
    }
}

fn scope_of(claim: &Claim, event: &Event) -> Scope {
    let project = event.project.as_deref().map(|project| project.trim_end_matches(['/', '\\'])).map(String::from);
    match (claim.reach, project) {
        (Reach::Everywhere, _) | (Reach::WhereSaid, None) => Scope::Everywhere,
        (Reach::WhereSaid | Reach::ThisProject, project) => Scope::Project(project),
    }
}
