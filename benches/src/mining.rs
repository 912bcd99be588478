//! A miner with full tables, and more acts for it.

use habitude_core::{
    Event, EventKey, EventKind,
    embed::{LEXICAL, Vector, lexical_vector},
    mining::{Act, ActKind, Miner},
};

use crate::{END, Person};

/// Enough that the processor learns no branch by heart.
const DISTINCT_ACTS: usize = 30_000;
const MINUTES_BETWEEN_ACTS: i64 = 3;

/// Feeds a miner requests and commands in turn, embedded beforehand.
pub struct Feed {
    /// What has observed them.
    pub miner: Miner<'static>,
    acts: Vec<(Event, Option<Vector>)>,
    observed: usize,
}

impl Feed {
    /// A miner that has observed `count` acts.
    pub fn after(count: usize) -> Self {
        let mut person = Person::new(2);
        let act = |index: usize| {
            if index.is_multiple_of(2) {
                return (Event::new(EventKind::Command, person.command()), None);
            }
            let text = person.request();
            let vector = lexical_vector(&text);
            (Event::new(EventKind::Task, text), Some(vector))
        };
        let acts = (0..DISTINCT_ACTS).map(act).collect();
        let mut feed = Self { miner: Miner::owned(LEXICAL, None), acts, observed: 0 };
        (0..count).for_each(|_| feed.observe_next());
        feed
    }

    /// Lets the miner observe one more act.
    pub fn observe_next(&mut self) {
        let (event, vector) = &self.acts[self.observed % self.acts.len()];
        let time = END.plus_minutes(self.observed as i64 * MINUTES_BETWEEN_ACTS);
        let key = EventKey { instant: time.instant, position: self.observed as u64 };
        let kind = if vector.is_some() { ActKind::Request } else { ActKind::Command };
        let mut act = Act::new(key, kind, &event.description);
        (act.vector, act.time) = (vector.as_ref(), Some(time));
        self.miner.observe(&act);
        self.observed += 1;
    }
}
