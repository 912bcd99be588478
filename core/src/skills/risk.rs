//! Commands that destroy something or can't be taken back.

use alloc::{format, string::String};

use crate::{
    deeds::unwrapped,
    shell::{self, Invocation},
    text::is_listed,
};

/// Why running `lines` needs care, from the first command that does.
pub(crate) fn of_commands<'l>(lines: impl IntoIterator<Item = &'l String>) -> Option<String> {
    let mut commands = lines.into_iter().flat_map(|line| shell::invocations(line)).map(unwrapped);
    commands.find_map(|command| harm(&command)).map(|harm| format!("It {harm}."))
}

fn harm(command: &Invocation) -> Option<&'static str> {
    let has_flag = |letters: &[char], long: &str| {
        command.arguments().any(|word| match word.strip_prefix("--") {
            Some(name) => name.starts_with(long),
            None => word.starts_with('-') && word.contains(letters),
        })
    };
    let has_operand = |list| command.operands().take(2).any(|word| is_listed(list, word));
    Some(match (command.program(), command.operands().next().unwrap_or_default()) {
        ("shutdown" | "poweroff" | "halt" | "reboot", _) | ("systemctl", "poweroff" | "halt" | "reboot") => {
            "shuts the machine down or restarts it"
        }
        ("rm", _) if has_flag(&['r', 'R'], "recursive") => "deletes folders with all that is in them",
        ("find" | "rsync", _) if command.arguments().any(|word| word.trim_start_matches('-').starts_with("delete")) => {
            "deletes the files that it picks"
        }
        ("git", "push") if has_flag(&['f'], "force") => "force-pushes, which can overwrite other people's commits",
        ("git", "reset") if has_flag(&[], "hard") => "discards uncommitted work",
        ("git", "clean") if has_flag(&['f'], "force") => "deletes untracked files",
        (program, _) if is_listed("dd shred wipefs", program) || program.starts_with("mkfs") => {
            "overwrites a disk or a file"
        }
        ("docker" | "podman" | "kubectl" | "helm" | "terraform", _)
            if has_operand("prune delete uninstall destroy") =>
        {
            "deletes containers, volumes or infrastructure"
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn destructive_commands_are_found_anywhere_in_a_line() {
        let is_risky = |line: &str| of_commands([&line.into()]).is_some();
        let risky =
            ["sudo shutdown now", "make\nrm -fr out", "git -C a push --force-with-lease", "docker system prune"];
        assert!(risky.into_iter().all(is_risky));
        assert!(
            !["rm a.txt", "git push --follow-tags", "echo 'rm -rf /'", "docker run --rm a"].into_iter().any(is_risky)
        );
    }
}
