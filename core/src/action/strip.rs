//! Takes the fields that change at each call out of an action's text, and leaves the rest as written.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use super::{
    names::is_per_call,
    tree::{Field, Node},
};
use crate::json;

/// `source`, whose tree is `node`, without those fields. The node is called `name`.
/// `is_passing` picks further fields of `source`, though none inside a string.
pub(super) fn stripped(source: &str, node: &Node, name: &str, is_passing: &dyn Fn(&Field) -> bool) -> String {
    let mut edits = Vec::new();
    collect(node, name, is_passing, &mut edits);
    edits.sort_by_key(|(span, _)| span.start);
    let (mut result, mut copied) = (String::new(), 0);
    for (span, replacement) in edits {
        result.extend([&source[copied..span.start], &replacement]);
        copied = span.end;
    }
    result + &source[copied..]
}

fn collect(node: &Node, name: &str, is_passing: &dyn Fn(&Field) -> bool, edits: &mut Vec<(Range<usize>, String)>) {
    match node {
        Node::Text { text, span, inner: Some(inner) } => {
            let rest = stripped(text, inner, name, &|_| false);
            if rest != *text {
                let mut string = String::new();
                json::write_string(&mut string, rest.strip_suffix('?').unwrap_or(&rest));
                edits.push((span.clone(), string));
            }
        }
        Node::List(items) => items.iter().for_each(|item| collect(item, "", is_passing, edits)),
        Node::Map(all) => {
            let fields: Vec<&Field> = all.iter().filter(|field| !field.span.is_empty()).collect();
            let mut follows_kept = false;
            for (place, field) in fields.iter().enumerate() {
                if !is_per_call(field, all, name) && !is_passing(field) {
                    follows_kept = true;
                    collect(&field.node, &field.name, is_passing, edits);
                } else if follows_kept {
                    edits.push((fields[place - 1].span.end..field.span.end, String::new()));
                } else {
                    let end = fields.get(place + 1).map_or(field.span.end, |next| next.span.start);
                    edits.push((field.span.start..end, String::new()));
                }
            }
        }
        _ => {}
    }
}
