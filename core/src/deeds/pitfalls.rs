//! Commands that keep failing while another works in their place: a bounded fold of the log.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    call::Call,
    command::{Command, commands},
    programs::is_name,
};
use crate::{
    Confidence, Event, LocalDay, Moment, Outcome, Timestamp, ToolCategories, privacy::MARK, project, shell::is_option,
    text,
};

const MOST_LESSONS: usize = 64;
const MOST_FAILURES: usize = 16;
/// How many further commands may pass before the one that takes a failed one's place.
const PATIENCE: u8 = 3;
/// A replacement differs within this many words from its start.
const MOST_LEAD_WORDS: usize = 4;
const KEPT_WORDS: usize = 12;
const WORD_BYTES: usize = 64;
const LEAST_SESSIONS: u32 = 3;
/// Sessions that overlap take turns, so several are remembered.
const REMEMBERED_SESSIONS: usize = 4;

/// A command that keeps failing in a project, and what works there instead.
#[derive(Clone, Debug)]
pub(crate) struct Pitfall {
    pub identity: u64,
    pub project: Option<String>,
    /// Each ends in " …" if it stands for several commands.
    pub failing: String,
    pub working: String,
    pub failures: u32,
    pub sessions: u32,
    pub confidence: Confidence,
}

/// The start of a command as it is compared: its setup, then its words up to any that is long or private.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Line {
    words: Vec<String>,
    is_whole: bool,
    form: Option<String>,
}

impl Line {
    fn of(command: &Command) -> Self {
        let setup = command.setup.iter().flat_map(|step| step.split(' ').chain(["&&"]));
        let all: Vec<&str> = setup.chain(command.words.iter().copied()).collect();
        let is_plain = |word: &&&str| word.len() <= WORD_BYTES && !word.contains(['\n', '<']) && !word.contains(MARK);
        let words: Vec<String> = all.iter().take(KEPT_WORDS).take_while(is_plain).map(|word| (*word).into()).collect();
        Self { is_whole: words.len() == all.len(), words, form: command.form.clone() }
    }

    fn options(&self) -> Vec<&str> {
        let mut options: Vec<&str> = self.words.iter().map(|word| &**word).filter(|word| is_option(word)).collect();
        options.sort_unstable();
        options
    }

    /// Keeps only the start that it shares with `other`.
    fn narrow_to(&mut self, other: &Self) {
        let shared = self.words.iter().zip(&other.words).take_while(|(a, b)| a == b).count();
        self.is_whole &= other.is_whole && shared == self.words.len().max(other.words.len());
        self.words.truncate(shared);
    }

    fn written(&self) -> String {
        format!("{}{}", self.words.join(" "), if self.is_whole { "" } else { " …" })
    }
}

/// What is wrong with a line, by which its later runs are known.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Mistake {
    /// It starts with these words, as `npm test` does where `pnpm test` works.
    Start(Vec<String>),
    /// It has this form and just these options.
    Options(String, Vec<String>),
}

impl Mistake {
    /// The mistake of `failed`, and what `worked` has instead, if it does the same job another way.
    fn between(failed: &Line, worked: &Line) -> Option<(Self, Vec<String>)> {
        let lead =
            |line: &Line, word: &String| line.words.iter().take(MOST_LEAD_WORDS + 1).position(|other| other == word);
        let mut shared = failed.words.iter().filter(|word| *word != "&&");
        let (ours, theirs) = shared.find_map(|word| lead(failed, word).zip(lead(worked, word)))?;
        if ours + theirs > 0 {
            // `python a.py` and `python b.py` are one mistake, while `wrap git` may work where `wrap bun` doesn't.
            let word = &failed.words[ours];
            let is_subcommand = is_name(word) && !is_option(word) && !word.contains(['/', '.']);
            let end = ours + usize::from(ours == 0 || is_subcommand);
            let next = |line: &Line, at: usize| line.words.get(at + 1).filter(|word| !is_option(word)).cloned();
            let goes_on_alike = next(failed, ours).is_none_or(|word| worked.words.contains(&word));
            return goes_on_alike.then(|| (Self::Start(failed.words[..end].into()), worked.words[..theirs].into()));
        }
        let form =
            failed.form.clone().filter(|_| failed.form == worked.form && failed.options() != worked.options())?;
        let owned = |line: &Line| line.options().into_iter().map(String::from).collect();
        Some((Self::Options(form, owned(failed)), owned(worked)))
    }

