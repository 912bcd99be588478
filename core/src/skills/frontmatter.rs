//! Reads the frontmatter of any SKILL.md, whoever wrote it.

use alloc::{format, string::String, vec::Vec};

use saphyr_parser::{Event, Parser};

use crate::{DaySet, MinuteOfDay, Start, start, text, timetable::Timetable};

const MOST_BYTES: usize = 32 * 1024;
const MOST_DEPTH: usize = 8;
const MOST_FIELDS: usize = 256;

/// The scalars of a frontmatter, each under its path of keys, such as `metadata.openkoi.category`.
/// The items of a list share a path.
#[derive(Debug, Default)]
pub(crate) struct Frontmatter {
    fields: Vec<(String, String)>,
}

/// A collection that is being read.
enum Open {
    /// With the key whose value comes next.
    Mapping(Option<String>),
    List,
}

/// The YAML between a document's `---` lines, and the body after them.
pub(super) fn split(document: &str) -> Option<(&str, &str)> {
    let (first, rest) = document.trim_start_matches('\u{feff}').trim_start().split_once('\n')?;
    let is_rule = |line: &str| line.trim_end() == "---";
    let mut end = 0;
    for line in rest.split_inclusive('\n').take_while(|_| is_rule(first)) {
        if is_rule(line) {
            return Some((&rest[..end], &rest[end + line.len()..]));
        }
        end += line.len();
    }
    None
}

impl Frontmatter {
    /// The error says what is wrong, in words for the document's author.
    pub fn read(document: &str) -> Result<Self, String> {
        if document.contains('\0') {
            return Err("it is not UTF-8 text".into());
        }
        let (yaml, _) = split(document).ok_or("it has no frontmatter between two `---` lines")?;
        if yaml.len() > MOST_BYTES {
            return Err(format!("its frontmatter is over {MOST_BYTES} bytes"));
        }
        let (mut fields, mut open) = (Vec::new(), Vec::new());
        for event in Parser::new_from_str(yaml) {
            let (event, _) = event.map_err(|error| {
                format!("line {} is not valid YAML: {}", error.marker().line() + 1, text::excerpt(error.info(), 120))
            })?;
            match event {
                Event::MappingStart(..) => open.push(Open::Mapping(None)),
                Event::SequenceStart(..) => open.push(Open::List),
                Event::MappingEnd | Event::SequenceEnd => {
                    open.pop();
                    end_node(&mut open, "");
                }
                // An alias is not followed, so a small file can't unfold into a huge one.
                Event::Alias(_) => end_node(&mut open, ""),
                Event::Scalar(value, ..) => {
                    if fields.len() < MOST_FIELDS {
                        fields.extend(path(&open).map(|path| (path, value.trim().into())));
                    }
                    end_node(&mut open, &value);
                }
                _ => {}
            }
            if open.len() > MOST_DEPTH {
                return Err(format!("its frontmatter is nested over {MOST_DEPTH} levels deep"));
            }
        }
        Ok(Self { fields })
    }

    pub fn get(&self, path: &str) -> Option<&str> {
        self.all(path).next()
    }

    /// Whether anything is nested under `path`.
    pub fn has(&self, path: &str) -> bool {
        self.fields.iter().any(|(key, _)| key.strip_prefix(path).is_some_and(|rest| rest.starts_with('.')))
    }

