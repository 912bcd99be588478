//! Finds the words of a request that foretell what the agent does, beyond chance.
//!
//! The constants were chosen with `benches/accuracy/procedures.py`, on six people's sessions at four cuts.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec,
    vec::Vec,
};

use super::{
    cue::KEPT_TERMS,
    episodes::Episode,
    evidence::{Evidence, LEAST_SITTINGS, Rate, is_mostly, worked},
};
use crate::{
    embed::term::Term,
    stats::{binomial_tail, fisher_greater},
};

/// How many content words a request may have for one of them to be its point. Each cue gets the reach that suits it.
const REACHES: [usize; 3] = [3, 6, KEPT_TERMS];
/// A longer request is known only by this many words that it always has, as a saved prompt does.
const SAVED_PROMPT_TERMS: usize = 6;
/// A request this short is about nothing but its cue.
const TERSE: usize = 4;
/// The chance of a false procedure, which all the cues that are tried share.
const FALSE_ALARM_CHANCE: f64 = 0.05;
/// The steps must make up this much of all that is done for their requests, and a lone step more.
const LEAST_EXPLAINED: f32 = 0.3;
const LEAST_EXPLAINED_ALONE: f32 = 0.45;
/// Two sets of deeds are one procedure when they share this much of their union. To commit is not to commit and push.
const SAME_DEEDS: f32 = 0.8;
const MOST_GROUPS: usize = 32;

/// Requests that are answered alike.
pub(super) struct Group {
    /// Each cue's terms and reach.
    pub cues: Vec<(Vec<Term>, usize)>,
    /// Places among the episodes, oldest first.
    pub members: Vec<usize>,
    pub steps: Vec<u32>,
}

/// A cue on trial, with the episodes that it fits.
struct Candidate {
    terms: Vec<Term>,
    reach: usize,
    members: Vec<usize>,
}

