//! The fold of a person's messages into what they teach.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    detection::{Claim, Nature, Reach, SignalKind, Strength},
    lesson::{Lesson, Occasion, Scope},
    manner,
    preference::Remark,
    signal::{self, Heard},
    signature::Relation,
    tinyclaw,
    verdicts::Verdicts,
};
use crate::{
    Actor, Confidence, Error, Event, EventKey, EventKind, Moment, Pattern, Timestamp,
    reader::{Quality, Reader},
    replies::LastReplies,
    text,
    time::SESSION_GAP_MILLIS,
};

const MAX_LESSONS: usize = 256;

/// What conversation has taught so far, in the order it was first learned.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lessons {
    pub(super) lessons: Vec<Lesson>,
    replies: LastReplies,
    /// When the person last spoke, and how many long silences came before.
    sitting: (Option<Timestamp>, u64),
}

impl Lessons {
    /// Takes the next event in time order; only a person's message teaches. Returns its session, and the remarks
    /// that may become rules. After an error nothing has changed.
    pub fn observe(
        &mut self,
        key: EventKey,
        event: &Event,
        reader: &mut dyn Reader,
    ) -> Result<(u64, Vec<Remark>), Error> {
        if (event.kind, event.actor) != (EventKind::Message, Actor::Human) {
            self.replies.observe(event);
            return Ok((0, Vec::new()));
        }
        let previous = self.replies.previous_turn(event);
        let Heard { detection, mut remarks, .. } = match tinyclaw::is_import(event) {
            true => tinyclaw::read(event, reader)?,
            false => signal::hear(&event.description, previous, reader)?,
        };
        let answers_a_reply = previous.is_some();
        // Not every host names the project, but a reply that holds code shows that there is one.
        let is_at_work = event.project.is_some() || previous.is_some_and(|reply| reply.contains('`'));
        let kind = detection.as_ref().map(|detection| detection.kind);
        if let Some(manner) = previous.and_then(manner::shown_by).filter(|_| kind != Some(SignalKind::Positive)) {
            let praise = manner::signature(manner);
            self.lessons.iter_mut().filter(|lesson| lesson.signature == praise).for_each(Lesson::doubt);
        }
        self.replies.observe(event);

        let time = event.trusted_time().map(|time| time.instant);
        let session = self.session_of(event, time);
        let occasion = Occasion { key, time, session, text: &event.description, channel: event.channel.as_deref() };
        self.lessons.retain(|lesson| !lesson.has_expired(time));
        remarks.retain(|remark| !self.is_echoed_in(&event.description, remark));
        // What is corrected is learned once, as a correction.
        let others = detection.filter(|_| kind != Some(SignalKind::Preference)).map(|detection| detection.claims);
        let others = others.unwrap_or_default();
        let is_corrected = others.iter().any(|claim| claim.nature == Nature::Fact);
        others.into_iter().for_each(|claim| self.learn(claim, None, event, occasion));
        remarks.retain(|remark| {
            let may_enter = remark.is_trusted() && (!is_at_work || remark.outlasts_work(answers_a_reply));
            let has_entered = !is_corrected && self.take(remark, may_enter, event, occasion);
            !has_entered || remark.scores.is(Quality::Rule) || remark.scores.is(Quality::Changes)
        });
        Ok((session, remarks))
    }

