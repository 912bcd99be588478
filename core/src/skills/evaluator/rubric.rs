//! Groups the issues of a subject's remarks into weighted criteria.

use alloc::{format, string::String, vec, vec::Vec};

use super::remark::{Issue, Reading};
use crate::{
    Confidence, Event, Moment, Pattern, PatternKind,
    embed::term::Term,
    habit::{Criterion, Habit, Rubric, Step},
    mining::ActKind,
    text,
};

const MOST_CRITERIA: usize = 8;
/// One standing complaint is a preference rather than a rubric.
const LEAST_CRITERIA: usize = 2;
const LEAST_FLAGS: usize = 3;
/// A criterion is flagged in at least one of this many remarks.
const RAREST_CRITERION: usize = 8;
/// The share of remarks that the criteria must account for; scattered complaints share a word by chance.
const LEAST_COVERAGE: f32 = 0.6;
const LEAST_DAYS: usize = 3;
const RESENDING_MINUTES: u64 = 10;
const OPENING_BYTES: usize = 64;
const EXAMPLES: usize = 3;

impl Rubric {
    /// The habit of reviewing `subject`, if the same issues keep coming up in `events`.
    pub fn habit(subject: Term, events: &[Event], now: Moment) -> Option<Habit> {
        let mut events: Vec<&Event> = events.iter().collect();
        events.dedup_by(|a, b| is_sent_again(a, b));
        let readings: Vec<Reading> = events.iter().map(|event| Reading::of(&event.description)).collect();
        let mut issues: Vec<(usize, Issue)> = Vec::new();
        for (remark, reading) in readings.iter().enumerate() {
            issues.extend(reading.issues(subject).into_iter().map(|issue| (remark, issue)));
        }
        let remarks = count_remarks(&issues);
        let mut groups = Vec::new();
        while groups.len() < MOST_CRITERIA
            && let Some(group) = take_commonest(&mut issues, LEAST_FLAGS.max(remarks.div_ceil(RAREST_CRITERION)))
        {
            groups.push(group);
        }
        let flagged = || groups.iter().flat_map(|(_, issues)| issues);
        let coverage = count_remarks(flagged()) as f32 / remarks.max(1) as f32;
        // "Review the PR, fix it, run the tests" repeats itself too, but finds no fault.
        let finds_fault = 2 * count_remarks(flagged().filter(|(_, issue)| issue.is_fault)) >= count_remarks(flagged());
        let times: Vec<Moment> = flagged().filter_map(|(remark, _)| events[*remark].trusted_time()).collect();
        let days = tally(times.iter().map(|time| time.day())).len();
        if groups.len() < LEAST_CRITERIA || coverage < LEAST_COVERAGE || !finds_fault || (1..LEAST_DAYS).contains(&days)
        {
            return None;
        }
        let idle_days = times.iter().map(|time| time.instant).max().map_or(0.0, |last| now.instant.days_since(last));
        let (noun, name) = subject_name(&readings, subject)?;
        let rubric = Self { subject: name, term: subject, criteria: weighted(&groups), remarks };
        let names: Vec<&str> = rubric.criteria.iter().map(|criterion| &*criterion.name).collect();
        let description = text::excerpt(&format!("Reviews each {} for: {}", rubric.subject, names.join(", ")), 120);
        let named = events.iter().zip(&readings).filter(|(_, reading)| reading.naming(subject).is_some());
        let examples = commonest(named.map(|(event, _)| text::excerpt(&event.description, 200)), EXAMPLES);
        let confidence = rubric_confidence(remarks, coverage).faded(idle_days);
        let pattern = Pattern {
            evidence: format!("{} of {remarks} remarks flag one of these", count_remarks(flagged())),
            examples: examples.clone(),
            ..Pattern::keyed(PatternKind::Feedback, format!("review:{noun}"), description, confidence, remarks as u32)
        };
        let category = commonest(events.iter().filter_map(|event| event.category.clone()), 1).pop();
        let step = Step { settled: false, category, ..Step::new(Some(ActKind::Request), examples) };
        Some(Habit { rubric: Some(rubric), ..Habit::new(pattern, vec![step]) })
    }

    /// Whether `step` is only such reviewing, which the evaluator does better than a task would.
    pub fn speaks_for(&self, step: &Step) -> bool {
        let is_remark = |wording: &&String| {
            let reading = Reading::of(wording);
            reading.reviewed().contains(&self.term) || reading.flags_something() && reading.naming(self.term).is_some()
        };
        step.kind == Some(ActKind::Request) && 2 * step.wordings.iter().filter(is_remark).count() > step.wordings.len()
    }
}

