//! The formats that can be imported.

use clap::ValueEnum;

/// A format of history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Format {
    /// Events as JSON Lines or a JSON array
    #[value(alias = "json", alias = "ndjson")]
    Jsonl,
    /// Events in a table parted by commas, semicolons, tabs or bars
    #[value(alias = "tsv")]
    Csv,
    /// bash history
    Bash,
    /// zsh history
    Zsh,
    /// fish history
    Fish,
    /// One author's commits in a git repository
    Git,
    /// Claude Code transcripts
    #[value(alias = "claude")]
    ClaudeCode,
    /// Codex transcripts
    Codex,
    /// OpenClaw transcripts
    Openclaw,
    /// Home Assistant's logbook, history or history CSV
    HomeAssistant,
    /// TinyClaw's patterns.json
    Tinyclaw,
    /// OpenKoi's usage_events, from `sqlite3 -json` or `sqlite3 -csv`
    Openkoi,
}

impl Format {
    /// The name that `--format` takes.
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub(super) fn is_transcript(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::Codex | Self::Openclaw)
    }
}
