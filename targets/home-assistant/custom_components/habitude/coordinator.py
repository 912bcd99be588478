"""The round of each minute: read the recorder, learn now and then, and tell what is waiting, due and missed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from habitude import Habitude, HabitudeError
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CoreState, Event, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.recorder import async_migration_in_progress
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator, UpdateFailed
from homeassistant.util import dt as dt_util
from homeassistant.util.signal_type import SignalType
from sqlalchemy.exc import SQLAlchemyError

from . import agenda, issues, offers
from .agenda import Habit
from .const import DOMAIN, LOGGER
from .engine import stores
from .feed import Feed
from .offers import Offer
from .progress import Progress
from .watched import Watched, async_watched

type HabitudeEntry = ConfigEntry[Coordinator]

SIGNAL_MISSED = SignalType[Habit](f"{DOMAIN}_missed")
ROUND = timedelta(minutes=1)
LEARNING_GAP = timedelta(hours=1)
DAYS_AHEAD = 7


@dataclass(frozen=True)
class Outlook:
    offers: list[Offer]
    habits: list[Habit]


class Coordinator(DataUpdateCoordinator[Outlook | None]):
    """Its data is `None` until the first round is over."""

    config_entry: HabitudeEntry

    def __init__(self, hass: HomeAssistant, entry: HabitudeEntry, engine: Habitude, progress: Progress) -> None:
        super().__init__(hass, LOGGER, config_entry=entry, name=DOMAIN, update_interval=ROUND, always_update=False)
        self.engine, self.progress = engine, progress
        self.stores: list[str | None] = [None]
        self.watched = Watched()
        self.lock = asyncio.Lock()
        """Held while the data directory is worked on."""
        self._feed = Feed(hass, engine, entry.options, progress)
        self._learned_at: datetime | None = None
        self._learned: list[Offer] = []
        self._heard: list[dict[str, Any]] = []
        self._is_closed = False

    @asynccontextmanager
    async def async_changing(self) -> AsyncIterator[Habitude]:
        """For a decision or an erasure, after which everything is learned and shown anew."""
        try:
            async with self.lock:
                self._learned_at = None
                await self._async_store_heard()
                yield self.engine
        except HabitudeError as error:
            raise HomeAssistantError(
                translation_domain=DOMAIN, translation_key="failed", translation_placeholders={"error": str(error)}
            ) from error
        finally:
            await self.async_refresh()

    async def async_read_to_now(self) -> None:
        """Also reads the changes that haven't settled. The lock must be held."""
        await self._feed.async_read(async_watched(self.hass, self.config_entry.options), settling_seconds=0)

    async def async_habits(self, days: int) -> list[Habit]:
        habits = await self.hass.async_add_executor_job(agenda.foresee, self.engine, self.stores, days)
        return agenda.async_left_to_people(self.hass, habits, self.watched)

    @callback
    def async_hear(self, event: dict[str, Any]) -> None:
        """Takes a request to Assist, which may bear on the very next prompt."""
        self._heard.append(event)
        self.config_entry.async_create_task(self.hass, self._async_store_soon())

    async def async_automations_changed(self, _: Event) -> None:
        if self.data is not None:
            self.data = self._async_outlook(self.data.habits)
            self.async_update_listeners()

    async def async_close(self) -> None:
        await self.async_shutdown()
        await self._async_store_soon()
        async with self.lock:
            if not self._is_closed:
                self._is_closed = True
                await self.progress.async_save()
                await self.hass.async_add_executor_job(self.engine.close)

    async def _async_store_soon(self) -> None:
        async with self.lock:
            try:
                await self._async_store_heard()
            except HabitudeError as error:
                LOGGER.warning("A request to Assist could not be stored yet: %s", error)

    async def _async_store_heard(self) -> None:
        if heard := self._heard[:]:
            await self.hass.async_add_executor_job(self.engine.ingest_events, heard)
            del self._heard[: len(heard)]

    async def _async_update_data(self) -> Outlook | None:
        if self.hass.state is not CoreState.running or async_migration_in_progress(self.hass):
            return self.data
        try:
            async with self.lock:
                return self.data if self._is_closed else await self._async_round()
        except (HabitudeError, SQLAlchemyError) as error:
            raise UpdateFailed(
                translation_domain=DOMAIN, translation_key="failed", translation_placeholders={"error": str(error)}
            ) from error

    async def _async_round(self) -> Outlook:
        now, known = dt_util.utcnow(), len(self.progress.entities)
        self.progress.told_until = min(self.progress.told_until, now.timestamp())
        self.watched = async_watched(self.hass, self.config_entry.options)
        stored = await self._feed.async_read(self.watched)
        has_new_history = stored and len(self.progress.entities) > known
        if self._learned_at is None or has_new_history or abs(now - self._learned_at) >= LEARNING_GAP:
            self.stores = await self.hass.async_add_executor_job(stores, self.engine)
            self._learned = await self.hass.async_add_executor_job(offers.learn, self.engine, self.stores)
            self._learned_at = now
        elif self.data and not self._newly_missed(self.data.habits) and not (stored and self._has_open_slot(now)):
            return self.data

        habits = await self.async_habits(DAYS_AHEAD)
        if missed := self._newly_missed(habits):
            self.progress.told_until = self.progress.read_until
            await self.progress.async_save()
            for habit in missed:
                async_dispatcher_send(self.hass, SIGNAL_MISSED, habit)
        return self._async_outlook(habits)

    def _newly_missed(self, habits: list[Habit]) -> list[Habit]:
        """A slot is missed only once the recorder has been read past its end."""
        told, read = self.progress.told_until, self.progress.read_until
        return [habit for habit in habits if told < habit.slot.closes.timestamp() <= read]

    def _has_open_slot(self, now: datetime) -> bool:
        """Whether a new event may have kept a slot that is in the calendar."""
        habits = self.data.habits if self.data else []
        return any(habit.slot.opens - LEARNING_GAP <= now <= habit.slot.closes for habit in habits)

    @callback
    def _async_outlook(self, habits: list[Habit]) -> Outlook:
        waiting = offers.async_worth_showing(self.hass, self._learned, self.watched)
        return Outlook(issues.async_show(self.hass, waiting), habits)
