//! Learns which fields are new at every call, where their names don't say so.

use alloc::{
    collections::{BTreeMap, VecDeque},
    format,
    string::String,
    vec::Vec,
};

use serde::{Deserialize, Serialize};

use super::{
    parts::{Leaf, Look, Part, Role},
    strip::stripped,
    tree::{Field, Node},
};
use crate::{
    Timestamp, json,
    text::{hash, hash_caseless},
};

const MOST_FIELDS: usize = 512;
const FIELDS_OF_A_CALL: usize = 16;
const REMEMBERED_CONTENTS: usize = 32;
/// How often a field must have changed while the words and the targets stayed the same.
const UNEXPLAINED_CHANGES: u32 = 3;
/// Where the words change too, how many codes such as `f81d4fae` it must have held.
const NEW_CODES: u32 = 12;
/// What a field holds on this many occasions is something that the person comes back to.
const RECURRING_USES: u8 = 3;
/// The same content again this soon is a retry, or the id of a conversation.
const SAME_OCCASION_MILLIS: i64 = 3_600_000;

/// The fields that have turned out to be new at every call, and so pick no target. With each is whether it only
/// tells one call from the next. Otherwise it says something, such as what to buy, and a call can't do without it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PassingFields(BTreeMap<u64, bool>);

impl PassingFields {
    /// [`deed`](super::deed), without these fields.
    pub fn deed(&self, json: &str) -> Option<u64> {
        self.deed_without(json, |_| true)
    }

    fn deed_without(&self, json: &str, is_left_out: impl Fn(bool) -> bool) -> Option<u64> {
        let action = Part::of(json)?;
        let shape = if self.0.is_empty() { 0 } else { shape(&action) };
        action.digest(&|leaf| {
            leaf.identity().filter(|_| !self.0.get(&field(shape, leaf)).is_some_and(|is_id| is_left_out(*is_id)))
        })
    }

    /// [`replayable`](super::replayable), without those of these fields that only tell one call from the next.
    pub fn replayable(&self, json: &str) -> String {
        let Some(node) = Node::of(json) else { return json.into() };
        let deed = |json: &str| self.deed_without(json, |is_id| is_id);
        // Only such a field can hold anything at all in the same deed, and yet be part of the plain deed.
        let is_passing = |field: &Field| {
            let mut name = String::new();
            json::write_string(&mut name, &field.name);
            let other = format!("{}{name}:\"?\"{}", &json[..field.span.start], &json[field.span.end..]);
            deed(&other) == deed(json) && super::deed(&other) != super::deed(json)
        };
        let has_any = !self.0.is_empty() && deed(json) != super::deed(json);
        stripped(json, &node, "", &|field| has_any && field.node.scalar().is_some() && is_passing(field))
    }
}

/// What the doubtful fields of a person's actions have lately held.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct FieldWatch {
    fields: BTreeMap<u64, Watched>,
    calls: u64,
}

#[derive(Default, Serialize, Deserialize)]
struct Watched {
    /// Latest first.
    contents: VecDeque<Sighting>,
    new: u32,
    repeated: u32,
    unexplained: u32,
    codes: u32,
    /// How many were a number or a code that the person didn't say.
    ids: u32,
    /// One content has recurred, so it may pick a target for good.
    picks: bool,
    last_call: u64,
    last_millis: i64,
}

#[derive(Serialize, Deserialize)]
struct Sighting {
    content: u32,
    /// A hash of the words and the known targets that it came with.
    occasion: u32,
    uses: u8,
}

impl FieldWatch {
    /// Notes that the request `text` was carried out by `json`, at `instant` if that is known.
    pub fn observe(&mut self, text: &str, json: &str, instant: Option<Timestamp>) {
        let Some(action) = Part::of(json) else { return };
        let mut doubtful = Vec::new();
        action.visit(&mut |leaf| doubtful.extend((leaf.role == Role::Doubtful).then_some(*leaf)));
        let targets = action.digest(&|leaf| (leaf.role == Role::Target).then(|| leaf.whole()));
        let (shape, occasion) = (shape(&action), (hash_caseless(text) ^ targets.unwrap_or_default()) as u32);
        self.calls += 1;
        // The items of a list differ from each other anyway.
        let is_single = |leaf: &&Leaf| doubtful.iter().filter(|other| other.path == leaf.path).count() == 1;
        for leaf in doubtful.iter().take(FIELDS_OF_A_CALL).filter(is_single) {
            let watched = self.fields.entry(field(shape, leaf)).or_default();
            watched.last_call = self.calls;
            let mut words = text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
            let is_id = leaf.look != Look::Words && words.all(|word| hash(word.bytes()) != leaf.content);
            watched.note(leaf, is_id, occasion, instant);
        }
        while self.fields.len() > MOST_FIELDS {
            let weakest =
                self.fields.iter().min_by_key(|(_, watched)| (watched.picks || watched.passes(), watched.last_call));
            let Some((&key, _)) = weakest else { break };
            self.fields.remove(&key);
        }
    }

