//! Finding a table's delimiter, its header and what its columns hold.

use anyhow::{Context, Result, bail};
use habitude_core::EventKind;
use jiff::tz::TimeZone;

use super::{
    checkmarks,
    rows::{Row, Rows},
};
use crate::{
    event_json::{Field, Naming, quoted, squash},
    import::columns::{self, Mapping},
    when,
};

const DELIMITERS: [u8; 4] = *b",\t;|";
/// How far down the header may be, below titles and notes.
const SEARCHED_ROWS: usize = 30;
/// `sqlite3 -csv` prints no header unless asked.
const OPENKOI_HEADER: &str =
    "id,event_type,channel,description,category,skills_used,score,timestamp,day,hour,day_of_week";

/// How to read a table.
pub struct Layout {
    pub(super) delimiter: u8,
    /// The last line above the data, or 0 if there is none.
    pub(super) header_line: u64,
    /// The columns' names, which are empty if it has none.
    pub(super) header: Vec<String>,
    pub(super) columns: Columns,
    /// How many columns are known by their names.
    recognised: usize,
}

pub(super) enum Columns {
    /// The field in each column.
    Events(Vec<Option<Naming>>),
    /// The positions of the columns of Home Assistant's history.
    States { entity: usize, state: usize, changed: usize },
    /// A date, and then one of Loop's habits in each.
    Checkmarks,
}

/// The first rows of a table, as one delimiter parts them.
struct Sample {
    delimiter: u8,
    rows: Vec<Row>,
}

impl Sample {
    fn of(head: &[u8], delimiter: u8) -> Self {
        Self { delimiter, rows: Rows::new(head, delimiter).map_while(Result::ok).take(SEARCHED_ROWS).collect() }
    }

    /// The layout of Loop's checkmarks, if the rows look like them or the user says that they are.
    fn checkmarks(&self, is_stated: bool) -> Option<Layout> {
        let at = self
            .rows
            .iter()
            .position(|row| row.cells.len() > 1 && row.cells.iter().any(|name| checkmarks::is_date(name)))?;
        let Row { line, cells, .. } = &self.rows[at];
        (is_stated || checkmarks::look_like(cells, self.rows[at + 1..].iter())).then(|| Layout {
            delimiter: self.delimiter,
            header_line: *line,
            header: cells.clone(),
            columns: Columns::Checkmarks,
            recognised: cells.len(),
        })
    }

    /// How many cells a typical row has.
    fn width(&self) -> usize {
        self.rows.get(self.rows.len() / 2).map_or(1, |row| row.cells.len())
    }

    /// How many rows the delimiter parts into the typical number of cells.
    fn even_rows(&self) -> usize {
        self.rows.iter().filter(|row| row.cells.len() > 1 && row.cells.len() == self.width()).count()
    }
}

impl Layout {
    /// The layout under which most columns of a table that starts with `head` are recognised.
    pub fn find(head: &[u8], mappings: &[Mapping]) -> Result<Self> {
        let samples = DELIMITERS.map(|delimiter| Sample::of(head, delimiter));
        if let Some(layout) = samples.iter().find_map(|sample| sample.checkmarks(false)).filter(|_| mappings.is_empty())
        {
            return Ok(layout);
        }
        let rows = || samples.iter().flat_map(|sample| sample.rows.iter().map(|row| (sample.delimiter, row)));
        let evenest = samples.iter().rev().max_by_key(|sample| (sample.even_rows(), sample.width()));
        let evenest = evenest.unwrap_or(&samples[0]);
        let by_number = mappings.iter().any(|mapping| mapping.index().is_some());
        // A title such as "Activity" is no header to a table of several columns.
        let may_be_one_column = evenest.even_rows() + 2 < evenest.rows.len().max(4);
        let headed = rows()
            .rev()
            // In a table of one column, commas are text.
            .filter(|(delimiter, row)| row.cells.len() > 1 || (may_be_one_column && *delimiter == b'\t'))
            .filter(|(_, row)| !row.cells.iter().any(|cell| is_time(cell)))
            .filter_map(|(delimiter, row)| Self::new(delimiter, row.line, row.cells.clone(), mappings))
            .filter(|layout| layout.recognised > usize::from(by_number))
            .max_by_key(|layout| layout.recognised);
        let last_title = |delimiter| {
            let rows = rows().filter(|(other, _)| *other == delimiter).map(|(_, row)| row);
            let is_title = |row: &&Row| row.cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
            rows.take_while(is_title).last().map_or(0, |row| row.line)
        };
        let openkoi = || {
            let (delimiter, _) = rows().find(|(_, row)| is_openkoi_row(&row.cells))?;
            Self::new(delimiter, last_title(delimiter), OPENKOI_HEADER.split(',').map(String::from).collect(), mappings)
        };
        // Columns given by number may still have a header, in words that aren't known. It holds no time.
        let first_dated = evenest.rows.iter().take(3).find(|row| row.cells.iter().any(|cell| is_time(cell)));
        let above_data = first_dated.map_or(0, |row| row.line - 1);
        let numbered = || Self::new(evenest.delimiter, above_data, vec![String::new(); evenest.width()], mappings);
        let layout = headed.or_else(numbered).or_else(openkoi).with_context(|| {
            let first = evenest.rows.iter().find(|row| row.cells.len() >= evenest.width());
            let names: Vec<_> = first.iter().flat_map(|row| &row.cells).take(12).map(|name| quoted(name)).collect();
            format!(
                "no description column among {}; map the columns by name or number, as in \
                 --column description=2 --column timestamp=1",
                names.join(", ")
            )
        })?;
        layout.check_mappings(mappings)?;
        let rows = rows().filter(|(delimiter, row)| *delimiter == layout.delimiter && row.line > layout.header_line);
        layout.check_for_missed_times(rows.map(|(_, row)| row))?;
        Ok(layout)
    }

