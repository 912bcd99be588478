//! What praise or a complaint says of the manner of the assistant's turn.

use alloc::format;

use super::{
    detection::{Claim, Nature, Strength},
    mood,
    prior::Prior,
    reading::{Class, Cues, Span, cues},
    signature::{Signature, Stems},
};
use crate::text;

/// How much of the assistant's turn is searched for its manner.
const SEARCHED_BYTES: usize = 2048;

/// A way of answering.
struct Manner {
    name: &'static str,
    /// How the person refers to it.
    named_by: Cues,
    /// Whether a turn of the assistant's shows it.
    shown_by: fn(&str) -> bool,
}

const MANNERS: &[Manner] = &[
    Manner {
        name: "step-by-step instructions",
        named_by: cues!["step by step", "steps|walkthrough"],
        shown_by: has_steps,
    },
    Manner {
        name: "code examples",
        named_by: cues!["code example|examples|sample|samples", "snippet|snippets"],
        shown_by: |text| text.contains("```"),
    },
    Manner {
        name: "tables",
        named_by: cues!["the|that|this|a comparison? table !for|is|was", "tables"],
        shown_by: |text| lines_starting(text, &["|"]) >= 3,
    },
    Manner {
        name: "bullet points",
        named_by: cues!["bullet|bullets|bulleted"],
        shown_by: |text| lines_starting(text, &["- ", "* ", "• "]) >= 3,
    },
    Manner {
        name: "analogies",
        named_by: cues!["analogy|analogies|metaphor"],
        shown_by: |text| text.contains("Think of it "),
    },
    Manner { name: "examples", named_by: cues!["example|examples"], shown_by: |text| text.contains("For example") },
    Manner { name: "diagrams", named_by: cues!["diagram|diagrams"], shown_by: |_| false },
    Manner {
        name: "short answers",
        named_by: cues!["concise|succinct", "short|brief and|answer|answers|version"],
        shown_by: |_| false,
    },
    Manner { name: "long answers", named_by: cues!["too long|verbose|wordy", "wall of text"], shown_by: |_| false },
];

fn lines_starting(text: &str, marks: &[&str]) -> usize {
    text.lines().filter(|line| marks.iter().any(|mark| line.trim_start().starts_with(mark))).count()
}

fn has_steps(text: &str) -> bool {
    const SEQUENCES: [[&str; 2]; 5] =
        [["1. ", "2. "], ["1) ", "2) "], ["tep 1", "tep 2"], ["First", "hen"], ["tep-by", "-step"]];
    SEQUENCES.iter().any(|[first, second]| text.split_once(first).is_some_and(|(_, rest)| rest.contains(second)))
        || text.contains("tep by step")
}

/// What praise, or with `faulted` a complaint, teaches. Only words about the manner are believed at once: praise
/// for a reply that merely had one is weak evidence, and a complaint about such a reply is none.
pub fn claim(turn: Span, prior: &Prior, strength: Strength, faulted: bool) -> Option<Claim> {
    const JUDGES_IT: Cues = cues!["too|confusing|unreadable|annoying|hate|like|wall|unclear"];
    // "The example doesn't compile" faults one example, and "thanks, now add the steps" praises none.
    let speaks_of = |manner: &&Manner| {
        turn.clauses().any(|clause| {
            let judges = clause.has(Class::Praise) || clause.has(Class::Pleased) || clause.has(Class::Thanks);
            manner.named_by.occur_in(clause)
                && !mood::asks(clause)
                && if faulted { JUDGES_IT.occur_in(clause) } else { judges }
        })
    };
    let (manner, strength) = match MANNERS.iter().find(speaks_of) {
        Some(manner) => (manner.name, Strength::Implicit),
        None if faulted || strength == Strength::Weak => return None,
        None => (shown_by(prior.text)?, Strength::Weak),
    };
    let draft = format!("{}: {manner}", if faulted { "Works badly" } else { "Works well" });
    Claim::new(Nature::Feedback, &draft, Signature { negated: faulted, ..signature(manner) }, strength)
}

/// The manner of a reply, if it has one.
pub fn shown_by(reply: &str) -> Option<&'static str> {
    MANNERS.iter().find(|manner| (manner.shown_by)(text::prefix(reply, SEARCHED_BYTES))).map(|manner| manner.name)
}

/// The signature of praise for `manner`.
pub fn signature(manner: &str) -> Signature {
    Signature { topic: Stems::named(manner), ..Signature::default() }
}
