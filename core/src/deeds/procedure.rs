//! Puts the words and the commands back into a group of episodes, as a procedure.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

use super::{
    Cue, Episodes, Request,
    call::Call,
    command::commands,
    cue::content_words,
    episodes::{Deed, Episode, deed_id},
    evidence::{Evidence, Rate},
    search::{Group, follows},
    template::{self, Run},
};
use crate::{Confidence, Error, Event, EventKey, Moment, Settings, conversation, project, text};

/// A step's flags follow this many of its latest runs.
const QUOTED_RUNS: usize = 10;
const SETTLING_RUNS: usize = 5;
const MOST_WORDINGS: usize = 5;
/// The typical wording is sought among this many of the latest requests.
const COMPARED_REQUESTS: usize = 96;
const MOST_CUES: usize = 8;

/// What a step does.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    /// A command line, with a `<placeholder>` for what varies.
    Command(String),
    /// A call of the tool that the step is named for, with its input if that is mostly the same.
    Tool(Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ProcedureStep {
    /// The command's form, such as `git commit`, or the tool's name.
    pub name: String,
    pub action: Action,
    /// In how many of the procedure's `runs` it was done.
    pub ran: usize,
    /// In how many of those its first try failed.
    pub failed_first: usize,
    /// Whether the agent has mostly edited files by then.
    pub follows_edit: bool,
    /// Whether its latest runs all had just the options of its command.
    pub is_settled: bool,
}

impl ProcedureStep {
    pub fn command(&self) -> Option<&str> {
        match &self.action {
            Action::Command(line) => Some(line),
            Action::Tool(_) => None,
        }
    }
}

/// What is usually done in answer to a request.
#[derive(Clone, Debug)]
pub(crate) struct Procedure {
    pub identity: u64,
    pub cues: Vec<Cue>,
    /// `None` if it was seen in several, or the host names none.
    pub project: Option<String>,
    /// The most typical first.
    pub wordings: Vec<String>,
    pub steps: Vec<ProcedureStep>,
    /// What is done for at least a third of the requests, but not for most.
    pub occasional: Vec<ProcedureStep>,
    /// How many of the latest requests the steps were counted over.
    pub runs: usize,
    /// How many requests there were in all, and on how many days.
    pub requests: usize,
    pub days: usize,
    pub confidence: Confidence,
    /// The pitfalls on the way, as sentences of Markdown.
    pub cautions: Vec<String>,
    /// Every deed of a quarter of the `runs`, also those that follow any request.
    common_deeds: Vec<u32>,
}

impl Procedure {
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(ProcedureStep::command)
    }

    /// Whether the step called `name` is still done for its requests, at least now and then.
    pub fn still_does(&self, name: &str) -> bool {
        self.common_deeds.contains(&deed_id(name))
    }

    pub fn evidence(&self) -> String {
        let when = if self.days > 1 { format!(" on {} days", self.days) } else { String::new() };
        let counts: Vec<String> = self.steps.iter().map(|step| format!("{} {}", step.name, step.ran)).collect();
        format!("Asked {} times{when}; in the last {}: {}", self.requests, self.runs, counts.join(", "))
    }

    /// How specific its best cue for `text` is, if one fits.
    pub fn fit(&self, text: &str) -> Option<usize> {
        Cue::best_fit(&self.cues, &Request::of(text))
    }
}

/// Reads an event of the log by its key.
type Read<'r> = &'r mut dyn FnMut(EventKey) -> Result<Option<Event>, Error>;

impl Episodes {
    /// The procedures that the recent episodes show, surest first.
    pub fn procedures(&self, now: Moment, settings: &Settings, read: Read) -> Result<Vec<Procedure>, Error> {
        let episodes = self.recent(now.instant, settings.lookback_days);
        if episodes.iter().all(|episode| episode.deeds.is_empty()) {
            return Ok(Vec::new());
        }
        let mut writer = Writer { evidence: Evidence::new(&episodes), episodes: &episodes, settings, read };
        let groups = writer.evidence.groups();
        groups.iter().filter_map(|group| writer.procedure(group).transpose()).collect()
    }
}

