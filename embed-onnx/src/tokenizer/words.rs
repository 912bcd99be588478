//! Normalizing a text and splitting it into words, as BERT does before WordPiece.

use std::iter;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// The words of `text` in lower case, without accents. Each punctuation mark and each ideograph is a word.
pub(super) fn split(text: impl Iterator<Item = char>) -> impl Iterator<Item = String> {
    let mut chars = text
        .filter(|&c| !is_invisible(c))
        .nfd()
        .filter(|c| c.is_ascii() || c.general_category() != GeneralCategory::NonspacingMark)
        .flat_map(char::to_lowercase)
        .peekable();
    iter::from_fn(move || {
        let first = chars.find(|c| !c.is_whitespace())?;
        let mut word = String::from(first);
        if !stands_alone(first) {
            word.extend(iter::from_fn(|| chars.next_if(|&c| !c.is_whitespace() && !stands_alone(c))));
        }
        Some(word)
    })
}

/// Whether `c` is Chinese, Japanese or Korean. The vocabulary lists some such characters, but no words made of them.
pub(super) fn is_cjk(c: char) -> bool {
    // Hangul arrives decomposed into jamo; the second range is hiragana and katakana.
    is_ideograph(c) || matches!(c, '\u{1100}'..='\u{11FF}' | '\u{3040}'..='\u{30FF}')
}

fn is_invisible(c: char) -> bool {
    match c {
        '\t' | '\n' | '\r' | ' '..='~' => false,
        char::REPLACEMENT_CHARACTER => true,
        _ => matches!(
            c.general_category(),
            GeneralCategory::Control | GeneralCategory::Format | GeneralCategory::PrivateUse
        ),
    }
}

fn stands_alone(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_punctuation()
    } else {
        is_ideograph(c) || c.general_category_group() == GeneralCategoryGroup::Punctuation
    }
}

fn is_ideograph(c: char) -> bool {
    matches!(
        u32::from(c),
        0x3400..=0x4DBF
            | 0x4E00..=0x9FFF
            | 0xF900..=0xFAFF
            | 0x20000..=0x2A6DF
            | 0x2A700..=0x2B81F
            | 0x2B920..=0x2CEAF
            | 0x2F800..=0x2FA1F
    )
}
