//! Finds the program that a command line is about.

/// A program, and the text that follows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Invocation<'a> {
    pub program: &'a str,
    pub arguments: &'a str,
}

impl<'a> Invocation<'a> {
    /// The first real program of `line`: in `cd src && LC_ALL=C sudo grep x | head` it is `grep`.
    /// A line that only moves about or sets things up has none.
    pub fn of(line: &'a str) -> Option<Self> {
        let mut rest = line;
        loop {
            let (word, after) =
                split_word(rest.trim_start_matches(|c: char| c.is_whitespace() || "(){}&|;'\"\\".contains(c)));
            let program = word.rsplit('/').next().unwrap_or(word).trim_end_matches(['\'', '"']);
            rest = match program {
                _ if word.is_empty() => return None,
                _ if word.starts_with('#') => after.split_once('\n')?.1,
                _ if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=') => after,
                "sudo" | "doas" | "env" | "time" | "timeout" | "nice" | "nohup" | "command" | "exec" => after,
                "bash" | "sh" | "zsh" if after.trim_start().starts_with('-') => after,
                "" | "cd" | "pushd" | "popd" | "ls" | "ll" | "pwd" | "clear" | "exit" | "logout" | "export" | "set"
                | "source" | "." => &after[after.find(['&', ';', '\n'])?..],
                _ => return Some(Self { program, arguments: after }),
            };
        }
    }

    /// The program's own arguments, up to the end of its command.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        let mut rest = self.arguments;
        core::iter::from_fn(move || {
            let word;
            (word, rest) = split_word(rest.trim_start_matches([' ', '\t']));
            (!word.is_empty()).then_some(word)
        })
    }
}

/// Splits off the first word, which ends at a space or an operator outside quotes.
fn split_word(text: &str) -> (&str, &str) {
    let mut quote = None;
    let end = text.bytes().position(|byte| {
        match quote {
            Some(open) if byte == open => quote = None,
            Some(_) => {}
            None if matches!(byte, b'\'' | b'"') => quote = Some(byte),
            None => return byte.is_ascii_whitespace() || matches!(byte, b'&' | b'|' | b';' | b')'),
        }
        false
    });
    text.split_at(end.unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrappers_and_setup_are_passed_over() {
        for (line, program) in [
            ("cd src && LC_ALL=C sudo -E /usr/bin/grep x | head", Some("grep")),
            ("bash -lc 'rg -n foo'", Some("rg")),
            ("# look\nFLAGS=\"a b\" timeout 5 make", Some("make")),
            ("(cd a; ./build.sh)", Some("build.sh")),
            ("cargo test | grep FAILED", Some("cargo")),
            ("bash deploy.sh", Some("bash")),
            ("ls -l | wc", None),
            ("  ", None),
        ] {
            assert_eq!(Invocation::of(line).map(|found| found.program), program, "{line}");
        }
    }
}
