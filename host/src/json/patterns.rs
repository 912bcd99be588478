//! Patterns, and the review.

use habitude_core::{Explanation, Pattern, Proposal, Review};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{confidence, occasion, schedule, skills::steps, starts, trigger};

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
        "recurrence": pattern.recurrence.as_ref().map(occasion),
        "trigger": pattern.trigger.as_ref().map(trigger),
        "frequency": pattern.frequency.map(|frequency| frequency.to_string()),
        "key": pattern.key,
        "dimension": pattern.dimension.map(|dimension| dimension.name()),
        "actor": pattern.actor.map(|actor| actor.name()),
        "project": pattern.project,
        "evidence": pattern.evidence,
        "examples": pattern.examples,
    })
}

/// Turns one pattern at a time into JSON; a thousand at once would take megabytes.
pub fn patterns(patterns: &[Pattern]) -> impl Serialize {
    struct Each<'a>(&'a [Pattern]);
    impl Serialize for Each<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.0.iter().map(pattern))
        }
    }
    Each(patterns)
}

/// A pattern, with its heat map and why it is or isn't proposed.
pub fn explanation(explanation: &Explanation) -> Value {
    let mut fields = pattern(&explanation.pattern);
    fields["heat_map"] = json!(explanation.heat_map);
    fields["standing"] = json!(explanation.standing);
    fields
}

pub fn proposal(proposal: &Proposal) -> Value {
    json!({
        "name": proposal.name,
        "kind": proposal.kind.name(),
        "confidence": confidence(proposal.confidence),
        "pattern": proposal.pattern,
        "summary": proposal.summary,
        "starts": starts(&proposal.starts),
        "when": proposal.when.as_ref().map(occasion),
        "note": proposal.note,
        "adjusts": proposal.adjusts,
        "diff": proposal.diff,
        "steps": steps(&proposal.steps),
        "procedure": proposal.procedure,
        "quotes": proposal.quotes,
        "project": proposal.project,
        "risk": proposal.risk,
    })
}

pub fn review(review: &Review) -> impl Serialize {
    #[derive(Serialize)]
    struct Fields<'a, P> {
        patterns: P,
        proposals: Value,
        missing: Option<&'a str>,
    }
    let proposals = review.proposals.iter().map(proposal).collect();
    Fields { patterns: patterns(&review.patterns), proposals, missing: review.missing.as_deref() }
}
