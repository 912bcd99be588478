//! Fills an evaluator skill in from its rubric.

use alloc::{format, string::String, vec::Vec};

use crate::{
    SkillKind,
    habit::{Habit, Rubric},
    skills::{
        document::Draft,
        inert,
        template::{USE_WHEN, WHEN_HEADING, bullets, common_metadata, evidence, nested, section, title},
    },
    text::capitalized,
};

const SCORING: &str = "Give each criterion 1 if there is nothing to flag and 0 if there is. The score is the sum of \
    the weights of those that pass. List what fails, the heaviest first, with where it is and how to mend it.";

/// The skill that reviews by `rubric`.
pub(crate) fn evaluator_skill(name: &str, pattern_id: &str, habit: &Habit, rubric: &Rubric) -> Draft {
    let weight = |percent: usize| format!("{}.{:02}", percent / 100, percent % 100);
    let weights = rubric.criteria.iter().map(|criterion| format!("{}={}", criterion.name, weight(criterion.weight)));
    let mut metadata = common_metadata(SkillKind::Evaluator, pattern_id, habit);
    metadata.push(("rubric", weights.collect::<Vec<_>>().join("; ")));
    let criteria = rubric.criteria.iter().enumerate().map(|(index, criterion)| {
        format!(
            "{}. **{}** (weight {}). Flagged in {} of {} remarks, as in {}.",
            index + 1,
            inert::markdown(&capitalized(&criterion.name)),
            weight(criterion.weight),
            criterion.flags,
            rubric.remarks,
            criterion.wordings.iter().map(|wording| inert::quoted(wording)).collect::<Vec<_>>().join(", ")
        )
    });
    let examples = nested(habit.pattern.examples.iter().map(|example| inert::quoted(example)));
    let occasions = [
        format!("Before handing over any {}.", inert::markdown(&rubric.subject)),
        format!("When the user says something like:{examples}"),
    ];
    let body = [
        format!("# {}", title(name)),
        section(WHEN_HEADING, bullets(occasions)),
        section("Rubric", criteria.collect::<Vec<_>>().join("\n")),
        section("Scoring", SCORING.into()),
        evidence(pattern_id, habit),
    ];
    Draft {
        name: name.into(),
        description: format!("{}{USE_WHEN} writes or reviews one.", summary(rubric)),
        metadata,
        body: body.join("\n\n"),
        scripts: alloc::vec::Vec::new(),
    }
}

/// What an evaluator does, in a sentence.
pub(crate) fn summary(rubric: &Rubric) -> String {
    let criteria = rubric.criteria.iter().map(|criterion| format!("{} ({}%)", criterion.name, criterion.weight));
    format!("Review each {} for: {}.", rubric.subject, criteria.collect::<Vec<_>>().join(", "))
}
