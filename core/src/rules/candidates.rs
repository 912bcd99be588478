//! Groups remarks by their meaning, and counts the sessions in which each group came up.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{
    Confidence, EventKey, Pattern, PatternKind,
    conversation::{Gist, Relation, Remark},
    embed::Vector,
    pattern::short_id,
    project,
    reader::Quality,
    text,
};

const MAX_CANDIDATES: usize = 384;
const MAX_QUOTES: usize = 8;
const MAX_QUOTE_BYTES: usize = 280;

// Chosen on people whom the reader had not seen; `core/training/validate.py` measures them.
/// The cosine from which a remark joins a group, with the sentence model and with words alone.
const SAME_BY_MEANING: f32 = 0.58;
const SAME_BY_WORDS: f32 = 0.55;
/// The cosine from which two groups' wordings would be offered as one rule twice.
const SAME_WORDING: f32 = 0.62;
/// The chance of standing alone that a wording needs. A stricter one finds too few of the rules that are repeated.
const STANDS_ALONE: f32 = 0.4;
/// The evidence that gives a confidence of one half.
const EVEN_EVIDENCE: f32 = 0.43;
/// With fewer sessions than this, a rule is too weak to be shown or offered.
const LEAST_SESSIONS: u32 = 3;
/// What one plain statement counts for, when only its risk kept it from the prompt.
const PLAIN_EVIDENCE: f32 = 1.5;

/// What may become rules, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Candidates(Vec<Rule>);

/// Remarks that mean the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rule {
    /// The wording that is most like a rule; empty while none stands alone.
    statement: String,
    merit: f32,
    gist: Gist,
    /// The mean of its remarks' vectors.
    centre: Vector,
    /// One for each of its last sessions.
    quotes: Vec<Quote>,
    /// Hashes of its first wordings. Any of them may have been its id, before a replay grouped them anew.
    identities: Vec<u64>,
    sessions: u32,
    /// The sum, over its sessions, of the chance that it was meant to last.
    evidence: f32,
    is_plain: bool,
    /// The one project in which it was said. A remark that names none doesn't widen it.
    pub project: Option<String>,
    /// Whether it was said in several projects.
    is_widespread: bool,
    pub is_withdrawn: bool,
    pub last: EventKey,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Quote {
    session: u64,
    text: String,
    chance: f32,
}

impl Candidates {
    /// Takes a remark of the turn at `key`.
    pub fn observe(&mut self, remark: &Remark, key: EventKey, session: u64, project: Option<&str>) {
        let project = project.map(project::root);
        if remark.is_surely_own && remark.scores.is(Quality::Changes) && self.withdraw(remark, key, project) {
            return;
        }
        if !remark.may_last() || remark.quote.len() > MAX_QUOTE_BYTES {
            return;
        }
        let least = if remark.gist.has_meaning() { SAME_BY_MEANING } else { SAME_BY_WORDS };
        let alike = self.0.iter_mut().filter(|rule| {
            rule.gist.has_meaning() == remark.gist.has_meaning() && !rule.gist.is_reversed_by(&remark.gist)
        });
        let near = alike.map(|rule| (rule.centre.cosine(&remark.gist.vector), rule));
        match near.filter(|(cosine, _)| *cosine >= least).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, rule)) => rule.add(remark, key, session, project),
            None => {
                self.make_room();
                self.0.push(Rule::new(remark, key, session, project));
            }
        }
    }

    /// Those that are worth listing: said in several sessions or plainly, and at least once in words that stand alone.
    pub fn listed(&self) -> impl Iterator<Item = &Rule> {
        self.0.iter().filter(|rule| !rule.statement.is_empty() && (rule.sessions > 1 || rule.is_plain))
    }

    /// Whether a rule with more evidence is worded much like `rule`, and so speaks for it.
    pub fn has_stronger_twin(&self, rule: &Rule) -> bool {
        self.listed().filter(|_| !rule.is_plain).any(|other| {
            let holds = !other.is_withdrawn && (other.project.is_none() || other.project == rule.project);
            holds
                && (other.sessions >= LEAST_SESSIONS && other.weight() > rule.weight())
                && other.gist.is_against == rule.gist.is_against
                && other.gist.cosine(&rule.gist) >= SAME_WORDING
        })
    }

    pub fn all(&self) -> &[Rule] {
        &self.0
    }

    /// Marks the rules that `remark` takes back, and returns whether that was all it did.
    fn withdraw(&mut self, remark: &Remark, key: EventKey, project: Option<&str>) -> bool {
        let is_ended = |rule: &&mut Rule| {
            let is_here = rule.project.is_none() || rule.project.as_deref() == project;
            // A rule that is itself about a change reads the same each time.
            let is_news = rule.last != key && !rule.gist.restates(&remark.gist);
            is_here
                && is_news
                && rule.gist.relation(&remark.gist, remark.scores[Quality::Changes]) == Relation::Opposite
        };
        self.0.iter_mut().filter(is_ended).map(|rule| rule.is_withdrawn = true).count() > 0 && remark.claims.is_empty()
    }

    /// Drops the one with the least evidence among the older ones, so that a new one has time to come up again.
    fn make_room(&mut self) {
        if self.0.len() == MAX_CANDIDATES {
            let older = self.0[..MAX_CANDIDATES * 3 / 4].iter().enumerate();
            let weakest = older.min_by(|(_, a), (_, b)| a.weight().total_cmp(&b.weight()));
            self.0.remove(weakest.map_or(0, |(index, _)| index));
        }
    }
}

