//! Jobs, and the corrections to them.

use habitude_core::{Job, JobCorrection, JobList};
use serde_json::{Value, json};

use super::action;

pub fn jobs(list: &JobList) -> Value {
    json!({
        "jobs": list.jobs.iter().map(job).collect::<Value>(),
        "corrections": list.corrections.iter().map(correction).collect::<Value>(),
    })
}

fn job(job: &Job) -> Value {
    json!({
        "id": job.id,
        "name": job.name,
        "samples": job.samples,
        "wordings": job.wordings.iter().map(|(text, count)| json!({"text": text, "count": count})).collect::<Value>(),
        "action": job.action.as_deref().map(action),
    })
}

fn correction(JobCorrection { number, kind, wordings, name, .. }: &JobCorrection) -> Value {
    json!({"number": number, "kind": kind.name(), "wordings": wordings, "name": name})
}
