//! Commands that destroy something or can't be taken back.

use alloc::vec::Vec;

use super::{Danger, Harm, words};
use crate::{
    deeds::unwrapped,
    shell::{self, Invocation},
    text::{self, is_listed},
};

/// Their arguments are another command line.
const CARRIERS: &str = "ssh sh bash zsh fish dash su eval";
/// Their arguments are a call to a device or a service.
const CLIENTS: &str = "curl wget http https xh mosquitto_pub hass-cli";
const MAILERS: &str = "mail mailx sendmail msmtp swaks signal-cli telegram-send";
const MOST_NESTING: u8 = 3;

pub(super) fn dangers(line: &str) -> Vec<Danger> {
    nested_dangers(line, MOST_NESTING)
}

fn nested_dangers(line: &str, depth: u8) -> Vec<Danger> {
    let mut dangers = Vec::new();
    for command in shell::invocations(line).map(unwrapped).filter(|_| depth > 0) {
        let arguments: Vec<&str> = command.arguments().map(|word| word.trim_matches(['\'', '"'])).collect();
        match command.program() {
            program if is_listed(CARRIERS, program) => {
                // The command may start at any argument, since options differ.
                let tails = (0..arguments.len().min(8)).map(|from| arguments[from..].join(" "));
                dangers.extend(tails.flat_map(|tail| nested_dangers(&tail, depth - 1)));
            }
            program if is_listed(CLIENTS, program) => dangers.extend(words::in_names(arguments)),
            program if is_listed(MAILERS, program) && !arguments.is_empty() => dangers.push(words::MESSAGE),
            _ => dangers.extend(destruction(&command).map(|clause| (Harm::Destruction, clause))),
        }
    }
    dangers
}

fn drops_data(command: &Invocation) -> bool {
    let mut words = command.arguments().flat_map(text::words);
    words.any(|word| is_listed("drop truncate delete flushall flushdb", &word.to_ascii_lowercase()))
}

fn destruction(command: &Invocation) -> Option<&'static str> {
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
        ("git", "push") if has_flag(&['f'], "force") || command.arguments().any(|word| word.starts_with('+')) => {
            "force-pushes, which can overwrite other people's commits"
        }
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
        ("dropdb", _) => "deletes from a database",
        ("psql" | "mysql" | "mariadb" | "sqlite3" | "redis-cli", _) if drops_data(command) => "deletes from a database",
        ("aws" | "gcloud" | "az" | "gsutil" | "rclone", _)
            if command.operands().take(4).any(|word| is_listed("rm rb purge", word) || word.starts_with("delete")) =>
        {
            "deletes remote files or infrastructure"
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn destructive_commands_are_found_anywhere_in_a_line() {
        let risky = [
            "sudo shutdown now",
            "make\nrm -fr out",
            "git -C a push --force-with-lease",
            "git push origin +main",
            "docker system prune",
            "ssh -p 22 nas sudo poweroff",
            "bash -c 'cd a && rm -r b'",
            "psql -c 'DROP TABLE users'",
            "curl -X POST http://hub/api/services/lock/unlock",
            "df -h | mail -s disks jo@example.org",
        ];
        risky.into_iter().for_each(|line| assert!(!dangers(line).is_empty(), "{line}"));
        let harmless =
            ["rm a.txt", "git push --follow-tags", "echo 'rm -rf /'", "docker run --rm a", "ssh nas uptime", "mail"];
        harmless.into_iter().for_each(|line| assert!(dangers(line).is_empty(), "{line}"));
    }
}
