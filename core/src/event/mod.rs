//! What a person or their assistant did.

#[cfg(feature = "alloc")]
mod owned;

#[cfg(feature = "alloc")]
pub use owned::Event;
use serde::{Deserialize, Serialize};

use crate::time::Timestamp;

/// Declares an enum whose variants have fixed outside names.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $name {
            /// Every value.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name used in JSON and on the command line.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }

            /// The value called `name`, in any letter case and with any separators.
            pub fn from_name(name: &str) -> Option<Self> {
                let letters = |text: &'_ str| crate::text::hash(text.bytes().filter(|b| !b" _-".contains(b)).map(|b| b.to_ascii_lowercase()));
                let wanted = letters(name);
                Self::ALL.iter().copied().find(|value| letters(value.name()) == wanted)
            }
        }
    };
}
#[cfg(feature = "alloc")]
pub(crate) use named_enum;

named_enum! {
    /// What sort of thing happened.
    EventKind {
        /// A request in the person's words.
        Task = "task",
        /// A command line.
        Command = "command",
        /// A run of a skill.
        SkillUse = "skill_use",
        /// An action on a device or service.
        Integration = "integration",
        /// A turn of a conversation.
        Message = "message",
        /// A tool call.
        Tool = "tool",
        /// A change to a file.
        FileEdit = "file_edit",
        /// A version-control commit.
        Commit = "commit",
        /// Notes left for the next session.
        Handoff = "handoff",
        /// Work on a task began.
        TaskStart = "task_start",
        /// Work on a task ended.
        TaskEnd = "task_end",
        /// A session began.
        SessionStart = "session_start",
        /// A session ended.
        SessionEnd = "session_end",
        /// Something was observed, such as that someone came home. It can set a habit off, and is never one.
        State = "state",
    }
}

named_enum! {
    /// Who did it. Only a person's own acts become habits.
    Actor {
        /// The person.
        Human = "human",
        /// Their assistant.
        Agent = "agent",
        /// A rule, a timer or a scheduled skill.
        Automation = "automation",
    }
}

named_enum! {
    /// How a task, a command or a run ended.
    Outcome {
        /// It worked.
        Completed = "completed",
        /// It didn't.
        Failed = "failed",
        /// It was called off.
        Canceled = "canceled",
    }
}

/// An event's place in the log, which is read in key order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EventKey {
    /// When it happened, or [`EventKey::UNDATED`].
    pub instant: Timestamp,
    /// Orders the events of one instant by arrival.
    pub position: u64,
}

impl EventKey {
    /// The instant of events with no time: they come before all others.
    pub const UNDATED: Timestamp = Timestamp::from_millis(i64::MIN);
}
