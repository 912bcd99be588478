//! What is counted within one session. Every tally has a cap.

use alloc::{string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{
    Actor, Event, Outcome, Timestamp,
    profile::call::{Call, Category},
};

/// Calls of further tools in a session count toward its total alone.
const MAX_TOOLS: usize = 48;

/// Adds without overflowing, however long a session runs.
fn add(counter: &mut u32, amount: impl TryInto<u32>) {
    *counter = counter.saturating_add(amount.try_into().unwrap_or(u32::MAX));
}

/// The calls of one tool for one purpose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolUse {
    pub tool: String,
    /// See [`Call::program`].
    pub program: String,
    pub category: Option<Category>,
    pub calls: u32,
}

/// A session's tool calls, and which came straight after which.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calls {
    pub total: u32,
    pub uses: Vec<ToolUse>,
    /// Two places in `uses`, and how often the second followed the first; sorted.
    steps: Vec<([u8; 2], u32)>,
    previous: Option<u8>,
}

impl Calls {
    pub fn count(&mut self, call: Call) {
        add(&mut self.total, 1);
        let place = self.place_of(call);
        if let Some(place) = place {
            add(&mut self.uses[usize::from(place)].calls, 1);
        }
        if let (Some(from), Some(to)) = (self.previous, place) {
            match self.steps.binary_search_by_key(&u16::from_be_bytes([from, to]), |step| u16::from_be_bytes(step.0)) {
                Ok(index) => add(&mut self.steps[index].1, 1),
                Err(index) => self.steps.insert(index, ([from, to], 1)),
            }
        }
        self.previous = place;
    }

    fn place_of(&mut self, Call { tool, program, category, .. }: Call) -> Option<u8> {
        let is_same = |known: &ToolUse| known.category == category && known.tool == tool && known.program == program;
        let place = self.uses.iter().position(is_same).unwrap_or(self.uses.len());
        if place == MAX_TOOLS {
            return None;
        }
        if place == self.uses.len() {
            self.uses.push(ToolUse { tool: tool.into(), program: program.into(), category, calls: 0 });
        }
        Some(place as u8)
    }

    /// How many calls were of a use that `is_wanted`.
    pub fn matching(&self, is_wanted: impl Fn(&ToolUse) -> bool) -> u32 {
        self.uses.iter().filter(|known| is_wanted(known)).fold(0, |sum, known| sum.saturating_add(known.calls))
    }

    /// Each move from one tool to another, with its count. A pair of names may come more than once.
    pub fn moves(&self) -> impl Iterator<Item = (&str, &str, u32)> {
        self.moves_by(|place| Some(self.uses.get(place)?.tool.as_str()))
    }

    /// [`Calls::moves`], with each tool called by the `name` of its place in `uses`.
    pub fn moves_by<N: PartialEq>(&self, name: impl Fn(usize) -> Option<N>) -> impl Iterator<Item = (N, N, u32)> {
        let named = move |&([from, to], count): &([u8; 2], u32)| Some((name(from.into())?, name(to.into())?, count));
        self.steps.iter().filter_map(named).filter(|(from, to, _)| from != to)
    }

    /// About how many bytes it takes when saved.
    pub fn bytes(&self) -> usize {
        self.uses.iter().map(|known| known.tool.len() + known.program.len() + 6).sum::<usize>() + 3 * self.steps.len()
    }
}

/// A session's commits. Merges are left out, since a tool words them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Commits {
    pub total: u32,
    pub conventional: u32,
    pub subject_chars: u32,
    pub with_branch: u32,
    pub on_trunk: u32,
    pub by_agent: u32,
}

impl Commits {
    pub fn count(&mut self, commit: &Event) {
        let subject = commit.description.trim().lines().next().unwrap_or_default();
        if ["Merge branch ", "Merge pull request ", "Merge remote-tracking "].iter().any(|m| subject.starts_with(m)) {
            return;
        }
        add(&mut self.total, 1);
        add(&mut self.by_agent, commit.actor == Actor::Agent);
        add(&mut self.conventional, is_conventional(subject));
        add(&mut self.subject_chars, subject.chars().count());
        if let Some(branch) = commit.branch.as_deref().filter(|branch| !matches!(*branch, "" | "HEAD")) {
            let branch = branch.trim_start_matches("refs/heads/").trim_start_matches("origin/");
            add(&mut self.with_branch, 1);
            add(&mut self.on_trunk, matches!(branch, "main" | "master" | "trunk"));
        }
    }
}

/// Whether `subject` starts like `fix:`, `feat(ui):` or `fix!:`.
fn is_conventional(subject: &str) -> bool {
    const TYPES: [&str; 11] =
        ["feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert"];
    let Some((prefix, _)) = subject.split_once(':') else { return false };
    let prefix = prefix.strip_suffix('!').unwrap_or(prefix);
    let kind = prefix.strip_suffix(')').and_then(|scoped| scoped.split_once('(')).map_or(prefix, |(kind, _)| kind);
    TYPES.iter().any(|known| known.eq_ignore_ascii_case(kind))
}

/// A session's handoffs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Handoffs {
    pub total: u32,
    /// Those with three of the four lists filled.
    pub thorough: u32,
    pub blocked: u32,
    pub decisions: u32,
    pub by_agent: u32,
}

impl Handoffs {
    pub fn count(&mut self, handoff: &Event) {
        let lists = [&handoff.completed_tasks, &handoff.next_steps, &handoff.blocked_items, &handoff.decisions_made];
        let items @ [_, _, blockers, decisions] = lists.map(|list| list.iter().filter(|item| is_filled(item)).count());
        add(&mut self.total, 1);
        add(&mut self.thorough, items.iter().filter(|count| **count > 0).count() >= 3);
        add(&mut self.blocked, blockers > 0);
        add(&mut self.decisions, decisions);
        add(&mut self.by_agent, handoff.actor == Actor::Agent);
    }
}

/// False for a blank or a placeholder: a blocker called "none" is no blocker.
fn is_filled(item: &str) -> bool {
    let item = item.trim_matches(|c: char| c.is_whitespace() || c.is_ascii_punctuation());
    !["", "none", "n/a", "nothing"].iter().any(|placeholder| placeholder.eq_ignore_ascii_case(item))
}

/// A task, kept with the session in which it began.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// The hash of its `ref`, or of its description if it has none.
    pub reference: u32,
    /// A place in the session's projects.
    pub project: Option<u8>,
    pub started: Option<Timestamp>,
    pub outcome: Option<Outcome>,
    /// From start to end, if both are dated.
    pub seconds: Option<u32>,
    pub actor: Actor,
}
