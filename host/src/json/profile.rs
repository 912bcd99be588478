//! The work profile.

use habitude_core::{
    Pattern,
    profile::{FollowThrough, Need, Profile, Recommendation, Totals},
};
use serde_json::{Map, Value, json};

use super::{confidence, pattern, patterns, rounded};

pub fn profile(profile: &Profile) -> Value {
    let dimension = |best: &Pattern| Some((best.dimension?.name().to_owned(), pattern(best)));
    let need = |need: &Need| (need.dimension.name().to_owned(), json!(need.missing));
    let recommendation = |Recommendation { key, category, suggestion, evidence, patterns, .. }: &Recommendation| {
        json!({
            "key": key,
            "category": category,
            "suggestion": suggestion,
            "evidence": evidence,
            "patterns": patterns,
        })
    };
    let follow_through = |row: &FollowThrough| {
        json!({
            "project": row.project,
            "actor": row.actor.name(),
            "completed": row.completed,
            "resolved": row.resolved,
            "chance": rounded(row.chance),
            "low": rounded(row.low),
            "high": rounded(row.high),
        })
    };
    let Totals { patterns: strong, mean_confidence, sessions, .. } = profile.totals;
    json!({
        "summary": profile.summary,
        "distinctive": patterns(&profile.distinctive),
        "dimensions": profile.dimensions.iter().filter_map(dimension).collect::<Map<_, _>>(),
        "insights": patterns(&profile.insights),
        "recommendations": profile.recommendations.iter().map(recommendation).collect::<Value>(),
        "follow_through": profile.follow_through.iter().map(follow_through).collect::<Value>(),
        "totals": {"patterns": strong, "mean_confidence": confidence(mean_confidence), "sessions": sessions},
        "needs": profile.needs.iter().map(need).collect::<Map<_, _>>(),
    })
}
