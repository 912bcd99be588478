//! Tells a host what has happened, and when to look again.

mod member;
mod notice;

use std::{
    collections::BTreeMap,
    mem,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use habitude_core::{Moment, Outcome};
use serde::Serialize;

use self::member::Member;
pub use self::notice::{News, Notice};
use crate::{Error, ErrorKind, Habitude, Result, Stop, daemon::LOOK_GAP, json, running::Running, watch::Watch, when};

/// How soon a look that failed is tried again, and the longest rest where writes can't be watched for.
const RETRY_MINUTES: i64 = 1;
/// A sleep doesn't count the time that a machine is suspended, so the clock is read this often.
const CLOCK_CHECK: Duration = Duration::from_secs(60);

/// What one [`Habitude::poll`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Notices {
    /// What is new.
    pub notices: Vec<Notice>,
    /// When to poll again if nothing is stored meanwhile.
    #[serde(serialize_with = "json::moment")]
    pub wake_at: Moment,
    /// `wake_at` by the system's clock, which [`Options::now`](crate::Options::now) doesn't move.
    #[serde(skip)]
    alarm: SystemTime,
    #[serde(skip)]
    polled: Instant,
    #[serde(skip)]
    watch: Option<Arc<Watch>>,
}

impl Notices {
    /// Sleeps until it is time to poll again: at `wake_at`, or on Linux as soon as any process stores something.
    /// Returns false if `limit`, `stop` or a signal came first. It doesn't touch the disk, and other threads may
    /// use the [`Habitude`] meanwhile.
    pub fn sleep(&self, limit: Option<Duration>, stop: &Stop) -> bool {
        let began = Instant::now();
        loop {
            let left = self.alarm.duration_since(SystemTime::now()).unwrap_or_default();
            let gap = LOOK_GAP.saturating_sub(self.polled.elapsed());
            let watch = self.watch.as_deref().filter(|_| gap.is_zero());
            if left.is_zero() || watch.is_some_and(Watch::has_rung) {
                return !stop.is_asked();
            }
            let allowed = limit.map_or(Duration::MAX, |limit| limit.saturating_sub(began.elapsed()));
            let rest = left.min(allowed).min(if gap.is_zero() { CLOCK_CHECK } else { gap });
            if allowed.is_zero() || !stop.sleep(rest, watch.map(Watch::bell)) {
                return false;
            }
        }
    }
}

/// What a host has been told, and the runs that it has been given.
#[derive(Default)]
pub(crate) struct Listener {
    /// The first poll, and the watch that it set up if the system has one.
    start: Option<(Instant, Option<Arc<Watch>>)>,
    runs_skills: bool,
    members: BTreeMap<Option<String>, Member>,
    runs: BTreeMap<u64, (Option<String>, Running)>,
    last_run_id: u64,
}

impl Habitude {
    /// Looks for what a host should know: new proposals, slots that have opened or were missed, and triggers.
    /// Each is told once for as long as this value lives. It mines at the first poll and then as often as the daemon
    /// would. It serves the whole household, unless the current user is another member than the owner.
    ///
    /// With `run_skills` the host takes the runner's place. It is given each scheduled skill that is due, which no
    /// other process then gets, and answers with [`finish_run`](Self::finish_run).
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let mut habitude = habitude_host::Habitude::open(&folder)?;
    /// let stop = habitude_host::Stop::new()?;
    /// while !stop.is_asked() {
    ///     let found = habitude.poll(false)?;
    ///     found.notices.iter().for_each(|notice| println!("{notice:?}"));
    /// #   stop.ask();
    ///     found.sleep(None, &stop);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn poll(&mut self, run_skills: bool) -> Result<Notices> {
        let (since, watch) =
            self.listener.start.get_or_insert_with(|| (Instant::now(), Watch::new().map(Arc::new))).clone();
        let written = watch.as_ref().map(|watch| watch.take_written());
        let users = self.session.users_served()?;
        let folders: Vec<_> = users.iter().map(|user| self.session.folders_of(user.as_deref())).collect();
        let all_folders = folders.concat();
        watch.iter().for_each(|watch| _ = watch.keep_to(&all_folders));

