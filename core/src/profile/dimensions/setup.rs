//! How the person has set up their work. No host does these unasked, so each is a choice.

use alloc::{collections::BTreeSet, format, vec::Vec};

use super::ranked;
use crate::{
    Actor,
    profile::{
        call::mcp_server,
        history::{History, Session},
        measure::Rate,
        observation::{Observation, Support},
        wording,
    },
};

const MIN_SESSIONS: u32 = 5;
/// The share of sessions from which something is a habit rather than a trial.
const MIN_SHARE: f32 = 0.2;
const MAX_SERVERS: usize = 3;

/// The share of `sessions` that `show` a habit, with its support, if it is regular.
/// It is proven once it is surely above half the minimum, and fully consistent once surely above all of it.
fn regular(sessions: &[&Session], show: impl Fn(&Session) -> bool) -> Option<(Rate, Support)> {
    let rate = Rate::share(sessions.iter().map(|session| show(session)));
    (rate.hits >= MIN_SESSIONS && rate.get() >= MIN_SHARE).then(|| {
        let support = Support::new(sessions, show, rate.trials, rate.interval().0 / MIN_SHARE);
        (rate, support.proven_if(rate.beats(MIN_SHARE / 2.0)))
    })
}

pub fn worktrees(sessions: &[&Session]) -> Option<Observation> {
    let (rate, support) = regular(sessions, |session| session.in_worktree)?;
    let evidence = format!("{} of {} sessions were in a folder of worktrees", rate.hits, rate.trials);
    let observation =
        Observation::new("worktrees", format!("Works in git worktrees ({rate} of sessions)"), evidence, support);
    Some(observation.phrase("works in git worktrees"))
}

/// Claude Code calls `ExitPlanMode` to put a plan before the person.
pub fn plans(history: &History) -> Option<Observation> {
    let sessions = history.recent(|session| session.agent_calls.total > 0);
    let (rate, support) = regular(&sessions, |s| s.agent_calls.uses.iter().any(|used| used.tool == "ExitPlanMode"))?;
    let description = format!("Reviews a plan before the agent starts ({rate} of sessions)");
    let evidence = format!("{} of {} sessions with an agent used plan mode", rate.hits, rate.trials);
    Some(Observation::new("plans", description, evidence, support).phrase("often reviews a plan first"))
}

/// The MCP servers that the agent keeps using.
pub fn servers(sessions: &[&Session]) -> Vec<Observation> {
    fn used_in(session: &Session) -> impl Iterator<Item = &str> {
        session.agent_calls.uses.iter().filter_map(|used| mcp_server(&used.tool))
    }
    let visits = sessions.iter().flat_map(|session| used_in(session).collect::<BTreeSet<_>>());
    let observations =
        ranked(visits.map(|server| (server, 1))).into_iter().take(MAX_SERVERS).filter_map(|(server, _)| {
            let (rate, support) = regular(sessions, |session| used_in(session).any(|used| used == server))?;
            let server = wording::name(server);
            let description = format!("Uses the MCP server {server} ({rate} of sessions)");
            let evidence = format!("{} of {} sessions called one of its tools", rate.hits, rate.trials);
            let observation = Observation::new(format!("server:{server}"), description, evidence, support);
            Some(observation.phrase(format!("uses {server}")).by(Actor::Agent))
        });
    observations.collect()
}

/// Whether the agent commits what it changes. A host that has reported no commit of its agent may report none.
pub fn agent_commits(history: &History) -> Option<Observation> {
    let committing = history.all().iter().filter(|session| session.commits.by_agent > 0);
    let hosts: BTreeSet<_> = committing.map(|session| session.channel).collect();
    let sessions = history.recent(|s| hosts.contains(&s.channel) && s.files.iter().any(|file| file.by_agent));
    let rate = Rate::share(sessions.iter().map(|session| session.commits.by_agent > 0));
    let evidence = format!("the agent committed in {} of {} sessions in which it edited", rate.hits, rate.trials);
    let support =
        |commits| Support::new(&sessions, |s| (s.commits.by_agent > 0) == commits, rate.trials, rate.consistency());
    match rate.get() {
        _ if rate.trials < MIN_SESSIONS => None,
        // It has no phrase: in a prompt, that would read as leave to commit.
        0.5.. => {
            let description = format!("Has the agent commit its work ({rate} of sessions with edits)");
            Some(Observation::new(
                "agent_commits:often",
                description,
                evidence,
                support(true).proven_if(rate.beats(0.5)),
            ))
        }
        ..MIN_SHARE => {
            let description = format!("Seldom has the agent commit ({rate} of sessions with edits)");
            let support = support(false).proven_if(rate.interval().1 < 0.5);
            Some(
                Observation::new("agent_commits:seldom", description, evidence, support)
                    .phrase("seldom has the agent commit"),
            )
        }
        _ => None,
    }
}
