//! Finds the programs in a shell's command line, without allocating.

use crate::text::is_listed;

/// Programs and keywords that only lead up to the command after them.
const WRAPPERS: &str =
    "sudo doas env time nohup nice ionice command builtin exec noglob timeout watch xargs do then else { } !";
/// Options that take a value, when they come before a subcommand or a wrapped command.
const VALUED_OPTIONS: &str = "\
-C -c -f -n -u -p -i -l -H --file --context --namespace --profile --region --prefix --filter --git-dir --project-name";
const SEPARATORS: [char; 6] = ['|', '&', ';', '\n', '(', ')'];

/// One command of a pipeline or list.
#[derive(Clone)]
pub(crate) struct Invocation<'a> {
    /// The program as it was written, with any folder.
    pub path: &'a str,
    /// Whether it reads what the command before it prints.
    #[cfg_attr(not(feature = "alloc"), expect(dead_code))]
    pub is_piped: bool,
    following: Words<'a>,
}

impl<'a> Invocation<'a> {
    /// The program's name.
    pub fn program(&self) -> &'a str {
        file_name(self.path)
    }

    /// The words after the program, up to the end of its command. Quotes and redirections stay.
    pub fn arguments(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.following.clone().take_while(|word| !word.starts_with(SEPARATORS))
    }
}

/// The commands of `line`: in `cd src && LC_ALL=C sudo grep x | head` they run `cd`, `grep` and `head`.
pub(crate) fn invocations(line: &str) -> impl Iterator<Item = Invocation<'_>> {
    let mut words = Words(line);
    let (mut awaits_program, mut is_value, mut is_piped) = (true, false, false);
    core::iter::from_fn(move || {
        loop {
            let word = words.next()?;
            if word.starts_with(SEPARATORS) {
                (awaits_program, is_value, is_piped) = (true, false, word == "|");
            } else if awaits_program && !core::mem::take(&mut is_value) {
                is_value = takes_value(word);
                if is_program(word) {
                    awaits_program = false;
                    return Some(Invocation { path: word, is_piped, following: words.clone() });
                }
            }
        }
    })
}

fn is_program(word: &str) -> bool {
    let is_duration = word.trim_end_matches(['s', 'm', 'h']).parse::<u32>().is_ok();
    !(is_option(word)
        || is_redirection(word)
        || is_duration
        || word.contains('=')
        || is_listed(WRAPPERS, file_name(word)))
}

pub(crate) fn is_option(word: &str) -> bool {
    word.starts_with(['-', '+'])
}

pub(crate) fn is_redirection(word: &str) -> bool {
    word.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['<', '>'])
}

/// Whether the word after `word` is its value: an option's, or a redirection's file.
pub(crate) fn takes_value(word: &str) -> bool {
    if is_option(word) { is_listed(VALUED_OPTIONS, word) } else { is_redirection(word) && word.ends_with(['<', '>']) }
}

/// The last part of a path. An assistant's own command, such as `/model`, keeps its slash.
pub(crate) fn file_name(path: &str) -> &str {
    let path = path.trim_matches(['"', '\'', '\\']);
    path.rsplit_once('/').filter(|(folder, name)| !folder.is_empty() && !name.is_empty()).map_or(path, |(_, name)| name)
}

/// Splits at unquoted spaces, without comments. A separator such as `&&` is a word of its own.
#[derive(Clone)]
struct Words<'a>(&'a str);

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            let rest = self.0.trim_start_matches([' ', '\t', '\r']);
            let len = match rest.chars().next()? {
                '#' => rest.find('\n')?,
                // What follows `<<` is a document rather than commands.
                '<' if rest.starts_with("<<") => return None,
                first if SEPARATORS.contains(&first) => rest.len() - rest.trim_start_matches(first).len(),
                _ => word_len(rest),
            };
            let word;
            (word, self.0) = rest.split_at(len);
            if !word.starts_with('#') && word.trim() != "\\" {
                return Some(word);
            }
        }
    }
}

fn word_len(text: &str) -> usize {
    let (mut closer, mut previous) = (None, ' ');
    let end = text.find(|c: char| {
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
    end.unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    #[test]
    fn programs_are_found_behind_wrappers_and_not_inside_quotes_or_comments() {
        let line = "# go; now\ncd app && A=1 sudo -u ci cargo test 2>&1 | grep 'ok; fine' || \\\n ./deploy.sh # done";
        let found: Vec<_> = invocations(line).map(|command| (command.path, command.is_piped)).collect();
        assert_eq!(found, [("cd", false), ("cargo", false), ("grep", true), ("./deploy.sh", false)]);
        assert_eq!(invocations(line).nth(1).unwrap().arguments().collect::<Vec<_>>(), ["test", "2>&1"]);
    }
}