impl Evidence<'_> {
    /// The groups, surest first. The surest cue takes its episodes, and the next is sought among the rest.
    pub fn groups(&self) -> Vec<Group> {
        let mut candidates = self.candidates();
        let threshold = FALSE_ALARM_CHANCE / candidates.len().max(1) as f64;
        let (mut groups, mut is_taken) = (Vec::new(), vec![false; self.episodes.len()]);
        while groups.len() < MOST_GROUPS {
            let mut best: Option<(f32, usize)> = None;
            let mut place = 0;
            candidates.retain_mut(|candidate| {
                candidate.members.retain(|member| !is_taken[*member]);
                let Some(merit) = self.merit(&candidate.members, threshold) else { return false };
                if best.is_none_or(|(most, _)| merit > most) {
                    best = Some((merit, place));
                }
                place += 1;
                true
            });
            let Some((_, place)) = best else { break };
            for group in self.refine(candidates.remove(place), threshold) {
                group.members.iter().for_each(|member| is_taken[*member] = true);
                self.join(&mut groups, group);
            }
        }
        self.adopt_wordings(&mut groups, &is_taken);
        groups
    }

    /// Each word at each reach, each pair of words, and each opening of a long request; in one project, and in all.
    fn candidates(&self) -> Vec<Candidate> {
        let is_spread = self.episodes.iter().any(|episode| episode.project != self.episodes[0].project);
        let mut found = BTreeMap::<(usize, u32, Option<Option<u32>>), Vec<usize>>::new();
        for (place, Episode { request, project, .. }) in self.episodes.iter().copied().enumerate() {
            let opening = request.terms.iter().take(SAVED_PROMPT_TERMS).flat_map(|term| term.bits().to_le_bytes());
            let keys: Vec<(usize, u32)> = match REACHES.iter().position(|reach| request.len() <= *reach) {
                Some(least) => (REACHES[least..].iter())
                    .flat_map(|reach| request.terms.iter().map(|term| (*reach, term.bits())))
                    .collect(),
                None => vec![(KEPT_TERMS + 1, crate::text::hash(opening) as u32)],
            };
            for (reach, key) in keys {
                for scope in is_spread.then_some(None).into_iter().chain([Some(*project)]) {
                    found.entry((reach, key, scope)).or_default().push(place);
                }
            }
        }
        // Cues that fit the same episodes are one trial; it keeps the shortest reach.
        let mut seen = BTreeSet::new();
        let with_pairs = |((reach, ..), members): ((usize, _, _), Vec<usize>)| {
            let pairs = if reach == KEPT_TERMS { self.parts(&members) } else { Vec::new() };
            [members].into_iter().chain(pairs).map(move |members| (reach, members))
        };
        let candidate = |(reach, members): (usize, Vec<usize>)| {
            (self.sittings(members.iter().copied()) >= LEAST_SITTINGS && seen.insert(members.clone()))
                .then(|| Candidate { terms: self.shared_terms(&members), reach, members })
        };
        found.into_iter().flat_map(with_pairs).filter_map(candidate).collect()
    }

    /// The terms that every one of `members` has.
    fn shared_terms(&self, members: &[usize]) -> Vec<Term> {
        let terms = |member: &usize| &self.episodes[*member].request.terms;
        let first = members.first().into_iter().flat_map(terms).copied();
        first.filter(|term| members.iter().all(|member| terms(member).contains(term))).collect()
    }

    /// `Σ hits · ln(rate / usual rate)` over the steps of `members`, if they have a procedure that chance doesn't explain.
    fn merit(&self, members: &[usize], threshold: f64) -> Option<f32> {
        let members = self.since_change(members);
        let steps = self.steps(members);
        let count = members.len();
        let is_sure =
            steps.iter().any(|step| binomial_tail(step.hits as u32, count as u32, step.usual.into()) <= threshold);
        let ids: Vec<u32> = steps.iter().map(|step| step.id).collect();
        let gain = |step: &Rate| step.hits as f32 * libm::logf(step.hits as f32 / count as f32 / step.usual);
        // The answer to a long brief is its edits, and the commands around them are not.
        let is_brief = members.iter().all(|member| self.episodes[*member].request.len() > KEPT_TERMS);
        let is_by_product = steps.iter().all(|step| step.is_by_product(count))
            || is_brief && 2 * members.iter().filter(|member| self.episodes[**member].edited).count() > count;
        (is_sure && !is_by_product && self.is_asked_for(members, &ids)).then(|| steps.iter().map(gain).sum())
    }

    /// Whether the steps are what was asked, rather than what a topic tends to bring: they are much of what is done,
    /// and they follow terse requests, one wording again and again, or two words together.
    fn is_asked_for(&self, members: &[usize], steps: &[u32]) -> bool {
        let runs: Vec<&Episode> =
            members.iter().map(|member| self.episodes[*member]).filter(|episode| follows(episode, steps)).collect();
        let explained =
            runs.iter().map(|episode| overlap(&worked(episode), steps)).sum::<f32>() / runs.len().max(1) as f32;
        let is_terse = runs.iter().filter(|episode| episode.request.len() <= TERSE).count() >= 2;
        let is_formula = runs.iter().any(|episode| {
            runs.iter().filter(|other| other.request.terms == episode.request.terms).count() >= LEAST_SITTINGS
        });
        let is_phrase = self.shared_terms(members).len() > 1 && steps.len() > 1;
        explained >= if steps.len() == 1 { LEAST_EXPLAINED_ALONE } else { LEAST_EXPLAINED }
            && (is_terse || is_formula || is_phrase)
    }

    /// Splits off the requests in which a further word calls for further steps, as "push" does after "commit".
    fn refine(&self, mut candidate: Candidate, threshold: f64) -> Vec<Group> {
        let mut groups = Vec::new();
        let ids = |members: &[usize]| self.outline(members).ids();
        let steps = ids(&candidate.members);
        while let Some(members) = self.best_part(&candidate.members, &steps, threshold) {
            candidate.members.retain(|member| !members.contains(member));
            groups.push(Group {
                cues: vec![(self.shared_terms(&members), candidate.reach)],
                steps: ids(&members),
                members,
            });
        }
        let Candidate { terms, reach, members } = candidate;
        let rest = Group { cues: vec![(terms, reach)], steps: ids(&members), members };
        groups.insert(0, rest);
        groups.retain(|group| !group.steps.is_empty());
        groups
    }

    /// For each word that some of `members` have, those that have it.
    fn parts(&self, members: &[usize]) -> Vec<Vec<usize>> {
        let mut parts = BTreeMap::<u32, Vec<usize>>::new();
        for &member in members {
            self.episodes[member]
                .request
                .terms
                .iter()
                .for_each(|term| parts.entry(term.bits()).or_default().push(member));
        }
        parts.into_values().filter(|part| (LEAST_SITTINGS..members.len()).contains(&part.len())).collect()
    }

    /// The part of `members` that shares a word and a step which the others mostly lack.
    fn best_part(&self, members: &[usize], steps: &[u32], threshold: f64) -> Option<Vec<usize>> {
        let parts = self.parts(members);
        let tried = parts.len() as f64;
        let merit = |part: &Vec<usize>| {
            let is_own = |step: &Rate| {
                let all = members.iter().filter(|member| self.episodes[**member].deed(step.id).is_some()).count();
                let [hits, size, other_hits, others] =
                    [step.hits, part.len(), all - step.hits, members.len() - part.len()].map(|count| count as u32);
                !steps.contains(&step.id)
                    && fisher_greater(hits, size, other_hits, others) <= FALSE_ALARM_CHANCE / tried
            };
            self.merit(part, threshold).filter(|_| self.steps(part).iter().any(is_own))
        };
        parts
            .into_iter()
            .filter_map(|part| Some((merit(&part)?, part)))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, part)| part)
    }

    /// One deed is one job in any words, so `group` joins one with the same steps.
    fn join(&self, groups: &mut Vec<Group>, group: Group) {
        match groups.iter_mut().find(|other| is_same(&other.steps, &group.steps)) {
            Some(other) => other.absorb(group.cues, &group.members),
            None => groups.push(group),
        }
    }

    /// Gives a group the terse wordings, too rare for a cue of their own, that are answered with just its steps.
    fn adopt_wordings(&self, groups: &mut [Group], is_taken: &[bool]) {
        let mut wordings = BTreeMap::<u32, Vec<usize>>::new();
        for (place, episode) in self.episodes.iter().enumerate().filter(|(place, _)| !is_taken[*place]) {
            if (1..=TERSE).contains(&episode.request.len()) {
                wordings.entry(episode.wording).or_default().push(place);
            }
        }
        for members in wordings.into_values() {
            let fits = |group: &&mut Group| {
                let alike = members.iter().filter(|at| is_same(&worked(self.episodes[**at]), &group.steps)).count();
                // One use proves little, unless it repeats a long procedure.
                is_mostly(alike, members.len()) && alike * group.steps.len() >= 4
            };
            if let Some(group) = groups.iter_mut().find(fits) {
                let terms = self.shared_terms(&members);
                let reach = terms.len();
                group.absorb(vec![(terms, reach)], &members);
            }
        }
    }
}

impl Group {
    fn absorb(&mut self, cues: Vec<(Vec<Term>, usize)>, members: &[usize]) {
        self.cues.extend(cues);
        self.members.extend(members);
        self.members.sort_unstable();
    }
}

/// Whether `episode` has at least half of `steps`.
pub(super) fn follows(episode: &Episode, steps: &[u32]) -> bool {
    2 * steps.iter().filter(|id| episode.deed(**id).is_some()).count() >= steps.len().max(1)
}

/// Jaccard's index: the share of their union that two sets have in common.
fn overlap(a: &[u32], b: &[u32]) -> f32 {
    let shared = a.iter().filter(|id| b.contains(id)).count();
    shared as f32 / (a.len() + b.len() - shared).max(1) as f32
}

fn is_same(a: &[u32], b: &[u32]) -> bool {
    overlap(a, b) >= SAME_DEEDS
}
