//! A mined job, time slot or workflow, with the person's own words put back.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use crate::{
    Confidence, MinuteOfDay, Moment, Occasion, Pattern, PatternKind, SkillStep, Start, action,
    deeds::{Pitfall, Procedure, template},
    embed::term::Term,
    ledger::{self, Entry},
    mining::{ActKind, Finding, Shape, Step as MinedStep, When, command_form},
    occurrences,
    privacy::MARK,
    start, text,
    timetable::Timetable,
};

const TITLE_CHARS: usize = 72;
pub(crate) const STEP_TITLE_CHARS: usize = 40;

/// One step of a habit.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Step {
    /// `None` for a step that is any work of its category.
    pub kind: Option<ActKind>,
    /// Commonest first.
    pub wordings: Vec<String>,
    /// Whether the commonest wording makes up most of the step's uses.
    pub settled: bool,
    /// JSON text of the call that usually carries it out, or of some recent one if it `varies`.
    pub action: Option<String>,
    /// That call without the fields that were learned to change each time. This is never stored.
    pub replay: Option<String>,
    pub category: Option<String>,
    /// Whether its values follow no pattern, so that it is left to the assistant. This is never stored.
    pub varies: bool,
}

impl Step {
    pub fn new(kind: Option<ActKind>, wordings: Vec<String>) -> Self {
        Self { kind, wordings, settled: true, action: None, replay: None, category: None, varies: false }
    }

    /// Its call as it may be sent again.
    pub fn call(&self) -> Option<String> {
        self.replay
            .clone()
            .or_else(|| self.action.as_deref().map(action::replayable))
            .filter(|call| action::is_json(call))
    }

    /// The commonest wording, with an ellipsis for each number that varies.
    pub fn open_wording(&self) -> String {
        let is_constant = |word: &str| {
            self.wordings.iter().all(|wording| {
                let others: Vec<_> = occurrences::numbers(wording).collect();
                others.is_empty() || occurrences::numbers(word).all(|number| others.contains(&number))
            })
        };
        let is_value = |word: &str| self.varies && self.kind != Some(ActKind::Command) && !is_constant(word);
        self.wording().split(' ').map(|word| if is_value(word) { "…" } else { word }).collect::<Vec<_>>().join(" ")
    }

    /// Whether a secret that it needs was redacted. A command has a placeholder for that.
    pub fn lacks_secret(&self) -> bool {
        self.kind != Some(ActKind::Command)
            && (self.wording().contains(MARK) || self.action.as_ref().is_some_and(|call| call.contains(MARK)))
    }

    /// The commonest wording, or the name of the category that stands for a job; empty once forgotten.
    pub fn wording(&self) -> &str {
        self.wordings.first().or(self.category.as_ref().filter(|_| self.kind.is_none())).map_or("", String::as_str)
    }

    /// What the step is called: a command whose arguments vary goes by its form.
    pub fn title(&self, max_chars: usize) -> String {
        if self.kind == Some(ActKind::Command) && !self.settled {
            let form: Vec<&str> = command_form(self.wording()).collect();
            text::excerpt(&format!("{} …", form.join(" ")), max_chars)
        } else {
            match self.wording().trim().split_once('\n').filter(|_| self.kind == Some(ActKind::Command)) {
                // Run together, the lines would read as another command.
                Some((first, _)) => text::excerpt(&format!("{} …", first.trim_end_matches([' ', '\\'])), max_chars),
                None => text::excerpt(&self.open_wording(), max_chars),
            }
        }
    }

    /// The line to run for a command: as it was typed, or with placeholders where its arguments vary.
    pub fn command(&self) -> Option<String> {
        match self.kind? {
            ActKind::Command if self.settled => Some(template::without_secrets(self.wording())),
            ActKind::Command => template::of_lines(&self.wordings),
            _ => None,
        }
    }
}

/// A reliable window and the usual minute within it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    pub when: When,
    pub usual: MinuteOfDay,
}

impl Window {
    pub fn of(finding: &Finding) -> Option<Self> {
        finding.when.map(|when| Self { when, usual: finding.usual_time.unwrap_or(Self::usual_of(when)) })
    }

    /// For a habit whose usual time is unknown.
    fn usual_of(when: When) -> MinuteOfDay {
        if when.is_all_day() { When::DEFAULT_TIME } else { when.opens() }
    }

