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
        self.following.clone().take_while(|word| !is_separator(word))
    }

    /// The arguments that are neither options, their values nor redirections.
    #[cfg(feature = "alloc")]
    pub fn operands(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut is_value = false;
        self.arguments().filter(move |word| {
            !core::mem::replace(&mut is_value, takes_value(word)) && !is_option(word) && !is_redirection(word)
        })
    }

    /// The command that its first argument would start.
    #[cfg(feature = "alloc")]
    pub fn shifted(&self) -> Option<Self> {
        let mut following = self.following.clone();
        Some(Self { path: following.next().filter(|word| !is_separator(word))?, following, ..*self })
    }
}

/// The commands of `line`: in `cd src && LC_ALL=C sudo grep x | head` they run `cd`, `grep` and `head`.
pub(crate) fn invocations(line: &str) -> impl Iterator<Item = Invocation<'_>> {
    let mut words = words(line);
    let (mut awaits_program, mut is_value, mut is_piped) = (true, false, false);
    core::iter::from_fn(move || {
        loop {
            let word = words.next()?;
            if is_separator(word) {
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

/// Whether `word` ends a command, as `&&` or a line break does.
pub(crate) fn is_separator(word: &str) -> bool {
    word.starts_with(SEPARATORS)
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

/// Splits at unquoted spaces, without comments or here-documents. A separator such as `&&` is a word of its own.
pub(crate) fn words(line: &str) -> Words<'_> {
    Words { rest: line, delimiter: None }
}

#[derive(Clone)]
pub(crate) struct Words<'a> {
    rest: &'a str,
    /// What ends the here-document that starts at the next line break.
    delimiter: Option<&'a str>,
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            let rest = self.rest.trim_start_matches([' ', '\t', '\r']);
            let len = match rest.chars().next()? {
                '#' => rest.find('\n')?,
                '\\' if rest.starts_with("\\\n") => 2,
                first if SEPARATORS.contains(&first) => rest.len() - rest.trim_start_matches(first).len(),
                _ => match here_document(rest) {
                    Some((delimiter, len)) => {
                        self.delimiter = Some(delimiter);
                        len
                    }
                    None => word_len(rest),
                },
            };
            let word;
            (word, self.rest) = rest.split_at(len);
            if let Some(delimiter) = self.delimiter.take_if(|_| word.starts_with('\n')) {
                self.rest = &self.rest[document_len(self.rest, delimiter)..];
            }
            if !word.starts_with('#') && word.trim() != "\\" {
                return Some(word);
            }
        }
    }
}

/// The delimiter and the length of the `<<'EOF'` that `text` starts with.
fn here_document(text: &str) -> Option<(&str, usize)> {
    let opening = text.strip_prefix("<<")?.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let rest = opening.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let delimiter = &opening[..opening.len() - rest.len()];
    (!delimiter.is_empty()).then(|| (delimiter, text.len() - rest.strip_prefix(['\'', '"']).unwrap_or(rest).len()))
}

/// The length of `text` through the line that holds only `delimiter`, without its line break.
fn document_len(text: &str, delimiter: &str) -> usize {
    let lines = text.split_inclusive('\n').take_while(|line| line.trim() != delimiter);
    let body: usize = lines.map(str::len).sum();
    text[body..].find('\n').map_or(text.len(), |end| body + end)
}

fn word_len(text: &str) -> usize {
    // The marks that close the open quotes and substitutions, innermost last.
    let mut open = heapless::Vec::<u8, 8>::new();
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match (open.last().copied(), byte) {
            (Some(closer), _) if closer == byte => drop(open.pop()),
            (Some(b'\''), _) => {}
            (_, b'\\') => at += 1,
            (_, b'$') if bytes.get(at) == Some(&b'(') => (_, at) = (open.push(b')'), at + 1),
            (Some(b'"' | b'`'), _) => {}
            (_, b'"' | b'\'' | b'`') => drop(open.push(byte)),
            (Some(_), b'(') => drop(open.push(b')')),
            (Some(_), b'<') => {
                at += here_document(&text[at - 1..]).map_or(0, |(end, _)| document_len(&text[at..], end))
            }
            (None, b'>') if bytes.get(at) == Some(&b'&') => at += 1,
            (None, _) if b" \t\r".contains(&byte) || SEPARATORS.contains(&char::from(byte)) => return at - 1,
            _ => {}
        }
    }
    text.len()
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
