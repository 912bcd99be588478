"""What is learned from the recorder, and whose it is."""

from datetime import timedelta
from functools import partial

from homeassistant.core import Context
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.recorder import get_instance
from homeassistant.setup import async_setup_component

from .home import Home
from .house import ANNA, BEN, at


async def test_calls_wall_switches_and_cues_are_learned_live(home: Home) -> None:
    home.hass.states.async_set("binary_sensor.front", "off", {"device_class": "door"})
    home.hass.states.async_set("binary_sensor.battery", "off", {"device_class": "battery"})
    await home.set_up()
    for do in (
        partial(home.call, ANNA, "turn_on", "light.lamp_2", brightness_pct=30),
        partial(home.report, "light.lamp_1", "on"),
        partial(home.report, "binary_sensor.front", "on"),
        partial(home.report, "binary_sensor.battery", "on"),
        partial(home.report, "binary_sensor.front", "unavailable"),
        partial(home.report, "binary_sensor.front", "off"),
    ):
        await home.wait(1)
        await do()
    await home.reload(at(0, "01:00"))
    assert [(event.event_type, event.description, event.action) for event in await home.events()] == [
        (
            "integration",
            "Turn on Lamp 2 light to 30 percent",
            {"service": "light.turn_on", "data": {"entity_id": "light.lamp_2", "brightness_pct": 30}},
        ),
        ("integration", "Turn on Lamp 1 light", {"service": "light.turn_on", "data": {"entity_id": "light.lamp_1"}}),
        ("state", "binary_sensor.front on", None),
    ]


async def test_what_a_restart_finds_changed_is_neither_an_act_nor_a_cue(home: Home) -> None:
    home.hass.states.async_set("binary_sensor.front", "off", {"device_class": "door"})
    await home.set_up()
    await home.wait(1)
    get_instance(home.hass).states_manager.reset()
    await home.report("light.lamp_1", "on")
    await home.report("binary_sensor.front", "on")
    await home.wait(1)
    await home.report("light.lamp_1", "off")
    await home.reload(at(0, "01:00"))
    assert await home.wordings() == ["Turn off Lamp 1 light"]


async def test_a_dial_turned_across_rounds_is_one_act_with_its_last_value(home: Home) -> None:
    await home.set_up()
    for degrees in (18, 19, 20.5):
        await home.wait(0.7)
        await home.call(ANNA, "set_temperature", "climate.hall", temperature=degrees)
    for _ in range(5):
        await home.wait(1.1)
    assert await home.wordings() == ["Set Hall to 20.5 degrees"]


async def test_what_automations_and_scripts_do_is_left_out(home: Home) -> None:
    await home.set_up()
    await home.call(None, "turn_on", "light.lamp_2")
    await home.call(None, "turn_off", "light.porch")
    await home.wait_until(at(0, "19:00:01"))
    await home.wait(1)
    await home.call(ANNA, "turn_on", "script.good_night")
    await home.wait(5)
    assert (home.state("light.porch").state, home.state("lock.front").state) == ("on", "locked")
    late = [event.description for event in await home.events() if event.timestamp and event.timestamp > at(0, "12:00")]
    assert late == ["Run good_night script"]


async def test_a_slow_device_keeps_the_cause_of_its_change(home: Home) -> None:
    home.hass.states.async_set("fan.cloud", "off")
    home.hass.services.async_register("fan", "turn_on", lambda _: None)
    home.hass.services.async_register("fan", "turn_off", lambda _: None)
    await home.write_automations(
        '- {triggers: [{trigger: time, at: "06:00"}], actions: [{action: fan.turn_on, entity_id: fan.cloud}]}'
    )
    await home.set_up(None, separate_users=[BEN])
    await home.wait_until(at(0, "06:00:01"))
    await home.wait(0.3)
    await home.report("fan.cloud", "on")
    await home.wait(30)
    await home.call(BEN, "turn_off", "fan.cloud")
    await home.wait(0.3)
    await home.report("fan.cloud", "off")
    await home.wait(5)
    assert (await home.wordings(), await home.wordings(BEN)) == ([], ["Turn off cloud fan"])


