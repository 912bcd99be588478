//! Approved skills.

use habitude_core::{EventKind, Skill, SkillStep};
use serde_json::{Value, json};

use super::{action, occasion, rounded, starts};
use crate::when;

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
        "procedure": skill.procedure,
        "project": skill.project,
        "risk": skill.risk,
        "starts": starts(&skill.starts),
        "when": skill.when.as_ref().map(occasion),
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

pub(super) fn steps(steps: &[SkillStep]) -> Value {
    let step = |step: &SkillStep| {
        json!({
            "event_type": step.kind.map(EventKind::name),
            "wording": step.wording,
            "action": step.action.as_deref().map(action),
            "varies": step.varies,
            "starts": starts(&step.starts),
        })
    };
    steps.iter().map(step).collect()
}
