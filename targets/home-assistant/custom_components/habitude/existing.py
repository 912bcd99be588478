"""What the home's automations already do."""

from homeassistant.components.automation import DATA_COMPONENT
from homeassistant.core import HomeAssistant, callback

from .calls import Call, async_calls
from .timing import Config, Trigger, async_triggers, band_of, section, with_time_condition


class Existing:
    """The automations as they are loaded now, wherever they are written. Blueprints are filled in by then."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._known: list[tuple[list[Trigger], list[Call]]] = []
        self._ids: list[str] = []
        for automation in hass.data[DATA_COMPONENT].entities:
            if automation.available and automation.is_on and automation.raw_config:
                self._ids.append(automation.unique_id or "")
                self.async_add(automation.raw_config)

    @callback
    def async_add(self, config: Config) -> None:
        calls = list(async_calls(self._hass, section(config, "actions")))
        self._known.append((async_triggers(self._hass, config), calls))

    def has_id_with(self, prefix: str) -> bool:
        return any(own.startswith(prefix) for own in self._ids)

    @callback
    def async_remainder(self, config: Config) -> Config | None:
        """One of habitude's automations, without the calls and the days that others already see to."""
        [wanted] = async_triggers(self._hass, config)

        def open_days(action: Config) -> frozenset[str]:
            call = next(async_calls(self._hass, action), None)
            doing = (triggers for triggers, calls in self._known if call and any(own.does(call) for own in calls))
            return wanted.days.difference(*(own.days for some in doing for own in some if own.comes_with(wanted)))

        actions = [(action, open_days(action)) for action in config["actions"]]
        days = frozenset[str]().union(*(days for action, days in actions if "action" in action))
        if not days:
            return None
        kept = [action for action, days in actions if days]
        return with_time_condition(config, days, band_of(config)) | {"actions": kept}