    /// When a skill for it would start, if that is on weekdays.
    pub fn start(self) -> Option<Start> {
        self.when.start(self.usual)
    }
}

/// When a skill for all of `windows` would start.
pub(crate) fn starts(windows: &[Window]) -> Vec<Start> {
    start::tidied(windows.iter().filter_map(|window| window.start()))
}

/// All the times of a skill for `windows`. A trigger comes `after` a cue.
pub(crate) fn timetable(windows: &[Window], after: Option<&Step>) -> Timetable {
    let when = windows.iter().find_map(|window| window.when.as_start(window.usual));
    Timetable { starts: starts(windows), when: when.map(|when| Occasion::new(when, after)) }
}

/// A window as the miner sees it today, whatever was decided about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MinedWindow {
    pub window: Window,
    pub confidence: Confidence,
    /// When the person last kept it.
    pub last: Moment,
}

/// What the person looks for in one kind of thing.
#[derive(Clone, Debug)]
pub(crate) struct Rubric {
    /// What is reviewed, such as "migration".
    pub subject: String,
    pub term: Term,
    /// The most often flagged first.
    pub criteria: Vec<Criterion>,
    /// How many remarks flagged anything.
    pub remarks: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Criterion {
    pub name: String,
    /// In how many remarks it was flagged.
    pub flags: usize,
    /// Its share of all flags; the weights of a rubric add up to 100.
    pub weight: usize,
    /// How the person put it, commonest first.
    pub wordings: Vec<String>,
}

/// A finding as a pattern, with all that a skill for it needs.
#[derive(Clone, Debug)]
pub(crate) struct Habit {
    pub pattern: Pattern,
    pub steps: Vec<Step>,
    /// Every weekly window of the same steps, since a job done twice a day is still one skill; or one of another kind.
    pub windows: Vec<Window>,
    /// What sets a trigger off. A state has no kind.
    pub after: Option<Box<Step>>,
    /// The id of that cue, while the miner finds the trigger.
    pub cue: Option<u64>,
    /// The steps of each of those windows, where they are not the same for all.
    pub steps_by_time: Vec<(Vec<Start>, Vec<Step>)>,
    /// Whether one of its steps mostly fails.
    pub fails: bool,
    /// On how many days it was seen.
    pub days: u32,
    /// The step whose heat map shows it; `None` for activity as a whole.
    pub first_step: Option<MinedStep>,
    /// The ledger entry that holds its skill, if one was ever proposed.
    pub skill_entry: Option<String>,
    /// Whether most of its occurrences are steps of a workflow that is shown.
    pub within_workflow: bool,
    pub mined_window: Option<MinedWindow>,
    /// For a habit of reviewing, what the person looks for.
    pub rubric: Option<Rubric>,
    /// What already does the same, in words.
    pub covered_by: Option<String>,
    /// For a request, what is usually done in answer.
    pub procedure: Option<Box<Procedure>>,
    pub pitfall: Option<Box<Pitfall>>,
    /// Where its first step comes from, such as `zsh`.
    pub channel: Option<String>,
    /// Whether its steps are requests to a host that records what its agent does.
    pub has_known_deeds: bool,
    /// The place of a step that is only a slip of the finger.
    pub mistyped: Option<usize>,
    /// What the person has called its one job.
    pub given_name: Option<String>,
}

impl Habit {
    pub fn new(pattern: Pattern, steps: Vec<Step>) -> Self {
        Self {
            pattern,
            steps,
            windows: Vec::new(),
            after: None,
            cue: None,
            steps_by_time: Vec::new(),
            fails: false,
            days: 0,
            first_step: None,
            skill_entry: None,
            within_workflow: false,
            mined_window: None,
            rubric: None,
            covered_by: None,
            procedure: None,
            pitfall: None,
            channel: None,
            has_known_deeds: false,
            mistyped: None,
            given_name: None,
        }
    }

    /// The same habit, with the decision that `entry` holds about it.
    pub fn decided(mut self, entry: Option<&Entry>) -> Self {
        ledger::apply(entry.and_then(|entry| entry.verdict), entry.and_then(Entry::stage), &mut self.pattern);
        self.skill_entry = entry.filter(|entry| entry.skill.is_some()).map(|entry| entry.id.clone());
        self
    }

