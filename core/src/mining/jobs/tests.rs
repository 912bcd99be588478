use std::{collections::VecDeque, format, string::String, vec::Vec};

use serde::de::DeserializeOwned;

use super::*;
use crate::embed::Vector;
use crate::{
    EventKey, Timestamp,
    embed::{LEXICAL, lexical_vector},
};

const HOUR: i64 = 3_600_000;

/// Feeds a miner acts a fixed time apart.
struct Person<'a> {
    jobs: Jobs<'a>,
    acts: i64,
    gap_millis: i64,
}

impl<'a> Person<'a> {
    fn new() -> Self {
        Self::with(Jobs::owned(64, LEXICAL, None))
    }

    fn with(jobs: Jobs<'a>) -> Self {
        Self { jobs, acts: 0, gap_millis: HOUR }
    }

    fn act<'t>(&mut self, kind: ActKind, text: &'t str) -> Act<'t> {
        self.acts += 1;
        Act::new(EventKey { instant: Timestamp::from_millis(self.acts * self.gap_millis), position: 0 }, kind, text)
    }

    fn does(&mut self, kind: ActKind, text: &str, category: Option<&str>) -> Placement {
        let act = Act { category, ..self.act(kind, text) };
        self.jobs.observe(&act)
    }

    fn asks(&mut self, text: &str) -> Placement {
        self.does(ActKind::Request, text, None)
    }

    /// Asks with a vector at `degrees` in a plane.
    fn asks_at(&mut self, text: &str, degrees: f32) -> Placement {
        let vector = Vector::new(&[libm::cosf(degrees.to_radians()), libm::sinf(degrees.to_radians())], 1.0);
        let act = Act { vector: Some(&vector), ..self.act(ActKind::Request, text) };
        self.jobs.observe(&act)
    }

    fn job_of(&self, text: &str) -> Option<&Job> {
        self.jobs.get(self.jobs.classify(ActKind::Request, text, None)?)
    }
}

const PLANE: EmbedderInfo = EmbedderInfo { multilingual: true, ..EmbedderInfo::new("plane", 1, 2, 0.8) };

#[derive(Clone, Debug, Default, PartialEq)]
struct Saved(VecDeque<Vec<u8>>);

impl Saved {
    fn of(jobs: &Jobs) -> Self {
        let mut saved = Self::default();
        jobs.save(&mut saved).unwrap();
        saved
    }
}

impl StateWriter for Saved {
    fn put<T: Serialize>(&mut self, value: &T) -> Result<(), StateError> {
        self.0.push_back(postcard::to_allocvec(value).map_err(|_| StateError)?);
        Ok(())
    }
}

impl StateReader for Saved {
    fn take<T: DeserializeOwned>(&mut self) -> Result<T, StateError> {
        postcard::from_bytes(&self.0.pop_front().ok_or(StateError)?).map_err(|_| StateError)
    }
}

fn nonsense(rng: &mut fastrand::Rng) -> String {
    (0..27).map(|at| if at % 7 == 6 { ' ' } else { rng.lowercase() }).collect()
}

/// Acts from so few words that jobs keep joining, merging, splitting and being evicted.
fn busy_acts(seed: u64, count: usize) -> Vec<(ActKind, String)> {
    let words: Vec<&str> = "open close porch attic tulips roses walrus report invoice not 7 的 '".split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut act = || {
        let text: Vec<&str> = (0..rng.usize(..4)).map(|_| words[rng.usize(..words.len())]).collect();
        let kinds = [ActKind::Command, ActKind::Integration];
        (kinds.get(rng.usize(..12)).copied().unwrap_or_default(), text.join(" "))
    };
    (0..count).map(|_| act()).collect()
}

#[test]
fn rewordings_join_and_the_commonest_comes_first() {
    let mut person = Person::new();
    let first = person.asks("summarize the slack discussions");
    assert_eq!(person.jobs.get(first.slot).unwrap().cohesion(), 1.0);
    for text in ["slack discussion summary for me", "Slack discussion summary for me!"] {
        assert_eq!(person.asks(text), Placement::existing(first.slot));
    }
    assert!(person.asks("water the lawn").fresh);
    let job = person.jobs.get(first.slot).unwrap();
    let wordings: Vec<_> = job.wordings().map(|used| (used.count, used.origin.instant.millis() / HOUR)).collect();
    assert_eq!((job.samples(), wordings), (3, std::vec![(2, 3), (1, 1)]));
    assert!((0.5..1.0).contains(&job.cohesion()));
}

