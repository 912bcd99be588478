//! In `embed-onnx`: `HABITUDE_MODEL_DIR=FOLDER cargo fuzz run --sanitizer none tokenizer`

#![no_main]

#[path = "../../src/tokenizer/mod.rs"]
mod tokenizer;

use std::{env, fs, path::Path, sync::LazyLock};

use tokenizer::{MAX_TOKENS, Tokenizer, Tokens, texts_in};

static VOCABULARY: LazyLock<String> = LazyLock::new(|| {
    let dir = env::var_os("HABITUDE_MODEL_DIR").expect("set HABITUDE_MODEL_DIR");
    fs::read_to_string(Path::new(&dir).join("vocab.txt")).expect("the model's folder holds vocab.txt")
});
static PIECES: LazyLock<Vec<&str>> = LazyLock::new(|| VOCABULARY.lines().collect());
static TOKENIZER: LazyLock<Tokenizer> = LazyLock::new(|| Tokenizer::new(VOCABULARY.clone()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let Tokens { ids, fluency } = TOKENIZER.tokenize(&text);
    assert!(ids.len() <= MAX_TOKENS && (0.0..=1.0).contains(&fluency));

    assert_eq!(texts_in(&ids).count(), 1, "in a batch it would be taken for several texts");

    let pieces: Vec<_> = ids.iter().map(|id| PIECES[usize::from(*id)]).collect();
    let ["[CLS]", words @ .., "[SEP]"] = pieces.as_slice() else { panic!("no markers around {pieces:?}") };
    let is_marker = |piece: &&str| piece.starts_with('[') && !matches!(*piece, "[" | "[UNK]");
    assert!(!words.iter().any(is_marker), "the text made a marker: {words:?}");

    assert_eq!(TOKENIZER.tokenize(&text.to_ascii_uppercase()).ids, ids, "case matters");
});
