//! The times and sessions of which nothing is recorded, now or by a later import.

use std::{collections::BTreeSet, env, path::Path, time::Duration};

use habitude_core::{Actor, Event, Moment, Timestamp};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use crate::{Habitude, Result, import::fingerprint, side_file, when};

const FILE_NAME: &str = "pauses.json";
/// Set in a shell, or for one agent's session, it stops what that process and its children would record.
const VARIABLE: &str = "HABITUDE_PAUSED";

/// Whether the environment asks that nothing be recorded.
pub(crate) fn is_paused_here() -> bool {
    env::var_os(VARIABLE).is_some_and(|value| !["", "0", "false"].iter().any(|off| value == *off))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Pauses {
    /// From and until, in epoch milliseconds. One with no end lasts until it is resumed.
    times: Vec<(i64, Option<i64>)>,
    /// Fingerprints, since a session's name may be the person's own text.
    sessions: BTreeSet<String>,
}

impl Pauses {
    pub fn of(folder: &Path) -> Result<Self> {
        side_file::read(&folder.join(FILE_NAME))
    }

    /// Whether `event` is to be left out. A scheduled skill's run is not, or it would run twice.
    pub fn cover(&self, event: &Event) -> bool {
        let is_run = event.actor == Actor::Automation && event.session.is_none();
        let is_in_session =
            |session: &String| !self.sessions.is_empty() && self.sessions.contains(&fingerprint(session));
        event.session.as_ref().is_some_and(is_in_session)
            || (!is_run && event.time.is_some_and(|time| self.end_after(time.instant).is_some()))
    }

    /// When the pause that holds `instant` ends.
    fn end_after(&self, instant: Timestamp) -> Option<Option<i64>> {
        let at = instant.millis();
        self.times
            .iter()
            .find(|(from, until)| *from <= at && until.is_none_or(|until| at < until))
            .map(|(_, until)| *until)
    }

    fn end_at(&mut self, now: i64) {
        for (from, until) in &mut self.times {
            *until = Some(until.unwrap_or(i64::MAX).min(now.max(*from)));
        }
        self.times.retain(|(from, until)| Some(*from) != *until);
    }
}

/// Whether events are being recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recording {
    /// Whether a pause is under way.
    pub is_paused: bool,
    /// When it ends by itself.
    pub until: Option<Moment>,
}

impl Serialize for Recording {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json!({"paused": self.is_paused, "until": self.until.map(when::format)}).serialize(serializer)
    }
}

impl Habitude {
    /// Records nothing from now on, for `length` or until [`resume_recording`](Self::resume_recording).
    /// Later imports leave that time out too.
    pub fn pause_recording(&mut self, length: Option<Duration>) -> Result<Recording> {
        let now = self.now().instant.millis();
        let until = length.and_then(|length| now.checked_add(length.as_millis().try_into().ok()?));
        self.change_pauses(|pauses| {
            pauses.end_at(now);
            pauses.times.push((now, until));
        })
    }

    /// Records nothing more of the session with this id, whether it is hooked or imported.
    pub fn pause_session(&mut self, session: &str) -> Result<Recording> {
        self.change_pauses(|pauses| pauses.sessions.extend([fingerprint(session)]))
    }

    /// Ends a pause. What happened during it stays out.
    pub fn resume_recording(&mut self) -> Result<Recording> {
        let now = self.now().instant.millis();
        self.change_pauses(|pauses| pauses.end_at(now))
    }

    pub(crate) fn recording(&self) -> Result<Recording> {
        let end = Pauses::of(&self.folder())?.end_after(self.now().instant);
        let until = end.flatten().map(|until| when::in_zone(Timestamp::from_millis(until), &self.session.zone));
        Ok(Recording { is_paused: end.is_some(), until })
    }

    /// Whether an event that happens as it is reported is to be left out.
    pub(crate) fn is_paused_for(&self, event: &Event) -> Result<bool> {
        Ok(is_paused_here() || Pauses::of(&self.folder())?.cover(event))
    }

    fn change_pauses(&mut self, change: impl FnOnce(&mut Pauses)) -> Result<Recording> {
        let before = Pauses::of(&self.folder())?;
        let mut pauses = before.clone();
        change(&mut pauses);
        if pauses != before {
            side_file::write(&self.folder().join(FILE_NAME), &pauses)?;
        }
        self.recording()
    }
}
