//! Habits as lines of text.

use core::fmt;

use embedded_io::{Write, WriteFmtError};
use habitude_core::{
    Confidence, Moment,
    mining::{Finding, Shape},
};

use crate::memory::Memory;

const LOOKBACK_DAYS: u16 = 90;
/// As on Linux, evidence alone earns no more; only a person's confirmation does.
const MOST_PERCENT: u8 = 95;

/// Writes a line for each habit that is believed enough to show, then one that counts them.
#[inline(never)]
pub fn write<W: Write>(memory: &Memory, now: Moment, output: &mut W) -> Result<(), WriteFmtError<W::Error>> {
    let (mut habits, mut written) = (0, Ok(()));
    memory.miner().findings(now, LOOKBACK_DAYS, &mut |finding| {
        if finding.confidence >= Confidence::SHOWN && written.is_ok() {
            habits += 1;
            written = writeln!(output, "{}", Line { memory, finding });
        }
    });
    written?;
    writeln!(output, "{habits} habits in {} acts", memory.acts())
}

/// Displays as `recurring: water the plants | daily, 07:15 to 07:45 | 92%, 58 samples`.
struct Line<'a> {
    memory: &'a Memory<'a>,
    finding: &'a Finding,
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { memory, finding } = self;
        let shape = match finding.shape {
            Shape::Workflow => "workflow",
            Shape::Time => "time",
            _ => "recurring",
        };
        let mut names = finding.steps().iter().map(|step| memory.name(*step));
        write!(f, "{shape}: {}", names.next().unwrap_or("anything"))?;
        names.try_for_each(|name| write!(f, " -> {name}"))?;
        match (finding.schedule, finding.usual_time) {
            (Some(schedule), _) => write!(f, " | {schedule}")?,
            (None, Some(time)) => write!(f, " | {}, around {time}", finding.frequency)?,
            (None, None) => write!(f, " | {}", finding.frequency)?,
        }
        // A whole number, since formatting floats takes much flash.
        let percent = ((finding.confidence.get() * 100.0 + 0.5) as u8).min(MOST_PERCENT);
        write!(f, " | {percent}%, {} samples", finding.samples)
    }
}
