//! Tool preference: a favourite within a category, and a tool that dominates all others.

use alloc::format;

use super::{Reading, ranked, require};
use crate::{
    profile::{
        call::Category,
        finding::{Finding, Support},
        history::{History, Session, ToolUse},
        measure::Rate,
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
    let sessions = history.recent(|session| session.calls.total > 0);
    require(sessions.len(), MIN_SESSIONS, "sessions with tool calls or commands")?;
    // An agent that does everything through one shell tool still prefers some programs to others.
    let favourites = Category::ALL.into_iter().filter_map(|category| {
        favourite(&sessions, category, |used| &used.tool).or_else(|| favourite(&sessions, category, program_or_tool))
    });
    Ok(favourites.chain(dominant(&sessions)).collect())
}

fn program_or_tool(used: &ToolUse) -> &str {
    if used.program.is_empty() { &used.tool } else { &used.program }
}

/// The top two of a category, when one is used three times as much.
fn favourite(sessions: &[&Session], category: Category, name_of: fn(&ToolUse) -> &str) -> Option<Finding> {
    let uses = sessions.iter().flat_map(|session| &session.calls.uses).filter(|used| used.category == Some(category));
    let [(first, first_calls), (second, second_calls), ..] = ranked(uses.map(|used| (name_of(used), used.calls)))[..]
    else {
        return None;
    };
    let ratio = first_calls as f32 / second_calls as f32;
    if ratio < MIN_RATIO || second_calls < MIN_RIVAL_CALLS {
        return None;
    }
    let calls = |session: &Session, name: &str| {
        session.calls.matching(|used| used.category == Some(category) && name_of(used) == name)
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
    let (first, second) = (wording::name(first), wording::name(second));
    let times = format!("{ratio:.*}", usize::from(ratio < 10.0));
    let finding = Finding::new(
        format!("{purpose}:{first}"),
        format!("Uses {first} {}x more than {second} for {purpose}", times.trim_end_matches(".0")),
        format!("{first_calls} calls of {first} against {second_calls} of {second}"),
        support.proven_if(is_proven),
    );
    Some(finding.phrase(format!("prefers {first} for {purpose}")))
}

/// The most used tool, when it has a fifth of the calls.
fn dominant(sessions: &[&Session]) -> Option<Finding> {
    let tools = ranked(sessions.iter().flat_map(|s| &s.calls.uses).map(|used| (used.tool.as_str(), used.calls)));
    let (tool, _) = *tools.first()?;
    let calls = |session: &Session| session.calls.matching(|used| used.tool == tool);
    let share = Rate::pooled(sessions.iter().map(|session| (calls(session), session.calls.total)));
    if share.get() < MIN_SHARE {
        return None;
    }
    let support =
        Support::new(sessions, |s| calls(s) > 0, share.hits, (2.0 * share.get()).min(1.0) * share.steadiness());
    // Among four tools used evenly, one always has a quarter of the calls.
    let rivals = tools.len().max(2) as f64;
    let is_proven = binomial_tail(share.hits, share.trials, 1.0 / rivals) * rivals < FALSE_ALARMS
        && support.sessions.len() >= MIN_SESSIONS;
    let tool = wording::name(tool);
    let finding = Finding::new(
        format!("dominant:{tool}"),
        format!("Heavy {tool} user ({share} of tool calls)"),
        format!("{} of {} calls", share.hits, share.trials),
        support.proven_if(is_proven),
    );
    Some(finding.phrase(format!("heavy {tool} user")))
}
