//! The notices and the runs as MCP resources, and who has subscribed to them.

use std::{collections::VecDeque, mem};

use anyhow::Result;
use habitude_host::{News, Notices};
use serde_json::{Value, json};

use crate::session::Session;

const NOTICES: &str = "habitude://notices";
/// Subscribing to it makes the client the runner.
const RUNS: &str = "habitude://runs";
const KEPT_NOTICES: usize = 100;
const SUBSCRIPTION_KEY: &str = "io.modelcontextprotocol/subscriptionId";

#[derive(Default)]
pub struct Resources {
    /// Each resource with the `subscriptions/listen` request that asked for it. Older clients have none.
    subscriptions: Vec<(Option<Value>, &'static str)>,
    /// The latest, each with its `number`.
    notices: VecDeque<Value>,
    numbered: u64,
    wake_at: Option<String>,
    /// Those that the client hasn't finished.
    runs: Vec<Value>,
    unsent: Vec<Value>,
}

/// The resources that the config now allows, each with its description.
fn offered(session: &Session) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let opened = session.globals.options().and_then(|options| options.open());
    let runs = (RUNS, "The scheduled skills that are yours to carry out now. Subscribe to be the runner.");
    [(NOTICES, "New proposals, habits that are due or were missed, and triggers, oldest first.")]
        .into_iter()
        .chain(opened.is_ok_and(|habitude| habitude.config().allow_run).then_some(runs))
}

pub fn list(session: &Session) -> Value {
    let entry = |(uri, description): (&str, &str)| json!({"uri": uri, "name": uri.rsplit('/').next(), "description": description, "mimeType": "application/json"});
    offered(session).map(entry).collect()
}

/// The resource at `uri`, if it is offered.
pub fn find(uri: &Value, session: &Session) -> Option<&'static str> {
    offered(session).map(|(offered, _)| offered).find(|offered| uri == offered)
}

impl Resources {
    /// `None` if nobody is listening, and otherwise whether somebody is the runner.
    pub fn wanted(&self) -> Option<bool> {
        self.subscriptions.iter().map(|(_, uri)| *uri == RUNS).max()
    }

    pub fn subscribe(&mut self, request: Option<&Value>, uri: &'static str) {
        let subscription = (request.cloned(), uri);
        if !self.subscriptions.contains(&subscription) {
            self.subscriptions.push(subscription);
        }
    }

    pub fn unsubscribe(&mut self, uri: &Value) {
        self.subscriptions.retain(|(request, subscribed)| request.is_some() || uri != subscribed);
    }

    /// Opens the stream of `request` with those of `uris` that are offered.
    pub fn listen(&mut self, request: &Value, uris: &Value, session: &Session) {
        let uris: Vec<_> = uris.as_array().into_iter().flatten().filter_map(|uri| find(uri, session)).collect();
        uris.iter().for_each(|uri| self.subscribe(Some(request), uri));
        let honoured = if uris.is_empty() { json!({}) } else { json!({"resourceSubscriptions": uris}) };
        let params = json!({"notifications": honoured});
        self.unsent.push(notification("notifications/subscriptions/acknowledged", Some(request), params));
    }

    pub fn cancel(&mut self, request: &Value) {
        self.subscriptions.retain(|(opener, _)| opener.as_ref() != Some(request));
    }

    /// The text of a resource that is offered.
    pub fn read(&mut self, uri: &str, session: &mut Session) -> Result<String> {
        if self.wanted().is_none() {
            self.poll(session)?;
        }
        let notices = || json!({"notices": self.notices, "wake_at": self.wake_at});
        Ok(if uri == RUNS { json!({"runs": self.runs}) } else { notices() }.to_string())
    }

    pub fn forget_run(&mut self, id: &Value) {
        self.runs.retain(|run| run["id"] != *id);
    }

    /// Drops the notices, which may quote what the user has just erased.
    pub fn forget_notices(&mut self) {
        self.notices.clear();
    }

    pub fn poll(&mut self, session: &mut Session) -> Result<Notices> {
        let claims_runs = self.wanted() == Some(true) && find(&RUNS.into(), session).is_some();
        let found = session.habitude.poll(claims_runs)?;
        let mut changed = Vec::new();
        for notice in &found.notices {
            let mut fields = serde_json::to_value(notice)?;
            if matches!(notice.news, News::Run { .. }) {
                self.runs.push(fields);
                changed.push(RUNS);
            } else {
                self.numbered += 1;
                fields["number"] = self.numbered.into();
                self.notices.push_back(fields);
                changed.push(NOTICES);
            }
        }
        self.notices.drain(..self.notices.len().saturating_sub(KEPT_NOTICES));
        self.wake_at = Some(habitude_host::time::format(found.wake_at));
        for (request, uri) in self.subscriptions.iter().filter(|(_, uri)| changed.contains(uri)) {
            self.unsent.push(notification("notifications/resources/updated", request.as_ref(), json!({"uri": uri})));
        }
        Ok(found)
    }

    pub fn take_notifications(&mut self) -> Vec<Value> {
        mem::take(&mut self.unsent)
    }
}

fn notification(method: &str, request: Option<&Value>, mut params: Value) -> Value {
    if let Some(request) = request {
        params["_meta"] = json!({SUBSCRIPTION_KEY: request});
    }
    json!({"jsonrpc": "2.0", "method": method, "params": params})
}