#[test]
fn one_wording_stays_fully_cohesive() {
    let mut person = Person::new();
    for _ in 0..500 {
        person.asks("water the lawn");
    }
    assert!(person.job_of("water the lawn").unwrap().cohesion() > 0.99);
}

#[test]
fn converging_jobs_merge_into_the_older() {
    let mut person = Person::with(Jobs::owned(8, PLANE, Some(0.8)));
    let (older, newer) = (person.asks_at("ant", 0.0), person.asks_at("bee", 42.0));
    let id = person.jobs.get(older.slot).unwrap().id();
    assert!(newer.fresh);
    assert_eq!(
        person.asks_at("cow", 22.0),
        Placement { absorbed: Some(newer.slot), ..Placement::existing(older.slot) }
    );
    assert_eq!(person.job_of("bee").map(|job| (job.id(), job.samples())), Some((id, 3)));
    assert!(person.jobs.get(newer.slot).is_none());
    assert_eq!(person.asks_at("doe", 180.0), Placement::fresh(newer.slot));
}

#[test]
fn a_detail_stays_in_its_job_until_it_is_a_habit_of_its_own() {
    let mut person = Person::new();
    let request = |city| format!("show the weather forecast in {city}");
    let slot = person.asks(&request("Oslo")).slot;
    for city in ["Lima", "Oslo", "Quito"] {
        assert_eq!(person.asks(&request(city)).slot, slot);
    }
    assert!(person.asks(&request("Lima")).fresh);
    for city in ["Oslo", "Lima", "Oslo", "Lima"] {
        assert_eq!(person.asks(&request(city)).absorbed, None);
    }
    let samples = ["Oslo", "Lima"].map(|city| person.job_of(&request(city)).unwrap().samples());
    assert_eq!(samples, [5, 4]);
}

#[test]
fn requests_are_the_same_unless_opposed_or_unlike() {
    let same = |a, b| same_request(LEXICAL, None, (a, &lexical_vector(a)), (b, &lexical_vector(b)));
    assert!(same("close the attic window", "please shut the loft windows"));
    assert!(same("run the benchmarks", "run the benchmraks"));
    assert!(!same("close the attic window", "open the attic window"));
    assert!(!same("tail the nginx error logs", "tail the redis error logs"));
    assert!(!same("close the attic window", "order a pizza"));
}

#[test]
fn commands_and_actions_are_told_by_their_form() {
    let mut person = Person::new();
    let mut is_new = |kind, text| person.does(kind, text, None).fresh;
    let commands = ["git push", "git pull", "git commit -m 'one'", "git commit -am two", "git push -f", "42", "43"];
    assert_eq!(commands.map(|line| is_new(ActKind::Command, line)), [true, true, true, false, false, true, true]);
    let actions = ["slack_read(#dev): 87 messages", "slack_read(#dev): no messages", "light.hall on", "light.hall off"];
    assert_eq!(actions.map(|action| is_new(ActKind::Integration, action)), [true, false, true, true]);
    assert!(is_new(ActKind::Request, "git push"));
}

#[test]
fn a_missing_category_comes_from_similar_labelled_acts() {
    let mut person = Person::new();
    let acts = [
        (ActKind::Request, "turn off the porch light", None, Some("home")),
        (ActKind::Request, "turn on the porch light", Some("Home"), Some("home")),
        (ActKind::Request, "turn on the garage light", None, Some("home")),
        (ActKind::Request, "summarize the quarterly report", None, None),
        (ActKind::Command, "git push", Some("code"), Some("code")),
        (ActKind::Command, "git push", Some("code"), Some("code")),
        (ActKind::Command, "git push", Some("chores"), Some("code")),
        (ActKind::Command, "git pull", None, Some("code")),
        (ActKind::Command, "make", None, None),
    ];
    let slots = acts.map(|(kind, text, given, _)| person.does(kind, text, given).slot);
    for (slot, (_, text, _, expected)) in slots.into_iter().zip(acts) {
        assert_eq!(person.jobs.category(slot).map(|category| category.hash), expected.map(hash_caseless), "{text}");
    }
}

