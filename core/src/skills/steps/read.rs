//! Reads the steps of a document, as habitude or its user wrote them.

use alloc::{format, string::String, vec::Vec};

use super::{
    ACT_LEAD, CATEGORY_LEAD, EXAMPLE_LEAD, HEADING, REQUEST_LEAD, SCRIPTS, SHELLS, SkillStep, VARIES, WORDING_CHARS,
};
use crate::{
    EventKind, Start, action,
    habit::Step,
    json::{self, Token},
    skills::{document, inert},
    text,
};

// How the first release wrote a request, a command and a call.
const OLD_REQUEST_LEAD: &str = "Do what the user means by ";
const OLD_COMMAND_LEAD: &str = "Run ";
const OLD_CALL_LEAD: &str = "The call that did it last time: ";

/// A command in a document's steps.
pub(crate) enum Stated {
    Line(String),
    /// The name of a file in the skill's `scripts` folder.
    Script(String),
}

enum Part<'d> {
    Heading(&'d str),
    /// The first line of a list's item, without its mark.
    Item(&'d str),
    Text(&'d str),
    Code {
        language: &'d str,
        text: String,
    },
}

/// The parts of `lines`, each with its place among them.
fn parts<'d>(lines: &[&'d str]) -> Vec<(usize, Part<'d>)> {
    let (mut lines, mut parts) = (lines.iter().copied().enumerate(), Vec::new());
    while let Some((at, line)) = lines.next() {
        let text = line.trim_start();
        let (indent, text) = (&line[..line.len() - text.len()], text.trim_end());
        let fence = ["```", "~~~"].into_iter().find(|fence| text.starts_with(fence));
        let item = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['.', ')']);
        let item = item.filter(|_| text.starts_with(|c: char| c.is_ascii_digit())).or(text.strip_prefix(['-', '*']));
        parts.push((
            at,
            match (fence, item.and_then(|item| item.strip_prefix([' ', '\t'])).filter(|_| indent.len() < 2)) {
                (Some(fence), _) => {
                    let block = lines.by_ref().map(|(_, line)| line).take_while(|line| !line.trim().starts_with(fence));
                    let block: Vec<&str> = block.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
                    Part::Code { language: text.trim_start_matches(['`', '~']).trim(), text: block.join("\n") }
                }
                (_, Some(item)) => Part::Item(item.trim_start()),
                _ if text.starts_with("###") => Part::Heading(text),
                _ => Part::Text(text),
            },
        ));
    }
    parts
}

/// The parts of the steps of `document`, each with its line's number.
fn section(document: &str) -> Vec<(usize, Part<'_>)> {
    let lines: Vec<&str> = document.lines().collect();
    let section = document::section(&lines, HEADING).unwrap_or_default();
    parts(&lines[section.clone()]).into_iter().map(|(at, part)| (section.start + at + 1, part)).collect()
}

fn is_call(language: &str, text: &str) -> bool {
    language.eq_ignore_ascii_case("json") || language.is_empty() && text.trim_start().starts_with("{\"")
}

fn command(part: &Part<'_>) -> Option<Stated> {
    match part {
        Part::Code { language, text } => {
            let is_shell = SHELLS.iter().chain(&["shell", ""]).any(|shell| shell.eq_ignore_ascii_case(language));
            (is_shell && !text.is_empty() && !is_call(language, text)).then(|| Stated::Line(text.clone()))
        }
        Part::Item(line) | Part::Text(line) => {
            let name = code_spans(line).find_map(|code| code.strip_prefix(SCRIPTS));
            name.filter(|name| name.ends_with(".sh")).map(|name| Stated::Script(name.into()))
        }
        Part::Heading(_) => None,
    }
}

fn code_spans(line: &str) -> impl Iterator<Item = &str> {
    line.split('`').skip(1).step_by(2)
}

/// The shell blocks and the scripts in the steps of `document`, in order.
pub(crate) fn stated(document: &str) -> Vec<Stated> {
    section(document).iter().filter_map(|(_, part)| command(part)).collect()
}

