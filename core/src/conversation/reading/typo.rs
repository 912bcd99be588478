//! Reading through slips of the keyboard and drawn-out letters.

use alloc::vec::Vec;

use super::lexicon::spelling_hash;

/// None of these is one slip away from another common word.
const SIGNAL_WORDS: [&str; 26] = [
    "actually",
    "always",
    "amazing",
    "annoying",
    "awesome",
    "beautiful",
    "brilliant",
    "broken",
    "concise",
    "exactly",
    "excellent",
    "fantastic",
    "future",
    "great",
    "helpful",
    "incorrect",
    "instead",
    "never",
    "perfect",
    "prefer",
    "remember",
    "terrible",
    "thanks",
    "useless",
    "whenever",
    "wrong",
];

/// The hash of the word that `written` stands for, if it is misspelt or drawn out.
pub fn meant_hash(written: &[u8]) -> Option<u32> {
    mended(written).map(spelling_hash).or_else(|| Some(spelling_hash(&shortened(written)?)))
}

/// "Yesss" as "Yes".
fn shortened(written: &[u8]) -> Option<Vec<u8>> {
    let is_drawn_out = |run: &[u8]| matches!(run, [a, b, c, ..] if a == b && b == c && a.is_ascii_lowercase());
    written.windows(3).any(is_drawn_out).then(|| {
        let runs = written.chunk_by(|a, b| a == b);
        runs.flat_map(|run| if is_drawn_out(run) { &run[..1] } else { run }).copied().collect()
    })
}

/// The signal word that `written` misspells by one letter left out, doubled, or swapped with the next.
fn mended(written: &[u8]) -> Option<&'static [u8]> {
    let [first, second, _, _, ..] = written else { return None };
    let start = [first.to_ascii_lowercase(), *second];
    let mut alike = SIGNAL_WORDS.iter().map(|word| word.as_bytes()).filter(|word| word[..2] == start);
    alike.find(|word| is_one_slip(&written[1..], &word[1..]))
}

fn is_one_slip(written: &[u8], meant: &[u8]) -> bool {
    let same = written.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let doubles = |letter| written[..same].last() == Some(letter);
    match (&written[same..], &meant[same..]) {
        ([a, b, rest @ ..], [c, d, others @ ..]) if (a, b, rest) == (d, c, others) => true,
        (rest @ [_, ..], [_, others @ ..]) if rest == others => true,
        ([extra, rest @ ..], others) => rest == others && doubles(extra),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slip_is_mended_and_other_words_are_left() {
        for (written, meant) in [("Alwyas", "always"), ("exellent", "excellent"), ("thankss", "thanks")] {
            assert_eq!(mended(written.as_bytes()), Some(meant.as_bytes()));
        }
        assert_eq!(meant_hash(b"niiice"), Some(spelling_hash(b"nice")));
        for word in ["thinks", "tanks", "newer", "greet", "futures", "prefect", "broke"] {
            assert_eq!(mended(word.as_bytes()), None, "{word}");
        }
    }
}