        let is_other_host = mem::replace(&mut self.listener.runs_skills, run_skills) != run_skills;
        let was_written = |own: &[PathBuf]| {
            let matters = |folder: &PathBuf| own.contains(folder);
            written.as_ref().is_none_or(|written| written.as_ref().is_none_or(|known| known.iter().any(matters)))
        };
        let (now, mut known) = (self.session.running_now(since), mem::take(&mut self.listener.members));
        let mut members = BTreeMap::new();
        for (user, own) in users.into_iter().zip(&folders) {
            let mut member = known.remove(&user).unwrap_or_default();
            member.wake_at = member.wake_at.filter(|_| !is_other_host && !was_written(own));
            members.insert(user, member);
        }
        let notices = self.look(&mut members, run_skills, since);

        let mut wake_at = members.values().map(|member| member.wake_at.unwrap_or(now.instant)).min();
        match &watch {
            // What was written before a folder was watched rang no bell.
            Some(watch) if watch.keep_to(&all_folders) => {
                members.values_mut().for_each(|member| member.wake_at = None);
                wake_at = None;
            }
            Some(_) => {}
            None => wake_at = wake_at.min(Some(now.instant.plus_minutes(RETRY_MINUTES))),
        }
        self.listener.members = members;
        let wake_at = when::in_zone(wake_at.unwrap_or(now.instant), &self.session.zone);
        let rest = wake_at.instant.millis().saturating_sub(self.session.running_now(since).instant.millis());
        let alarm = SystemTime::now() + Duration::from_millis(rest.try_into().unwrap_or(0));
        Ok(Notices { notices, wake_at, alarm, polled: Instant::now(), watch })
    }

    /// Stores how the run with this `id` ended. `detail` may say why it failed.
    pub fn finish_run(&mut self, id: u64, outcome: Outcome, detail: Option<&str>) -> Result<()> {
        let unknown = || Error::new(ErrorKind::NotFound, format!("there is no unfinished run {id}"));
        let (user, run) = self.listener.runs.get(&id).ok_or_else(unknown)?;
        run.finish(&self.session.of_member(user.as_deref())?, outcome, detail)?;
        self.listener.runs.remove(&id);
        Ok(())
    }

    /// Stores the runs that were given out and never finished as canceled, for a host that is shutting down.
    pub fn cancel_runs(&mut self) -> Result<()> {
        let ids: Vec<u64> = self.listener.runs.keys().copied().collect();
        ids.into_iter().try_for_each(|id| self.finish_run(id, Outcome::Canceled, None))
    }

    /// Looks at each member whose time has come. One member's trouble doesn't hold up the others.
    fn look(
        &mut self,
        members: &mut BTreeMap<Option<String>, Member>,
        run_skills: bool,
        since: Instant,
    ) -> Vec<Notice> {
        let now = self.session.running_now(since).instant;
        let mut due: Vec<_> = members.iter_mut().filter(|(_, member)| member.is_due(now)).collect();
        let mut notices = Vec::new();
        let mut each = |this: &mut Self, notices: &mut Vec<Notice>, step: Step| {
            due.retain_mut(|(user, member)| {
                // Every step is for the same instant, or a slot could pass between claiming and looking ahead.
                let own_now = |this: &Self| Moment::new(now, this.session.running_now(since).offset);
                let found = this.for_user(user.as_deref(), |this| step(member, this, own_now(this)));
                let goes_on = found.is_ok();
                let news = found.unwrap_or_else(|error| {
                    member.wake_at = Some(now.plus_minutes(RETRY_MINUTES));
                    member.problem(error).into_iter().collect()
                });
                notices.extend(news.into_iter().map(|news| Notice { news, user: user.clone() }));
                goes_on
            });
        };
        if run_skills {
            each(self, &mut notices, Member::claim_runs);
        }
        // Mining may take seconds, so a run doesn't wait for it. These members are still due at the next poll.
        if !notices.iter().any(|notice| matches!(notice.news, News::Run { .. })) {
            each(self, &mut notices, Member::look_ahead);
        }
        each(self, &mut notices, Member::interrupted_runs);
        notices
    }
}

type Step = fn(&mut Member, &mut Habitude, Moment) -> Result<Vec<News>>;

impl Listener {
    /// Keeps `run` until it is finished, and returns its id.
    fn give_out(&mut self, user: Option<String>, run: Running) -> u64 {
        self.last_run_id += 1;
        self.runs.insert(self.last_run_id, (user, run));
        self.last_run_id
    }
}
