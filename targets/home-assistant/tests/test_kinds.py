"""The YAML of each kind of time, run by Home Assistant itself."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest
from habitude import Habitude
from homeassistant.core import ServiceCall, callback
from homeassistant.util import dt as dt_util

from .home import Home
from .house import TODAY, at


async def automate(home: Home, folder: Path, when: str, data: dict[str, object]) -> list[tuple[date, object]]:
    """Loads a hand-written skill's automation. The list gets the day and the data of each call that it makes."""
    skill = folder / "data/skills/user/mine/SKILL.md"
    skill.parent.mkdir(parents=True)
    head = f"---\nname: mine\ndescription: Mine\nmetadata:\n  habitude-when: {json.dumps(when)}\n---\n"
    skill.write_text(
        f"{head}## Steps\n\n1. Note it\n\n   ```json\n   {json.dumps({'service': 'test.note', 'data': data})}\n   ```\n"
    )
    calls: list[tuple[date, object]] = []

    @callback
    def note(call: ServiceCall) -> None:
        calls.append((dt_util.now().date(), dict(call.data)))

    home.hass.services.async_register("test", "note", note)
    await home.travel(at(0, "00:30"))
    with Habitude(folder / "data", tz="Europe/Berlin", now=dt_util.now()) as engine:
        await home.write_automations(engine.automations("mine").yaml)
    return calls


@pytest.mark.parametrize(
    ("when", "days"),
    [
        ("monthly on the 3rd", "04-03 05-03 06-03"),
        ("monthly on the 30th", "03-30 04-30 05-30"),
        ("monthly on the last day", "03-31 04-30 05-31"),
        ("monthly on the last Friday", "03-27 04-24 05-29"),
        ("monthly on the 2nd Tuesday", "04-14 05-12 06-09"),
        ("monthly on the 3rd or the weekday after", "04-03 05-04 06-03"),
        ("monthly on the last day or the weekday before", "03-31 04-30 05-29"),
        ("every 4 weeks from 2026-03-03", "03-31 04-28 05-26"),
        ("every 25 days from the last time", "04-17 05-12 06-06"),
    ],
)
async def test_it_runs_on_its_days(home: Home, tmp_path: Path, when: str, days: str) -> None:
    calls = await automate(home, tmp_path, when, {})
    for day in range((date(2026, 6, 10) - TODAY).days):
        await home.wait_until(at(day, "09:00:01"))
    assert " ".join(f"{day:%m-%d}" for day, _ in calls) == days


async def test_a_cue_counts_only_in_its_hours_and_not_after_an_outage(home: Home, tmp_path: Path) -> None:
    calls = await automate(home, tmp_path, 'after "person.ben The Office", on weekdays, 22:00 to 02:00', {})
    for day, clock, before in [
        (0, "23:00", "home"),
        (1, "12:00", "home"),
        (2, "23:00", "unknown"),
        (5, "23:00", "home"),
    ]:
        await home.wait_until(at(day, clock))
        await home.report("person.ben", before)
        await home.report("person.ben", "The Office")
        await home.settle()
    assert [day for day, _ in calls] == [TODAY + timedelta(days=0)]


async def test_any_text_reaches_the_service_unchanged(home: Home, tmp_path: Path) -> None:
    texts = [
        "{{ 6 * 7 }}",
        "{% if true %}x{% endif %}",
        "a {# b",
        '"}} {{ 1 }} \\',
        "no",
        "1:30",
        "!secret x",
        "é😀\n\x85\u2028",
    ]
    data: dict[str, object] = {"texts": texts, "{{ key }}": {"on": None, "tiny": 1e-7, "deep": [{"a": ["{{ 1 }}"]}]}}
    calls = await automate(home, tmp_path, "daily at sunset", data)
    await home.wait_until(at(0, "19:00"))
    assert calls == [(TODAY, data)]
