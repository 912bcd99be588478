//! Command lines that run habitude, whose arguments may be the very text to forget.

/// Programs after which `forget` is their own command, or just a word.
const NO_ALIASES: [&str; 14] =
    ["ack", "ag", "cd", "chezmoi", "echo", "fd", "git", "grep", "hg", "jj", "man", "restic", "rg", "rustic"];
const WRAPPERS: [&str; 10] = ["command", "do", "doas", "env", "exec", "if", "nohup", "sudo", "then", "time"];

/// The words of each command in `line`, without quotes or folders.
fn commands(line: &str) -> impl Iterator<Item = Vec<&str>> {
    line.split(['|', ';', '&', '(', '`', '\n']).map(|command| {
        let words = command.split_whitespace().map(|word| word.trim_matches(['"', '\'', '\\']));
        let words = words.skip_while(|word| word.contains('=') || WRAPPERS.contains(word));
        words.map(|word| word.rsplit('/').next().unwrap_or(word)).collect()
    })
}

/// Whether a `line` that the person typed runs habitude, or what may be their alias of it to forget something.
pub fn runs_habitude(line: &str) -> bool {
    let runs = |words: Vec<&str>| match words[..] {
        ["habitude", ..] => true,
        [program, "forget", ..] => !NO_ALIASES.contains(&program),
        _ => false,
    };
    (line.contains("habitude") || line.contains("forget")) && (commands(line).any(runs) || forgets(line))
}

/// Whether `line` runs `habitude forget`, be it through `ssh` or `sudo -u`.
pub fn forgets(line: &str) -> bool {
    let runs = |words: Vec<&str>| words.into_iter().skip_while(|word| *word != "habitude").any(|word| word == "forget");
    line.contains("forget") && commands(&line.replace("\\\n", " ")).any(runs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forgetting_is_known_however_it_is_started() {
        for line in
            ["ssh pi 'habitude forget x'", "sudo -u jo /opt/bin/habitude --user al \\\n forget x", "hb forget x"]
        {
            assert!(runs_habitude(line), "{line}");
        }
        for line in ["restic forget --keep-last 3", "cd habitude", "git commit -m 'never forget it'"] {
            assert!(!runs_habitude(line), "{line}");
        }
    }
}
