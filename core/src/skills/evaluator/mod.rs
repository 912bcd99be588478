//! Evaluator skills: a rubric from the issues that the person keeps flagging in one kind of thing.
//!
//! The fold keeps only keys and word hashes of recent remarks. Once a subject has enough of them,
//! their texts are read back and their issues are grouped into criteria.

mod remark;
mod rubric;
mod template;

use alloc::{collections::VecDeque, vec::Vec};

use serde::{Deserialize, Serialize};
pub(crate) use template::{evaluator_skill, summary};

use self::remark::Reading;
use crate::{Actor, Event, EventKey, EventKind, Moment, Timestamp, embed::term::Term, text};

const MOST_REMARKS: usize = 384;
const MOST_SUBJECTS: usize = 12;
/// A rubric rests on at most this many of a subject's latest remarks.
const REMARKS_PER_SUBJECT: usize = 64;
const LEAST_REMARKS: usize = 5;
/// How often a subject must have been put up for review, rather than only complained of.
const LEAST_REVIEWS: usize = 2;
/// At least one in this many of its remarks must put it up for review: "I can't make a transfer" is a call for help.
const RAREST_REVIEW: usize = 3;
/// How long after a review "it has no index" is still about the same thing.
const FOLLOW_UP_MINUTES: i64 = 15;

/// The person's latest reviews and complaints.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Remarks {
    recent: VecDeque<Remark>,
    under_review: Option<UnderReview>,
}

#[derive(Serialize, Deserialize)]
struct Remark {
    key: EventKey,
    /// The words for what it puts up for review, or what the remark before it did.
    reviewed: Vec<Term>,
    /// The words that could be its subject.
    about: Vec<Term>,
}

#[derive(Serialize, Deserialize)]
struct UnderReview {
    since: Timestamp,
    session: u64,
    subject: Vec<Term>,
}

/// A kind of thing that is often remarked on.
pub(crate) struct Subject {
    pub term: Term,
    /// Its remarks, latest first.
    pub keys: Vec<EventKey>,
}

impl Remarks {
    pub fn observe(&mut self, key: EventKey, event: &Event) {
        if event.actor != Actor::Human || !matches!(event.kind, EventKind::Task | EventKind::Message) {
            return;
        }
        let reading = Reading::of(&event.description);
        let session = text::hash(event.session.as_deref().unwrap_or_default().bytes());
        let is_open =
            |open: &UnderReview| open.session == session && key.instant <= open.since.plus_minutes(FOLLOW_UP_MINUTES);
        let open = self.under_review.take().filter(|open| is_open(open) && reading.is_follow_up());
        let reviewed = reading.reviewed();
        // "This migration locks the table" has no word of blame, but migrations are reviewed.
        if reviewed.is_empty() && !reading.flags_something() && !self.is_reviewed(&reading.opening_subject()) {
            return;
        }
        let subject = open.filter(|_| reviewed.is_empty()).map_or(reviewed, |open| open.subject);
        let mut about = reading.topics();
        about.extend(subject.iter().filter(|term| !about.contains(term)).copied().collect::<Vec<_>>());
        self.under_review =
            (!subject.is_empty()).then(|| UnderReview { since: key.instant, session, subject: subject.clone() });
        // A complaint about something that is never reviewed would only crowd the others out.
        if self.recent.len() == MOST_REMARKS {
            if subject.is_empty() && !self.is_reviewed(&about) {
                return;
            }
            self.recent.pop_front();
        }
        self.recent.push_back(Remark { key, reviewed: subject, about });
    }

    fn is_reviewed(&self, terms: &[Term]) -> bool {
        terms.iter().any(|term| self.recent.iter().any(|remark| remark.reviewed.contains(term)))
    }

    /// The subjects with enough remarks in the last `lookback_days`, the most reviewed first.
    pub fn subjects(&self, now: Moment, lookback_days: u16) -> Vec<Subject> {
        let is_recent = |remark: &&Remark| {
            remark.key.instant == EventKey::UNDATED
                || now.instant.days_since(remark.key.instant) <= f32::from(lookback_days)
        };
        let mut left: Vec<&Remark> = self.recent.iter().filter(is_recent).collect();
        let mut subjects = Vec::new();
        while subjects.len() < MOST_SUBJECTS {
            // Of two words that are named as often, the later is the noun: "database migration".
            let mut counts: Vec<(Term, usize)> = Vec::new();
            for term in left.iter().flat_map(|remark| &remark.reviewed) {
                match counts.iter_mut().find(|(counted, _)| counted == term) {
                    Some((_, count)) => *count += 1,
                    None => counts.push((*term, 1)),
                }
            }
            let Some((term, reviews @ LEAST_REVIEWS..)) = counts.into_iter().max_by_key(|(_, count)| *count) else {
                break;
            };
            let own: Vec<&Remark> = left.extract_if(.., |remark| remark.about.contains(&term)).collect();
            if (LEAST_REMARKS..=RAREST_REVIEW * reviews).contains(&own.len()) {
                subjects.push(Subject {
                    term,
                    keys: own.iter().rev().take(REMARKS_PER_SUBJECT).map(|remark| remark.key).collect(),
                });
            }
        }
        subjects
    }
}
