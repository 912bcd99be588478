//! A skill as ordinary Home Assistant automations, which need nothing of habitude.

mod calendar;
mod call;
mod pauses;
mod triggers;
mod yaml;

use habitude_core::{SkillStep, text::one_line};
use serde::Serialize;
use serde_json::{Value, json};

use self::{call::Call, triggers::Timing};
use crate::{Error, Habitude, Result, event_json::quoted, household::Embeds};

/// A skill in the form of Home Assistant's `automations.yaml`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Automations {
    /// The skill's name.
    pub name: String,
    /// A list with one automation for each of its times.
    pub yaml: String,
    /// What harm it can do, in a sentence. The person should accept that before Home Assistant gets it.
    pub risk: Option<String>,
    /// The times that have no automation, each with the reason.
    pub left_out: Vec<String>,
}

impl Habitude {
    /// The automations that carry out a proposed or approved skill whose steps are Home Assistant's service calls.
    /// A skill with no time gets one with no trigger.
    pub fn automations(&mut self, name: &str) -> Result<Automations> {
        let playbook = self.with_engine(Embeds::Never, |engine, now| engine.playbook(name, now))?;
        let refused = |why: String| Error::bad_input(format!("{name} can't be an automation: {why}"));
        let (mut automations, mut left_out) = (Vec::new(), Vec::new());
        for (start, steps) in &playbook.runs {
            let calls = match calls_of(steps) {
                Ok(calls) => calls,
                Err(why) => {
                    left_out.push(start.map_or_else(|| why.clone(), |start| format!("{start}, {why}")));
                    continue;
                }
            };
            let mut timing = Timing::of(*start, &playbook).map_err(refused)?;
            let cue = playbook.cue.as_ref().and_then(Call::of);
            if let Some(pause) = self.pause_between(cue.as_slice(), &calls[0])? {
                timing.triggers.iter_mut().for_each(|trigger| trigger["for"] = pause.clone().into());
            }
            let wordings: Vec<_> = steps.iter().map(|step| one_line(&step.wording)).collect();
            automations.push(json!({
                "id": format!("habitude-{name}-{}", automations.len() + 1),
                "alias": wordings.join(", "),
                "description": "Learned by habitude.",
                "triggers": timing.triggers,
                "conditions": timing.conditions,
                "actions": self.actions(&calls)?,
                "mode": "single",
            }));
        }
        if automations.is_empty() {
            return Err(refused(left_out.join("; ")));
        }
        Ok(Automations { name: name.into(), yaml: yaml::write(&automations.into()), risk: playbook.risk, left_out })
    }

    fn actions(&mut self, calls: &[Call]) -> Result<Vec<Value>> {
        let mut actions = Vec::new();
        for (place, call) in calls.iter().enumerate() {
            actions.extend(self.pause_between(&calls[..place], call)?.map(|pause| json!({"delay": pause})));
            actions.push(call.as_action());
        }
        Ok(actions)
    }
}

/// At least one call, or why `steps` aren't that.
fn calls_of(steps: &[SkillStep]) -> Result<Vec<Call>, String> {
    let call = |step: &SkillStep| {
        let flaw = if step.varies { "has no usual value" } else { "is no service call" };
        Call::of(step).ok_or_else(|| format!("the step {} {flaw}", quoted(&step.wording)))
    };
    if steps.is_empty() { Err("it has no steps".into()) } else { steps.iter().map(call).collect() }
}
