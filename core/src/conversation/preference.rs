//! What becomes of a sentence that tells a wish: it enters the prompt, or it waits for review.

use alloc::{format, string::String, vec, vec::Vec};

use super::{
    caution,
    detection::{Claim, Nature, Reach, Strength},
    gist::Gist,
    markers::{FROM_NOW_ON, IN_THIS_PROJECT},
    mood,
    prior::Prior,
    reading::{Class, Cues, Span, cues},
    sentence::Sentence,
    signature::{Signature, Stems},
    style::Style,
    wish::Wish,
    wording,
};
use crate::{
    reader::{Quality, Scores},
    text,
};

/// Below this for every quality of a wish, a sentence is not even a candidate for a rule.
const WORTH_NOTING: f32 = 0.15;
/// How plain an unmarked wish must be to enter from a project, even where it opens the session.
const PLAIN_AT_WORK: f32 = 0.85;
const QUESTION_CHARS: usize = 100;

const MARKS_A_RULE: Cues = cues!["i|im|id|my|we|our|always|never|ever|whenever|every|me"];
const SAYS_IT_LASTS: Cues = cues![
    "^ always|never|prefer|whenever !@be",
    "i|we|you should|must? always|never @verb|@light",
    "dont|not ever",
    "i|we @degree* prefer|hate|dislike !the|this|that|it|option",
    "^ call me",
];
/// Something that was named earlier is what it is about.
const POINTS_BACK: Cues = cues![
    "@pointer|they|he|she|them !@praise|days|when|if|short|brief|repo|project|codebase",
    "_ _? _? _? it|this|that|these|those|them|one again|anymore|too|either|please? $",
    "_ _? _? _? that|this way|one",
];
const WITHDRAWS: Cues = cues!["forget|ignore|scrap|scratch|cancel|drop|disregard"];

/// A sentence that may tell a wish, or take one back.
pub(crate) struct Remark {
    /// What the person wrote.
    pub quote: String,
    /// What it would put in the prompt; empty if it can't stand alone, or only takes something back.
    pub claims: Vec<Claim>,
    pub gist: Gist,
    /// The common choice that it names, wherever in the sentence.
    pub style: Option<Signature>,
    /// Whether it says what is liked, disliked or preferred.
    pub chooses: bool,
    pub scores: Scores,
    pub is_surely_own: bool,
    /// Whether its words say that it outlasts the task, or it is about the person or the manner of answering.
    is_marked: bool,
    /// Whether it may have the assistant run, fetch, send or pay something.
    pub needs_review: bool,
}

impl Remark {
    /// Whether it is plain enough to enter the prompt at once, if nothing else holds it back.
    pub fn is_plain(&self) -> bool {
        self.scores.is(Quality::Plain) || self.scores.is(Quality::Need)
    }

    /// Whether it is more than a word on the work at hand, as "I like B as well" is.
    pub fn outlasts_work(&self, answers_a_reply: bool) -> bool {
        self.is_marked || !answers_a_reply && self.scores[Quality::Plain] >= PLAIN_AT_WORK
    }

    pub fn is_trusted(&self) -> bool {
        self.is_surely_own && !self.needs_review
    }

    pub fn may_last(&self) -> bool {
        self.lasting() >= WORTH_NOTING
    }

    /// The chance that it is meant to last. A taste that was only mentioned counts for half.
    pub fn lasting(&self) -> f32 {
        lasting(&self.scores)
    }
}

fn lasting(scores: &Scores) -> f32 {
    let [rule, plain, need, stated] =
        [Quality::Rule, Quality::Plain, Quality::Need, Quality::Stated].map(|of| scores[of]);
    rule.max(plain).max(need).max(stated / 2.0)
}

/// The remarks among the `sentences` of `turn`.
pub fn remarks(turn: Span, sentences: &[Sentence], prior: &Prior) -> Vec<Remark> {
    let mut remarks: Vec<Remark> = Vec::new();
    let mut last: Option<&Sentence> = None;
    for sentence in sentences {
        let matters = lasting(&sentence.reading.scores) >= WORTH_NOTING || sentence.is(Quality::Changes);
        let earlier = last.take().filter(|earlier| continues(turn, earlier, sentence));
        if let Some(earlier) = earlier {
            let mut reading = earlier.reading.clone();
            reading.scores.join(&sentence.reading.scores);
            let words = turn.between(earlier.words, sentence.words);
            remarks.pop();
            remarks.push(remark(&Sentence { words, reading, ..*sentence }, prior));
        } else if matters && !sentence.is(Quality::HandsOver) {
            remarks.push(remark(sentence, prior));
            last = Some(sentence);
        }
    }
    remarks
}

