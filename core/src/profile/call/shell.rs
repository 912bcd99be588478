//! Finds the program that a command line is about.

use crate::{
    shell::{Invocation, invocations, is_option},
    text::is_listed,
};

const PREPARATIONS: &str = "cd pushd popd ls ll pwd clear exit logout export set source .";

/// The first real program of `line`: in `cd src && LC_ALL=C sudo grep x | head` it is `grep`.
/// A line that only moves about or sets things up has none.
pub(super) fn main_command(line: &str) -> Option<Invocation<'_>> {
    let command = first_command(line)?;
    let is_given_a_script =
        is_listed("bash sh zsh", command.program()) && command.arguments().next().is_some_and(is_option);
    if is_given_a_script {
        first_command(command.arguments().find(|word| !is_option(word))?.trim_matches(['"', '\'']))
    } else {
        Some(command)
    }
}

fn first_command(line: &str) -> Option<Invocation<'_>> {
    invocations(line).find(|command| {
        !command.is_piped && !command.program().is_empty() && !is_listed(PREPARATIONS, command.program())
    })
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
            assert_eq!(main_command(line).map(|found| found.program()), program, "{line}");
        }
    }
}
