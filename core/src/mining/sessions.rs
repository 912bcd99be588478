//! Keeping parallel sessions apart.

use serde::{Deserialize, Serialize};

use super::workflow::OpenRuns;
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
        let session = earlier.filter(|session| session.name == name && session.lasts_until(time)).unwrap_or_default();
        let index = self.0.len();
        self.0.push(Session { name, latest: time, ..session }).ok();
        &mut self.0[index]
    }
}
