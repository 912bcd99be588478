//! The normalised form of a command line or an integration action: what is done, without the
//! details that change from one time to the next.

use crate::{
    shell::{self, Invocation},
    text::is_listed,
};

const MAX_WORDS: usize = 12;

/// Programs whose arguments are what they work on, even when those look like subcommands.
const WITHOUT_SUBCOMMANDS: &str = "\
cd pushd popd z j ls ll la l dir tree cat bat less more head tail vi vim nvim view emacs nano ed ex pico hx code subl \
open xdg-open rm rmdir mkdir cp mv ln touch chmod chown echo printf grep egrep fgrep rg ag ack find fd locate sed awk \
jq cut tr sort uniq wc diff cmp tee man info help which type whereis file stat du df kill pkill killall pgrep export \
unset set setenv alias unalias cc gcc g++ clang rustc javac lpr mail finger talk write ping dig curl wget tar zip \
unzip gzip gunzip scp rsync sleep fg bg";
/// Programs that are told by the script, module or host that they are given.
const WITH_TARGET: &str = "\
python python2 python3 node ruby perl php lua bash sh zsh fish source . npx uvx bunx ssh mosh rlogin ansible-playbook";
/// Programs whose subcommand may follow options.
const WITH_SUBCOMMANDS: &str = "\
git hg svn jj cargo rustup go npm pnpm yarn bun deno pip pip3 uv poetry conda make just docker podman docker-compose \
kubectl helm terraform systemctl apt apt-get dnf brew gh glab aws gcloud az mvn gradle gradlew dotnet tmux";
/// Programs that take two words, as in `gh pr create` and `systemctl restart nginx`.
const WITH_TWO_SUBCOMMANDS: &str = "gh glab aws gcloud az systemctl service kubectl ip nmcli";
/// Subcommands that take one of their own, as in `npm run build` and `git stash pop`.
const GROUPS: &str = "\
run exec compose stash remote submodule worktree bisect container image volume network system mod pip tool services \
workspace";

/// The words that identify a command: for each command of a pipeline or list, its program and its
/// subcommand or script. `sudo git -C app commit -m "fix"` gives `git`, `commit`.
pub(crate) fn command_form(line: &str) -> impl Iterator<Item = &str> {
    let is_call = call(line).is_some();
    let commands = shell::invocations(if is_call { "" } else { line }).flat_map(invocation_form);
    action_form(if is_call { line } else { "" }).chain(commands).take(MAX_WORDS)
}

#[cfg(feature = "alloc")]
pub(crate) fn is_known_program(program: &str) -> bool {
    [WITHOUT_SUBCOMMANDS, WITH_TARGET, WITH_SUBCOMMANDS].iter().any(|list| is_listed(list, program))
}

/// Whether `program` is told by the script, module or host that it is given.
pub(crate) fn takes_target(program: &str) -> bool {
    is_listed(WITH_TARGET, program)
}

/// The program of one command, with its subcommands or script.
pub(crate) fn invocation_form(command: Invocation<'_>) -> impl Iterator<Item = &str> {
    let program = command.program();
    let mut reader = ArgumentReader { expect: Expect::after(program), is_value: false };
    [program].into_iter().chain(command.arguments().filter_map(move |word| reader.read(word)))
}

/// The words that identify an action on a device or service, without its result, its quantities or
/// quoted text. `slack_read(#dev): 87 messages` gives `slack_read`, `#dev`.
pub(crate) fn action_form(action: &str) -> impl Iterator<Item = &str> {
    let (name, rest) = (call(action).map(|(name, _)| name), action_words(action));
    let mut words = rest.split([' ', '\t', ':', ',', '=', '"', '\'']).filter(|word| !word.is_empty()).peekable();
    let named = core::iter::from_fn(move || {
        loop {
            let word = words.next()?;
            // In "lamp 2 on" the number names the device.
            let numbers_device = words.peek().is_some_and(|next| is_listed("on off turned", next));
            if numbers_device || word.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_alphabetic) {
                return Some(word);
            }
        }
    });
    name.into_iter().chain(named).take(MAX_WORDS)
}

/// The part of an action that names its target: the first argument of a call, or else all up to any quoted text.
pub(super) fn action_words(action: &str) -> &str {
    call(action).map(|(_, target)| target).or(action.split(['"', '“', '{', '\n']).next()).unwrap_or_default()
}

