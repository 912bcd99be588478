//! What a tool call does, as far as its name and input tell.

use std::borrow::Cow;

use habitude_core::Outcome;
use serde_json::json;
use shlex::Shlex;

use crate::{
    event_json::{raw, squash},
    import::json::Object,
    own_commands,
};

const SHELL_TOOLS: [&str; 9] = [
    "bash",
    "powershell",
    "shell",
    "shellcommand",
    "localshell",
    "exec",
    "execcommand",
    "containerexec",
    "runterminal",
];
const EDIT_TOOLS: [&str; 6] = ["edit", "multiedit", "write", "notebookedit", "editfile", "writefile"];
/// The engine refuses a longer one.
const MAX_ACTION_BYTES: usize = 8192;
const PATCH_HEADINGS: [&str; 3] = ["*** Update File: ", "*** Add File: ", "*** Delete File: "];

/// How far a to-do has come.
#[derive(Clone, Copy)]
pub(super) enum Progress {
    Started,
    Ended(Outcome),
}

/// The command line that a shell tool runs.
pub(super) fn shell_command(tool: &str, input: &Object) -> Option<String> {
    if !SHELL_TOOLS.contains(&squash(tool).as_str()) {
        return None;
    }
    if let Some(command) = input.text("command").or_else(|| input.text("cmd")) {
        return Some(command.into_owned());
    }
    let words: Vec<_> = input.items("command").into_iter().filter_map(raw::string).collect();
    match &words[..] {
        [] => None,
        [shell, flags, script] if shell.ends_with("sh") && flags.ends_with('c') => Some(script.to_string()),
        [program, patch] if program == "apply_patch" => Some(format!("apply_patch <<EOF\n{patch}")),
        _ => shlex::try_join(words.iter().map(|word| &**word)).ok(),
    }
}

/// Whether a call runs habitude's `forget`, so that it and the talk around it hold the text to forget.
pub fn forgets(tool: &str, input: &str) -> bool {
    let runs = || {
        shell_command(tool, &Object::parse(input).ok()?)
            .map(|command| own_commands::forgets(&without_documents(&command)))
    };
    (tool.contains("habitude") && tool.ends_with("forget")) || (input.contains("forget") && runs() == Some(true))
}

/// A shell call as an event's `action`. A long command is redacted before it is cut, or half a secret might be left.
pub(super) fn action(command: &str) -> String {
    let action = |command: &str| json!({ "command": command }).to_string();
    let command = without_documents(command);
    if action(&command).len() <= MAX_ACTION_BYTES {
        return action(&command);
    }
    let redacted = habitude_core::redact(&command);
    let mut lengths = (0..).map(|halvings| (MAX_ACTION_BYTES / 2) >> halvings);
    let cut = |length| Some(action(&format!("{} […]", &redacted[..redacted.floor_char_boundary(length)])));
    lengths.find_map(|length| cut(length).filter(|action| action.len() <= MAX_ACTION_BYTES)).unwrap_or_default()
}

/// `command` with a mark in place of each here-document, which is a file's contents rather than a command.
fn without_documents(command: &str) -> String {
    let (mut lines, mut kept) = (command.split('\n'), Vec::new());
    while let Some(line) = lines.next() {
        kept.push(line);
        if let Some(delimiter) = delimiter(line) {
            kept.push("[…]");
            kept.extend(lines.find(|line| line.trim() == delimiter));
        }
    }
    kept.join("\n")
}

/// The word that ends the here-document which `line` opens.
fn delimiter(line: &str) -> Option<&str> {
    let (_, opening) = line.split_once("<<")?;
    let mut words =
        opening.trim_start_matches(['-', ' ', '\'', '"', '\\']).split(|c: char| !c.is_alphanumeric() && c != '_');
    words.next().filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}

/// `command` up to its first here-document.
fn before_document(command: &str) -> &str {
    let end = command.find("<<").and_then(|start| Some(start + command[start..].find('\n')?));
    &command[..end.unwrap_or(command.len())]
}

