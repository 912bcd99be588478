//! All the times of a skill, and the user's changes to them.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

use crate::{
    DaySet, Error, LocalDay, MinuteOfDay, Occasion, Place, Start,
    mining::When,
    start::{MOST_STARTS, tidied},
};

/// A skill has weekly starts, or one time of another kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timetable {
    pub starts: Vec<Start>,
    pub when: Option<Occasion>,
}

impl From<Vec<Start>> for Timetable {
    fn from(starts: Vec<Start>) -> Self {
        Self { starts, when: None }
    }
}

impl Timetable {
    pub fn is_empty(&self) -> bool {
        self.starts.is_empty() && self.when.is_none()
    }

    pub fn in_words(&self) -> String {
        self.when.as_ref().map_or_else(|| Start::in_words(&self.starts), Occasion::to_string)
    }

    /// Fills in what words leave out: where the sun is seen from, and the day that an interval counts from, which is
    /// the `last_time` if that is known.
    pub fn completed(
        mut self,
        place: Option<Place>,
        last_time: Option<LocalDay>,
        today: LocalDay,
    ) -> Result<Self, Error> {
        match self.when.as_mut().map(|occasion| &mut occasion.when) {
            Some(When::Sun(sun)) => {
                sun.place = place.ok_or_else(|| {
                    Error::Invalid("the sun's times need a latitude and a longitude in the settings".into())
                })?;
            }
            Some(When::Interval(interval)) if interval.anchor == LocalDay::default() => {
                interval.anchor = last_time.filter(|_| interval.is_rolling).unwrap_or(today);
            }
            _ => {}
        }
        Ok(self)
    }
}

/// A change to a skill's times. What is left unset stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Times {
    /// The times of day.
    pub at: Vec<MinuteOfDay>,
    /// The days; for a skill that has none yet, every day.
    pub days: Option<DaySet>,
    /// A time of another kind than the weekly, in place of all that it has.
    pub when: Option<Occasion>,
}

impl Times {
    /// `old` after this change. With `needed` it is an error if no time is left.
    pub(crate) fn apply(&self, old: &Timetable, needed: bool) -> Result<Timetable, Error> {
        let Some(occasion) = self.when.as_ref().or(old.when.as_ref()) else {
            return self.weekly(&old.starts, DaySet::DAILY, needed);
        };
        match occasion.clone().with(self.at.first().copied(), self.days).filter(|_| self.at.len() <= 1) {
            Some(changed) => Ok(Timetable { starts: Vec::new(), when: Some(changed) }),
            // The clock takes the place of the sun or a cue, and weekdays with a time take that of anything.
            None if self.when.is_none()
                && !self.at.is_empty()
                && (self.days.is_some() || occasion.window().is_none() || occasion.after.is_some()) =>
            {
                self.weekly(&[], occasion.days(), needed)
            }
            None => Err(Error::Invalid(format!("those times or days don't go with \"{occasion}\""))),
        }
    }

    fn weekly(&self, starts: &[Start], unless_any: DaySet, needed: bool) -> Result<Timetable, Error> {
        let changed = if self.at.is_empty() {
            tidied(starts.iter().map(|start| Start { days: self.days.unwrap_or(start.days), ..*start }))
        } else {
            let usual: DaySet = starts.iter().flat_map(|start| start.days.iter()).collect();
            let days = self.days.unwrap_or(if usual.is_empty() { unless_any } else { usual });
            tidied(self.at.iter().map(|at| Start { days, at: *at }))
        };
        match changed.len() {
            0 if needed || *self != Self::default() => {
                Err(Error::Invalid("the skill has no time yet; give one, such as 09:00".into()))
            }
            0..=MOST_STARTS => Ok(changed.into()),
            _ => Err(Error::Invalid(format!("a skill can start at {MOST_STARTS} times of day at most"))),
        }
    }
}
