//! Compares a call that was made with one that a skill sends.

use alloc::vec::Vec;
use core::cell::RefCell;

use super::parts::{Leaf, Part, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// The same deed, with the same values or with none.
    Same,
    /// The same deed, with another value of the kind that is its point, as a temperature is.
    OtherValue,
    /// The same deed, with another detail such as a brightness.
    OtherDetail,
    /// Another deed on the same targets, as far as those can be told.
    SameTargets,
    Unrelated,
}

impl Likeness {
    pub fn is_same_deed(self) -> bool {
        matches!(self, Self::Same | Self::OtherValue | Self::OtherDetail)
    }
}

/// `None` if either names no deed. A doubtful field that only `made` has is taken to change at each call.
pub(crate) fn compare(made: &str, sent: &str) -> Option<Likeness> {
    let (mut made, sent) = (leaves(made)?, leaves(sent)?);
    made.retain(|leaf| leaf.role != Role::Doubtful || sent.iter().any(|own| own.path == leaf.path));
    let agree = |view: &dyn Fn(&Leaf) -> Option<u64>| {
        let [mut ours, mut theirs]: [Vec<u64>; 2] =
            [&made, &sent].map(|leaves| leaves.iter().filter_map(view).collect());
        ours.sort_unstable();
        theirs.sort_unstable();
        ours == theirs
    };
    let agree_on = |role: Role| agree(&|leaf| (leaf.role == role).then(|| leaf.whole()));
    Some(match agree(&Leaf::identity) {
        true if !agree_on(Role::Value) => Likeness::OtherValue,
        true if !agree_on(Role::Extra) && made.iter().any(|leaf| leaf.role == Role::Extra) => Likeness::OtherDetail,
        true => Likeness::Same,
        false if agree_on(Role::Target) => Likeness::SameTargets,
        false => Likeness::Unrelated,
    })
}

fn leaves(json: &str) -> Option<Vec<Leaf>> {
    let leaves = RefCell::new(Vec::new());
    Part::of(json)?.digest(&|leaf| {
        leaves.borrow_mut().push(*leaf);
        None
    });
    Some(leaves.into_inner())
}
