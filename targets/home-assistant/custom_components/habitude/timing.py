"""When an automation runs, read from its config in the old spelling or the new."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

import voluptuous as vol
from homeassistant.const import WEEKDAYS
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.sun import get_astral_event_date
from homeassistant.util import dt as dt_util

Config = dict[str, Any]

NEAR_MINUTES = 60
DAY_MINUTES = 24 * 60
CLOCKS_OF_THEIR_OWN = ("template", "time_pattern", "calendar")
DEVICE_STATES = {"turned_on": "on", "turned_off": "off"}


@dataclass(frozen=True)
class Trigger:
    """A minute of today, or a change of an entity. With neither, it keeps times that can't be read from it."""

    days: frozenset[str]
    minute: int | None = None
    entity: str | None = None
    states: frozenset[str] = frozenset()
    """Empty if any will do."""

    def comes_with(self, other: "Trigger") -> bool:
        if self.entity or other.entity:
            is_alike = not self.states or not other.states or not self.states.isdisjoint(other.states)
            return self.entity == other.entity and is_alike
        if self.minute is None or other.minute is None:
            return True
        apart = (self.minute - other.minute) % DAY_MINUTES
        return min(apart, DAY_MINUTES - apart) <= NEAR_MINUTES


def section(config: Mapping[str, Any], name: str) -> list[Any]:
    """Its `triggers`, `conditions` or `actions`."""
    return cv.ensure_list(config.get(name, config.get(name.removesuffix("s"))))


def time_condition(config: Mapping[str, Any]) -> Config:
    conditions = (each for each in section(config, "conditions") if isinstance(each, dict))
    return next((each for each in conditions if each.get("condition") == "time"), {})


def with_time_condition(config: Config, days: frozenset[str], band: Mapping[str, str]) -> Config:
    """`config`, limited to `days` and to the hours from the band's `after` to its `before`."""
    limits = {**band, "weekday": [day for day in WEEKDAYS if day in days]} if len(days) < len(WEEKDAYS) else {**band}
    others = [each for each in config["conditions"] if each["condition"] != "time"]
    return config | {"conditions": [{"condition": "time", **limits}, *others] if limits else others}


def band_of(config: Config) -> dict[str, str]:
    return {edge: clock for edge, clock in time_condition(config).items() if edge in ("after", "before")}


def days_of(part: Mapping[str, Any]) -> frozenset[str]:
    return frozenset(cv.ensure_list(part.get("weekday")) or WEEKDAYS)


@callback
def async_triggers(hass: HomeAssistant, config: Mapping[str, Any]) -> list[Trigger]:
    days = days_of(time_condition(config))
    return [trigger for part in _flat(config) for trigger in _read(hass, part, days & days_of(part))]


def _flat(config: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    for part in section(config, "triggers"):
        if isinstance(part, Mapping) and part.get("enabled") is not False:
            yield from _flat(part) if "triggers" in part else [part]


def _read(hass: HomeAssistant, part: Mapping[str, Any], days: frozenset[str]) -> Iterator[Trigger]:
    kind = part.get("trigger", part.get("platform"))
    if kind == "time":
        yield from (Trigger(days, _minute(_clock(hass, at))) for at in cv.ensure_list(part.get("at")))
    elif kind == "sun":
        yield Trigger(days, _minute(_sun(hass, part)))
    elif kind in CLOCKS_OF_THEIR_OWN:
        yield Trigger(days)
    else:
        named = part.get("entity_id") or part.get("target", {}).get("entity_id")
        for name in (each.strip() for text in cv.ensure_list(named) for each in text.split(",")):
            entity = er.async_resolve_entity_id(er.async_get(hass), name) or name
            is_clock = entity.startswith(("schedule.", "calendar.", "sun.", "sensor.time"))
            yield Trigger(days) if is_clock else Trigger(days, entity=entity, states=_states(part))


def _states(part: Mapping[str, Any]) -> frozenset[str]:
    if part.get("zone") == "zone.home":
        return frozenset(["not_home" if part.get("event") == "leave" else "home"])
    return frozenset(map(str, cv.ensure_list(part.get("to", DEVICE_STATES.get(part.get("type", ""))))))


def _clock(hass: HomeAssistant, at: object) -> time | None:
    """A time of day, or the helper or the sensor that holds one."""
    state = hass.states.get(str(at))
    text = state.state if state else str(at)
    moment = dt_util.parse_datetime(text)
    return dt_util.as_local(moment).time() if moment else dt_util.parse_time(text)


def _sun(hass: HomeAssistant, part: Mapping[str, Any]) -> datetime | None:
    with suppress(vol.Invalid):
        if today := get_astral_event_date(hass, cv.sun_event(part.get("event"))):
            return dt_util.as_local(today + cv.time_period(part.get("offset", 0)))
    return None


def _minute(clock: time | datetime | None) -> int | None:
    return None if clock is None else clock.hour * 60 + clock.minute
