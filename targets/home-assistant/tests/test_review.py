"""Approving, mending and dismissing, and what goes wrong on the way."""

import asyncio
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from pathlib import Path

import pytest
import yaml
from homeassistant.helpers import issue_registry as ir
from pytest_homeassistant_custom_component.common import async_fire_time_changed

from .home import Home
from .house import ANNA, BEN, PORCH, Doing, at

LAMP = "Turn on Lamp 1 light to 40 percent"

type Call = tuple[str, dict[str, object]]


async def test_the_review_shows_the_evidence_and_the_exact_call(home: Home) -> None:
    await home.with_lamp_habit()
    shown = (await home.review(LAMP))["description_placeholders"]
    assert f"**{LAMP}**: every day at 20\\:" in shown["summary"]
    assert "21 of" in shown["evidence"]
    [automation] = yaml.safe_load(shown["yaml"].strip("`").removeprefix("yaml"))
    call = {"action": "light.turn_on", "target": {"entity_id": "light.lamp_1"}, "data": {"brightness_pct": 40}}
    assert (automation["actions"], shown["risk"], home.file.read_text()) == ([call], "", PORCH)


async def test_its_own_automation_is_no_habit_and_is_never_missed(home: Home) -> None:
    await home.with_lamp_habit()
    await home.approve()
    for day in range(3):
        await home.reload(at(day, "12:00"))
        await home.call(ANNA, "turn_off", "light.lamp_1")
        await home.wait_until(at(day, "20:40"))
        assert home.state("light.lamp_1").state == "on"
        await home.reload(at(day, "23:00"))
    assert (await home.wordings()).count(LAMP) == 21
    assert (home.proposals(), home.state("event.habitude_missed_habit").state) == ({}, "unknown")


async def test_a_mended_proposal_runs_as_mended(home: Home) -> None:
    await home.with_lamp_habit()
    form = await home.answer(await home.review(), "mend")
    call = {"action": "light.turn_on", "target": {"entity_id": "light.lamp_1"}, "data": {"brightness_pct": 100}}
    assert (await home.answer(form, weekday=[]))["errors"] == {"weekday": "empty"}
    assert (await home.answer(form, actions=[{"action": "no such"}]))["errors"] == {"base": "invalid"}
    review = await home.answer(form, alias="Reading", at="18:05:00", weekday=["tue"], actions=[call])
    assert review["description_placeholders"]["summary"] == "- **Reading**: Tue at 18\\:05"
    await home.answer(review, "approve")
    await home.call(ANNA, "turn_off", "light.lamp_1")
    await home.wait_until(at(0, "21:00"))
    assert home.state("light.lamp_1").state == "off"
    await home.wait_until(at(1, "18:05:01"))
    assert home.state("light.lamp_1").attributes["brightness"] == 255
    assert home.state("automation.reading").state == "on"


async def test_one_of_two_times_can_be_dropped(home: Home) -> None:
    def heating() -> Iterator[Doing]:
        for day in range(-21, 0):
            for clock, degrees in (("06:00", 21), ("22:00", 17)):
                heat = partial(home.call, ANNA, "set_temperature", "climate.hall", temperature=degrees)
                yield home.around(day, clock), heat

    await home.live(heating())
    await home.set_up()
    second = await home.answer(await home.answer(await home.review(), "mend"), keep=False)
    assert "keep" not in second["data_schema"].schema
    await home.answer(await home.answer(second, alias="Night"), "approve")
    [_, made] = yaml.safe_load(home.file.read_text())
    assert (made["alias"], made["actions"][0]["data"]) == ("Night", {"temperature": 17})


async def test_a_dismissal_lasts(home: Home) -> None:
    await home.with_lamp_habit()
    assert (await home.answer(await home.review(), "dismiss"))["reason"] == "dismissed"
    assert home.proposals() == {}
    await home.reload(at(0, "09:00"))
    assert (home.proposals(), home.file.read_text()) == ({}, PORCH)


async def test_an_ignored_proposal_stays_ignored_and_is_not_counted(home: Home) -> None:
    await home.with_lamp_habit()
    ir.async_ignore_issue(home.hass, "habitude", home.proposals()[LAMP], True)
    await home.reload(at(0, "09:00"))
    assert home.state("sensor.habitude_proposals").state == "0"


