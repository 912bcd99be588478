//! From the values of a JSON object or a table row to an event.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};
use habitude_core::{Actor, Event, EventKind, Moment, Outcome, UtcOffset};
use jiff::tz::TimeZone;
use serde_json::value::RawValue;

use super::{
    Entry,
    field::{Field, Naming, squash},
    quoted, raw,
};
use crate::when::{self, DateOrder, Reading};

/// What exports write in place of a missing number, time or name.
const PLACEHOLDERS: [&str; 8] = ["", "-", "null", "none", "nan", "na", "n/a", "#n/a"];

/// A value as its file wrote it.
#[derive(Clone, Copy)]
pub enum Written<'a> {
    /// A valid JSON value.
    Json(&'a str),
    /// A table's cell.
    Cell(&'a str),
}

/// The values found so far for an event's fields.
#[derive(Default)]
pub struct Draft<'a> {
    values: [Option<(Naming, Written<'a>)>; Field::ALL.len()],
    given_twice: Option<Field>,
}

impl<'a> Draft<'a> {
    /// Takes `value`, unless the field already has one under a better name.
    pub fn set(&mut self, naming: Naming, value: Written<'a>) {
        match &mut self.values[naming.field as usize] {
            Some((held, _)) if held.rank < naming.rank => {}
            Some((held, _)) if held.rank == naming.rank => self.given_twice = Some(naming.field),
            slot => *slot = Some((naming, value)),
        }
    }

    /// The entry, undated, and what its time can mean.
    pub fn finish(&self, zone: &TimeZone) -> Result<(Entry, Option<Reading>)> {
        if let Some(field) = self.given_twice {
            bail!("{} is given twice; keep one", field.name());
        }
        let kind = self.choice(Field::EventType, EventKind::ALL, EventKind::name)?;
        let kind = kind.unwrap_or_else(|| self.implied_kind());
        let description = self.text(Field::Description)?.unwrap_or_default();
        ensure!(
            !description.trim().is_empty()
                || matches!(kind, EventKind::SessionStart | EventKind::SessionEnd | EventKind::Handoff),
            "the description is missing; say what was asked or done"
        );
        let owned = |field| self.text(field).map(|text| text.map(Cow::into_owned));

        let mut event = Event::new(kind, description);
        event.id = owned(Field::Id)?;
        event.actor = self.choice(Field::Actor, Actor::ALL, Actor::name)?.unwrap_or(Actor::Human);
        event.channel = self.name(Field::Channel)?;
        event.category = self.name(Field::Category)?;
        event.skills_used = self.list(Field::SkillsUsed, &[',', ';', '|', '\n'])?;
        event.score = self.score()?;
        event.session = self.name(Field::Session)?;
        event.project = self.name(Field::Project)?;
        event.action = self.action().context("action")?;
        event.previous_assistant = owned(Field::PreviousAssistant)?;
        event.assistant = owned(Field::Assistant)?;
        event.branch = self.name(Field::Branch)?;
        event.completed_tasks = self.list(Field::CompletedTasks, &['\n'])?;
        event.blocked_items = self.list(Field::BlockedItems, &['\n'])?;
        event.next_steps = self.list(Field::NextSteps, &['\n'])?;
        event.decisions_made = self.list(Field::DecisionsMade, &['\n'])?;
        event.reference = self.name(Field::Ref)?;
        event.outcome = self.choice(Field::Outcome, Outcome::ALL, Outcome::name)?;
        let time = self.time(zone)?;
        let is_midnight = |time: Moment| Event::new(kind, "").at(time).is_date_only();
        event.at_midnight =
            time.and_then(|time| time.moment(Some(DateOrder::Dmy))).is_some_and(is_midnight) && self.states_a_time()?;
        Ok((Entry { user: self.name(Field::User)?, event }, time))
    }

    /// Whether a time of day is written, rather than a date alone.
    fn states_a_time(&self) -> Result<bool> {
        let is_timed = |text: &str| {
            let is_epoch = text.len() > 8
                && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
                && text.matches('.').count() < 2;
            is_epoch || text.contains(':') || text.to_ascii_lowercase().ends_with("am")
        };
        let written = [self.token(Field::Timestamp)?, self.token(Field::Date)?, self.token(Field::Time)?];
        let is_date_only =
            self.token(Field::DateOnly)?.is_some_and(|flag| flag.eq_ignore_ascii_case("true") || flag == "1");
        Ok(!is_date_only && written.iter().flatten().any(|text| is_timed(text)))
    }

    fn implied_kind(&self) -> EventKind {
        match self.values[Field::Description as usize] {
            Some((naming, _)) if naming.is_command => EventKind::Command,
            _ => EventKind::Task,
        }
    }

    fn written(&self, field: Field) -> Option<Written<'a>> {
        let (_, value) = self.values[field as usize]?;
        (!matches!(value, Written::Json("null" | "\"\"") | Written::Cell(""))).then_some(value)
    }

    /// The field's text; a number counts as its digits, and empty text as absent.
    fn text(&self, field: Field) -> Result<Option<Cow<'a, str>>> {
        match self.written(field) {
            None => Ok(None),
            Some(Written::Json(json)) => scalar(json, field).map(Some),
            Some(Written::Cell(text)) => Ok(Some(text.into())),
        }
    }

    /// The text of a field by which events are grouped, without the spaces round it.
    fn name(&self, field: Field) -> Result<Option<String>> {
        Ok(self.text(field)?.map(|text| text.trim().to_owned()).filter(|name| !name.is_empty()))
    }

    /// The text of a field that holds a number, a time or a fixed name.
    fn token(&self, field: Field) -> Result<Option<Cow<'a, str>>> {
        let is_placeholder = |text: &str| PLACEHOLDERS.iter().any(|none| none.eq_ignore_ascii_case(text));
        Ok(self.text(field)?.filter(|text| !is_placeholder(text.trim())))
    }

    fn choice<T: Copy>(&self, field: Field, all: &[T], name: fn(T) -> &'static str) -> Result<Option<T>> {
        let Some(text) = self.token(field)? else { return Ok(None) };
        let exact = all.iter().find(|value| name(**value) == text);
        let found = exact.or_else(|| {
            let wanted = squash(&text).replace("cancelled", "canceled");
            all.iter().find(|value| squash(name(**value)) == wanted)
        });
        found.copied().map(Some).ok_or_else(|| {
            let names: Vec<_> = all.iter().copied().map(name).collect();
            anyhow!("unknown {} {}; use one of {}", field.name(), quoted(&text), names.join(", "))
        })
    }

    /// A JSON array, text that holds one (as SQLite keeps it), or text parted by `separators`.
    fn list(&self, field: Field, separators: &[char]) -> Result<Vec<String>> {
        let text = match self.written(field) {
            None => return Ok(Vec::new()),
            Some(Written::Json(json)) if json.starts_with('[') => json.into(),
            Some(_) => self.token(field)?.unwrap_or_default(),
        };
        if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(&text) {
            let items = items.into_iter().map(RawValue::get).filter(|json| *json != "null");
            return items.map(|json| scalar(json, field).map(Cow::into_owned)).collect();
        }
        // Python prints a list with single quotes.
        let items = match text.strip_prefix("['").and_then(|rest| rest.strip_suffix("']")) {
            Some(inner) => inner.split("', '").collect::<Vec<_>>(),
            None => text.split(separators).collect(),
        };
        Ok(items.into_iter().map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect())
    }

    fn score(&self) -> Result<Option<f32>> {
        let Some(text) = self.token(Field::Score)? else { return Ok(None) };
        let (digits, scale) = text.trim().strip_suffix('%').map_or((&*text, 1.0), |digits| (digits, 100.0));
        let score = number(digits).map(|score| score / scale).filter(|score| (0.0..=1.0).contains(score));
        Ok(Some(score.with_context(|| format!("the score {} is not a number from 0 to 1", quoted(&text)))? as f32))
    }

    fn action(&self) -> Result<Option<String>> {
        match self.written(Field::Action) {
            None => Ok(None),
            Some(Written::Json(json)) => raw::canonical(json).map(Some),
            Some(Written::Cell(text)) if serde_json::from_str::<&RawValue>(text).is_ok() => {
                raw::canonical(text).map(Some)
            }
            Some(Written::Cell(text)) => Ok(Some(serde_json::to_string(text)?)),
        }
    }

    fn offset(&self) -> Result<Option<UtcOffset>> {
        let Some(text) = self.token(Field::UtcOffset)? else { return Ok(None) };
        let minutes = number(&text).filter(|minutes| minutes.fract() == 0.0);
        let offset = minutes.and_then(|minutes| UtcOffset::from_minutes(minutes as i32));
        offset.map(Some).with_context(|| {
            format!("the utc_offset {} is not whole minutes east of UTC, from -1080 to 1080", quoted(&text))
        })
    }

    fn time(&self, zone: &TimeZone) -> Result<Option<Reading>> {
        let offset = self.offset()?;
        let zone = offset.map_or(Cow::Borrowed(zone), |offset| Cow::Owned(when::fixed_zone(offset)));
        let read = |field, text: &str| match self.written(field) {
            Some(Written::Cell(_)) => when::read(when::from_spreadsheet_days(text).as_deref().unwrap_or(text), &zone),
            _ => when::read(text, &zone),
        };
        let reading = match self.token(Field::Timestamp)? {
            // A "start" or "when" beside a date may be only the time of day.
            Some(whole) => read(Field::Timestamp, &whole).or_else(|error| match self.token(Field::Date)? {
                Some(date) => when::read(&format!("{date} {whole}"), &zone).map_err(|_| error),
                None => Err(error),
            })?,
            None => match (self.token(Field::Date)?, self.token(Field::Time)?) {
                (None, None) => return Ok(None),
                (Some(whole), None) => read(Field::Date, &whole)?,
                (None, Some(whole)) => read(Field::Time, &whole)?,
                (Some(date), Some(time)) => when::read(&format!("{date} {time}"), &zone)
                    .or_else(|error| if time.len() > date.len() { read(Field::Time, &time) } else { Err(error) })?,
            },
        };
        Ok(Some(offset.map_or(reading, |offset| reading.at_offset(offset))))
    }
}

/// The text of a JSON string, number or boolean.
fn scalar(json: &str, field: Field) -> Result<Cow<'_, str>> {
    ensure!(!json.starts_with(['[', '{']), "{} holds a list or an object where text belongs", field.name());
    Ok(raw::string(json).unwrap_or(json.into()))
}

/// A number with a decimal point or comma.
fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    text.parse().or_else(|_| text.replace(',', ".").replace('−', "-").parse()).ok()
}
