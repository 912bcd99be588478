//! The formats that can be imported.

use std::str::FromStr;

use crate::{Error, Result};

/// Declares the formats, each with its name, its other names and what it is.
macro_rules! formats {
    ($($format:ident = $name:literal $(| $alias:literal)*: $about:literal,)+) => {
        /// A format of history. It parses from its name or an alias, in any letter case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = $about] $format,)+
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$format),+];

            /// Its name, such as `claude-code`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$format => $name,)+
                }
            }

            /// Its other names.
            pub const fn aliases(self) -> &'static [&'static str] {
                match self {
                    $(Self::$format => &[$($alias),*],)+
                }
            }

            /// What it is, in a line.
            pub const fn about(self) -> &'static str {
                match self {
                    $(Self::$format => $about,)+
                }
            }
        }
    };
}

formats! {
    Jsonl = "jsonl" | "json" | "ndjson": "Events as JSON Lines or a JSON array",
    Csv = "csv" | "tsv": "Events in a table parted by commas, semicolons, tabs or bars",
    Bash = "bash": "bash history",
    Zsh = "zsh": "zsh history",
    Fish = "fish": "fish history",
    Git = "git": "One author's commits in a git repository",
    ClaudeCode = "claude-code" | "claude": "Claude Code's transcripts and history.jsonl",
    Codex = "codex": "Codex transcripts",
    Openclaw = "openclaw": "OpenClaw's database, transcripts and archives",
    HomeAssistant = "home-assistant": "Home Assistant's recorder database, logbook, history or history CSV",
    Tinyclaw = "tinyclaw": "TinyClaw's patterns.json",
    Openkoi = "openkoi": "OpenKoi's database, or its usage_events from `sqlite3 -json` or `-csv`",
    Chatgpt = "chatgpt": "conversations.json from ChatGPT's export",
    Loop = "loop": "Checkmarks.csv from Loop Habit Tracker's export",
    Timewarrior = "timewarrior": "What `timew export` prints",
    Activitywatch = "activitywatch": "ActivityWatch's export of its buckets",
}

impl Format {
    pub(super) fn is_transcript(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::Codex | Self::Openclaw | Self::Chatgpt)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.to_ascii_lowercase();
        let found = Self::ALL.iter().find(|format| format.name() == name || format.aliases().contains(&name.as_str()));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|format| format.name()).collect();
            Error::bad_input(format!("no such format; use one of {}", names.join(", ")))
        })
    }
}
