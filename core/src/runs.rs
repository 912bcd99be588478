//! Tells a run's own calls from what the person does: the same by hand, or its reverse.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{
    Actor, Event, EventKind, Outcome, SkillStep, Timestamp,
    action::{self, Likeness},
    embed::{
        LEXICAL, lexical_vector,
        term::{Contrast, Role, Term},
    },
    json::{self, Token},
    mining::{command_form, same_request},
    occurrences::numbers,
    skills::health::used_skills,
    text,
};

/// The channel of the event that a scheduled run leaves.
pub(crate) const CHANNEL: &str = "schedule";
/// How long after a run's start its calls may come in. It is the default time that a runner has.
pub(crate) const ECHO_MINUTES: i64 = 10;
const MOST_RECENT_STEPS: usize = 64;
/// Opposites that are also small words of other use, or no words at all.
const SWITCHES: [(&str, &str); 4] = [("on", "off"), ("true", "false"), ("play", "pause"), ("1", "0")];

/// The `action` of a run's event: a list of each step's wording and call.
pub(crate) fn sent(steps: &[SkillStep]) -> Option<String> {
    let quoted = |step: &SkillStep| {
        let mut wording = String::new();
        json::write_string(&mut wording, &step.wording);
        wording
    };
    let items: Vec<String> =
        steps.iter().flat_map(|step| [quoted(step)].into_iter().chain(step.action.clone())).collect();
    (!items.is_empty()).then(|| format!("[{}]", items.join(",")))
}

fn items(list: &str) -> Vec<&str> {
    let (mut items, mut depth, mut from) = (Vec::new(), 0_i32, 0);
    for (span, token) in json::tokens(list) {
        if depth == 1 && matches!(token, Token::Mark(b',' | b']')) {
            items.push(list[from..span.start].trim());
        }
        depth +=
            i32::from(matches!(token, Token::Mark(b'[' | b'{'))) - i32::from(matches!(token, Token::Mark(b']' | b'}')));
        if depth == 1 && matches!(token, Token::Mark(b'[' | b',')) {
            from = span.end;
        }
    }
    items
}

/// What the latest runs sent and when: wordings as JSON strings, and calls. A hub logs those calls under the person whose token the runner has.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Echoes(Vec<(Timestamp, String)>);

impl Echoes {
    /// Takes the log's next event, and says whether it is only a run's call come back.
    pub fn observe(&mut self, event: &Event) -> bool {
        let Some(now) = event.time.map(|time| time.instant) else { return false };
        self.0.retain(|(at, _)| now <= at.plus_minutes(ECHO_MINUTES));
        if (event.kind, event.actor, event.channel.as_deref())
            == (EventKind::SkillUse, Actor::Automation, Some(CHANNEL))
        {
            self.0
                .extend(items(event.action.as_deref().unwrap_or_default()).into_iter().map(|item| (now, item.into())));
            self.0.drain(..self.0.len().saturating_sub(MOST_RECENT_STEPS));
        }
        if self.0.is_empty() || !is_own_act(event) {
            return false;
        }
        let (wordings, calls): (Vec<&str>, Vec<&str>) =
            self.0.iter().map(|(_, sent)| &**sent).partition(|sent| sent.starts_with('"'));
        match event.action.as_deref().filter(|made| !calls.is_empty() && action::deed(made).is_some()) {
            // Other values are the person's correction.
            Some(made) => calls.iter().any(|sent| action::compare(made, sent) == Some(Likeness::Same)),
            None => wordings.iter().filter_map(|sent| sent.get(1..sent.len() - 1)).any(|sent| {
                text::hash_wording(&json::unescape(sent).collect::<String>()) == text::hash_wording(&event.description)
            }),
        }
    }
}

/// Whether `event` is a state that came at a known time, and not from a runner.
pub(crate) fn is_observed(event: &Event) -> bool {
    event.kind == EventKind::State && event.channel.as_deref() != Some(CHANNEL) && !event.is_date_only()
}

/// Whether `step` may have brought about the `state`: it names all that the state does, but for the last word.
pub(crate) fn may_cause(step: &SkillStep, state: &str) -> bool {
    let (mut named, own) =
        (words(state), words(&format!("{} {}", step.wording, step.known_call().unwrap_or_default())));
    named.pop_if(|_| state.trim().contains(' '));
    named.iter().all(|word| own.contains(word))
}

fn is_own_act(event: &Event) -> bool {
    use EventKind::{Command, Integration, Message, Task};
    event.actor == Actor::Human && matches!(event.kind, Task | Command | Integration | Message)
}

fn took_effect(event: &Event) -> bool {
    is_own_act(event) && !matches!(event.outcome, Some(Outcome::Failed | Outcome::Canceled))
}

/// Whether `event` is a use of the skill `name` that didn't fail.
pub(crate) fn uses(event: &Event, name: &str) -> bool {
    used_skills(event).any(|used| used.eq_ignore_ascii_case(name)) && event.outcome != Some(Outcome::Failed)
}

