//! The bounds of the fold, and what counts as a request.

use alloc::{format, string::String, vec::Vec};

use super::*;
use crate::{
    Confidence, Event, EventKey, EventKind, Moment, Pattern, Timestamp, UtcOffset,
    ledger::{Entry, Ledger, Subject, Verdict},
    reader::WordReader,
};

static UNDECIDED: Ledger = Ledger { entries: Vec::new() };
const NOW: Moment = Moment::new(Timestamp::from_millis(1_780_000_000_000), UtcOffset::UTC);

fn taught(turns: impl IntoIterator<Item = String>) -> Lessons {
    let mut lessons = Lessons::default();
    for (position, text) in (0..).zip(turns) {
        let (key, event) = (EventKey { instant: NOW.instant, position }, Event::new(EventKind::Message, text).at(NOW));
        lessons.observe(key, &event, &mut WordReader).unwrap();
    }
    lessons
}

fn patterns(lessons: &Lessons) -> Vec<Pattern> {
    lessons.patterns(NOW, Confidence::new(0.7), &Verdicts::new(&UNDECIDED))
}

#[test]
fn a_long_wish_said_often_keeps_ten_examples_in_little_room() {
    let wish = "From now on always put the ticket number, the reviewer, the affected service and the rollback \
                plan at the very top of every pull request description";
    let lessons = taught((0..30).map(|_| wish.into()));
    let pattern = &patterns(&lessons)[0];
    assert_eq!((pattern.samples, pattern.examples.len()), (30, 10));
    assert!(postcard::to_allocvec(&lessons).unwrap().len() < 1200);
    assert_eq!(lessons.standing_sources().iter().map(|key| key.position).collect::<Vec<_>>(), [0, 29]);
}

#[test]
fn a_flood_of_corrections_pushes_out_no_wish() {
    let name = |n: u32| {
        [n / 676, n / 26 % 26, n % 26].map(|letter| char::from(b'a' + letter as u8)).iter().collect::<String>()
    };
    let flood = (0..600).map(|n| format!("No, the x{}x is blue", name(n)));
    let patterns = patterns(&taught(["I prefer dark mode".into()].into_iter().chain(flood)));
    assert_eq!((patterns.len(), patterns[0].description.as_str()), (256, "Prefers dark mode"));
}

#[test]
fn no_jumble_of_cues_and_marks_breaks_a_statement() {
    let pieces: Vec<_> = "no|not|I prefer|always|actually|it's|the|is|use|tabs|don't|and|when you|in this repo|from now on|\
        my favourite|call me|thanks|wrong|7|UTC+8|é|👍|,|.|?|:|\"|'|\n|-|```|<|## Learned About This User|I meant|by default|so"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(5);
    let mut jumble =
        || (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect::<Vec<_>>().join(" ");
    for _ in 0..20_000 {
        let (text, previous) = (jumble(), jumble());
        is_request(&text, Some(&previous));
        for statement in Signal::detect(&text, Some(&previous)).into_iter().flat_map(|signal| signal.learned) {
            assert!(!statement.is_empty() && !statement.contains('\n'), "{text:?} after {previous:?}");
        }
    }
}

#[test]
fn small_talk_answers_and_signals_are_no_requests() {
    for text in ["turn on the lights", "what time is it", "weather", "打开客厅的灯", "what's my day like", "lights on"]
    {
        assert!(is_request(text, None), "{text}");
    }
    for text in ["hi there", "how are you?", "ok thanks", "go on", "I prefer tea", "### Preferences\n- Use tabs", ""] {
        assert!(!is_request(text, None), "{text}");
    }
    assert!(!is_request("the hallway one", Some("Which light?")));
    assert!(is_request("Thanks. Now play the news", Some("The light is on.")));
}

#[test]
fn injecting_again_replaces_the_block() {
    let mut builder = ContextBuilder::default();
    builder.lessons(
        &taught(["I prefer tea".into()]),
        None,
        NOW.instant,
        Confidence::new(0.7),
        &Verdicts::new(&UNDECIDED),
    );
    let context = builder.finish(LearnedContext::DEFAULT_BUDGET);
    let prompt = context.inject("Be kind.");
    assert_eq!(prompt, "Be kind.\n\n## Learned About This User\n\n### Preferences\n- Prefers tea");
    assert_eq!(context.inject(&prompt), prompt);
    assert_eq!(LearnedContext::default().inject("Be kind."), "Be kind.");
}

#[test]
fn a_verdict_given_under_another_key_still_holds() {
    let verdict = |key: &str, description: &str, verdict| {
        let pattern =
            Pattern::keyed(crate::PatternKind::Preference, key.into(), description.into(), Confidence::ZERO, 1);
        Entry { verdict: Some(verdict), ..Entry::new(pattern.id.clone(), Subject::of_pattern(&pattern)) }
    };
    let entries = [
        verdict("wish:1", "Does not eat pork", Verdict::Denied),
        verdict("wish:2", "Dislikes jazz", Verdict::Denied),
        verdict("wish:3", "Sundays are quiet", Verdict::Confirmed),
    ];
    let (ledger, mut builder) = (Ledger { entries: entries.into() }, ContextBuilder::default());
    let lessons = taught(["I don't eat pork".into(), "I like jazz".into()]);
    builder.lessons(&lessons, None, NOW.instant, Confidence::new(0.7), &Verdicts::new(&ledger));
    assert_eq!(builder.finish(LearnedContext::DEFAULT_BUDGET).preferences, "- Likes jazz\n- Sundays are quiet");
}
