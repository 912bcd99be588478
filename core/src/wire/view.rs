//! An encoded event: a fixed head, then a tagged field for each value that is present.
//!
//! A reader passes over tags that it doesn't know, so a field can be added without a new format.

use postcard::ser_flavors::{Flavor, Slice};
use serde::Serialize;

use super::{WireError, stored::EventHead};
use crate::mining::{Act, ActKind};
use crate::{Actor, EventKey, EventKind, Moment};

/// The tags of the fields that a view shows. A tag's meaning never changes.
mod tag {
    pub const ID: u8 = 1;
    pub const SESSION: u8 = 2;
    pub const PROJECT: u8 = 3;
    pub const CATEGORY: u8 = 4;
}

/// The part of an event that the miners need, borrowed from its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EventView<'a> {
    /// What sort of thing happened.
    pub kind: EventKind,
    /// Who did it.
    pub actor: Actor,
    /// When it happened, if that is known.
    pub time: Option<Moment>,
    /// What was asked or done.
    pub description: &'a str,
    /// The caller's key.
    pub id: Option<&'a str>,
    /// Its session.
    pub session: Option<&'a str>,
    /// Its project.
    pub project: Option<&'a str>,
    /// Its category.
    pub category: Option<&'a str>,
}

impl<'a> EventView<'a> {
    /// An undated event by the person, with no other field set.
    pub const fn new(kind: EventKind, description: &'a str) -> Self {
        Self {
            kind,
            actor: Actor::Human,
            time: None,
            description,
            id: None,
            session: None,
            project: None,
            category: None,
        }
    }

    /// Encodes the event at the start of `buffer`, as the payload of an event frame.
    pub fn encode<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b [u8], WireError> {
        let mut encoder = Encoder::new(Slice::new(buffer));
        let encoded = encoder.view(self).and_then(|()| encoder.finish());
        encoded.map(|bytes| &*bytes).map_err(|_| WireError::TooLarge)
    }

    /// The view of any encoded event.
    pub fn decode(payload: &'a [u8]) -> Result<Self, WireError> {
        Self::decode_with(payload, |_, _| Ok(()))
    }

    /// Decodes the view, and gives the tag and value of every other field to `other`.
    pub(super) fn decode_with(
        payload: &'a [u8],
        mut other: impl FnMut(u8, &'a [u8]) -> Result<(), WireError>,
    ) -> Result<Self, WireError> {
        let (EventHead { kind, actor, time, description }, mut fields) =
            postcard::take_from_bytes(payload).map_err(|_| WireError::Damaged)?;
        let mut view = Self { actor: actor.into(), time: time.map(Into::into), ..Self::new(kind.into(), description) };
        while !fields.is_empty() {
            let ((tag, value), rest) = postcard::take_from_bytes(fields).map_err(|_| WireError::Damaged)?;
            match tag {
                tag::ID => view.id = Some(text(value)?),
                tag::SESSION => view.session = Some(text(value)?),
                tag::PROJECT => view.project = Some(text(value)?),
                tag::CATEGORY => view.category = Some(text(value)?),
                _ => other(tag, value)?,
            }
            fields = rest;
        }
        Ok(view)
    }

    /// What the miners observe of a person's own task, command or integration action; `None` for
    /// any other event. A request still needs its `vector`.
    pub fn act(&self, key: EventKey) -> Option<Act<'a>> {
        Some(self.as_act(key, ActKind::of(self.kind, self.actor)?))
    }

    pub(crate) fn as_act(&self, key: EventKey, kind: ActKind) -> Act<'a> {
        Act {
            time: self.time.filter(|time| time.is_plausible()),
            session: self.session,
            project: self.project,
            category: self.category,
            ..Act::new(key, kind, self.description)
        }
    }
}

pub(super) fn text(value: &[u8]) -> Result<&str, WireError> {
    str::from_utf8(value).map_err(|_| WireError::Damaged)
}

/// Writes an event's parts, one after another, to a slice or a vector.
pub(super) struct Encoder<F: Flavor>(postcard::Serializer<F>);

impl<F: Flavor> Encoder<F> {
    pub(super) fn new(output: F) -> Self {
        Self(postcard::Serializer { output })
    }

    pub(super) fn view(&mut self, view: &EventView<'_>) -> postcard::Result<()> {
        let EventView { kind, actor, time, description, .. } = *view;
        EventHead { kind: kind.into(), actor: actor.into(), time: time.map(Into::into), description }
            .serialize(&mut self.0)?;
        self.texts(tag::ID, view.id)?;
        self.texts(tag::SESSION, view.session)?;
        self.texts(tag::PROJECT, view.project)?;
        self.texts(tag::CATEGORY, view.category)
    }

    /// One field for each of `texts`: a list repeats its tag.
    pub(super) fn texts(&mut self, tag: u8, texts: impl IntoIterator<Item: AsRef<str>>) -> postcard::Result<()> {
        texts.into_iter().try_for_each(|text| self.field(tag, text.as_ref().as_bytes()))
    }

    pub(super) fn field(&mut self, tag: u8, value: &[u8]) -> postcard::Result<()> {
        tag.serialize(&mut self.0)?;
        serde::Serializer::serialize_bytes(&mut self.0, value)
    }

    pub(super) fn finish(self) -> postcard::Result<F::Output> {
        self.0.output.finalize()
    }
}
