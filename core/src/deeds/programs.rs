//! Which programs do work, and which only look around. The lists are model-written.

use crate::{
    mining::is_known_program,
    shell::{self, Invocation},
    text::is_listed,
};

/// What the shell handles itself.
const BUILT_INS: &str = "\
. : [ [[ alias bg break case cd continue done echo elif esac exit export false fg fi for history if jobs logout popd printf \
pushd pwd read set source test true type unset until wait while";
/// Looking around and opening an editor need the person there, so a skill can't take them over.
const NEED_THE_PERSON: &str = "bat cat clear code date ed emacs eza head htop l la less ll ls mail man more nano nvim ps tail top tree vi view vim w which who whoami";
/// They find, cut or compare text. For an agent they are the way to look, as a pager is for a person.
const FILTERS: &str = "\
ack ag awk basename cmp column comm cut df diff dirname du egrep fd fgrep file find grep jq lsof nl od pgrep printenv \
readlink realpath rg sed seq sleep sort stat tee tr uniq wc xxd yq";
/// The subcommands of git that change nothing.
const GIT_QUERIES: &str = "\
blame cat-file check-ignore describe diff diff-tree for-each-ref grep log ls-files ls-remote ls-tree merge-base reflog \
rev-list rev-parse shortlog show show-ref status";
/// Those that only list, unless they are given a name.
const GIT_LISTS: &str = "branch config remote tag";

/// The program of each command in `line`, such as `git` and `cargo` in `git pull && cargo test`.
pub(crate) fn programs(line: &str) -> impl Iterator<Item = &str> {
    shell::invocations(line).map(|command| command.path).filter(|path| is_name(path) && !is_listed(BUILT_INS, path))
}

/// Whether `word` can name a program or a script, rather than being quoted code or a placeholder.
pub(super) fn is_name(word: &str) -> bool {
    word.contains(char::is_alphabetic) && word.chars().all(|c| c.is_alphanumeric() || "._+/~-:@".contains(c))
}

/// Whether a line that the person types does something that could be done for them.
pub(crate) fn does_work(line: &str) -> bool {
    programs(line).any(|program| !is_listed(NEED_THE_PERSON, program))
}

/// Whether an agent runs `command` only to learn how things stand.
pub(super) fn looks_around(command: &Invocation) -> bool {
    let program = command.program();
    if program != "git" {
        return is_everyday(program) || command.arguments().any(|word| matches!(word, "--help" | "--version"));
    }
    let mut words = command.operands();
    match (words.next(), words.next()) {
        (None, _) | (_, Some("list" | "get-url")) => true,
        (Some(subcommand), name) => {
            let asks = || command.arguments().any(|word| is_listed("-l --list --get --contains --merged", word));
            is_listed(GIT_QUERIES, subcommand) || is_listed(GIT_LISTS, subcommand) && (name.is_none() || asks())
        }
    }
}

fn is_everyday(program: &str) -> bool {
    [BUILT_INS, NEED_THE_PERSON, FILTERS].iter().any(|list| is_listed(list, program))
}

/// Whether `program` is a common one, which nobody types by mistake.
pub(crate) fn is_common(program: &str) -> bool {
    is_everyday(program) || is_known_program(program)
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

    #[test]
    fn git_looks_around_unless_it_changes_something() {
        let looks = |line: &&str| looks_around(&shell::invocations(line).next().unwrap());
        assert!(
            ["git -C app status", "git branch -a", "git stash list", "git tag -l 'v*'", "uv --version"]
                .iter()
                .all(looks)
        );
        assert!(!["git branch -d old", "git stash", "git tag v1", "gh pr view 3"].iter().any(looks));
    }
}
