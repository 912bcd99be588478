//! The parts of a wish, and the statement and gist that they make.

use alloc::{format, string::String, vec::Vec};

use super::{
    finding::{Claim, Nature, Reach, Strength},
    gist::{Gist, Stems},
    mood::{self, POLITE},
    prior::Prior,
    reading::{Class, Cues, Span, cues},
    style::Style,
    wording::{QUOTED_CHARS, about_them, about_user},
};
use crate::text;

/// Says that a wish lasts, and nothing else; a statement leaves it out.
pub const FROM_NOW_ON: Cues = cues![
    "from now|here|today on|onward|onwards out?",
    "from this point on|forward|onwards?",
    "going|moving forward|forwards",
    "in the? future $",
    "^ in the? future",
    "for the? future reference? $",
    "^ for future reference",
    "for? next time $",
    "^ next time !i|you|we",
    "^ as a general? rule of? thumb?",
    "as|thats|its a general|standing|hard|house|permanent? rule",
    "that|this goes|applies|holds for|to every|all|any _",
    "make it a habit|rule|point to|of",
    "make that|it|this a|the|your rule|habit|default",
    "by default",
    "in general",
    "henceforth|permanently",
    "for good $",
    "keep|bear that|this|it? in mind that?",
    "^ remember that|this",
    "^ remember $",
    "^ remember !to|when|what|where|me",
    "so you know",
    "^ you know !what|how|the|where|who|if|when|any",
    "^ note for the? future|later",
    "get in|into the habit of",
    "until i say|tell you? otherwise",
    "until further notice",
    "^ for the record",
    "^ new|general|standing|house|ground? rule $",
    "^ new|standing|house|ground rule !for|in|to|that|called|is",
    "^ stick to that $",
    "^ worth remembering|knowing",
];

/// Asks for a plain remark to be kept.
pub const KEEP_IN_MIND: Cues = cues![
    "in mind",
    "^ remember that|i|im|my|we",
    "stick to that",
    "worth remembering|knowing",
    "for|in the? future",
    "for the record",
    "future reference",
    "from now|here on",
    "going forward",
    "habit of",
    "next time $",
];

pub const IN_THIS_PROJECT: Cues = cues![
    "in|for|on|within|throughout|across this|our repo|repository|project|codebase|workspace|crate|package|monorepo|app",
    "^ this repo|repository|project|codebase|workspace|monorepo",
    "we ... here $",
];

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
/// An order can follow its condition without a comma: "when I ask for the time give me 24-hour".
const CONDITIONS: Cues = cues![
    "when|whenever|if|before|after|unless|anytime|during|at|on|for|in",
    "every|each|any|next time",
    "anything|everything over|under|above|involving|that"
];

const REFUSES: Cues = cues![
    "i|we|you? dont|never|didnt|wouldnt ever|need|have|bother|want* to?",
    "do not ever?",
    "stop|quit|avoid|skip|omit|exclude|ditch",
    "enough with",
    "leave out|off",
    "no more|need? to|for?",
    "not to?",
];
const RATHER_THAN: Cues = cues!["instead of", "rather than", "as opposed to", "^ not|never", "over|than|not"];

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

/// A sentence that may hold a wish.
pub struct Wish<'a> {
    pub form: Form,
    /// The condition that leads up to it, if any.
    condition: Span<'a>,
    /// The wish, without the politeness and the markers around it.
    pub words: Span<'a>,
    /// What is wished for: `words` after "I prefer" or the like.
    pub object: Span<'a>,
}

