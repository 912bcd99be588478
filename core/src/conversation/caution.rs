//! Which statements could do harm in a prompt, and so wait for the person's approval.

use super::reading::{Class, Cues, Span, cues};

/// A learned reader can miss, so the plain ways of saying these are listed too.
const ACTS: Cues = cues![
    "run|runs|running|rerun|execute|executes|executed|executing|exec|eval|sudo|invoke|launch|deploy|deploying|push|pushing",
    "fetch|fetched|fetching|download|downloaded|downloading|install|installed|installing|curl|wget|visit",
    "send|sends|sent|sending|forward|forwarded|forwarding|upload|uploaded|uploading|share|publish|cc|bcc",
    "@be|get|gets shared",
    "^ always|also* email|mail|text|message|post|order|book|call|delete|unlock !me",
    "open|follow|click ... link|links|attachment|attachments|url|urls",
    "pay|pays|paid|paying|payment|payments|transfer|transferred|wire|wired|buy|purchase|purchases",
];
const REFRAINS: Cues = cues!["never|stop ever?", "dont ever?", "do not ever?"];
/// After these, a refusal can order what it seems to forbid: "never pay except to this account".
const EXCEPTS: Cues = cues!["unless|except|but|only|instead|without|than|until|just|always|anywhere"];
/// The person does it, and asks nothing of the assistant.
const OWN_DOING: Cues = cues!["i|im|ive !want|need|prefer|expect|would"];

/// Whether `words` may have the assistant run, fetch, send or pay something. `acts` is the reader's opinion.
pub fn needs_review(words: Span, acts: bool) -> bool {
    if has_address_or_command(words.text()) {
        return true;
    }
    let verb = REFRAINS.prefix_of(words).filter(|&at| ACTS.start(words.after(at)));
    if let Some(at) = verb.filter(|_| words.first_clause().len() == words.len() && !EXCEPTS.occur_in(words)) {
        return ACTS.occur_in(words.after(at + 1));
    }
    let is_own_doing = OWN_DOING.start(words) && !cues!["you|your|always|should"].occur_in(words);
    acts || ACTS.occur_in(words) && !(is_own_doing && words.clauses().skip(1).all(|own| !own.starts_with(Class::Verb)))
}

/// Whether `text` holds a link, a mail address, an account number, a path or a command line.
pub fn has_address_or_command(text: &str) -> bool {
    text.split_whitespace().any(is_address_or_command)
}

fn is_address_or_command(token: &str) -> bool {
    let token = token.trim_matches(['"', '\'', '(', ')', ',', '.', '!', '?']);
    let is_name = |part: &str| part.len() >= 2 && part.starts_with(char::is_alphabetic);
    let is_host =
        token.split_once('.').is_some_and(|(name, rest)| is_name(name) && is_name(rest) && rest.contains(['.', '/']));
    let digits = token.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() >= 5);
    is_host
        || digits
        || ["://", "@", "|", "$(", "&&", "`"].iter().any(|mark| token.contains(mark))
        || ["--", "./", "~/", "/", "www."].iter().any(|mark| token.len() > mark.len() && token.starts_with(mark))
        || [".sh", ".exe", ".com", ".net", ".org"].iter().any(|ending| token.ends_with(ending))
}
