//! Turns SIGTERM and SIGINT into a request to stop, so that no child is left behind.

use std::{
    io::{self, Read},
    os::unix::net::UnixStream,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
    low_level::pipe,
};

/// Catches the signals for as long as it lives.
pub struct Stop {
    asked: Arc<AtomicBool>,
    dropped: Arc<AtomicBool>,
    alarm: UnixStream,
}

impl Stop {
    pub fn on_signals() -> io::Result<Self> {
        let (alarm, bell) = UnixStream::pair()?;
        let stop = Self { asked: Arc::default(), dropped: Arc::default(), alarm };
        for signal in [SIGTERM, SIGINT] {
            flag::register_conditional_default(signal, Arc::clone(&stop.dropped))?;
            flag::register(signal, Arc::clone(&stop.asked))?;
            pipe::register(signal, bell.try_clone()?)?;
        }
        Ok(stop)
    }

    pub fn is_asked(&self) -> bool {
        self.asked.load(Ordering::SeqCst)
    }

    /// Sleeps for `duration`, or until a signal comes.
    pub fn sleep(&self, duration: Duration) {
        if self.alarm.set_read_timeout(Some(duration)).is_ok() {
            let _ = (&self.alarm).read(&mut [0]);
        }
    }
}

impl Drop for Stop {
    fn drop(&mut self) {
        self.dropped.store(true, Ordering::SeqCst);
    }
}
