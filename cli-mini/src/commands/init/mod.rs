//! `habitude init`: prints what connects a host. It changes no file.

use std::{env, path};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::{
    output::{self, say},
    session::Session,
};

/// Where the templates call habitude.
const PLACEHOLDER: &str = "HABITUDE_COMMAND";
const CLAUDE_CODE_EVENTS: [&str; 6] =
    ["SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop", "SessionEnd"];

#[derive(clap::Args)]
pub struct Args {
    host: Host,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Host {
    /// Add to ~/.bashrc: eval "$(habitude init bash)"
    Bash,
    /// Add to ~/.zshrc: eval "$(habitude init zsh)"
    Zsh,
    /// Add to ~/.config/fish/config.fish: habitude init fish | source
    Fish,
    /// Hooks to merge into ~/.claude/settings.json
    ClaudeCode,
    /// A user unit that runs the daemon
    Systemd,
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    // A service doesn't get the shell's XDG_DATA_HOME either.
    let is_service = matches!(args.host, Host::Systemd);
    let words =
        invocation(session, session.globals.data_dir.as_deref().or(is_service.then(|| session.habitude.data_dir())))?;
    let command = |quote: fn(&str) -> String| words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ");
    let text = match args.host {
        Host::Bash => include_str!("hook.bash").replace(PLACEHOLDER, &command(posix_quoted)),
        Host::Zsh => include_str!("hook.zsh").replace(PLACEHOLDER, &command(posix_quoted)),
        Host::Fish => include_str!("hook.fish").replace(PLACEHOLDER, &command(fish_quoted)),
        Host::Systemd => include_str!("habitude.service")
            .replace(PLACEHOLDER, &command(systemd_quoted))
            .replace("UMask=", &(model_environment()? + "UMask=")),
        Host::ClaudeCode => {
            output::warn("merge this into ~/.claude/settings.json");
            let hook =
                json!([{"hooks": [{"type": "command", "command": command(posix_quoted) + " hook", "timeout": 10}]}]);
            let hooks: Value = CLAUDE_CODE_EVENTS.iter().map(|event| (*event, hook.clone())).collect();
            serde_json::to_string_pretty(&json!({"hooks": hooks}))?
        }
    };
    say!("{}", text.trim_end());
    Ok(())
}

/// This binary by its full path, since a host's PATH may lack it, with the options that say whose data.
fn invocation(session: &Session, data_dir: Option<&path::Path>) -> Result<Vec<String>> {
    let text = |path: &path::Path| {
        path.to_str().map(str::to_owned).with_context(|| format!("{} is not UTF-8", path.display()))
    };
    let mut words = vec![text(&env::current_exe().context("cannot tell where habitude is installed")?)?];
    if let Some(data_dir) = data_dir {
        words.push(format!("--data-dir={}", text(&path::absolute(data_dir)?)?));
    }
    words.extend(session.globals.user.iter().map(|user| format!("--user={user}")));
    words.extend(session.globals.tz.iter().map(|zone| format!("--tz={zone}")));
    Ok(words)
}

/// A service doesn't get the shell's variables, and would mine without the model.
fn model_environment() -> Result<String> {
    let Some(folder) = env::var_os("HABITUDE_MODEL_DIR").filter(|folder| !folder.is_empty()) else {
        return Ok(String::new());
    };
    let assignment = format!("HABITUDE_MODEL_DIR={}", path::absolute(folder)?.display());
    // Unlike a command line, this setting takes a dollar sign as it is.
    Ok(format!("Environment={}\n", systemd_quoted(&assignment).replace("$$", "$")))
}

fn posix_quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

fn fish_quoted(word: &str) -> String {
    format!("'{}'", word.replace('\\', r"\\").replace('\'', r"\'"))
}

fn systemd_quoted(word: &str) -> String {
    let escaped = word.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    format!("\"{}\"", escaped.replace('%', "%%").replace('$', "$$"))
}
