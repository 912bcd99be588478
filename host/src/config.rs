//! `config.toml`. A user's own file overrides the household's, key by key.

mod salvage;

use std::{
    collections::BTreeMap,
    env,
    fs::File,
    io::{ErrorKind, Read},
    ops::RangeInclusive,
    path::Path,
};

use anyhow::{Context, Result, anyhow};
use habitude_core::{Confidence, Place, Settings, ToolCategories};
use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer, de::Error};

use crate::import::{decode, without_bom};

pub const FILE_NAME: &str = "config.toml";
const MAX_BYTES: u64 = 1 << 20;
const TABLES: [&str; 9] = ["patterns", "privacy", "tools", "risk", "place", "runner", "planner", "serve", "senders"];

/// What `config.toml` says, with the defaults for the rest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// What the engine learns and keeps.
    pub settings: Settings,
    pub(crate) timezone: Option<TimeZone>,
    pub(crate) mine_interval_hours: f64,
    /// The program that carries a skill out, and its first arguments.
    pub(crate) runner: Option<Vec<String>>,
    pub(crate) run_timeout_seconds: u32,
    /// How late a scheduled skill may still start.
    pub(crate) grace_minutes: u32,
    /// The program that rewrites a proposal's body, and its arguments.
    pub planner: Option<Vec<String>>,
    pub(crate) planner_timeout_seconds: u32,
    /// Whether an MCP client may approve skills.
    pub allow_approve: bool,
    /// Whether an MCP client that may approve skills may also accept their risks.
    pub allow_risk: bool,
    /// Whether an MCP client may erase events.
    pub allow_forget: bool,
    /// Whether an MCP client may be the runner.
    pub allow_run: bool,
    /// Who each sender of a chat, or user of a home, is.
    pub(crate) senders: BTreeMap<String, String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            timezone: None,
            mine_interval_hours: 24.0,
            runner: None,
            run_timeout_seconds: 600,
            grace_minutes: 30,
            planner: None,
            planner_timeout_seconds: 120,
            allow_approve: false,
            allow_risk: false,
            allow_forget: false,
            allow_run: false,
            senders: BTreeMap::new(),
        }
    }
}

impl Config {
    pub(crate) fn mine_interval_minutes(&self) -> u32 {
        (self.mine_interval_hours * 60.0).ceil() as u32
    }

    /// Applies the config file in `folder`, if there is one. After an error, what could be made of it is applied.
    pub(crate) fn read_from(&mut self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE_NAME);
        let mut bytes = Vec::new();
        match File::open(&path).and_then(|file| without_bom(file.take(MAX_BYTES)).read_to_end(&mut bytes)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(()),
            Err(error) => {
                // Its ignore rules are unknown.
                self.settings.enabled = false;
                return Err(error).with_context(|| format!("cannot read {}", path.display()));
            }
            Ok(_) => {}
        }
        let text = decode(&bytes);
        let error = match toml::from_str(&text) {
            Ok(file) => {
                self.apply(file);
                return Ok(());
            }
            Err(error) => error,
        };
        self.apply(salvage::salvage(&text));
        let span = error.span().unwrap_or_default();
        let number = text.bytes().take(span.start).filter(|byte| *byte == b'\n').count();
        let line = text.lines().nth(number).unwrap_or_default().trim();
        let advice = text.get(span).and_then(misplaced);
        Err(anyhow!("{}:{}: {line}: {}", path.display(), number + 1, advice.as_deref().unwrap_or(error.message())))
    }

    fn apply(&mut self, file: ConfigFile) {
        fn set<T>(value: &mut T, given: Option<T>) {
            if let Some(given) = given {
                *value = given;
            }
        }
        let ConfigFile { timezone, patterns, privacy, tools, risk, place, runner, planner, serve, senders } = file;
        let settings = &mut self.settings;
        set(&mut settings.enabled, patterns.enabled);
        set(&mut settings.min_confidence, patterns.min_confidence.map(Confidence::new));
        set(&mut settings.min_samples, patterns.min_samples);
        set(&mut settings.auto_propose, patterns.auto_propose);
        set(&mut settings.lookback_days, patterns.lookback_days);
        set(&mut settings.similarity_threshold, patterns.similarity_threshold.map(Some));
        set(&mut settings.tools, tools);
        // A user's file adds to these lists; it can't drop the household's entries.
        settings.ignore.extend(privacy.ignore);
        settings.risky.extend(risk.words);
        self.senders.extend(senders);
        set(&mut settings.place, place.map(Some));
        set(&mut self.timezone, timezone.map(Some));
        set(&mut self.mine_interval_hours, patterns.mine_interval_hours);
        set(&mut self.runner, runner.command.map(Some));
        set(&mut self.run_timeout_seconds, runner.timeout_seconds);
        set(&mut self.grace_minutes, runner.grace_minutes);
        set(&mut self.planner, planner.command.map(Some));
        set(&mut self.planner_timeout_seconds, planner.timeout_seconds);
        set(&mut self.allow_approve, serve.allow_approve);
        set(&mut self.allow_risk, serve.allow_risk);
        set(&mut self.allow_run, serve.allow_run);
        set(&mut self.allow_forget, serve.allow_forget);
    }
}

