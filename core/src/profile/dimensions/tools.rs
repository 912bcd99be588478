//! Tool preference: a favourite within a category, and a tool that dominates all others.

use alloc::{format, vec::Vec};

use super::{Reading, for_each_actor, ranked, require, setup};
use crate::{
    Actor,
    profile::{
        call::{Category, is_standard, mcp_server},
        history::{History, Session, ToolUse},
        measure::Rate,
        observation::{Observation, Support},
        wording,
    },
    stats::binomial_tail,
};

const MIN_SESSIONS: usize = 3;
const MIN_RATIO: f32 = 3.0;
/// A runner-up used less is more likely a typing slip than an alternative.
const MIN_RIVAL_CALLS: u32 = 3;
/// The ratio that counts as a complete preference.
const FULL_RATIO: f32 = 5.0;
const MIN_SHARE: f32 = 0.2;
/// How often tools used evenly may yield a dominant one.
const FALSE_ALARMS: f64 = 0.01;

pub fn extract(history: &History) -> Reading {
    for_each_actor(|actor| {
        let sessions = history.recent(|session| session.calls(actor).total > 0);
        require(sessions.len(), MIN_SESSIONS, "sessions with tool calls or commands")?;
        // An agent that does everything through one shell tool still prefers some programs to others.
        // Shells are only the way to those programs, so its choice among them is none.
        let categories =
            Category::ALL.into_iter().filter(|category| *category != Category::Run || actor == Actor::Human);
        let favourites = categories.filter_map(|category| {
            favourite(&sessions, actor, category, |used| &used.tool)
                .or_else(|| favourite(&sessions, actor, category, |used| &used.program))
        });
        let servers = if actor == Actor::Agent { setup::servers(&sessions) } else { Vec::new() };
        Ok(favourites.chain(dominant(&sessions, actor)).chain(servers).collect())
    })
}

/// The top two of a category, when one is used three times as much. Tools are compared with tools and
/// programs with programs, whichever `name_of` gives.
fn favourite(
    sessions: &[&Session],
    actor: Actor,
    category: Category,
    name_of: fn(&ToolUse) -> &str,
) -> Option<Observation> {
    let uses = sessions.iter().flat_map(|session| &session.calls(actor).uses);
    let uses = uses.filter(|used| used.category == Some(category) && !name_of(used).is_empty());
    let [(first, first_calls), (second, second_calls), ..] = ranked(uses.map(|used| (name_of(used), used.calls)))[..]
    else {
        return None;
    };
    let ratio = first_calls as f32 / second_calls as f32;
    // Two hosts may spell one tool differently.
    if ratio < MIN_RATIO || second_calls < MIN_RIVAL_CALLS || first.eq_ignore_ascii_case(second) {
        return None;
    }
    let calls = |session: &Session, name: &str| {
        session.calls(actor).matching(|used| used.category == Some(category) && name_of(used) == name)
    };
    let rate =
        Rate::pooled(sessions.iter().map(|s| (calls(s, first), calls(s, first).saturating_add(calls(s, second)))));
    let consistency = (ratio / FULL_RATIO).min(1.0) * rate.steadiness();
    let support = Support::new(sessions, |s| calls(s, first) > calls(s, second), rate.trials, consistency);
    let is_proven = rate.beats(0.5) && support.sessions.len() >= MIN_SESSIONS;
    let purpose = match category {
        Category::Search => "search",
        Category::Edit => "editing",
        Category::Read => "reading",
        Category::Run => "running",
    };
    let is_usual = actor == Actor::Agent && is_standard(first);
    let (first, second) = (wording::name(first), wording::name(second));
    let times = format!("{ratio:.*}", usize::from(ratio < 10.0));
    let observation = Observation::new(
        format!("{purpose}:{first}"),
        format!("Uses {first} {}x more than {second} for {purpose}", times.trim_end_matches(".0")),
        format!("{first_calls} calls of {first} against {second_calls} of {second}"),
        support.proven_if(is_proven),
    );
    Some(observation.phrase(format!("prefers {first} for {purpose}")).by(actor).usual_if(is_usual))
}

/// The most used tool, when it has a fifth of the calls.
fn dominant(sessions: &[&Session], actor: Actor) -> Option<Observation> {
    let tools = ranked(sessions.iter().flat_map(|s| &s.calls(actor).uses).map(|used| (used.tool.as_str(), used.calls)));
    let (tool, _) = *tools.first()?;
    let calls = |session: &Session| session.calls(actor).matching(|used| used.tool == tool);
    let share = Rate::pooled(sessions.iter().map(|session| (calls(session), session.calls(actor).total)));
    if share.get() < MIN_SHARE {
        return None;
    }
    let support =
        Support::new(sessions, |s| calls(s) > 0, share.hits, (2.0 * share.get()).min(1.0) * share.steadiness());
    // Among four tools used evenly, one always has a quarter of the calls.
    let rivals = tools.len().max(2) as f64;
    let is_proven = binomial_tail(share.hits, share.trials, 1.0 / rivals) * rivals < FALSE_ALARMS
        && support.sessions.len() >= MIN_SESSIONS;
    let is_usual = actor == Actor::Agent && mcp_server(tool).is_none();
    let tool = wording::name(tool);
    let calls = if actor == Actor::Human { "commands" } else { "tool calls" };
    let observation = Observation::new(
        format!("dominant:{tool}"),
        format!("Heavy {tool} user ({share} of {calls})"),
        format!("{} of {} calls", share.hits, share.trials),
        support.proven_if(is_proven),
    );
    Some(observation.phrase(format!("heavy {tool} user")).by(actor).usual_if(is_usual))
}
