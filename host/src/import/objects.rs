//! Passes a JSON file's objects to the reader of its format.

use anyhow::Result;
use habitude_core::EventKind;

use super::{
    agent::{chatgpt, claude_code, codex, openclaw},
    events::Events,
    format::Format,
    home_assistant::Changes,
    json::{Object, Reader, Records},
    lines::decode,
    sink::Sink,
    timewarrior, tinyclaw,
};

/// Which formats to take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Anything,
    /// Agents keep other logs beside their transcripts, some of which repeat the prompts.
    Transcripts,
}

pub(super) fn read(mut records: Records, wanted: Wanted, sink: &mut Sink) -> Result<()> {
    let mut reader = sink.options.format.map(|format| start(format, sink));
    while let Some((line, record)) = records.next_bytes() {
        let bytes = record.as_ref().map_or(0, |record| record.len() + 1);
        let outcome = match record.map(decode) {
            Err(cause) => Err(cause),
            Ok(json) if json.trim().is_empty() => Ok(()),
            Ok(json) => match &mut reader {
                Some(reader) => reader.take(line, &json, sink),
                None => match Object::parse(&json).map(|first| detect(&first)) {
                    Ok(format) if wanted == Wanted::Transcripts && !format.is_transcript() => {
                        sink.pass_over();
                        return Ok(());
                    }
                    // Columns that the user maps are those of a plain log.
                    Ok(Format::Timewarrior) if !sink.options.columns.is_empty() => {
                        reader.insert(start(Format::Jsonl, sink)).take(line, &json, sink)
                    }
                    Ok(format) => reader.insert(start(format, sink)).take(line, &json, sink),
                    Err(cause) => Err(cause),
                },
            },
        };
        sink.end_record(line, bytes, outcome)?;
    }
    reader.map_or(Ok(()), |mut reader| reader.finish(sink))
}

/// The format whose files start with `first`.
fn detect(first: &Object) -> Format {
    let has_any = |keys: &[&str]| keys.iter().any(|key| first.has(key));
    let has_foreign_type = first.text("type").is_some_and(|name| EventKind::from_name(&name).is_none());
    if first.has("description") {
        if first.has("day_of_week") { Format::Openkoi } else { Format::Jsonl }
    } else if first.has("mapping") && has_any(&["create_time", "current_node", "title"]) {
        Format::Chatgpt
    } else if first.has("display") && first.has("timestamp") && has_any(&["pastedContents", "project"]) {
        Format::ClaudeCode
    } else if first.is("kind", "header") && first.has("sessionId") {
        Format::Openclaw
    } else if timewarrior::is_interval(first) {
        Format::Timewarrior
    } else if has_foreign_type && first.has("payload") {
        Format::Codex
    } else if first.is("type", "session") || (first.has("type") && first.has("parentId")) {
        Format::Openclaw
    } else if has_foreign_type && has_any(&["sessionId", "uuid", "leafUuid", "messageId", "agentId"]) {
        Format::ClaudeCode
    } else if first.has("last_changed") || (first.has("when") && has_any(&["entity_id", "domain"])) {
        Format::HomeAssistant
    } else if has_any(&["preference", "examples"]) && has_any(&["lastUpdated", "confidence"]) {
        Format::Tinyclaw
    } else {
        Format::Jsonl
    }
}

fn start(format: Format, sink: &mut Sink) -> Box<dyn Reader> {
    sink.recognised(format);
    // Their ids name what happened, in whatever words an earlier release stored it.
    if format.is_transcript() || format == Format::Timewarrior {
        sink.trust_ids();
    }
    match format {
        Format::Chatgpt => Box::new(chatgpt::Conversations),
        Format::Timewarrior => Box::new(timewarrior::Intervals),
        Format::ClaudeCode => Box::new(claude_code::Reader::default()),
        Format::Codex => Box::new(codex::Reader::default()),
        Format::Openclaw => Box::new(openclaw::Reader::default()),
        Format::HomeAssistant => Box::new(Changes::default()),
        Format::Tinyclaw => Box::new(tinyclaw::Patterns),
        _ => Box::new(Events),
    }
}
