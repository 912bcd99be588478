//! Matches today's findings to the entries that were made about them.

use alloc::{vec, vec::Vec};

use super::{Entry, Stage, Verdict};
use crate::{
    mining::{Finding, JobSlot, Step, When},
    time::MINUTES_PER_DAY,
};

/// A slot with no job has only its time to be known by, so it can't move further than this.
const SAME_SLOT_DISTANCE: u32 = 180;

/// What one step of an entry stands for today.
pub(crate) enum Resolved {
    /// The jobs that its wordings now belong to.
    Jobs(Vec<JobSlot>),
    /// The hash of its category.
    Category(u64),
}

/// The entries that speak of one finding.
#[derive(Clone, Copy, Default)]
pub(crate) struct Claim<'l> {
    /// The entry whose id the finding goes by.
    pub named_by: Option<&'l Entry>,
    pub verdict: Option<Verdict>,
    /// The entry that holds its skill, which all windows of one job share.
    pub skill: Option<&'l Entry>,
}

/// For each finding, what the entries say of it. `cues` has the id of each entry's cue, where it has one.
pub(crate) fn claims<'l>(
    entries: &[(&'l Entry, Vec<Resolved>)],
    cues: &[Option<u64>],
    findings: &[Finding],
) -> Vec<Claim<'l>> {
    let mut claims = vec![Claim::default(); findings.len()];
    for ((entry, steps), cue) in entries.iter().zip(cues) {
        let mut matches: Vec<(usize, u32, usize)> = findings
            .iter()
            .enumerate()
            .filter(|(_, finding)| same_steps(steps, &finding.steps))
            .map(|(index, finding)| {
                (steps.len().abs_diff(finding.steps.len()), distance(entry.subject.when, finding.when), index)
            })
            .filter(|(_, distance, _)| !steps.is_empty() || *distance <= SAME_SLOT_DISTANCE)
            .collect();
        matches.sort_unstable();
        if entry.subject.when.is_none() && entry.verdict == Some(Verdict::Denied) {
            let of_other_kinds =
                matches.iter().filter(|(length, _, index)| *length == 0 && !shares_a_skill(findings[*index].when));
            of_other_kinds.for_each(|(.., index)| claims[*index].verdict = entry.verdict);
        }
        keep_to_its_kind(entry, *cue, &mut matches, findings);
        let Some(&(nearest_length, _, nearest)) = matches.first() else { continue };
        matches.retain(|(length, ..)| *length == nearest_length);
        for (rank, &(_, _, index)) in matches.iter().enumerate() {
            // A verdict on one window leaves the job's other windows alone.
            let other_window = entry.subject.when.is_some()
                && matches[..rank].iter().any(|&(_, _, nearer)| findings[nearer].steps == findings[index].steps);
            let claim = &mut claims[index];
            if !other_window && claim.verdict != Some(Verdict::Denied) {
                claim.verdict = entry.verdict.or(claim.verdict);
            }
            if entry.stage() > claim.skill.and_then(Entry::stage) {
                claim.skill = Some(entry);
            }
        }
        let rank = |entry: &Entry| (entry.verdict == Some(Verdict::Denied), entry.stage());
        if claims[nearest].named_by.is_none_or(|other| rank(entry) > rank(other)) {
            claims[nearest].named_by = Some(entry);
        }
    }
    claims
}

/// A job's weekly windows are one skill, while each habit of another kind has its own.
fn shares_a_skill(when: Option<When>) -> bool {
    when.is_none_or(When::is_by_weekday)
}

/// Leaves those of the `matches`, which are nearest first and end in a finding's place, that `entry` can be about.
fn keep_to_its_kind(entry: &Entry, cue: Option<u64>, matches: &mut Vec<(usize, u32, usize)>, findings: &[Finding]) {
    let own = entry.subject.when;
    let is_shared = |(.., index): &(usize, u32, usize)| shares_a_skill(findings[*index].when);
    if shares_a_skill(own) && matches.iter().any(is_shared) {
        return matches.retain(is_shared);
    }
    // Its habit may be told by another kind by now. A skill that runs only when asked doesn't stand in for that.
    let only_when_asked = entry.stage() == Some(Stage::Approved) && !entry.is_automated();
    matches.retain(|&(_, distance, index)| match (own, findings[index].when) {
        (Some(When::Trigger(_)), _) => {
            findings[index].after.is_some_and(|after| Some(after.id) == cue) && distance <= SAME_SLOT_DISTANCE
        }
        _ if shares_a_skill(own) => !only_when_asked,
        (Some(When::Monthly(_)), Some(When::Monthly(_))) => distance <= u32::from(MINUTES_PER_DAY),
        (Some(When::Sun(own)), Some(When::Sun(other))) => own.rises == other.rises,
        (_, found) => !matches!(found, Some(When::Trigger(_) | When::Weekly(_))),
    });
    matches.truncate(1);
}

/// Whether two habits have the same steps; a chain may have gained or lost some since.
fn same_steps(decided: &[Resolved], found: &[Step]) -> bool {
    let same = |decided: &Resolved, found: &Step| match (decided, found) {
        (Resolved::Jobs(slots), Step::Job(slot)) => slots.contains(slot),
        (Resolved::Category(hash), Step::Category(category)) => *hash == category.hash,
        _ => false,
    };
    if decided.len().min(found.len()) < 2 && decided.len() != found.len() {
        return false;
    }
    let (mut decided_left, mut found_left) = (decided.iter(), found.iter());
    decided.iter().all(|step| found_left.any(|other| same(step, other)))
        || found.iter().all(|step| decided_left.any(|other| same(other, step)))
}

/// How far apart two schedules are, in minutes.
fn distance(a: Option<When>, b: Option<When>) -> u32 {
    match (a, b) {
        (Some(a), Some(b)) => a.distance(b),
        (None, None) => 0,
        _ => u32::from(MINUTES_PER_DAY),
    }
}
