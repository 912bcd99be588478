//! `habitude next`.

use anyhow::Result;
use habitude_core::{Confidence, Forecast, Slot};

use crate::{
    output::{self, COLUMNS, say},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, session: &mut Session) -> Result<()> {
    let forecast = session.habitude.forecast()?;
    if session.json {
        return output::print_json(&forecast);
    }
    if *forecast == Forecast::default() {
        say!("Nothing is due, and no next step stands out yet.");
    }
    let slots = |slots: &[Slot]| slots.iter().map(slot_row).collect();
    let likely = forecast.likely.iter().map(|likely| {
        let lead = percent(likely.probability);
        (lead.clone(), output::headline(&likely.step.wording, COLUMNS - lead.len()))
    });
    let sections: [(_, Vec<_>); 3] = [
        ("Due soon", slots(&forecast.due)),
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

fn slot_row(slot: &Slot) -> (String, String) {
    let lead = format!("{}{} to {}  ", percent(slot.probability), slot.schedule.start, slot.schedule.end());
    let kind = if slot.scheduled { "scheduled skill" } else { "skill" };
    let skill = slot.skill.as_ref().map(|name| format!(" ({kind} {name})")).unwrap_or_default();
    (lead, format!("{}{skill}", slot.description))
}