impl<'a> Wish<'a> {
    /// The first wish in `sentence`, or else the sentence as a remark.
    pub fn parse(sentence: Span<'a>) -> Option<Self> {
        let body = without_markers(sentence);
        let is_conditional = CONDITIONS.start(body);
        let clause_starts = (0..body.len()).filter(|&at| body.starts_clause(at) || body.starts_joined_clause(at));
        // After "if", a comma is sure to mark the end of the condition.
        let is_delimited = body.first_clause().len() < body.len() && cues!["if"].start(body);
        let condition_len = if is_conditional && !is_delimited { body.first_clause().len() } else { 0 };
        for at in clause_starts.chain((0..condition_len).filter(|&at| may_start_order(body, at))) {
            let words = without_markers(body.after(at));
            if let Some((form, object_at)) = form_of(words) {
                // "The baby sleeps at one, so keep it down then" needs its reason.
                let leans_on_reason = body.starts_joined_clause(at) && cues!["then|there|@pointer"].occur_in(words);
                let condition = without_markers(body.before(if is_conditional || leans_on_reason { at } else { 0 }));
                return Some(Self { form, condition, words, object: words.after(object_at) });
            }
        }
        let remark = Self { form: Form::Remark, condition: body.before(0), words: body, object: body };
        (body.len() >= 2 && !mood::is_social(body)).then_some(remark)
    }

    /// Whether its object points back at what the assistant just did: "I like that", "I love the new layout".
    pub fn is_about_the_last_turn(&self) -> bool {
        const POINTS_BACK: Cues = cues![
            "@pointer !when|if|@praise|dark|short|brief",
            "you|your|him|her|them|how|what $",
            "how|what|the way? you|it|this|that",
            "... is|hes|shes|its my|by",
            "your|the _ $",
            "your|the _ _ $",
            "the _ _? of the|this|that",
            "to know|go|see|get|find|book|make|watch|hear|buy|have|check|order|visit|reserve|listen|leave|travel",
        ];
        let compares = RATHER_THAN.occur_in(self.object) || matches!(self.form, Form::Taste { verb: "Prefers", .. });
        let is_a_request = matches!(self.form, Form::Taste { verb: "Likes", .. }) && cues!["you|to"].start(self.object);
        self.object.is_empty()
            || is_a_request
            || POINTS_BACK.start(self.object) && !(compares && cues!["the"].start(self.object))
    }

    /// Whether it leans on the turn before for its meaning, as "never do that again" does.
    fn needs_antecedent(&self) -> bool {
        cues![
            "do|doing|say|saying|use|using|like @pointer again|anymore|without|unless|ever",
            "@verb|do|doing|like|using it|this|that $"
        ]
        .occur_in(self.words)
            && !self.sets_a_manner()
            && self.words.content().count() <= 4
    }

    /// Whether it only chooses a manner of answering.
    pub fn sets_a_manner(&self) -> bool {
        self.parts()
            .any(|part| Style::of(part.wanted, part.refused).is_some_and(|style| style.is_manner && style.is_bare))
    }

    pub fn is_team_practice(&self) -> bool {
        cues![
            "we !use",
            "we use !a|an|too|so|@determiner",
            "every|each ... should|must",
            "@plural should|must",
            "!my _ @plural should|must"
        ]
        .start(self.words)
    }

    /// What it teaches: one claim, or one for each style in "be brief and skip the emojis".
    pub fn claims(&self, strength: Strength, this_project: bool, prior: &Prior) -> Vec<Claim> {
        if self.is_fragment() {
            return Vec::new();
        }
        let styles: Option<Vec<_>> =
            self.parts().map(|part| part.as_style().filter(|_| self.condition.is_empty())).collect();
        let drafts =
            styles.filter(|styles| !styles.is_empty()).unwrap_or_else(|| alloc::vec![(self.draft(), self.gist())]);
        let claim = |(mut draft, mut gist): (String, Gist)| {
            if self.needs_antecedent() {
                let antecedent = prior.span().sentences().next()?;
                draft = format!("{draft} (said after \"{}\")", text::excerpt(antecedent.text(), QUOTED_CHARS));
                gist.topic = gist.topic.with(&Stems::of(antecedent));
            }
            if this_project && !draft.to_ascii_lowercase().contains("this ") {
                draft = format!("{} in this project", draft.strip_suffix(" here").unwrap_or(&draft));
            }
            let reach = if this_project { Reach::ThisProject } else { Reach::Everywhere };
            Some(Claim::new(Nature::Wish, &draft, gist, strength)?.reaching(reach))
        };
        drafts.into_iter().filter_map(claim).collect()
    }

