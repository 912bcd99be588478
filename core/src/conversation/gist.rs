//! What a wish means, so that a later one can be seen to repeat it or to take it back.

use serde::{Deserialize, Serialize};

use super::{
    reading::{Class, Cues, Span, Turn, cues},
    signature::{Relation, Stems},
};
use crate::{
    embed::{LEXICAL, Vector, lexical_vector},
    reader::{PAIR_FEATURES, Weights},
};

/// To take a new wish for an old one loses it, which costs more than a second line does.
const SURELY_SAME: f32 = 0.7;

const AVERSE: Cues =
    cues!["hate|hates|dislike|dislikes|detest|avoid|stop|stopped|quit|allergic|allergy|intolerant|intolerance"];
/// These say how one stands to a thing, not what it is.
const STANCE: Cues = cues![
    "enjoy|stand|fan|favourite|favorite|still|longer|days|likes|prefers|uses|said|asked|user|users|called|call|calling"
];

/// The sense of one statement.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Gist {
    /// The model's vector, or else the lexical one.
    pub vector: Vector,
    pub(super) things: Stems,
    /// What follows "in", "at" or the like: the occasion on which a choice is made.
    occasion: Stems,
    /// What follows "over" or "than".
    passed_over: Stems,
    values: Stems,
    /// A hash of its first two words.
    opening: u32,
    pub is_against: bool,
    /// Whether it picks one of several, as "prefer" and "favourite" do.
    chooses: bool,
    is_allergy: bool,
}

impl Gist {
    pub(super) fn new(words: Span, meaning: Option<Vector>) -> Self {
        let things = |span: Span| -> Stems {
            let names = |&at: &usize| {
                let word = span.slice(at..at + 1);
                let is_stance = word.has(Class::Light) || word.has(Class::Degree) || STANCE.start(word);
                word.content().next().is_some() && !is_stance && !AVERSE.start(word) && !word.has(Class::Value)
            };
            (0..span.len()).filter(names).map(|at| span.stem(&span.words[at])).collect()
        };
        let after = |marks: Cues| marks.find(words).map(|mark| things(words.after(mark.end))).unwrap_or_default();
        let first = words.first_clause();
        Self {
            vector: meaning.unwrap_or_else(|| lexical_vector(words.text())),
            things: things(words),
            occasion: after(cues!["in|at|on|for|with|when"]),
            passed_over: after(cues!["over|than", "prefer _ _? to"]),
            values: words.words.iter().filter(|word| word.is(Class::Value)).map(|word| word.id()).collect(),
            opening: words.words.iter().take(2).fold(0, |hash: u32, word| hash.rotate_left(7) ^ word.id()),
            is_against: (first.has(Class::Negation) && !cues!["dont forget"].start(first)) != AVERSE.occur_in(first),
            chooses: cues!["prefer|rather|favourite|favorite|default|usual|only"].occur_in(words),
            is_allergy: cues!["allergic|allergy|allergies|intolerant|intolerance"].occur_in(words),
        }
    }

    /// The gist of a line of the prompt block, by its words.
    pub fn of_statement(statement: &str) -> Self {
        Self::new(Turn::verbatim(&statement.replace('"', " ")).span(), None)
    }

    /// Whether the two name the same things, and take the same stand on them.
    pub fn restates(&self, other: &Self) -> bool {
        let stand = |gist: &Self| (gist.is_against, gist.values.clone(), gist.passed_over.clone());
        self.things.resembles(&other.things) && stand(self) == stand(other)
    }

    /// Whether the two name the same things, and take opposite stands on them.
    pub fn is_reversed_by(&self, other: &Self) -> bool {
        let turns_round = !self.passed_over.is_empty()
            && !other.passed_over.is_empty()
            && self.passed_over.shared_with(&other.passed_over).is_empty();
        self.things.resembles(&other.things) && (self.is_against != other.is_against || turns_round)
    }

    /// Whether its vector is the sentence model's.
    pub fn has_meaning(&self) -> bool {
        self.vector.components().len() != LEXICAL.dimensions
    }

    /// The cosine of the two vectors; 0 if they come from different embedders.
    pub fn cosine(&self, other: &Self) -> f32 {
        if self.has_meaning() == other.has_meaning() { self.vector.cosine(&other.vector) } else { 0.0 }
    }

    /// How `later` bears on this one, where `changes` is the chance that it takes something back.
    pub fn relation(&self, later: &Self, changes: f32) -> Relation {
        let by_meaning = self.has_meaning() && later.has_meaning();
        let weights = if by_meaning { Weights::for_meaning() } else { Weights::for_words() };
        let [same, replaces] = weights.pair(&self.beside(later), self.cosine(later), changes);
        // However alike two allergies read, only naming the same thing can end one.
        let is_other_allergy = self.is_allergy && self.things.shared_with(&later.things).is_empty();
        match () {
            () if is_other_allergy => Relation::Unrelated,
            () if replaces >= 0.5 => Relation::Opposite,
            () if same >= SURELY_SAME => Relation::Same,
            () => Relation::Unrelated,
        }
    }

    /// The features of the pair.
    pub(super) fn beside(&self, later: &Self) -> [f32; PAIR_FEATURES] {
        let shared = self.things.shared_with(&later.things).len();
        let share = |things: &Stems| shared as f32 / things.len().max(1) as f32;
        let meets = |a: &Stems, b: &Stems| !a.shared_with(b).is_empty();
        let swaps = shared < self.things.len() && shared < later.things.len();
        let flips = self.is_against != later.is_against;
        let has_values = !self.values.is_empty() && !later.values.is_empty();
        let has_occasions = !self.occasion.is_empty() && !later.occasion.is_empty();
        let same_occasion = meets(&self.occasion, &later.occasion);
        let chosen = later.things.without(&later.passed_over);
        [
            1.0,
            (shared > 0).into(),
            share(&self.things),
            share(&later.things),
            flips.into(),
            f32::from(flips) * share(&self.things) * share(&later.things),
            (swaps && self.opening == later.opening).into(),
            (has_values && self.values != later.values && !swaps).into(),
            (has_values && self.values == later.values).into(),
            (has_occasions && !same_occasion).into(),
            (self.chooses && later.chooses && shared > 0 && swaps && same_occasion == has_occasions).into(),
            (self.chooses && later.chooses).into(),
            meets(&self.passed_over, &chosen).into(),
            (shared < later.things.len() && !swaps).into(),
        ]
    }
}
