"""The actions: the block for an assistant's prompt, and forgetting."""

from datetime import datetime

import voluptuous as vol
from habitude import Habitude, HabitudeError
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse, callback
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError, Unauthorized
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_register_admin_service
from homeassistant.util import dt as dt_util

from .const import DOMAIN
from .coordinator import Coordinator
from .engine import stores

PERSON = cv.entity_domain("person")
PROMPT = vol.Schema({vol.Optional("request"): cv.string, vol.Optional("person"): PERSON})
FORGET = vol.All(
    vol.Schema(
        {
            vol.Optional("text"): vol.All(cv.string, str.strip, vol.Length(min=1)),
            vol.Optional("since"): cv.datetime,
            vol.Optional("before"): cv.datetime,
            vol.Optional("person"): PERSON,
        }
    ),
    cv.has_at_least_one_key("text", "since", "before", "person"),
)
FOR_EVER = datetime(1970, 1, 2, tzinfo=dt_util.UTC)


@callback
def async_setup_services(hass: HomeAssistant) -> None:
    hass.services.async_register(DOMAIN, "get_prompt", _async_get_prompt, PROMPT, SupportsResponse.ONLY)
    async_register_admin_service(hass, DOMAIN, "forget", _async_forget, FORGET, SupportsResponse.OPTIONAL)


async def _async_get_prompt(call: ServiceCall) -> ServiceResponse:
    engine, caller = _coordinator(call.hass).engine, call.context.user_id
    user = _named_user(call) or caller
    if (
        caller
        and user != caller
        and not ((account := await call.hass.auth.async_get_user(caller)) and account.is_admin)
    ):
        raise Unauthorized(call.context)

    def block() -> str:
        own = [user] if user and user in stores(engine) else []
        texts = [engine.for_user(store).context(request=call.data.get("request")).text for store in [*own, None]]
        first, *others = [text.strip() for text in texts if text.strip()] or [""]
        # Each starts with the same title.
        return "\n".join([first, *(text.partition("\n")[2] for text in others)])

    try:
        return {"text": await call.hass.async_add_executor_job(block)}
    except HabitudeError as error:
        raise HomeAssistantError(
            translation_domain=DOMAIN, translation_key="failed", translation_placeholders={"error": str(error)}
        ) from error


async def _async_forget(call: ServiceCall) -> ServiceResponse:
    coordinator, user = _coordinator(call.hass), _named_user(call)
    text, since, before = (call.data.get(field) for field in ("text", "since", "before"))

    def forget(engine: Habitude) -> int:
        start = since if text or since or before else FOR_EVER
        chosen = (store for store in stores(engine) if user in (None, store))
        return sum(engine.for_user(store).forget(text, since=start, before=before).events for store in chosen)

    async with coordinator.async_changing() as engine:
        # What the recorder has and habitude hasn't yet read would otherwise come in afterwards.
        await coordinator.async_read_to_now()
        return {"events": await call.hass.async_add_executor_job(forget, engine)}


def _coordinator(hass: HomeAssistant) -> Coordinator:
    if not (entries := hass.config_entries.async_loaded_entries(DOMAIN)):
        raise ServiceValidationError(translation_domain=DOMAIN, translation_key="not_loaded")
    coordinator: Coordinator = entries[0].runtime_data
    return coordinator


def _named_user(call: ServiceCall) -> str | None:
    if (person := call.data.get("person")) is None:
        return None
    state = call.hass.states.get(person)
    if state is None or not state.attributes.get("user_id"):
        raise ServiceValidationError(
            translation_domain=DOMAIN, translation_key="no_account", translation_placeholders={"person": person}
        )
    return str(state.attributes["user_id"])
