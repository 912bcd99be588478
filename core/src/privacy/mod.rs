//! The one gate between an event and the disk.

mod limits;

use crate::{Error, Event, Settings};

/// What may be stored of `event`; `None` if the settings keep it out.
pub(crate) fn admit(mut event: Event, settings: &Settings) -> Result<Option<Event>, Error> {
    if !settings.enabled {
        return Ok(None);
    }
    limits::check(&event)?;
    limits::cut_to_size(&mut event);
    Ok(Some(event))
}
