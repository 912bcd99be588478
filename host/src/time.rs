//! Times as text.

use std::time::Duration;

pub use crate::when::format;
use crate::{Error, Result};

/// Reads a length of time such as `30m`, `2 hours` or `1d`.
pub fn length(text: &str) -> Result<Duration> {
    let span = text.trim().parse::<jiff::Span>().ok().filter(|span| span.is_positive());
    let length = span.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
    length
        .map(|length| length.unsigned_abs())
        .ok_or_else(|| Error::bad_input("write a length of time such as 30m, 2h or 1d"))
}
