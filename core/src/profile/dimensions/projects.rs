//! Project focus: one project that gets most of the time, or several that each get some.

use alloc::{format, vec::Vec};

use super::{Reading, ranked, require, setup};
use crate::{
    profile::{
        history::{History, Projects, Session},
        measure::Rate,
        observation::{Claim, Observation, Support},
        wording,
    },
    stats::{Z_95, wilson},
    text,
};

const MIN_SESSIONS: usize = 5;
const MIN_PRIMARY_SHARE: f32 = 0.5;
/// With this share, the other projects are strays.
const SOLE_SHARE: f32 = 0.95;
const MIN_VISITS: usize = 3;
/// From a project's first session to its last; half the record, if that is less.
const LASTING_DAYS: f32 = 7.0;
const MIN_BREADTH: usize = 3;
/// The share of sessions from which a project adds to the breadth.
const MIN_REGULAR_SHARE: f32 = 0.1;

pub fn extract(history: &History) -> Reading {
    let sessions = history.recent(|session| !session.stays.is_empty());
    require(sessions.len(), MIN_SESSIONS, "sessions with a project")?;
    let projects = Projects::of(history);
    let observations = [primary(&sessions, &projects), breadth(&sessions, &projects), setup::worktrees(&sessions)];
    Ok(observations.into_iter().flatten().collect())
}

/// The projects that the person returns to, with the number of their sessions, most first. A checkout made
/// for one task can have any path, and is told from a project by being left within days.
fn lasting<'a>(sessions: &[&'a Session], projects: &Projects<'a>) -> Vec<(&'a str, u32)> {
    let least_days = LASTING_DAYS.min(days_spanned(sessions.iter().copied()) / 2.0);
    let mut visits = ranked(sessions.iter().flat_map(|s| projects.of_session(s)).map(|project| (project, 1)));
    visits.retain(|(project, visits)| {
        let own = sessions.iter().copied().filter(|session| projects.has_visited(session, project));
        *visits >= 2 && days_spanned(own) >= least_days
    });
    visits
}

fn days_spanned<'a>(sessions: impl Iterator<Item = &'a Session>) -> f32 {
    let mut starts = sessions.filter_map(|session| session.start);
    starts.next().zip(starts.last()).map_or(0.0, |(first, last)| last.instant.days_since(first.instant))
}

fn primary<'a>(sessions: &[&'a Session], projects: &Projects<'a>) -> Option<Observation> {
    let stays = sessions.iter().flat_map(|session| &session.stays);
    let seconds = ranked(stays.map(|stay| (projects.of_folder(&stay.project), stay.seconds())));
    let total: f32 = seconds.iter().map(|(_, seconds)| *seconds as f32).sum();
    let share_of = |rank: usize| seconds.get(rank).map_or(0.0, |(_, seconds)| *seconds as f32 / total);
    let (project, share) = (seconds.first()?.0, share_of(0));
    if share < MIN_PRIMARY_SHARE {
        return None;
    }
    // Minutes aren't independent trials, so the intervals are as wide as the sessions are few.
    let size = sessions.len() as f32;
    let least = |of: f32| wilson(share * size, of * size, Z_95).0;
    let agree = |session: &Session| projects.has_visited(session, project);
    let support = Support::new(sessions, agree, sessions.len() as u32, 2.0 * least(1.0));
    let is_proven = least(share + share_of(1)) > 0.5 && support.sessions.len() >= MIN_VISITS;
    let name = wording::project(project);
    let mut others = lasting(sessions, projects);
    others.retain(|(other, _)| *other != project);
    // Focus is a choice among projects. A log of one repository shows none.
    let is_sole = others.is_empty() || share >= SOLE_SHARE;
    let others = others.iter().take(MIN_BREADTH).map(|(other, _)| wording::project(other)).collect();
    let description = match is_sole {
        true => format!("The log covers one main project, {name}"),
        false => format!("Primary project: {name} ({:.0}% of the time)", 100.0 * share),
    };
    let observation = Observation::new(
        format!("primary:{}", text::one_line(project)),
        description,
        format!("{:.1} of {:.1} hours on projects", share * total / 3600.0, total / 3600.0),
        support.proven_if(is_proven),
    );
    let claim = Claim::PrimaryProject { project: project.into(), share, others };
    Some(observation.phrase(format!("focused on {name}")).claim(claim).usual_if(is_sole))
}

fn breadth<'a>(sessions: &[&'a Session], projects: &Projects<'a>) -> Option<Observation> {
    let mut regular = lasting(sessions, projects);
    regular.retain(|(_, visits)| *visits as f32 / sessions.len() as f32 >= MIN_REGULAR_SHARE);
    let (_, third_visits) = *regular.get(MIN_BREADTH - 1)?;
    // Fully consistent once the third project surely has its tenth.
    let consistency = Rate::pooled([(third_visits, sessions.len() as u32)]).interval().0 / MIN_REGULAR_SHARE;
    let names: Vec<_> = regular.iter().take(MIN_BREADTH).map(|(project, _)| wording::project(project)).collect();
    let more = if regular.len() > MIN_BREADTH { " and more" } else { "" };
    // Sessions on the top project alone would keep the claim fresh after the others were dropped.
    let agree = |session: &Session| regular[1..].iter().any(|(project, _)| projects.has_visited(session, project));
    let observation = Observation::new(
        "breadth",
        format!("Works across {} projects ({}{more})", regular.len(), names.join(", ")),
        format!("each has a tenth or more of {} sessions", sessions.len()),
        Support::new(sessions, agree, sessions.len() as u32, consistency),
    );
    Some(observation.phrase("works across several projects"))
}
