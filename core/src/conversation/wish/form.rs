//! The ways in which a wish is put.

use crate::conversation::{
    reading::{Class, Cues, Span, cues},
    style::Style,
};

pub const NAMES_A_RULE: Cues = cues![
    "our|my|team|house|the|teams team|code|coding|naming|house? convention|conventions|rule|policy|standard|style|preference|practice is|are|here",
    "my|our preferred|favorite|favourite|default|usual _ ... is|are",
    "my|our go to",
    "my|our standard|regular|normal _ is",
    "helps me when|if",
    "its|is easier|better|best|nicer ... when|if you",
    "were a|an ... household|family|shop|team $",
    "works|work best|better for me|us",
    "suits|suit me better|best",
    "is|are my|our thing",
    "i find ... easier|better|clearer|annoying|distracting|harder|helpful|useful",
    "im ... a|an ... person|guy|girl|fan $",
    "i learn|work|think|focus|read|sleep best|better",
    "is|are plenty|enough for me",
    "arent|isnt|not|never allowed",
    "off limits",
    "annoy|annoys|bother|bothers|irritate|irritates me",
    "drives|drive me ... mad|nuts|crazy",
    "is|are my|our preferred|favorite|favourite|default|preference|convention|standard",
];

const PREFERS: Cues = cues![
    "i|we|id|wed would|do|always|@degree* prefer it? if|when?",
    "i|we|id|wed would|@degree* rather have?",
    "^ prefer",
    "i|we tend to prefer|like|favor|favour",
    "i|we @degree* favor|favour",
    "i|we lean toward|towards",
    "im @degree* partial to",
    "im @degree* more comfortable|familiar with|in",
    "my preference is for|to?",
];

const LIKES: Cues = cues![
    "i|we do|always|both|@degree* like|love|enjoy|adore",
    "my _ and i both|@degree* like|love|enjoy|prefer",
    "im|am @degree* a big|huge? fan|believer of|in",
    "im @degree* into",
    "i swear by",
];

const DISLIKES: Cues = cues![
    "i|we @degree* hate|dislike|detest|loathe|despise",
    "i|we @degree* dont|never @degree* like|liked|enjoy",
    "i|we @degree* do not @degree* like|enjoy",
    "i|we @degree* cant|cannot stand|bear",
    "i|we dont care for",
    "i|we no longer like|enjoy",
    "im @degree* not a big|huge? fan of",
    "not a big|huge? fan of",
    "im @degree* not into|keen on?",
];

const WANTS: Cues = cues![
    "i|we|id|wed would|always|only|@degree* want|like|need|expect",
    "itd|would|it would? be @praise if",
    "it|itd would|really* help|helps if",
    "i|id would|really* appreciate it if",
    "i wish",
    "i|we @degree* dont|never ever|really? want|need",
    "i|we do not ever? want|need",
];

const NAMES: Cues = cues![
    "you? can? call me !a|an|the|at|on|in|back|when|if|later|up|after|before|@value",
    "address|refer to? me as",
    "i go by the? name?",
    "i prefer|like|want to be called",
    "my name is",
    "my names|name ... i go by",
];

const TRAITS: Cues = cues![
    "im|were|am not? a|@degree* vegetarian|vegan|pescatarian|allergic|diabetic|coeliac|celiac|kosher|halal|teetotal|colorblind|colourblind|dyslexic",
    "im|were|am lactose|gluten|dairy|color|colour|left|hard intolerant|free|blind|handed|of",
    "i am a|@degree* vegetarian|vegan|pescatarian|allergic|diabetic|lactose|gluten|colorblind|colourblind",
    "i|we dont|never|cant|only eat|drink|listen|watch|buy|fly !@pointer",
    "i|we usually|normally|generally|mostly|typically|work ... so @verb|dont|please|no|@plural",
    "im not? a|an|new ... so @verb|dont|please|no",
    "i only ever? understand|speak|read|care|think",
    "i only ever _",
    "we keep kosher|halal",
    "i|we do not eat|drink",
    "i have a|an ... allergy|intolerance",
    "my pronouns are",
];

const RULES: Cues = cues![
    "we|i always|never|only @verb|have|do",
    "i always? mean _",
    "we|i always|never|only|usually|dont* use|write|follow|indent|deploy|commit|squash|rebase|keep|name|put|run|take|test",
    "this repo|repository|project|codebase|workspace|monorepo|team uses|follows|requires|prefers",
    "!@pointer|you|i|@wh ... should|must always|never|all",
    "all|every|any|each ... should|must|need|needs|go|goes|get|gets|has|have",
    "@plural should|must|go|always|belong|live",
    "_ @plural should|must|always",
];

const ORDERS: Cues = cues![
    "always|never|only? @verb !is|are|was|were|@be",
    "always|never !mind|gonna|@praise|@be|@determiner|been|heard|seen|thought|had _",
    "dont !know|think|understand|worry|care|see|remember|forget|mind _",
    "do not",
    "not|you? dont? @verb _",
    "you dont need|have to",
    "quit|enough|ditch|spare|lose",
    "no more|need",
];

/// A bare choice of style is an order too: "shorter answers please", "no emojis".
const ELLIPTICAL: Cues = cues!["no|less|more|fewer|shorter|longer|only _"];

/// How a wish is put.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// "Never use emojis."
    Order,
    /// "I prefer tea."
    Taste { verb: &'static str, against: bool },
    /// "I want answers in French."
    Want,
    /// "Call me Sam."
    Name,
    /// "I'm vegetarian."
    Trait,
    /// "We use pnpm."
    Rule,
    /// Any other statement.
    Remark,
}

/// The form of a wish that starts `words`, and where its object starts.
pub(super) fn form_of(words: Span) -> Option<(Form, usize)> {
    const LEADS: [(Cues, Form); 5] = [
        (NAMES, Form::Name),
        (DISLIKES, Form::Taste { verb: "Dislikes", against: true }),
        (PREFERS, Form::Taste { verb: "Prefers", against: false }),
        (LIKES, Form::Taste { verb: "Likes", against: false }),
        (WANTS, Form::Want),
    ];
    let whole = |form| Some((form, 0));
    if let Some(led) = LEADS.iter().find_map(|(cues, form)| Some((*form, cues.prefix_of(words)?))) {
        Some(led)
    } else if TRAITS.start(words) {
        whole(Form::Trait)
    } else if ORDERS.start(words) || ELLIPTICAL.start(words) {
        whole(Form::Order)
    } else if RULES.start(words) || NAMES_A_RULE.occur_in(words.first_clause()) {
        whole(Form::Rule)
    } else {
        let is_style = words.len() <= 4 && Style::of(words, false).is_some() && !words.has(Class::Be);
        is_style.then_some((Form::Order, 0))
    }
}
