"""A Home Assistant with a recorder, real devices and a config folder of its own. The engine is the real one."""

import logging
import shutil
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pytest
from freezegun.api import FrozenDateTimeFactory
from habitude import Habitude
from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_USER
from homeassistant.components.recorder import Recorder
from homeassistant.config import async_hass_config_yaml
from homeassistant.core import HomeAssistant
from homeassistant.core_config import async_process_ha_core_config
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import MockUser

# Before the plugin's own package of that name is imported.
import custom_components.habitude  # noqa: F401

from .home import Home
from .house import ANNA, BEN, PORCH, at

# The plugin has every query logged.
logging.getLogger("sqlalchemy.engine").setLevel(logging.WARNING)

DOMAINS = ("homeassistant", "input_boolean", "input_button", "input_select", "template", "climate", "script")


@pytest.fixture
def hass_config_dir(tmp_path: Path) -> str:
    return str(tmp_path)


@pytest.fixture
def clock(freezer: FrozenDateTimeFactory) -> Iterator[FrozenDateTimeFactory]:
    """The engine reads the system's clock, which freezegun doesn't move. So it is told the time when it is opened."""

    def open_now(*folder: Path, **options: Any) -> Habitude:
        return Habitude(*folder, **options, now=dt_util.now())

    freezer.move_to(at(-36, "12:00"))
    with patch("custom_components.habitude.engine.Habitude", open_now):
        yield freezer


@pytest.fixture
async def home(
    clock: FrozenDateTimeFactory,
    recorder_mock: Recorder,
    hass: HomeAssistant,
    enable_custom_integrations: None,
    tmp_path: Path,
) -> AsyncIterator[Home]:
    hass.config.config_dir = str(tmp_path)
    shutil.copy(Path(__file__).with_name("configuration.yaml"), tmp_path)
    (tmp_path / "automations.yaml").write_text(PORCH)
    config = await async_hass_config_yaml(hass)
    await async_process_ha_core_config(hass, config["homeassistant"])
    for domain in (*DOMAINS, "automation"):
        assert await async_setup_component(hass, domain, config)
    await hass.async_block_till_done()
    for user, name, role in ((ANNA, "Anna", GROUP_ID_ADMIN), (BEN, "Ben", GROUP_ID_USER)):
        group = await hass.auth.async_get_group(role)
        assert group
        MockUser(id=user, name=name, groups=[group]).add_to_hass(hass)
    made = Home(hass, clock)
    for entity in ("light.lamp_1", "light.lamp_2", "light.porch"):
        await made.call(None, "turn_off", entity)
    yield made
    if hass.services.has_service("automation", "turn_off"):
        await hass.services.async_call("automation", "turn_off", {"entity_id": "all"}, blocking=True)
