//! Reads an event's `action`: the call that carried a request out, in whatever shape its host writes.
//!
//! A field says what is done, to what, or how much, or else it only tells one call from the next. One that
//! can't be placed is taken to pick a target, since the wrong target is the worst mistake.

mod compare;
mod names;
mod parts;
mod passing;
mod strip;
#[cfg(test)]
mod tests;
mod tree;

use alloc::string::String;

pub(crate) use self::{
    compare::{Likeness, compare},
    passing::{FieldWatch, PassingFields},
};
use self::{
    parts::{Leaf, Part},
    tree::Node,
};

/// A hash of the operation and its targets. `None` if the action names neither, as `{}` and `null` don't.
pub(crate) fn deed(json: &str) -> Option<u64> {
    Part::of(json)?.digest(&Leaf::identity)
}

/// A hash of the deed with its values. It is the same in any order of keys, and for 21 and 21.0.
pub(crate) fn call(json: &str) -> u64 {
    Part::of(json).and_then(|action| action.digest(&|leaf| Some(leaf.whole()))).unwrap_or_default()
}

/// `json` without the fields that change at each call, and otherwise as written.
pub(crate) fn replayable(json: &str) -> String {
    PassingFields::default().replayable(json)
}

/// Whether `text` is one whole JSON value.
pub(crate) fn is_json(text: &str) -> bool {
    Node::of(text).is_some()
}
