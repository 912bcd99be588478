//! Loop Habit Tracker's `Checkmarks.csv`: a row for each day and a column for each habit.

use anyhow::{Result, bail, ensure};
use habitude_core::{Event, EventKind};

use super::rows::Row;
use crate::{
    event_json::{Entry, Field, Naming, quoted},
    import::sink::Sink,
    when,
};

/// Whether a cell says that the habit was done. `YES_AUTO`, or 1 in older exports, is a day that its frequency
/// left free. A measured habit has thousandths of its unit.
fn is_done(cell: &str) -> Option<bool> {
    match cell.to_ascii_uppercase().as_str() {
        "YES_MANUAL" | "2" => Some(true),
        "YES_AUTO" | "NO" | "SKIP" | "UNKNOWN" | "" | "-1" | "0" | "1" | "3" => Some(false),
        amount => amount.parse::<f64>().ok().map(|amount| amount > 0.0),
    }
}

pub(super) fn is_date(name: &str) -> bool {
    name.eq_ignore_ascii_case("date")
}

/// The cells of `row` that stand under a habit's name, each with that name.
fn marks<'a>(row: &'a Row, header: &'a [String]) -> impl Iterator<Item = (&'a String, &'a String)> {
    header.iter().zip(&row.cells).filter(|(name, _)| !name.is_empty() && !is_date(name))
}

/// Whether `rows` under this `header` are checkmarks. Numbers alone need Loop's comma at the end of each line.
pub(super) fn look_like<'a>(header: &'a [String], rows: impl Iterator<Item = &'a Row>) -> bool {
    let cells: Vec<_> =
        rows.filter(|row| row.cells != header).flat_map(|row| marks(row, header).map(|(_, cell)| cell)).collect();
    let is_loops_own = |cell: &&String| ["YES_MANUAL", "YES_AUTO"].contains(&cell.to_ascii_uppercase().as_str());
    let is_number =
        |cell: &&String| cell.parse::<i64>().map_or(is_done(cell) == Some(false), |number| !(4..100).contains(&number));
    let is_described =
        header.iter().filter_map(|name| Naming::of(name)).any(|naming| naming.field == Field::Description);
    let is_open_ended = header.last().is_some_and(String::is_empty);
    cells.iter().any(is_loops_own)
        || (is_open_ended && !is_described && !cells.is_empty() && cells.iter().all(is_number))
}

pub(super) fn check_header(header: &[String]) -> Result<()> {
    ensure!(
        !matches!(header, [_, value, rest @ ..] if value == "Value" && rest.iter().all(|name| name == "Notes" || name.is_empty())),
        "it doesn't name its habit; import the Checkmarks.csv at the top of Loop's export"
    );
    Ok(())
}

pub(super) fn take(row: &Row, habits: &[String], sink: &mut Sink) -> Result<()> {
    ensure!(
        row.cells.iter().skip(habits.len()).all(String::is_empty),
        "the row has {} cells for {} columns; remove the thousands separators",
        row.cells.len(),
        habits.len()
    );
    let date = habits.iter().zip(&row.cells).find(|(name, _)| is_date(name)).map_or("", |(_, date)| date.as_str());
    let day = when::read(when::from_spreadsheet_days(date).as_deref().unwrap_or(date), &sink.options.zone)?;
    for (habit, cell) in marks(row, habits) {
        match is_done(cell) {
            Some(true) => {
                let mut event = Event::new(EventKind::Task, habit);
                event.channel = Some("loop".into());
                sink.push_written(row.line, Entry { user: None, event }, Some(day))?;
            }
            Some(false) => sink.skip("days on which a habit wasn't ticked"),
            None => bail!("{} under {} is neither a checkmark nor a number", quoted(cell), quoted(habit)),
        }
    }
    Ok(())
}
