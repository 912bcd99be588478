//! The JSON shapes of patterns and proposals, which commands and the server share.

use habitude_core::{Confidence, DaySet, Pattern, Proposal, Review, Schedule, Weekday};
use serde_json::{Value, json};

/// A rate or a probability to three decimals; more would claim a precision that isn't there.
pub fn rounded(value: f32) -> Value {
    json!((f64::from(value) * 1000.0).round() / 1000.0)
}

pub fn confidence(confidence: Confidence) -> Value {
    rounded(confidence.get())
}

/// ISO weekdays: Monday is 1.
pub fn days(days: DaySet) -> Value {
    days.iter().map(Weekday::iso).collect()
}

pub fn schedule(schedule: Schedule) -> Value {
    json!({"days": days(schedule.days), "start": schedule.start.to_string(), "minutes": schedule.minutes})
}

pub fn pattern(pattern: &Pattern) -> Value {
    json!({
        "id": pattern.id,
        "kind": pattern.kind.name(),
        "description": pattern.description,
        "confidence": confidence(pattern.confidence),
        "samples": pattern.samples,
        "status": pattern.status.name(),
        "tasks": pattern.tasks,
        "schedule": pattern.schedule.map(schedule),
        "frequency": pattern.frequency.map(|frequency| frequency.to_string()),
        "key": pattern.key,
        "dimension": pattern.dimension.map(|dimension| dimension.name()),
        "project": pattern.project,
        "evidence": pattern.evidence,
        "examples": pattern.examples,
    })
}

pub fn patterns(patterns: &[Pattern]) -> Value {
    patterns.iter().map(pattern).collect()
}

pub fn proposal(proposal: &Proposal) -> Value {
    json!({
        "name": proposal.name,
        "kind": proposal.kind.name(),
        "confidence": confidence(proposal.confidence),
        "pattern": proposal.pattern,
        "summary": proposal.summary,
    })
}

pub fn review(review: &Review) -> Value {
    json!({
        "patterns": patterns(&review.patterns),
        "proposals": review.proposals.iter().map(proposal).collect::<Value>(),
        "missing": review.missing,
    })
}

/// A pattern, with its heat map and why it is or isn't proposed.
pub fn explanation(explanation: &habitude_core::Explanation) -> Value {
    let mut fields = pattern(&explanation.pattern);
    fields["heat_map"] = json!(explanation.heat_map);
    fields["standing"] = json!(explanation.standing);
    fields
}
