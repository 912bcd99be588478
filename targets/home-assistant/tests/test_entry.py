"""Setting up, failing, being backed up and being removed."""

import json
import threading
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pytest
from habitude import __version__
from habitude._connection import Connection
from homeassistant.config_entries import SOURCE_USER, ConfigEntryState
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import issue_registry as ir
from homeassistant.loader import async_get_integration

from custom_components.habitude import backup
from custom_components.habitude.diagnostics import async_get_config_entry_diagnostics

from .home import Home
from .house import ANNA, BEN, at


async def test_set_up_needs_something_to_watch_and_happens_once(home: Home) -> None:
    flows = home.hass.config_entries.flow
    form = await flows.async_init("habitude", context={"source": SOURCE_USER})
    assert (await flows.async_configure(form["flow_id"], {"assist": False}))["errors"] == {"base": "nothing_watched"}
    await flows.async_configure(form["flow_id"], {"devices": ["lights"]})
    await home.settle()
    assert home.entry.state is ConfigEntryState.LOADED
    assert (await flows.async_init("habitude", context={"source": SOURCE_USER}))["reason"] == "single_instance_allowed"
    assert (await async_get_integration(home.hass, "habitude")).version == __version__


async def test_the_engine_is_never_called_on_the_loop(home: Home) -> None:
    threads, real = set(), Connection.call

    def call(*arguments: Any) -> dict[str, Any]:
        threads.add(threading.current_thread())
        return real(*arguments)

    with patch.object(Connection, "call", call):
        await home.with_lamp_habit()
        await home.approve()
        await home.hass.services.async_call("habitude", "get_prompt", blocking=True, return_response=True)
        await home.hass.services.async_call("habitude", "forget", {"text": "lamp"}, blocking=True)
        await async_get_config_entry_diagnostics(home.hass, home.entry)
    assert threads and threading.current_thread() not in threads


async def test_diagnostics_hold_nothing_personal(home: Home, tmp_path: Path) -> None:
    await home.with_lamp_habit(excluded_entities=["light.porch"], ignored_users=[BEN], separate_users=[ANNA])
    found = await async_get_config_entry_diagnostics(home.hass, home.entry)
    assert (found["proposals"], found["stores"][1]["events"]) == (1, 41)
    # Home Assistant adds the integration's repairs.
    text = json.dumps([found, [issue.to_json() for issue in ir.async_get(home.hass).issues.values()]]).lower()
    assert [
        word for word in ("lamp", "porch", "anna", ANNA, BEN, "berlin", "52.52", str(tmp_path)) if word in text
    ] == []


async def test_a_fault_shows_and_passes_with_nothing_lost(home: Home, tmp_path: Path) -> None:
    await home.with_lamp_habit()
    (config := tmp_path / "habitude/config.toml").write_text("nonsense")
    await home.call(BEN, "turn_on", "light.lamp_2")
    await home.wait(5)
    assert home.state("sensor.habitude_proposals").state == "unavailable"
    config.unlink()
    await home.wait(2)
    assert (home.state("sensor.habitude_proposals").state, (await home.wordings())[-1]) == ("1", "Turn on Lamp 2 light")

    config.write_text("nonsense")
    assert not await home.hass.config_entries.async_reload(home.entry.entry_id)
    assert "config.toml:1" in (home.entry.reason or "")
    with pytest.raises(ServiceValidationError):
        await home.hass.services.async_call("habitude", "forget", {"text": "lamp"}, blocking=True)


async def test_nothing_is_written_during_a_backup(home: Home) -> None:
    await home.set_up()
    await home.call(ANNA, "turn_on", "light.lamp_2")
    await backup.async_pre_backup(home.hass)
    await home.travel(at(0, "00:40"))
    round_ = home.hass.async_create_background_task(home.entry.runtime_data.async_refresh(), "a round")
    assert (await home.events(), round_.done()) == ([], False)
    await backup.async_post_backup(home.hass)
    await round_
    assert await home.wordings() == ["Turn on Lamp 2 light"]


async def test_removing_it_erases_what_it_learned(home: Home, tmp_path: Path, hass_storage: dict[str, Any]) -> None:
    await home.with_lamp_habit()
    assert (tmp_path / "habitude").exists() and "habitude" in hass_storage
    await home.hass.config_entries.async_remove(home.entry.entry_id)
    assert ((tmp_path / "habitude").exists(), "habitude" in hass_storage, home.proposals()) == (False, False, {})