@pytest.mark.parametrize(
    ("entity", "do", "undo", "risk"),
    [
        ("lock.front", "lock", "unlock", "works a lock"),
        ("cover.shelly_3", "close_cover", "open_cover", "moves a garage door"),
        ("script.good_night", "turn_on", "turn_off", "works a lock"),
    ],
)
async def test_a_risk_needs_its_own_consent(home: Home, entity: str, do: str, undo: str, risk: str) -> None:
    await home.live(home.daily("22:00", partial(home.call, ANNA, do, entity), partial(home.call, ANNA, undo, entity)))
    await home.set_up()
    consent = await home.approve()
    assert consent["step_id"] == "consent"
    assert risk in consent["description_placeholders"]["risk"]
    assert (await home.answer(consent, accept=False))["errors"] == {"base": "not_accepted"}
    assert home.file.read_text() == PORCH
    assert (await home.answer(consent, accept=True))["reason"] == "approved"
    assert entity in home.file.read_text()


async def test_a_risk_that_mending_adds_needs_consent_too(home: Home) -> None:
    await home.with_lamp_habit()
    form = await home.answer(await home.review(), "mend")
    review = await home.answer(form, actions=[{"action": "lock.unlock", "target": {"entity_id": "lock.front"}}])
    assert (await home.answer(review, "approve"))["step_id"] == "consent"


async def test_two_open_dialogs_make_one_automation(home: Home) -> None:
    await home.with_lamp_habit()
    dialogs = [await home.review(), await home.review()]
    assert [(await home.answer(dialog, "approve"))["reason"] for dialog in dialogs] == ["approved", "gone"]
    assert len(yaml.safe_load(home.file.read_text())) == 2


@pytest.mark.parametrize("has_file", [True, False])
async def test_a_file_that_is_not_included_is_put_back(home: Home, tmp_path: Path, has_file: bool) -> None:
    await home.with_lamp_habit()
    configuration = tmp_path / "configuration.yaml"
    configuration.write_text(configuration.read_text().replace("automations.yaml", "mine.yaml"))
    (tmp_path / "mine.yaml").write_text(PORCH)
    if not has_file:
        home.file.unlink()
    refusal = await home.approve()
    assert (refusal["reason"], "light.lamp_1" in refusal["description_placeholders"]["yaml"]) == ("not_loaded", True)
    assert home.file.read_text() == PORCH if has_file else not home.file.exists()
    assert (list(home.proposals()), home.hass.states.async_entity_ids("automation")) == (
        [LAMP],
        ["automation.porch_light"],
    )


async def test_a_broken_file_is_left_alone(home: Home) -> None:
    await home.with_lamp_habit()
    home.file.write_text(broken := PORCH + "- id: [\n")
    refusal = await home.approve()
    assert (refusal["reason"], home.file.read_text(), list(home.proposals())) == ("unsuitable", broken, [LAMP])
    assert home.state("automation.porch_light").state == "on"


async def test_secrets_and_includes_stay_as_they_are_written(home: Home, tmp_path: Path) -> None:
    await home.with_lamp_habit()
    (tmp_path / "secrets.yaml").write_text('wake: "07:00"')
    (tmp_path / "steps.yaml").write_text("- delay: 1")
    text = "- alias: Wake # up\r\n  triggers: [{trigger: time, at: !secret wake}]\r\n  actions: !include steps.yaml"
    home.file.write_bytes(before := f"\ufeff{text}".encode())
    await home.hass.services.async_call("automation", "reload", blocking=True)
    assert (await home.approve())["reason"] == "approved"
    assert home.file.read_bytes().startswith(before)
    await home.hass.services.async_call("automation", "reload", blocking=True)
    assert [each.state for each in home.hass.states.async_all("automation") if "porch" not in each.name.lower()] == [
        "on"
    ] * 2


@pytest.mark.parametrize("option", ["{{ 6 * 7 }} `x` <b>", "on"])
async def test_a_persons_text_stays_text(home: Home, option: str) -> None:
    choose = partial(home.call, ANNA, "select_option", "input_select.mood")
    await home.live(home.daily("20:00", partial(choose, option=option), partial(choose, option="plain")))
    await home.set_up()
    review = await home.review()
    assert "<b>" not in review["description_placeholders"]["summary"]
    await home.answer(review, "approve")
    await choose(option="plain")
    await home.wait_until(at(0, "20:15"))
    assert home.state("input_select.mood").state == option


