//! Learning preferences, corrections and feedback from conversation. The cues are English, and need no model.
//!
//! A turn is split into words (`reading`) and judged against what the assistant did before it (`prior`). The
//! detectors (`preference`, `correction`, `feedback`) decide its `signal`; `wish`, `fact` and `manner` word what
//! it teaches. `lessons` folds those claims by their `signature`, and `context` writes the prompt block.

mod block;
mod context;
mod correction;
mod detection;
mod fact;
mod feedback;
mod lesson;
mod lessons;
mod manner;
mod mood;
mod preference;
mod prior;
mod reading;
mod signal;
mod signature;
mod style;
#[cfg(test)]
mod tests;
mod tinyclaw;
mod wish;
mod wording;

pub(crate) use context::ContextBuilder;
pub use context::LearnedContext;
pub use detection::SignalKind;
pub(crate) use lessons::Lessons;
pub use signal::Signal;
pub(crate) use signal::{is_request, is_small_talk, is_trivia};
