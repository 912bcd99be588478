//! Project focus: one project that gets most of the time, or several that each get some.

use alloc::{format, vec::Vec};

use super::{Reading, ranked, require};
use crate::{
    profile::{
        finding::{Claim, Finding, Support},
        history::{History, Session},
        measure::Rate,
        wording,
    },
    stats::{Z_95, wilson},
    text,
};

const MIN_SESSIONS: usize = 5;
const MIN_PRIMARY_SHARE: f32 = 0.5;
const MIN_BREADTH: usize = 3;
/// The share of sessions from which a project adds to the breadth.
const MIN_REGULAR_SHARE: f32 = 0.1;

pub fn extract(history: &History) -> Reading {
    let sessions = history.recent(|session| !session.stays.is_empty());
    require(sessions.len(), MIN_SESSIONS, "sessions with a project")?;
    Ok(primary(&sessions).into_iter().chain(breadth(&sessions)).collect())
}

fn primary(sessions: &[&Session]) -> Option<Finding> {
    // A visit of one event still took a minute.
    let stays = sessions.iter().flat_map(|session| &session.stays);
    let seconds = ranked(stays.map(|stay| (stay.project.as_str(), (stay.millis / 1000).clamp(60, 1 << 24) as u32)));
    let total: f32 = seconds.iter().map(|(_, seconds)| *seconds as f32).sum();
    let share_of = |rank: usize| seconds.get(rank).map_or(0.0, |(_, seconds)| *seconds as f32 / total);
    let (project, share) = (seconds.first()?.0, share_of(0));
    if share < MIN_PRIMARY_SHARE {
        return None;
    }
    // Minutes aren't independent trials, so the intervals are as wide as the sessions are few.
    let size = sessions.len() as f32;
    let least = |of: f32| wilson(share * size, of * size, Z_95).0;
    let support = Support::new(sessions, |session| session.visited(project), sessions.len() as u32, 2.0 * least(1.0));
    let is_proven = least(share + share_of(1)) > 0.5 && support.sessions.len() >= 3;
    let name = wording::project(project);
    let finding = Finding::new(
        format!("primary:{}", text::one_line(project)),
        format!("Primary project: {name} ({:.0}% of the time)", 100.0 * share),
        format!("{:.1} of {:.1} hours on projects", share * total / 3600.0, total / 3600.0),
        support.proven_if(is_proven),
    );
    Some(finding.phrase(format!("focused on {name}")).claim(Claim::PrimaryProject { project: project.into(), share }))
}

fn breadth(sessions: &[&Session]) -> Option<Finding> {
    let mut regular = ranked(sessions.iter().flat_map(|s| &s.stays).map(|stay| (stay.project.as_str(), 1)));
    regular.retain(|(_, visits)| *visits >= 2 && *visits as f32 / sessions.len() as f32 >= MIN_REGULAR_SHARE);
    let (_, third_visits) = *regular.get(MIN_BREADTH - 1)?;
    // Fully consistent once the third project surely has its tenth.
    let consistency = Rate::pooled([(third_visits, sessions.len() as u32)]).interval().0 / MIN_REGULAR_SHARE;
    let names: Vec<_> = regular.iter().take(MIN_BREADTH).map(|(project, _)| wording::project(project)).collect();
    let more = if regular.len() > MIN_BREADTH { " and more" } else { "" };
    // Sessions on the top project alone would keep the claim fresh after the others were dropped.
    let agree = |session: &Session| regular[1..].iter().any(|(project, _)| session.visited(project));
    let finding = Finding::new(
        "breadth",
        format!("Works across {} projects ({}{more})", regular.len(), names.join(", ")),
        format!("each has a tenth or more of {} sessions", sessions.len()),
        Support::new(sessions, agree, sessions.len() as u32, consistency),
    );
    Some(finding.phrase("works across several projects"))
}
