//! What an agent does in answer to the person: procedures that recur, and commands that keep failing.
//!
//! `call` and `command` read what was done from an event. `episodes` folds each request with its deeds; `search` finds
//! the `cue`s that, by the `evidence`, foretell deeds; `procedure` and `template` turn those into steps. `pitfalls` is a fold of its own.
//! None of it needs a model.

mod call;
mod command;
mod cue;
mod episodes;
mod evidence;
mod pitfalls;
mod procedure;
pub(crate) mod programs;
mod search;
pub(crate) mod template;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    command::unwrapped,
    cue::{Cue, Request},
    episodes::Episodes,
    pitfalls::{Pitfall, Pitfalls},
    procedure::{Action, Procedure, ProcedureStep},
};
