//! The names that an event's fields go by.

/// Declares the fields, each with its own name and then the other names that logs give it.
macro_rules! fields {
    ($($field:ident = $name:literal $(| $alias:literal)*,)+) => {
        /// A field of an event.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Field {
            $($field,)+
        }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$field),+];

            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$field => $name,)+
                }
            }

            const fn aliases(self) -> &'static [&'static str] {
                match self {
                    $(Self::$field => &[$($alias),*],)+
                }
            }

            fn named_exactly(key: &str) -> Option<Self> {
                match key {
                    $($name => Some(Self::$field),)+
                    _ => None,
                }
            }
        }
    };
}

fields! {
    Id = "id" | "eventid",
    Timestamp = "timestamp" | "datetime" | "when" | "ts" | "createdat" | "created" | "startedat" | "start" | "epoch",
    // Some logs give the timestamp in two parts.
    Date = "date" | "startdate" | "day",
    Time = "time" | "starttime",
    UtcOffset = "utc_offset",
    DateOnly = "date_only",
    EventType = "event_type" | "type" | "kind",
    Description = "description" | "text" | "request" | "prompt" | "utterance" | "query" | "message" | "command"
        | "cmd" | "activity" | "what" | "title" | "summary",
    Channel = "channel",
    Category = "category",
    SkillsUsed = "skills_used" | "skills",
    Score = "score",
    Session = "session" | "sessionid",
    Project = "project" | "cwd",
    User = "user",
    Action = "action",
    Actor = "actor",
    PreviousAssistant = "previous_assistant",
    Assistant = "assistant",
    Branch = "branch",
    CompletedTasks = "completed_tasks",
    BlockedItems = "blocked_items",
    NextSteps = "next_steps",
    DecisionsMade = "decisions_made",
    Ref = "ref",
    Outcome = "outcome",
}

/// How a key names a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Naming {
    pub field: Field,
    /// Among keys that name one field, the lowest rank wins.
    pub rank: u8,
    /// Whether the key says that the description is a command line.
    pub is_command: bool,
}

impl Naming {
    /// The rank of a key that the user mapped to the field.
    pub const MAPPED: u8 = 0;
    /// The rank of the field's own name.
    pub const OWN: u8 = 1;

    /// The field that `key` names, in any letter case and with any separators.
    pub fn of(key: &str) -> Option<Self> {
        if let Some(field) = Field::named_exactly(key) {
            return Some(Self { field, rank: Self::OWN, is_command: false });
        }
        let key = squash(key);
        Field::ALL.iter().find_map(|&field| {
            let mut names = [field.name()].into_iter().chain(field.aliases().iter().copied());
            let position = names.position(|name| name.bytes().filter(|byte| *byte != b'_').eq(key.bytes()))?;
            Some(Self { field, rank: Self::OWN + position as u8, is_command: key == "command" || key == "cmd" })
        })
    }
}

/// The letters and digits of `key`, in lower case.
pub fn squash(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
