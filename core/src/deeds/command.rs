//! Splits an agent's command line into the commands that do work.

use alloc::{format, string::String, vec::Vec};

use super::programs::{is_common, is_name, looks_around, programs};
use crate::{
    mining::{invocation_form, takes_target},
    project,
    shell::{self, Invocation},
    text::is_listed,
};

/// A longer line is a script written for the occasion.
const MOST_COMMANDS: usize = 12;
/// What opens a block, before its first command.
const KEYWORDS: &str = "do then else elif if while until { !";
/// They prepare the shell for the commands after them on the line.
const SETUP: &str = "cd export source .";

/// A pipeline that does work, without the filters that only shorten its output.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Command<'l> {
    /// Its program and subcommands, such as `git commit`; a program that runs inline code has none.
    pub form: Option<String>,
    /// What prepared the shell earlier on the line, such as `cd web`.
    pub setup: Vec<String>,
    pub words: Vec<&'l str>,
    /// Whether the line can succeed though this command fails, as in `make | tail`.
    pub is_masked: bool,
}

/// The commands of `line` that do work, in order. A folder within `project` is given relative to it.
pub(super) fn commands<'l>(line: &'l str, project: Option<&str>) -> Vec<Command<'l>> {
    let words: Vec<&str> = shell::words(line.trim()).collect();
    let (mut commands, mut setup) = (Vec::<Command>::new(), Vec::<String>::new());
    for pipeline in words.split_inclusive(|word| shell::is_separator(word) && *word != "|") {
        let (words, ending) = match pipeline.split_last() {
            Some((last, words)) if shell::is_separator(last) => (words, *last),
            _ => (pipeline, ""),
        };
        let words = &words[words.iter().take_while(|word| is_listed(KEYWORDS, word)).count()..];
        match words {
            ["cd", folder, ..] => {
                setup.retain(|earlier| !earlier.starts_with("cd "));
                let folder = project.map_or(*folder, |project| project::relative(folder, project));
                setup.extend((!folder.is_empty()).then(|| format!("cd {folder}")));
            }
            [first, _, ..] if is_listed(SETUP, first) => setup.push(words.join(" ")),
            _ => commands.extend(Command::of(words, &setup)),
        }
        // Only `&&` hands a failure on to the end of the line.
        if !matches!(ending, "" | "&&" | "(" | ")") {
            commands.iter_mut().for_each(|command| command.is_masked = true);
        }
        if commands.len() > MOST_COMMANDS {
            return Vec::new();
        }
    }
    commands
}

impl<'l> Command<'l> {
    fn of(pipeline: &[&'l str], setup: &[String]) -> Option<Self> {
        let stages: Vec<String> = pipeline.split(|word| *word == "|").map(|stage| stage.join(" ")).collect();
        let forms: Vec<Option<Vec<&str>>> = stages.iter().map(|stage| working_form(stage)).collect();
        let form = forms.iter().flatten().next()?;
        let writes_file = pipeline.iter().zip(&pipeline[1..]).any(|(word, next)| *word == ">" && *next != "/dev/null");
        // `tail` after a build only shortens its output, and so does inline code that picks a field.
        let does_work = |form: &Option<Vec<&str>>| form.as_ref().is_some_and(|form| is_plain(form));
        let first = forms.iter().position(Option::is_some)?;
        let last = if writes_file { forms.len() - 1 } else { forms.iter().rposition(does_work).unwrap_or(first) };
        let len = pipeline.split_inclusive(|word| *word == "|").take(last + 1).map(<[_]>::len).sum();
        let kept = pipeline[..len].strip_suffix(&["|"]).unwrap_or(&pipeline[..len]);
        Some(Self {
            form: is_plain(form).then(|| form.join(" ")),
            setup: setup.into(),
            words: kept.iter().copied().filter(|word| !matches!(*word, "2>&1" | "2>/dev/null")).collect(),
            is_masked: last + 1 < forms.len(),
        })
    }
}

/// Whether a form names what is run. `python -c "…"` and a lone `python` run code of the moment.
fn is_plain(form: &[&str]) -> bool {
    form.iter().all(|word| is_name(word)) && !matches!(form, [program] if takes_target(program))
}

/// The form of one stage of a pipeline, unless it only looks around.
fn working_form(stage: &str) -> Option<Vec<&str>> {
    let command = unwrapped(shell::invocations(stage).next()?);
    (is_name(command.program()) && !looks_around(&command)).then(|| invocation_form(command).collect())
}

/// An unknown program that is handed a common one is a wrapper, as in `doppler git push`.
pub(crate) fn unwrapped(command: Invocation<'_>) -> Invocation<'_> {
    let inner = command.shifted().filter(|inner| !is_common(command.program()) && is_common(inner.path));
    // `tool test` and `tool export` are subcommands, not the shell's own.
    inner.filter(|inner| programs(inner.path).next().is_some()).unwrap_or(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Vec<(String, String, bool)> {
        let told = |command: Command| {
            let text = command.setup.iter().cloned().chain([command.words.join(" ")]).collect::<Vec<_>>().join(" && ");
            (command.form.unwrap_or_default(), text, command.is_masked)
        };
        commands(line, Some("/home/u/shop")).into_iter().map(told).collect()
    }

    #[test]
    fn looking_around_and_filters_are_left_out() {
        for (line, form, text, is_masked) in [
            ("git status && make test 2>&1 | tail -5", "make test", "make test", true),
            ("cd /home/u/shop && git diff; wrap git push -f", "git push", "wrap git push -f", false),
            ("cd /home/u/shop/web && npm test || true", "npm test", "cd web && npm test", true),
            ("cat dump.sql | psql shop", "psql shop", "cat dump.sql | psql shop", false),
            ("pg_dump shop | sort > a.sql", "pg_dump shop", "pg_dump shop | sort > a.sql", false),
            ("cat > a <<'EOF'\nrm -r b\nEOF\nmake", "make", "make", false),
            (". env/bin/activate && pytest -q", "pytest", ". env/bin/activate && pytest -q", false),
            ("python3 -c 'print(1)'", "", "python3 -c 'print(1)'", false),
        ] {
            assert_eq!(read(line), [(form.into(), text.into(), is_masked)], "{line}");
        }
    }

    #[test]
    fn a_message_with_quotes_and_operators_stays_one_word() {
        let line = "git commit -m \"$(cat <<'EOF'\nIt's \"a\" && b)\nEOF\n)\" && git push";
        assert_eq!(read(line).iter().map(|(form, ..)| &**form).collect::<Vec<_>>(), ["git commit", "git push"]);
    }
}
