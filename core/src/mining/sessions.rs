//! Keeping parallel sessions apart.

use serde::{Deserialize, Serialize};

use super::{predictor::Lead, workflow::OpenRuns};
use crate::{Timestamp, text::hash, time::SESSION_GAP_MILLIS};

/// How many sessions can be open at once; the one that has been quiet longest is closed.
const OPEN_SESSIONS: usize = 16;

/// What the miners remember of a session under way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Session {
    /// The hash of the name that the host gave it.
    name: Option<u64>,
    latest: Option<Timestamp>,
    pub jobs: OpenRuns,
    pub categories: OpenRuns,
    pub lead: Lead,
}

impl Session {
    /// Whether an act at `time` belongs to this session rather than to a new one of the same name.
    fn lasts_until(&self, time: Option<Timestamp>) -> bool {
        match (self.name, self.latest, time) {
            (Some(_), ..) | (None, None, None) => true,
            (None, Some(latest), Some(time)) => time.millis_since(latest).unsigned_abs() < SESSION_GAP_MILLIS as u64,
            _ => false,
        }
    }
}

/// The open sessions, the one that was active last at the end.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sessions(heapless::Vec<Session, OPEN_SESSIONS>);

impl Sessions {
    /// The session of an act, which begins with it if need be.
    pub fn enter(&mut self, name: Option<&str>, time: Option<Timestamp>) -> &mut Session {
        let name = name.map(|name| hash(name.bytes()));
        let known = self.0.iter().rposition(|session| session.name == name);
        let earlier = known.or(self.0.is_full().then_some(0)).map(|index| self.0.remove(index));
        let session = match earlier.filter(|session| session.name == name) {
            Some(session) if session.lasts_until(time) => session,
            // A pause ends a workflow, but what was done before it still hints at what comes next.
            Some(Session { lead, .. }) => Session { lead, ..Session::default() },
            None => Session::default(),
        };
        let index = self.0.len();
        self.0.push(Session { name, latest: time, ..session }).ok();
        &mut self.0[index]
    }

    /// The session called `name`, if an act at `time` would carry it on.
    pub fn open(&self, name: Option<&str>, time: Option<Timestamp>) -> Option<&Session> {
        let name = name.map(|name| hash(name.bytes()));
        self.0.iter().rfind(|session| session.name == name && session.lasts_until(time))
    }

    /// What leads up to an act in the session called `name`.
    #[cfg(feature = "alloc")]
    pub fn lead_of(&self, name: Option<&str>) -> Lead {
        let name = name.map(|name| hash(name.bytes()));
        self.0.iter().rfind(|session| session.name == name).map(|session| session.lead).unwrap_or_default()
    }

    /// What leads up to an act at `now`, if the person goes on where they left off. After a long
    /// pause a named session is taken to be over, and only the project to be the same.
    #[cfg(feature = "alloc")]
    pub fn latest_lead(&self, now: Timestamp) -> Lead {
        let Some(session) = self.0.last() else { return Lead::default() };
        let paused = session.latest.is_some_and(|latest| now.millis_since(latest) >= SESSION_GAP_MILLIS);
        if paused && session.name.is_some() { session.lead.afresh() } else { session.lead }
    }
}
