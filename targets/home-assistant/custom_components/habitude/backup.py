"""Keeps the data directory still while Home Assistant copies it."""

from asyncio import Lock

from homeassistant.core import HomeAssistant
from homeassistant.util.hass_dict import HassKey

from .const import DOMAIN

HELD = HassKey[Lock](f"{DOMAIN}_backup")


async def async_pre_backup(hass: HomeAssistant) -> None:
    for entry in hass.config_entries.async_loaded_entries(DOMAIN):
        if HELD not in hass.data:
            await entry.runtime_data.lock.acquire()
            hass.data[HELD] = entry.runtime_data.lock


async def async_post_backup(hass: HomeAssistant) -> None:
    if lock := hass.data.pop(HELD, None):
        lock.release()
