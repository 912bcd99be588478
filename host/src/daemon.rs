//! `habitude daemon`: starts the skills that are due, drains the inbox and mines, for every user.

use std::{
    collections::BTreeSet,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::Result;
use habitude_core::{Moment, Outcome, Run, Timestamp, Timing};
use habitude_redb::DataDir;
use serde_json::{Value, json};

use crate::{
    child::{Failure, Stop, planner, runner},
    output,
    session::Session,
    when,
};

/// Readers see the inbox anyway, so draining it more often would only wear the card.
const UPKEEP_EVERY: Duration = Duration::from_secs(15 * 60);
/// Mining can be cut off at any point without loss, so it isn't awaited for longer than a planner takes to end.
const UPKEEP_GRACE: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Args {
    /// Do what is due, wait for the runs to end and exit; for cron and systemd timers
    #[arg(long)]
    once: bool,
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    let daemon = Arc::new(Daemon {
        session: session.for_user(None)?,
        stop: Stop::on_signals()?,
        ticking_since: (!args.once && session.globals.now.is_some()).then(Instant::now),
        problems: Mutex::default(),
        has_failed_run: AtomicBool::new(false),
    });
    if !args.once {
        daemon.serve();
        return Ok(());
    }
    join(daemon.start_due_skills());
    daemon.await_upkeep(daemon.start_upkeep());
    let is_well = daemon.problems.lock().is_ok_and(|problems| problems.is_empty())
        && !daemon.has_failed_run.load(Ordering::Relaxed);
    if is_well { Ok(()) } else { Err(output::AlreadyReported.into()) }
}

/// Holds no engine between looks, and so no model, no mined state and no open file.
struct Daemon {
    session: Session,
    stop: Stop,
    /// A loop needs a clock that runs, even one that `--now` has set.
    ticking_since: Option<Instant>,
    /// Those reported since the last upkeep began; one that lasts is not repeated every minute.
    problems: Mutex<BTreeSet<String>>,
    has_failed_run: AtomicBool,
}

impl Daemon {
    fn serve(self: &Arc<Self>) {
        let mut runs = self.start_due_skills();
        let (mut upkeep, mut last_upkeep) = (self.start_upkeep(), Instant::now());
        let period = UPKEEP_EVERY.min(Duration::from_secs_f64(self.session.config.mine_interval_hours * 3600.0));
        loop {
            // Looking at the clock every minute also catches up with a suspend or a clock change.
            let into_minute = self.now(&self.session).instant.millis().rem_euclid(60_000).cast_unsigned();
            self.stop.sleep(Duration::from_millis(60_000 - into_minute));
            if self.stop.is_asked() {
                break;
            }
            runs.retain(|run| !run.is_finished());
            runs.extend(self.start_due_skills());
            if last_upkeep.elapsed() >= period && upkeep.is_finished() {
                self.problems.lock().unwrap_or_else(PoisonError::into_inner).clear();
                (upkeep, last_upkeep) = (self.start_upkeep(), Instant::now());
            }
        }
        join(runs);
        self.await_upkeep(upkeep);
    }

    fn now(&self, session: &Session) -> Moment {
        let (now, elapsed) = (session.now(), self.ticking_since.map_or(0, |since| since.elapsed().as_millis() as i64));
        let instant = now.instant.millis().saturating_add(elapsed);
        Moment::new(Timestamp::from_millis(instant), now.offset)
    }

    /// Does `work` for each user, or for `--user`, with their config as it is now. One user's
    /// trouble doesn't hold up the others.
    fn for_each_user(&self, mut work: impl FnMut(Session) -> Result<()>) {
        let mut users = vec![self.session.globals.user.clone()];
        if self.session.globals.user.is_none() {
            match DataDir::users(&self.session.root) {
                Ok(others) => users.extend(others.into_iter().map(Some)),
                Err(error) => self.complain(&error.into()),
            }
        }
        for user in users.iter().take_while(|_| !self.stop.is_asked()) {
            if let Err(error) = self.session.for_user(user.as_deref()).and_then(&mut work) {
                self.complain(&error);
            }
        }
    }

    fn complain(&self, error: &anyhow::Error) {
        let message = format!("{error:#}");
        if self.problems.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone()) {
            output::warn(message);
        }
    }

    /// Each run has its own thread, so that a slow one makes no other late.
    fn start_due_skills(self: &Arc<Self>) -> Vec<JoinHandle<()>> {
        let mut runs = Vec::new();
        self.for_each_user(|session| {
            let (mut engine, now) = (session.engine_without_model()?, self.now(&session));
            let Some(runner) = session.config.runner.clone() else { return Ok(()) };
            let claimed = engine.claim_due(now, session.config.grace_minutes)?;
            claimed.errors.into_iter().for_each(|error| self.complain(&error.into()));
            for (skill, slot) in claimed.missed {
                let slot = when::format(slot);
                let words = format!("{skill} missed its slot of {slot}, which is skipped");
                report(&session, &words, json!({"event": "missed", "skill": skill, "slot": slot}));
            }
            let session = Arc::new(session);
            for run in claimed.runs {
                let (daemon, session, runner) = (Arc::clone(self), Arc::clone(&session), runner.clone());
                runs.push(thread::spawn(move || {
                    daemon.carry_out(&run, &runner, &session).unwrap_or_else(|error| daemon.complain(&error));
                }));
            }
            Ok(())
        });
        runs
    }

    fn carry_out(&self, run: &Run, runner: &[String], session: &Session) -> Result<()> {
        let (outcome, detail) = match runner::carry_out(&run.skill, run.slot, runner, session, &self.stop) {
            Ok(()) => (Outcome::Completed, None),
            Err(Failure::Stopped) => (Outcome::Canceled, None),
            Err(failure) => (Outcome::Failed, Some(failure.to_string())),
        };
        let (skill, slot) = (&run.skill.name, when::format(run.slot));
        let why = detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
        let fields = json!({"event": "run", "skill": skill, "slot": slot, "outcome": outcome.name(), "detail": detail});
        report(session, &format!("{skill} {} ({slot}){why}", outcome.name()), fields);
        let mut engine = session.engine_without_model()?;
        if outcome == Outcome::Failed {
            self.has_failed_run.store(true, Ordering::Relaxed);
            engine.store().note_problem(&habitude_core::redact(&format!("the skill {skill} failed{why}")));
        }
        Ok(engine.finish_run(run, outcome, detail.as_deref())?)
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
        if session.config.runner.is_none()
            && let Some(skill) = engine.skills(None, now)?.iter().find(|skill| skill.timing == Timing::Scheduled)
        {
            output::warn(format_args!("{} is scheduled, but {}", skill.name, runner::missing(session)));
        }
        let interval_minutes = (session.config.mine_interval_hours * 60.0).ceil() as u32;
        if !engine.is_learning_due(now, interval_minutes)? {
            return Ok(());
        }
        let mut engine = session.engine()?;
        let Some(review) = engine.learn_if_due(now, interval_minutes)? else { return Ok(()) };
        let names: Vec<&str> = review.proposals.iter().map(|proposal| &*proposal.name).collect();
        let waiting = if names.is_empty() { "nothing".into() } else { names.join(", ") };
        report(session, &format!("mined; awaiting review: {waiting}"), json!({"event": "mined", "proposals": names}));
        planner::plan_proposals(&mut engine, &session.config, now, &self.stop)
    }
}

fn join(runs: Vec<JoinHandle<()>>) {
    runs.into_iter().for_each(|run| drop(run.join()));
}

/// One line on standard output. A reader that has gone must not stop the skills.
fn report(session: &Session, words: &str, mut fields: Value) {
    let user = session.globals.user.as_deref();
    fields["user"] = user.into();
    let _ = match user {
        _ if session.json => output::print_json(&fields),
        Some(user) => output::log(&format!("{user}: {words}")),
        None => output::log(words),
    };
}
