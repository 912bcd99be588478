"""Learns a home's habits from its recorder, and offers them as automations."""

import shutil

from homeassistant.components.automation import EVENT_AUTOMATION_RELOADED
from homeassistant.const import EVENT_CORE_CONFIG_UPDATE, EVENT_HOMEASSISTANT_STOP, Platform
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.typing import ConfigType

from . import bundle  # noqa: F401 - it makes the package importable

# isort: split
from habitude import HabitudeError

from . import issues
from .assist import Listener
from .const import CONF_ASSIST, DOMAIN
from .coordinator import Coordinator, HabitudeEntry
from .engine import data_dir, open_engine, surroundings
from .progress import Progress
from .services import async_setup_services

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = [Platform.CALENDAR, Platform.EVENT, Platform.SENSOR]


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    async_setup_services(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: HabitudeEntry) -> bool:
    opened_in = surroundings(hass)
    progress = await Progress(hass).async_load()
    try:
        engine = await hass.async_add_executor_job(open_engine, hass)
    except HabitudeError as error:
        raise ConfigEntryError(
            translation_domain=DOMAIN, translation_key="failed", translation_placeholders={"error": str(error)}
        ) from error
    coordinator = entry.runtime_data = Coordinator(hass, entry, engine, progress)
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)

    @callback
    def begin(_: HomeAssistant) -> None:
        entry.async_create_background_task(hass, coordinator.async_refresh(), "habitude's first round")

    @callback
    def follow_the_place(_: Event) -> None:
        if surroundings(hass) != opened_in:
            hass.config_entries.async_schedule_reload(entry.entry_id)

    async def close(_: Event) -> None:
        await coordinator.async_close()

    # Until then not every device and automation is known, and the history may take minutes to read.
    entry.async_on_unload(async_at_started(hass, begin))
    entry.async_on_unload(hass.bus.async_listen(EVENT_CORE_CONFIG_UPDATE, follow_the_place))
    entry.async_on_unload(hass.bus.async_listen(EVENT_AUTOMATION_RELOADED, coordinator.async_automations_changed))
    entry.async_on_unload(hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, close))
    if entry.options[CONF_ASSIST]:
        entry.async_on_unload(Listener(hass, entry.options, coordinator.async_hear).async_start())
    return True


async def async_unload_entry(hass: HomeAssistant, entry: HabitudeEntry) -> bool:
    if unloaded := await hass.config_entries.async_unload_platforms(entry, PLATFORMS):
        await entry.runtime_data.async_close()
        issues.async_withdraw(hass, keep_ignored=True)
    return unloaded


async def async_remove_entry(hass: HomeAssistant, entry: HabitudeEntry) -> None:
    """Erases all that was learned. The automations are the person's, and stay."""
    issues.async_withdraw(hass, keep_ignored=False)
    await Progress(hass).async_remove()
    if await hass.async_add_executor_job(data_dir(hass).exists):
        await hass.async_add_executor_job(shutil.rmtree, data_dir(hass))
