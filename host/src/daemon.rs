//! The daemon: starts the skills that are due, drains the inbox and mines, for every user.

use std::{
    mem,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use habitude_core::{Moment, Outcome, Timing};
use serde::Serialize;

use crate::{
    Error, Habitude, Result,
    child::{Failure, Stop, planner, runner},
    household::Household,
    json,
    locking::lock,
    running::{self, Interrupted, Running},
    session::Session,
    watch::Watch,
};

/// Readers see the inbox anyway, so draining it more often would only wear the card.
const UPKEEP_EVERY: Duration = Duration::from_secs(15 * 60);
/// The least time between two looks, however fast events come in.
pub(crate) const LOOK_GAP: Duration = Duration::from_millis(250);
/// Mining can be cut off at any point without loss, so it isn't awaited for longer than a planner takes to end.
const UPKEEP_GRACE: Duration = Duration::from_secs(3);

/// Something that the daemon did, and for whom.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DaemonReport {
    /// What it did.
    #[serde(flatten)]
    pub event: DaemonEvent,
    /// The member of the household; `None` is the owner.
    pub user: Option<String>,
}

/// What the daemon does.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
#[non_exhaustive]
pub enum DaemonEvent {
    /// A slot had passed by more than the grace, and was skipped.
    #[non_exhaustive]
    Missed {
        /// The skill's name.
        skill: String,
        /// When it should have started.
        #[serde(serialize_with = "json::moment")]
        slot: Moment,
    },
    /// The person had just done it by hand, so its slot was skipped.
    #[non_exhaustive]
    Skipped {
        /// The skill's name.
        skill: String,
        /// When it would have started.
        #[serde(serialize_with = "json::moment")]
        slot: Moment,
    },
    /// A run has ended. One that a power cut interrupted is told afterwards, as canceled.
    #[non_exhaustive]
    Run {
        /// The skill's name.
        skill: String,
        /// When it was due.
        #[serde(serialize_with = "json::moment")]
        slot: Moment,
        /// How it ended.
        #[serde(serialize_with = "json::outcome")]
        outcome: Outcome,
        /// Why it failed.
        detail: Option<String>,
    },
    /// The log was mined.
    #[non_exhaustive]
    Mined {
        /// The names of the proposals that await review.
        proposals: Vec<String>,
    },
}

/// What one round of the daemon did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tick {
    /// Its deeds, in the order in which they ended.
    pub reports: Vec<DaemonReport>,
    /// What kept it from doing more.
    pub problems: Vec<Error>,
}

impl Habitude {
    /// One round of the daemon: starts the skills that are due, waits for them, and mines if it is time to.
    /// It serves the whole household, unless the current user is another member than the owner.
    pub fn tick(&self, stop: &Stop) -> Tick {
        self.tick_with(stop, |_| ())
    }

    /// [`tick`](Self::tick), telling `report` of each deed as it ends, from the daemon's own threads.
    /// Each problem is a warning too.
    pub fn tick_with(&self, stop: &Stop, report: impl Fn(&DaemonReport) + Send + Sync + 'static) -> Tick {
        let reports = Arc::new(Mutex::new(Vec::new()));
        let kept = Arc::clone(&reports);
        let daemon = self.daemon(stop, None, move |deed| {
            report(deed);
            lock(&kept).push(deed.clone());
        });
        join(daemon.start_due_skills().0);
        daemon.await_upkeep(daemon.start_upkeep());
        Tick { reports: mem::take(&mut lock(&reports)), problems: mem::take(&mut lock(&daemon.problems)) }
    }

    /// Starts skills as they fall due and mines regularly, until `stop` is asked. It tells `report` of each
    /// deed, from its own threads. Problems are warnings.
    pub fn run_daemon(&self, stop: &Stop, report: impl Fn(&DaemonReport) + Send + Sync + 'static) {
        self.daemon(stop, Some(Instant::now()), report).serve();
    }

