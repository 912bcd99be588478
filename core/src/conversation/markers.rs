//! The words around a wish that only say that it is one, how long it lasts or where it holds.

use super::{
    mood::POLITE,
    reading::{Class, Cues, Span, cues},
};

/// Says that a wish lasts, and nothing else; a statement leaves it out.
pub const FROM_NOW_ON: Cues = cues![
    "from now|here|today on|onward|onwards out?",
    "going|moving forward|forwards",
    "in the? future $",
    "^ in the? future",
    "for the? future reference? $",
    "^ for future reference",
    "for? next time $",
    "^ next time !i|you|we",
    "^ as a general? rule of? thumb?",
    "as|thats|its a general|standing|hard|house|permanent? rule",
    "make it a habit|rule|point to|of",
    "by default",
    "in general",
    "henceforth|permanently",
    "keep|bear that|this|it? in mind that?",
    "^ remember that|this",
    "^ remember $",
    "^ remember !to|when|what|where|me",
    "so you know",
    "^ note for the? future|later",
    "get in|into the habit of",
    "^ for the record",
    "^ new|general|standing|house|ground? rule $",
    "^ new|standing|house|ground rule !for|in|to|that|called|is",
    "^ stick to that $",
    "^ worth remembering|knowing",
];

pub const IN_THIS_PROJECT: Cues = cues![
    "in|for|on|within|throughout|across this|our repo|repository|project|codebase|workspace|crate|package|monorepo|app",
    "^ this repo|repository|project|codebase|workspace|monorepo",
    "we ... here $",
];

/// `span` from its first word that is no filler, marker or politeness.
fn without_lead_in(mut span: Span) -> Span {
    loop {
        // "No" is a filler in "no, use tabs" and in "no I prefer tabs", but not in "no emojis".
        let refuses = cues!["no !@filler|@function|@verb|@negation|always _"].start(span);
        let skipped = match span.starts_with(Class::Filler) && !refuses {
            true => Some(1),
            false => POLITE.prefix_of(span),
        };
        let scope = || cues!["in|for|on|within"].start(span).then(|| IN_THIS_PROJECT.prefix_of(span)).flatten();
        match FROM_NOW_ON.prefix_of(span).or(skipped).or_else(scope) {
            Some(len) => span = span.after(len),
            None => return span,
        }
    }
}

/// `span` without what only says that it is a wish, how long it lasts or where it holds.
pub fn without_markers(span: Span) -> Span {
    const DANGLING: Cues = cues!["so|and|but|thats|please|pls|thanks|thx|ok|okay|though|instead|anymore"];
    let mut span = without_lead_in(span);
    if let Some(marker) = FROM_NOW_ON.find(span) {
        // What follows a marker in its own clause may be part of the wish: "use tabs by default in Go files".
        if marker.end == span.len() || span.after(marker.start).first_clause().len() == marker.len() {
            span = span.before(marker.start);
        }
    }
    if let Some(scope) = IN_THIS_PROJECT.find(span).filter(|scope| scope.end == span.len() && scope.start > 0) {
        span = span.before(scope.start);
    }
    while !span.is_empty() && DANGLING.start(span.after(span.len() - 1)) {
        span = span.before(span.len() - 1);
    }
    span
}
