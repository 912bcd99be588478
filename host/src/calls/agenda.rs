//! What is due, by the clocks of the person's zone.

use habitude_core::{Forecast, Moment, Slot};
use jiff::tz::TimeZone;

use crate::{Answer, Habitude, Result, household::Embeds, icalendar, when};

impl Habitude {
    /// What is due soon, what was missed today and what is likely next.
    pub fn forecast(&mut self) -> Result<Answer<Forecast>> {
        let forecast = self.with_engine(Embeds::Maybe, |engine, now| engine.next(now))?;
        Ok(self.in_zone(forecast))
    }

    /// The [forecast](Self::forecast), with every slot due that opens in the next `days`.
    pub fn agenda(&mut self, days: u16) -> Result<Answer<Forecast>> {
        let forecast = self.with_engine(Embeds::Maybe, |engine, now| engine.agenda(days, now))?;
        Ok(self.in_zone(forecast))
    }

    /// The slots of the [agenda](Self::agenda), as an iCalendar file.
    pub fn icalendar(&mut self, days: u16) -> Result<String> {
        Ok(icalendar::calendar(&self.agenda(days)?.due, self.now()))
    }

    /// The engine knows only today's offset, and the clocks may change before a slot comes.
    pub(crate) fn in_zone(&self, mut forecast: Forecast) -> Answer<Forecast> {
        let (zone, now) = (&self.session.zone, self.now());
        if when::in_zone(now.instant, zone) == now {
            forecast.due.iter_mut().chain(&mut forecast.missed).for_each(|slot| place(slot, zone));
        }
        self.answer(forecast)
    }
}

fn place(slot: &mut Slot, zone: &TimeZone) {
    let follows_sun = slot.recurrence.as_ref().is_some_and(|recurrence| recurrence.kind().starts_with("sun"));
    let placed =
        |time: Moment| if follows_sun { when::in_zone(time.instant, zone) } else { when::same_reading(time, zone) };
    (slot.opens, slot.closes) = (placed(slot.opens), placed(slot.closes));
}
