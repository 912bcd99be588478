//! Short, readable skill names such as `morning-slack-summary`.

use alloc::{format, string::String, vec::Vec};

use crate::{
    habit::{Habit, Step, Window},
    mining::{ActKind, When, command_form},
    project,
    text::{self, is_listed},
};

const NAME_BYTES: usize = 40;
const TOPIC_WORDS: usize = 3;
const PROCEDURE_WORDS: usize = 5;

const FILLER: &str = "a about all an and any are as at be been can could d did do does for from get give go going got has have hey \
    how i im in is it its just know let lets like ll m me my need new now of ok okay our please pls s should show so some \
    tell that the their them there these this to today todays tonight us ve want was we were what whats when where which \
    will with would yeah yes you your yesterday yesterdays";
/// Say nothing alone, but tell a job from its opposite.
const PARTICLES: &str = "on off up down out not dont";
/// Verbs that read better as the noun at a name's end.
const VERB_NOUNS: [(&str, &str); 6] = [
    ("summarize", "summary"),
    ("summarise", "summary"),
    ("summary", "summary"),
    ("review", "review"),
    ("translate", "translation"),
    ("remind", "reminder"),
];

/// A name for `habit` that is none of `taken`: a clash gets more of the person's words, then a number.
pub(crate) fn unique_name(habit: &Habit, taken: &[String]) -> String {
    let is_free = |name: &String| !taken.iter().any(|other| other.eq_ignore_ascii_case(name));
    let short = name(habit, TOPIC_WORDS, true);
    let numbered = (2..taken.len() + 3).map(|number| format!("{short}-{number}"));
    [short.clone(), name(habit, TOPIC_WORDS + 2, false)].into_iter().chain(numbered).find(is_free).unwrap_or(short)
}

fn name(habit: &Habit, most_words: usize, shared_only: bool) -> String {
    if let Some(rubric) = &habit.rubric {
        let ending = if shared_only { "review" } else { "evaluator" };
        return slug(distinct(ascii_words(&rubric.subject).into_iter().chain([ending.into()])));
    }
    let given = habit.given_name.iter().flat_map(|name| ascii_words(name)).collect::<Vec<_>>();
    if !given.is_empty() {
        return slug(given);
    }
    let mut words = match habit.general_steps().as_slice() {
        [] if habit.is_rule() => {
            let step = Step {
                kind: Some(ActKind::Request),
                wordings: [habit.pattern.description.replace("Said \"", "")].into(),
                ..Step::default()
            };
            distinct(["rule".into()].into_iter().chain(topic(&step, most_words, false)))
        }
        [] => {
            let failing = habit.pitfall.iter().flat_map(|pitfall| ascii_words(&pitfall.failing));
            distinct(["avoid".into()].into_iter().chain(failing.take(most_words + 1)))
        }
        // A request with a procedure is terse, so all its words fit. A clash is mostly with another project's.
        [step] if habit.procedure.is_some() => {
            let project = habit
                .pattern
                .project
                .iter()
                .filter(|_| !shared_only)
                .flat_map(|own| ascii_words(project::folder_name(own)));
            // Paths and numbers are details of one use.
            let is_detail = |chunk: &&str| chunk.contains(|c: char| c == '/' || c.is_numeric());
            let plain = |wording: &String| {
                wording.split_whitespace().filter(|chunk| !is_detail(chunk)).collect::<Vec<_>>().join(" ")
            };
            let step = Step { wordings: step.wordings.iter().map(plain).collect(), ..step.clone() };
            distinct(topic(&step, PROCEDURE_WORDS, true).into_iter().chain(project))
        }
        [step] => topic(step, most_words, shared_only),
        steps if steps.iter().all(|step| step.kind == Some(ActKind::Command)) => {
            distinct(steps.iter().flat_map(|step| topic(step, 2, false)))
        }
        steps => {
            let named = if shared_only { 1 } else { steps.len() };
            distinct(steps.iter().take(named).flat_map(|step| topic(step, 2, true)).chain(["workflow".into()]))
        }
    };
    if words.is_empty() {
        words = ["habit".into(), habit.pattern.id.clone()].into();
    }
    let when = match habit.windows.as_slice() {
        [] | [Window { when: When::Trigger(_) | When::Interval(_), .. }] => None,
        [Window { when: When::Monthly(_), .. }] => Some("monthly"),
        [Window { when: When::Sun(sun), .. }] => Some(sun.name()),
        [window] if window.when.frequency() == crate::Frequency::Weekly => Some("weekly"),
        [window] if window.when.is_all_day() => None,
        [window] => Some(window.usual.part_of_day()),
        _ => Some("daily"),
    };
    // What a state is of comes before its name, as in `person.anna`.
    let cue = habit
        .after
        .iter()
        .flat_map(|cue| content_words(cue.wording().rsplit('.').find(|part| !part.is_empty()).unwrap_or_default()));
    let after = habit.after.iter().map(|_| "after".into()).chain(cue.take(2));
    slug(distinct(when.map(String::from).into_iter().chain(words).chain(after)))
}

/// Joins as many words as fit a name.
pub(super) fn slug(words: impl IntoIterator<Item = String>) -> String {
    let mut name = String::new();
    for word in words {
        if name.is_empty() {
            name = text::prefix(&word, NAME_BYTES).into();
        } else if name.len() + 1 + word.len() <= NAME_BYTES {
            name = format!("{name}-{word}");
        }
    }
    name
}