    fn all(&self, path: &str) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |(key, value)| key == path && !value.is_empty()).map(|(_, value)| &**value)
    }

    /// One of habitude's own flat keys.
    pub fn own(&self, key: &str) -> Option<&str> {
        self.get(&format!("metadata.habitude-{key}"))
    }

    pub fn category(&self) -> Option<&str> {
        self.own("category").or_else(|| self.get("metadata.openkoi.category")).or_else(|| self.get("metadata.category"))
    }

    /// The times that the document suggests: habitude's words or cron lines, or else OpenKoi's trigger.
    pub fn times(&self) -> Result<Timetable, String> {
        match (self.own("when"), self.own("schedule")) {
            (Some(_), Some(_)) => Err("it has both `habitude-when` and `habitude-schedule`".into()),
            (Some(words), _) => match words.parse() {
                Ok(when) => Ok(Timetable { starts: Vec::new(), when: Some(when) }),
                Err(error) => Err(format!("its `habitude-when`: {error}")),
            },
            (_, Some(cron)) => start::from_cron(cron)
                .map(Timetable::from)
                .ok_or_else(|| "its `habitude-schedule` is not of the form \"0 9 * * 1-5\"".into()),
            _ => Ok(Vec::from_iter(self.trigger()).into()),
        }
    }

    fn trigger(&self) -> Option<Start> {
        let field = |key| format!("metadata.openkoi.trigger.schedule.{key}");
        let minute = self.get(&field("minute")).map_or(Some(0), |minute| minute.parse().ok())?;
        let at = MinuteOfDay::new(self.get(&field("hour"))?.parse().ok()?, minute)?;
        let days: DaySet =
            self.all(&field("days")).map(|day| start::cron_weekday(day.parse().ok()?)).collect::<Option<_>>()?;
        Some(Start { days: if days.is_empty() { DaySet::DAILY } else { days }, at })
    }
}

/// Where the next node belongs; `None` if it is a key, or a part of one.
fn path(open: &[Open]) -> Option<String> {
    let keys = open.iter().filter_map(|collection| match collection {
        Open::Mapping(key) => Some(key.as_deref()),
        Open::List => None,
    });
    keys.collect::<Option<Vec<_>>>().map(|keys| keys.join("."))
}

/// A mapping takes a key and a value in turn.
fn end_node(open: &mut [Open], text: &str) {
    if let Some(Open::Mapping(key)) = open.last_mut() {
        *key = key.is_none().then(|| text::prefix(text, 64).into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NESTED: &str = "---
name: tidy-inbox
description: >
  Files yesterday's mail,
  and says what is urgent.
metadata:
  openclaw: {\"requires\": {\"bins\": [mutt, jq]}}
  openkoi:
    category: 'mail'
    trigger:
      schedule: { hour: 9, days: [1, 2, 3, 4, 5] }
---
Body
";

    #[test]
    fn block_scalars_and_nesting_are_read_however_the_file_was_saved() {
        for document in [NESTED.into(), format!("\u{feff}{}", NESTED.replace('\n', "\r\n"))] {
            let read = Frontmatter::read(&document).unwrap();
            assert_eq!(read.get("description"), Some("Files yesterday's mail, and says what is urgent."));
            assert_eq!(read.category(), Some("mail"));
            assert_eq!(read.times().unwrap().in_words(), "weekdays at 09:00");
        }
    }

    #[test]
    fn what_cannot_be_read_is_explained() {
        let problem = |document: &str| Frontmatter::read(document).unwrap_err();
        assert!(problem("---\nname: a\ndescription: a: b\n---\n").starts_with("line 3 "));
        assert!(problem("# Only a body").contains("no frontmatter"));
        assert!(problem("---\nname: a\n").contains("no frontmatter"));
        assert!(problem(&format!("---\n{}x\n---\n", "- ".repeat(5000))).contains("nested"));
    }

    #[test]
    fn no_mutation_of_a_document_panics() {
        const PIECES: [&str; 24] = [
            "\n", "\r", "\t", " ", ": ", "- ", "? ", "[", "]", "{", "}", "\"", "'", "\\", "|9", ">-", "&a ", "*a",
            "!!", "%", "#", "...", "é", "\u{2028}",
        ];
        let mut random = fastrand::Rng::with_seed(6);
        let mut readable = 0;
        for _ in 0..5000 {
            let mut document = String::from(NESTED);
            for _ in 0..random.usize(1..6) {
                let at = document.floor_char_boundary(random.usize(..document.len()));
                let end = document.floor_char_boundary(at + random.usize(..4));
                document.replace_range(at..end, PIECES[random.usize(..PIECES.len())]);
            }
            readable += usize::from(Frontmatter::read(&document).is_ok_and(|read| read.times().is_ok()));
        }
        assert!((500..4500).contains(&readable), "{readable}");
    }
}
