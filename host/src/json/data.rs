//! The store's health, backups and repairs.

use habitude_redb::{BackupSummary, Repair};
use serde_json::{Value, json};

use crate::Status;

pub fn status(status: &Status) -> Value {
    let Status { counts, embedder, sizes, users, problems, checkup, errors, .. } = status;
    let counts = counts.as_ref();
    json!({
        "events": counts.map(|counts| counts.events),
        "embedder": embedder,
        "ok": errors.is_empty(),
        "version": env!("CARGO_PKG_VERSION"),
        "enabled": status.enabled,
        "data_dir": status.folder.to_string_lossy(),
        "model_dir": status.model_dir.as_ref().map(|folder| folder.to_string_lossy()),
        "backlog": counts.map(|counts| counts.backlog),
        "skills": counts.map(|counts| json!({"proposed": counts.proposed_skills, "user": counts.user_skills})),
        "conversation": counts.map(|counts| {
            json!({"total_patterns": counts.learned, "high_confidence_patterns": counts.learned_confidently})
        }),
        "bytes": {
            "store": sizes.store, "inbox": sizes.inbox, "cache": sizes.cache,
            "skills": sizes.skills, "damaged": sizes.damaged,
        },
        "users": users,
        "problems": problems,
        "risky": status.risky.iter().map(|(name, risk)| json!({"name": name, "risk": risk})).collect::<Value>(),
        "check": checkup.as_ref().map(|checkup| json!({"damage": checkup.damage, "cache_damage": checkup.cache_damage})),
        "errors": errors,
    })
}

pub fn backup(BackupSummary { users, events, decisions, files, skipped, .. }: &BackupSummary) -> Value {
    json!({"events": events, "decisions": decisions, "files": files, "users": users, "skipped": skipped})
}

pub fn repair(repair: Option<&Repair>) -> Value {
    let Some(repair) = repair else { return json!({"repaired": false}) };
    json!({
        "repaired": true,
        "damage": repair.damage,
        "events": repair.events,
        "decisions": repair.decisions,
        "losses": repair.losses,
        "kept_in": repair.kept_in.to_string_lossy(),
    })
}
