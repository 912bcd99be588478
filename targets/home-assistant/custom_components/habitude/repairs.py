"""The review of one proposal: approve it, mend it or dismiss it."""

from functools import partial
from typing import Any

import voluptuous as vol
from homeassistant.components.automation.config import async_validate_config_item
from homeassistant.components.repairs import RepairsFlow
from homeassistant.const import CONF_ID
from homeassistant.core import HomeAssistant
from homeassistant.data_entry_flow import AbortFlow, FlowResult
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import selector
from homeassistant.util.ulid import ulid_now

from . import mending, wording
from .approval import NotLoadedError, async_install
from .automations_file import UnsuitableFileError, as_yaml
from .const import DOMAIN, LOGGER
from .coordinator import Coordinator
from .existing import Existing
from .offers import Offer
from .risk import async_risk
from .timing import Config

ACCEPT = "accept"
CONSENT = vol.Schema({vol.Required(ACCEPT, default=False): selector.BooleanSelector()})

type Answers = dict[str, Any] | None


async def async_create_fix_flow(hass: HomeAssistant, issue_id: str, data: dict[str, Any] | None) -> RepairsFlow:
    return Review()


class Review(RepairsFlow):
    """What is approved is what this dialog showed, even if the evidence has moved meanwhile."""

    _offer: Offer
    _automations: list[Config]
    _unmended: list[Config]
    _mended: list[Config]

    async def async_step_init(self, user_input: Answers = None) -> FlowResult:
        self._offer = self._waiting()[1]
        self._automations = [config | {CONF_ID: f"{self.issue_id}_{ulid_now()}"} for config in self._offer.automations]
        return await self.async_step_review()

    async def async_step_review(self, user_input: Answers = None) -> FlowResult:
        user = await self.hass.auth.async_get_user(self._offer.store) if self._offer.store else None
        whose = [f"Only the acts of {user.name} were counted"] if user else []
        risk = self._risk()
        return self.async_show_menu(
            step_id="review",
            menu_options=["approve", "mend", "dismiss"],
            description_placeholders={
                "summary": self._summary(),
                "evidence": wording.bullets(map(wording.inert, self._offer.evidence + whose)),
                "risk": f'<ha-alert alert-type="warning">{wording.inert(risk)}</ha-alert>' if risk else "",
                "yaml": wording.code_block(as_yaml([_essence(config) for config in self._automations])),
            },
        )

    async def async_step_approve(self, user_input: Answers = None) -> FlowResult:
        return await (self.async_step_consent() if self._risk() else self._async_approve())

    async def async_step_consent(self, user_input: Answers = None) -> FlowResult:
        if user_input and user_input[ACCEPT]:
            return await self._async_approve()
        return self.async_show_form(
            step_id="consent",
            data_schema=CONSENT,
            errors={} if user_input is None else {"base": "not_accepted"},
            description_placeholders={"risk": wording.inert(self._risk() or ""), "summary": self._summary()},
        )

    async def async_step_mend(self, user_input: Answers = None) -> FlowResult:
        self._unmended, self._mended = list(self._automations), []
        return await self.async_step_edit()

    async def async_step_edit(self, user_input: Answers = None) -> FlowResult:
        """Takes the automations in turn."""
        config, errors, problem = self._unmended[0], {}, ""
        if user_input is not None:
            is_kept = user_input.get(mending.KEEP, True)
            if is_kept and not (errors := mending.errors(user_input)):
                changed = mending.mended(config, user_input)
                try:
                    await async_validate_config_item(self.hass, changed[CONF_ID], dict(changed))
                    self._mended.append(changed)
                except (vol.Invalid, HomeAssistantError) as error:
                    errors, problem = {"base": "invalid"}, str(error)
            if not errors:
                del self._unmended[0]
                if self._unmended:
                    return await self.async_step_edit()
                self._automations = self._mended
                return await self.async_step_review()
        schema = mending.schema(config, may_drop=len(self._unmended) + len(self._mended) > 1)
        return self.async_show_form(
            step_id="edit",
            data_schema=self.add_suggested_values_to_schema(schema, user_input) if user_input else schema,
            errors=errors,
            description_placeholders={"summary": self._line(config), "error": problem},
        )

    async def async_step_dismiss(self, user_input: Answers = None) -> FlowResult:
        coordinator, _ = self._waiting()
        try:
            async with coordinator.async_changing() as engine:
                await self.hass.async_add_executor_job(engine.for_user(self._offer.store).dismiss, self._offer.name)
        except HomeAssistantError as error:
            return self.async_abort(reason="failed", description_placeholders={"error": wording.inert(str(error))})
        return self.async_abort(reason="dismissed")

    async def _async_approve(self) -> FlowResult:
        by_hand, is_made = {"yaml": wording.code_block(as_yaml(self._automations))}, False
        coordinator, _ = self._waiting()
        try:
            async with coordinator.async_changing() as engine:
                # The same proposal may be open in two browsers.
                if Existing(self.hass).has_id_with(self.issue_id):
                    return self.async_abort(reason="gone")
                await async_install(self.hass, self._automations)
                is_made = True
                # It is never scheduled there: Home Assistant runs it.
                approve = partial(engine.for_user(self._offer.store).approve, accept_risk=bool(self._risk()))
                await self.hass.async_add_executor_job(approve, self._offer.name)
        except UnsuitableFileError as error:
            return self.async_abort(reason="unsuitable", description_placeholders=by_hand | {"error": str(error)})
        except NotLoadedError:
            return self.async_abort(reason="not_loaded", description_placeholders=by_hand)
        except HomeAssistantError as error:
            if not is_made:
                return self.async_abort(reason="failed", description_placeholders={"error": wording.inert(str(error))})
            LOGGER.warning("The automation was made, but its approval was not stored: %s", error)
        links = (
            f"[{wording.inert(each['alias'])}](/config/automation/edit/{each[CONF_ID]})" for each in self._automations
        )
        return self.async_abort(reason="approved", description_placeholders={"links": wording.bullets(links)})

    def _waiting(self) -> tuple[Coordinator, Offer]:
        for entry in self.hass.config_entries.async_loaded_entries(DOMAIN):
            coordinator: Coordinator = entry.runtime_data
            for offer in coordinator.data.offers if coordinator.data else ():
                if offer.id == self.issue_id:
                    return coordinator, offer
        raise AbortFlow("gone")

    def _risk(self) -> str | None:
        risks = (self._offer.risk, async_risk(self.hass, self._automations))
        return " ".join(dict.fromkeys(filter(None, risks))) or None

    def _summary(self) -> str:
        return wording.bullets(map(self._line, self._automations))

    def _line(self, config: Config) -> str:
        return f"**{wording.inert(config['alias'])}**: {wording.inert(wording.async_when(self.hass, config))}"


def _essence(config: Config) -> Config:
    return {key: config[key] for key in ("triggers", "conditions", "actions") if config[key]}