/// Whether `event` is the person doing the job of `step`, at any value. `wordings` are their other words for it.
pub(crate) fn does(event: &Event, step: &SkillStep, wordings: &[String]) -> bool {
    let (said, own) = (event.description.trim(), step.wording.trim());
    let calls = event.action.as_deref().zip(step.known_call());
    took_effect(event)
        && match calls.and_then(|(made, sent)| action::compare(made, sent)) {
            Some(likeness) => likeness.is_same_deed(),
            None if step.kind == Some(EventKind::Command) => {
                said == own || step.varies && command_form(said).eq(command_form(own))
            }
            None => {
                let is_reworded = || {
                    event.kind != EventKind::Command
                        && same_request(LEXICAL, None, (said, &lexical_vector(said)), (own, &lexical_vector(own)))
                };
                wordings.iter().any(|wording| text::hash_wording(wording) == text::hash_wording(said)) || is_reworded()
            }
        }
}

/// Whether `event` is the person taking `step` back: its opposite on the same target, or another setting.
pub(crate) fn undoes(event: &Event, step: &SkillStep) -> bool {
    took_effect(event)
        && match event.action.as_deref().zip(step.action.as_deref()) {
            // A light that is dimmed after it was switched on is still wanted.
            Some((made, sent)) => match action::compare(made, sent) {
                Some(Likeness::SameTargets) => reverses(made, sent),
                likeness => likeness == Some(Likeness::OtherValue),
            },
            None => {
                let has_other_value =
                    numbers(&step.wording).next().is_some() && !numbers(&event.description).eq(numbers(&step.wording));
                reverses(&event.description, &step.wording) || has_other_value && does(event, step, &[])
            }
        }
}

fn words(text: &str) -> Vec<String> {
    text::words(text).map(str::to_lowercase).collect()
}

/// Whether the only word of weight that `done` has and `sent` lacks is the opposite of one in `sent`.
fn reverses(done: &str, sent: &str) -> bool {
    let (done, sent) = (words(&action::replayable(done)), words(sent));
    let is_switch = |word: &str| SWITCHES.iter().any(|(a, b)| word == *a || word == *b);
    let is_known = |word: &String| {
        let term = Term::of(word);
        sent.contains(word) || term.role() == Role::Content && sent.iter().any(|other| Term::of(other) == term)
    };
    let mut new =
        done.iter().filter(|word| !is_known(word) && (is_switch(word) || Term::of(word).role() != Role::Filler));
    let (Some(new), None) = (new.next(), new.next()) else { return false };
    sent.iter().filter(|old| !done.contains(old)).any(|old| {
        SWITCHES.iter().any(|pair| [(&**new, &**old), (&**old, &**new)].contains(pair))
            || Term::of(new).contrast(Term::of(old)) == Some(Contrast::Opposite)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Moment, UtcOffset};

    fn call(service: &str, entity: &str, more: &str) -> Option<String> {
        Some(format!(r#"{{"service":"{service}","data":{{"entity_id":"{entity}"{more}}}}}"#))
    }

    fn act(minute: i64, text: &str, action: Option<String>) -> Event {
        let time = Moment::new(Timestamp::from_millis(1_771_200_000_000).plus_minutes(minute), UtcOffset::UTC);
        Event { action, ..Event::new(EventKind::Task, text).at(time) }
    }

    fn step(text: &str, action: Option<String>) -> SkillStep {
        SkillStep { action, ..SkillStep::new(Some(EventKind::Task), text.into()) }
    }

    #[test]
    fn only_the_calls_that_a_run_just_sent_are_its_echoes() {
        let dimmed = |level| call("light.turn_on", "light.a", &format!(r#","brightness":{level}"#));
        let run = act(0, "lamp completed", sent(&[step("lamp, \"on\"", dimmed(80)), step("play [news]", None)]));
        let mut echoes = Echoes::default();
        echoes.observe(&Event {
            kind: EventKind::SkillUse,
            actor: Actor::Automation,
            channel: Some(CHANNEL.into()),
            ..run
        });
        let heard = [
            act(0, "Turn on a", call("light.turn_on", "light.a", "")),
            act(1, "Play [news]", None),
            act(2, "lamp, \"on\"", dimmed(20)),
            act(3, "lamp, \"on\"", call("light.turn_on", "light.b", "")),
            act(11, "lamp, \"on\"", dimmed(80)),
        ];
        assert_eq!(heard.map(|event| echoes.observe(&event)), [true, true, false, false, false]);
    }

    #[test]
    fn undoing_takes_the_same_target() {
        let is_undone = |sent, done| undoes(&act(0, "a", done), &step("b", sent));
        let lamp = || call("light.turn_on", "light.hall_lamp", r#","brightness":80"#);
        assert!(is_undone(lamp(), call("light.turn_off", "light.hall_lamp", "")));
        assert!(!is_undone(lamp(), call("light.turn_off", "light.hall", "")));
        assert!(!is_undone(lamp(), call("light.turn_on", "light.hall_lamp", r#","brightness":20"#)));
        assert!(is_undone(call("cover.open_cover", "cover.a", ""), call("cover.close_cover", "cover.a", "")));
        let heat = |degrees| call("climate.set_temperature", "climate.a", &format!(r#","temperature":{degrees}"#));
        assert!(is_undone(heat(21), heat(17)) && !is_undone(heat(21), heat(21)));
        let is_unsaid = |done| undoes(&act(0, done, None), &step("turn on lamp 1", None));
        assert_eq!(
            ["please turn lamp 1 off", "turn off lamp 2", "turn off the fan"].map(is_unsaid),
            [true, false, false]
        );
    }
}
