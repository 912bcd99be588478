//! Git workflow: how often commits come, how they are worded, and where they land.

use alloc::{format, vec};

use super::{Reading, main_actor, require, setup};
use crate::{
    Actor,
    profile::{
        history::{History, Session},
        measure::{Mean, Rate},
        observation::{Claim, Observation, Support},
    },
};

const MIN_COMMITS: u32 = 5;
/// Commits a session.
pub const FREQUENT: u32 = 5;
const MODERATE: u32 = 2;

pub fn extract(history: &History) -> Reading {
    let sessions = history.recent(|session| session.commits.total > 0);
    let commits = sessions.iter().map(|session| session.commits.total as usize).fold(0, usize::saturating_add);
    let delegation = setup::agent_commits(history);
    if let Err(shortfall) = require(commits, MIN_COMMITS as usize, "commits") {
        return delegation.map(|observation| vec![observation]).ok_or(shortfall);
    }
    let actor = main_actor(sessions.iter().map(|session| (session.commits.by_agent, session.commits.total)));
    let observations =
        [frequency(&sessions), prefixes(&sessions), branches(&sessions), message_length(&sessions, actor)];
    Ok(observations.into_iter().flatten().map(|observation| observation.by(actor)).chain(delegation).collect())
}

fn frequency(sessions: &[&Session]) -> Option<Observation> {
    let mean = Mean::pooled(sessions.iter().map(|session| (session.commits.total as f32, 1)));
    let (least, key, manner, phrase, claim) = match mean.value as u32 {
        FREQUENT.. => (FREQUENT, "frequent", "frequently", "atomic committer", Some(Claim::FrequentCommits)),
        MODERATE.. => (MODERATE, "moderate", "at a moderate pace", "regular committer", None),
        _ => return None,
    };
    let commits = sessions.iter().map(|session| session.commits.total).fold(0, u32::saturating_add);
    let observation = Observation::new(
        format!("frequency:{key}"),
        format!("Commits {manner} ({:.1} a session)", mean.value),
        format!("{commits} commits in the {} sessions that had any", mean.count),
        Support::new(sessions, |session| session.commits.total >= least, commits, mean.steadiness),
    );
    Some(observation.phrase(phrase).claim(claim).usual_if(least == MODERATE))
}

fn prefixes(sessions: &[&Session]) -> Option<Observation> {
    let rate = Rate::pooled(sessions.iter().map(|session| (session.commits.conventional, session.commits.total)));
    (rate.get() >= 0.5).then(|| {
        Observation::new(
            "conventional",
            format!("Uses conventional commit prefixes ({rate} of commits)"),
            format!("{} of {} commits start like \"fix:\" or \"feat(ui):\"", rate.hits, rate.trials),
            Support::new(sessions, |session| session.commits.conventional > 0, rate.trials, rate.consistency()),
        )
        .phrase("conventional committer")
    })
}

fn branches(sessions: &[&Session]) -> Option<Observation> {
    let rate = Rate::pooled(sessions.iter().map(|session| (session.commits.on_trunk, session.commits.with_branch)));
    let (key, manner, phrase, agree): (_, _, _, fn(&Session) -> bool) = match rate.get() {
        _ if rate.trials < MIN_COMMITS => return None,
        0.7.. => ("trunk", "Trunk-based", "trunk-based committer", |s| s.commits.on_trunk > 0),
        ..=0.3 => ("feature", "Works on feature branches", "feature-branch user", |s| {
            s.commits.on_trunk < s.commits.with_branch
        }),
        _ => return None,
    };
    let observation = Observation::new(
        format!("branches:{key}"),
        format!("{manner} ({rate} of commits on main)"),
        format!("{} of {} commits with a known branch are on main, master or trunk", rate.hits, rate.trials),
        Support::new(sessions, agree, rate.trials, rate.consistency()),
    );
    Some(observation.phrase(phrase))
}

/// A project's rules decide an agent's prefixes and branches, but its wordiness is the model's own.
fn message_length(sessions: &[&Session], actor: Actor) -> Option<Observation> {
    let style = |chars: f32| match chars {
        ..40.0 => "concise",
        ..70.0 => "moderate",
        _ => "detailed",
    };
    let mean =
        Mean::pooled(sessions.iter().map(|session| (session.commits.subject_chars as f32, session.commits.total)));
    let typical = style(mean.value);
    let agree =
        |session: &Session| style(session.commits.subject_chars as f32 / session.commits.total as f32) == typical;
    let manner = if typical == "moderate" { "medium-length" } else { typical };
    (mean.value > 0.0).then(|| {
        Observation::new(
            format!("messages:{typical}"),
            format!("Writes {manner} commit messages ({:.0} characters)", libm::floorf(mean.value)),
            format!("the mean first line of {} commits", mean.count),
            Support::new(sessions, agree, mean.count, mean.steadiness),
        )
        .phrase(format!("writer of {manner} commit messages"))
        .claim((typical == "detailed").then_some(Claim::DetailedMessages))
        .usual_if(typical == "moderate" || actor == Actor::Agent)
    })
}