    /// Whether it can't stand alone: a lone verb, or speech that was cut off.
    fn is_fragment(&self) -> bool {
        let is_lone_verb = self.words.len() == 1 && self.words.starts_with(Class::Verb) && self.condition.is_empty();
        is_lone_verb || cues!["the|an|my|your"].start(self.words.after(self.words.len().saturating_sub(1)))
    }

    /// The name that it gives the assistant, if it gives one.
    fn assistants_name(&self) -> Option<Span<'a>> {
        const CHRISTENS: Cues = cues![
            "your name is|will be?",
            "i|ill|im|we will|am|going|to|gonna* call|calling you",
            "you|youre|youll will|are|be* called|named",
            "you|youll ... to|by the name",
        ];
        Some(self.words.after(CHRISTENS.prefix_of(self.words)?).first_clause()).filter(|name| !name.is_empty())
    }

    fn is_against(&self) -> bool {
        let lead = self.words.before(self.words.len() - self.object.len());
        matches!(self.form, Form::Taste { against: true, .. }) || self.form == Form::Want && lead.has(Class::Negation)
    }

    /// The wishes that "and" or a comma joins.
    fn parts(&self) -> impl Iterator<Item = Part<'a>> {
        let mut rest = self.object;
        let mut against = self.is_against();
        core::iter::from_fn(move || {
            let clause = rest.clauses().next()?;
            let joint =
                cues!["and|or"].find(clause).filter(|joint| joint.start > 0).unwrap_or(clause.len()..clause.len());
            rest = rest.after(joint.end);
            // "No emojis or bullet points" refuses both; "no emojis, and be brief" doesn't.
            let words = clause.before(joint.start);
            let part = Part::new(words, against);
            against =
                part.refused && (joint.start < joint.end) && !rest.starts_with(Class::Verb) && !REFUSES.start(rest);
            Some((words, part))
        })
        .enumerate()
        .filter(|(index, (words, _))| {
            *index == 0 || words.content().next().is_some() && !cues!["not|instead|rather"].start(*words)
        })
        .map(|(_, (_, part))| part)
    }

    fn draft(&self) -> String {
        if let Some(name) = self.assistants_name() {
            return format!("Calls you {}", name.text());
        }
        let object = about_them(self.object);
        let wish = match self.form {
            Form::Taste { verb, .. } if cues!["you"].start(self.object) => format!("{verb} it if {object}"),
            Form::Want if cues!["you"].start(self.object) => format!("Prefers it if {object}"),
            Form::Taste { verb, .. }
                if cues!["rather"].occur_in(self.words.before(self.words.len() - self.object.len())) =>
            {
                format!(
                    "{} {object}",
                    if self.object.starts_with(Class::Verb) || self.object.starts_with(Class::Negation) {
                        "Would rather"
                    } else {
                        verb
                    }
                )
            }
            Form::Taste { verb, .. } => format!("{verb} {object}"),
            Form::Want => format!("{} {object}", if self.is_against() { "Does not want" } else { "Wants" }),
            Form::Name => format!("Wants to be called {}", self.object.first_clause().text()),
            Form::Order | Form::Trait | Form::Rule | Form::Remark => third_person(self.words),
        };
        if self.condition.is_empty() {
            return wish;
        }
        let mut wish = wish;
        if let Some(initial) = wish.get_mut(..1) {
            initial.make_ascii_lowercase();
        }
        format!("{}, {wish}", about_user(self.condition))
    }

    fn gist(&self) -> Gist {
        let naming = |whom, name| Gist { topic: Stems::named(whom), choice: Stems::of(name), ..Gist::default() };
        if let Some(name) = self.assistants_name() {
            return naming("assistant's name", name);
        }
        if self.form == Form::Name {
            return naming("name", self.object.first_clause());
        }
        let mut gist = setting(self.words).unwrap_or_else(|| Part::new(self.object, self.is_against()).gist());
        gist.topic = gist.topic.with(&Stems::of(self.condition));
        gist
    }
}

/// One thing that is wanted or refused.
pub struct Part<'a> {
    wanted: Span<'a>,
    /// What follows "instead of".
    rejected: Span<'a>,
    refused: bool,
}