/// The name and target of `name(target, ...)`. A first argument of over three words is no target.
fn call(text: &str) -> Option<(&str, &str)> {
    let (name, arguments) = text.trim_start().split_once('(')?;
    let target = arguments.split([',', ')']).next().filter(|target| target.split_whitespace().nth(3).is_none());
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    is_name.then_some((name, target.unwrap_or_default()))
}

/// What the next argument of a command may be.
#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Target,
    Subcommand { after_options: bool, then_another: bool },
    Nothing,
}

impl Expect {
    fn after(program: &str) -> Self {
        if is_listed(WITHOUT_SUBCOMMANDS, program) {
            Self::Nothing
        } else if takes_target(program) {
            Self::Target
        } else {
            let then_another = is_listed(WITH_TWO_SUBCOMMANDS, program);
            Self::Subcommand { after_options: then_another || is_listed(WITH_SUBCOMMANDS, program), then_another }
        }
    }
}

struct ArgumentReader {
    expect: Expect,
    /// The next word is an option's value or a redirection's file.
    is_value: bool,
}

impl ArgumentReader {
    /// The part of `word` that belongs in the form.
    fn read<'a>(&mut self, word: &'a str) -> Option<&'a str> {
        if core::mem::take(&mut self.is_value) || self.expect == Expect::Nothing {
            return None;
        }
        self.is_value = shell::takes_value(word);
        let kept;
        (self.expect, kept) = match self.expect {
            Expect::Subcommand { after_options: false, .. } if shell::is_option(word) => (Expect::Nothing, None),
            unchanged if shell::is_option(word) || shell::is_redirection(word) => (unchanged, None),
            Expect::Target => {
                (Expect::Subcommand { after_options: false, then_another: false }, Some(shell::file_name(word)))
            }
            unchanged if word.contains('=') => (unchanged, None),
            _ if !is_subcommand(word) => (Expect::Nothing, None),
            Expect::Subcommand { then_another, .. } if then_another || is_listed(GROUPS, word) => {
                (Expect::Subcommand { after_options: true, then_another: false }, Some(word))
            }
            _ => (Expect::Nothing, Some(word)),
        };
        kept
    }
}

/// Whether `word` looks like `build` or `test:e2e` rather than a file, a number or quoted text.
fn is_subcommand(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-_:".contains(&byte))
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    #[test]
    fn a_command_is_its_programs_and_subcommands() {
        for (line, form) in [
            ("git push origin main", "git push"),
            ("git commit -m 'a; b | c' -m \"it\\\"s\"", "git commit"),
            ("sudo -u ci RUST_LOG=1 /usr/bin/git -C app stash pop", "git stash pop"),
            ("cargo +nightly test parser 2>&1 | tail -n 5", "cargo test tail"),
            ("cd $(git rev-parse --show-toplevel) && make -j8 check > log # again", "cd make check"),
            ("npm run test:e2e -- --headed", "npm run test:e2e"),
            ("docker compose -f dev.yml up -d", "docker compose up"),
            ("python3 -m pytest tests/", "python3 pytest"),
            ("timeout 5s ./manage.py migrate", "manage.py migrate"),
            ("ssh -p 22 pi@hub", "ssh pi@hub"),
            ("vim notes", "vim"),
            ("cat <<EOF\nrm it\nEOF", "cat"),
            ("/model executor ollama/codestral", "/model executor"),
            ("slack_read(#dev): 87 messages", "slack_read #dev"),
            ("echo 'never closed", "echo"),
        ] {
            assert_eq!(command_form(line).collect::<Vec<_>>().join(" "), form);
        }
    }

    #[test]
    fn an_action_is_its_name_target_and_state() {
        for (action, form) in [
            ("slack_send(#dev, \"back in 5\"): ok", "slack_send #dev"),
            ("web_search(how tall is the tower)", "web_search"),
            ("light.lamp_2: on", "light.lamp_2 on"),
            ("climate.hall 21.5", "climate.hall"),
            ("Lamp 2 turned off", "Lamp 2 turned off"),
            ("notify.phone \"dinner is ready\"", "notify.phone"),
        ] {
            assert_eq!(action_form(action).collect::<Vec<_>>().join(" "), form);
        }
    }
}