/// Whether two remarks are one message, which was interrupted or mended and sent again minutes later.
fn is_sent_again(a: &Event, b: &Event) -> bool {
    let minutes = a.trusted_time().zip(b.trusted_time()).map(|(a, b)| a.local_minutes().abs_diff(b.local_minutes()));
    minutes.is_some_and(|minutes| minutes <= RESENDING_MINUTES)
        && text::prefix(&a.description, OPENING_BYTES) == text::prefix(&b.description, OPENING_BYTES)
}

/// `√coverage · (1 - 2^(-remarks / 3))`: six remarks that all agree make a proposal.
fn rubric_confidence(remarks: usize, coverage: f32) -> Confidence {
    Confidence::new(libm::sqrtf(coverage) * (1.0 - libm::exp2f(-(remarks as f32) / 3.0)))
}

/// The issues that share a word, each with the number of its remark.
type Group = (Term, Vec<(usize, Issue)>);

fn count_remarks<'i>(issues: impl IntoIterator<Item = &'i (usize, Issue)>) -> usize {
    tally(issues.into_iter().map(|(remark, _)| *remark)).len()
}

/// Takes the issues that hold the word flagged in most remarks, if those are `least` or more.
fn take_commonest(issues: &mut Vec<(usize, Issue)>, least: usize) -> Option<Group> {
    let holds = |issue: &Issue, term: Term| issue.words.iter().any(|(word, _)| *word == term);
    let terms = tally(issues.iter().flat_map(|(_, issue)| issue.words.iter().map(|(term, _)| *term)));
    let flags = |term: Term| count_remarks(issues.iter().filter(|(_, issue)| holds(issue, term)));
    let (count, term) = terms.into_iter().rev().map(|(term, _)| (flags(term), term)).max_by_key(|(count, _)| *count)?;
    (count >= least).then(|| (term, issues.extract_if(.., |(_, issue)| holds(issue, term)).collect()))
}

fn weighted(groups: &[Group]) -> Vec<Criterion> {
    let all_flags: usize = groups.iter().map(|(_, issues)| count_remarks(issues)).sum();
    let mut flags_before = 0;
    // Rounding the running total keeps the sum at 100.
    let percent = |flags: usize| (100 * flags + all_flags / 2) / all_flags;
    let criterion = |(term, issues): &Group| {
        let flags = count_remarks(issues);
        flags_before += flags;
        Criterion {
            name: criterion_name(*term, issues),
            flags,
            weight: percent(flags_before) - percent(flags_before - flags),
            wordings: commonest(issues.iter().map(|(_, issue)| text::excerpt(&issue.wording, 80)), EXAMPLES),
        }
    };
    groups.iter().map(criterion).collect()
}

/// The words that most of a group's issues share, in the order of its commonest wording.
fn criterion_name(term: Term, issues: &[(usize, Issue)]) -> String {
    let is_shared = |wanted: Term| {
        let holders = issues.iter().filter(|(_, issue)| issue.words.iter().any(|(word, _)| *word == wanted));
        wanted == term || 3 * holders.count() > 2 * issues.len()
    };
    let names = issues.iter().map(|(_, issue)| {
        let shared = issue.words.iter().filter(|(word, _)| is_shared(*word));
        shared.map(|(_, spelling)| &**spelling).collect::<Vec<_>>().join(" ")
    });
    commonest(names, 1).pop().unwrap_or_default()
}

/// The subject's noun, and its name with the word that mostly comes before it: "pull request".
fn subject_name(readings: &[Reading], subject: Term) -> Option<(String, String)> {
    let namings: Vec<_> = readings.iter().filter_map(|reading| reading.naming(subject)).collect();
    let spelling = commonest(namings.iter().map(|(_, noun)| *noun), 1).pop()?;
    let singular = spelling.strip_suffix('s').filter(|singular| namings.iter().any(|(_, noun)| noun == singular));
    let noun = singular.unwrap_or(spelling);
    let before = tally(namings.iter().filter_map(|(before, _)| *before))
        .into_iter()
        .find(|(_, count)| 2 * count > namings.len());
    Some((noun.into(), before.map_or_else(|| noun.into(), |(before, _)| format!("{before} {noun}"))))
}

/// Each distinct item with its count, commonest first and otherwise in order.
fn tally<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for item in items {
        match counts.iter_mut().find(|(counted, _)| *counted == item) {
            Some((_, count)) => *count += 1,
            None => counts.push((item, 1)),
        }
    }
    counts.sort_by_key(|(_, count)| core::cmp::Reverse(*count));
    counts
}

fn commonest<T: PartialEq>(items: impl Iterator<Item = T>, most: usize) -> Vec<T> {
    tally(items).into_iter().take(most).map(|(item, _)| item).collect()
}
