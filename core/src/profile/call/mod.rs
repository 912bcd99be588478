//! What a tool call or a command is for.

mod input;
mod shell;

use serde::{Deserialize, Serialize};

use self::shell::main_command;
use crate::{Actor, Event, EventKind, ToolCategories, shell::Invocation, text};

const MAX_NAME_BYTES: usize = 48;

/// What a tool is for. Tools are only compared within a category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Category {
    Search,
    Edit,
    Read,
    Run,
}

impl Category {
    pub const ALL: [Self; 4] = [Self::Search, Self::Edit, Self::Read, Self::Run];

    /// The category of a tool or program, in any letter case. The user's lists come first.
    pub fn of(name: &str, extra: &ToolCategories) -> Option<Self> {
        let lists = [&extra.search, &extra.edit, &extra.read, &extra.run];
        let listed = lists.iter().position(|list| list.iter().any(|entry| entry.eq_ignore_ascii_case(name)));
        listed.map(|index| Self::ALL[index]).or_else(|| Self::built_in(name))
    }

    fn built_in(name: &str) -> Option<Self> {
        let mut name = heapless::String::<24>::try_from(name).ok()?;
        name.make_ascii_lowercase();
        Some(match name.as_str() {
            "grep"
            | "glob"
            | "egrep"
            | "fgrep"
            | "rg"
            | "ripgrep"
            | "ag"
            | "ack"
            | "find"
            | "fd"
            | "locate"
            | "grep_files"
            | "grep_search"
            | "file_search"
            | "search_files"
            | "search_file_content"
            | "codebase_search" => Self::Search,
            "edit" | "multiedit" | "write" | "notebookedit" | "apply_patch" | "edit_file" | "write_file"
            | "replace" | "str_replace" | "patch" | "vi" | "vim" | "nvim" | "nano" | "emacs" | "hx" | "code" | "ed" => {
                Self::Edit
            }
            "read" | "notebookread" | "read_file" | "read_many_files" | "view" | "cat" | "bat" | "head" | "tail"
            | "less" | "more" | "nl" | "sed" => Self::Read,
            "bash" | "sh" | "zsh" | "powershell" | "shell" | "local_shell" | "shell_command" | "exec"
            | "exec_command" | "run_shell_command" | "run_terminal_cmd" | "terminal" => Self::Run,
            _ => return None,
        })
    }

    /// The category of a command line, where arguments can change what a program does.
    fn of_command(command: &Invocation, extra: &ToolCategories) -> Option<Self> {
        let mut words = command.arguments();
        match command.program() {
            "git" if words.next() == Some("grep") => Some(Self::Search),
            "sed" if words.any(|word| word.starts_with("-i") || word == "--in-place") => Some(Self::Edit),
            "cat" if words.any(|word| word.starts_with('>')) => Some(Self::Edit),
            program => Self::of(program, extra),
        }
    }
}

/// The MCP server that `tool` belongs to: `linear` for `mcp__linear__get_issue`.
pub fn mcp_server(tool: &str) -> Option<&str> {
    tool.strip_prefix("mcp__")?.split("__").next().filter(|server| !server.is_empty())
}

/// Whether `tool` is one of the search, edit, read or run tools and programs that every agent has.
pub fn is_standard(tool: &str) -> bool {
    Category::built_in(tool).is_some()
}

/// One use of a tool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call<'a> {
    /// The tool, or the program of a person's own command.
    pub tool: &'a str,
    /// The program that a shell tool ran, if it has a category; else empty.
    pub program: &'a str,
    pub category: Option<Category>,
    /// The file that it changes, if it says.
    pub edits: Option<&'a str>,
    /// The person for a command that they typed. A tool call is the agent's, whoever logged it.
    pub actor: Actor,
}

impl Call<'_> {
    /// Passes the call that a `tool` or `command` event stands for, if any, to `count`.
    /// It is lent rather than returned because it may borrow text decoded on the stack.
    pub fn read(event: &Event, extra: &ToolCategories, count: impl FnOnce(Call)) {
        let (name, argument) = match (event.kind, event.actor) {
            (EventKind::Command, Actor::Human) => {
                if let Some(command) = main_command(&event.description) {
                    let call = Call::new(command.program(), Category::of_command(&command, extra));
                    count(Call { actor: Actor::Human, ..call });
                }
                return;
            }
            (EventKind::Command, _) => ("shell", Some(event.description.as_str())),
            _ => split_description(&event.description),
        };
        if name.is_empty() {
            return;
        }
        let mut call = Call::new(name, Category::of(name, extra));
        let input = |names| input::text_field(event.action.as_deref()?, names);
        let field;
        match call.category {
            Some(Category::Run) => {
                field = input(&["command", "cmd"]);
                if let Some(command) = field.as_deref().or(argument).and_then(main_command)
                    && let Some(category) = Category::of_command(&command, extra)
                {
                    (call.program, call.category) = (text::prefix(command.program(), MAX_NAME_BYTES), Some(category));
                }
            }
            Some(Category::Edit) => {
                field = input(&["file_path", "path", "notebook_path"]);
                call.edits = field.as_deref().or(argument);
            }
            _ => {}
        }
        count(call);
    }

    fn new(tool: &str, category: Option<Category>) -> Call<'_> {
        Call { tool: text::prefix(tool, MAX_NAME_BYTES), program: "", category, edits: None, actor: Actor::Agent }
    }
}

/// Splits `Bash: grep x` or `Bash(grep x)` into the tool and its argument.
pub fn split_description(description: &str) -> (&str, Option<&str>) {
    let description = description.trim();
    let Some(end) = description.bytes().position(|byte| matches!(byte, b'(' | b':')) else {
        return (description, None);
    };
    let (name, rest) = description.split_at(end);
    match (rest.strip_prefix(": "), rest.strip_prefix('(')) {
        (Some(argument), _) => (name, Some(argument)),
        (_, Some(argument)) => (name.trim_end(), Some(argument.strip_suffix(')').unwrap_or(argument))),
        // A colon alone is part of a name, as in `github:search`.
        _ => (description, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_call_takes_the_category_of_its_program() {
        let extra = ToolCategories { search: ["Ugrep".into()].into(), ..Default::default() };
        for (description, action, tool, category) in [
            ("Bash", Some(r#"{"command":"grep -rn foo ."}"#), "Bash", Some(Category::Search)),
            ("shell", Some(r#"{"command":["bash","-lc","sed -n 1,9p a"]}"#), "shell", Some(Category::Read)),
            ("exec_command", Some(r#"{"cmd":"sed -i s/a/b/ a"}"#), "exec_command", Some(Category::Edit)),
            ("Bash: git grep foo", None, "Bash", Some(Category::Search)),
            ("Bash(ugrep foo)", None, "Bash", Some(Category::Search)),
            ("Bash(cat > a <<EOF)", None, "Bash", Some(Category::Edit)),
            ("Bash(cargo test | grep ok)", None, "Bash", Some(Category::Run)),
            ("github:search", None, "github:search", None),
        ] {
            let mut event = Event::new(EventKind::Tool, description);
            event.action = action.map(Into::into);
            let mut seen = None;
            Call::read(&event, &extra, |call| seen = Some((call.tool == tool, call.category)));
            assert_eq!(seen, Some((true, category)), "{description}");
        }
    }
}
