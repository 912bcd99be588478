//! The normalised form of a command line or an integration action: what is done, without the
//! details that change from one time to the next.

const MAX_WORDS: usize = 12;

/// Programs that only run the command after them.
const WRAPPERS: &str = "sudo doas env time nohup nice ionice command builtin exec noglob timeout watch xargs";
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
/// Options that take a value, when they come before a subcommand or a wrapped command.
const VALUED_OPTIONS: &str = "\
-C -c -f -n -u -p -i -l -H --file --context --namespace --profile --region --prefix --filter --git-dir --project-name";

fn is_in(list: &str, word: &str) -> bool {
    // Searching for the word is several times faster than splitting the list.
    let bounds = |at: usize| list.as_bytes().get(at).is_none_or(|byte| *byte == b' ');
    !word.is_empty()
        && list.contains(word)
        && list.match_indices(word).any(|(at, _)| bounds(at.wrapping_sub(1)) && bounds(at + word.len()))
}

/// The words that identify a command: for each command of a pipeline or list, its program and its
/// subcommand or script. `sudo git -C app commit -m "fix"` gives `git`, `commit`.
pub(crate) fn command_form(line: &str) -> impl Iterator<Item = &str> {
    let is_call = call(line).is_some();
    let mut reader = FormReader::default();
    let shell = shell_words(if is_call { "" } else { line }).filter_map(move |word| reader.read(word));
    action_form(if is_call { line } else { "" }).chain(shell).take(MAX_WORDS)
}

/// The words that identify an action on a device or service, without its result, its quantities or
/// quoted text. `slack_read(#dev): 87 messages` gives `slack_read`, `#dev`.
pub(crate) fn action_form(action: &str) -> impl Iterator<Item = &str> {
    let (name, rest) = match call(action) {
        Some((name, target)) => (Some(name), target),
        None => (None, action.split(['"', '“', '{', '\n']).next().unwrap_or_default()),
    };
    let mut words = rest.split([' ', '\t', ':', ',', '=', '"', '\'']).filter(|word| !word.is_empty()).peekable();
    let named = core::iter::from_fn(move || {
        loop {
            let word = words.next()?;
            // In "lamp 2 on" the number names the device.
            let numbers_device = words.peek().is_some_and(|next| is_in("on off turned", next));
            if numbers_device || word.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_alphabetic) {
                return Some(word);
            }
        }
    });
    name.into_iter().chain(named).take(MAX_WORDS)
}

/// The name and target of `name(target, ...)`. A first argument of over three words is no target.
fn call(text: &str) -> Option<(&str, &str)> {
    let (name, arguments) = text.trim_start().split_once('(')?;
    let target = arguments.split([',', ')']).next().filter(|target| target.split_whitespace().nth(3).is_none());
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    is_name.then_some((name, target.unwrap_or_default()))
}

/// Splits at unquoted spaces, up to a comment. Each separator of commands comes out as `;`.
fn shell_words(line: &str) -> impl Iterator<Item = &str> {
    const SEPARATORS: [char; 6] = ['|', '&', ';', '\n', '(', ')'];
    let mut rest = line;
    core::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t', '\r']);
        if let Some(after) = rest.strip_prefix(SEPARATORS) {
            rest = after;
            return Some(";");
        }
        let (mut closer, mut previous) = (None, ' ');
        let end = rest.find(|c: char| {
            match (core::mem::replace(&mut previous, c), closer) {
                ('\\', _) => previous = ' ',
                (_, Some(_)) => closer = closer.filter(|closer| *closer != c),
                ('$', _) if c == '(' => closer = Some(')'),
                ('>', _) if c == '&' => {}
                _ if matches!(c, '"' | '\'' | '`') => closer = Some(c),
                _ => return matches!(c, ' ' | '\t' | '\r') || SEPARATORS.contains(&c),
            }
            false
        });
        let word;
        (word, rest) = rest.split_at(end.unwrap_or(rest.len()));
        // What follows `<<` is a document rather than commands.
        (!word.is_empty() && !word.starts_with('#') && !word.starts_with("<<")).then_some(word)
    })
}

/// What the next word of a command may be.
#[derive(Clone, Copy, Default, PartialEq)]
enum Expect {
    #[default]
    Program,
    Target,
    Subcommand {
        after_options: bool,
        then_another: bool,
    },
    Nothing,
}

#[derive(Default)]
struct FormReader {
    expect: Expect,
    /// The next word is an option's value or a redirection's file.
    skip: bool,
}

impl FormReader {
    /// The part of `word` that belongs in the form.
    fn read<'a>(&mut self, word: &'a str) -> Option<&'a str> {
        if word == ";" {
            *self = Self::default();
            return None;
        }
        if core::mem::take(&mut self.skip) || self.expect == Expect::Nothing || word.trim() == "\\" {
            return None;
        }
        if word.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['<', '>']) {
            self.skip = word.ends_with(['<', '>']);
            return None;
        }
        if word.starts_with(['-', '+']) {
            match self.expect {
                Expect::Subcommand { after_options: false, .. } => self.expect = Expect::Nothing,
                _ => self.skip = is_in(VALUED_OPTIONS, word),
            }
            return None;
        }
        match self.expect {
            Expect::Program => self.read_program(word),
            Expect::Target => {
                self.expect = Expect::Subcommand { after_options: false, then_another: false };
                Some(file_name(word))
            }
            Expect::Subcommand { .. } if word.contains('=') => None,
            Expect::Subcommand { then_another, .. } if is_subcommand(word) => {
                let is_group = is_in(GROUPS, word);
                self.expect = match word {
                    _ if is_group || then_another => Expect::Subcommand { after_options: true, then_another: false },
                    _ => Expect::Nothing,
                };
                Some(word)
            }
            _ => {
                self.expect = Expect::Nothing;
                None
            }
        }
    }

    fn read_program<'a>(&mut self, word: &'a str) -> Option<&'a str> {
        let program = file_name(word);
        let is_duration = word.trim_end_matches(['s', 'm', 'h']).parse::<u32>().is_ok();
        if word.contains('=') || is_duration || is_in(WRAPPERS, program) {
            return None;
        }
        self.expect = if is_in(WITHOUT_SUBCOMMANDS, program) {
            Expect::Nothing
        } else if is_in(WITH_TARGET, program) {
            Expect::Target
        } else {
            let then_another = is_in(WITH_TWO_SUBCOMMANDS, program);
            Expect::Subcommand { after_options: then_another || is_in(WITH_SUBCOMMANDS, program), then_another }
        };
        Some(program)
    }
}

/// The last part of a path. An assistant's own command, such as `/model`, keeps its slash.
fn file_name(path: &str) -> &str {
    let path = path.trim_matches(['"', '\'', '\\']);
    path.rsplit_once('/').filter(|(folder, name)| !folder.is_empty() && !name.is_empty()).map_or(path, |(_, name)| name)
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
