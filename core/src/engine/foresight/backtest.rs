//! Trying the predictor on a log, one event at a time, with nothing stored.

use alloc::{
    collections::{BTreeMap, VecDeque},
    string::String,
    vec::Vec,
};

use super::GUESSES;
use crate::{
    Error, Event, EventKey, Settings,
    action::FieldWatch,
    embed::{Embedder, EmbedderInfo, Vector},
    engine::folds::{Bonds, act, act_kind, watch},
    mining::{ActKind, Guess, Miner, REMEMBERED_ACTS},
    privacy,
    replies::LastReplies,
};

/// How many vectors are kept, so that a request which keeps coming back is embedded once.
const CACHED_VECTORS: usize = 1024;

/// A blank miner that guesses each event before it learns from it, as [`Engine::next`](crate::Engine::next) would.
pub struct Backtest {
    miner: Miner<'static>,
    settings: Settings,
    /// The text of each act that the predictor remembers, latest first.
    texts: VecDeque<String>,
    acts: u64,
    replies: LastReplies,
    fields: FieldWatch,
    bonds: Bonds,
    vectors: BTreeMap<String, Vector>,
}

/// The guesses that were made for one event.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trial {
    /// Up to three descriptions, likeliest first.
    pub guesses: Vec<String>,
    /// Whether the event is one of the person's own acts, which is all that is guessed at.
    pub scored: bool,
    /// Which guess was right, from 0: the same line, or for a request the same job.
    pub hit: Option<usize>,
}

impl Backtest {
    /// A backtest for the vectors of `embedder`.
    pub fn new(embedder: EmbedderInfo, settings: Settings) -> Self {
        let miner = Miner::owned(embedder, settings.similarity_threshold);
        Self {
            miner,
            settings,
            texts: VecDeque::new(),
            acts: 0,
            replies: LastReplies::default(),
            fields: FieldWatch::default(),
            bonds: Bonds::default(),
            vectors: BTreeMap::new(),
        }
    }

    /// Guesses `event` from its time, session and project alone, and then learns from it.
    pub fn replay(&mut self, event: Event, embedder: &mut dyn Embedder) -> Result<Trial, Error> {
        let guesses =
            self.miner.guesses(event.trusted_time(), event.session.as_deref(), event.project.as_deref(), GUESSES);
        let (guesses, texts): (Vec<Guess>, _) =
            guesses.into_iter().filter_map(|guess| Some((guess, self.wording(&guess)?))).unzip();
        let mut trial = Trial { guesses: texts, ..Trial::default() };

        let Some(event) = privacy::admit(event, &self.settings, &self.replies)? else { return Ok(trial) };
        let kind = act_kind(&event, &self.replies);
        self.replies.observe(&event);
        let Some(kind) = kind else { return Ok(trial) };
        let vector = (kind == ActKind::Request).then(|| self.vector(&event.description, embedder)).transpose()?;
        let key = EventKey { instant: event.time.map_or(EventKey::UNDATED, |time| time.instant), position: self.acts };
        watch(&mut self.fields, &event);
        self.bonds.passing = self.fields.passing();
        let placed = self.miner.observe(&act(key, kind, &event, vector.as_ref(), &self.bonds));

        let same_job = |guess: &Guess| guess.slot == placed.slot && guess.job_in(self.miner.jobs()).is_some();
        trial.scored = true;
        trial.hit = guesses.iter().zip(&trial.guesses).position(|(guess, text)| {
            text.trim() == event.description.trim() || kind == ActKind::Request && same_job(guess)
        });
        self.texts.truncate(REMEMBERED_ACTS - 1);
        self.texts.push_front(event.description);
        self.acts += 1;
        Ok(trial)
    }

    /// A request's commonest wording if that is still remembered, or else the latest.
    fn wording(&self, guess: &Guess) -> Option<String> {
        let request = guess.job_in(self.miner.jobs()).filter(|job| job.kind() == ActKind::Request);
        let commonest = request.and_then(|job| job.wordings().next()).map(|wording| wording.origin);
        let text = |key: EventKey| self.texts.get(usize::try_from(self.acts - 1 - key.position).ok()?);
        commonest.and_then(text).or_else(|| text(guess.origin)).cloned()
    }

    fn vector(&mut self, text: &str, embedder: &mut dyn Embedder) -> Result<Vector, Error> {
        if let Some(vector) = self.vectors.get(text) {
            return Ok(vector.clone());
        }
        if self.vectors.len() == CACHED_VECTORS {
            self.vectors.clear();
        }
        let vector = embedder.embed(text)?;
        self.vectors.insert(text.into(), vector.clone());
        Ok(vector)
    }
}
