"""Which entities the options select."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from homeassistant.const import ATTR_DEVICE_CLASS, ATTR_ENTITY_ID
from homeassistant.core import HomeAssistant, State, callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from .const import CONF_CUES, CONF_DEVICES, CONF_EXCLUDED_AREAS, CONF_EXCLUDED_ENTITIES, CUES, DEVICES


@dataclass(frozen=True)
class Watched:
    devices: frozenset[str] = frozenset()
    cues: frozenset[str] = frozenset()

    @property
    def entities(self) -> frozenset[str]:
        return self.devices | self.cues


def device_domains(options: Mapping[str, Any]) -> set[str]:
    return {domain for sort in options[CONF_DEVICES] for domain in DEVICES[sort]}


@callback
def async_watched(hass: HomeAssistant, options: Mapping[str, Any]) -> Watched:
    entities, devices = er.async_get(hass), dr.async_get(hass)
    excluded, areas = set(options.get(CONF_EXCLUDED_ENTITIES, ())), set(options.get(CONF_EXCLUDED_AREAS, ()))
    cue_sorts = {name for sort in options[CONF_CUES] for name in CUES[sort]}

    def is_wanted(state: State) -> bool:
        # A group changes whenever a member does, so the members stand for it.
        if state.entity_id in excluded or (ATTR_ENTITY_ID in state.attributes and state.domain != "scene"):
            return False
        if (entry := entities.async_get(state.entity_id)) is None:
            return True
        device = devices.async_get(entry.device_id) if entry.device_id else None
        return entry.entity_category is None and (entry.area_id or (device and device.area_id)) not in areas

    def is_cue(state: State) -> bool:
        return (state.domain if state.domain == "person" else state.attributes.get(ATTR_DEVICE_CLASS)) in cue_sorts

    cues = filter(is_cue, hass.states.async_all(("person", "binary_sensor")))
    return Watched(
        devices=frozenset(each.entity_id for each in hass.states.async_all(device_domains(options)) if is_wanted(each)),
        cues=frozenset(each.entity_id for each in cues if is_wanted(each)),
    )
