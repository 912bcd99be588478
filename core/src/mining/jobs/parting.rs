//! Finds that wordings which read alike are different jobs, from how they are used.

use core::mem::replace;

use super::{
    Bond, Jobs, Placement,
    centroids::{Neighbour, Standing, WordingInfo},
    contrast::Keywords,
    job::{Basis, Tally, WORDINGS},
    label::{Labels, Style},
    point::{Point, PointRef},
    requests::{MAX_WEIGHT, settled_uses},
};
use crate::{
    EventKey,
    mining::{
        Act,
        periods::{Periods, Times},
    },
};

/// A wording used this often is a habit of speech, and no accident.
pub(super) const WELL_USED: u32 = 2;
/// A wording can leave its job for never having strayed from its time until it has been used this often.
const PARTING_USES: u32 = 16;
/// Acts this close together are in one sitting.
const SITTING_MILLIS: i64 = 30 * 60_000;

/// A counted wording of a request.
#[derive(Clone, Copy)]
pub(super) struct Held<'a> {
    pub tally: &'a Tally,
    pub info: &'a WordingInfo,
}

impl Held<'_> {
    fn recurs(self) -> bool {
        self.tally.count >= WELL_USED
    }

    /// Whether it differs from `other` by what may be a loose synonym, and is used in its place.
    fn stands_in(self, other: Self) -> bool {
        self.info.keywords.may_stand_in(&other.info.keywords) && self.info.usage.shares_slot(other.info.usage)
    }

    /// The times that belong to this wording, if it and `other` keep to different ones. Wordings that differ only
    /// in a quantity never do: those are the values of one job.
    fn own_times(self, other: Self) -> Option<Times> {
        let (ours, theirs) = (self.tally.periods, other.tally.periods);
        if self.info.keywords.repeats(&other.info.keywords) {
            None
        } else if self.tally.count.min(other.tally.count) > PARTING_USES || !self.tally.keeps_other_times(other.tally) {
            self.info.usage.own_times(other.info.usage, self.tally.count.min(other.tally.count))
        } else if theirs.is_narrow() && !ours.is_narrow() {
            Some(Times::daily(Periods::ALL.without(theirs.widened())))
        } else {
            Some(Times::daily(ours.widened()))
        }
    }
}

/// What stands against a merge of two jobs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Objection {
    None,
    /// They have been found to differ, so likeness is not enough unless they also take turns.
    Parted,
    /// They may well be different things, unless they clearly take turns.
    Doubt,
    Veto,
}

