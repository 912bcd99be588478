//! ActivityWatch's export: buckets of the windows and pages that were in front. Titles and paths are never read.

use std::{collections::BTreeMap, io::Read};

use anyhow::{Result, anyhow};
use habitude_core::{Event, EventKind, Moment};
use serde::Deserialize;

use super::{fingerprint::fingerprint, format::Format, sink::Sink};
use crate::when;

/// Coming back to a program after this long is another use of it.
const BREAK_MILLIS: i64 = 30 * 60_000;
/// A use that is shorter in all is a glance.
const SHORTEST_SECONDS: f64 = 60.0;

#[derive(Deserialize)]
struct Export {
    buckets: BTreeMap<String, Bucket>,
}

#[derive(Deserialize)]
struct Bucket {
    #[serde(default)]
    events: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    timestamp: Box<str>,
    #[serde(default)]
    duration: f64,
    #[serde(default)]
    data: Subject,
}

/// What was in front, or that nobody was there.
#[derive(Default, Deserialize)]
#[serde(from = "Data")]
enum Subject {
    Act(Box<str>),
    Away,
    #[default]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Data {
    app: Option<String>,
    url: Option<String>,
    incognito: Option<bool>,
    /// A stopwatch's.
    label: Option<String>,
    status: Option<String>,
}

impl From<Data> for Subject {
    fn from(data: Data) -> Self {
        let site = data.url.as_deref().and_then(|url| url.strip_prefix("https://").or(url.strip_prefix("http://")));
        let site = site.and_then(|rest| rest.split(['/', '?', '#']).next()?.rsplit('@').next());
        let app = data.app.as_deref().map(|app| app.trim().trim_end_matches(".exe"));
        let act = match (app.filter(|app| !["", "unknown", "loginwindow", "LockApp"].contains(app)), site) {
            _ if data.status.as_deref() == Some("afk") => return Self::Away,
            _ if data.incognito == Some(true) => None,
            (Some(app), _) => Some(format!("Use {app}")),
            (None, Some(site)) => Some(format!("Visit {}", site.trim_start_matches("www."))),
            (None, None) => data.label.filter(|label| !label.trim().is_empty()),
        };
        act.map_or(Self::Other, |act| Self::Act(act.into()))
    }
}

/// Whether a JSON file that starts with `head` is such an export.
pub(super) fn looks_like(head: &str) -> bool {
    let first_key = head.trim_start().strip_prefix('{').map(str::trim_start);
    first_key.is_some_and(|key| key.starts_with("\"buckets\""))
}

/// The whole export is one object, so it is parsed as it is read, and only what counts is kept.
pub(super) fn read(input: impl Read, sink: &mut Sink) -> Result<()> {
    let export = Export::deserialize(&mut serde_json::Deserializer::from_reader(input)).map_err(|cause| {
        anyhow!(
            "line {}, column {}: not ActivityWatch's JSON, or cut short; export it again",
            cause.line(),
            cause.column()
        )
    })?;
    sink.recognised(Format::Activitywatch);
    let (mut acts, mut away) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for span in export.buckets.into_values().flat_map(|bucket| bucket.events) {
        match (when::parse(&span.timestamp, &sink.options.zone), span.data) {
            (Err(cause), _) => sink.reject(0, &cause),
            (Ok(time), Subject::Act(act)) => acts.entry(act).or_default().push((time, span.duration)),
            (Ok(time), Subject::Away) => drop(away.insert(time.instant.millis(), end(time, span.duration))),
            (Ok(_), Subject::Other) => sink.skip("records of presence, private tabs and other watchers"),
        }
    }
    for (act, mut spans) in acts {
        spans.retain(|(time, _)| {
            away.range(..=time.instant.millis()).next_back().is_none_or(|(_, back)| *back <= time.instant.millis())
        });
        spans.sort_by_key(|(time, _)| time.instant);
        for spans in spans.chunk_by(|(one, seconds), (next, _)| {
            next.instant.millis() < end(*one, *seconds).saturating_add(BREAK_MILLIS)
        }) {
            if spans.iter().map(|(_, seconds)| seconds).sum::<f64>() < SHORTEST_SECONDS {
                sink.skip("uses of under a minute");
                continue;
            }
            let mut event = Event::new(EventKind::Task, &*act).at(spans[0].0);
            event.id = Some(format!("activitywatch:{}:{}", spans[0].0.instant.millis(), fingerprint(&act)));
            event.channel = Some("activitywatch".into());
            sink.push(0, event);
            sink.end_record(0, 0, Ok(()))?;
        }
    }
    Ok(())
}

fn end(start: Moment, seconds: f64) -> i64 {
    start.instant.millis().saturating_add((seconds * 1000.0) as i64)
}
