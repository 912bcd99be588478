//! Workflow sequences: which tool comes after which, and whether sessions end with a handoff.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    vec::Vec,
};
use core::cmp::Reverse;

use super::{Reading, for_each_actor, handoffs, ranked, require, setup};
use crate::{
    Actor, Timestamp,
    profile::{
        call::mcp_server,
        history::{History, Session, ToolUse},
        measure::Rate,
        observation::{Claim, Observation, Support},
        wording,
    },
    stats::binomial_tail,
};

const MIN_SESSIONS: usize = 3;
const MAX_SEQUENCES: usize = 5;
/// Of the moves away from a tool, the share that must go to its follower.
const MIN_SHARE: f32 = 0.4;
/// How much more often than chance; with enough calls, even a trifling excess is significant.
const MIN_LIFT: f64 = 1.2;
/// Below this lift, the follower must also be rarer after other tools. A real habit makes its own
/// follower common, so every other tool seems to lead to the rest a little more often than chance.
const CLEAR_LIFT: f64 = 1.5;
/// How often tools called at random may yield a sequence, over all pairs together.
const FALSE_ALARMS: f64 = 0.005;

pub fn extract(history: &History, now: Timestamp) -> Reading {
    let habits: Vec<Observation> = discipline(history, now).into_iter().chain(setup::plans(history)).collect();
    match for_each_actor(|actor| sequences(history, actor)) {
        Err(shortfall) if habits.is_empty() => Err(shortfall),
        found => Ok(found.unwrap_or_default().into_iter().chain(habits).collect()),
    }
}

fn sequences(history: &History, actor: Actor) -> Reading {
    let sessions = history.recent(|session| session.calls(actor).total > 1);
    require(sessions.len(), MIN_SESSIONS, "sessions with 2 or more tool calls")?;
    let moves = ranked_moves(&sessions, actor);
    let tools = moves.iter().flat_map(|((from, to), _)| [from, to]).collect::<BTreeSet<_>>().len();
    let significance = FALSE_ALARMS / (tools as f64 * (tools as f64 - 1.0));
    // The moves are ranked, so the first from each tool leads to its commonest follower.
    let mut seen = BTreeSet::new();
    let leading = moves.iter().filter(|((from, _), count)| seen.insert(from) && *count as usize >= MIN_SESSIONS);
    let mut observations: Vec<Observation> = leading
        .filter_map(|&((from, to), count)| {
            let mut others = moves.iter().filter(|(other, _)| other.0 == from && other.1 != to).map(|other| other.1);
            if Rate::pooled([(count, others.clone().fold(count, u32::saturating_add))]).get() < MIN_SHARE {
                return None;
            }
            let runner_up = others.next().unwrap_or(0);
            sequence(&sessions, actor, from, to, runner_up, significance)
        })
        .collect();
    observations
        .sort_by_key(|Observation { support, .. }| Reverse((support.is_proven, (100.0 * support.consistency) as u32)));
    observations.truncate(MAX_SEQUENCES);
    Ok(observations)
}

/// Each move from one tool to another with its count, commonest first. Comparing names is the slow
/// part, so each is numbered once a session.
fn ranked_moves<'a>(sessions: &[&'a Session], actor: Actor) -> Vec<((&'a str, &'a str), u32)> {
    let (mut numbers, mut names, mut totals) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
    for session in sessions {
        let number = |used: &'a ToolUse| {
            *numbers.entry(used.tool.as_str()).or_insert_with(|| {
                names.push(used.tool.as_str());
                names.len() as u64 - 1
            })
        };
        let numbered: Vec<u64> = session.calls(actor).uses.iter().map(number).collect();
        for (from, to, count) in session.calls(actor).moves_by(|place| numbered.get(place).copied()) {
            let total: &mut u32 = totals.entry(from << 32 | to).or_default();
            *total = total.saturating_add(count);
        }
    }
    let name = |number: u64| names[number as u32 as usize];
    ranked(totals.into_iter().map(|(pair, count)| ((name(pair >> 32), name(pair)), count)))
}

/// How often `to` would come straight after `from` if each session's calls were shuffled:
/// `Σ calls(from)·calls(to) / calls`. Shuffling within sessions keeps tools that merely share
/// a kind of session from looking like a sequence.
fn expected_moves(sessions: &[&Session], actor: Actor, from: &str, to: &str) -> f64 {
    let calls = |session: &Session, tool| f64::from(session.calls(actor).matching(|used| used.tool == tool));
    sessions
        .iter()
        .map(|session| calls(session, from) * calls(session, to) / f64::from(session.calls(actor).total))
        .sum()
}