#[test]
fn a_weekly_habit_outlives_ten_tables_of_one_offs_a_week() {
    let mut tables = JobTables::<24>::new();
    let (mut person, mut rng) = (Person::with(Jobs::borrowed(&mut tables, LEXICAL, None)), fastrand::Rng::with_seed(3));
    person.gap_millis = 7 * 24 * HOUR / 240;
    for _ in 0..8 {
        person.asks("write the weekly status report");
        for _ in 0..240 {
            person.asks(&nonsense(&mut rng));
        }
    }
    // Only its first use was forgotten.
    assert_eq!(person.job_of("write the weekly status report").map(Job::samples), Some(7));
}

#[test]
fn every_act_is_classified_where_it_was_counted() {
    for capacity in [1, 2, 12, 200] {
        let mut person = Person::with(Jobs::owned(capacity, LEXICAL, None));
        for (kind, text) in busy_acts(capacity as u64, 1500) {
            let placement = person.does(kind, &text, None);
            // A merge keeps only the commonest wordings of the two jobs.
            if placement.absorbed.is_none() {
                assert_eq!(person.jobs.classify(kind, &text, None), Some(placement.slot), "{text}");
            }
            assert!(person.jobs.is_consistent() && placement.absorbed != Some(placement.slot));
        }
        let ids: std::collections::BTreeSet<u64> = person.jobs.iter().map(|(_, job)| job.id()).collect();
        assert_eq!(ids.len(), person.jobs.iter().count());
    }
}

#[test]
fn no_job_ever_holds_two_bonds() {
    for capacity in [2, 12, 200] {
        let (mut person, mut rng) = (Person::with(Jobs::owned(capacity, LEXICAL, None)), fastrand::Rng::with_seed(6));
        let mut bonds = std::collections::BTreeMap::new();
        for (kind, text) in busy_acts(capacity as u64, 3000) {
            let bases = [Basis::Deed, Basis::Deed, Basis::Split, Basis::Joined];
            let bond = bases.get(rng.usize(..8)).map(|&basis| Bond { basis, key: hash([basis as u8, rng.u8(..5)]) });
            let act = Act { bond, ..person.act(kind, &text) };
            let Placement { slot, fresh, absorbed, .. } = person.jobs.observe(&act);
            if fresh {
                bonds.remove(&slot);
            }
            assert_eq!(absorbed.and_then(|absorbed| bonds.remove(&absorbed)), None);
            if let Some(bond) = bond {
                assert_eq!((*bonds.entry(slot).or_insert(bond), person.jobs.bound(bond)), (bond, Some(slot)));
            }
            assert!(person.jobs.is_consistent());
        }
        let ids: std::collections::BTreeSet<u64> = person.jobs.iter().map(|(_, job)| job.id()).collect();
        assert_eq!(ids.len(), person.jobs.iter().count());
    }
}

#[test]
fn restarts_and_borrowed_tables_change_nothing() {
    let mut tables = JobTables::<12>::new();
    let mut steady = Person::with(Jobs::borrowed(&mut tables, LEXICAL, None));
    let mut restarted = Person::with(Jobs::owned(12, LEXICAL, None));
    for batch in busy_acts(4, 1000).chunks(37) {
        for (kind, text) in batch {
            assert_eq!(steady.does(*kind, text, None), restarted.does(*kind, text, None));
        }
        let mut saved = Saved::of(&restarted.jobs);
        assert_eq!(saved, Saved::of(&steady.jobs));
        restarted.jobs = Jobs::owned(12, LEXICAL, None);
        restarted.jobs.restore(&mut saved).unwrap();
    }
}

#[test]
fn damaged_state_is_refused_or_harmless() {
    let (mut person, mut rng) = (Person::with(Jobs::owned(6, LEXICAL, None)), fastrand::Rng::with_seed(5));
    let acts = busy_acts(5, 40);
    acts.iter().for_each(|(kind, text)| _ = person.does(*kind, text, None));
    let saved = Saved::of(&person.jobs);
    assert_eq!(Jobs::owned(2, LEXICAL, None).restore(&mut saved.clone()), Err(StateError));
    assert_eq!(Jobs::owned(6, PLANE, None).restore(&mut saved.clone()), Err(StateError));
    for _ in 0..300 {
        let mut damaged = saved.clone();
        let value = &mut damaged.0[rng.usize(..saved.0.len())];
        let at = rng.usize(..value.len());
        value[at] = rng.u8(..);
        _ = person.jobs.restore(&mut damaged);
        acts.iter().for_each(|(kind, text)| _ = person.does(*kind, text, None));
        assert!(person.jobs.is_consistent());
    }
}

#[test]
fn a_job_fits_its_memory_budget() {
    assert!(size_of::<JobTables<24>>() <= 24 * 824);
}