/// The shell blocks anywhere in `document`.
pub(crate) fn shell_blocks(document: &str) -> Vec<String> {
    let block = |(_, part): &(usize, Part<'_>)| match command(part)? {
        Stated::Line(line) => Some(line),
        Stated::Script(_) => None,
    };
    parts(&document.lines().collect::<Vec<_>>()).iter().filter_map(block).collect()
}

/// The names of the scripts that the steps of `document` run.
pub(crate) fn script_names(document: &str) -> impl Iterator<Item = String> + use<> {
    stated(document).into_iter().filter_map(|stated| match stated {
        Stated::Script(name) => Some(name),
        Stated::Line(_) => None,
    })
}

/// The times that a line such as `### Weekdays at 07:00` names.
pub(crate) fn heading_starts(line: &str) -> Option<Vec<Start>> {
    Start::from_words(line.trim().strip_prefix("###")?.trim_matches(['#', ' ', ':']))
}

/// What the steps of a document are read with.
pub(crate) struct Source<'s> {
    pub document: &'s str,
    /// The commands that are [`stated`], with each script's text.
    pub commands: &'s [String],
    /// The steps that it was learned from, which have whole what the document shows on one line.
    pub learned: &'s [Step],
}

/// The steps of a document, or why they can't be told for sure.
pub(crate) fn read(source: &Source<'_>) -> Result<Vec<SkillStep>, String> {
    let mut reader = Reader { learned: source.learned, steps: Vec::new(), starts: Vec::new(), is_open: false };
    let mut commands = source.commands.iter();
    for (number, part) in section(source.document) {
        let command = command(&part).and_then(|_| commands.next());
        reader.take(&part, command).map_err(|problem| format!("line {number} of its document: {problem}"))?;
    }
    Ok(reader.steps)
}

struct Reader<'s> {
    learned: &'s [Step],
    steps: Vec<SkillStep>,
    /// The times of the latest heading.
    starts: Vec<Start>,
    /// Whether what follows belongs to the latest step.
    is_open: bool,
}

