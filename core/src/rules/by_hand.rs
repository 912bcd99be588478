//! Preferences that the person wrote out. Each is a confirmed decision with no key, so that it needs no event.

use alloc::{format, string::String, vec::Vec};

use crate::{
    Confidence, Error, Pattern, PatternKind,
    habit::Step,
    ledger::{Entry, Ledger, Subject, Verdict},
    privacy, project, text,
};

/// A quarter of the usual block.
const MAX_BYTES: usize = 512;

/// `text` as it may be stored: on one line, and without secrets.
pub fn checked(text: &str) -> Result<String, Error> {
    let line = text::one_line(&privacy::redact(text.trim_start_matches('\u{feff}'))).into_owned();
    match line.len() {
        0 => Err(Error::Invalid("the preference is empty".into())),
        1..=MAX_BYTES => Ok(line),
        long => Err(Error::Invalid(format!("the preference has {long} bytes, and may have {MAX_BYTES}; split it"))),
    }
}

/// The entry for `text`, which holds in `project` or else everywhere.
pub fn entry(text: &str, project: Option<&str>) -> Entry {
    let project = project.map(project::root).filter(|project| !project.is_empty());
    let identity = text::hash_caseless(&format!("by hand:{}:{text}", project.unwrap_or_default()));
    let pattern = Pattern::new(PatternKind::Preference, identity, text.into(), Confidence::new(1.0), 1);
    // `forget` drops an entry when it empties a step, so the text and the project are one each.
    let step = |wording: &str| Step { wordings: [wording.into()].into(), ..Step::default() };
    let steps: Vec<Step> = [text].into_iter().chain(project).map(step).collect();
    let subject = Subject { steps, ..Subject::of_pattern(&pattern) };
    Entry { verdict: Some(Verdict::Confirmed), ..Entry::new(pattern.id, subject) }
}

/// `entry` as a pattern, if it is a preference by hand.
pub fn pattern(entry: &Entry) -> Option<Pattern> {
    let is_by_hand = entry.subject.kind == PatternKind::Preference && entry.subject.key.is_none();
    is_by_hand.then(|| Pattern {
        key: Some(format!("hand:{}", entry.id)),
        project: entry.subject.steps.get(1).map(|step| step.wording().into()),
        evidence: "written by hand".into(),
        ..entry.remembered()
    })
}

pub fn patterns(ledger: &Ledger) -> impl Iterator<Item = Pattern> {
    ledger.entries.iter().filter_map(pattern)
}
