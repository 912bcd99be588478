//! Looking into another program's JSON, whose shape changes from version to version.

use std::borrow::Cow;

use anyhow::Result;
use serde_json::value::RawValue;

use crate::event_json::raw;

/// Bounds the memory that one object takes. No known record has a tenth as many members.
const MAX_MEMBERS: usize = 1000;

/// A JSON object whose values are parsed only when asked for. Keys match in any letter case and
/// with any separators, and a value of the wrong type counts as absent.
#[derive(Default)]
pub struct Object<'a>(Vec<(Cow<'a, str>, &'a str)>);

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> Result<Self> {
        let mut members = Vec::new();
        raw::each_member(json, |key, value| {
            if members.len() < MAX_MEMBERS && value != "null" {
                members.push((key, value));
            }
        })?;
        Ok(Self(members))
    }

    /// The JSON text of the value of `key`.
    pub fn json(&self, key: &str) -> Option<&'a str> {
        fn letters(key: &str) -> impl Iterator<Item = u8> {
            key.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
        }
        self.0.iter().find(|(name, _)| letters(name).eq(letters(key))).map(|(_, value)| *value)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| &**key)
    }

    /// The JSON text at a path such as `data.title` or `tags.0`.
    pub fn json_at(&self, path: &str) -> Option<&'a str> {
        let mut steps = path.split('.');
        let first = self.json(steps.next()?)?;
        steps.try_fold(first, |json, step| match serde_json::from_str::<Vec<&RawValue>>(json) {
            Ok(items) => items.get(step.parse::<usize>().ok()?).map(|item| item.get()),
            Err(_) => Self::parse(json).ok()?.json(step),
        })
    }

    pub fn has(&self, key: &str) -> bool {
        self.json(key).is_some()
    }

    /// A string that isn't empty, or the spelling of a number or a boolean.
    pub fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        let json = self.json(key).filter(|json| !json.starts_with(['[', '{']))?;
        Some(raw::string(json).unwrap_or(json.into())).filter(|text| !text.is_empty())
    }

    /// Whether the value of `key` is `expected`, in any letter case.
    pub fn is(&self, key: &str, expected: &str) -> bool {
        self.text(key).is_some_and(|text| text.trim().eq_ignore_ascii_case(expected))
    }

    /// A value that names a sort of thing, in lower case; empty if absent.
    pub fn tag(&self, key: &str) -> String {
        self.text(key).unwrap_or_default().trim().to_ascii_lowercase()
    }

    /// An object; empty if absent.
    pub fn object(&self, key: &str) -> Self {
        self.json(key).and_then(|json| Self::parse(json).ok()).unwrap_or_default()
    }

    /// The JSON text of an array's items.
    pub fn items(&self, key: &str) -> Vec<&'a str> {
        let items = self.json(key).and_then(|json| serde_json::from_str::<Vec<&RawValue>>(json).ok());
        items.unwrap_or_default().into_iter().map(RawValue::get).collect()
    }

    /// The objects in an array.
    pub fn objects(&self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.items(key).into_iter().filter_map(|json| Self::parse(json).ok())
    }
}
