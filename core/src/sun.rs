//! When the sun rises and sets.

use libm::{acos, asin, cos, sin};

use crate::{LocalDay, Timestamp, time::MILLIS_PER_DAY};

/// Where the person lives, to a hundredth of a degree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub(crate) latitude: i16,
    pub(crate) longitude: i16,
}

impl Place {
    /// In degrees north and east; `None` if there is no such place.
    pub fn new(latitude: f64, longitude: f64) -> Option<Self> {
        let hundredths = |degrees: f64| libm::round(degrees * 100.0) as i16;
        (latitude.abs() <= 90.0 && longitude.abs() <= 180.0)
            .then(|| Self { latitude: hundredths(latitude), longitude: hundredths(longitude) })
    }

    /// When the sun rises or sets around its noon on `day`, on clocks `utc_offset` minutes east. `None` in a polar day or night.
    ///
    /// It is the sunrise equation, `cos ω = (sin(-0.833°) - sin φ · sin δ) / (cos φ · cos δ)`, good to two minutes.
    pub(crate) fn sun(self, day: LocalDay, utc_offset: i32, rises: bool) -> Option<Timestamp> {
        /// The day of the epoch J2000, which is at its noon.
        const J2000: f64 = 10_957.0;
        let (latitude, east) = ((f64::from(self.latitude) / 100.0).to_radians(), f64::from(self.longitude) / 36_000.0);
        // Beside the date line the clocks can be a whole day from the sun.
        let noon = f64::from(day.number()) - J2000 - east + libm::round(east - f64::from(utc_offset) / 1440.0);
        let anomaly = (357.5291 + 0.985_600_28 * noon).to_radians();
        let centre = 1.9148 * sin(anomaly) + 0.02 * sin(2.0 * anomaly);
        let ecliptic = anomaly + (centre + 282.9372 + 0.000_047_1 * noon).to_radians();
        let transit = noon + 0.0053 * sin(anomaly) - 0.0069 * sin(2.0 * ecliptic);
        let declination = asin(sin(ecliptic) * sin(23.4397_f64.to_radians()));
        let height = sin((-0.833_f64).to_radians()) - sin(latitude) * sin(declination);
        let half_day = acos(height / (cos(latitude) * cos(declination))) / core::f64::consts::TAU;
        let days = J2000 + 0.5 + transit + if rises { -half_day } else { half_day };
        days.is_finite().then(|| Timestamp::from_millis(libm::round(days * 1440.0) as i64 * (MILLIS_PER_DAY / 1440)))
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::{String, ToString};

    use super::*;
    use crate::{Moment, UtcOffset, date::Date};

    fn on_the_clock((latitude, longitude): (f64, f64), hours: i32, date: &str, rises: bool) -> Option<(String, i32)> {
        let instant = Place::new(latitude, longitude)?.sun(Date::read(date)?.0, hours * 60, rises)?;
        let time = Moment::new(instant, UtcOffset::from_minutes(hours * 60)?);
        Some((Date(time.day()).to_string(), time.minute().get().into()))
    }

    #[test]
    fn the_sun_keeps_to_the_almanac_and_to_its_day() {
        let (berlin, sydney, apia, tromso) = ((52.52, 13.40), (-33.87, 151.21), (-13.83, -171.77), (69.65, 18.96));
        for (place, hours, date, rises, hour, minute) in [
            (berlin, 2, "2026-06-21", false, 21, 33),
            (berlin, 1, "2026-12-21", true, 8, 15),
            (sydney, 11, "2026-12-21", false, 20, 5),
            (apia, 13, "2026-03-20", true, 6, 31),
        ] {
            let (day, found) = on_the_clock(place, hours, date, rises).unwrap();
            assert!(day == date && (found - hour * 60 - minute).abs() <= 2, "{place:?} {day} {found}");
        }
        assert_eq!(["2026-06-21", "2026-12-21"].map(|date| on_the_clock(tromso, 1, date, false)), [None, None]);
    }
}