struct Writer<'w> {
    evidence: Evidence<'w>,
    episodes: &'w [&'w Episode],
    settings: &'w Settings,
    read: Read<'w>,
}

impl Writer<'_> {
    fn procedure(&mut self, group: &Group) -> Result<Option<Procedure>, Error> {
        let outline = self.evidence.outline(&group.members);
        let (ids, window) = (outline.ids(), outline.window);
        let all = group.members.iter().map(|member| self.episodes[*member]);
        let kept: Vec<&Episode> = all.filter(|episode| follows(episode, &ids)).collect();
        let (steps, Some(last)) = (self.steps(&outline.steps, window)?, kept.last()) else { return Ok(None) };
        let cues = self.cues(group)?;
        // One call of a tool is no procedure: an agent needs no telling.
        if steps.len() < 2 && steps.iter().all(|step| step.command().is_none()) || cues.is_empty() {
            return Ok(None);
        }
        let is_one_project = kept.iter().all(|episode| episode.project == last.project);
        let project = (self.read)(last.origin)?.and_then(|event| event.project).filter(|_| is_one_project);
        let project: Option<String> = project.map(|folder| project::root(&folder).into());
        let days = kept.iter().filter_map(|episode| episode.day).collect::<BTreeSet<_>>().len();
        let sittings = kept.iter().map(|episode| episode.sitting).collect::<BTreeSet<_>>().len();
        let rate = steps.iter().map(|step| step.ran).sum::<usize>() as f32 / (steps.len() * window.len()) as f32;
        // Only days of work without it count against it, so a holiday doesn't.
        let later = self.episodes.iter().filter_map(|episode| episode.day).filter(|day| Some(*day) > last.day);
        let idle_days = later.collect::<BTreeSet<_>>().len() as f32;
        let identity = cues[0].words.iter().chain(&project).flat_map(|text| text.bytes().chain([0]));
        Ok(Some(Procedure {
            identity: text::hash(identity),
            wordings: self.wordings(&kept)?,
            occasional: self.steps(&outline.occasional, window)?,
            runs: window.len(),
            requests: group.members.len(),
            confidence: confidence(days, sittings, rate).faded(idle_days),
            cautions: Vec::new(),
            common_deeds: outline.common,
            cues,
            project,
            steps,
            days,
        }))
    }

    fn steps(&mut self, rates: &[Rate], window: &[usize]) -> Result<Vec<ProcedureStep>, Error> {
        rates.iter().filter_map(|rate| self.step(rate, window).transpose()).collect()
    }

    fn step(&mut self, rate: &Rate, window: &[usize]) -> Result<Option<ProcedureStep>, Error> {
        let deeds: Vec<Deed> =
            window.iter().filter_map(|member| self.episodes[*member].deed(rate.id).copied()).collect();
        let (mut name, mut runs, mut lines, mut inputs) = (None, Vec::new(), Vec::new(), Vec::new());
        for deed in deeds.iter().filter(|deed| deed.worked).rev().take(QUOTED_RUNS) {
            let Some(event) = (self.read)(deed.origin)? else { continue };
            match Call::of(&event, &self.settings.tools) {
                Some(Call::Shell(line)) => {
                    let mut commands = commands(&line, event.project.as_deref()).into_iter();
                    if let Some(command) = commands.find(|command| deed_id(&command.words.join(" ")) == deed.line) {
                        let local =
                            |word| event.project.as_deref().map_or(word, |project| project::relative(word, project));
                        let words: Vec<&str> = command
                            .words
                            .iter()
                            .copied()
                            .map(local)
                            .map(|word| if word.is_empty() { "." } else { word })
                            .collect();
                        runs.push(Run::new(&line, &command.setup, &words));
                        lines.push(command.words.join(" "));
                        name = command.form;
                    }
                }
                Some(Call::Tool(tool)) => {
                    name = Some(tool.into());
                    inputs.push(event.action.clone());
                }
                _ => {}
            }
        }
        let action = match template::of_runs(&runs) {
            Some(line) => Action::Command(line),
            None => Action::Tool(template::usual(&inputs).cloned().flatten()),
        };
        let failed_first = deeds.iter().filter(|deed| deed.failed_first).count();
        let is_settled = matches!((&action, lines.get(..SETTLING_RUNS)), (Action::Command(line), Some(latest))
            if latest.iter().all(|run| template::options(run) == template::options(line)));
        Ok(name.map(|name| ProcedureStep {
            name,
            action,
            ran: rate.hits,
            failed_first,
            follows_edit: rate.follows_edit,
            is_settled,
        }))
    }

    /// The group's cues in the person's spelling. Assent, such as "go ahead", is no cue.
    fn cues(&mut self, group: &Group) -> Result<Vec<Cue>, Error> {
        let mut cues: Vec<Cue> = Vec::new();
        for (terms, reach) in group.cues.iter().take(MOST_CUES) {
            let members = group.members.iter().map(|member| self.episodes[*member]);
            let holders = members.filter(|episode| terms.iter().all(|term| episode.request.terms.contains(term)));
            let Some(holder) = holders.min_by_key(|episode| episode.request.len()) else { continue };
            let Some(event) = (self.read)(holder.origin)? else { continue };
            let spelled = |term| content_words(&event.description).find(|(other, _)| other == term);
            let words: Vec<String> = terms.iter().filter_map(spelled).map(|(_, word)| word.as_str().into()).collect();
            let cue = Cue { words, reach: *reach };
            let is_new =
                |other: &Cue| other.reach < cue.reach || other.words.iter().any(|word| !cue.words.contains(word));
            if cue.words.iter().any(|word| !conversation::is_small_talk(word)) && cues.iter().all(is_new) {
                cues.push(cue);
            }
        }
        Ok(cues)
    }

    /// The wordings that are most like the others, which favours the short and the repeated.
    fn wordings(&mut self, kept: &[&Episode]) -> Result<Vec<String>, Error> {
        let mut ranked: Vec<&Episode> = kept.iter().rev().take(COMPARED_REQUESTS).copied().collect();
        let typicality = |episode: &Episode, among: &[&Episode]| -> f32 {
            let likeness = |other: &&Episode| {
                let (ours, theirs) = (&episode.request, &other.request);
                let shared = ours.terms.iter().filter(|term| theirs.terms.contains(term)).count();
                shared as f32 / (ours.len() + theirs.len() - shared).max(1) as f32
                    + f32::from(other.wording == episode.wording)
            };
            among.iter().map(likeness).sum()
        };
        let among = ranked.clone();
        // A typicality is never negative, so its bits sort as it does.
        ranked.sort_by_cached_key(|episode| core::cmp::Reverse(typicality(episode, &among).to_bits()));
        let mut seen = BTreeSet::new();
        ranked.retain(|episode| seen.insert(episode.wording));
        let mut wordings = Vec::new();
        for episode in ranked.iter().take(MOST_WORDINGS) {
            // Its uses may differ in letter case, and the latest may be the odd one.
            let uses = among.iter().filter(|other| other.wording == episode.wording).take(MOST_WORDINGS);
            let uses = uses.filter_map(|episode| (self.read)(episode.origin).transpose());
            let uses = uses.map(|event| Ok(event?.description)).collect::<Result<Vec<String>, Error>>()?;
            wordings.extend(template::usual(&uses).or(uses.first()).cloned());
        }
        // "PR created?" has the words of the request, but doesn't name it.
        wordings.sort_by_key(|wording| wording.trim_end().ends_with('?'));
        Ok(wordings)
    }
}

/// `e³/(e³ + 13) · (0.6 + 0.4·rate)`, the curve of a job with no schedule. The evidence `e` counts each day, and half
/// of each further session; `rate` is how often a step is done.
fn confidence(days: usize, sittings: usize, rate: f32) -> Confidence {
    let cubed = libm::powf(days as f32 + sittings.saturating_sub(days) as f32 / 2.0, 3.0);
    Confidence::new(cubed / (cubed + 13.0) * (0.6 + 0.4 * rate))
}