/// Of a session's moves from the tools that `are_counted`, how many went to `to`, and how many there were.
fn arrivals(session: &Session, actor: Actor, are_counted: impl Fn(&str) -> bool, to: &str) -> (u32, u32) {
    let moves = session.calls(actor).moves().filter(|(first, ..)| are_counted(first));
    moves.fold((0, 0), |(hits, all), (_, second, count)| {
        (hits.saturating_add(if second == to { count } else { 0 }), all.saturating_add(count))
    })
}

/// The share of the calls of the tools that `are_counted` after which `to` came next.
fn follow_rate(sessions: &[&Session], actor: Actor, are_counted: impl Fn(&str) -> bool + Copy, to: &str) -> Rate {
    let calls = |session: &Session| session.calls(actor).matching(|used| are_counted(&used.tool));
    Rate::pooled(sessions.iter().map(|session| (arrivals(session, actor, are_counted, to).0, calls(session))))
}

fn sequence(
    sessions: &[&Session],
    actor: Actor,
    from: &str,
    to: &str,
    runner_up: u32,
    significance: f64,
) -> Option<Observation> {
    let tally = |session: &Session| arrivals(session, actor, |first| first == from, to);
    let share = Rate::pooled(sessions.iter().map(|session| tally(session)));
    let expected = expected_moves(sessions, actor, from, to);
    let support = Support::new(sessions, |s| tally(s).0 > 0, share.hits, share.interval().0 * share.steadiness());
    let here = follow_rate(sessions, actor, |tool| tool == from, to);
    let elsewhere = follow_rate(sessions, actor, |tool| tool != from && tool != to, to);
    let lift = f64::from(share.hits) / expected;
    let stands_out = lift >= CLEAR_LIFT || lift.min(f64::from(here.get() / elsewhere.get())) >= MIN_LIFT;
    if !stands_out || support.sessions.len() < MIN_SESSIONS {
        return None;
    }
    let is_proven = binomial_tail(here.hits, here.trials, expected / f64::from(here.trials)) < significance
        && Rate::pooled([(share.hits, share.hits.saturating_add(runner_up))]).beats(0.5);
    let how_often = match share.interval().0 {
        0.85.. => "Almost always",
        0.5.. => "Usually",
        _ => "Often",
    };
    // A host's own tools come in the order that it prescribes, such as a read before each edit.
    let is_usual = actor == Actor::Agent && mcp_server(from).or(mcp_server(to)).is_none();
    let (from, to) = (wording::name(from), wording::name(to));
    let observation = Observation::new(
        format!("{from}>{to}"),
        format!("{how_often} follows {from} with {to} ({share} of the time)"),
        format!("{} of {} moves from {from} went to {to}, where chance gives {expected:.0}", share.hits, share.trials),
        support.proven_if(is_proven),
    );
    Some(observation.phrase(format!("follows {from} with {to}")).by(actor).usual_if(is_usual))
}

fn discipline(history: &History, now: Timestamp) -> Option<Observation> {
    let sessions = handoffs::opportunities(history, now);
    if sessions.len() < MIN_SESSIONS {
        return None;
    }
    let rate = Rate::share(sessions.iter().map(|session| session.handoffs.total > 0));
    let leaves = rate.get() >= 0.5;
    let support = Support::new(&sessions, |s| (s.handoffs.total > 0) == leaves, rate.trials, rate.consistency());
    let evidence = format!("{} of {} finished sessions had a handoff", rate.hits, rate.trials);
    let observation = if leaves {
        Observation::new("handoff:leaves", format!("Ends sessions with a handoff ({rate} of them)"), evidence, support)
            .phrase("leaves handoffs")
            .claim(Claim::LeavesHandoffs)
    } else {
        let description = format!("Ends most sessions without a handoff ({rate} have one)");
        Observation::new("handoff:skips", description, evidence, support.proven_if(rate.interval().1 < 0.5))
            .phrase("seldom leaves a handoff")
            .claim(Claim::SkipsHandoffs)
    };
    Some(observation.by(handoffs::writer(&handoffs::sessions(history))))
}