    fn daemon(
        &self,
        stop: &Stop,
        ticking_since: Option<Instant>,
        report: impl Fn(&DaemonReport) + Send + Sync + 'static,
    ) -> Arc<Daemon> {
        let (session, stop) = (self.session.clone(), stop.clone());
        Arc::new(Daemon { session, stop, ticking_since, problems: Mutex::default(), report: Box::new(report) })
    }
}

/// Holds no engine between looks, and so no model, no mined state and no open file.
struct Daemon {
    session: Session,
    stop: Stop,
    /// A loop needs a clock that runs, even one that the options have set.
    ticking_since: Option<Instant>,
    /// Those reported since the last upkeep began; one that lasts is not repeated every minute.
    problems: Mutex<Vec<Error>>,
    report: Box<dyn Fn(&DaemonReport) + Send + Sync>,
}

impl Daemon {
    fn serve(self: &Arc<Self>) {
        let (watch, (mut runs, mut folders)) = (Watch::new(), self.start_due_skills());
        let (mut upkeep, mut last_upkeep) = (self.start_upkeep(), Instant::now());
        let period = UPKEEP_EVERY.min(Duration::from_secs_f64(self.session.config.mine_interval_hours * 3600.0));
        loop {
            // What was written before a folder was watched rang no bell, so that calls for another look at once.
            if !watch.as_ref().is_some_and(|watch| watch.keep_to(&folders)) {
                // Looking at the clock every minute also catches up with a suspend or a clock change.
                let into_minute = self.now(&self.session).instant.millis().rem_euclid(60_000).cast_unsigned();
                let rest = Duration::from_millis(60_000 - into_minute);
                self.stop.sleep(rest.min(LOOK_GAP), None);
                self.stop.sleep(rest.saturating_sub(LOOK_GAP), watch.as_ref().map(Watch::bell));
            }
            if self.stop.is_asked() {
                break;
            }
            watch.iter().for_each(|watch| drop(watch.take_written()));
            runs.retain(|run| !run.is_finished());
            let started;
            (started, folders) = self.start_due_skills();
            runs.extend(started);
            if last_upkeep.elapsed() >= period && upkeep.is_finished() {
                lock(&self.problems).clear();
                (upkeep, last_upkeep) = (self.start_upkeep(), Instant::now());
            }
        }
        join(runs);
        self.await_upkeep(upkeep);
    }

    fn now(&self, session: &Session) -> Moment {
        self.ticking_since.map_or_else(|| session.now(), |since| session.running_now(since))
    }

    /// Does `work` for each user, or for the one that was named, with their config as it is now. One user's
    /// trouble doesn't hold up the others.
    fn for_each_user(&self, mut work: impl FnMut(Session) -> Result<()>) {
        let users = self.session.users_served().unwrap_or_else(|error| {
            self.complain(error);
            vec![None]
        });
        for user in users.iter().take_while(|_| !self.stop.is_asked()) {
            if let Err(error) = self.session.for_user(user.as_deref()).and_then(&mut work) {
                self.complain(error);
            }
        }
    }

    /// Returns whether it is news.
    fn complain(&self, error: Error) -> bool {
        let mut problems = lock(&self.problems);
        let is_new = !problems.iter().any(|known| known.to_string() == error.to_string());
        if is_new {
            self.session.warn(&error);
            problems.push(error);
        }
        is_new
    }

    fn report(&self, session: &Session, event: DaemonEvent) {
        (self.report)(&DaemonReport { event, user: session.options.user.clone() });
    }