/// The files that an editing tool changes, or that a patch in its input or in `text` names.
pub(super) fn edited_files(tool: &str, input: &Object, text: Option<&str>) -> Vec<String> {
    let tool = squash(tool);
    if EDIT_TOOLS.contains(&tool.as_str()) {
        let path = ["file_path", "path", "notebook_path"].into_iter().find_map(|key| input.text(key));
        return path.map(Cow::into_owned).into_iter().collect();
    }
    let patch = text.map(Cow::from).or_else(|| input.text("input")).or_else(|| input.text("patch"));
    let patch = patch.filter(|patch| tool == "applypatch" || patch.contains("apply_patch")).unwrap_or_default();
    let paths = patch.lines().filter_map(|line| PATCH_HEADINGS.iter().find_map(|heading| line.strip_prefix(heading)));
    paths.map(str::trim).filter(|path| !path.is_empty()).map(String::from).collect()
}

/// The first line of the message, if `command` makes a git commit and gives one.
pub(super) fn commit_subject(command: &str) -> Option<String> {
    let script = before_document(command);
    let heredoc = command[script.len()..].lines().map(str::trim).find(|line| !line.is_empty());
    // Cut before its here-document, `-m "$(cat <<EOF` has a quote left open.
    let script = script.split("\"$(cat <<").next().unwrap_or(script);
    let mut words = Shlex::new(script);
    loop {
        words.find(|word| word == "git")?;
        let mut subcommand = words.next()?;
        while subcommand == "-C" || subcommand == "-c" {
            subcommand = words.nth(1)?;
        }
        if subcommand == "commit" {
            break;
        }
    }
    let message = loop {
        let Some(word) = words.next() else { break heredoc?.to_owned() };
        let is_short = word.starts_with('-') && !word.starts_with("--");
        match word.strip_prefix("--message=").or_else(|| word.strip_prefix("-m").filter(|rest| !rest.is_empty())) {
            Some(message) => break message.to_owned(),
            None if word == "--message" || (is_short && word.ends_with('m')) => {
                break words.next().or(heredoc.map(String::from))?;
            }
            None if matches!(word.as_str(), "--dry-run" | "&&" | "||" | ";" | "|") => return None,
            None => {}
        }
    };
    message.lines().map(str::trim).find(|line| !line.is_empty()).map(String::from)
}

/// The to-dos or plan steps that an update shows as begun or over.
pub(super) fn tasks(tool: &str, input: &Object) -> Vec<(String, Progress)> {
    let progress = |task: &Object| match task.tag("status").as_str() {
        "in_progress" => Some(Progress::Started),
        "completed" => Some(Progress::Ended(Outcome::Completed)),
        "cancelled" | "canceled" | "deleted" => Some(Progress::Ended(Outcome::Canceled)),
        _ => None,
    };
    let listed = |list: &str, text: &str| {
        input.objects(list).filter_map(|task| Some((task.text(text)?.trim().to_owned(), progress(&task)?))).collect()
    };
    match squash(tool).as_str() {
        "todowrite" => listed("todos", "content"),
        "updateplan" => listed("plan", "step"),
        // The update carries only the task's number.
        "taskupdate" => input.text("taskId").map(|id| format!("Task {id}")).zip(progress(input)).into_iter().collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_follows_a_document_is_kept() {
        let command = "git commit -m \"$(cat <<'EOF'\nSecret\n\nplans\nEOF\n)\" && git push";
        assert_eq!(without_documents(command), "git commit -m \"$(cat <<'EOF'\n[…]\nEOF\n)\" && git push");
        assert_eq!(without_documents("cat <<-END\nnever closed"), "cat <<-END\n[…]");
        assert_eq!(without_documents("cat <<< a\necho $((1 << 2))\nls"), "cat <<< a\necho $((1 << 2))\nls");
    }

    #[test]
    fn a_commit_is_found_however_its_message_is_given() {
        for command in [
            "git commit -m 'Fix \"it\"'",
            "git add -A && git -C app commit -qam \"Fix \\\"it\\\"\n\nBecause.\" && git push",
            "git commit --message='Fix \"it\"'",
            "git commit -m \"$(cat <<'EOF'\nFix \"it\"\n\nIt's broken.\nEOF\n)\"",
            "git commit -F - <<EOF\nFix \"it\"\nEOF",
        ] {
            assert_eq!(commit_subject(command).as_deref(), Some("Fix \"it\""), "{command}");
        }
        for command in
            ["git log -m x", "echo 'git commit -m x'", "git commit --dry-run -m x", "cat <<A\ngit commit -m x"]
        {
            assert_eq!(commit_subject(command), None, "{command}");
        }
    }
}
