//! Ranks skills for a request, and tells whether one already does what a habit does.

use alloc::{string::String, vec::Vec};

use super::{Skill, health::Usage};
use crate::{
    Moment,
    deeds::{Cue, Request},
    embed::{
        EmbedderInfo, Vector,
        term::{Role, Term, spellings},
    },
    mining::{contrasts, same_request},
};

// Tuned on the `tuning` half of tests/data/skill-queries.json and 100 one-off requests of CLINC150.
const WORD_SHARE: f32 = 0.1;
/// The least meaning of a match, as a share of the embedder's cosine for "the same job".
const LEAST_MEANING: f32 = 0.65;
/// The same for a procedure whose cues don't fit; chosen with `benches/accuracy/procedures.py`.
const RESTATED_MEANING: f32 = 1.25;
/// What is left of the meaning of a skill that does the opposite of what is asked.
const OPPOSITE_SHARE: f32 = 0.7;
/// Time and scores only decide between skills that mean nearly the same.
const TIME_BONUS: f32 = 0.1;
const SCORE_BONUS: f32 = 0.2;
const NEAR_MINUTES: u16 = 60;

/// A text with what it is compared by.
pub(crate) struct EmbeddedText {
    text: String,
    vector: Vector,
    terms: Vec<Term>,
}

impl EmbeddedText {
    pub fn new(text: String, vector: Vector) -> Self {
        Self { terms: content_terms(&text), text, vector }
    }
}

/// The words of `text` that carry its meaning, each once.
pub(super) fn content_terms(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    for term in spellings(text).take(128).map(|word| Term::of(&word)) {
        if term.role() == Role::Content && !terms.contains(&term) {
            terms.push(term);
        }
    }
    terms
}

fn mentions(skill: &[EmbeddedText], term: &Term) -> bool {
    skill.iter().any(|phrase| phrase.terms.contains(term))
}

/// How near each skill's phrases come to `query`; `None` where they are unrelated.
///
/// `meaning = 0.9·cosine + 0.1·overlap`. The cosine is with the mean of the phrases. The overlap is
/// the share of the query's words that the skill has, each weighing `ln(1 + skills / (1 + holders))`.
pub(crate) fn meanings(query: &EmbeddedText, skills: &[Vec<EmbeddedText>], embedder: EmbedderInfo) -> Vec<Option<f32>> {
    let rarity = |term: &Term| {
        let holders = skills.iter().filter(|skill| mentions(skill, term)).count().max(1);
        libm::log1pf(skills.len() as f32 / (1 + holders) as f32)
    };
    let weights: Vec<(&Term, f32)> = query.terms.iter().map(|term| (term, rarity(term))).collect();
    let whole = weights.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
    let meaning = |skill: &Vec<EmbeddedText>| {
        let cosine_to = |phrase: &EmbeddedText| query.vector.cosine(&phrase.vector);
        let nearest = skill.iter().max_by(|a, b| cosine_to(a).total_cmp(&cosine_to(b)))?;
        let cosine = cosine_to_mean(&query.vector, skill);
        let shared: f32 = weights.iter().filter(|(term, _)| mentions(skill, term)).map(|(_, weight)| weight).sum();
        let meaning = (1.0 - WORD_SHARE) * cosine + WORD_SHARE * shared / whole;
        let meaning = if contrasts(&query.text, &nearest.text) { meaning * OPPOSITE_SHARE } else { meaning };
        // Hashed spellings are often alike by chance.
        let is_chance = embedder.spelling_only && shared == 0.0;
        (meaning >= LEAST_MEANING * embedder.similarity_threshold && !is_chance).then_some(meaning)
    };
    skills.iter().map(meaning).collect()
}

/// The meaning of a skill with `cues`, which are the better guide: its commands are wrong for a request that is only
/// on its topic. So a fitting cue lifts a fair meaning, and without one the request must restate the skill.
pub(crate) fn cued(meaning: Option<f32>, cues: &[Cue], request: &Request, embedder: EmbedderInfo) -> Option<f32> {
    let restated = RESTATED_MEANING * embedder.similarity_threshold;
    match Cue::best_fit(cues, request) {
        _ if cues.is_empty() => meaning,
        Some(words) => meaning.map(|meaning| meaning + (1.0 - meaning) * words as f32 / (words + 1) as f32),
        None => meaning.filter(|meaning| *meaning >= restated),
    }
}

/// `Σᵢ cos(q, pᵢ) / √(Σᵢⱼ cos(pᵢ, pⱼ))`: the cosine with the mean of the phrases' unit vectors.
fn cosine_to_mean(query: &Vector, phrases: &[EmbeddedText]) -> f32 {
    let sum = |vector: &Vector| phrases.iter().map(|phrase| vector.cosine(&phrase.vector)).sum::<f32>();
    sum(query) / libm::sqrtf(phrases.iter().map(|phrase| sum(&phrase.vector)).sum::<f32>().max(1.0))
}

/// `meaning · (1 + 0.1·timeliness + 0.2·(score - ½)) / 1.2`, from 0 to 1. Timeliness is 1 within an
/// hour of a start, else the share of uses near this time of day. Few scores are drawn towards ½.
pub(crate) fn relevance(meaning: f32, skill: &Skill, usage: Option<&Usage>, now: Moment) -> f32 {
    let is_near = |time| now.minute().minutes_from(time) <= NEAR_MINUTES;
    let timeliness = if skill.starts.iter().any(|start| start.days.contains(now.day().weekday()) && is_near(start.at)) {
        1.0
    } else {
        usage.map_or(0.0, |usage| {
            usage.recent.iter().filter(|used| is_near(used.time.minute())).count() as f32
                / (usage.recent.len() + 2) as f32
        })
    };
    let merit = usage.and_then(|usage| {
        Some((usage.scores.mean()? - 0.5) * usage.scores.count as f32 / (usage.scores.count as f32 + 2.0))
    });
    let best = 1.0 + TIME_BONUS + SCORE_BONUS / 2.0;
    meaning * (1.0 + TIME_BONUS * timeliness + SCORE_BONUS * merit.unwrap_or(0.0)) / best
}

/// Whether a skill does what `request` asks: one of its phrases would be the same job, or has all
/// its words. A wrong yes hides a habit, so this asks for more than a match does.
pub(crate) fn covers(
    skill: &[EmbeddedText],
    request: &EmbeddedText,
    embedder: EmbedderInfo,
    threshold: Option<f32>,
) -> bool {
    skill.iter().any(|phrase| {
        let shared = request.terms.iter().filter(|term| phrase.terms.contains(term)).count();
        if shared >= 2 && shared == request.terms.len() {
            return !contrasts(&request.text, &phrase.text);
        }
        let has_most_words =
            2 * request.terms.iter().filter(|term| mentions(skill, term)).count() > request.terms.len();
        has_most_words
            && same_request(embedder, threshold, (&phrase.text, &phrase.vector), (&request.text, &request.vector))
    })
}
