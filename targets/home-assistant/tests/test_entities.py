"""The calendar and the missed habit."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from .home import Home
from .house import BEN, BINS, Doing, at


async def with_bins(home: Home) -> None:
    """They go out on Monday evenings."""

    def mondays() -> Iterator[Doing]:
        for day in range(-35, 0, 7):
            yield home.around(day, "19:30"), partial(home.call, BEN, "press", "input_button.bins")

    await home.live(mondays())
    await home.set_up()


async def agenda(home: Home, days: int) -> list[tuple[str, str]]:
    asked = {"entity_id": "calendar.habitude_expected_habits", "duration": {"days": days}}
    found: Any = await home.hass.services.async_call("calendar", "get_events", asked, True, return_response=True)
    return [(event["start"][:13], event["summary"]) for event in found[asked["entity_id"]]["events"]]


async def listen(home: Home) -> list[object]:
    """Sets up the manual's automation. The list gets each message that it sends."""
    manual = (Path(__file__).parents[3] / "docs/home-assistant.md").read_text()
    example = manual.split("## Entities")[1].split("```")[1].removeprefix("yaml")
    await home.write_automations(yaml.safe_dump([yaml.safe_load(example)]))
    told: list[object] = []
    home.hass.services.async_register(
        "persistent_notification", "create", lambda call: told.append(call.data["message"])
    )
    return told


async def test_the_calendar_lists_what_is_expected(home: Home) -> None:
    await with_bins(home)
    assert await agenda(home, 2) == [("2026-03-23T19", BINS)]
    assert await agenda(home, 15) == [("2026-03-23T19", BINS), ("2026-03-30T19", BINS), ("2026-04-06T19", BINS)]
    assert home.state("calendar.habitude_expected_habits").attributes["message"] == BINS


async def test_a_missed_habit_is_told_once(home: Home) -> None:
    await with_bins(home)
    told = await listen(home)
    await home.reload(at(0, "19:30"))
    assert told == []
    await home.reload(at(0, "21:00"))
    await home.wait(70)
    await home.reload(at(0, "23:00"))
    assert told == ["The bins haven't gone out."]
    assert home.state("event.habitude_missed_habit").attributes["habit"] == BINS


async def test_a_habit_kept_at_the_last_moment_is_not_missed(home: Home) -> None:
    await with_bins(home)
    told, data = await listen(home), home.entry.runtime_data.data
    assert data
    closes = data.habits[0].slot.closes
    await home.wait_until(closes - home.minutes(0.2, 0.2))
    await home.call(BEN, "press", "input_button.bins")
    await home.wait(0.3)
    await home.reload(closes + home.minutes(0.5, 0.5))
    await home.wait(5)
    await home.reload(at(0, "23:00"))
    assert told == []
