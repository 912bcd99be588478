//! What a turn would teach, without storing it.

use habitude_core::conversation::Signal;
use serde::{Deserialize, Serialize};

use crate::{Error, Habitude, Result};

/// What one turn of a conversation would teach. The default is nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TurnSignal {
    /// `preference`, `correction`, `positive`, `negative` or `none`.
    pub signal: &'static str,
    /// From 0 to 1.
    pub confidence: f32,
    /// The lesson, if there is one.
    pub learned: Option<String>,
}

#[derive(Deserialize)]
struct Turn {
    #[serde(alias = "description")]
    text: String,
    previous_assistant: Option<String>,
}

impl Habitude {
    /// The signal in what the person said, after the assistant's previous turn, as learning will read it.
    pub fn signal(&mut self, text: &str, previous_assistant: Option<&str>) -> Result<TurnSignal> {
        let signal = Signal::read(text, previous_assistant, &mut *self.household.embedder()?)?;
        Ok(signal.map_or_else(TurnSignal::default, |signal| TurnSignal {
            signal: signal.kind.name(),
            confidence: signal.confidence.get(),
            learned: Some(signal.learned.join("; ")).filter(|learned| !learned.is_empty()),
        }))
    }

    /// The signal in a turn given as `{"text", "previous_assistant"}`.
    pub fn signal_json(&mut self, json: &str) -> Result<TurnSignal> {
        let turn: Turn = serde_json::from_str(json)
            .map_err(|cause| Error::bad_input(cause).context(r#"expected {"text": "..."}"#))?;
        self.signal(&turn.text, turn.previous_assistant.as_deref())
    }
}

impl Default for TurnSignal {
    fn default() -> Self {
        Self { signal: "none", confidence: 0.0, learned: None }
    }
}
