//! Who made each change: the person, another member of the household, or a program.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::{Cause, HOST, punctuality, sequence::Change};
use crate::{
    event_json::quoted,
    import::{
        senders::{Whose, label},
        sink::Sink,
    },
};

/// The user behind a change, if a user's call made it.
fn user<'a>(change: &Change<'a>) -> Option<&'a str> {
    change.origin.user.as_deref().map(String::as_str).filter(|_| change.origin.cause == Cause::User)
}

/// Which of one entity's `changes` a program made. One that calls with a person's token is known by its timing alone.
pub(super) fn automatic(changes: &[Change]) -> Vec<bool> {
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    for (index, change) in changes.iter().enumerate().filter(|(_, change)| change.origin.cause != Cause::Automation) {
        alike.entry((&change.act, user(change))).or_default().push(index);
    }
    let mut automatic = vec![true; changes.len()];
    for ((_, user), indexes) in alike {
        let times: Vec<_> = indexes.iter().map(|index| changes[*index].time).collect();
        let made =
            if user.is_some() { punctuality::surely_machine_made(&times) } else { punctuality::machine_made(&times) };
        indexes.into_iter().zip(made).for_each(|(index, is_made)| automatic[index] = is_made);
    }
    automatic
}

/// Each user under the id of their account.
pub(super) fn accounts<'a>(entities: &[(&str, Vec<Change<'a>>, Vec<bool>)]) -> BTreeMap<&'a str, Whose> {
    let users = entities.iter().flat_map(|(_, changes, _)| changes).filter_map(user);
    users.map(|user| (user, Whose::Other(user.into()))).collect()
}

/// Whose store each user's changes go to, from the entities with their changes and which of those are automatic.
///
/// While no two users work the same device, and none is known as the importing user, nobody's habit can be
/// mistaken for another's. All is then kept together, as the home's own routine.
pub(super) fn stores<'a>(entities: &[(&str, Vec<Change<'a>>, Vec<bool>)], sink: &mut Sink) -> BTreeMap<&'a str, Whose> {
    let (mut counts, mut stores, mut is_shared) = (BTreeMap::<_, usize>::new(), BTreeMap::new(), false);
    for (_, changes, automatic) in entities {
        let mut own = BTreeSet::new();
        for (user, is_automatic) in changes.iter().zip(automatic).filter_map(|(change, is)| Some((user(change)?, *is)))
        {
            match sink.senders.named(HOST, user) {
                Some(whose) => drop(stores.insert(user, whose)),
                None if is_automatic => {}
                None => {
                    own.insert(user);
                    *counts.entry(user).or_default() += 1;
                }
            }
        }
        is_shared |= own.len() > 1;
    }
    let mut users: Vec<_> = counts.into_iter().collect();
    users.sort_by_key(|(_, count)| Reverse(*count));
    if is_shared || sink.senders.knows_owner(HOST) {
        stores.extend(users.into_iter().map(|(user, _)| (user, sink.whose(HOST, user, user, None))));
    } else if users.len() > 1 {
        let labels: Vec<_> =
            users.iter().map(|(user, _)| format!("{} ({})", quoted(user), label(HOST, user))).collect();
        sink.note(format_args!(
            "the users {} share no device, so their changes are kept together; to part them, name them under [senders] in config.toml",
            labels.join(", ")
        ));
    }
    stores
}
