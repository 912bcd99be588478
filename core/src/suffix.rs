//! Taking the endings off English words. Each caller names its own endings: what stems alike decides stored keys.

/// `word` without the first of `endings` that leaves at least `shortest` bytes; `None` if none does.
pub(crate) fn strip<'w>(word: &'w str, endings: &[&str], shortest: usize) -> Option<&'w str> {
    endings.iter().filter_map(|ending| word.strip_suffix(ending)).find(|stem| stem.len() >= shortest)
}

/// `word` after [`strip`] has had a turn with each of the `rounds` of endings.
pub(crate) fn stem<'w>(word: &'w str, rounds: &[&[&str]], shortest: usize) -> &'w str {
    rounds.iter().fold(word, |stem, endings| strip(stem, endings, shortest).unwrap_or(stem))
}

/// `stem` without the second of a doubled last letter, as is left of "stopped".
pub(crate) fn undoubled(stem: &str) -> Option<&str> {
    matches!(stem.as_bytes(), [.., a, b] if a == b && a.is_ascii_alphabetic()).then(|| &stem[..stem.len() - 1])
}
