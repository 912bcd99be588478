"""The form in which one automation is changed before it is approved."""

from typing import Any

import voluptuous as vol
from homeassistant.const import WEEKDAYS
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import selector

from .timing import Config, band_of, days_of, time_condition, with_time_condition
from .wording import offset_minutes

KEEP = "keep"
DAYS = selector.SelectSelector(
    selector.SelectSelectorConfig(
        options=WEEKDAYS, multiple=True, translation_key="weekday", mode=selector.SelectSelectorMode.DROPDOWN
    )
)
MINUTES = selector.NumberSelector(
    selector.NumberSelectorConfig(min=-360, max=360, unit_of_measurement="min", mode=selector.NumberSelectorMode.BOX)
)


def schema(config: Config, *, may_drop: bool) -> vol.Schema:
    [trigger] = config["triggers"]
    fields: dict[vol.Marker, object] = {}
    if may_drop:
        fields[vol.Required(KEEP, default=True)] = selector.BooleanSelector()
    fields[vol.Required("alias", default=config["alias"])] = selector.TextSelector()
    if trigger["trigger"] == "time":
        fields[vol.Required("at", default=trigger["at"])] = selector.TimeSelector()
    elif trigger["trigger"] == "sun":
        fields[vol.Required("offset", default=offset_minutes(trigger))] = MINUTES
    else:
        for edge in ("after", "before"):
            suggested = {"suggested_value": band_of(config).get(edge)}
            fields[vol.Optional(edge, description=suggested)] = selector.TimeSelector()
    # A monthly or an interval habit has its days in a template.
    if all(condition["condition"] == "time" for condition in config["conditions"]):
        days = days_of(time_condition(config))
        fields[vol.Required("weekday", default=[day for day in WEEKDAYS if day in days])] = DAYS
    fields[vol.Required("actions", default=config["actions"])] = selector.ActionSelector()
    return vol.Schema(fields)


def errors(answers: dict[str, Any]) -> dict[str, str]:
    return {name: "empty" for name in ("alias", "weekday", "actions") if name in answers and not answers[name]}


def mended(config: Config, answers: dict[str, Any]) -> Config:
    [trigger] = config["triggers"]
    if "at" in answers:
        trigger = trigger | {"at": _clock(answers["at"])}
    if "offset" in answers:
        hours, minutes = divmod(abs(round(answers["offset"])), 60)
        trigger = trigger | {"offset": f"{'-' * (answers['offset'] < 0)}{hours:02}:{minutes:02}:00"}
    band: dict[str, str] = {edge: _clock(answers[edge]) for edge in ("after", "before") if edge in answers}
    changed = {"alias": answers["alias"], "triggers": [trigger], "actions": cv.ensure_list(answers["actions"])}
    return with_time_condition(config, days_of(answers), band) | changed


def _clock(text: str) -> str:
    return f"{cv.time(text):%H:%M:%S}"
