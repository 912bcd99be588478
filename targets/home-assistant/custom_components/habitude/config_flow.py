"""Set-up and options: what to watch, and what to leave out."""

from typing import Any

import voluptuous as vol
from homeassistant.config_entries import ConfigEntry, ConfigFlow, ConfigFlowResult, OptionsFlowWithReload
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import selector

from .const import (
    CONF_ASSIST,
    CONF_CUES,
    CONF_DEVICES,
    CONF_EXCLUDED_AREAS,
    CONF_EXCLUDED_ENTITIES,
    CONF_IGNORED_USERS,
    CONF_SEPARATE_USERS,
    CUES,
    DEVICES,
    DOMAIN,
)

DEFAULTS = {CONF_DEVICES: list(DEVICES), CONF_CUES: list(CUES), CONF_ASSIST: True}


class SetUp(ConfigFlow, domain=DOMAIN):
    """It asks all that the options do, since the history is read at once."""

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        if user_input is not None and not _errors(user_input):
            return self.async_create_entry(title="habitude", data={}, options=user_input)
        schema = self.add_suggested_values_to_schema(await _async_schema(self.hass), user_input or DEFAULTS)
        return self.async_show_form(step_id="user", data_schema=schema, errors=_errors(user_input))

    @staticmethod
    @callback
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlowWithReload:
        return Options()


class Options(OptionsFlowWithReload):
    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        if user_input is not None and not _errors(user_input):
            return self.async_create_entry(data=user_input)
        schema = await _async_schema(self.hass)
        schema = self.add_suggested_values_to_schema(schema, user_input or self._of_known_users(schema))
        return self.async_show_form(step_id="init", data_schema=schema, errors=_errors(user_input))

    def _of_known_users(self, schema: vol.Schema) -> dict[str, Any]:
        """The options without users who have been deleted, whom the form would refuse."""
        options = dict(self.config_entry.options)
        for key in (CONF_IGNORED_USERS, CONF_SEPARATE_USERS):
            known = {option["value"] for option in schema.schema[key].config["options"]}
            options[key] = [user for user in options.get(key, ()) if user in known]
        return options


def _errors(answers: dict[str, Any] | None) -> dict[str, str]:
    is_idle = answers is not None and not answers[CONF_DEVICES] and not answers[CONF_ASSIST]
    return {"base": "nothing_watched"} if is_idle else {}


async def _async_schema(hass: HomeAssistant) -> vol.Schema:
    def several(options: list[str] | list[selector.SelectOptionDict], key: str | None = None) -> selector.Selector[Any]:
        config = selector.SelectSelectorConfig(
            options=options, multiple=True, mode=selector.SelectSelectorMode.DROPDOWN
        )
        if key:
            config["translation_key"] = key
        return selector.SelectSelector(config)

    # Accounts that the system made are listed too: add-ons such as Node-RED call as the Supervisor.
    accounts = await hass.auth.async_get_users()
    users = several([selector.SelectOptionDict(value=user.id, label=user.name or user.id) for user in accounts])
    return vol.Schema(
        {
            vol.Optional(CONF_DEVICES, default=list): several(list(DEVICES), CONF_DEVICES),
            vol.Optional(CONF_CUES, default=list): several(list(CUES), CONF_CUES),
            vol.Required(CONF_ASSIST, default=True): selector.BooleanSelector(),
            vol.Optional(CONF_EXCLUDED_ENTITIES): selector.EntitySelector(selector.EntitySelectorConfig(multiple=True)),
            vol.Optional(CONF_EXCLUDED_AREAS): selector.AreaSelector(selector.AreaSelectorConfig(multiple=True)),
            vol.Optional(CONF_IGNORED_USERS): users,
            vol.Optional(CONF_SEPARATE_USERS): users,
        }
    )
