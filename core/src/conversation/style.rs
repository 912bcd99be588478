//! Common wishes that come in many wordings and exclude each other, such as "be brief" and "give more detail".

use alloc::{format, string::String};
use core::ops::Range;

use super::{
    reading::{Class, Cues, Span, cues},
    signature::{Signature, Stems},
};

/// A matter on which a person wants one thing at a time.
struct Axis {
    name: &'static str,
    /// Words that name the matter and add nothing to a choice, like "time" in "24-hour time".
    about: Cues,
    choices: &'static [Choice],
}

/// One choice on an axis. Refusing one of two is choosing the other.
struct Choice {
    /// What is preferred.
    name: &'static str,
    cues: Cues,
}

macro_rules! axis {
    ($name:literal, $about:literal, $($choice:literal = [$($cue:literal),+]),+ $(,)?) => {
        Axis {
            name: $name,
            about: cues![$about],
            choices: &[$(Choice { name: $choice, cues: cues![$($cue),+] }),+],
        }
    };
}

#[rustfmt::skip]
const AXES: &[Axis] = &[
    axis!("length", "length|words|sweet|possible|straight|simple|getting|less|bit|point",
        "concise responses" = [
            "concise|concisely|brief|briefly|briefer|brevity|short|shorter|terse|terser|succinct|succinctly",
            "to the point", "fewer words"],
        "detailed responses" = [
            "detail|details|detailed|verbose|wordy|thorough|thoroughly|elaborate|lengthy|longer|rambling|ramble|waffle|chatter|chatty|fluff",
            "long winded?", "in? depth"]),
    axis!("clock", "time|times|clock",
        "24-hour time" = ["24|twentyfour hour|hr|h", "twenty four hour", "24h|24hr", "military time"],
        "12-hour time" = ["12|twelve hour|hr|h", "12h|12hr|am/pm", "am and? pm"]),
    axis!("temperature", "temperature|temperatures|degrees|temps",
        "Celsius" = ["celsius|centigrade"], "Fahrenheit" = ["fahrenheit"]),
    axis!("units", "system|measurements|measures|distance|distances",
        "metric units" = ["metric|kilometers|kilometres|km"], "imperial units" = ["imperial|miles"]),
    axis!("pace", "speech|voice|slow|down",
        "slower speech" = ["speak|talk more|a|bit|little* slower|slowly"], "faster speech" = ["speak|talk more|a|bit|little* faster|quickly"]),
    axis!("tone", "tone|language|less",
        "a formal tone" = ["formal|formally|professional"], "a casual tone" = ["casual|casually|informal|informally"]),
    axis!("layout", "form|list|lists",
        "bullet points" = ["bullet|bulleted points|point|list|lists", "bullets"], "prose" = ["prose|paragraphs"]),
    axis!("level", "language|terms|english|words|less",
        "plain language" = ["plain|simple|simpler language|english|terms|words", "explain things simply"],
        "technical language" = ["technical|jargon"]),
    axis!("emojis", "many|fewer|less", "emojis" = ["emoji|emojis|emoticons|smileys"]),
    axis!("sources", "cite|citing|list|link|links", "cited sources" = ["sources|citations"]),
    axis!("examples", "code", "code examples" = ["code example|examples|samples|snippets"]),
    axis!("steps", "instructions|guide|guides|explain", "step-by-step instructions" = ["step by step", "numbered steps"]),
    axis!("spelling", "english|spelling|spellings",
        "British spelling" = ["british|uk english|spelling|spellings"],
        "American spelling" = ["american|us english|spelling|spellings"]),
    axis!("language", "language",
        "responses in English" = ["in english"], "responses in Spanish" = ["in spanish"],
        "responses in French" = ["in french"], "responses in German" = ["in german"],
        "responses in Italian" = ["in italian"], "responses in Portuguese" = ["in portuguese"],
        "responses in Dutch" = ["in dutch"], "responses in Chinese" = ["in chinese|mandarin"],
        "responses in Japanese" = ["in japanese"]),
    axis!("theme", "theme|themes", "dark mode" = ["dark mode|theme|themes"], "light mode" = ["light mode|theme|themes"]),
    axis!("indentation", "indent|indents|indentation|indenting",
        "tabs for indentation" = ["tabs"], "spaces for indentation" = ["spaces"]),
    axis!("quotes", "strings", "single quotes" = ["single quotes"], "double quotes" = ["double quotes"]),
    axis!("case", "names|naming",
        "snake_case" = ["snake_case", "snake case"], "camelCase" = ["camelcase", "camel case"],
        "kebab-case" = ["kebab case"], "PascalCase" = ["pascalcase", "pascal case"]),
    axis!("javascript packages", "package|packages|manager|install|installs|dependencies",
        "pnpm" = ["pnpm"], "npm" = ["npm"], "yarn" = ["yarn"], "bun" = ["bun"]),
    axis!("python packages", "package|packages|manager|install|installs|dependencies|python",
        "uv" = ["uv"], "pip" = ["pip"], "conda" = ["conda"], "pipenv" = ["pipenv"]),
    axis!("music service", "music|play|songs|player|service",
        "Spotify for music" = ["spotify"], "Apple Music" = ["apple music"], "YouTube Music" = ["youtube music"]),
];

