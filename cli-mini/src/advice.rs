//! The libraries name no command or flag, so each command adds the next step to the errors that it expects.

use anyhow::{Result, anyhow};
use habitude_host::{Error, ErrorKind};

pub const LIST_PATTERNS: &str = "`habitude patterns --all` lists them";

pub const ACCEPT_RISK: &str = "--accept-risk does that";

pub trait Advise<T> {
    /// Ends the message of an error of this `kind` with `step`.
    fn advise(self, kind: ErrorKind, step: &str) -> Result<T>;
}

impl<T, E: Into<anyhow::Error>> Advise<T> for Result<T, E> {
    fn advise(self, kind: ErrorKind, step: &str) -> Result<T> {
        self.map_err(Into::into).map_err(|error| match error.downcast_ref().map(Error::kind) {
            Some(found) if found == kind => anyhow!("{error:#}; {step}"),
            _ => error,
        })
    }
}
