"""Makes ordinary automations, all or none."""

from pathlib import Path

from homeassistant.components.automation import DOMAIN as AUTOMATION
from homeassistant.config import AUTOMATION_CONFIG_PATH
from homeassistant.const import CONF_ID, SERVICE_RELOAD, STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er

from . import automations_file
from .automations_file import UnsuitableFileError
from .timing import Config


class NotLoadedError(Exception):
    """Home Assistant did not take the automations from the file, which is as it was."""


async def async_install(hass: HomeAssistant, automations: list[Config]) -> None:
    """Raises `UnsuitableFileError` or `NotLoadedError`. Each automation has a new id."""
    path, ids = Path(hass.config.path(AUTOMATION_CONFIG_PATH)), [config[CONF_ID] for config in automations]
    try:
        before, after = await hass.async_add_executor_job(automations_file.add, path, automations)
        if await _async_load(hass, ids):
            return
        await hass.async_add_executor_job(automations_file.swap, path, after, before)
    except OSError as error:
        raise UnsuitableFileError(f"can't be written ({error.strerror})") from error
    await _async_load(hass, ids)
    registry = er.async_get(hass)
    for entity in filter(None, (registry.async_get_entity_id(AUTOMATION, AUTOMATION, own) for own in ids)):
        registry.async_remove(entity)
    raise NotLoadedError


async def _async_load(hass: HomeAssistant, ids: list[str]) -> bool:
    """One by one, so that no other automation is restarted, or picks up a half-made edit."""
    for own in ids:
        try:
            await hass.services.async_call(AUTOMATION, SERVICE_RELOAD, {CONF_ID: own}, blocking=True)
        except HomeAssistantError:
            return False
    entities = (er.async_get(hass).async_get_entity_id(AUTOMATION, AUTOMATION, own) for own in ids)
    states = (hass.states.get(entity) if entity else None for entity in entities)
    return all(state and state.state != STATE_UNAVAILABLE for state in states)