/// Turns the choice that follows it round.
const REVERSES: Cues = cues!["less|fewer|too|overly|no|not|without|cut|drop|lose|spare"];

/// A choice that some words make.
pub struct Style {
    /// What is chosen, or what is refused.
    name: &'static str,
    is_refusal: bool,
    pub signature: Signature,
    /// Whether the words say nothing else, so that the name can stand for them.
    pub is_bare: bool,
}

impl Style {
    /// The first choice that `span` makes; `refused` says that it follows "don't" or the like.
    pub fn of(span: Span, refused: bool) -> Option<Self> {
        let (axis, index, found) = AXES.iter().find_map(|axis| {
            let found =
                axis.choices.iter().enumerate().filter_map(|(index, choice)| Some((index, choice.cues.find(span)?)));
            found.min_by_key(|(_, range)| range.start).map(|(index, range)| (axis, index, range))
        })?;
        let reversal = REVERSES.find(span.before(found.start));
        let (named, turned_down) = (&axis.choices[index], refused != reversal.is_some());
        let (chosen, negated) = match (turned_down, axis.choices.len()) {
            (true, 2) => (axis.choices[1 - index].name, false),
            _ => (named.name, turned_down),
        };
        // "Stop rambling" asks for brevity; any other refusal is kept as one.
        let is_refusal = negated || turned_down && refused && axis.name != "length";
        let name = if is_refusal { named.name } else { chosen };
        let rest = axis.qualifiers(named, span, &[found, reversal.unwrap_or_default()]);
        let signature = Signature {
            topic: Stems::named(axis.name).with(&rest),
            choice: Stems::named(chosen),
            negated,
            ..Signature::default()
        };
        Some(Self { name, is_refusal, signature, is_bare: rest.is_empty() })
    }

    pub fn statement(&self) -> String {
        format!("{} {}", if self.is_refusal { "Does not want" } else { "Prefers" }, self.name)
    }
}

impl Axis {
    /// What else `span` says, like "commit" in "keep commit messages short".
    fn qualifiers(&self, choice: &Choice, span: Span, spent: &[Range<usize>]) -> Stems {
        let adds = |index: usize| {
            let word = &span.words[index];
            word.is_content()
                && !word.is(Class::Light)
                && !word.is(Class::Degree)
                && !spent.iter().any(|range| range.contains(&index))
                && !self.about.start(span.slice(index..index + 1))
                && !choice.cues.start(span.slice(index..index + 1))
        };
        (0..span.len()).filter(|&index| adds(index)).map(|index| span.stem(&span.words[index])).collect()
    }
}
