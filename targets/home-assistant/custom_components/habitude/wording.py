"""An automation in words. A dialog renders Markdown, in which a device's name must stay text."""

import re
from collections.abc import Iterable

from homeassistant.const import WEEKDAYS
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import config_validation as cv

from .timing import Config, band_of, days_of, time_condition

DAY_SETS = {frozenset(WEEKDAYS): "every day", frozenset(WEEKDAYS[:5]): "weekdays", frozenset(WEEKDAYS[5:]): "weekends"}
CHANGES = {"home": "comes home", "not home": "goes away", "used": "is used"}


def inert(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#|~&!:@]", r"\\\g<0>", " ".join(text.split()))


def code_block(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}yaml\n{text.rstrip()}\n{fence}"


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def title(automations: Iterable[Config]) -> str:
    return "; ".join(dict.fromkeys(config["alias"] for config in automations))


@callback
def async_when(hass: HomeAssistant, config: Config) -> str:
    """The time of one of habitude's automations, such as "weekdays at 06:30"."""
    [trigger], days = config["triggers"], days_of(time_condition(config))
    on_days = DAY_SETS.get(days) or ", ".join(day.title() for day in WEEKDAYS if day in days)
    on_days = next((each["alias"] for each in config["conditions"] if "alias" in each), on_days)
    if trigger["trigger"] == "time":
        return f"{on_days} at {trigger['at'][:5]}"
    if trigger["trigger"] == "sun":
        minutes = offset_minutes(trigger)
        side = f"{abs(minutes)} minutes {'before' if minutes < 0 else 'after'}" if minutes else "at"
        return f"{on_days}, {side} {trigger['event']}"
    hours = "".join(f", {edge} {clock[:5]}" for edge, clock in band_of(config).items())
    return f"{_cue(hass, trigger)}, {on_days}{hours}"


def offset_minutes(trigger: Config) -> int:
    return round(cv.time_period_str(trigger["offset"]).total_seconds() / 60)


def _cue(hass: HomeAssistant, trigger: Config) -> str:
    state = hass.states.get(trigger["entity_id"])
    name = state.name if state else trigger["entity_id"]
    to = str(next(iter(cv.ensure_list(trigger.get("to"))), "used")).replace("_", " ")
    if "for" in trigger:
        return f"when {name} has been {to} for {trigger['for']}"
    return f"when {name} {CHANGES.get(to, f'changes to {to}')}"
