//! The programs that a command line runs.

use crate::{shell, text::is_listed};

/// What the shell handles itself.
const BUILT_INS: &str =
    ". alias bg cd done echo exit export fg fi for history if jobs logout popd printf pushd pwd set source unset while";
/// Looking around and opening an editor need the person there, so a skill can't take them over.
const NEED_THE_PERSON: &str = "bat cat clear code date ed emacs eza head htop l la less ll ls mail man more nano nvim ps tail top tree vi view vim w which who whoami";

/// The program of each command in `line`, such as `git` and `cargo` in `git pull && cargo test`.
pub(super) fn programs(line: &str) -> impl Iterator<Item = &str> {
    let is_name = |word: &&str| {
        word.contains(char::is_alphabetic) && word.chars().all(|c| c.is_alphanumeric() || "._+/~-".contains(c))
    };
    shell::invocations(line).map(|command| command.path).filter(is_name).filter(|path| !is_listed(BUILT_INS, path))
}

/// Whether `line` does something that could be done for the person.
pub(super) fn does_work(line: &str) -> bool {
    programs(line).any(|program| !is_listed(NEED_THE_PERSON, program))
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    #[test]
    fn built_ins_and_looking_around_are_no_work() {
        let line = "cd app && RUST_LOG=info sudo -E cargo test 2>&1 | grep 'ok; fine' ; ./deploy.sh";
        assert_eq!(programs(line).collect::<Vec<_>>(), ["cargo", "grep", "./deploy.sh"]);
        assert!(!does_work("cd src && ls -la | less"));
    }
}