impl Jobs<'_> {
    /// The counted wordings of the job in `row`.
    pub(super) fn held(&self, row: usize) -> impl Iterator<Item = Held<'_>> + Clone {
        let tallies = &self.jobs[self.centroids.rows[row].slot.index()].tallies;
        let all = tallies.iter().zip(&self.centroids.wording_infos[row]).map(|(tally, info)| Held { tally, info });
        all.filter(|held| held.tally.is_used())
    }

    /// Notes when the wording in `place` was used, and beside which others. `before` is its previous use.
    pub(super) fn note_use(&mut self, row: usize, place: usize, act: &Act, before: Option<EventKey>) {
        let tallies = &self.jobs[self.centroids.rows[row].slot.index()].tallies;
        let infos = &mut self.centroids.wording_infos[row];
        if tallies[place].count == WELL_USED {
            self.labels.note_recurring(infos[place].keywords.style());
        }
        let Some(time) = act.time else { return };
        infos[place].usage.note(time, tallies[place].count);
        let is_near = |key: EventKey| {
            key.instant != EventKey::UNDATED && act.key.instant.millis_since(key.instant).abs() <= SITTING_MILLIS
        };
        let is_beside = |other: &usize| {
            let tally = &tallies[*other];
            tally.is_used() && is_near(tally.origin) && !infos[*other].keywords.repeats(&infos[place].keywords)
        };
        if let Some(other) = (0..tallies.len()).find(is_beside).filter(|_| !before.is_some_and(is_near)) {
            [place, other].into_iter().for_each(|place| infos[place].usage.note_beside());
        }
    }

    /// Gives the wording of `act`, in `place`, a job of its own if it has turned out to be one.
    pub(super) fn part(&mut self, row: usize, place: usize, act: &Act) -> Option<Placement> {
        let slot = self.centroids.rows[row].slot;
        let own =
            Held { tally: &self.jobs[slot.index()].tallies[place], info: &self.centroids.wording_infos[row][place] };
        let (keywords, uses) = (&own.info.keywords, own.tally.count);
        let others =
            self.held(row).filter(|other| other.tally.hash != own.tally.hash && !other.info.keywords.repeats(keywords));
        let adapts = self.thresholds.adapts();
        // Of wordings used equally often this one is the latest, and leaves.
        let favourite =
            others.clone().filter(|other| other.tally.count >= uses).max_by_key(|other| other.tally.strength());
        let times = favourite.and_then(|favourite| own.own_times(favourite)).filter(|_| adapts);
        let is_rival = || {
            own.info.standing == Standing::OnTrial
                && others
                    .clone()
                    .any(|other| other.recurs() && keywords.rivals(&other.info.keywords) && !own.stands_in(other))
        };
        let is_label = || {
            let mut labels = others.clone().filter(|other| other.tally.count + 1 >= uses).filter_map(|other| {
                self.labels
                    .compare(keywords, &other.info.keywords)
                    .filter(|labels| *labels == Labels::Unrelated || other.recurs())
            });
            own.info.standing != Standing::Vouched
                && labels.next().is_some()
                && !others
                    .clone()
                    .any(|other| other.tally.count + 1 >= uses && keywords.rewords(act.text, &other.info.keywords))
                && !self.thresholds.is_paraphrase(self.similarity_to_rest(row, uses, act), self.labels)
        };
        let is_beside = || own.info.usage.is_beside(uses) && favourite.is_some();
        let leaves = times.is_some() || is_rival() || adapts && (is_beside() || is_label());
        drop(others);
        leaves.then(|| Placement { parted: times.map(|times| (slot, times)), ..self.split(row, place, act) })
    }

    /// The similarity of `act`, whose wording has had `uses`, to the other acts of the job in `row`.
    fn similarity_to_rest(&self, row: usize, uses: u32, act: &Act) -> f32 {
        let (point, weight) = (Point::of(self.centroids.layout, act.text, act.vector), self.centroids.rows[row].weight);
        let own_weight = settled_uses(uses - 1).min(u32::from(weight) / 2) as f32;
        let rest = Point::mean((self.centroids.point(row), weight.into()), (point.as_ref(), -own_weight));
        point.as_ref().similarity(rest.as_ref())
    }

    /// Whether a new wording is another label than those of `job`, and so can't join it.
    pub(super) fn is_other_label(&self, job: &Neighbour, text: &str, keywords: &Keywords) -> bool {
        let is_other = |held: Held| {
            (held.recurs() || self.labels.are_usual())
                && self.labels.compare(keywords, &held.info.keywords) == Some(Labels::Unrelated)
        };
        self.thresholds.adapts()
            && !self.thresholds.is_paraphrase(job.similarity, self.labels)
            && self.held(job.row).any(is_other)
            && !self.held(job.row).any(|held| keywords.rewords(text, &held.info.keywords))
    }

    /// Whether a new wording differs from one in the job by a word that means something else.
    pub(super) fn has_rival(&self, row: usize, text: &str, keywords: &Keywords, point: PointRef) -> bool {
        let centroid = self.centroids.point(row);
        // The wordings' own vectors are gone. In a varied job none is nearer to the centroid than
        // its tightness, so the cosine is taken relative to that.
        let cosine = point.trusted_cosine(centroid).map(|cosine| cosine / centroid.scale.tightness());
        match self.held(row).find(|held| keywords.restates(&held.info.keywords)) {
            Some(restated) => restated.info.standing == Standing::OnTrial,
            None => self.held(row).any(|held| keywords.means_other(text, &held.info.keywords, cosine)),
        }
    }

    /// What stands against a merge of the job in `row` with `other`.
    pub(super) fn objection(&self, row: usize, other: &Neighbour) -> Objection {
        let bases = [row, other.row].map(|row| self.jobs[self.centroids.rows[row].slot.index()].basis);
        let favourites = [row, other.row].map(|row| self.held(row).max_by_key(|held| held.tally.strength()));
        let (true, [Some(ours), Some(theirs)]) =
            (bases.contains(&Basis::Likeness) && bases.iter().all(|basis| basis.is_open()), favourites)
        else {
            return Objection::Veto;
        };
        let of_words = |ours: Held, theirs: Held| {
            let (recurs, ours, theirs) = (ours.recurs() || theirs.recurs(), &ours.info.keywords, &theirs.info.keywords);
            match recurs && ours.rivals(theirs) {
                _ if ours.opposes(theirs) => Objection::Veto,
                true if ours.may_stand_in(theirs) => Objection::Parted,
                true => Objection::Veto,
                false => Objection::None,
            }
        };
        let pairs = self.held(row).flat_map(|ours| self.held(other.row).map(move |theirs| of_words(ours, theirs)));
        let is_paraphrase = self.thresholds.is_paraphrase(other.similarity, self.labels);
        let labels = self.labels.compare(&ours.info.keywords, &theirs.info.keywords).filter(|_| !is_paraphrase);
        let of_use = match labels.filter(|_| ours.recurs() || theirs.recurs() || self.labels.are_usual()) {
            _ if !self.thresholds.adapts() || ours.info.keywords.repeats(&theirs.info.keywords) => Objection::None,
            _ if ours.own_times(theirs).is_some() => Objection::Veto,
            Some(Labels::Unrelated) => Objection::Veto,
            Some(Labels::Related) => Objection::Doubt,
            None if [ours, theirs].iter().any(|held| held.info.standing == Standing::Parted)
                && ours.recurs()
                && theirs.recurs() =>
            {
                Objection::Parted
            }
            None => Objection::None,
        };
        pairs.fold(of_use, Objection::max)
    }

    /// Whether all that the job in `row` and `other` have in common is noise: no word, and a similarity that only a
    /// model could make anything of, and only between sentences.
    pub(super) fn are_strangers(&self, row: usize, other: &Neighbour) -> bool {
        let is_said = |row| self.held(row).any(|held| held.info.keywords.style() == Style::Sentence);
        let is_understood = self.centroids.point(row).trusted_cosine(self.centroids.point(other.row)).is_some();
        let shares_a_term =
            |ours: Held| self.held(other.row).any(|theirs| ours.info.keywords.shares_a_term(&theirs.info.keywords));
        !(self.thresholds.is_related(other.similarity)
            || is_understood && (is_said(row) || is_said(other.row))
            || self.held(row).any(shares_a_term))
    }

    /// Whether the jobs in two slots are surely different things, rather than wordings that have drifted apart.
    #[cfg(feature = "alloc")]
    pub(crate) fn tells_apart(&self, a: super::JobSlot, b: super::JobSlot) -> bool {
        let rows = [a, b].map(|slot| self.get(slot).and_then(|job| job.centroid).map(usize::from));
        let [Some(row), Some(other)] = rows else { return a != b };
        let similarity = self.centroids.point(row).similarity(self.centroids.point(other));
        a != b && self.objection(row, &Neighbour { row: other, slot: b, similarity, crowding: 0.0 }) != Objection::None
    }

    /// Gives the wording of `act`, in `place`, a job of its own, with the wordings that repeat it.
    fn split(&mut self, row: usize, place: usize, act: &Act) -> Placement {
        let parent = self.centroids.rows[row].slot;
        let keywords = self.centroids.wording_infos[row][place].keywords.clone();
        let mut leaving = heapless::Vec::<(Tally, WordingInfo), WORDINGS>::new();
        self.reindexing(parent, |jobs| {
            let (job, infos) = (&mut jobs.jobs[parent.index()], &mut jobs.centroids.wording_infos[row]);
            for at in (place..WORDINGS).chain(0..place) {
                if at == place || job.tallies[at].is_used() && infos[at].keywords.repeats(&keywords) {
                    job.samples = job.samples.saturating_sub(job.tallies[at].count).max(1);
                    let tally = replace(&mut job.tallies[at], Tally::UNUSED);
                    leaving.push((tally, replace(&mut infos[at], WordingInfo::UNUSED))).ok();
                }
            }
        });
        let uses = leaving.iter().map(|(tally, _)| tally.count).fold(0, u32::saturating_add);
        let point = Point::of(self.centroids.layout, act.text, act.vector);
        self.shift(row, point.as_ref(), -(settled_uses(uses - 1) as f32));
        let loyalty = self.jobs[parent.index()].loyalty;
        let slot = self.create_request(act, Bond::LIKENESS, leaving[0].0.hash, &point, keywords);
        self.reindexing(slot, |jobs| {
            let job = &mut jobs.jobs[slot.index()];
            (job.tallies, job.samples, job.loyalty) = ([Tally::UNUSED; WORDINGS], uses, loyalty);
            let Some(row) = job.centroid.map(usize::from) else { return };
            jobs.centroids.rows[row].weight = uses.min(MAX_WEIGHT.into()) as u8;
            for (at, (tally, info)) in leaving.into_iter().enumerate() {
                job.tallies[at] = tally;
                jobs.centroids.wording_infos[row][at] =
                    WordingInfo { usage: info.usage.alone(), standing: Standing::Parted, ..info };
            }
        });
        self.retention.renew(slot, loyalty);
        Placement::fresh(slot)
    }
}
