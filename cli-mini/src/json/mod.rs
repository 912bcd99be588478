//! The JSON shapes of patterns, proposals and skills, which commands and the server share.

use habitude_core::{
    Confidence, DaySet, EventKind, Pattern, Proposal, Review, Schedule, Skill, SkillStep, Start, Weekday,
};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::when;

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

pub fn proposal(proposal: &Proposal) -> Value {
    json!({
        "name": proposal.name,
        "kind": proposal.kind.name(),
        "confidence": confidence(proposal.confidence),
        "pattern": proposal.pattern,
        "summary": proposal.summary,
        "starts": starts(&proposal.starts),
        "note": proposal.note,
        "adjusts": proposal.adjusts,
        "diff": proposal.diff,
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

/// A pattern, with its heat map and why it is or isn't proposed.
pub fn explanation(explanation: &habitude_core::Explanation) -> Value {
    let mut fields = pattern(&explanation.pattern);
    fields["heat_map"] = json!(explanation.heat_map);
    fields["standing"] = json!(explanation.standing);
    fields
}

fn starts(starts: &[Start]) -> Value {
    starts.iter().map(|start| json!({"days": days(start.days), "at": start.at.to_string()})).collect()
}

pub fn steps(steps: &[SkillStep]) -> Value {
    let step = |step: &SkillStep| {
        // An action that was cut or redacted may no longer parse, and is then given as text.
        let action =
            step.action.as_deref().map(|action| serde_json::from_str(action).unwrap_or_else(|_| json!(action)));
        json!({"event_type": step.kind.map(EventKind::name), "wording": step.wording, "action": action})
    };
    steps.iter().map(step).collect()
}

/// `user` is the household member whose skill it is.
pub fn skill(skill: &Skill, user: Option<&str>) -> Value {
    json!({
        "name": skill.name,
        "user": user,
        "kind": skill.kind.name(),
        "description": skill.description,
        "path": skill.location,
        "pattern": skill.pattern,
        "category": skill.category,
        "steps": steps(&skill.steps),
        "starts": starts(&skill.starts),
        "timing": skill.timing.name(),
        "next_run": skill.next_run.map(when::format),
        "last_missed": skill.last_missed.map(when::format),
        "uses": skill.uses,
        "last_used": skill.last_used.map(when::format),
        "effectiveness": skill.effectiveness.map(rounded),
        "relevance": skill.relevance.map(rounded),
        "problem": skill.problem,
    })
}

pub fn skills(skills: &[Skill], user: Option<&str>) -> Value {
    skills.iter().map(|each| skill(each, user)).collect()
}

/// What [`habitude_core::Engine::approve`] returned.
pub fn approved(approved: &Skill, user: Option<&str>) -> Value {
    let mut fields = skill(approved, user);
    fields["status"] = json!("approved");
    fields
}
