//! Shares many texts out among the cores, several to a run of the graph.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use habitude_core::embed::Vector;
use tract_onnx::prelude::TractResult;

use crate::{graph::Encoder, tokenizer::Tokens};

/// Enough that the weights are read from memory once for several texts, and few enough that the rest stays in cache.
const BATCH_TOKENS: usize = 64;

/// The vector of each of `texts`, with the same bits as if it were run alone.
pub(super) fn vectors(encoder: &Encoder, texts: &[Tokens], most_threads: usize) -> TractResult<Vec<Vector>> {
    let mut tokens = texts.first().map_or(0, |text| text.ids.len());
    let mut fits = |text: &Tokens| {
        let fits = tokens + text.ids.len() <= BATCH_TOKENS;
        tokens = if fits { tokens } else { 0 } + text.ids.len();
        fits
    };
    let batches: Vec<_> = texts.chunk_by(|_, next| fits(next)).map(|batch| (batch, OnceLock::new())).collect();
    let taken = AtomicUsize::new(0);
    let work = || {
        while let Some((batch, result)) = batches.get(taken.fetch_add(1, Ordering::Relaxed)) {
            result.get_or_init(|| run(encoder, batch));
        }
    };
    let threads = match batches.len().min(most_threads) {
        0 | 1 => 1,
        wanted => thread::available_parallelism().map_or(1, usize::from).min(wanted),
    };
    thread::scope(|scope| {
        // A thread that the system refuses leaves its share to the others.
        (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
    let results = batches.into_iter().filter_map(|(_, result)| result.into_inner());
    Ok(results.collect::<TractResult<Vec<_>>>()?.concat())
}

fn run(encoder: &Encoder, batch: &[Tokens]) -> TractResult<Vec<Vector>> {
    let ids: Vec<u16> = batch.iter().flat_map(|text| &text.ids).copied().collect();
    Ok(encoder.mean_states(&ids)?.iter().zip(batch).map(|(mean, text)| Vector::new(mean, text.fluency)).collect())
}
