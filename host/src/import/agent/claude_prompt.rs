//! What the person typed, out of the text that Claude Code makes of it.

use habitude_core::Outcome;

/// How a tool's error starts when the call never ran: the person refused it, or one beside it failed.
const NOT_RUN: [&str; 5] = [
    "The user doesn",
    "Permission for this tool use was denied",
    "[Request interrupted",
    "<tool_use_error>Sibling tool call",
    "<tool_use_error>Cancelled",
];
/// What stands before the person's words in a refusal.
const SAID: [&str; 2] = ["the user said:", "reason for the rejection:"];
/// Elements that it adds to what the person typed.
const ADDED_ELEMENTS: [&str; 4] = ["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics"];
/// Its own commands, which work the program and ask nothing of the agent.
const BUILT_IN: &str = "add-dir agents bashes bug chrome clear color config context copy cost desktop diff doctor effort exit export \
    extra-usage fast feedback fork help hooks ide install-github-app keybindings login logout mcp memory model new output-style \
    permissions plugin plugins privacy-settings quit rate-limit-options release-notes reload-plugins remote-control rename reset \
    resume rewind sandbox skills stats status statusline tasks terminal-setup theme todos upgrade usage vim voice";
/// Those of its own that take the person's words.
const WITH_WORDS: &str = "btw compact goal plan";

fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.split_once(&format!("<{name}>"))?.1.split(&format!("</{name}>")).next().map(str::trim)
}

/// A prompt without what was added to it, and a slash command as it was typed, which is what a hook is told.
/// It is empty if nothing is left.
pub fn typed_text(prompt: &str) -> String {
    let mut text = prompt.to_owned();
    for element in ADDED_ELEMENTS {
        let (open, close) = (format!("<{element}>"), format!("</{element}>"));
        let mut parts = text.split(&open);
        let before = parts.next().unwrap_or_default();
        text =
            parts.fold(before.to_owned(), |kept, part| kept + part.split_once(&close).map_or(part, |(_, rest)| rest));
    }
    let text = text.trim();
    let marked = |start: &str, name| element(text, name).filter(|_| text.starts_with(start));
    let text = match marked("<command-", "command-name") {
        Some(name) => {
            format!("/{} {}", name.trim_start_matches('/'), element(text, "command-args").unwrap_or_default())
        }
        None => marked("<user-memory-input>", "user-memory-input").unwrap_or(text).to_owned(),
    };
    let (name, words) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
    let is_among = |list: &str| name.strip_prefix('/').is_some_and(|name| list.split(' ').any(|own| own == name));
    match () {
        () if is_among(BUILT_IN) => String::new(),
        () if is_among(WITH_WORDS) => words.trim().to_owned(),
        () => text.trim_end().to_owned(),
    }
}

/// The command line that the person ran with `!`.
pub(super) fn typed_command(prompt: &str) -> Option<&str> {
    element(prompt, "bash-input").filter(|line| prompt.trim_start().starts_with("<bash-input>") && !line.is_empty())
}

/// How a call ended whose result is this `error`.
pub fn outcome_of_error(error: &str) -> Outcome {
    if NOT_RUN.iter().any(|start| error.starts_with(start)) { Outcome::Canceled } else { Outcome::Failed }
}

/// What the person typed as they refused the call whose result is this `error`.
pub fn said_on_refusing(error: &str) -> Option<String> {
    let (_, said) =
        SAID.iter().find_map(|lead| error.split_once(lead)).filter(|_| outcome_of_error(error) == Outcome::Canceled)?;
    Some(typed_text(said.split("\n\nNote: The user's next message").next()?))
}