async def test_switching_off_again_keeps_its_pause(home: Home) -> None:
    def airing() -> Iterator[Doing]:
        for day in range(-21, 0):
            on = home.around(day, "14:00", 420)
            yield on, partial(home.report, "light.lamp_2", "on")
            yield on + home.minutes(7, 9), partial(home.report, "light.lamp_2", "off")

    await home.live(airing())
    await home.set_up()
    await home.approve()
    await home.wait_until(at(0, "14:00"))
    await home.call(ANNA, "turn_on", "light.lamp_2")
    for minutes, state in ((6, "on"), (10, "off")):
        await home.wait_until(at(0, "14:00") + timedelta(minutes=minutes))
        assert home.state("light.lamp_2").state == state


async def test_people_who_are_learned_apart_get_their_own_proposals(home: Home) -> None:
    def heating() -> Iterator[Doing]:
        for day in range(-21, 0):
            for user, clock, degrees in ((ANNA, "06:00", 21), (BEN, "09:00", 18)):
                heat = partial(home.call, user, "set_temperature", "climate.hall", temperature=degrees)
                yield home.around(day, clock), heat

    await home.live(heating())
    await home.set_up(None, separate_users=[BEN])
    assert set(home.proposals()) == {"Set Hall to 21 degrees", "Set Hall to 18 degrees"}
    review = await home.review("Set Hall to 18 degrees")
    assert "Ben" in review["description_placeholders"]["evidence"]
    await home.answer(review, "approve")
    assert set(home.proposals()) == {"Set Hall to 21 degrees"}


async def test_a_routine_of_several_steps_runs_whole(home: Home) -> None:
    def mornings() -> Iterator[Doing]:
        for day in range(-21, 0):
            when = home.around(day, "06:45")
            for pause, service, entity in (
                (0, "turn_on", "light.lamp_1"),
                (1, "open_cover", "cover.blinds"),
                (8, "turn_off", "light.lamp_1"),
            ):
                yield when + home.minutes(pause, pause + 0.5), partial(home.call, ANNA, service, entity)
            yield home.around(day, "17:00", 300), partial(home.call, ANNA, "close_cover", "cover.blinds")

    await home.live(mornings())
    await home.set_up()
    await home.approve("Turn on Lamp 1 light, Open Blinds, Turn off Lamp 1 light")
    seen = []
    for clock in ("06:30", "06:50", "06:53", "07:10"):
        home.clock.move_to(at(0, clock))
        async_fire_time_changed(home.hass)
        # An automation that is waiting is never done.
        for _ in range(50):
            await asyncio.sleep(0)
        seen.append((home.state("light.lamp_1").state, home.state("cover.blinds").state))
    assert seen == [("off", "closed"), ("on", "open"), ("on", "open"), ("off", "open")]


@pytest.mark.parametrize(
    ("entity", "cue", "opposite"),
    [
        ("cover.blinds", ("close_cover", {}), ("open_cover", {})),
        ("climate.hall", ("set_temperature", {"temperature": 22}), ("set_temperature", {"temperature": 16})),
        ("input_button.bins", ("press", {}), None),
    ],
)
async def test_one_act_sets_off_another(home: Home, entity: str, cue: Call, opposite: Call | None) -> None:
    async def reset() -> None:
        await home.call(BEN, "turn_off", "light.lamp_2")
        if opposite:
            await home.call(BEN, opposite[0], entity, **opposite[1])

    def evenings() -> Iterator[Doing]:
        for day in range(-21, 0):
            when = home.around(day, "16:00", 360)
            yield when, partial(home.call, ANNA, cue[0], entity, **cue[1])
            yield when + home.minutes(1, 3), partial(home.call, ANNA, "turn_on", "light.lamp_2")
            yield when - home.minutes(120, 480), reset

    await home.live(evenings())
    await home.set_up(None, ignored_users=[BEN])
    await home.approve("Turn on Lamp 2 light")
    await reset()
    await home.wait_until(at(0, "16:00"))
    assert home.state("light.lamp_2").state == "off"
    await home.call(ANNA, cue[0], entity, **cue[1])
    await home.settle()
    assert home.state("light.lamp_2").state == "on"
