//! OpenClaw's transcripts.

use std::borrow::Cow;

use anyhow::Result;
use habitude_core::{Actor, Outcome};

use super::transcript::{BOOKKEEPING, NOT_TYPED, Transcript, text_of};
use crate::import::{
    json::{self, Object},
    sink::Sink,
};

const HOST: &str = "openclaw";
/// How the prompts of timers start. They repeat punctually, and must not pass for habits.
const TIMED_PROMPTS: [&str; 3] = ["[cron:", "Read HEARTBEAT.md", "[OpenClaw heartbeat"];
/// How other text starts that the gateway sends in the person's name.
const HOST_TEXT: [&str; 5] = [
    "A new session was started via",
    "Pre-compaction memory flush",
    "[Subagent Context]",
    "[System Message]",
    "[Inter-session message]",
];
/// How lines start that it adds to what the person typed.
const ADDED_LINES: [&str; 5] =
    ["System: [", "System (untrusted): ", "[message_id:", "[media attached", "To send an image back"];

#[derive(Default)]
pub(in crate::import) struct Reader {
    transcript: Transcript,
}

impl json::Reader for Reader {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let record = Object::parse(json)?;
        self.transcript.scope.host = HOST;
        match record.tag("type").as_str() {
            "session" => {
                self.transcript.enter(HOST, &record.text("id").unwrap_or_default(), sink);
                self.transcript.scope.project = record.text("cwd").map(Cow::into_owned);
            }
            "message" => {
                if self.transcript.reach(&record, sink) {
                    self.take_message(line, record.text("id").as_deref(), &record.object("message"), sink);
                }
            }
            _ => sink.skip(BOOKKEEPING),
        }
        Ok(())
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<()> {
        self.transcript.finish(sink);
        Ok(())
    }
}

impl Reader {
    fn take_message(&mut self, line: u64, id: Option<&str>, message: &Object, sink: &mut Sink) {
        match message.tag("role").as_str() {
            "user" => {
                let text = without_envelope(&text_of(message, "content"));
                let starts_with_any = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
                if text.is_empty() || starts_with_any(&HOST_TEXT) {
                    return sink.skip(NOT_TYPED);
                }
                let actor = if starts_with_any(&TIMED_PROMPTS) { Actor::Automation } else { Actor::Human };
                self.transcript.prompt(line, &text, id, actor, sink);
            }
            "assistant" => {
                self.transcript.reply(&text_of(message, "content"));
                for call in message.objects("content").filter(|block| block.is("type", "toolCall")) {
                    let (id, name) = (call.text("id"), call.text("name").unwrap_or_default());
                    self.transcript.call(line, id.as_deref(), &name, call.json("arguments").unwrap_or_default(), sink);
                }
            }
            "toolresult" => {
                let id = message.text("toolCallId").unwrap_or_default();
                self.transcript.result(&id, message.is("isError", "true").then_some(Outcome::Failed), sink);
            }
            _ => sink.skip(NOT_TYPED),
        }
    }
}

/// `text` without the gateway's notices, its blocks of metadata and its `[Mon 2026-02-23 10:54 GMT-7]`.
fn without_envelope(text: &str) -> String {
    let mut lines = text.lines().peekable();
    let mut kept = Vec::new();
    while let Some(line) = lines.next() {
        if line.contains("(untrusted")
            && line.ends_with("):")
            && lines.next_if(|next| next.starts_with("```")).is_some()
        {
            lines.find(|line| line.starts_with("```"));
        } else if !ADDED_LINES.iter().any(|start| line.starts_with(start)) {
            kept.push(line);
        }
    }
    let text = kept.join("\n");
    let text = text.trim();
    let is_stamp = |stamp: &str| {
        stamp.split(' ').any(|word| word.get(..10).is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok()))
    };
    let stamped = text
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'))
        .filter(|(stamp, _)| is_stamp(stamp) && !stamp.starts_with("cron:"));
    stamped.map_or(text, |(_, rest)| rest.trim_start()).to_owned()
}
