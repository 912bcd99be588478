//! A request to stop, so that no child is left behind.

use std::{
    io::{self, Write},
    os::{
        fd::{AsFd, BorrowedFd},
        unix::net::UnixStream,
    },
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
    low_level::pipe,
};

use crate::{Error, Result};

/// Ends the daemon, a planner or a runner early. Clones share one request, which any thread may make.
#[derive(Clone, Debug)]
pub struct Stop(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    asked: Arc<AtomicBool>,
    dropped: Arc<AtomicBool>,
    /// A byte written to the bell wakes a reader of the alarm; a signal handler may do no more than that.
    bell: UnixStream,
    alarm: UnixStream,
}

impl Stop {
    /// One that only [`Stop::ask`] sets off.
    pub fn new() -> Result<Self> {
        let (alarm, bell) = UnixStream::pair().map_err(Error::io)?;
        Ok(Self(Arc::new(Shared { asked: Arc::default(), dropped: Arc::default(), bell, alarm })))
    }

    /// One that SIGTERM and SIGINT set off too. It installs handlers for the whole process; once it is
    /// dropped, those signals end the process.
    pub fn on_signals() -> Result<Self> {
        let stop = Self::new()?;
        let catch = |signal| -> io::Result<()> {
            flag::register_conditional_default(signal, Arc::clone(&stop.0.dropped))?;
            flag::register(signal, Arc::clone(&stop.0.asked))?;
            pipe::register(signal, stop.0.bell.try_clone()?).map(drop)
        };
        [SIGTERM, SIGINT].into_iter().try_for_each(catch).map_err(Error::io)?;
        Ok(stop)
    }

    /// Makes the request. It stands for good.
    pub fn ask(&self) {
        if !self.0.asked.swap(true, Ordering::SeqCst) {
            let _ = (&self.0.bell).write(&[0]);
        }
    }

    /// Whether the request was made.
    pub fn is_asked(&self) -> bool {
        self.0.asked.load(Ordering::SeqCst)
    }

    /// Sleeps for `duration`, or until the request is made or `bell` is readable.
    /// Returns false if the request or a signal ended it.
    pub(crate) fn sleep(&self, duration: Duration, bell: Option<BorrowedFd<'_>>) -> bool {
        let awaited = [self.0.alarm.as_fd()].into_iter().chain(bell);
        let mut awaited: Vec<_> = awaited.map(|fd| PollFd::new(fd, PollFlags::POLLIN)).collect();
        // Rounded up, or the last part of a millisecond would be spent spinning.
        let timeout = PollTimeout::try_from(duration.as_micros().div_ceil(1000)).unwrap_or(PollTimeout::MAX);
        !self.is_asked() && poll(&mut awaited, timeout).is_ok() && !self.is_asked()
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.dropped.store(true, Ordering::SeqCst);
    }
}