/// Where `key`, the text at which parsing failed, belongs if it is the key of some table.
fn misplaced(key: &str) -> Option<String> {
    if key.is_empty() || !key.chars().all(|c| c.is_ascii_lowercase() || c == '_') {
        return None;
    }
    // In the right table, either all is well or the fault lies with the value.
    let is_known_in = |table: &&str| {
        let lead = format!("[{table}]\n{key} = ");
        let tried = toml::from_str::<ConfigFile>(&format!("{lead}[]"));
        tried.err().is_none_or(|error| error.span().is_some_and(|span| span.start >= lead.len()))
    };
    // Any key may name a sender.
    let tables: Vec<&str> = TABLES.into_iter().filter(|table| *table != "senders").filter(is_known_in).collect();
    (!tables.is_empty()).then(|| format!("`{key}` belongs under [{}]", tables.join("] or [")))
}

pub fn parse_zone(name: &str) -> Result<TimeZone> {
    TimeZone::get(name.trim()).map_err(|_| anyhow!("unknown zone; use an IANA name such as Europe/Berlin"))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    #[serde(deserialize_with = "zone")]
    timezone: Option<TimeZone>,
    patterns: Patterns,
    privacy: Privacy,
    tools: Option<ToolCategories>,
    risk: Risk,
    #[serde(deserialize_with = "place")]
    place: Option<Place>,
    runner: Runner,
    planner: Planner,
    serve: Serve,
    senders: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Patterns {
    enabled: Option<bool>,
    #[serde(deserialize_with = "hours")]
    mine_interval_hours: Option<f64>,
    #[serde(deserialize_with = "fraction")]
    min_confidence: Option<f32>,
    #[serde(deserialize_with = "count")]
    min_samples: Option<u32>,
    auto_propose: Option<bool>,
    #[serde(deserialize_with = "days")]
    lookback_days: Option<u16>,
    #[serde(deserialize_with = "fraction")]
    similarity_threshold: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Privacy {
    ignore: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Risk {
    words: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Runner {
    #[serde(deserialize_with = "command")]
    command: Option<Vec<String>>,
    #[serde(deserialize_with = "count")]
    timeout_seconds: Option<u32>,
    #[serde(deserialize_with = "minutes")]
    grace_minutes: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Planner {
    #[serde(deserialize_with = "command")]
    command: Option<Vec<String>>,
    #[serde(deserialize_with = "count")]
    timeout_seconds: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Serve {
    allow_approve: Option<bool>,
    allow_risk: Option<bool>,
    allow_forget: Option<bool>,
    allow_run: Option<bool>,
}

// Values are checked while they are parsed, so that an error carries its line.

fn within<'de, D: Deserializer<'de>, T>(value: D, range: RangeInclusive<T>, what: &str) -> Result<Option<T>, D::Error>
where
    T: Deserialize<'de> + PartialOrd + std::fmt::Display,
{
    let number = T::deserialize(value).ok().filter(|number| range.contains(number));
    number
        .map(Some)
        .ok_or_else(|| D::Error::custom(format!("expected {what} from {} to {}", range.start(), range.end())))
}

fn fraction<'de, D: Deserializer<'de>>(value: D) -> Result<Option<f32>, D::Error> {
    within(value, 0.0..=1.0, "a number")
}

fn hours<'de, D: Deserializer<'de>>(value: D) -> Result<Option<f64>, D::Error> {
    within(value, 0.01..=8760.0, "a number of hours")
}

fn days<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u16>, D::Error> {
    within(value, 1..=3650, "a whole number of days")
}

fn minutes<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u32>, D::Error> {
    within(value, 1..=1440, "a whole number of minutes")
}

fn count<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u32>, D::Error> {
    within(value, 1..=1_000_000, "a whole number")
}

fn place<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Place>, D::Error> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Degrees {
        latitude: f64,
        longitude: f64,
    }
    let Degrees { latitude, longitude } = Degrees::deserialize(value)?;
    let nowhere = || D::Error::custom("expected a latitude from -90 to 90 and a longitude from -180 to 180");
    Place::new(latitude, longitude).map(Some).ok_or_else(nowhere)
}

fn zone<'de, D: Deserializer<'de>>(value: D) -> Result<Option<TimeZone>, D::Error> {
    parse_zone(&String::deserialize(value)?).map(Some).map_err(D::Error::custom)
}

fn command<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Vec<String>>, D::Error> {
    let words =
        Vec::<String>::deserialize(value).ok().filter(|words| words.first().is_some_and(|program| !program.is_empty()));
    words
        .map(|words| Some(words.into_iter().map(with_home).collect()))
        .ok_or_else(|| D::Error::custom("expected a list such as [\"program\", \"argument\"]; no shell is used"))
}

/// No shell reads the command, so a leading `~/` is spelled out here.
fn with_home(word: String) -> String {
    let expanded = || Some(env::home_dir()?.join(word.strip_prefix("~/")?).to_str()?.to_owned());
    expanded().unwrap_or(word)
}
