//! What the miners observe.

use serde::{Deserialize, Serialize};

use super::jobs::Bond;
use crate::{Actor, EventKey, EventKind, Moment, embed::Vector};

/// How an act is told from others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ActKind {
    /// Free text, grouped by meaning.
    #[default]
    Request,
    /// A command line, grouped by its normalised form.
    Command,
    /// An action on a device or service, grouped by its normalised form.
    Integration,
}

impl ActKind {
    /// The act that an event of `kind` always is, if it is the person's own.
    pub(crate) fn of(kind: EventKind, actor: Actor) -> Option<Self> {
        match (actor, kind) {
            (Actor::Human, EventKind::Task) => Some(Self::Request),
            (Actor::Human, EventKind::Command) => Some(Self::Command),
            (Actor::Human, EventKind::Integration) => Some(Self::Integration),
            _ => None,
        }
    }
}

/// One thing that the person did, borrowed from an event.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Act<'a> {
    /// Where the event is kept. The miners hold keys rather than text.
    pub key: EventKey,
    /// How it is told from other acts.
    pub kind: ActKind,
    /// What was asked or done.
    pub text: &'a str,
    /// The embedding of a request's text.
    pub vector: Option<&'a Vector>,
    /// When it happened; `None` if unknown or not to be trusted.
    pub time: Option<Moment>,
    /// Its session, if the host named one.
    pub session: Option<&'a str>,
    /// Its project, if the host named one.
    pub project: Option<&'a str>,
    /// Its category, if the host named one.
    pub category: Option<&'a str>,
    /// Whether a `time` of exactly midnight is that time, rather than a date alone.
    pub(crate) at_midnight: bool,
    /// What settles its job, if its words don't.
    pub(crate) bond: Option<Bond>,
}

impl<'a> Act<'a> {
    /// An act with no vector, time, session, project or category yet.
    pub const fn new(key: EventKey, kind: ActKind, text: &'a str) -> Self {
        Self {
            key,
            kind,
            text,
            vector: None,
            time: None,
            session: None,
            project: None,
            category: None,
            at_midnight: false,
            bond: None,
        }
    }
}
