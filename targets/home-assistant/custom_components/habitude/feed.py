"""Brings what the recorder has gained into habitude's log.

History and live changes take this one way, so they are one job, and a restart loses nothing and counts nothing twice.
"""

from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

from habitude import Habitude
from homeassistant.const import STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance
from homeassistant.util import dt as dt_util

from . import history
from .const import CHANNEL, CONF_IGNORED_USERS, CONF_SEPARATE_USERS
from .progress import Progress
from .watched import Watched

Event = dict[str, Any]

DAY_SECONDS = 86_400
SETTLING_SECONDS = 120
"""A change is read only once it is this old, when a dial has been turned and a blind has stopped."""
HISTORY_SECONDS = 90 * DAY_SECONDS
RECENT_SECONDS = 600
PUNCTUALITY_SECONDS = 8 * DAY_SECONDS
"""A timer outside Home Assistant is known by keeping its time for days."""
OUTAGES = {STATE_UNAVAILABLE, STATE_UNKNOWN, ""}


class Feed:
    def __init__(self, hass: HomeAssistant, engine: Habitude, options: Mapping[str, Any], progress: Progress) -> None:
        self._hass, self._engine, self._progress = hass, engine, progress
        self._ignored = set(options.get(CONF_IGNORED_USERS, ()))
        self._separate = set(options.get(CONF_SEPARATE_USERS, ()))

    async def async_read(self, watched: Watched, settling_seconds: float = SETTLING_SECONDS) -> int:
        """Returns how many events are new."""
        recorder, progress = get_instance(self._hass), self._progress
        now = dt_util.utcnow().timestamp()
        # A time that lies ahead was read from a wrong clock.
        since = max(progress.read_until if progress.read_until <= now else 0, now - HISTORY_SECONDS)
        until = max(since, now - settling_seconds)
        await recorder.async_block_till_done()
        starts = dict.fromkeys(watched.entities - progress.entities, now - HISTORY_SECONDS)
        is_new = bool(starts)
        if progress.entities:
            changed = await recorder.async_add_executor_job(history.changed_entities, self._hass, since, until)
            starts = dict.fromkeys(changed & watched.entities, since) | starts

        events: list[Event] = []
        for entity, start in starts.items():
            read = self._cues if entity in watched.cues else self._acts
            events += await recorder.async_add_executor_job(read, entity, start, until)
        stored = (await self._hass.async_add_executor_job(self._engine.ingest_events, events)).stored if events else 0

        # One that is left out and later watched again goes on from then: it was left out for a reason.
        progress.read_until, progress.entities = until, progress.entities | watched.entities
        if stored or is_new:
            await progress.async_save()
        return stored

    def _acts(self, entity: str, since: float, until: float) -> list[Event]:
        def by_people(context_seconds: float) -> list[Event]:
            acts = self._engine.home_assistant_acts(history.traced_states(self._hass, entity, since - context_seconds))
            return [
                act | {"user": act["user"] if act["user"] in self._separate else None}
                for act in acts
                if since < datetime.fromisoformat(act["timestamp"]).timestamp() <= until
                and act["actor"] == "human"
                and act["user"] not in self._ignored
            ]

        # Most changes are a thermostat's readings or a player's progress, which the last minutes show to be no acts.
        if until - since < PUNCTUALITY_SECONDS and not by_people(RECENT_SECONDS):
            return []
        return by_people(PUNCTUALITY_SECONDS)

    def _cues(self, entity: str, since: float, until: float) -> list[Event]:
        return [
            {
                "id": f"{CHANNEL}:{entity}:{state}:{int(time)}",
                "timestamp": datetime.fromtimestamp(time, UTC),
                "event_type": "state",
                "description": f"{entity} {state}",
                "channel": CHANNEL,
            }
            for (_, before), (time, state) in pairwise(history.changes(self._hass, entity, since))
            if since < time <= until and before != state and OUTAGES.isdisjoint((before, state))
        ]