/// The words that say what a step is about. Words that its wordings share say it best.
fn topic(step: &Step, most_words: usize, shared_only: bool) -> Vec<String> {
    if step.kind == Some(ActKind::Command) {
        let form = command_form(step.wording()).flat_map(|word| ascii_words(word.rsplit('/').next().unwrap_or(word)));
        let all = (!shared_only).then(|| ascii_words(step.wording())).into_iter().flatten();
        return distinct(form.chain(all.filter(|_| step.settled && most_words > 2)))
            .into_iter()
            .take(most_words)
            .collect();
    }
    let mut words = content_words(&step.open_wording());
    let others: Vec<Vec<String>> = step.wordings.iter().skip(1).map(|wording| content_words(wording)).collect();
    let is_shared =
        |word: &String| others.iter().flatten().any(|other| other.trim_end_matches('s') == word.trim_end_matches('s'));
    if shared_only && words.iter().filter(|word| is_shared(word) && !is_listed(PARTICLES, word)).count() >= 2 {
        words.retain(is_shared);
    }
    // A syllable a character: three would say too little.
    let most_words =
        if step.wording().chars().any(|c| c > '\u{2e80}' && c.is_alphabetic()) { 2 * most_words } else { most_words };
    let mut kept = 0;
    words.retain(|word| {
        // A number that is left picks a target or is the value, so it is what tells two skills apart.
        let is_free = is_listed(PARTICLES, word) || word.len() <= 3 && word.parse::<u16>().is_ok();
        kept += usize::from(!is_free);
        kept <= most_words
    });
    if let Some(noun) = words.iter().position(|word| VERB_NOUNS.iter().any(|(_, noun)| noun == word)) {
        words[noun..].rotate_left(1);
    }
    words
}

fn content_words(wording: &str) -> Vec<String> {
    let all = ascii_words(wording);
    let mut content = Vec::new();
    for (position, word) in all.iter().enumerate() {
        // "turn on the light" and "turn the light on", but not "the news on slack".
        let is_particle =
            content.len() <= 1 || position + 1 == all.len() || matches!(word.as_str(), "off" | "not" | "dont");
        if !is_listed(FILLER, word) && (is_particle || !is_listed(PARTICLES, word)) {
            content.push(
                VERB_NOUNS
                    .iter()
                    .find(|(verb, _)| verb == word)
                    .map_or_else(|| word.clone(), |(_, noun)| (*noun).into()),
            );
        }
    }
    distinct(if content.iter().all(|word| is_listed(PARTICLES, word)) { all } else { content })
}

/// The words of `wording` in lower-case ASCII, transliterated where need be.
pub(super) fn ascii_words(wording: &str) -> Vec<String> {
    let ascii = deunicode::deunicode_with_tofu(text::prefix(wording, 400), " ").to_ascii_lowercase();
    text::words(&ascii).map(|word| word.replace('\'', "")).collect()
}

fn distinct(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for word in words {
        if !kept.contains(&word) {
            kept.push(word);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use std::vec;

    use super::*;
    use crate::{Confidence, DaySet, MinuteOfDay, Pattern, PatternKind, Schedule};

    fn habit(kind: ActKind, steps: &[&[&str]], days: Option<DaySet>) -> Habit {
        let step = |wordings: &&[&str]| Step::new(Some(kind), wordings.iter().map(|text| (*text).into()).collect());
        let usual = MinuteOfDay::wrapping(540);
        let window =
            days.map(|days| Window { when: When::Weekly(Schedule { days, start: usual, minutes: 30 }), usual });
        let pattern = Pattern::new(PatternKind::Recurring, 0xabc, String::new(), Confidence::SHOWN, 3);
        Habit { windows: window.into_iter().collect(), ..Habit::new(pattern, steps.iter().map(step).collect()) }
    }

    fn named(wordings: &[&str]) -> String {
        unique_name(&habit(ActKind::Request, &[wordings], None), &[])
    }

    #[test]
    fn names_say_when_and_what() {
        let slack = ["Summarize Slack discussions", "give me a summary of slack"];
        assert_eq!(
            unique_name(&habit(ActKind::Request, &[&slack], Some(DaySet::WEEKDAYS)), &[]),
            "morning-slack-summary"
        );
        assert_eq!(named(&["Could you turn on the kitchen lights?"]), "turn-on-kitchen-lights");
        let review = habit(ActKind::Request, &[&["review the PR"], &["fix the issues"], &["run the tests"]], None);
        assert_eq!(unique_name(&review, &[]), "pr-review-workflow");
        let git = habit(ActKind::Command, &[&["git add ."], &["git commit -m x"], &["git push"]], None);
        assert_eq!(unique_name(&git, &[]), "git-add-commit-push");
    }

    #[test]
    fn any_text_gives_a_valid_name() {
        assert_eq!(named(&["打开客厅的灯"]), "da-kai-ke-ting-de-deng");
        assert_eq!(named(&["Включи свет на кухне"]), "vkliuchi-svet-na");
        assert_eq!(named(&["../../etc/passwd"]), "etc-passwd");
        assert_eq!(named(&["?!"]), "habit-00000abc");
        assert_eq!(named(&[&"a".repeat(500)]).len(), NAME_BYTES);
    }

    #[test]
    fn a_clash_gets_more_words_and_then_a_number() {
        let backup = habit(ActKind::Request, &[&["copy holiday photos to the office server"]], None);
        let mut taken = vec![];
        for expected in [
            "copy-holiday-photos",
            "copy-holiday-photos-office-server",
            "copy-holiday-photos-2",
            "copy-holiday-photos-3",
        ] {
            taken.push(unique_name(&backup, &taken));
            assert_eq!(taken.last().unwrap(), expected);
        }
    }
}
