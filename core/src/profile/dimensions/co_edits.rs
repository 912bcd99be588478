//! Co-edits: files that change in the same sessions, and seldom apart.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    vec::Vec,
};
use core::cmp::Reverse;

use super::{Reading, main_actor, require};
use crate::{
    profile::{
        history::{History, MAX_FILES, Session},
        measure::Rate,
        observation::{Claim, Observation, Support},
        wording,
    },
    stats::fisher_greater,
    text,
};

const MIN_SESSIONS: usize = 2;
const MAX_PAIRS: usize = 5;
/// Of the sessions that change either file, the share that must change both.
const MIN_OVERLAP: f32 = 0.5;
/// An overlap this high needs no contrast: two files in every session leave none to compare with.
const INSEPARABLE: f32 = 0.95;
/// The sessions needed for that.
const INSEPARABLE_SESSIONS: u32 = 8;
/// How often files changed at random may yield a pair in a project.
const FALSE_ALARMS: f64 = 0.02;

/// For each path of a project, the places of the sessions that changed it, in order.
type Changes<'a> = BTreeMap<&'a str, Vec<usize>>;

struct Pair<'a> {
    project: Option<&'a str>,
    paths: [&'a str; 2],
    together: Vec<usize>,
    overlap: Rate,
    is_proven: bool,
}

impl Pair<'_> {
    fn ids(&self) -> [u64; 2] {
        self.paths.map(|path| text::hash(self.project.unwrap_or_default().bytes().chain([0]).chain(path.bytes())))
    }
}

pub fn extract(history: &History) -> Reading {
    let sessions = history.recent(|session| (1..=MAX_FILES).contains(&session.files.len()));
    require(sessions.len(), MIN_SESSIONS, "sessions with file edits")?;
    let mut projects: BTreeMap<Option<&str>, Changes> = BTreeMap::new();
    for (place, session) in sessions.iter().enumerate() {
        for file in &session.files {
            projects.entry(session.project(file.project)).or_default().entry(&file.path).or_default().push(place);
        }
    }
    let mut pairs: Vec<Pair> = projects.iter().flat_map(|(project, changes)| pairs(*project, changes)).collect();
    pairs.sort_by_key(|pair| Reverse((pair.is_proven, pair.together.len())));
    // One pair from each group of files comes first, so that a large group doesn't hide the others.
    let mut seen = BTreeSet::new();
    let (fresh, repeats): (Vec<_>, Vec<_>) =
        pairs.iter().partition(|pair| pair.is_proven && pair.ids().map(|id| seen.insert(id)) == [true; 2]);
    Ok(fresh.into_iter().chain(repeats).take(MAX_PAIRS).map(|pair| observation(pair, &sessions)).collect())
}

/// The pairs of one project. Its files are compared within its own sessions, or any two would go together.
fn pairs<'a>(project: Option<&'a str>, changes: &Changes<'a>) -> Vec<Pair<'a>> {
    let sessions = changes.values().flatten().collect::<BTreeSet<_>>().len() as u32;
    let recurring: Vec<_> = changes.iter().filter(|(_, places)| places.len() >= MIN_SESSIONS).collect();
    let candidates = (recurring.len() * recurring.len().saturating_sub(1) / 2) as f64;
    let mut pairs = Vec::new();
    for (index, (first, with_first)) in recurring.iter().enumerate() {
        for (second, with_second) in &recurring[index + 1..] {
            let together = with_first.iter().copied().filter(|place| with_second.binary_search(place).is_ok());
            let [both, firsts, seconds] =
                [together.clone().count(), with_first.len(), with_second.len()].map(|n| n as u32);
            let overlap = Rate::pooled([(both, firsts + seconds - both)]);
            if both as usize >= MIN_SESSIONS && overlap.get() >= MIN_OVERLAP {
                let chance = fisher_greater(both, firsts, seconds - both, sessions - firsts);
                let is_proven = chance * candidates < FALSE_ALARMS
                    || (overlap.get() >= INSEPARABLE && both >= INSEPARABLE_SESSIONS);
                pairs.push(Pair { project, paths: [first, second], together: together.collect(), overlap, is_proven });
            }
        }
    }
    pairs
}

fn observation(pair: &Pair, sessions: &[&Session]) -> Observation {
    let Pair { overlap, project, .. } = pair;
    let [first, second] = pair.paths.map(text::one_line);
    let together: Vec<_> = pair.together.iter().map(|place| sessions[*place]).collect();
    let how_often = if overlap.hits == overlap.trials { "always" } else { "often" };
    let place = project.map(|project| format!(" in {}", wording::project(project))).unwrap_or_default();
    let is_by_agent = |session: &Session| session.files.iter().any(|f| f.by_agent && pair.paths.contains(&&*f.path));
    Observation::new(
        format!("{}:{first}+{second}", text::one_line(project.unwrap_or_default())),
        format!("{first} and {second} {how_often} change together ({} of {} sessions)", overlap.hits, overlap.trials),
        format!("{} sessions{place} changed either file", overlap.trials),
        Support::new(&together, |_| true, 2 * overlap.hits, overlap.interval().0).proven_if(pair.is_proven),
    )
    .phrase(format!("edits {} with {}", wording::name(&first), wording::name(&second)))
    .claim(Claim::CoEdit(pair.ids()))
    .by(main_actor(together.iter().map(|session| (is_by_agent(session).into(), 1))))
    .usual_if(is_test_of(&first, &second) || is_test_of(&second, &first))
}

/// Whether `test` is named as the test of `source`, as `test_cart.py` or `cart.spec.ts` is of `cart`.
fn is_test_of(test: &str, source: &str) -> bool {
    let [test, source] = [test, source].map(|path| path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase());
    let stem = source.split('.').next().unwrap_or_default();
    !stem.is_empty()
        && test.contains(stem)
        && ["test", "spec"].iter().any(|mark| test.replacen(stem, "", 1).contains(mark))
}
