//! The values inside stored records. They mirror public types, so that those can change while the bytes stay.
//!
//! postcard writes fields in order and variants by position: fields never move, and enums grow only at the end.

use serde::{Deserialize, Serialize};

/// Declares the stored twin of a plain enum. A variant that is added to `$live` doesn't compile until it is listed.
macro_rules! stored_enum {
    ($visibility:vis $name:ident for $live:ty: $($variant:ident),+ $(,)?) => {
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        $visibility enum $name {
            $($variant),+
        }

        impl From<$live> for $name {
            fn from(value: $live) -> Self {
                type Live = $live;
                match value {
                    $(Live::$variant => Self::$variant),+
                }
            }
        }

        impl From<$name> for $live {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$variant => Self::$variant),+
                }
            }
        }
    };
}
#[cfg(feature = "alloc")]
pub(crate) use stored_enum;

stored_enum!(pub(super) EventKind for crate::EventKind:
    Task, Command, SkillUse, Integration, Message, Tool, FileEdit, Commit, Handoff, TaskStart, TaskEnd, SessionStart,
    SessionEnd, State);
stored_enum!(pub(super) Actor for crate::Actor: Human, Agent, Automation);
#[cfg(feature = "alloc")]
stored_enum!(pub(super) Outcome for crate::Outcome: Completed, Failed, Canceled);

/// What every encoded event starts with.
#[derive(Serialize, Deserialize)]
pub(super) struct EventHead<'a> {
    pub kind: EventKind,
    pub actor: Actor,
    pub time: Option<Moment>,
    pub description: &'a str,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Moment {
    millis: i64,
    offset: Offset,
}

impl From<crate::Moment> for Moment {
    fn from(moment: crate::Moment) -> Self {
        Self { millis: moment.instant.millis(), offset: Offset(moment.offset) }
    }
}

impl From<Moment> for crate::Moment {
    fn from(moment: Moment) -> Self {
        Self::new(crate::Timestamp::from_millis(moment.millis), moment.offset.0)
    }
}

/// Minutes east of UTC. A number that no clock has makes its record damaged.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "i16", try_from = "i16")]
struct Offset(crate::UtcOffset);

impl From<Offset> for i16 {
    fn from(offset: Offset) -> Self {
        offset.0.minutes() as i16
    }
}

impl TryFrom<i16> for Offset {
    type Error = &'static str;

    fn try_from(minutes: i16) -> Result<Self, Self::Error> {
        crate::UtcOffset::from_minutes(minutes.into()).map(Self).ok_or("no such offset")
    }
}
