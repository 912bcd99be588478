use std::fs;

use super::*;
use crate::{files::VOCABULARY, testing};

/// Pieces with the ids 103 and up.
const PIECES: [&str; 9] = ["light", "lights", "##s", "##ing", "##house", "on", "!", "中", "a"];

fn small() -> Tokenizer {
    Tokenizer::new("[unused]\n".repeat(103) + &PIECES.join("\n"))
}

fn pieces(text: &str) -> Vec<&'static str> {
    let ids = small().tokenize(text).ids;
    let name = |id: &u16| if *id == UNKNOWN { "?" } else { PIECES[usize::from(*id) - 103] };
    ids[1..ids.len() - 1].iter().map(name).collect()
}

fn real() -> Option<Tokenizer> {
    Some(Tokenizer::new(fs::read_to_string(VOCABULARY.locate(&testing::model_dir()?).path).unwrap()))
}

#[test]
fn words_are_normalized_and_covered_by_their_longest_pieces() {
    assert_eq!(pieces("LÍGHTS\u{a0}o\u{200b}n!"), ["lights", "on", "!"]);
    assert_eq!(pieces("lighthouses a中a"), ["light", "##house", "##s", "a", "中", "a"]);
    assert_eq!(pieces("lightning ing"), ["?", "?"]);
}

#[test]
fn fluency_is_the_share_of_letters_in_words_of_one_or_two_pieces() {
    let fluency = |text| small().tokenize(text).fluency;
    assert_eq!(fluency("lighting on, 42!"), 1.0);
    assert_eq!(fluency("on lighthouses"), 2.0 / 13.0);
    assert_eq!(fluency("on xy"), 0.5);
    assert_eq!(fluency("on中中"), 0.5);
    assert_eq!(fluency("42!"), 0.0);
}

#[test]
fn only_the_start_of_a_huge_text_is_read() {
    assert_eq!(pieces(&"on ".repeat(100_000)), ["on"; MAX_TOKENS - 2]);
    for filler in [" ", "\u{301}", "\0"] {
        assert_eq!(pieces(&format!("a{} on", filler.repeat(MAX_TEXT_CHARS))), ["a"]);
    }
    assert_eq!(pieces(&format!("a{}", "s".repeat(MAX_WORD_CHARS))), ["?"]);
}

#[test]
fn ids_are_those_of_hugging_face() {
    let Some(tokenizer) = real() else { return };
    let references = testing::references();
    let wrong: Vec<_> = references.iter().filter(|row| tokenizer.tokenize(&row.text).ids != row.ids).collect();
    let examples: Vec<_> = wrong.iter().map(|row| row.text.escape_default().to_string()).take(20).collect();
    assert!(references.len() > 100);
    assert!(wrong.is_empty(), "{} of {} differ: {examples:#?}", wrong.len(), references.len());
}

#[test]
fn english_is_fluent_and_other_languages_are_not() {
    let Some(tokenizer) = real() else { return };
    assert_eq!(tokenizer.tokenize("Turn off the kitchen lights, please.").fluency, 1.0);
    assert!(tokenizer.tokenize("Fasse meine ungelesenen Nachrichten zusammen").fluency < 0.5);
    for text in ["帮我总结一下今天的邮件", "明日の天気を教えて", "내일 아침"] {
        assert_eq!(tokenizer.tokenize(text).fluency, 0.0, "{text}");
    }
}

/// `fuzz/` checks the same with coverage guidance.
#[test]
fn any_text_gives_well_formed_tokens() {
    let tokenizer = real().unwrap_or_else(small);
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let last = rng.choice(['\x7f', '\u{400}', '\u{3100}', char::MAX]).unwrap();
        let text: String = (0..rng.usize(..300)).map(|_| rng.char(..=last)).collect();
        let Tokens { ids, fluency } = tokenizer.tokenize(&text);
        let [START, words @ .., END] = ids.as_slice() else { panic!("no markers around {text:?}") };
        assert!(ids.len() <= MAX_TOKENS && !words.contains(&START) && !words.contains(&END), "{text:?}");
        assert!((0.0..=1.0).contains(&fluency), "{text:?}");
    }
}
