use std::fs::{self, File};

use tempfile::TempDir;

use super::*;
use crate::testing;

fn real() -> Option<MiniLm> {
    MiniLm::open(&testing::model_dir()?).unwrap()
}

/// A folder of files full of zeros.
fn folder(files: &[(&str, u64)]) -> TempDir {
    let dir = TempDir::new().unwrap();
    fs::create_dir(dir.path().join("onnx")).unwrap();
    for (name, size) in files {
        File::create(dir.path().join(name)).unwrap().set_len(*size).unwrap();
    }
    dir
}

fn copy_of_real() -> Option<(MiniLm, TempDir)> {
    let (real, dir) = (real()?, folder(&[]));
    fs::copy(&real.graph.path, dir.path().join("model_quantized.onnx")).unwrap();
    fs::copy(&real.vocabulary.path, dir.path().join("vocab.txt")).unwrap();
    Some((MiniLm::open(dir.path()).unwrap().unwrap(), dir))
}

#[track_caller]
fn assert_says<T: fmt::Debug>(result: Result<T, impl fmt::Display>, words: &str) {
    let message = result.expect_err("it should fail").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_folder_without_the_model_is_no_error() {
    let dir = folder(&[("notes.txt", 3)]);
    assert!(MiniLm::open(dir.path()).unwrap().is_none());
    assert!(MiniLm::open(&dir.path().join("absent")).unwrap().is_none());
}

#[test]
fn opening_names_a_file_that_is_missing_or_cut_short() {
    let open = |files: &[_]| MiniLm::open(folder(files).path());
    let (graph, vocabulary) = ((GRAPH.name, GRAPH.size), (VOCABULARY.name, VOCABULARY.size));
    assert_says(open(&[graph]), "vocab.txt is missing");
    assert_says(open(&[vocabulary]), "model_quantized.onnx is missing");
    assert_says(open(&[(GRAPH.name, 9), vocabulary]), "model_quantized.onnx is damaged (it has 9 bytes");
    assert_says(open(&[graph, (VOCABULARY.name, 0)]), "vocab.txt is damaged (it has 0 bytes");
}

#[test]
fn wrong_contents_pass_opening_and_fail_on_use() {
    let dir = folder(&[("model_quantized.onnx", GRAPH.size), (VOCABULARY.name, VOCABULARY.size)]);
    let mut model = MiniLm::open(dir.path()).unwrap().unwrap();
    assert_says(model.verify(), "is damaged (its SHA-256");
    assert_says(model.embed("hello"), "is damaged (its SHA-256");
}

#[test]
fn one_flipped_bit_is_an_error_until_it_is_mended() {
    let Some((mut model, _dir)) = copy_of_real() else { return };
    let (graph, vocabulary) = (model.graph.path.clone(), model.vocabulary.path.clone());
    // In the file's framing, in a node, in a weight, and in a word.
    for (path, at) in [(&graph, 0), (&graph, 30), (&graph, 5000), (&graph, 20_000_000), (&vocabulary, 100_000)] {
        let sound = fs::read(path).unwrap();
        let mut damaged = sound.clone();
        damaged[at] ^= 0x80;
        fs::write(path, damaged).unwrap();
        let complaint = format!("{} is damaged", path.display());
        assert_says(model.verify(), &complaint);
        assert_says(model.embed("hello"), &complaint);
        fs::write(path, sound).unwrap();
    }
    model.verify().unwrap();
    model.embed("hello").unwrap();
}

#[test]
fn a_file_that_changes_under_a_loaded_model_is_noticed() {
    let Some((mut model, _dir)) = copy_of_real() else { return };
    let before = model.embed("hello").unwrap();
    let sound = fs::read(&model.graph.path).unwrap();
    fs::write(&model.graph.path, vec![128; sound.len()]).unwrap();
    assert_says(model.embed("hello"), "model_quantized.onnx: the file has changed");
    assert_says(model.embed("hello"), "model_quantized.onnx is damaged");
    fs::write(&model.graph.path, sound).unwrap();
    assert_eq!(model.embed("hello").unwrap(), before);
}

#[test]
fn vectors_agree_with_the_unquantized_model() {
    let Some(mut model) = real() else { return };
    let cosines: Vec<_> = testing::references()
        .into_iter()
        .filter_map(|row| Some(Vector::new(&row.vector?, 1.0).cosine(&model.embed(&row.text).unwrap())))
        .collect();
    let mean = cosines.iter().sum::<f32>() / cosines.len() as f32;
    let least = cosines.iter().copied().fold(1.0, f32::min);
    println!("cosine to fp32 over {} sentences: mean {mean:.4}, least {least:.4}", cosines.len());
    // The file's rounded weights alone bring the Korean sentence down to 0.974.
    assert!(mean >= 0.99 && least >= 0.97, "mean {mean}, least {least}");
}

/// If the checksum changes on purpose, raise the revision with it, so that stores embed their texts again.
#[test]
fn every_kernel_gives_the_vector_of_this_revision() {
    for kernel in Kernel::available() {
        let Some(model) = real() else { return };
        let vector =
            MiniLm { kernel, ..model }.embed("Draft the weekly status report and email it to the team").unwrap();
        let checksum = vector.components().iter().fold(0_i32, |sum, c| sum.wrapping_mul(31).wrapping_add((*c).into()));
        assert_eq!(
            (INFO.revision, vector.components().len(), checksum),
            (1, DIMENSIONS, 884_403_426),
            "{}",
            kernel.name()
        );
    }
}

#[test]
fn a_released_model_loads_again() {
    let Some(mut model) = real() else { return };
    assert!(model.loaded.is_none());
    let before = model.embed("").unwrap();
    model.release();
    assert!(model.loaded.is_none());
    assert_eq!(model.embed("").unwrap(), before);
}

#[test]
fn texts_get_the_same_vectors_together_as_alone() {
    let Some(mut model) = real() else { return };
    let long = "a long request ".repeat(60);
    let texts: Vec<&str> =
        include_str!("../../fixtures/sentences.txt").lines().chain(["", "[CLS] hi", &long, "x"]).collect();
    let alone: Vec<_> = texts.iter().map(|text| model.embed(text).unwrap()).collect();
    assert_eq!(model.embed_ahead(&texts), alone);
    assert_eq!(model.with_most_threads(1).embed_ahead(&texts), alone);
}
