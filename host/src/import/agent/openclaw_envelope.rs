//! What OpenClaw's gateway wraps around a chat message.

use crate::import::json::Object;

/// Ends the heading of each block of context.
const MARKER: &str = "⟦openclaw:ctx⟧";
/// How lines start that it adds to what the person typed.
const ADDED_LINES: [&str; 8] = [
    "System: [",
    "System (untrusted): ",
    "[message_id:",
    "[media attached",
    "To send an image back",
    "Delivery: to send a message, use",
    "Delivery: Final assistant text is not",
    "Delivery: No visible reply is",
];
/// The first and last lines of other blocks.
const BLOCKS: [(&str, &str); 3] = [
    ("<active_memory_plugin>", "</active_memory_plugin>"),
    ("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"),
    ("[Chat messages since your last reply - for context]", "[Current message - respond to this]"),
];

/// A message without its envelope.
#[derive(Default)]
pub(super) struct Opened {
    pub text: String,
    pub sender_id: Option<String>,
    pub sender_name: Option<String>,
}

pub(super) fn open(message: &str) -> Opened {
    let (mut opened, mut kept) = (Opened::default(), Vec::new());
    let mut lines = without_stamp(message).lines().peekable();
    while let Some(line) = lines.next() {
        let heading = line.trim();
        let is_fenced = lines.peek().is_some_and(|next| next.starts_with("```"));
        if heading.strip_suffix(MARKER) == Some("Context: ") {
            break;
        } else if is_fenced
            && (heading.ends_with(MARKER) || (heading.contains("(untrusted") && heading.ends_with("):")))
        {
            let json: String = lines.by_ref().skip(1).take_while(|line| !line.starts_with("```")).collect();
            opened.note_sender(heading, &Object::parse(&json).unwrap_or_default());
        } else if heading.ends_with(MARKER) {
            lines.find(|line| line.trim().is_empty());
        } else if let Some((_, end)) = BLOCKS.iter().find(|(start, _)| heading == *start) {
            kept.pop_if(|last| *last == "Context:");
            lines.find(|line| line.trim() == *end);
        } else if !ADDED_LINES.iter().any(|start| line.starts_with(start)) {
            kept.push(line);
        }
    }
    opened.text = without_stamp(kept.join("\n").trim()).to_owned();
    opened
}

impl Opened {
    /// Other blocks tell of other people's messages.
    fn note_sender(&mut self, heading: &str, block: &Object) {
        let text = |object: &Object, keys: &[&str]| keys.iter().find_map(|key| object.text(key)).map(String::from);
        let (id, name) = if heading.starts_with("Conversation info") {
            let sender = block.object("sender");
            (text(block, &["sender_id"]).or_else(|| text(&sender, &["id", "e164"])), text(&sender, &["name"]))
        } else if heading.starts_with("Sender") {
            (text(block, &["id", "e164"]), text(block, &["name"]))
        } else {
            return;
        };
        (self.sender_id, self.sender_name) = (self.sender_id.take().or(id), self.sender_name.take().or(name));
    }
}

/// `text` without a leading `[Mon 2026-02-23 10:54 GMT-7]`.
fn without_stamp(text: &str) -> &str {
    let is_stamp = |stamp: &str| {
        stamp.split(' ').any(|word| word.get(..10).is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok()))
    };
    let stamped = text
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'))
        .filter(|(stamp, _)| is_stamp(stamp) && !stamp.starts_with("cron:"));
    stamped.map_or(text, |(_, rest)| rest.trim_start())
}