    /// Each run has its own thread, so that a slow one makes no other late. Also returns the folders in which a write
    /// may make something due.
    fn start_due_skills(self: &Arc<Self>) -> (Vec<JoinHandle<()>>, Vec<PathBuf>) {
        let (mut runs, mut folders) = (Vec::new(), Vec::new());
        self.for_each_user(|session| {
            let (mut engine, now) = (session.engine_without_model()?, self.now(&session));
            for run in Interrupted::find(&session) {
                run.note(engine.store());
                let (outcome, detail) = (Outcome::Canceled, Some(running::CAUSE.into()));
                self.report(&session, DaemonEvent::Run { skill: run.skill, slot: run.slot, outcome, detail });
            }
            let Some(runner) = session.config.runner.clone() else { return Ok(()) };
            let (claimed, started) = running::claim(&mut engine, now, session.config.grace_minutes)?;
            // Imports and decisions are written in the user's folder, and recorded events in the inbox.
            let written = [session.folder()].into_iter().chain(claimed.awaits_cue.then(|| engine.store().inbox_path()));
            folders.extend(written.filter(|folder| folder.is_dir()));
            for error in claimed.errors {
                let problem = habitude_core::redact(&error.to_string()).into_owned();
                if self.complain(error.into()) {
                    engine.store().note_problem(&problem);
                }
            }
            for (skill, slot) in claimed.done_by_hand {
                self.report(&session, DaemonEvent::Skipped { skill, slot });
            }
            for (skill, slot) in claimed.missed {
                self.report(&session, DaemonEvent::Missed { skill, slot });
            }
            let session = Arc::new(session);
            for run in started {
                let (daemon, session, runner) = (Arc::clone(self), Arc::clone(&session), runner.clone());
                runs.push(thread::spawn(move || {
                    daemon.carry_out(&run, &runner, &session).unwrap_or_else(|error| _ = daemon.complain(error));
                }));
            }
            Ok(())
        });
        (runs, folders)
    }

    fn carry_out(&self, running: &Running, runner: &[String], session: &Session) -> Result<()> {
        let run = &running.run;
        let (outcome, detail) = match runner::carry_out(&run.skill, run.slot, runner, session, &self.stop) {
            Ok(()) => (Outcome::Completed, None),
            Err(Failure::Stopped) => (Outcome::Canceled, None),
            Err(failure) => (Outcome::Failed, Some(failure.to_string())),
        };
        let skill = run.skill.name.clone();
        self.report(session, DaemonEvent::Run { skill, slot: run.slot, outcome, detail: detail.clone() });
        running.finish(session, outcome, detail.as_deref())
    }

    /// Beside the main loop, so that mining a large import makes no slot late.
    fn start_upkeep(self: &Arc<Self>) -> JoinHandle<()> {
        let daemon = Arc::clone(self);
        thread::spawn(move || daemon.for_each_user(|session| daemon.keep_up(&session)))
    }

    fn await_upkeep(&self, upkeep: JoinHandle<()>) {
        let mut deadline = None;
        while !upkeep.is_finished() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            deadline = deadline.or_else(|| self.stop.is_asked().then(|| Instant::now() + UPKEEP_GRACE));
            thread::sleep(Duration::from_millis(5));
        }
    }

    fn keep_up(&self, session: &Session) -> Result<()> {
        let (mut engine, now) = (session.engine_without_model()?, self.now(session));
        engine.store().drain()?;
        if let Err(missing) = runner::configured(session)
            && let Some(skill) = engine.skills(None, now)?.iter().find(|skill| skill.timing == Timing::Scheduled)
        {
            session.warn(&Error::other(format!("{} is scheduled, but {missing}", skill.name)));
        }
        let interval_minutes = session.config.mine_interval_minutes();
        if !engine.is_learning_due(now, interval_minutes)? {
            return Ok(());
        }
        let mut engine = session.engine_with(Household::of(session).embedder()?)?;
        let Some(review) = engine.learn_if_due(now, interval_minutes)? else { return Ok(()) };
        let proposals = review.proposals.into_iter().map(|proposal| proposal.name).collect();
        self.report(session, DaemonEvent::Mined { proposals });
        planner::plan_proposals(&mut engine, session, now, &self.stop)
    }
}

fn join(runs: Vec<JoinHandle<()>>) {
    runs.into_iter().for_each(|run| drop(run.join()));
}
