//! The eight recommendations. Each is derived from strong behaviors when read, so it goes when they do.

use alloc::{format, vec, vec::Vec};

use super::{
    observation::{Behavior, Claim},
    report::Recommendation,
    wording,
};

/// The share of project time from which focus is a tunnel.
const TUNNEL_SHARE: f32 = 0.8;
const MIN_CLUSTERS: usize = 3;

/// Advice is for what the person does, so their agent's traits prompt none.
pub fn recommend(strong: &[&Behavior]) -> Vec<Recommendation> {
    let own: Vec<&Behavior> = strong.iter().copied().filter(|behavior| !behavior.is_agents()).collect();
    own.iter().filter_map(|behavior| for_behavior(behavior)).chain(for_co_edits(&own)).collect()
}

fn for_behavior(behavior: &Behavior) -> Option<Recommendation> {
    let (key, category, suggestion) = match behavior.claim.as_ref()? {
        Claim::LongSessions => {
            ("take_breaks", "productivity", "Work in blocks of 60 to 90 minutes, with a checkpoint and a break".into())
        }
        Claim::SkipsHandoffs => {
            ("leave_handoffs", "workflow", "Write a handoff before ending a session, for a faster start".into())
        }
        Claim::FrequentBlockers => {
            ("flag_dependencies", "planning", "Break work into smaller units and flag dependencies earlier".into())
        }
        Claim::Completion { is_low: true } => {
            ("smaller_tasks", "task_management", "Define smaller, more specific tasks".into())
        }
        Claim::PrimaryProject { share: TUNNEL_SHARE.., others, .. } if !others.is_empty() => (
            "visit_other_projects",
            "focus",
            format!("Schedule sessions for your other projects: {}", wording::list(others)),
        ),
        Claim::DetailedMessages => {
            ("smaller_commits", "git", "Try smaller, atomic commits that take fewer words to describe".into())
        }
        Claim::WeekendWork => {
            ("weekend_boundaries", "wellbeing", "If the weekend work isn't by choice, set hours for it".into())
        }
        _ => return None,
    };
    let pattern = &behavior.pattern;
    Some(Recommendation {
        key,
        category,
        suggestion,
        evidence: pattern.description.clone(),
        patterns: vec![pattern.id.clone()],
    })
}

fn for_co_edits(strong: &[&Behavior]) -> Option<Recommendation> {
    let mut clusters: Vec<Vec<u64>> = Vec::new();
    let mut triggers = Vec::new();
    for behavior in strong {
        if let Some(Claim::CoEdit(files)) = &behavior.claim {
            let linked = clusters.extract_if(.., |cluster| files.iter().any(|file| cluster.contains(file)));
            let merged = linked.flatten().chain(*files).collect();
            clusters.push(merged);
            triggers.push(&behavior.pattern);
        }
    }
    let pairs: Vec<&str> = triggers.iter().map(|pattern| pattern.description.as_str()).collect();
    (clusters.len() >= MIN_CLUSTERS).then(|| Recommendation {
        key: "shared_tests",
        category: "efficiency",
        suggestion: "Build shared tests for the files that change together".into(),
        evidence: format!("{} groups of files: {}", clusters.len(), pairs.join("; ")),
        patterns: triggers.iter().map(|pattern| pattern.id.clone()).collect(),
    })
}
