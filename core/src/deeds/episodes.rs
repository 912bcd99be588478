//! Each request with what the agent did until the next one: a bounded fold of the log.

use alloc::{collections::VecDeque, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{Request, call::Call, command::commands};
use crate::{
    Actor, Event, EventKey, EventKind, LocalDay, Outcome, Timestamp, ToolCategories, conversation, project, text,
    time::SESSION_GAP_MILLIS,
};

const MOST_EPISODES: usize = 1024;
const MOST_DEEDS: usize = 16;
const OPEN_SESSIONS: usize = 16;
const MOST_CHANNELS: usize = 16;
/// A host records deeds if they follow one request in this many.
const REQUESTS_PER_ANSWER: u32 = 10;

/// One sort of command or tool call within an episode.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Deed {
    /// From [`deed_id`].
    pub id: u32,
    /// Its first run that worked, or else its first.
    pub origin: EventKey,
    /// The hash of that run's words.
    pub line: u32,
    pub worked: bool,
    pub failed_first: bool,
    pub follows_edit: bool,
    /// Whether it is known by its whole line, since another command of its form came before it.
    pub is_repeat: bool,
}

/// The identity of a form, a whole line or a tool's name.
pub(super) fn deed_id(name: &str) -> u32 {
    text::hash(name.bytes()) as u32
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Episode {
    pub origin: EventKey,
    /// Empty for a reply or a slash command, which only show what is done whatever is asked.
    pub request: Request,
    /// The hash of its text.
    pub wording: u32,
    /// The hash of its session and its day.
    pub sitting: u32,
    pub day: Option<LocalDay>,
    /// From [`project::id`].
    pub project: Option<u32>,
    pub edited: bool,
    /// In the order in which they first worked.
    pub deeds: Vec<Deed>,
}

impl Episode {
    fn of(key: EventKey, event: &Event, request: Request) -> Self {
        let day = event.trusted_time().map(|time| time.day());
        let session = event.session.as_deref().unwrap_or_default().bytes();
        Self {
            origin: key,
            request,
            wording: text::hash_caseless(event.description.trim().trim_end_matches(['.', '!'])) as u32,
            sitting: text::hash(session.chain(day.map_or(0, LocalDay::number).to_le_bytes())) as u32,
            day,
            project: event.project.as_deref().map(project::id),
            edited: false,
            deeds: Vec::new(),
        }
    }

    pub fn deed(&self, id: u32) -> Option<&Deed> {
        self.deeds.iter().find(|deed| deed.id == id)
    }

    fn note(&mut self, origin: EventKey, name: &str, line: &str, worked: bool) {
        let deed = Deed {
            id: deed_id(name),
            origin,
            line: deed_id(line),
            worked,
            failed_first: !worked,
            follows_edit: self.edited,
            is_repeat: false,
        };
        let deed = match self.deeds.iter().position(|known| known.id == deed.id) {
            None => deed,
            Some(at) if worked && !self.deeds[at].worked => {
                self.deeds.remove(at);
                Deed { failed_first: true, ..deed }
            }
            // `git push --tags` after `git push`. Most repeats are details, so they leave room for new forms.
            Some(at) if worked && self.deeds[at].line != deed.line && self.deeds.len() < MOST_DEEDS / 2 => {
                Deed { id: !deed.line, is_repeat: true, ..deed }
            }
            Some(_) => return,
        };
        if self.deeds.len() < MOST_DEEDS && self.deed(deed.id).is_none() {
            self.deeds.push(deed);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Open {
    session: Option<u64>,
    channel: u64,
    latest: Timestamp,
    /// Whether the agent has called any tool yet.
    is_answered: bool,
    episode: Episode,
}

#[derive(Serialize, Deserialize)]
struct Channel {
    name: u64,
    requests: u32,
    answered: u32,
}

/// The latest episodes of the hosts that record deeds.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Episodes {
    closed: VecDeque<Episode>,
    /// One for each session under way, the latest last.
    open: Vec<Open>,
    /// In order of last use.
    channels: Vec<Channel>,
}

impl Episodes {
    pub fn observe(&mut self, key: EventKey, event: &Event, tools: &ToolCategories) {
        let session = event.session.as_deref().map(|name| text::hash(name.bytes()));
        let at = self.open.iter().rposition(|open| open.session == session);
        match (event.kind, event.actor) {
            (EventKind::Task | EventKind::Message | EventKind::SkillUse, Actor::Human) => {
                self.begin(at, session, key, event);
            }
            (EventKind::Task | EventKind::Message, Actor::Automation) | (EventKind::SessionEnd, _) => self.close(at),
            _ => at.into_iter().for_each(|at| self.answer(at, key, event, tools)),
        }
    }

    /// Whether requests from `channel` come with what the agent did, so that one with no procedure has none.
    pub fn records_deeds(&self, channel: Option<&str>) -> bool {
        self.is_answering(channel_id(channel))
    }

    /// Those of the last `lookback_days`, oldest first.
    pub(super) fn recent(&self, now: Timestamp, lookback_days: u16) -> Vec<&Episode> {
        let open = self.open.iter().filter(|open| open.is_answered).map(|open| &open.episode);
        let mut episodes: Vec<&Episode> = self.closed.iter().chain(open).collect();
        episodes
            .retain(|episode| episode.day.is_none() || now.days_since(episode.origin.instant) <= lookback_days.into());
        episodes.sort_unstable_by_key(|episode| episode.origin);
        episodes
    }

    fn is_answering(&self, name: u64) -> bool {
        let is_often = |channel: &Channel| channel.answered.saturating_mul(REQUESTS_PER_ANSWER) >= channel.requests;
        self.channels.iter().any(|channel| channel.name == name && channel.answered > 0 && is_often(channel))
    }

    fn begin(&mut self, at: Option<usize>, session: Option<u64>, key: EventKey, event: &Event) {
        let request = Request::of(&event.description);
        let is_reply = request.is_assent() || conversation::is_small_talk(&event.description);
        let is_reply = is_reply && event.kind != EventKind::SkillUse;
        // "Yes" to an agent that asked before acting leaves the request standing.
        if let Some(Open { episode, latest, .. }) = at.map(|at| &mut self.open[at])
            && is_reply
            && episode.deeds.is_empty()
            && !episode.edited
            && (session.is_some() || is_soon_after(*latest, key))
        {
            *latest = key.instant;
            return;
        }
        self.close(at.or((self.open.len() == OPEN_SESSIONS).then_some(0)));
        let request = if is_reply || event.kind == EventKind::SkillUse { Request::default() } else { request };
        let channel = channel_id(event.channel.as_deref());
        self.count(channel, 1, 0);
        let episode = Episode::of(key, event, request);
        self.open.push(Open { session, channel, latest: key.instant, is_answered: false, episode });
    }

    fn answer(&mut self, at: usize, key: EventKey, event: &Event, tools: &ToolCategories) {
        let open = &mut self.open[at];
        let is_under_way = open.session.is_some() || is_soon_after(open.latest, key);
        let Some(call) = Call::of(event, tools).filter(|_| is_under_way) else { return };
        let (episode, worked) = (&mut open.episode, event.outcome != Some(Outcome::Failed));
        match call {
            _ if event.outcome == Some(Outcome::Canceled) => {}
            Call::Shell(line) => {
                for command in commands(&line, event.project.as_deref()) {
                    command.form.iter().for_each(|form| episode.note(key, form, &command.words.join(" "), worked));
                }
            }
            Call::Tool(name) => episode.note(key, name, name, worked),
            Call::Edit => episode.edited = true,
            Call::Look => {}
        }
        open.latest = key.instant;
        // A bare `file_edit` may be the person's own, as from a repository's history.
        if event.kind != EventKind::FileEdit && !core::mem::replace(&mut open.is_answered, true) {
            let channel = open.channel;
            self.count(channel, 0, 1);
        }
    }

    fn close(&mut self, at: Option<usize>) {
        let Some(mut open) = at.map(|at| self.open.remove(at)) else { return };
        if open.is_answered || self.is_answering(open.channel) {
            if self.closed.len() == MOST_EPISODES {
                self.closed.pop_front();
            }
            open.episode.deeds.shrink_to_fit();
            self.closed.push_back(open.episode);
        }
    }

    /// The counts are halved when they grow large, so they follow a host that starts or stops recording.
    fn count(&mut self, name: u64, requests: u32, answered: u32) {
        let known = self.channels.iter().position(|channel| channel.name == name);
        let old = known.or((self.channels.len() == MOST_CHANNELS).then_some(0)).map(|at| self.channels.remove(at));
        let (old_requests, old_answered) =
            old.filter(|old| old.name == name).map_or((0, 0), |old| (old.requests, old.answered));
        let halving = u32::from(old_requests as usize >= MOST_EPISODES);
        self.channels.push(Channel {
            name,
            requests: (old_requests >> halving) + requests,
            answered: (old_answered >> halving) + answered,
        });
    }
}

fn channel_id(channel: Option<&str>) -> u64 {
    text::hash_caseless(channel.unwrap_or_default())
}

fn is_soon_after(latest: Timestamp, key: EventKey) -> bool {
    key.instant.millis_since(latest).unsigned_abs() < SESSION_GAP_MILLIS as u64
}
