"""Nothing is proposed that an automation already does."""

from pathlib import Path

import yaml
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from custom_components.habitude.existing import Existing

from .home import Home

AT = "triggers: [{trigger: time, at: '20:15'}]"
ON = "{action: light.turn_on, target: {entity_id: light.lamp_1}}"
BLUEPRINT = f"blueprint: {{name: b, domain: automation, input: {{lamp: }}}}\n{AT}\nactions: [{ON.replace('light.lamp_1', '!input lamp')}]"
DOING_IT = [
    f"{AT}, actions: [{ON}]",
    "trigger: {platform: time, at: ['06:00', '20:30:00']}, action: {service: homeassistant.turn_on, entity_id: 'light.porch, light.lamp_1'}",
    f"triggers: [{{trigger: sun, event: sunset, offset: '02:00:00'}}], actions: [{ON}]",
    f"triggers: [{{trigger: time, at: sensor.dusk}}], actions: [{ON}]",
    f"triggers: [{{trigger: time_pattern, minutes: 5}}], actions: [{{if: '{{{{ true }}}}', then: [{ON}]}}]",
    f"{AT}, actions: [{{choose: [{{conditions: [], sequence: [{{repeat: {{count: 1, sequence: [{ON}]}}}}]}}]}}]",
    f"{AT}, actions: [{{action: light.turn_on, target: {{entity_id: all}}}}]",
    f"{AT}, actions: [{{action: light.turn_on, target: {{entity_id: light.both}}}}]",
    f"{AT}, actions: [{{action: scene.turn_on, target: {{entity_id: scene.evening}}}}]",
    f"{AT}, actions: [{{action: light.turn_on, entity_id: light.lamp_1, data: {{brightness_pct: '{{{{ 40 }}}}'}}}}]",
    "use_blueprint: {path: b.yaml, input: {lamp: light.lamp_1}}",
]
DOING_SOMETHING_ELSE = [
    f"{AT}, actions: [{ON.replace('lamp_1', 'lamp_2')}]",
    f"{AT}, actions: [{ON.replace('turn_on', 'turn_off')}]",
    f"{AT}, actions: [{{action: light.turn_on, entity_id: light.lamp_1, data: {{brightness_pct: 100}}}}]",
    f"{AT}, actions: [{ON}], initial_state: false",
    f"triggers: [{{trigger: time, at: '07:00'}}], actions: [{ON}]",
    f"triggers: [{{trigger: state, entity_id: binary_sensor.motion, to: 'on'}}], actions: [{ON}]",
    f"{AT}, actions: [{{action: script.good_night}}]",
    "triggers: 7, actions: nonsense",
]


async def test_a_proposal_comes_and_goes_with_the_automation_that_does_it(home: Home, tmp_path: Path) -> None:
    (tmp_path / "blueprints/automation").mkdir(parents=True, exist_ok=True)
    (tmp_path / "blueprints/automation/b.yaml").write_text(BLUEPRINT)
    scenes = {"scene": [{"name": "Evening", "entities": {"light.lamp_1": "on"}}]}
    assert await async_setup_component(home.hass, "scene", scenes)
    home.hass.states.async_set("light.both", "off", {"entity_id": ["light.lamp_1", "light.lamp_2"]})
    home.hass.states.async_set("sensor.dusk", "2026-03-23T19:20:00+00:00", {"device_class": "timestamp"})
    await home.with_lamp_habit()
    for number, automation in enumerate(DOING_IT + DOING_SOMETHING_ELSE):
        await home.write_automations(f"- {{id: '{number}', alias: a{number}, {automation}}}")
        assert len(home.proposals()) == (automation not in DOING_IT), automation


async def test_only_the_days_that_are_left_are_proposed(home: Home) -> None:
    await home.with_lamp_habit()
    days = "conditions: [{condition: time, weekday: [mon, tue, wed, thu, fri]}]"
    await home.write_automations(f"- {{{AT}, {days}, actions: [{ON}]}}")
    await home.approve()
    assert yaml.safe_load(home.file.read_text())[1]["conditions"] == [{"condition": "time", "weekday": ["sat", "sun"]}]


async def test_zones_areas_and_scripts_are_seen_through(home: Home) -> None:
    hass = home.hass
    heater = er.async_get(hass).async_get_or_create("switch", "test", "heater").entity_id
    er.async_get(hass).async_update_entity(heater, area_id=ar.async_get(hass).async_create("Attic").id)
    await home.write_automations(
        "- triggers: [{trigger: zone, entity_id: person.ben, zone: zone.home, event: enter}]\n"
        "  actions: [{action: switch.turn_on, target: {area_id: attic}}, {action: script.good_night}]"
    )

    def is_left(state: str, service: str, entity: str) -> bool:
        trigger = {"trigger": "state", "entity_id": "person.ben", "to": state}
        config = {"triggers": [trigger], "conditions": [], "actions": [{"action": service, "entity_id": entity}]}
        return Existing(hass).async_remainder(config) is not None

    assert not is_left("home", "switch.turn_on", heater)
    assert not is_left("home", "lock.lock", "lock.front")
    assert is_left("home", "lock.unlock", "lock.front")
    assert is_left("not_home", "switch.turn_on", heater)
