//! One line for many runs of a command: the words that stay, and a `<placeholder>` for each that varies.

use alloc::{format, string::String, vec::Vec};

use crate::{
    privacy::MARK,
    shell::{self, is_option},
    text::is_listed,
};

/// What stays is in at least this share of the runs, as a fraction.
const STAYS: (usize, usize) = (3, 5);
/// The subcommands of git whose operand is a branch, and the options that take one.
const TAKES_BRANCH: &str = "branch checkout fetch merge pull push rebase switch -b --base --head --branch";

/// One run of a command.
pub(super) struct Run {
    setup: Vec<String>,
    words: Vec<Word>,
}

struct Word {
    text: String,
    /// It can't be repeated as it stands: it holds a document, a secret or a variable of its line.
    is_opaque: bool,
}

impl Run {
    /// The command of `words`, which is part of `line`.
    pub fn new(line: &str, setup: &[String], words: &[&str]) -> Self {
        let is_opaque = |word: &str| word.contains("<<") || word.contains(MARK) || uses_variable_of(word, line);
        let setup = setup.iter().map(|step| match step.strip_prefix("cd ") {
            Some(folder) if is_opaque(folder) => "cd <folder>".into(),
            _ => without_secrets(step),
        });
        let words = words.iter().map(|word| Word { text: (*word).into(), is_opaque: is_opaque(word) });
        Self { setup: setup.collect(), words: words.collect() }
    }
}

/// `line` with a placeholder where a secret was taken out.
pub(crate) fn without_secrets(line: &str) -> String {
    line.replace(MARK, "<secret>")
}

fn uses_variable_of(word: &str, line: &str) -> bool {
    word.split('$').skip(1).any(|rest| {
        let name =
            rest.trim_start_matches('{').split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        !name.is_empty()
            && [format!("{name}="), format!("for {name} "), format!("read {name}")].iter().any(|set| line.contains(set))
    })
}

/// The template of whole `lines` that the person typed, the commonest first.
pub(crate) fn of_lines(lines: &[String]) -> Option<String> {
    let run = |line: &String| Run::new("", &[], &shell::words(line.trim()).collect::<Vec<_>>());
    of_runs(&lines.iter().map(run).collect::<Vec<_>>())
}

/// The commonest shape of `runs`; of shapes that are equally common, the first.
pub(super) fn of_runs(runs: &[Run]) -> Option<String> {
    let shapes: Vec<(Vec<String>, bool)> = runs.iter().map(|run| shape(run, runs)).collect();
    // A run that lost a rare option may have lost what it needs, so it counts for less.
    let support = |shape: &Vec<String>| {
        shapes.iter().filter(|(other, _)| other == shape).map(|(_, is_whole)| 1 + usize::from(*is_whole)).sum::<usize>()
    };
    let (words, _) = shapes.iter().rev().max_by_key(|(shape, _)| support(shape))?;
    let line = words.join(" ").replace(" \n ", "\n");
    Some(setup(runs).into_iter().chain([line]).collect::<Vec<_>>().join(" && "))
}

/// The names of the options in `line`, sorted.
pub(crate) fn options(line: &str) -> Vec<&str> {
    let mut options: Vec<&str> = shell::words(line).filter(|word| is_option(word)).map(key).collect();
    options.sort_unstable();
    options
}

/// The item that makes up most of `items`.
pub(super) fn usual<T: PartialEq>(items: &[T]) -> Option<&T> {
    items.iter().find(|item| is_most(items.iter().filter(|other| other == item).count(), items.len()))
}

fn is_most(count: usize, all: usize) -> bool {
    count * STAYS.1 >= all * STAYS.0
}

fn setup(runs: &[Run]) -> Vec<String> {
    let setups: Vec<&Vec<String>> = runs.iter().map(|run| &run.setup).collect();
    let moves = setups.iter().filter(|setup| setup.iter().any(|step| step.starts_with("cd "))).count();
    match usual(&setups) {
        Some(setup) => (*setup).clone(),
        None => is_most(moves, runs.len()).then(|| "cd <folder>".into()).into_iter().collect(),
    }
}

