"""Hears what people say to Assist, which the recorder doesn't keep."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from homeassistant.components.conversation.chat_log import async_subscribe_chat_logs, current_chat_log
from homeassistant.components.conversation.const import ChatLogEventType
from homeassistant.const import ATTR_DOMAIN, ATTR_SERVICE, ATTR_SERVICE_DATA, EVENT_CALL_SERVICE
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback

from .const import CONF_IGNORED_USERS, DEVICES

DEVICE_DOMAINS = {"homeassistant", *(domain for domains in DEVICES.values() for domain in domains)}
AGENT_LEAD = timedelta(seconds=1)
"""An agent's state is written just before a request enters its log."""


@dataclass(frozen=True)
class Request:
    text: str
    time: datetime


class Listener:
    """A request that works a device is left out, since the recorder has that act with its call and its user."""

    def __init__(self, hass: HomeAssistant, options: Mapping[str, Any], hear: Callable[[dict[str, Any]], None]) -> None:
        self._hass, self._hear = hass, hear
        self._ignored = set(options.get(CONF_IGNORED_USERS, ()))
        self._open: dict[str, Request] = {}
        self._scripted: object = None
        """The text that an automation or a script has just sent through `conversation.process`."""

    @callback
    def async_start(self) -> CALLBACK_TYPE:
        stop_logs = async_subscribe_chat_logs(self._hass, self._on_log)
        stop_calls = self._hass.bus.async_listen(EVENT_CALL_SERVICE, self._on_call)

        @callback
        def stop() -> None:
            stop_logs()
            stop_calls()

        return stop

    @callback
    def _on_call(self, event: Event) -> None:
        if (event.data[ATTR_DOMAIN], event.data[ATTR_SERVICE]) == ("conversation", "process"):
            self._scripted = event.data[ATTR_SERVICE_DATA].get("text")
        elif event.data[ATTR_DOMAIN] in DEVICE_DOMAINS and (log := current_chat_log.get()):
            self._open.pop(log.conversation_id, None)

    @callback
    def _on_log(self, conversation: str, kind: ChatLogEventType, data: dict[str, Any]) -> None:
        content = data.get("content", {})
        if kind is ChatLogEventType.DELETED:
            self._open.pop(conversation, None)
        elif content.get("role") == "user":
            self._open[conversation] = Request(content["content"], content["created"])
            if content["content"] == self._scripted:
                self._scripted = None
                del self._open[conversation]
        elif _is_last_word(content) and (request := self._open.pop(conversation, None)):
            self._answered(conversation, request, content)

    def _answered(self, conversation: str, request: Request, answer: dict[str, Any]) -> None:
        # The log doesn't say who spoke, but the agent's state does.
        agent = self._hass.states.get(answer["agent_id"])
        user = agent.context.user_id if agent and agent.last_updated >= request.time - AGENT_LEAD else None
        if user not in self._ignored and request.text.strip():
            self._hear(
                {
                    "event_type": "message",
                    "timestamp": request.time,
                    "description": request.text,
                    "assistant": answer.get("content"),
                    "channel": "assist",
                    "session": conversation,
                    "user": user,
                }
            )


def _is_last_word(content: dict[str, Any]) -> bool:
    """A language model may also speak before it calls its tools."""
    return content.get("role") == "assistant" and not content.get("tool_calls")
