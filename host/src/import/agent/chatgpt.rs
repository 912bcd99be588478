//! `conversations.json` from ChatGPT's export: a tree of messages for each conversation.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::{
    speaker::Marks,
    transcript::{BOOKKEEPING, Transcript},
};
use crate::{
    event_json::raw,
    import::{
        json::{Object, Reader},
        sink::Sink,
    },
    when,
};

const HOST: &str = "chatgpt";

pub(in crate::import) struct Conversations;

impl Reader for Conversations {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let conversation = Object::parse(json)?;
        let mapping = conversation.json("mapping").context("the conversation has no mapping of messages")?;
        let begun = conversation.text("create_time");
        let id = conversation.text("conversation_id").or_else(|| conversation.text("id")).or(begun.clone());
        let mut transcript = Transcript::default();
        transcript.enter(HOST, &id.unwrap_or_default(), sink);
        let mut time = begun;
        for (id, message) in shown_messages(mapping, conversation.text("current_node").as_deref())? {
            time = message.text("create_time").or(time);
            transcript.scope.time = when::parse(time.as_deref().context("a message has no time")?, &sink.options.zone)?;
            let (content, metadata) = (message.object("content"), message.object("metadata"));
            let is_words = matches!(content.tag("content_type").as_str(), "" | "text" | "multimodal_text");
            let is_shown = is_words && !metadata.is("is_visually_hidden_from_conversation", "true");
            match message.object("author").tag("role").as_str() {
                "user" if is_shown => transcript.prompt(line, &words(&content), Some(&id), Marks::default(), sink),
                "assistant" if is_shown && matches!(message.tag("recipient").as_str(), "" | "all") => {
                    transcript.reply(&words(&content));
                }
                _ => sink.skip(BOOKKEEPING),
            }
        }
        transcript.finish(sink);
        Ok(())
    }
}

/// The messages on the way to the `last` one, which leaves out those that were edited away. Without it, all by time.
fn shown_messages<'a>(mapping: &'a str, last: Option<&str>) -> Result<Vec<(String, Object<'a>)>> {
    let mut nodes = BTreeMap::new();
    raw::each_member(mapping, |id, node| drop(nodes.insert(id.into_owned(), Object::parse(node).unwrap_or_default())))?;
    let (mut path, mut next) = (Vec::new(), last.map(String::from));
    while let Some((id, node)) = next.and_then(|id| nodes.remove_entry(&id)) {
        next = node.text("parent").map(String::from);
        path.push((id, node.object("message")));
    }
    path.reverse();
    if path.is_empty() {
        let time = |message: &Object| message.text("create_time").and_then(|time| time.parse().ok()).unwrap_or(0.0);
        path.extend(nodes.into_iter().map(|(id, node)| (id, node.object("message"))));
        path.sort_by(|(_, a), (_, b)| f64::total_cmp(&time(a), &time(b)));
    }
    path.retain(|(_, message)| message.has("author"));
    Ok(path)
}

/// The written or spoken parts of a message.
fn words(content: &Object) -> String {
    let part = |json| raw::string(json).or_else(|| Object::parse(json).ok()?.text("text"));
    content.items("parts").into_iter().filter_map(part).collect::<Vec<_>>().join("\n").trim().to_owned()
}