    fn is_in(&self, line: &Line) -> bool {
        match self {
            Self::Start(words) => line.words.starts_with(words),
            Self::Options(form, options) => line.form.as_ref() == Some(form) && line.options() == *options,
        }
    }
}

/// A failed command that waits for one to take its place.
#[derive(Serialize, Deserialize)]
struct Failure {
    session: Option<u64>,
    line: Line,
    patience: u8,
}

/// The evidence for one mistake and its remedy, since the mistaken command last worked.
#[derive(Serialize, Deserialize)]
struct Lesson {
    identity: u64,
    project: Option<String>,
    mistake: Mistake,
    failing: Line,
    working: Line,
    failures: u32,
    sessions: u32,
    latest_sessions: Vec<u64>,
    last: Option<Timestamp>,
    /// Whether the remedy was ever seen to work with nothing that could hide a failure.
    is_proven: bool,
    /// Runs of the mistaken command whose end a filter hid, as in `npm test | tail`.
    doubts: u32,
    /// Whether it ever stood, so that it may have been approved.
    has_stood: bool,
    works_again: bool,
}

impl Lesson {
    fn stands(&self) -> bool {
        self.sessions >= LEAST_SESSIONS && self.is_proven && self.failures > self.doubts
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Pitfalls {
    failures: Vec<Failure>,
    /// In order of their last failure.
    lessons: Vec<Lesson>,
}

impl Pitfalls {
    pub fn observe(&mut self, event: &Event, tools: &ToolCategories) {
        let has_failed = event.outcome == Some(Outcome::Failed);
        if !has_failed && self.failures.is_empty() && self.lessons.is_empty() {
            return;
        }
        let session = event.session.as_deref().map(|name| text::hash(name.bytes()));
        match Call::of(event, tools) {
            // What works after an edit may work because of it.
            Some(Call::Edit) if !has_failed => self.failures.retain(|failure| failure.session != session),
            Some(Call::Shell(line)) => match (commands(&line, event.project.as_deref()).as_slice(), event.outcome) {
                // Of several commands on a line, any may be the one that failed.
                ([command], Some(Outcome::Failed)) if !command.is_masked => {
                    if self.failures.len() == MOST_FAILURES {
                        self.failures.remove(0);
                    }
                    self.failures.push(Failure { session, line: Line::of(command), patience: PATIENCE });
                }
                (commands, Some(Outcome::Completed)) => {
                    commands.iter().for_each(|command| self.worked(command, session, event))
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// The pitfalls that stand, fading from their last failure.
    pub fn standing(&self, now: Moment) -> impl Iterator<Item = Pitfall> {
        self.lessons.iter().filter(|lesson| lesson.stands()).map(move |lesson| Pitfall {
            identity: lesson.identity,
            project: lesson.project.clone(),
            failing: lesson.failing.written(),
            working: lesson.working.written(),
            failures: lesson.failures,
            sessions: lesson.sessions,
            confidence: confidence(lesson.sessions).faded(lesson.last.map_or(0.0, |last| now.instant.days_since(last))),
        })
    }

    /// The identities of the pitfalls whose command has worked since they stood. Silence is no such sign: an agent
    /// that was told of a pitfall stops making the mistake.
    pub fn overtaken(&self) -> impl Iterator<Item = u64> {
        self.lessons.iter().filter(|lesson| lesson.works_again).map(|lesson| lesson.identity)
    }

    fn worked(&mut self, command: &Command, session: Option<u64>, event: &Event) {
        let (line, project) = (Line::of(command), event.project.as_deref().map(project::root));
        self.lessons.retain_mut(|lesson| {
            if lesson.project.as_deref() != project || !lesson.mistake.is_in(&line) {
                return true;
            }
            if command.is_masked {
                lesson.doubts = lesson.doubts.saturating_add(1);
                return true;
            }
            (lesson.failures, lesson.sessions, lesson.doubts, lesson.works_again) = (0, 0, 0, true);
            lesson.latest_sessions.clear();
            lesson.has_stood
        });
        let mut replaced = Vec::new();
        self.failures.retain_mut(|failure| {
            if failure.session != session {
                return true;
            }
            // Other options often only say more, and a filter hides that the command failed again.
            let found = Mistake::between(&failure.line, &line)
                .filter(|(mistake, _)| !command.is_masked || matches!(mistake, Mistake::Start(_)));
            failure.patience -= 1;
            let waits = found.is_none() && failure.patience > 0 && failure.line != line;
            replaced.extend(found.map(|found| (failure.line.clone(), found)));
            waits
        });
        for (failed, (mistake, remedy)) in replaced {
            let lesson = self.lesson(project, mistake, &remedy, &failed, &line);
            let day = event.trusted_time().map_or(0, |time| LocalDay::number(time.day()));
            let sitting = session.unwrap_or_default() ^ text::hash(day.to_le_bytes());
            if !lesson.latest_sessions.contains(&sitting) {
                lesson.latest_sessions.truncate(REMEMBERED_SESSIONS - 1);
                lesson.latest_sessions.insert(0, sitting);
                lesson.sessions = lesson.sessions.saturating_add(1);
            }
            lesson.failures = lesson.failures.saturating_add(1);
            lesson.last = event.trusted_time().map(|time| time.instant);
            lesson.is_proven |= !command.is_masked;
            if lesson.stands() {
                (lesson.has_stood, lesson.works_again) = (true, false);
            }
        }
    }

    /// The lesson of `mistake` and `remedy`, which becomes the last. Those that never stood give way first.
    fn lesson(
        &mut self,
        project: Option<&str>,
        mistake: Mistake,
        remedy: &[String],
        failed: &Line,
        worked: &Line,
    ) -> &mut Lesson {
        let identity = text::hash(postcard::to_allocvec(&(project, &mistake, remedy)).unwrap_or_default());
        let known =
            self.lessons.iter().position(|lesson| lesson.identity == identity).map(|at| self.lessons.remove(at));
        if self.lessons.len() == MOST_LESSONS {
            self.lessons.remove(self.lessons.iter().position(|lesson| !lesson.has_stood).unwrap_or(0));
        }
        let mut lesson = known.unwrap_or_else(|| Lesson {
            identity,
            project: project.map(String::from),
            mistake,
            failing: failed.clone(),
            working: worked.clone(),
            failures: 0,
            sessions: 0,
            latest_sessions: Vec::new(),
            last: None,
            is_proven: false,
            doubts: 0,
            has_stood: false,
            works_again: false,
        });
        match &lesson.mistake {
            Mistake::Start(start) => {
                lesson.failing.narrow_to(failed);
                lesson.working.narrow_to(worked);
                // Both are cut where they stop agreeing: "`wrap bun run …` fails; use `bun run …`".
                let shared = lesson.working.words.len().saturating_sub(remedy.len());
                let own =
                    lesson.failing.words.iter().position(|word| lesson.working.words.get(remedy.len()) == Some(word));
                if let Some(end) = own
                    .map(|own| start.len().max(own + shared))
                    .filter(|end| !lesson.working.is_whole && *end <= lesson.failing.words.len())
                {
                    lesson.failing.words.truncate(end);
                    lesson.failing.is_whole = false;
                }
            }
            // The options are the point, and they may come after what varies.
            Mistake::Options(..) => (lesson.failing, lesson.working) = (failed.clone(), worked.clone()),
        }
        let last = self.lessons.len();
        self.lessons.push(lesson);
        &mut self.lessons[last]
    }
}

/// `sessions / (sessions + 1)`: the chance that the next try fails too, after so many did and none worked.
fn confidence(sessions: u32) -> Confidence {
    Confidence::new(sessions as f32 / (sessions as f32 + 1.0))
}
