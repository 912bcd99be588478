"""The calls that a list of actions makes, through its branches, scripts, scenes and groups."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from homeassistant.const import ATTR_ENTITY_ID
from homeassistant.core import HomeAssistant, callback, valid_entity_id
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.target import TargetSelection, async_extract_referenced_entity_ids
from homeassistant.helpers.template import is_template_string

BRANCHES = ("sequence", "choose", "default", "then", "else", "repeat", "parallel")
TARGETS = ("entity_id", "device_id", "area_id", "floor_id", "label_id")
NO_VALUES = ("action", "service", "alias", "data", "data_template", "target")


@dataclass(frozen=True)
class Call:
    entity: str
    words: frozenset[str]
    """Those of its service's name. None is known of a scene's or a template's."""
    values: Mapping[str, Any]

    def does(self, wanted: "Call") -> bool:
        """Whether it does what `wanted` does, as far as can be told. A device action's "close" does `close_cover`."""
        is_alike = self.words <= wanted.words or self.words == {"toggle"}
        shared = self.values.keys() & wanted.values.keys()
        return (
            self.entity == wanted.entity
            and is_alike
            and all(_may_equal(self.values[name], wanted.values[name]) for name in shared)
        )


@callback
def async_calls(hass: HomeAssistant, actions: object, within: frozenset[str] = frozenset()) -> Iterator[Call]:
    """`within` are the scripts, scenes and groups that led here."""
    for action in cv.ensure_list(actions):
        if not isinstance(action, Mapping) or action.get("enabled") is False:
            continue
        for branch in BRANCHES:
            yield from async_calls(hass, action.get(branch), within)
        for call in _own_calls(hass, action):
            yield from _with_effects(hass, call, within)


def _own_calls(hass: HomeAssistant, action: Mapping[str, Any]) -> Iterator[Call]:
    if isinstance(scene := action.get("scene"), str):
        yield Call(scene, _words("turn_on"), {})
    elif isinstance(action.get("type"), str) and isinstance(action.get(ATTR_ENTITY_ID), str):
        if entity := er.async_resolve_entity_id(er.async_get(hass), action[ATTR_ENTITY_ID]):
            yield Call(entity, _words(action["type"]), _values(action))
    elif isinstance(name := action.get("action", action.get("service")), str):
        domain, _, service = ("", "", "") if is_template_string(name) else name.partition(".")
        fields = dict(action)
        for wrapper in ("data_template", "data", "target"):
            fields |= action[wrapper] if isinstance(action.get(wrapper), Mapping) else {}
        if domain == "script" and service not in ("turn_on", "turn_off", "toggle", "reload"):
            yield Call(name, _words("turn_on"), {})
        for entity in _targets(hass, fields, domain):
            yield Call(entity, _words(service), _values(fields))


def _targets(hass: HomeAssistant, fields: Mapping[str, Any], domain: str) -> list[str]:
    def ids(value: object) -> list[str]:
        texts = [text for text in cv.ensure_list(value) if isinstance(text, str) and not is_template_string(text)]
        return [part.strip() for text in texts for part in text.split(",")]

    target = {key: ids(fields.get(key)) for key in TARGETS}
    if "all" in target[ATTR_ENTITY_ID]:
        return hass.states.async_entity_ids(domain)
    registry = er.async_get(hass)
    resolved = (er.async_resolve_entity_id(registry, entity.lower()) for entity in target[ATTR_ENTITY_ID])
    target[ATTR_ENTITY_ID] = [entity for entity in resolved if entity and valid_entity_id(entity)]
    found = async_extract_referenced_entity_ids(hass, TargetSelection(target), expand_group=False)
    # An area holds things of other domains too.
    prefix = "" if domain in ("", "homeassistant") else f"{domain}."
    return sorted(found.referenced | {entity for entity in found.indirectly_referenced if entity.startswith(prefix)})


def _with_effects(hass: HomeAssistant, call: Call, within: frozenset[str]) -> Iterator[Call]:
    yield call
    if call.entity in within:
        return
    within |= {call.entity}
    if call.entity.startswith("script.") and "script" in hass.data:
        script = hass.data["script"].get_entity(call.entity)
        yield from async_calls(hass, script and script.raw_config, within)
    elif state := hass.states.get(call.entity):
        words = frozenset() if state.domain == "scene" else call.words
        members = state.attributes.get(ATTR_ENTITY_ID)
        for member in members if isinstance(members, list | tuple | set) else ():
            yield from _with_effects(hass, Call(member, words, call.values), within)


def _values(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in (*TARGETS, *NO_VALUES)}


def _words(service: str) -> frozenset[str]:
    return frozenset(filter(None, service.split("_")))


def _may_equal(own: object, wanted: object) -> bool:
    if isinstance(own, str) and is_template_string(own):
        return True
    try:
        return float(str(own)) == float(str(wanted))
    except ValueError:
        return own == wanted
