//! The statement and the signature that a wish makes. Whether a sentence is one is the reader's to say.

use alloc::{format, string::String, vec, vec::Vec};

use super::{
    markers::without_markers,
    reading::{Class, Cues, Span, cues},
    signature::{Signature, Stems},
    style::Style,
    wording,
};

/// Ways into a wish, each with the verb that says it of the person and whether it is against what follows.
const LEADS: [(Cues, &str, bool); 6] = [
    (
        cues![
            "you? can? call me !a|an|the|at|on|in|back|when|if|later|up|after|before|@value",
            "address|refer to? me as",
            "i go by the? name?",
            "i prefer|like|want to be called",
            "my name is",
        ],
        CALLED,
        false,
    ),
    (
        cues![
            "i|we @degree* hate|dislike|detest|loathe|despise",
            "i|we @degree* dont|never @degree* like|liked|enjoy",
            "i|we @degree* do not @degree* like|enjoy",
            "i|we @degree* cant|cannot stand|bear",
            "im? @degree* not a big|huge? fan of",
            "im @degree* not into|keen on?",
        ],
        "Dislikes",
        true,
    ),
    (
        cues![
            "i|we|id|wed would|do|always|@degree* prefer it? if|when?",
            "i|we|id|wed would|@degree* rather have?",
            "^ prefer",
        ],
        "Prefers",
        false,
    ),
    (
        cues![
            "i|we do|always|both|@degree* like|love|enjoy|adore",
            "im @degree* a big|huge? fan of",
            "my _ and i both? like|love|enjoy"
        ],
        "Likes",
        false,
    ),
    (cues!["i|we|id|wed would|always|only|@degree* want|like|need|expect"], "Wants", false),
    (cues!["i|we @degree* dont|never ever|really? want|need", "i|we do not ever? want|need"], "Does not want", true),
];
const CALLED: &str = "Wants to be called";

const ORDERS: Cues = cues!["only? @verb !@be", "always|never|dont|no|less|more|fewer _", "do not"];
const CONDITIONS: Cues =
    cues!["when|whenever|if|before|after|unless|anytime|during|at|on|for|in", "every|each|any time"];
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

/// A sentence that tells a wish.
pub struct Wish<'a> {
    /// The sentence without the politeness and the markers around it.
    pub body: Span<'a>,
    /// The condition that leads up to the wish, if any.
    condition: Span<'a>,
    /// The wish itself, with its lead.
    words: Span<'a>,
    /// What is wished for: `words` after "I prefer" or the like.
    object: Span<'a>,
    verb: Option<&'static str>,
    is_against: bool,
}

impl<'a> Wish<'a> {
    pub fn new(sentence: Span<'a>) -> Self {
        let body = without_markers(sentence);
        let whole = Self { body, condition: body.before(0), words: body, object: body, verb: None, is_against: false };
        let found = (0..body.len()).filter(|&at| body.starts_clause(at)).find_map(|at| {
            let words = without_markers(body.after(at));
            let condition = without_markers(body.before(if CONDITIONS.start(body) { at } else { 0 }));
            let led = LEADS.iter().find_map(|&(cues, verb, is_against)| {
                let object = words.after(cues.prefix_of(words)?);
                Some(Self { body, condition, words, object, verb: Some(verb), is_against })
            });
            led.or_else(|| ORDERS.start(words).then_some(Self { condition, words, object: words, ..whole }))
        });
        found.unwrap_or(whole)
    }

    /// Whether it opens with "I like", "I prefer" or the like.
    pub fn is_led(&self) -> bool {
        self.verb.is_some()
    }

    /// One statement for each style in "be brief and skip the emojis"; `None` if it says anything else.
    pub fn styles(&self) -> Option<Vec<(String, Signature)>> {
        let (mut rest, mut against, mut styles) = (self.object, self.is_against, vec![]);
        while let Some(clause) = rest.clauses().next() {
            let joint = cues!["and|or"].find(clause).filter(|joint| joint.start > 0);
            let words = clause.before(joint.as_ref().map_or(clause.len(), |joint| joint.start));
            rest = rest.after(joint.as_ref().map_or(clause.len(), |joint| joint.end));
            let part = Part::new(words, against);
            // "No emojis or bullet points" refuses both; "no emojis, and be brief" doesn't.
            against = part.refused && joint.is_some() && !rest.starts_with(Class::Verb) && !REFUSES.start(rest);
            if styles.is_empty() || words.content().next().is_some() && !cues!["not|instead|rather"].start(words) {
                styles.push(part.as_style()?);
            }
        }
        (self.condition.is_empty() && !styles.is_empty()).then_some(styles)
    }

    /// "Likes jazz" where that is all there is to it, and otherwise the person's own sentence.
    pub fn statement(&self) -> String {
        let lead = self.words.before(self.words.len() - self.object.len());
        let is_simple = self.words.len() == self.body.len()
            && self.object.first_clause().len() == self.object.len()
            && !cues!["rather|if|when|only|we|always"].occur_in(lead)
            && !cues!["i|im|ive|id|me|my|you|your|we|our|us|and|but"].occur_in(self.object)
            && !self.object.is_empty();
        match self.verb {
            Some(CALLED) if !self.object.is_empty() => format!("{CALLED} {}", self.object.first_clause().text()),
            Some(verb) if is_simple => format!("{verb} {}", self.object.text()),
            _ => wording::own_sentence(self.body),
        }
    }

    pub fn signature(&self) -> Signature {
        if self.verb == Some(CALLED) {
            let choice = Stems::of(self.object.first_clause());
            return Signature { topic: Stems::named("name"), choice, ..Signature::default() };
        }
        let mut signature = setting(self.words).unwrap_or_else(|| Part::new(self.object, self.is_against).signature());
        signature.topic = signature.topic.with(&Stems::of(self.condition));
        signature
    }
}

/// The signature of "my favourite colour is green" or "make Firefox my default browser": a new value replaces the old.
fn setting(words: Span) -> Option<Signature> {
    let marker = cues!["my|our|the current|new? preferred|favorite|favourite|default|usual"].find(words)?;
    let rest = words.after(marker.end);
    let (name, value) = match cues!["is|are|to"].find(rest) {
        Some(link) => (rest.before(link.start), rest.after(link.end)),
        None => (rest, words.before(marker.start)),
    };
    let (name, choice) = (Stems::of(name), Stems::of(value));
    let topic = name.with(&Stems::named("setting"));
    (!name.is_empty() && !choice.is_empty()).then(|| Signature { topic, choice, ..Signature::default() })
}

/// One thing that is wanted or refused.
struct Part<'a> {
    wanted: Span<'a>,
    /// What follows "instead of".
    rejected: Span<'a>,
    refused: bool,
}

impl<'a> Part<'a> {
    /// `against` says that the words follow "I hate" or the like.
    fn new(words: Span<'a>, against: bool) -> Self {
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

    /// Its statement and signature, if it is a common choice and nothing more.
    fn as_style(&self) -> Option<(String, Signature)> {
        let style = Style::of(self.wanted, self.refused).filter(|style| style.is_bare)?;
        Some((style.statement(), style.signature))
    }

    fn signature(&self) -> Signature {
        Style::of(self.wanted, self.refused).map_or_else(
            || Signature { negated: self.refused, rejected: Stems::of(self.rejected), ..Signature::of(self.wanted) },
            |style| style.signature,
        )
    }
}