    /// The project that its procedure or its pitfall is limited to.
    pub fn project(&self) -> Option<&str> {
        self.procedure.as_ref().map_or(&self.pattern.project, |procedure| &procedure.project).as_deref()
    }

    pub fn timetable(&self) -> Timetable {
        timetable(&self.windows, self.after.as_deref())
    }

    /// The steps of its skill, for all its times.
    pub fn skill_steps(&self) -> Vec<SkillStep> {
        if self.steps_by_time.is_empty() {
            return self.steps.iter().map(SkillStep::of).collect();
        }
        let timed = |(starts, steps): &(Vec<Start>, Vec<Step>)| {
            steps.iter().map(|step| SkillStep { starts: starts.clone(), ..SkillStep::of(step) }).collect::<Vec<_>>()
        };
        self.steps_by_time.iter().flat_map(timed).collect()
    }

    /// Its steps as they hold for all its times: what differs between those is left open.
    pub fn general_steps(&self) -> Vec<Step> {
        let general = |(place, step): (usize, &Step)| {
            let mut timed = self.steps_by_time.iter().filter_map(|(_, steps)| steps.get(place));
            let differs = timed.any(|other| other.varies || other.wording() != step.wording());
            Step { varies: step.varies || differs, settled: step.settled && !differs, ..step.clone() }
        };
        self.steps.iter().enumerate().map(general).collect()
    }

    /// The command lines that carry it out, in order.
    pub fn commands(&self) -> Vec<String> {
        match &self.procedure {
            Some(procedure) => procedure.commands().map(String::from).collect(),
            None => self.skill_steps().iter().filter_map(SkillStep::command).map(String::from).collect(),
        }
    }

    pub fn is_rule(&self) -> bool {
        self.pattern.kind == PatternKind::Rule
    }

    /// Whether there is something to carry out, rather than only a busy time.
    pub fn has_job(&self) -> bool {
        self.pitfall.is_some()
            || self.is_rule()
            || self.steps.len() > 1
            || self.steps.iter().any(|step| step.kind.is_some())
    }
}

/// `finding` as a detected pattern.
pub(crate) fn pattern_of(finding: &Finding, steps: &[Step]) -> Pattern {
    let kind = match finding.shape {
        Shape::Recurring => PatternKind::Recurring,
        Shape::Time => PatternKind::Time,
        Shape::Workflow => PatternKind::Workflow,
    };
    let examples = match steps {
        [step] => step.wordings.clone(),
        _ => steps.iter().map(|step| step.wording().into()).collect(),
    };
    Pattern {
        frequency: Some(finding.frequency),
        evidence: evidence(finding),
        examples,
        ..Pattern::new(kind, finding.identity, description(finding, steps), finding.confidence, finding.samples)
            .timed(finding.when)
    }
}

fn description(finding: &Finding, steps: &[Step]) -> String {
    let part_of_day = Window::of(finding).map_or("day", |window| window.usual.part_of_day());
    match steps {
        [] => format!("A busy time in the {part_of_day}"),
        [step] if step.kind.is_none() => format!("Time for {} in the {part_of_day}", step.title(STEP_TITLE_CHARS)),
        [step] => step.title(TITLE_CHARS),
        _ => steps.iter().map(|step| step.title(STEP_TITLE_CHARS)).collect::<Vec<_>>().join(" -> "),
    }
}

/// "18 of the last 22 weekdays, 08:45 to 09:30", and the like.
fn evidence(finding: &Finding) -> String {
    let Finding { kept, chances, samples, days, frequency, .. } = *finding;
    if finding.shape == Shape::Workflow {
        let when = finding.when.map(|when| format!("; {when}")).unwrap_or_default();
        return format!("The rest followed the first step {kept} of the last {chances} times{when}");
    }
    if let Some(when) = finding.when {
        return format!("{}", when.evidence(kept, chances));
    }
    let when = finding.usual_time.map(|time| format!(", mostly in the {}", time.part_of_day())).unwrap_or_default();
    match days {
        0 => format!("{samples} times, undated"),
        1 => format!("{samples} times on one day"),
        _ => format!("{samples} times on {days} days ({frequency}){when}"),
    }
}
