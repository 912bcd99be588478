//! OpenClaw's transcripts.

use anyhow::Result;
use habitude_core::Outcome;

use super::{
    openclaw_envelope,
    speaker::{Marks, is_hosts},
    transcript::{BOOKKEEPING, NOT_TYPED, Transcript, text_of},
};
use crate::import::{
    json::{self, Object},
    senders::Whose,
    sink::Sink,
};

const HOST: &str = "openclaw";
/// The senders that are the gateway's own front ends, which only its owner can use.
const FRONT_ENDS: [&str; 6] = ["cli", "gateway-client", "openclaw-control-ui", "openclaw-tui", "webchat", "webchat-ui"];

#[derive(Default)]
pub(in crate::import) struct Reader {
    transcript: Transcript,
    rows_of: String,
}

impl json::Reader for Reader {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let record = Object::parse(json)?;
        self.transcript.scope.host = HOST;
        // An archive of cold sessions has the database's rows.
        if record.is("kind", "header") {
            self.enter_rows_of(&record.text("sessionId").unwrap_or_default(), sink);
        } else if let Some(event) = record.object("row").text("event_json").filter(|_| record.is("kind", "event")) {
            return self.take(line, &event, sink);
        }
        match record.tag("type").as_str() {
            "session" => {
                self.transcript.enter(HOST, &record.text("id").unwrap_or_default(), sink);
                self.transcript.scope.move_to(record.text("cwd").as_deref());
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
    /// Moves to the session whose rows follow, which may have lost their heading.
    pub fn enter_rows_of(&mut self, session: &str, sink: &mut Sink) {
        if self.rows_of != session {
            self.rows_of = session.to_owned();
            self.transcript.enter(HOST, session, sink);
        }
    }

    fn take_prompt(&mut self, line: u64, id: Option<&str>, message: &Object, sink: &mut Sink) {
        let (opened, own) = (openclaw_envelope::open(&text_of(message, "content")), message.object("__openclaw"));
        let source = message.object("provenance").tag("kind");
        let source = if source == "external_user" { "" } else { &source };
        let sender = own.text("senderId").map(String::from).or(opened.sender_id);
        let is_owner = own.text("senderIsOwner").map(|flag| flag == "true");
        self.transcript.next_sender = match sender.filter(|sender| !FRONT_ENDS.contains(&sender.as_str())) {
            _ if !source.is_empty() || is_hosts(&opened.text) => Whose::Own,
            Some(sender) => {
                let name = own.text("senderName").map(String::from).or(opened.sender_name);
                sink.whose(HOST, &sender, name.as_ref().unwrap_or(&sender), is_owner)
            }
            None => Whose::Own,
        };
        self.transcript.prompt(line, &opened.text, id, Marks { source, ..Marks::default() }, sink);
    }

    fn take_message(&mut self, line: u64, id: Option<&str>, message: &Object, sink: &mut Sink) {
        match message.tag("role").as_str() {
            "user" => self.take_prompt(line, id, message, sink),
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