impl<'a> Part<'a> {
    /// `against` says that the words follow "I hate" or the like.
    pub fn new(words: Span<'a>, against: bool) -> Self {
        let words = without_markers(words);
        let refusal = REFUSES.prefix_of(words);
        let words = words.after(refusal.unwrap_or(0));
        let contrast = RATHER_THAN.find(words).filter(|found| {
            found.start > 0 && !cues!["should|must|do|does|is|are|im"].start(words.after(found.start - 1))
        });
        let contrast = contrast.unwrap_or(words.len()..words.len());
        let wanted = words.before(contrast.start);
        let denied = cues!["should|must|do|does|is|are|im|you not|never|dont", "shouldnt|mustnt"].occur_in(wanted);
        Self { wanted, rejected: words.after(contrast.end), refused: against ^ (refusal.is_some() || denied) }
    }

    /// Its statement and gist, if it is a common choice and nothing more.
    pub fn as_style(&self) -> Option<(String, Gist)> {
        let style = Style::of(self.wanted, self.refused).filter(|style| style.is_bare)?;
        Some((style.statement(), style.gist))
    }

    fn gist(&self) -> Gist {
        Style::of(self.wanted, self.refused).map_or_else(
            || Gist { negated: self.refused, rejected: Stems::of(self.rejected), ..Gist::of(self.wanted) },
            |style| style.gist,
        )
    }
}

/// The gist of "my favourite colour is green" or "make Firefox my default browser": a new value replaces the old.
fn setting(words: Span) -> Option<Gist> {
    let marker = cues!["my|our|the preferred|favorite|favourite|default|usual"].find(words)?;
    let rest = words.after(marker.end);
    let (name, value) = match cues!["is|are|to"].find(rest) {
        Some(link) => (rest.before(link.start), rest.after(link.end)),
        None => (rest, words.before(marker.start)),
    };
    let (name, choice) = (Stems::of(name), Stems::of(value));
    (!name.is_empty() && !choice.is_empty()).then(|| Gist {
        topic: name.with(&Stems::named("setting")),
        choice,
        ..Gist::default()
    })
}

/// `words` with a leading "I" or "we" turned into a statement about the person.
fn third_person(words: Span) -> String {
    const SUBJECTS: [(Cues, &str); 8] = [
        (cues!["not"], "Do not"),
        (cues!["im", "i am"], "Is"),
        (cues!["i dont", "i do not"], "Does not"),
        (cues!["i cant"], "Cannot"),
        (cues!["i have"], "Has"),
        (cues!["i|we use"], "Uses"),
        (cues!["we dont", "we do not"], "Does not"),
        (cues!["were", "we are"], "They are"),
    ];
    let subject = SUBJECTS.iter().find_map(|(cues, third)| Some((cues.prefix_of(words)?, third)));
    subject.map_or_else(|| about_user(words), |(len, third)| format!("{third} {}", about_them(words.after(len))))
}

/// The form of a wish that starts `words`, and where its object starts.
fn form_of(words: Span) -> Option<(Form, usize)> {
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

/// Whether an order may start at `at`, in the midst of a clause.
fn may_start_order(clause: Span, at: usize) -> bool {
    const GOVERNS_A_VERB: Cues = cues!["i|you|we|to|they|@determiner|@auxiliary|@negation|for|of|some|any"];
    at >= 2 && !GOVERNS_A_VERB.start(clause.slice(at - 1..at))
}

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
fn without_markers(span: Span) -> Span {
    const DANGLING: Cues = cues!["so|and|but|thats|please|pls|thanks|thx|ok|okay|though|instead|anymore"];
    let mut span = without_lead_in(span);
    if let Some(marker) = FROM_NOW_ON.find(span) {
        // What follows a marker in its own clause may be part of the wish: "use tabs by default in Go files".
        if marker.end == span.len()
            || span.after(marker.start).first_clause().len() == marker.len()
            || KEEP_IN_MIND.occur_in(span.slice(marker.clone()))
        {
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
