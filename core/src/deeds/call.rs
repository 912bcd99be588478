//! Tells what an event says that the agent did.

use alloc::{string::String, vec::Vec};

use crate::{
    Actor, Event, EventKind, ToolCategories,
    json::{self, Token},
    profile::call::{Category, split_description},
    text::is_listed,
};

/// The tools with which coding agents organise their own work, in lower case and without separators.
const BOOKKEEPING: &str = "\
todowrite todoread updateplan task taskcreate taskupdate tasklist taskget taskoutput taskstop agent sendmessage teamcreate \
teamdelete skill slashcommand toolsearch askuserquestion enterplanmode exitplanmode bashoutput killshell killbash monitor \
writestdin process ls lsp viewimage";

/// One thing that the agent did.
#[derive(Debug, PartialEq)]
pub(super) enum Call<'e> {
    /// It ran this command line.
    Shell(String),
    /// It called a tool that reaches beyond the project's files.
    Tool(&'e str),
    /// It changed a file.
    Edit,
    /// It read, searched or planned.
    Look,
}

impl<'e> Call<'e> {
    /// `None` unless `event` is the agent's doing.
    pub fn of(event: &'e Event, tools: &ToolCategories) -> Option<Self> {
        match (event.kind, event.actor) {
            (_, Actor::Automation) => None,
            (EventKind::FileEdit, _) => Some(Self::Edit),
            (EventKind::Command, Actor::Agent) => Some(Self::Shell(event.description.clone())),
            (EventKind::Tool, _) | (EventKind::Integration, Actor::Agent) => {
                let (name, argument) = split_description(&event.description);
                Some(match Category::of(name, tools) {
                    Some(Category::Run) => {
                        let line = event.action.as_deref().and_then(command_line);
                        line.or_else(|| argument.map(String::from)).map_or(Self::Look, Self::Shell)
                    }
                    Some(Category::Edit) => Self::Edit,
                    Some(_) => Self::Look,
                    None if is_listed(BOOKKEEPING, &name.to_lowercase().replace(['_', '-'], "")) => Self::Look,
                    None => Self::Tool(name),
                })
            }
            _ => None,
        }
    }
}

/// The line in a shell tool's input. Of a list, only `sh -c LINE` holds one as it would be typed.
fn command_line(input: &str) -> Option<String> {
    let text = |escaped| json::unescape(escaped).collect::<String>();
    let value: Vec<Token> = json::field(input, &["command", "cmd"])?.take(7).collect();
    match value[..] {
        [Token::String { escaped, closed: true }, ..] => Some(text(escaped)),
        [
            Token::Mark(b'['),
            Token::String { escaped: shell, .. },
            _,
            Token::String { escaped: flags, .. },
            _,
            Token::String { escaped: line, .. },
            Token::Mark(b']'),
        ] if shell.ends_with("sh") && flags.ends_with('c') => Some(text(line)),
        _ => None,
    }
}
