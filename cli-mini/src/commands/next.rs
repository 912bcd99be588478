//! `habitude next`.

use std::io::{self, Write};

use anyhow::Result;
use habitude_core::{Confidence, Forecast, Moment, Slot};
use habitude_host::time;

use crate::{
    output::{self, COLUMNS, say},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {
    /// List all that is due in so many days
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=366))]
    days: Option<u16>,
    /// Print those days as an iCalendar file
    #[arg(long, requires = "days")]
    ical: bool,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let forecast = match args.days {
        Some(days) if args.ical => return Ok(io::stdout().write_all(session.habitude.icalendar(days)?.as_bytes())?),
        Some(days) => session.habitude.agenda(days)?,
        None => session.habitude.forecast()?,
    };
    if session.json {
        return output::print_json(&forecast);
    }
    if *forecast == Forecast::default() {
        say!("Nothing is due, and no next step stands out yet.");
    }
    let slots = |slots: &[Slot]| slots.iter().map(|slot| slot_row(slot, args.days.is_some())).collect();
    let likely = forecast.likely.iter().map(|likely| {
        let lead = percent(likely.probability);
        (lead.clone(), output::headline(&likely.step.wording, COLUMNS - lead.len()))
    });
    let sections: [(_, Vec<_>); 3] = [
        (if args.days.is_some() { "Agenda" } else { "Due soon" }, slots(&forecast.due)),
        ("Missed today", slots(&forecast.missed)),
        ("Likely next", likely.collect()),
    ];
    for (index, (title, rows)) in sections.iter().filter(|(_, rows)| !rows.is_empty()).enumerate() {
        if index > 0 {
            say!();
        }
        output::heading(title)?;
        rows.iter().try_for_each(|(lead, text)| output::paragraph(lead, text))?;
    }
    Ok(())
}

fn percent(probability: Confidence) -> String {
    format!("{:5.0}%  ", probability.get() * 100.0)
}

fn slot_row(slot: &Slot, is_dated: bool) -> (String, String) {
    let date = |time: Moment| format!("{:.3} {:.10}", time.day().weekday().name(), time::format(time));
    let hours = match slot.closes.day().number() - slot.opens.day().number() {
        _ if slot.opens.minute() != slot.closes.minute() => {
            format!("{} to {}", slot.opens.minute(), slot.closes.minute())
        }
        ..=1 => "any time".into(),
        _ => format!("until {:.3}", slot.closes.day().plus(-1).weekday().name()),
    };
    let day = if is_dated { date(slot.opens) + "  " } else { String::new() };
    let lead = format!("{}{day}{hours:14}  ", percent(slot.probability));
    let kind = if slot.scheduled { "scheduled skill" } else { "skill" };
    let skill = slot.skill.as_ref().map(|name| format!(" ({kind} {name})")).unwrap_or_default();
    (lead, format!("{}{skill}", slot.description))
}
