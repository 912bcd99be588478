//! What praise or a complaint is about: the manner of the assistant's turn, or else what it did.

use alloc::format;

use super::{
    detection::{Claim, Nature, Reach, Strength},
    prior::{Move, Prior},
    reading::{Cues, Span, cues},
    signature::{Signature, Stems},
    wording::about_addressee,
};
use crate::text;

/// How much of the assistant's turn is searched for its manner.
const SEARCHED_BYTES: usize = 2048;
const DEED_CHARS: usize = 80;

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

/// What praise, or with `faulted` a complaint, teaches. Bare thanks teach nothing.
pub fn claim(turn: Span, prior: &Prior, strength: Strength, faulted: bool) -> Option<Claim> {
    let claim = |what: &str, topic: Stems, strength| {
        let draft = format!("{}: {what}", if faulted { "Works badly" } else { "Works well" });
        Claim::new(Nature::Feedback, &draft, Signature { topic, negated: faulted, ..Signature::default() }, strength)
    };
    if let Some(manner) = MANNERS.iter().find(|manner| manner.named_by.occur_in(turn)) {
        // "The example doesn't compile" faults one example, not examples.
        let is_about_manner =
            !faulted || cues!["too|confusing|unreadable|annoying|hate|like|wall|unclear"].occur_in(turn);
        return claim(
            manner.name,
            Stems::named(manner.name),
            if is_about_manner { Strength::Implicit } else { Strength::Weak },
        );
    }
    if strength == Strength::Weak && !faulted {
        return None;
    }
    let shown = text::prefix(prior.text, SEARCHED_BYTES);
    if let Some(manner) = MANNERS.iter().find(|manner| (manner.shown_by)(shown)) {
        return claim(manner.name, Stems::named(manner.name), if faulted { Strength::Weak } else { strength });
    }
    // One deed says little about the next, so it takes repeated feedback to reach the prompt.
    let deed = prior.span().sentences().find_map(|sentence| {
        Some(sentence.after(cues!["i|ive have? !am|cant|dont|think|@negation"].prefix_of(sentence)?))
    });
    let deed = deed.filter(|_| prior.did == Move::Result)?;
    Some(
        claim(&text::excerpt(&about_addressee(deed), DEED_CHARS), Stems::of(deed), Strength::Weak)?
            .reaching(Reach::WhereSaid),
    )
}
