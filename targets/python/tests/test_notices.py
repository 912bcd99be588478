"""Waiting, being called and asyncio: each is told, and none holds up other calls."""

import asyncio
import queue
import signal
import subprocess
import sys
from datetime import timedelta

from habitude import NewProposal, Run

PATIENCE = 60


def follow_the_door(habitude):
    [proposal] = habitude.learn().proposals
    habitude.approve(proposal.name, schedule=True, when='after "door open", within 10 minutes')


def test_a_history_becomes_a_skill_that_fires_at_its_time(house, at):
    [told] = house.notices(timeout=0)
    assert isinstance(told, NewProposal)
    due = house.approve(told.proposal.name, schedule=True).next_run
    assert house.poll(run_skills=True).wake_at == due

    runner = at(due - timedelta(seconds=2))
    run = next(runner.notices(run_skills=True, timeout=PATIENCE))
    assert isinstance(run, Run) and run.due == due
    assert [step.action["data"] for step in run.skill.steps] == [{"entity_id": "climate.hall", "temperature": 21}]
    runner.finish_run(run)
    assert at(due + timedelta(minutes=1)).skills()[0].uses == 1


def test_a_callback_hears_a_cue_that_another_thread_records(house, at):
    follow_the_door(house)
    heard = queue.Queue()
    listener = house.on_notice(heard.put, run_skills=True)
    house.record("door open", event_type="state")
    assert isinstance(heard.get(timeout=PATIENCE), Run)
    house.close()
    listener.join(PATIENCE)
    assert not listener.is_alive()
    assert at("2026-12-30").events()[-1].outcome == "canceled"


def test_asyncio_goes_on_while_it_waits_and_a_cancel_loses_nothing(house):
    async def first():
        return await anext(house.async_notices(run_skills=True))

    async def main():
        for _ in range(3):
            waiting = asyncio.create_task(first())
            await asyncio.sleep(0.05)
            assert not waiting.done()
            waiting.cancel()
        waiting = asyncio.create_task(first())
        await asyncio.to_thread(house.record, "door open", event_type="state")
        return await asyncio.wait_for(waiting, PATIENCE)

    follow_the_door(house)
    assert isinstance(asyncio.run(main()), Run)


def test_ctrl_c_ends_a_wait(data):
    script = f"""if True:
        import habitude, signal
        # A job in the background starts with it ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with habitude.Habitude({str(data)!r}) as opened:
            print(opened.poll(), flush=True)
            list(opened.notices(timeout={2 * PATIENCE}))
    """
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as waiting:
        waiting.stdout.readline()
        try:
            waiting.wait(0.5)
        except subprocess.TimeoutExpired:
            waiting.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in waiting.communicate(timeout=PATIENCE)[1]
