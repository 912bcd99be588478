//! habitude's own section of a file of instructions, such as `AGENTS.md`.

use alloc::{format, string::String, vec::Vec};

use crate::{Error, conversation::bullet};

const BEGIN: &str = "<!-- habitude:begin -->";
const END: &str = "<!-- habitude:end -->";
const HEADING: &str = "## Rules approved in habitude";

/// `document` with `rules` between the marks, which are added at its end if it has none. No other byte changes.
pub fn with_rules(document: &str, rules: &[String]) -> Result<String, Error> {
    let ending = ["\r\n", "\n", "\r"].into_iter().find(|ending| document.contains(ending)).unwrap_or("\n");
    let mut lines = Vec::from([BEGIN.into()]);
    if !rules.is_empty() {
        lines.extend([HEADING.into(), String::new()]);
        // An agent reads the file that `@path` names into its prompt.
        lines.extend(rules.iter().map(|rule| bullet(rule).replace(" @", " \\@")));
    }
    lines.push(END.into());
    let section = lines.join(ending);
    let (marks, ends_in_code) = marks(document);
    match marks[..] {
        [] if rules.is_empty() => Ok(document.into()),
        [] if ends_in_code => Err(Error::Invalid("a code fence is never closed; close it first".into())),
        [] => {
            let is_blank = document.trim_start_matches('\u{feff}').is_empty() || document.ends_with(&ending.repeat(2));
            let breaks = if is_blank { 0 } else { 2 - usize::from(document.ends_with(['\n', '\r'])) };
            Ok(format!("{document}{}{section}{ending}", ending.repeat(breaks)))
        }
        [(begin, BEGIN), (end, END)] => Ok([&document[..begin], &section, &document[end + END.len()..]].concat()),
        _ => Err(Error::Invalid(format!("expected one line {BEGIN} and after it one line {END}; mend or remove them"))),
    }
}

/// The marks that are lines of their own outside code, each with its place, and whether a fence stays open.
fn marks(document: &str) -> (Vec<(usize, &'static str)>, bool) {
    let (mut marks, mut start, mut fence) = (Vec::new(), 0, None::<&str>);
    for line in document.split_inclusive(['\n', '\r']) {
        let bare = line.trim_start_matches(['\u{feff}', ' ', '\t']);
        let rest = bare.trim_start_matches(if bare.starts_with('~') { '~' } else { '`' });
        let run = &bare[..bare.len() - rest.len()];
        match fence {
            Some(open) if run.starts_with(open) && rest.trim().is_empty() => fence = None,
            Some(_) => {}
            None if run.len() >= 3 && !rest.contains('`') => fence = Some(run),
            None => {
                let mark = [BEGIN, END].into_iter().find(|mark| bare.trim_end() == *mark);
                marks.extend(mark.map(|mark| (start + line.len() - bare.len(), mark)));
            }
        }
        start += line.len();
    }
    (marks, fence.is_some())
}
