"""Measures what the integration takes from the event loop: `pytest -s real/measure.py`. All times are CPU times."""

import time
from collections.abc import Awaitable, Callable
from statistics import median

from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

from tests.conftest import clock, hass_config_dir, home  # noqa: F401
from tests.home import Home
from tests.house import at

ROUNDS = 15
SWITCHES, SENSORS = 100, 900


async def cost(work: Callable[[], Awaitable[object]]) -> tuple[float, float]:
    """Milliseconds on the loop's thread, and on all threads."""
    loop, process = time.thread_time(), time.process_time()
    await work()
    return (time.thread_time() - loop) * 1000, (time.process_time() - process) * 1000


async def test_measure(home: Home) -> None:  # noqa: F811
    hass = home.hass
    hass.loop.set_debug(False)
    for number in range(SWITCHES):
        hass.states.async_set(f"switch.s{number}", "off")
    for number in range(SENSORS):
        hass.states.async_set(f"sensor.s{number}", "1")
    await home.live(home.five_weeks())
    await home.travel(at(0, "00:30"))
    print("\nset-up: {:.0f} ms on the loop, {:.0f} ms in all".format(*await cost(home.set_up)))
    await home.reload(at(0, "12:00"))
    coordinator = home.entry.runtime_data
    await hass.async_block_till_done()

    for acts in (0, 1, SWITCHES):
        costs, before = [], len(await home.events())
        for _ in range(ROUNDS):
            for number in range(acts):
                await home.report(
                    f"switch.s{number}", "on" if home.state(f"switch.s{number}").state == "off" else "off"
                )
            await async_wait_recording_done(hass)
            # With no pause in between, no timer gets to make this round first.
            home.clock.move_to(dt_util.now() + home.minutes(2.2, 3))
            costs.append(await cost(coordinator.async_refresh))
        assert len(await home.events()) == before + ROUNDS * acts
        loop, process = (median(column) for column in zip(*costs, strict=True))
        print(f"a round with {acts} acts: {loop:.2f} ms on the loop, {process:.1f} ms in all")
