"""From living in the house to automations that Home Assistant runs by itself."""

import yaml

from .home import Home
from .house import BINS, BLINDS, GARAGE, HALL, LAMP_1, LAMP_2, PORCH, STUDY, at


async def test_the_habits_become_automations_that_outlive_habitude(home: Home) -> None:
    await home.live(home.five_weeks())
    await home.set_up()
    assert set(home.proposals()) == {LAMP_1, LAMP_2, HALL, STUDY, BLINDS, GARAGE, BINS}
    assert home.state("sensor.habitude_proposals").state == "7"

    for title in (LAMP_1, LAMP_2, HALL, STUDY, BLINDS):
        assert (await home.approve(title))["reason"] == "approved"
    assert (set(home.proposals()), home.state("sensor.habitude_proposals").state) == ({GARAGE, BINS}, "2")
    assert home.file.read_text().startswith(PORCH)
    assert len(yaml.safe_load(home.file.read_text())) == 7
    await home.hass.config_entries.async_remove(home.entry.entry_id)

    def house() -> tuple[object, ...]:
        lamps = (home.state(f"light.lamp_{number}").attributes["brightness"] for number in (1, 2))
        heat = (home.state(f"climate.{room}").attributes["temperature"] for room in ("hall", "study"))
        return (*lamps, *heat, home.state("cover.blinds").state)

    await home.call(None, "turn_off", "light.lamp_2")
    await home.call(None, "open_cover", "cover.blinds")
    await home.call(None, "set_temperature", "climate.hall", temperature=19)
    await home.call(None, "set_temperature", "climate.study", temperature=16)
    await home.report("person.ben", "not_home")
    # The sun sets at 18:24.
    for clock, expected in [
        ("05:45", (None, None, 19, 16, "open")),
        ("06:10", (None, None, 21, 16, "open")),
        ("07:25", (102, None, 21, 16, "open")),
        ("18:30", (102, None, 21, 16, "open")),
        ("18:48", (102, None, 21, 16, "closed")),
        ("20:40", (102, 204, 21, 16, "closed")),
        ("22:55", (102, 204, 17, 16, "closed")),
    ]:
        await home.wait_until(at(0, clock))
        assert house() == expected, clock

    await home.wait_until(at(1, "16:00"))
    await home.report("person.ben", "home")
    await home.settle()
    assert home.state("climate.study").attributes["temperature"] == 20

    await home.wait_until(at(5, "06:30"))
    await home.call(None, "turn_off", "light.lamp_1")
    await home.wait_until(at(5, "07:25"))
    assert home.state("light.lamp_1").state == "off", "it is Saturday"