/// Whether `later` is a wish that needs `earlier`, as in "I'm allergic to nuts, so keep them out of recipes".
fn continues(turn: Span, earlier: &Sentence, later: &Sentence) -> bool {
    let joint = turn.between(earlier.words, later.words).after(earlier.words.len());
    let body = Wish::new(later.words).body;
    [earlier, later].iter().all(|own| own.is(Quality::Stated) && own.is_surely_own)
        && (cues!["so"].start(joint) || leans_back(body))
        && !caution::needs_review(body, later.is(Quality::Acts))
        && earlier.words.text().len() + joint.text().len() < wording::MAX_STATEMENT_BYTES * 3 / 4
}

fn remark(sentence: &Sentence, prior: &Prior) -> Remark {
    let (scores, words) = (sentence.reading.scores, sentence.words);
    let wish = Wish::new(words);
    let acts = sentence.is(Quality::Acts);
    let only_withdraws = sentence.is(Quality::Changes)
        && !wish.is_led()
        && (wish.body.has(Class::Negation) && !FROM_NOW_ON.occur_in(words) || WITHDRAWS.start(wish.body));
    let question = prior.question().filter(|_| needs_question(&wish, &scores));
    let stands = question.is_some() || wish.styles().is_some() || stands_alone(&wish);
    let stands = stands && words.words.last().is_some_and(|last| !last.is_cut_off);
    Remark {
        quote: text::one_line(words.as_written()).into_owned(),
        claims: if stands && !only_withdraws { claims(&wish, words, question, &scores) } else { Vec::new() },
        gist: Gist::new(wish.body, sentence.reading.meaning.clone()),
        style: Style::of(wish.body, false).map(|style| style.signature),
        chooses: wish.is_led() || cues!["prefer|rather|favourite|favorite|instead"].occur_in(words),
        scores,
        is_marked: [SAYS_IT_LASTS, FROM_NOW_ON, IN_THIS_PROJECT].iter().any(|marks| marks.occur_in(words))
            || wish.styles().is_some()
            || scores.is(Quality::Need),
        // A question that holds a rule is about that rule.
        is_surely_own: sentence.is_surely_own && (!mood::inquires(words) || scores.is(Quality::Need)),
        needs_review: caution::needs_review(wish.body, acts)
            || question.is_some_and(|question| caution::needs_review(question, false)),
    }
}

fn leans_back(body: Span) -> bool {
    // The "it" of "it helps when you ask first" points ahead.
    POINTS_BACK.start(body) && !cues!["it|its ... when|if you"].start(body)
        || cues!["@verb it|them whenever|when|every|always"].start(body)
}

fn stands_alone(wish: &Wish) -> bool {
    let is_cut_off = cues!["the|an|my|your|to|of|in|that"].start(wish.body.after(wish.body.len().saturating_sub(1)));
    wish.body.len() >= 2 && !is_cut_off && !leans_back(wish.body) && !mood::is_social(wish.body)
}

/// Whether it is an answer that says little without its question, as "peanuts" does.
fn needs_question(wish: &Wish, scores: &Scores) -> bool {
    let has_subject = cues!["i|im|ive|id|we|were|my|our|@be"].occur_in(wish.body) || wish.is_led();
    let is_order = mood::orders(wish.body) || cues!["always|never|dont"].start(wish.body);
    let is_answer = scores.is(Quality::Need) || scores.is(Quality::Stated) && !is_order;
    is_answer && wish.styles().is_none() && (!has_subject || leans_back(wish.body))
}

fn claims(wish: &Wish, words: Span, question: Option<Span>, scores: &Scores) -> Vec<Claim> {
    let is_marked = MARKS_A_RULE.occur_in(words) || FROM_NOW_ON.occur_in(words) || scores.is(Quality::Need);
    let this_project = IN_THIS_PROJECT.occur_in(words);
    let strength = if is_marked || this_project { Strength::Explicit } else { Strength::Implicit };
    let drafts = wish.styles().unwrap_or_else(|| {
        let mut signature = wish.signature();
        let Some(question) = question else { return vec![(wish.statement(), signature)] };
        signature.topic = signature.topic.with(&Stems::of(question));
        let asked = text::excerpt(question.trimmed().as_written(), QUESTION_CHARS);
        vec![(format!("Asked \"{asked}\", said \"{}\"", words.text()), signature)]
    });
    let claim = |(mut draft, signature): (String, _)| {
        if this_project && !draft.to_ascii_lowercase().contains("this ") {
            draft = wording::in_this_project(&draft);
        }
        let reach = if this_project { Reach::ThisProject } else { Reach::Everywhere };
        Some(Claim::new(Nature::Wish, &draft, signature, strength)?.reaching(reach))
    };
    drafts.into_iter().filter_map(claim).collect()
}