impl Reader<'_> {
    fn take(&mut self, part: &Part<'_>, command: Option<&String>) -> Result<(), String> {
        match (part, command) {
            (Part::Heading(heading), _) => {
                let has_time = heading.split(':').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
                let starts = heading_starts(heading);
                if has_time && starts.is_none() {
                    return Err("write a heading's times as in \"Weekdays at 07:00; weekends at 09:00\"".into());
                }
                self.starts = starts.unwrap_or(core::mem::take(&mut self.starts));
                self.is_open = false;
            }
            (_, Some(line)) => {
                // An item that only leads up to its command is no step of its own.
                let leads_up = !matches!(part, Part::Item(_))
                    && self
                        .open_step()
                        .is_some_and(|step| step.kind != Some(EventKind::Command) && step.action.is_none());
                self.steps.pop_if(|_| leads_up);
                self.push(SkillStep {
                    varies: has_placeholder(line),
                    ..SkillStep::new(Some(EventKind::Command), line.clone())
                });
            }
            (Part::Code { language, text }, _) if is_call(language, text) => self.add_call(text)?,
            (Part::Code { language, .. }, _) if !self.learned.is_empty() => {
                return Err(format!("a step's code must be json or sh, not \"{}\"", text::excerpt(language, 20)));
            }
            (Part::Code { .. }, _) => {}
            (Part::Item(line), _) => {
                let step = self.item(line)?;
                self.push(step);
                self.add_inline_call(line)?;
            }
            (Part::Text(line), _) => self.add_inline_call(line)?,
        }
        Ok(())
    }

    fn push(&mut self, step: SkillStep) {
        self.steps.push(SkillStep { starts: self.starts.clone(), ..step });
        self.is_open = true;
    }

    fn open_step(&mut self) -> Option<&mut SkillStep> {
        self.steps.last_mut().filter(|_| self.is_open)
    }

    fn item(&self, line: &str) -> Result<SkillStep, String> {
        let quoted = |lead: &str| Some(inert::read(line.strip_prefix(lead)?.strip_prefix('"')?.rsplit_once('"')?.0));
        let known = self.learned.iter().flat_map(|step| &step.wordings);
        let typed = line.strip_prefix(OLD_COMMAND_LEAD).and_then(|rest| {
            let rest = rest.rsplit_once(" with the arguments at hand, as in ").map_or(rest, |(_, line)| line);
            old_code(rest.strip_suffix('.').unwrap_or(rest))
        });
        if let Some(typed) =
            typed.filter(|typed| !self.learned.is_empty() || line.contains('`') && !typed.starts_with('{'))
        {
            let whole = known.clone().find(|wording| text::one_line(wording) == typed);
            let was_flattened = self.learned.iter().any(|step| step.wording().trim().contains('\n'));
            if whole.is_none() && was_flattened {
                return Err("this command had several lines, which were run together; write it in an sh block".into());
            }
            return Ok(SkillStep::new(Some(EventKind::Command), whole.cloned().unwrap_or(typed)));
        }
        let request = quoted(REQUEST_LEAD).or_else(|| quoted(OLD_REQUEST_LEAD));
        let (kind, shown) = match (request, quoted(ACT_LEAD), quoted(CATEGORY_LEAD)) {
            (Some(request), ..) => (Some(EventKind::Task), request),
            (_, Some(act), _) => (Some(EventKind::Integration), act),
            (.., Some(category)) if line.ends_with("work that is at hand.") => (None, category),
            _ => (Some(EventKind::Task), line.trim_end_matches(':').into()),
        };
        let whole = known.clone().find(|wording| text::excerpt(wording, WORDING_CHARS) == shown);
        Ok(SkillStep { varies: line.ends_with(VARIES), ..SkillStep::new(kind, whole.cloned().unwrap_or(shown)) })
    }

    fn add_inline_call(&mut self, line: &str) -> Result<(), String> {
        if let Some(example) = line.strip_prefix(EXAMPLE_LEAD) {
            self.open_step().into_iter().for_each(|step| step.example = old_code(example));
            return Ok(());
        }
        let call = match line.strip_prefix(OLD_CALL_LEAD) {
            Some(rest) => Some(old_code(rest).unwrap_or_else(|| rest.into())),
            None => code_spans(line).find(|code| code.starts_with("{\"")).map(String::from),
        };
        call.filter(|_| self.is_open).map_or(Ok(()), |call| self.add_call(&call))
    }

    fn add_call(&mut self, call: &str) -> Result<(), String> {
        let is_sound = |(_, token): (_, Token<'_>)| match token {
            Token::Number(number) => {
                let digits = number.trim_start_matches('-');
                let is_padded = digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit());
                number.parse::<f64>().is_ok_and(f64::is_finite)
                    && !is_padded
                    && !digits.ends_with('.')
                    && !digits.starts_with('.')
            }
            Token::String { escaped, .. } => {
                let mut escapes = escaped.split("\\\\").flat_map(|part| part.split('\\').skip(1));
                !escaped.contains(|c| c < ' ') && escapes.all(|rest| rest.starts_with(|c| "\"/bfnrtu".contains(c)))
            }
            _ => true,
        };
        if !action::is_json(call) || !json::tokens(call).all(is_sound) {
            return Err("the call is not valid JSON".into());
        }
        let call = Some(call.trim().into());
        match self.open_step() {
            Some(step) if step.action.is_none() => (step.action, step.varies) = (call, false),
            open => {
                let wording = open.map_or_else(String::new, |step| step.wording.clone());
                self.push(SkillStep { action: call, ..SkillStep::new(Some(EventKind::Integration), wording) });
            }
        }
        Ok(())
    }
}

/// The text of a code span, or of the quotation that stands where a span would not be safe.
fn old_code(written: &str) -> Option<String> {
    let span = written.strip_prefix('`').and_then(|code| code.strip_suffix('`')).filter(|code| !code.contains('`'));
    span.map(String::from).or_else(|| Some(inert::read(written.strip_prefix('"')?.strip_suffix('"')?)))
}

fn has_placeholder(line: &str) -> bool {
    let names = line.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
    names.into_iter().any(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'))
}