    pub fn of_checkmarks(head: &[u8]) -> Result<Self> {
        let found = DELIMITERS.into_iter().find_map(|delimiter| Sample::of(head, delimiter).checkmarks(true));
        found.context("no row has \"Date\" and the habits' names")
    }

    /// `None` unless the columns can give events.
    fn new(delimiter: u8, header_line: u64, header: Vec<String>, mappings: &[Mapping]) -> Option<Self> {
        let position = |wanted: &str| header.iter().position(|name| squash(name) == wanted);
        if let (Some(entity), Some(state), Some(changed)) =
            (position("entityid"), position("state"), position("lastchanged"))
        {
            let columns = Columns::States { entity, state, changed };
            return Some(Self { delimiter, header_line, header, columns, recognised: 3 });
        }
        let mut namings: Vec<_> = header.iter().map(|name| columns::naming(name, mappings)).collect();
        // In JSON, `task` is the job's id that `events` adds. Over a column it is the description.
        if let Some(task) = position("task") {
            namings[task].get_or_insert(Naming { field: Field::Description, rank: Naming::OWN + 1, is_command: false });
        }
        let recognised = namings.iter().flatten().count();
        for mapping in mappings {
            if let Some(naming) = mapping.index().and_then(|index| namings.get_mut(index)) {
                *naming = Some(mapping.naming);
            }
        }
        let described = namings.iter().flatten().any(|naming| naming.field == Field::Description);
        described.then_some(Self { delimiter, header_line, header, columns: Columns::Events(namings), recognised })
    }

    /// Whether it rests on more than one word that happens to name a field.
    pub fn is_convincing(&self) -> bool {
        self.recognised > 1
    }

    pub(super) fn is_openkoi(&self) -> bool {
        self.header.join(",") == OPENKOI_HEADER
    }

    fn check_mappings(&self, mappings: &[Mapping]) -> Result<()> {
        let is_met = |mapping: &Mapping| match mapping.index() {
            Some(index) => index < self.header.len(),
            None => self.header.iter().any(|name| mapping.names(name)),
        };
        match mappings.iter().find(|mapping| !is_met(mapping)) {
            Some(mapping) => bail!("it has no column {}; check --column", quoted(&mapping.column)),
            None => Ok(()),
        }
    }

    /// Refuses to store events undated while their times stand in a column with an unknown name.
    fn check_for_missed_times<'a>(&self, rows: impl Iterator<Item = &'a Row>) -> Result<()> {
        let Columns::Events(namings) = &self.columns else { return Ok(()) };
        let holds_time = |naming: &Naming| matches!(naming.field, Field::Timestamp | Field::Date | Field::Time);
        if namings.iter().flatten().any(holds_time) {
            return Ok(());
        }

        let mut cells = rows.take(1).flat_map(|row| row.cells.iter().zip(namings).enumerate());
        match cells.find(|(_, (cell, naming))| naming.is_none() && is_time(cell)) {
            Some((index, _)) => bail!("column {0} seems to hold the times; give --column timestamp={0}", index + 1),
            None => Ok(()),
        }
    }
}

/// Shorter numbers are more likely counts than seconds since 1970.
fn is_time(cell: &str) -> bool {
    cell.len() >= 8 && when::read(cell, &TimeZone::UTC).is_ok()
}

fn is_openkoi_row(cells: &[String]) -> bool {
    matches!(cells, [_, kind, _, _, _, _, _, time, _, _, _, ..]
        if EventKind::from_name(kind).is_some() && is_time(time))
}
