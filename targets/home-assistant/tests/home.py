"""The house with the integration, worked as a person would work it."""

from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from habitude import results
from homeassistant.config_entries import SOURCE_USER
from homeassistant.core import State
from homeassistant.helpers import issue_registry as ir
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import async_fire_time_changed
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

from custom_components.habitude.config_flow import DEFAULTS
from custom_components.habitude.const import DOMAIN
from custom_components.habitude.coordinator import HabitudeEntry

from .house import ANNA, House, at

type Step = dict[str, Any]


class Home(House):
    @property
    def entry(self) -> HabitudeEntry:
        return self.hass.config_entries.async_entries(DOMAIN)[0]

    @property
    def file(self) -> Path:
        return Path(self.hass.config.path("automations.yaml"))

    def state(self, entity: str) -> State:
        state = self.hass.states.get(entity)
        assert state
        return state

    async def settle(self) -> None:
        await self.hass.async_block_till_done(wait_background_tasks=True)

    async def set_up(self, when: datetime | None = None, **options: object) -> None:
        await self.travel(when or at(0, "00:30"))
        flows = self.hass.config_entries.flow
        form = await flows.async_init(DOMAIN, context={"source": SOURCE_USER})
        await flows.async_configure(form["flow_id"], DEFAULTS | options)
        await self.settle()

    async def set_options(self, **options: object) -> None:
        form = await self.hass.config_entries.options.async_init(self.entry.entry_id)
        await self.hass.config_entries.options.async_configure(form["flow_id"], DEFAULTS | options)
        await self.settle()

    async def reload(self, when: datetime) -> None:
        """Also sets the engine's clock."""
        assert await self.hass.config_entries.async_unload(self.entry.entry_id)
        await self.travel(when)
        assert await self.hass.config_entries.async_setup(self.entry.entry_id)
        await self.settle()

    async def wait_until(self, when: datetime) -> None:
        await async_wait_recording_done(self.hass)
        self.clock.move_to(when)
        async_fire_time_changed(self.hass)
        await self.settle()

    async def wait(self, minutes: float) -> None:
        await self.wait_until(dt_util.now() + timedelta(minutes=minutes))

    async def with_lamp_habit(self, **options: object) -> None:
        """Lamp 1 goes on at about 20:30."""
        on = partial(self.call, ANNA, "turn_on", "light.lamp_1", brightness_pct=40)
        await self.live(self.daily("20:30", on, partial(self.call, ANNA, "turn_off", "light.lamp_1")))
        await self.set_up(None, **options)

    async def write_automations(self, text: str) -> None:
        self.file.write_text(text)
        await self.hass.services.async_call("automation", "reload", blocking=True)
        await self.settle()

    async def events(self, store: str | None = None) -> list[results.Event]:
        return await self.hass.async_add_executor_job(self.entry.runtime_data.engine.for_user(store).events)

    async def wordings(self, store: str | None = None) -> list[str]:
        return [event.description for event in await self.events(store)]

    def proposals(self) -> dict[str, str]:
        """The id of each repair, by its title."""
        issues = (issue for issue in ir.async_get(self.hass).issues.values() if issue.domain == DOMAIN)
        return {(issue.translation_placeholders or {})["title"]: issue.issue_id for issue in issues}

    async def review(self, title: str | None = None) -> Step:
        [issue] = [issue for own, issue in self.proposals().items() if title in (None, own)]
        step: Step = await self.hass.data["repairs"]["flow_manager"].async_init(DOMAIN, data={"issue_id": issue})
        return step

    async def answer(self, step: Step, choice: str | None = None, **fields: object) -> Step:
        answers = {"next_step_id": choice} if choice else fields
        following: Step = await self.hass.data["repairs"]["flow_manager"].async_configure(step["flow_id"], answers)
        await self.settle()
        return following

    async def approve(self, title: str | None = None) -> Step:
        return await self.answer(await self.review(title), "approve")
