//! TinyClaw's `patterns.json`: the turns behind each pattern, from which it is learned afresh.

use std::{borrow::Cow, collections::BTreeMap};

use anyhow::{Context, Result};
use habitude_core::{Event, EventKind};

use super::{
    fingerprint::outline,
    json::{Object, Reader},
    sink::Sink,
};
use crate::{event_json::raw, when};

pub(super) struct Patterns;

impl Reader for Patterns {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let pattern = Object::parse(json)?;
        let category = pattern.text("category").map(Cow::into_owned);
        let time = pattern.text("lastUpdated").map(|time| when::parse(&time, &sink.options.zone)).transpose()?;
        let mut turns: Vec<_> = pattern.items("examples").into_iter().filter_map(raw::string).collect();
        turns.retain(|turn| !turn.trim().is_empty());
        if turns.is_empty() {
            turns.push(pattern.text("preference").context("the pattern has neither examples nor a preference")?);
        }
        // `lastUpdated` moves with each new example, so only an id keeps the older ones from counting again.
        let mut repeats = BTreeMap::<_, u32>::new();
        for turn in turns {
            let key = format!("tinyclaw:{}:{}", category.as_deref().unwrap_or_default(), outline(&turn));
            let repeat = repeats.entry(key.clone()).and_modify(|repeat| *repeat += 1).or_default();
            let mut event = Event::new(EventKind::Message, turn);
            event.id = Some(format!("{key}:{repeat}"));
            event.time = time;
            event.channel = Some("tinyclaw".into());
            event.category.clone_from(&category);
            sink.push(line, event);
        }
        Ok(())
    }
}
