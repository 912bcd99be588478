//! Handoff quality: how full the notes are, and how often they hold blockers and decisions.

use alloc::{collections::BTreeSet, format, vec::Vec};

use super::{Reading, main_actor, require};
use crate::{
    Actor, Timestamp,
    profile::{
        history::{History, Session},
        measure::{Mean, Rate},
        observation::{Claim, Observation, Support},
    },
};

const MIN_HANDOFFS: usize = 3;
const MIN_BLOCKER_RATE: f32 = 0.3;
/// After this long without a handoff, a host is taken to record none.
const HOST_MEMORY_DAYS: f32 = 180.0;

/// The recent sessions with a handoff.
pub fn sessions(history: &History) -> Vec<&Session> {
    history.recent(|session| session.handoffs.total > 0)
}

/// The recent sessions that had a handoff or could have: finished work, on a host that records them.
pub fn opportunities(history: &History, now: Timestamp) -> Vec<&Session> {
    let hosts: BTreeSet<_> = history.all().iter().filter(|s| has_current_handoff(s, now)).map(|s| s.channel).collect();
    history.recent(|s| {
        s.handoffs.total > 0 || (s.is_work && s.is_observed && s.is_over(now) && hosts.contains(&s.channel))
    })
}

/// All that [`opportunities`] takes from the clock. Each session crosses each limit once, so the counts say which have.
pub fn ageing(history: &History, now: Timestamp) -> [usize; 2] {
    [Session::is_over, has_current_handoff]
        .map(|holds| history.all().iter().filter(|session| holds(session, now)).count())
}

fn has_current_handoff(session: &Session, now: Timestamp) -> bool {
    session.handoffs.total > 0 && session.last.is_none_or(|last| now.days_since(last) < HOST_MEMORY_DAYS)
}

/// Who writes most of the handoffs in `sessions`.
pub fn writer(sessions: &[&Session]) -> Actor {
    main_actor(sessions.iter().map(|session| (session.handoffs.by_agent, session.handoffs.total)))
}

pub fn extract(history: &History) -> Reading {
    let sessions = sessions(history);
    let handoffs = sessions.iter().map(|session| session.handoffs.total as usize).fold(0, usize::saturating_add);
    require(handoffs, MIN_HANDOFFS, "handoffs")?;
    let actor = writer(&sessions);
    let observations = [thoroughness, blockers, decisions].into_iter().filter_map(|find| find(&sessions));
    // An agent fills in whatever form it is given; only its blockers say something about the work.
    let is_usual =
        |observation: &Observation| actor == Actor::Agent && observation.claim != Some(Claim::FrequentBlockers);
    Ok(observations.map(|observation| Observation { actor, is_usual: is_usual(&observation), ..observation }).collect())
}

fn thoroughness(sessions: &[&Session]) -> Option<Observation> {
    let rate = Rate::pooled(sessions.iter().map(|session| (session.handoffs.thorough, session.handoffs.total)));
    let Rate { hits, trials, .. } = rate;
    let evidence = format!("{hits} of {trials} handoffs fill three or more of the four lists");
    let support = |agree: fn(&Session) -> bool| Support::new(sessions, agree, trials, rate.consistency());
    match rate.get() {
        0.6.. => {
            let description = format!("Thorough handoff writer ({hits} of {trials} handoffs)");
            let observation = Observation::new("thorough", description, evidence, support(|s| s.handoffs.thorough > 0));
            Some(observation.phrase("thorough handoff writer").claim(Claim::ThoroughHandoffs))
        }
        ..=0.4 => {
            let description = format!("Writes brief handoffs ({} of {trials})", trials - hits);
            let support = support(|s| s.handoffs.thorough < s.handoffs.total);
            Some(Observation::new("brief", description, evidence, support).phrase("brief handoff writer"))
        }
        _ => None,
    }
}

fn blockers(sessions: &[&Session]) -> Option<Observation> {
    let rate = Rate::pooled(sessions.iter().map(|session| (session.handoffs.blocked, session.handoffs.total)));
    (rate.get() >= MIN_BLOCKER_RATE).then(|| {
        Observation::new(
            "blockers",
            format!("Often reports blockers ({rate} of handoffs)"),
            format!("{} of {} handoffs list a blocker", rate.hits, rate.trials),
            Support::new(sessions, |session| session.handoffs.blocked > 0, rate.trials, rate.consistency()),
        )
        .phrase("reports blockers")
        .claim(Claim::FrequentBlockers)
    })
}

fn decisions(sessions: &[&Session]) -> Option<Observation> {
    let mean = Mean::pooled(sessions.iter().map(|session| (session.handoffs.decisions as f32, session.handoffs.total)));
    (mean.value >= 1.0).then(|| {
        Observation::new(
            "decisions",
            format!("Records decisions ({:.1} a handoff)", mean.value),
            format!("the mean of {} handoffs", mean.count),
            Support::new(sessions, |session| session.handoffs.decisions > 0, mean.count, mean.steadiness),
        )
        .phrase("records decisions")
    })
}
