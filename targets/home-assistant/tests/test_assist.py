"""Requests to Assist, the prompt block and forgetting."""

from pathlib import Path
from typing import Any

import pytest
import voluptuous as vol
from homeassistant.components import conversation
from homeassistant.core import Context
from homeassistant.exceptions import ServiceValidationError, Unauthorized
from homeassistant.setup import async_setup_component

from .home import Home
from .house import ANNA, BEN, at


@pytest.fixture(autouse=True)
async def assist(home: Home) -> None:
    assert await async_setup_component(home.hass, "conversation", {})
    home.hass.states.async_set("person.anna", "home", {"user_id": ANNA})


async def say(home: Home, user: str | None, text: str) -> None:
    await home.wait(1)
    await conversation.async_converse(home.hass, text, None, Context(user_id=user))
    await home.settle()


async def act(home: Home, user: str | None, action: str, **data: object) -> dict[str, Any]:
    answer = await home.hass.services.async_call(
        "habitude", action, data, True, Context(user_id=user), return_response=True
    )
    return dict(answer or {})


async def test_a_request_goes_to_its_speaker_and_a_devices_counts_once(home: Home) -> None:
    await home.set_up(None, ignored_users=[BEN])
    await say(home, ANNA, "What time is it?")
    await say(home, BEN, "What is the date?")
    await say(home, None, "Never mind")
    await say(home, ANNA, "Turn on Lamp 2")
    await home.hass.services.async_call("conversation", "process", {"text": "Good morning"}, blocking=True)
    await home.wait(5)
    assert await home.wordings(ANNA) == ["What time is it?"]
    assert await home.wordings() == ["Never mind", "Turn on Lamp 2 light"]
    assert await home.wordings(BEN) == []


async def test_it_can_be_switched_off(home: Home) -> None:
    await home.set_up(None, assist=False)
    await say(home, ANNA, "What time is it?")
    assert await home.wordings(ANNA) == []


async def test_the_prompt_has_the_homes_routines_and_only_ones_own_preferences(home: Home) -> None:
    await home.with_lamp_habit()
    await say(home, ANNA, "Always answer in French")
    await home.reload(at(0, "01:00"))
    annas = (await act(home, ANNA, "get_prompt"))["text"]
    assert ("French" in annas, "Lamp 1" in annas, annas.count("## Learned")) == (True, True, 1)
    assert (await act(home, None, "get_prompt", person="person.anna"))["text"] == annas
    bens = (await act(home, BEN, "get_prompt"))["text"]
    assert ("French" in bens, "Lamp 1" in bens) == (False, True)
    with pytest.raises(Unauthorized):
        await act(home, BEN, "get_prompt", person="person.anna")
    with pytest.raises(ServiceValidationError):
        await act(home, ANNA, "get_prompt", person="person.nobody")


def holds(folder: Path, text: str) -> bool:
    return any(text.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


async def test_what_is_forgotten_leaves_the_disk_and_does_not_come_back(home: Home, tmp_path: Path) -> None:
    await home.with_lamp_habit()
    await home.call(ANNA, "turn_off", "light.lamp_1")
    await home.wait(0.1)
    count = len(await home.events())
    assert holds(tmp_path / "habitude", "lamp_1")
    assert await act(home, ANNA, "forget", text="light.lamp_1") == {"events": count + 1}
    assert (home.proposals(), holds(tmp_path / "habitude", "lamp_1")) == ({}, False)
    home.entry.runtime_data.progress.read_until = 0
    await home.reload(at(0, "02:00"))
    assert await home.events() == []


async def test_one_persons_words_can_be_forgotten_by_an_administrator(home: Home, tmp_path: Path) -> None:
    await home.set_up()
    await say(home, ANNA, "Always answer in French")
    await say(home, BEN, "Always answer in Dutch")
    with pytest.raises(Unauthorized):
        await act(home, BEN, "forget", person="person.anna")
    with pytest.raises(vol.Invalid):
        await act(home, ANNA, "forget")
    assert await act(home, ANNA, "forget", person="person.anna") == {"events": 1}
    assert (holds(tmp_path / "habitude", "French"), holds(tmp_path / "habitude", "Dutch")) == (False, True)
