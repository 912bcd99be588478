//! Finding a person's words in a text as that person would, however either was typed or escaped.

use alloc::{borrow::Cow, string::String, vec::Vec};

use unicode_normalization::UnicodeNormalization;

use crate::json;

/// Words to look for.
#[derive(Clone, Debug)]
pub(crate) struct Wanted {
    /// Its parts between wildcards, in plain form.
    parts: Vec<String>,
    /// The same with `~` for a home folder, if they name one.
    from_home: Option<Vec<String>>,
}

impl Wanted {
    /// These very words.
    pub fn exactly(words: &str) -> Self {
        Self::of([words].into_iter())
    }

    /// Words in which `*` stands for anything.
    pub fn with_wildcards(rule: &str) -> Self {
        Self::of(rule.split('*'))
    }

    fn of<'a>(parts: impl Iterator<Item = &'a str>) -> Self {
        let parts: Vec<String> = parts.map(plain).collect();
        let from_home: Vec<String> = parts.iter().map(|part| with_tilde(part).into_owned()).collect();
        // A bare `~/` would match every user's files.
        let says_more = from_home != parts && from_home.iter().any(|part| part.trim_matches(['~', '/']).len() > 1);
        Self { from_home: says_more.then_some(from_home), parts }
    }

    /// Whether it would match anything at all, like an empty text.
    pub fn is_blank(&self) -> bool {
        matches!(&self.parts[..], [only] if only.trim().is_empty())
    }

    /// Whether `text` holds the words, as it stands or with up to two layers of escapes read.
    pub fn is_in(&self, text: &str) -> bool {
        let unescaped = |text: &Cow<str>| text.contains('\\').then(|| Cow::Owned(json::unescape(text).collect()));
        core::iter::successors(Some(Cow::Borrowed(text)), unescaped).take(3).any(|text| {
            let text = plain(&text);
            holds(&text, &self.parts)
                || self.from_home.as_ref().is_some_and(|parts| holds(&text, parts))
                || (self.parts.iter().any(|part| part.contains("~/")) && holds(&with_tilde(&text), &self.parts))
        })
    }
}

fn holds(text: &str, parts: &[String]) -> bool {
    parts.iter().try_fold(text, |rest, part| Some(rest.split_once(part.as_str())?.1)).is_some()
}

/// `text` in Unicode's form KC and lower case, with plain quotes and dashes, single spaces and nothing invisible.
fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut push = |c: char| match c {
        '‘' | '’' | '‚' | '‛' | 'ʼ' | '′' => plain.push('\''),
        '“' | '”' | '„' | '‟' | '«' | '»' => plain.push('"'),
        '‐'..='―' | '−' => plain.push('-'),
        '\u{ad}'
        | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{fe0f}'
        | '\u{feff}' => {}
        // Letters that don't survive a change of case.
        'ß' => plain.push_str("ss"),
        'ς' => plain.push('σ'),
        'ı' => plain.push('i'),
        '\u{307}' if plain.ends_with('i') => {}
        _ if c.is_whitespace() && plain.ends_with(' ') => {}
        _ if c.is_whitespace() => plain.push(' '),
        _ => plain.push(c),
    };
    if text.is_ascii() {
        text.chars().map(|c| c.to_ascii_lowercase()).for_each(&mut push);
    } else {
        text.nfkc().flat_map(char::to_lowercase).for_each(&mut push);
    }
    plain
}

/// Plain `text` with `~/` for each way of naming a home folder.
fn with_tilde(text: &str) -> Cow<'_, str> {
    let home_length = |rest: &str| {
        let of_user = ["/home/", "/users/"].iter().find_map(|homes| {
            let name = rest.strip_prefix(homes)?;
            Some(homes.len() + name.find(['/', ' ']).filter(|end| name[*end..].starts_with('/'))? + 1)
        });
        of_user.or_else(|| {
            ["/root/", "$home/", "${home}/"].iter().find(|home| rest.starts_with(**home)).map(|home| home.len())
        })
    };
    let (mut short, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(['/', '$']) {
        let starts_path = at >= copied && !text[..at].ends_with(char::is_alphanumeric);
        if let Some(length) = home_length(&text[at..]).filter(|_| starts_path) {
            short.extend([&text[copied..at], "~/"]);
            copied = at + length;
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(short + &text[copied..]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_however_they_were_written() {
        for (words, text) in [
            ("Café", "the CAFE\u{301} on the corner"),
            ("o'brien", "call O’Brien"),
            ("dr. weiß", "DR.\u{a0}\n WEISS"),
            ("clinic", "ｃｌｉ\u{200b}nic"),
            ("İzmir", "izmir"),
            ("say \"müller\"", r#"{"body": "{\"text\": \"say \\\"M\\u00fcller\\\"\"}"}"#),
            ("tax returns", r"cd tax\ returns"),
            ("~/diary", "vi /home/jo/diary/today"),
            ("~/diary", "vi $HOME/diary"),
            ("/Users/jo/diary", "vi ~/diary"),
        ] {
            assert!(Wanted::exactly(words).is_in(text), "{words} in {text}");
        }
        for (words, text) in
            [("cafe", "café"), ("/home/jo/diary", "/home/al/diary"), ("/home/jo/", "ls ~/"), ("a*c", "abc")]
        {
            assert!(!Wanted::exactly(words).is_in(text), "{words} in {text}");
        }
    }

    #[test]
    fn a_star_stands_for_anything_and_an_empty_rule_for_nothing() {
        assert!(Wanted::with_wildcards("ssh *clinic").is_in("ssh admin@clinic.example"));
        assert!(!Wanted::with_wildcards("ssh *clinic").is_in("clinic ssh"));
        assert!(Wanted::with_wildcards(" \u{200b}").is_blank());
    }
}
