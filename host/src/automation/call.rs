//! A step's service call, read from any of its usual forms and written as an automation's action.

use habitude_core::SkillStep;
use serde_json::{Map, Value, json};

use crate::import::home_assistant::states_after;

const WRAPPERS: [&str; 3] = ["data", "service_data", "target"];
const TARGETS: [&str; 5] = ["entity_id", "device_id", "area_id", "floor_id", "label_id"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Call {
    pub domain: String,
    pub service: String,
    target: Map<String, Value>,
    pub data: Map<String, Value>,
}

impl Call {
    pub fn of(step: &SkillStep) -> Option<Self> {
        Self::read(step.action.as_deref()?)
    }

    pub fn read(json: &str) -> Option<Self> {
        let mut fields: Map<String, Value> = serde_json::from_str(json).ok()?;
        let named = fields.shift_remove("service").or_else(|| fields.shift_remove("action"))?;
        let name = match (named.as_str()?, fields.shift_remove("domain")) {
            (service, Some(Value::String(domain))) if !service.contains('.') => format!("{domain}.{service}"),
            (name, _) => name.into(),
        };
        let (domain, service) = name.split_once('.').filter(|_| is_id(&name))?;
        for wrapper in WRAPPERS.map(|wrapper| fields.shift_remove(wrapper)).into_iter().flatten() {
            fields.extend(wrapper.as_object()?.clone());
        }
        let (target, data) = fields.into_iter().partition(|(key, _)| TARGETS.contains(&key.as_str()));
        Some(Self { domain: domain.into(), service: service.into(), target, data })
    }

    /// Its one target.
    pub fn entity(&self) -> Option<&str> {
        self.target.get("entity_id")?.as_str().filter(|entity| is_id(entity))
    }

    /// Whether it would leave nothing of `earlier` if it came at once, as switching off does of switching on.
    pub fn replaces(&self, earlier: &Self) -> bool {
        let Some(entity) = self.entity().filter(|entity| earlier.entity() == Some(entity)) else { return false };
        let switches = |call: &Self| states_after(entity, &call.service).is_some();
        self.service == earlier.service || self.service == "turn_off" || (switches(self) && switches(earlier))
    }

    pub fn as_action(&self) -> Value {
        let mut action = json!({"action": format!("{}.{}", self.domain, self.service)});
        for (key, fields) in [("target", &self.target), ("data", &self.data)] {
            if !fields.is_empty() {
                action[key] = inert(&fields.clone().into());
            }
        }
        action
    }
}

/// Whether `text` has the form of an entity's or a service's id.
pub(super) fn is_id(text: &str) -> bool {
    let is_slug = |part: &str| !part.is_empty() && part.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    text.split_once('.').is_some_and(|(domain, name)| is_slug(domain) && is_slug(name))
}

/// Home Assistant runs any key or text of a call that looks like Jinja. Such text becomes a template that spells it.
fn inert(value: &Value) -> Value {
    let spelled = |text: &str| match ["{{", "{%", "{#"].iter().any(|mark| text.contains(mark)) {
        true => format!("{{{{ {} }}}}", Value::from(text)),
        false => text.to_owned(),
    };
    match value {
        Value::String(text) => spelled(text).into(),
        Value::Array(items) => items.iter().map(inert).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (spelled(key), inert(value))).collect(),
        other => other.clone(),
    }
}