async def test_two_calls_of_one_request_keep_their_own_values(home: Home) -> None:
    await home.set_up()
    request = Context(user_id=ANNA)
    for lamp, percent in (("light.lamp_1", 10), ("light.lamp_2", 90)):
        data = {"entity_id": lamp, "brightness_pct": percent}
        await home.hass.services.async_call("light", "turn_on", data, blocking=True, context=request)
    await home.wait(5)
    assert sorted(await home.wordings()) == ["Turn on Lamp 1 light to 10 percent", "Turn on Lamp 2 light to 90 percent"]


async def test_a_devices_own_timer_never_becomes_a_habit(home: Home) -> None:
    await home.set_up(at(-12, "00:30"))
    for day in range(-12, 0):
        for when, state in ((at(day, "05:00:00"), "on"), (at(day, "09:00:00"), "off")):
            await home.wait_until(when)
            await home.report("light.lamp_1", state)
            await home.wait(5)
    await home.reload(at(0, "00:30"))
    assert (len(await home.events()), home.proposals()) == (4, {})


async def test_reloading_loses_nothing_and_counts_nothing_twice(home: Home) -> None:
    await home.with_lamp_habit()
    before, proposals = await home.events(), home.proposals()
    assert await home.hass.config_entries.async_unload(home.entry.entry_id)
    assert home.proposals() == {}
    await home.travel(at(0, "08:00"))
    await home.call(BEN, "turn_on", "light.lamp_2")
    await home.wait(10)
    assert await home.hass.config_entries.async_setup(home.entry.entry_id)
    await home.settle()
    expected = [*(event.description for event in before), "Turn on Lamp 2 light"]
    assert (await home.wordings(), home.proposals()) == (expected, proposals)

    # As after a power cut that took the note of how far it had read.
    home.entry.runtime_data.progress.read_until = 0
    await home.reload(at(0, "09:00"))
    assert await home.wordings() == expected


async def test_options_leave_things_areas_and_accounts_out(home: Home) -> None:
    hass = home.hass
    hass.states.async_remove("light.porch")
    attic = ar.async_get(hass).async_create("Attic")
    heater = er.async_get(hass).async_get_or_create("switch", "test", "heater").entity_id
    er.async_get(hass).async_update_entity(heater, area_id=attic.id)
    await home.report(heater, "off")
    await home.travel(at(-1, "12:00"))
    await home.report(heater, "on")
    await home.call(ANNA, "turn_on", "light.lamp_1")
    await home.call(BEN, "turn_on", "light.lamp_2")
    await home.call(ANNA, "set_temperature", "climate.hall", temperature=22)
    await home.call(ANNA, "press", "input_button.bins")
    await home.wait(1)
    left_out = {"excluded_entities": ["light.lamp_1"], "excluded_areas": [attic.id], "ignored_users": [BEN]}
    await home.set_up(None, devices=["lights", "switches", "scenes"], **left_out)
    assert await home.wordings() == ["Press Bins are out button"]

    await home.set_options(**left_out)
    assert "Set Hall to 22 degrees" in await home.wordings(), "a sort that is added brings its history"


async def test_a_group_is_learned_through_its_members(home: Home) -> None:
    group = {"platform": "group", "name": "Both", "entities": ["light.lamp_1", "light.lamp_2"]}
    assert await async_setup_component(home.hass, "group", {})
    await home.hass.data["light"].async_setup_platform("group", group | {"all": False})
    await home.set_up()
    await home.call(ANNA, "turn_on", "light.both")
    await home.wait(5)
    assert home.state("light.both").state == "on"
    assert sorted(await home.wordings()) == ["Turn on Lamp 1 light", "Turn on Lamp 2 light"]


async def test_the_zone_follows_the_instance(home: Home) -> None:
    await home.set_up()
    await home.hass.config.async_update(time_zone="Asia/Tokyo")
    await home.settle()
    await home.call(ANNA, "turn_on", "light.lamp_1")
    await home.wait(5)
    [event] = await home.events()
    assert event.timestamp and event.timestamp.utcoffset() == timedelta(hours=9)
