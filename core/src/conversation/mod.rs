//! Learning preferences, corrections and feedback from conversation, in English.
//!
//! A turn is split into words (`reading`) and judged against what the assistant did before it (`prior`). A learned
//! reader scores each `sentence`; with that, `preference`, `correction` and `feedback` decide the turn's `signal`,
//! and `wish`, `fact` and `manner` word what it teaches. `lessons` folds those claims by their `signature` and
//! their `gist`, and `context` writes the prompt block.

mod block;
mod caution;
mod context;
mod correction;
mod detection;
mod fact;
mod features;
mod feedback;
mod gist;
mod lesson;
mod lessons;
mod manner;
mod markers;
mod mood;
mod preference;
mod prior;
mod reading;
mod sentence;
mod signal;
mod signature;
mod style;
#[cfg(test)]
mod tests;
mod tinyclaw;
#[doc(hidden)]
pub mod training;
mod verdicts;
mod wish;
mod wording;

pub(crate) use self::{
    block::bullet,
    context::ContextBuilder,
    gist::Gist,
    lessons::Lessons,
    preference::Remark,
    sentence::read_alone,
    signal::{is_request, is_small_talk, is_trivia},
    signature::Relation,
    verdicts::Verdicts,
};
pub use self::{context::LearnedContext, detection::SignalKind, signal::Signal};