/// `run` with placeholders and without its rare options, and whether it had none of those.
fn shape(run: &Run, runs: &[Run]) -> (Vec<String>, bool) {
    let stays = |view: &dyn Fn(&str) -> String, word: &Word| {
        let wanted = view(&word.text);
        let holders = runs.iter().filter(|other| other.words.iter().any(|other| view(&other.text) == wanted));
        is_most(holders.count(), runs.len()).then_some(wanted)
    };
    let (mut shape, mut is_whole, mut lost_option) = (Vec::<String>::new(), true, false);
    for word in &run.words {
        let after_lost_option = core::mem::take(&mut lost_option);
        let is_structure =
            shell::is_separator(&word.text) || shell::is_redirection(&word.text) && shell::takes_value(&word.text);
        let kept = (stays(&|text| text.into(), word).or_else(|| stays(&without_numbers, word)))
            .filter(|_| !word.is_opaque)
            .or_else(|| is_structure.then(|| word.text.clone()));
        let name = key(&word.text);
        let placeholder = match kept {
            Some(kept) => {
                shape.push(kept);
                continue;
            }
            None if word.text.starts_with("<<") => "< <file>".into(),
            None if name.ends_with('=') && stays(&|text| key(text).into(), word).is_some() => {
                format!("{name}<{}>", name.trim_matches(['-', '=']).to_lowercase())
            }
            // Before the program there are only wrappers and variables.
            None if is_option(&word.text) || name.ends_with('=') || after_lost_option || shape.is_empty() => {
                (is_whole, lost_option) = (false, is_option(&word.text) && !name.ends_with('='));
                continue;
            }
            None => format!("<{}>", placeholder(word, &shape)),
        };
        if shape.last() != Some(&placeholder) {
            shape.push(placeholder);
        }
    }
    (shape, is_whole)
}

/// The `--name=` of an option or the `NAME=` of a variable; else the whole word.
fn key(word: &str) -> &str {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    word.find('=').filter(|at| is_name(&word[..*at])).map_or(word, |at| &word[..=at])
}

/// `repos/a/pulls/<number>/comments` for a path in which only a number varies.
fn without_numbers(word: &str) -> String {
    let part = |part| if is_number(part) { "<number>" } else { part };
    word.split('/').map(part).collect::<Vec<_>>().join("/")
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// What to call a word that varies, from its looks and the words `before` it.
fn placeholder<'w>(word: &Word, before: &'w [String]) -> &'w str {
    let previous = before.last().map_or("", String::as_str);
    let long_option = previous.strip_prefix("--").filter(|name| !name.is_empty() && !name.contains(['=', '<']));
    let git = before.iter().skip_while(|word| *word != "git").skip(1).find(|word| !word.starts_with(['-', '<', '/']));
    let text = word.text.as_str();
    match git.map(String::as_str) {
        _ if previous == "-C" => "folder",
        Some("add" | "rm" | "restore") => "files",
        Some(_) if previous.starts_with('-') && !previous.starts_with("--") && previous.ends_with('m') => "message",
        _ if text.trim_start_matches('v').split('.').all(is_number) && text.contains('.') => "version",
        Some(subcommand) if is_listed(TAKES_BRANCH, subcommand) => "branch",
        _ if previous.starts_with('-') && is_listed(TAKES_BRANCH, previous) => "branch",
        _ if text.contains("://") => "url",
        _ if word.is_opaque || text.starts_with(['"', '\'']) || text.contains(',') => long_option.unwrap_or("text"),
        _ if text.contains(['/', '.']) => "path",
        _ => "name",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_varies_gets_a_name_and_what_is_rare_goes() {
        for (lines, expected) in [
            (&["git add a.rs b.rs", "git add -A", "git add c.rs", "git -C /x add d.rs"][..], "git add <files>"),
            (
                &["git commit -am 'a'", "git commit -am \"b c\"", "git commit -am d --no-verify"],
                "git commit -am <message>",
            ),
            (&["git push -u origin a/b", "git push -u origin c", "git push"], "git push -u origin <branch>"),
            (
                &[
                    "gh pr create --draft --title 'a' --base x",
                    "gh pr create --draft --title 'b'",
                    "gh pr create --title 'c'",
                ],
                "gh pr create --draft --title <title>",
            ),
            (&["gh api a/1/notes", "gh api a/22/notes", "gh api a/3/notes"], "gh api a/<number>/notes"),
            (&["TAG=a make --jobs=4 x", "TAG=b make --jobs=2 x"], "TAG=<tag> make --jobs=<jobs> x"),
            (&["wrap make x", "make x", "make x"], "make x"),
            (
                &["npm version 1.2.0 && npm publish", "npm version 1.3.0 && npm publish"],
                "npm version <version> && npm publish",
            ),
            (&["curl -u [redacted] host", "curl -u [redacted] host"], "curl -u <text> host"),
        ] {
            let lines: Vec<String> = lines.iter().map(|line| (*line).into()).collect();
            assert_eq!(of_lines(&lines).unwrap(), expected);
        }
    }
}