    pub fn passing(&self) -> PassingFields {
        let passing = self.fields.iter().filter(|(_, watched)| watched.passes());
        PassingFields(passing.map(|(key, watched)| (*key, watched.ids >= watched.new - watched.new / 4)).collect())
    }
}

impl Watched {
    fn note(&mut self, leaf: &Leaf, is_id: bool, occasion: u32, instant: Option<Timestamp>) {
        let (content, millis) = (leaf.content as u32, instant.map(Timestamp::millis));
        let is_soon = millis.is_some_and(|millis| millis.saturating_sub(self.last_millis) <= SAME_OCCASION_MILLIS);
        let known = self.contents.iter().position(|seen| seen.content == content);
        if self.picks || known == Some(0) && is_soon {
            return;
        }
        self.last_millis = millis.unwrap_or_default();
        let uses = known.and_then(|place| self.contents.remove(place)).map_or(1, |seen| seen.uses + 1);
        if uses == 1 {
            self.new = self.new.saturating_add(1);
            self.codes = self.codes.saturating_add((leaf.look == Look::Code).into());
            self.ids = self.ids.saturating_add(is_id.into());
            let is_unexplained = self.contents.iter().any(|seen| seen.occasion == occasion);
            self.unexplained = self.unexplained.saturating_add(is_unexplained.into());
        } else {
            self.repeated = self.repeated.saturating_add(1);
        }
        self.picks = uses >= RECURRING_USES;
        self.contents.push_front(Sighting { content, occasion, uses });
        self.contents.truncate(if self.picks { 0 } else { REMEMBERED_CONTENTS });
    }

    fn passes(&self) -> bool {
        !self.picks
            && self.repeated <= self.new / 8
            && (self.unexplained >= UNEXPLAINED_CHANGES || self.codes >= NEW_CODES)
    }
}

/// A hash of the operation. What is learned of one operation's fields says nothing of another's.
fn shape(action: &Part) -> u64 {
    action.digest(&|leaf| (leaf.role == Role::Operation).then(|| leaf.whole())).unwrap_or_default()
}

fn field(shape: u64, leaf: &Leaf) -> u64 {
    hash([shape, leaf.path, (leaf.role == Role::Doubtful).into()].into_iter().flat_map(u64::to_le_bytes))
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use super::*;

    /// What is learned from daily calls, each given with a number that is its wording.
    fn learned(days: u64, call: impl Fn(u64) -> (u64, String)) -> PassingFields {
        let mut watch = FieldWatch::default();
        for day in 0..days {
            let (wording, json) = call(day);
            watch.observe(&format!("say {wording}"), &json, Some(Timestamp::from_millis(day as i64 * 86_400_000)));
        }
        watch.passing()
    }

    fn deeds(days: u64, call: impl Fn(u64) -> (u64, String)) -> usize {
        let passing = learned(days, &call);
        (0..days).map(|day| passing.deed(&call(day).1)).collect::<BTreeSet<_>>().len()
    }

    #[test]
    fn a_replay_loses_an_id_but_nothing_that_says_what_to_do() {
        let call = |day| (0, format!(r#"{{"op":"prune","corr":"c-{day}7f","file":"backup-000{day}.tar"}}"#));
        assert_eq!(learned(9, call).replayable(&call(3).1), r#"{"op":"prune","file":"backup-0003.tar"}"#);
        let said = |day| (50_000_000 + day, format!(r#"{{"op":"track","parcel":{}}}"#, 50_000_000 + day));
        assert_eq!((deeds(14, said), learned(14, said).replayable(&said(3).1)), (1, said(3).1));
    }

    #[test]
    fn a_field_that_is_always_new_splits_no_deed() {
        assert_eq!(deeds(10, |day| (day % 2, format!(r#"{{"gizmo":{},"n":{day},"m":"x{day}"}}"#, day % 2))), 2);
        let code = |day: u64| hash(day.to_le_bytes());
        assert_eq!(deeds(14, |day| (day, format!(r#"{{"op":"on","ref":"{:x}"}}"#, code(day)))), 1);
    }

    #[test]
    fn a_field_that_may_pick_a_target_keeps_deeds_apart() {
        let in_the_same_words = |json: String| (0, json);
        assert_eq!(deeds(12, |day| in_the_same_words(format!(r#"{{"op":"on","gizmo":{}}}"#, day % 6))), 6);
        assert_eq!(deeds(20, |day| in_the_same_words(format!(r#"{{"op":"on","device":{day}}}"#))), 20);
        assert_eq!(deeds(20, |day| (day, format!(r#"{{"op":"on","gizmo":{day}}}"#))), 20);
        let mostly_new = |day| if day % 10 == 0 { 0 } else { day };
        assert_eq!(deeds(40, |day| in_the_same_words(format!(r#"{{"op":"on","gizmo":{}}}"#, mostly_new(day)))), 37);
    }
}
