//! Days as dates of the Gregorian calendar.

use core::fmt;

use crate::LocalDay;

/// A month, counted from January of the year 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Month(pub i32);

impl Month {
    /// Years are counted from March, so that the leap day comes last.
    pub fn first_day(self) -> LocalDay {
        let (year, month) = ((self.0 - 2).div_euclid(12), (self.0 - 2).rem_euclid(12));
        let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
        LocalDay::from_number(365 * year + leap_days + (153 * month + 2) / 5 - 719_468)
    }

    pub fn last_day(self) -> LocalDay {
        Self(self.0 + 1).first_day().plus(-1)
    }

    pub fn of(day: LocalDay) -> Self {
        // 4,800 months have 146,097 days. Far-off days are clamped so that nothing overflows.
        let day = day.number().clamp(-700_000, 3_000_000);
        let guess = Self((i64::from(day + 719_528) * 4800 / 146_097) as i32);
        let months = [1, 0, -1].map(|step| Self(guess.0 + step));
        months.into_iter().find(|month| month.first_day().number() <= day).unwrap_or(guess)
    }
}

/// Displays and reads as `2026-03-04`.
pub(crate) struct Date(pub LocalDay);

impl Date {
    /// The day of the month, from 1.
    pub fn number(&self) -> i32 {
        self.0.number().saturating_sub(Month::of(self.0).first_day().number() - 1)
    }

    pub fn read(text: &str) -> Option<Self> {
        let mut parts = text.split('-').map(|part| part.parse::<u16>().ok().map(i32::from));
        let (year, month, day) = (parts.next()??, parts.next()??, parts.next()??);
        let first = Month(12 * year + month - 1);
        let date = first.first_day().plus(day - 1);
        let is_real = (1980..2200).contains(&year) && (1..=12).contains(&month) && Month::of(date) == first;
        (is_real && parts.next().is_none()).then_some(Self(date))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Month(month) = Month::of(self.0);
        write!(f, "{:04}-{:02}-{:02}", month.div_euclid(12), month.rem_euclid(12) + 1, self.number())
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn dates_are_those_of_the_calendar() {
        let known = [(3652, "1980-01-01"), (11_016, "2000-02-29"), (20_816, "2026-12-29"), (47_541, "2100-03-01")];
        for (number, text) in known {
            assert_eq!(Date(LocalDay::from_number(number)).to_string(), text);
        }
        for day in (3652..50_000).map(LocalDay::from_number) {
            assert_eq!(Date::read(&Date(day).to_string()).unwrap().0, day);
        }
        assert!(["2026-02-29", "2026-13-01", "2026-1", "2026-01-00"].iter().all(|text| Date::read(text).is_none()));
    }
}
