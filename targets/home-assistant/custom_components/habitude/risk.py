"""Risks that only the instance can see. The engine goes by words, and `cover.shelly_3` may be the garage door."""

from collections.abc import Iterable

from homeassistant.const import ATTR_DEVICE_CLASS
from homeassistant.core import HomeAssistant, callback

from .calls import async_calls
from .timing import Config

DANGERS = {
    "lock": "works a lock",
    "alarm_control_panel": "arms or disarms an alarm",
    "siren": "sounds an alarm",
    "valve": "works a valve",
    "cover.garage": "moves a garage door",
    "cover.gate": "moves a gate",
    "cover.door": "moves a door",
}
"""By domain, or by domain and device class."""


@callback
def async_risk(hass: HomeAssistant, automations: Iterable[Config]) -> str | None:
    """What harm they can do, also through a script or a scene, in a sentence."""
    found = set()
    for call in (call for config in automations for call in async_calls(hass, config["actions"])):
        domain, state = call.entity.partition(".")[0], hass.states.get(call.entity)
        sort = f"{domain}.{state.attributes.get(ATTR_DEVICE_CLASS)}" if state else domain
        found |= {DANGERS[key] for key in (domain, sort) if key in DANGERS}
    return f"It {' and '.join(sorted(found))}." if found else None