    /// Preferences, corrections and feedback, with the user's verdicts applied.
    pub fn patterns(&self, now: Moment, min_confidence: Confidence, verdicts: &Verdicts) -> Vec<Pattern> {
        let judged = |lesson: &Lesson| {
            let mut pattern = lesson.pattern(now.instant, min_confidence);
            verdicts.judge(lesson, &mut pattern);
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

    /// Whether the turn at `turn` was the last to teach the lesson with the pattern key `key`.
    pub fn was_taught_by(&self, key: &str, turn: EventKey) -> bool {
        self.lessons.iter().any(|lesson| lesson.sources[1] == turn && lesson.keys().any(|own| own == key))
    }

    /// All but the passing corrections whose time is up.
    pub(super) fn current(&self, now: Timestamp) -> impl Iterator<Item = &Lesson> {
        self.lessons.iter().filter(move |lesson| !lesson.has_expired(Some(now)))
    }

    fn session_of(&mut self, event: &Event, time: Option<Timestamp>) -> u64 {
        let (last, silences) = self.sitting;
        let is_new = time.zip(last).is_some_and(|(now, last)| now.millis_since(last) >= SESSION_GAP_MILLIS);
        self.sitting = (time.or(last), silences + u64::from(is_new));
        event.session.as_ref().map_or(self.sitting.1, |name| text::hash(name.bytes()))
    }

    /// Whether `remark` is one of our own bullets, pasted back without its heading.
    fn is_echoed_in(&self, text: &str, remark: &Remark) -> bool {
        let quote = remark.quote.trim_end_matches('.');
        text.contains(&format!("- {quote}")) && self.lessons.iter().any(|lesson| lesson.statement.contains(quote))
    }

    /// Lets `remark` repeat or end the wishes that it bears on, and learns it if it is sure. Returns whether it was.
    fn take(&mut self, remark: &Remark, may_enter: bool, event: &Event, occasion: Occasion) -> bool {
        let is_told = remark.is_plain() || remark.scores.is(Quality::Stated);
        if !remark.is_surely_own || !is_told && !remark.scores.is(Quality::Changes) {
            return false;
        }
        let scope = scope_of(remark.claims.first().map_or(Reach::Everywhere, |claim| claim.reach), event);
        let (mut has_replaced, mut repeated) = (false, None);
        for (index, lesson) in self.lessons.iter_mut().enumerate() {
            // A wish for one project leaves the general one as it is.
            let is_here = lesson.scope == scope || scope.depth() == 0 && lesson.scope.covers(event.project.as_deref());
            let is_open = is_here && !lesson.superseded && lesson.sources[1] != occasion.key;
            let Some(gist) = lesson.gist.as_ref().filter(|_| is_open) else { continue };
            let mut by_words = remark.claims.iter().map(|claim| lesson.signature.relation(&claim.signature));
            let by_words = by_words.find(|relation| *relation != Relation::Unrelated);
            let changes = remark.scores.is(Quality::Changes);
            let ends = match (by_words, gist.relation(&remark.gist, remark.scores[Quality::Changes])) {
                (Some(Relation::Same), by_meaning) => {
                    by_meaning == Relation::Opposite && changes && gist.is_against != remark.gist.is_against
                }
                (Some(_), by_meaning) => by_meaning == Relation::Opposite || changes,
                (None, Relation::Same) if lesson.scope == scope && lesson.holds_all_of(remark) => {
                    repeated = repeated.or(Some(index));
                    false
                }
                (None, by_meaning) => {
                    let switches = remark.style.as_ref().is_some_and(|style| lesson.signature.choice_differs(style));
                    by_meaning == Relation::Opposite || changes && switches && !remark.gist.is_against
                }
            };
            if ends {
                lesson.supersede();
                has_replaced = true;
            }
        }
        if let Some(index) = repeated.filter(|_| is_told && remark.claims.len() <= 1) {
            let claim = remark.claims.first();
            self.lessons[index].reinforce(claim.map_or(Strength::Implicit, |claim| claim.strength), occasion);
            claim.into_iter().for_each(|claim| self.lessons[index].also_known_as(&claim.signature));
            return true;
        }
        // A new choice on a matter that was settled is as lasting as the old one.
        let enters = may_enter && (remark.is_plain() || has_replaced && is_told && remark.chooses);
        for claim in remark.claims.iter().filter(|_| enters) {
            self.learn(claim.clone(), Some(remark), event, occasion);
        }
        enters
    }

    fn learn(&mut self, claim: Claim, remark: Option<&Remark>, event: &Event, occasion: Occasion) {
        let scope = scope_of(claim.reach, event);
        let mut is_known = false;
        for lesson in
            self.lessons.iter_mut().filter(|lesson| lesson.scope == scope && lesson.nature.rivals(claim.nature))
        {
            let is_twin = lesson.signature.identity() == claim.signature.identity();
            match lesson.signature.relation(&claim.signature) {
                Relation::Same if !is_known && (is_twin || remark.is_none_or(|remark| lesson.holds_all_of(remark))) => {
                    lesson.reinforce(claim.strength, occasion);
                    is_known = true;
                }
                Relation::Opposite if claim.strength > Strength::Weak => lesson.supersede(),
                _ => {}
            }
        }
        if !is_known {
            self.lessons.push(Lesson::new(claim, remark, scope, occasion));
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
            Nature::Wish => 3 + u8::from(lesson.is_need),
        };
        let older = self.lessons[..MAX_LESSONS].iter().enumerate();
        let weakest = older.min_by(|(_, a), (_, b)| tier(a).cmp(&tier(b)).then(a.rank().total_cmp(&b.rank())));
        let outranked = weakest.filter(|(_, weakest)| tier(weakest) <= tier(&self.lessons[MAX_LESSONS]));
        self.lessons.remove(outranked.map_or(MAX_LESSONS, |(index, _)| index));
    }
}

fn scope_of(reach: Reach, event: &Event) -> Scope {
    let project = event.project.as_deref().map(crate::project::root).map(String::from);
    match (reach, project) {
        (Reach::Everywhere, _) | (Reach::WhereSaid, None) => Scope::Everywhere,
        (Reach::WhereSaid | Reach::ThisProject, project) => Scope::Project(project),
    }
}