impl Rule {
    fn new(remark: &Remark, key: EventKey, session: u64, project: Option<&str>) -> Self {
        let mut rule = Self {
            statement: String::new(),
            merit: 0.0,
            gist: remark.gist.clone(),
            centre: remark.gist.vector.clone(),
            quotes: Vec::new(),
            identities: Vec::new(),
            sessions: 0,
            evidence: 0.0,
            is_plain: false,
            project: None,
            is_widespread: false,
            is_withdrawn: false,
            last: key,
        };
        rule.add(remark, key, session, project);
        rule
    }

    fn add(&mut self, remark: &Remark, key: EventKey, session: u64, project: Option<&str>) {
        let quote = Quote { session, text: remark.quote.clone(), chance: remark.lasting() };
        match self.quotes.iter_mut().find(|known| known.session == session) {
            Some(known) if known.chance >= quote.chance => {}
            Some(known) => {
                self.evidence += quote.chance - known.chance;
                *known = quote;
            }
            None => {
                self.centre = mean(&self.centre, self.sessions, &remark.gist.vector);
                (self.sessions, self.evidence) = (self.sessions.saturating_add(1), self.evidence + quote.chance);
                self.quotes.push(quote);
                self.quotes.drain(..self.quotes.len().saturating_sub(MAX_QUOTES));
            }
        }
        let identity = text::hash_caseless(&format!("rule:{}:{}", project.unwrap_or_default(), remark.quote));
        if self.identities.len() < MAX_QUOTES && !self.identities.contains(&identity) {
            self.identities.push(identity);
        }
        // The best wording stands alone, is meant to last, and is typical of the group.
        let typical = |gist: &Gist| libm::powf(gist.vector.cosine(&self.centre), 2.0);
        let is_plain = remark.is_plain() && (project.is_none() || remark.outlasts_work(true));
        let standing = if is_plain { 1.0 } else { remark.scores[Quality::Stands] };
        let merit = standing * libm::sqrtf(remark.lasting());
        if let Some(claim) = remark.claims.first().filter(|_| standing >= STANDS_ALONE)
            && merit * typical(&remark.gist) > self.merit * typical(&self.gist)
        {
            (self.statement, self.merit, self.gist) = (claim.statement.clone(), merit, remark.gist.clone());
        }
        self.is_plain |= is_plain && remark.is_surely_own && remark.needs_review;
        if let Some(project) = project.filter(|_| !self.is_widespread) {
            self.is_widespread = self.project.as_deref().is_some_and(|own| own != project);
            self.project = (!self.is_widespread).then(|| project.into());
        }
        (self.is_withdrawn, self.last) = (false, key);
    }

    fn weight(&self) -> f32 {
        if self.is_plain { self.evidence.max(PLAIN_EVIDENCE) } else { self.evidence }
    }

    pub fn has_had_id(&self, id: &str) -> bool {
        self.identities.iter().any(|identity| short_id(*identity) == id)
    }

    pub fn restates(&self, said: &Gist) -> bool {
        self.gist.restates(said)
    }

    /// Its confidence is `evidence / (evidence + EVEN_EVIDENCE)`, and zero once it was taken back.
    pub fn pattern(&self) -> Pattern {
        let confidence = match self.weight() / (self.weight() + EVEN_EVIDENCE) {
            _ if self.is_withdrawn => 0.0,
            confidence if self.sessions < LEAST_SESSIONS && !self.is_plain => confidence.min(0.5),
            confidence => confidence,
        };
        let evidence = match self.sessions {
            _ if self.is_withdrawn => "You took it back".into(),
            1 => "You said it once, and it waits for your approval because it may have the assistant act".into(),
            sessions => format!("You said it in {sessions} sessions"),
        };
        let identity = self.identities.first().copied().unwrap_or_default();
        Pattern {
            project: self.project.clone(),
            evidence,
            examples: self.quotes.iter().map(|quote| quote.text.clone()).collect(),
            ..Pattern::new(
                PatternKind::Rule,
                identity,
                self.statement.clone(),
                Confidence::new(confidence),
                self.sessions,
            )
        }
    }
}

/// The direction of `count` times `centre` and one `vector`, each at unit length.
fn mean(centre: &Vector, count: u32, vector: &Vector) -> Vector {
    let unit = |vector: &Vector, weight: f32| {
        let values = || vector.components().iter().copied().map(f32::from);
        let length = libm::sqrtf(values().map(|value| value * value).sum()).max(1.0);
        values().map(|value| weight * value / length).collect::<Vec<_>>()
    };
    let sums: Vec<f32> = unit(centre, count as f32).iter().zip(unit(vector, 1.0)).map(|(a, b)| a + b).collect();
    Vector::new(&sums, vector.fluency())
}
