//! `habitude serve`: an MCP server on standard input and output.

mod catalogue;
mod protocol;
mod resources;
mod tools;

use std::{
    io,
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
};

use anyhow::Result;
use habitude_host::{Lines, Stop};

use self::resources::Resources;
use crate::{output, session::Session};

#[derive(clap::Args)]
#[command(
    after_help = "Approving, scheduling, running and forgetting are off until config.toml allows\nthem:\n\n  [serve]\n  allow_approve = true\n  allow_run = true\n  allow_forget = true"
)]
pub struct Args {}

/// Whoever holds it may print, so messages never mingle.
struct Server<'a> {
    session: &'a mut Session,
    resources: Resources,
}

pub fn run(_args: Args, session: &mut Session) -> Result<()> {
    let server = Mutex::new(Server { session, resources: Resources::default() });
    let served = thread::scope(|scope| {
        // The thread that watches for notices, while a client has subscribed: whether it claims runs, and its stop.
        let mut watcher: Option<(bool, Stop)> = None;
        let served = Lines::new(io::stdin()).try_for_each(|(_, line)| {
            let mut held = lock(&server);
            protocol::reply(line, &mut held).iter().try_for_each(output::print_json)?;
            held.resources.take_notifications().iter().try_for_each(output::print_json)?;
            let wanted = held.resources.wanted();
            if wanted != watcher.as_ref().map(|(claims_runs, _)| *claims_runs) {
                watcher.take().into_iter().for_each(|(_, stop)| stop.ask());
                if let Some(claims_runs) = wanted {
                    let (stop, server) = (watcher.insert((claims_runs, Stop::new()?)).1.clone(), &server);
                    scope.spawn(move || watch(server, &stop).unwrap_or_else(output::warn));
                }
            }
            anyhow::Ok(())
        });
        watcher.into_iter().for_each(|(_, stop)| stop.ask());
        served
    });
    let Server { session, .. } = server.into_inner().unwrap_or_else(PoisonError::into_inner);
    session.habitude.rest();
    session.habitude.cancel_runs()?;
    served
}

fn watch(server: &Mutex<Server>, stop: &Stop) -> Result<()> {
    loop {
        let mut held = lock(server);
        if stop.is_asked() {
            return Ok(());
        }
        let Server { session, resources } = &mut *held;
        let found = resources.poll(session)?;
        resources.take_notifications().iter().try_for_each(output::print_json)?;
        drop(held);
        found.sleep(None, stop);
    }
}

fn lock<'a, 'b>(server: &'a Mutex<Server<'b>>) -> MutexGuard<'a, Server<'b>> {
    server.lock().unwrap_or_else(PoisonError::into_inner)
}
