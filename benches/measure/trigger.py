"""How soon the daemon starts a skill after its cue, what it does while it waits, and what states cost."""

import json
import os
import random
import select
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from .bench import Bench
from .habitude import END, Habitude
from .process import seconds
from .row import Row, duration
from .turn import DAEMON_SETTLES_SECONDS, FULL_TABLES, running

CUES = 11
BAR_SECONDS = 2
GIVE_UP_SECONDS = 70
"""By then the daemon's look of each minute has found the cue."""
IDLE_SECONDS = 20
DISK_CALLS = "%file,pread64,getdents64,fsync,fdatasync"


def cue(number: int) -> str:
    return f"door.number{number} open"


def schedule_skills(habitude: Habitude, pipe: Path) -> None:
    """A trigger doesn't fire twice within its minutes, so each cue has a skill. The runner writes to `pipe`."""
    runner = json.dumps(["sh", "-c", 'echo > "$0"', str(pipe)])
    (habitude.data_dir / "config.toml").write_text(f"[runner]\ncommand = {runner}\n", encoding="utf-8")
    for number in range(CUES):
        name = f"answer-{number}"
        folder = habitude.data_dir / "skills" / "user" / name
        folder.mkdir(parents=True)
        (folder / "SKILL.md").write_text(
            f"---\nname: {name}\ndescription: Says hello\n---\nSay it.\n", encoding="utf-8"
        )
        habitude.run("skills", "schedule", name, "--when", f"after {cue(number)}")


def answer_seconds(habitude: Habitude, number: int, runs: int) -> float:
    """From the start of `record` until the runner has written to `runs`."""
    start = time.perf_counter()
    habitude.run("record", cue(number), "--type=state")
    if not select.select([runs], [], [], GIVE_UP_SECONDS)[0]:
        raise SystemExit(f"the daemon didn't answer `{cue(number)}`")
    elapsed = time.perf_counter() - start
    os.read(runs, 1)
    return elapsed


def disk_calls(habitude: Habitude) -> int:
    """What a daemon that has settled asks of the disk while nothing happens."""
    with tempfile.NamedTemporaryFile() as trace:
        command = habitude.command("daemon")
        strace = ["strace", "--follow-forks", "-qq", "-ttt", "--signal=none", f"--trace={DISK_CALLS}", "-o", trace.name]
        limit = ["timeout", str(DAEMON_SETTLES_SECONDS + IDLE_SECONDS + 1)]
        settled = time.time() + DAEMON_SETTLES_SECONDS
        subprocess.run([*strace, *limit, *command.words], env=command.env, stdout=subprocess.DEVNULL, check=False)
        times = [float(line.split()[1]) for line in trace.read().splitlines()]
    if not times:
        raise SystemExit("strace saw nothing of the daemon")
    return sum(settled <= at < settled + IDLE_SECONDS for at in times)


def busy_home_seconds(bench: Bench, states_a_day: int) -> float:
    """The time of `context` after 40 days of 250 acts on 40 lights, among the states of 70 sensors."""
    rng, habitude = random.Random(1), bench.empty(model=False)
    sorts = [("integration", "light.lamp", 40)] * 250 + [("state", "binary_sensor.motion", 70)] * states_a_day
    events = (
        {
            "timestamp": (END - timedelta(days, minutes=rng.uniform(0, 1000))).isoformat(),
            "event_type": kind,
            "description": f"{name}_{rng.randrange(count)} {rng.choice(['on', 'off'])}",
        }
        for days in range(40)
        for kind, name, count in sorts
    )
    habitude.command("ingest", "-", stdin="\n".join(map(json.dumps, events)).encode()).run()
    return statistics.median(seconds(habitude.command("context").run) for _ in range(11))


def rows(bench: Bench) -> Iterator[Row]:
    habitude, pipe = bench.lived_in(FULL_TABLES, model=True), bench.folder() / "runs"
    os.mkfifo(pipe)
    schedule_skills(habitude, pipe)
    habitude = habitude.later(1)
    habitude.run("daemon", "--once")
    calls, delays = disk_calls(habitude), []
    # Open for writing too, so that it doesn't end when a runner closes it.
    with pipe.open("r+b", buffering=0) as runs, running(habitude.command("daemon")):
        for number in range(CUES):
            time.sleep(DAEMON_SETTLES_SECONDS)
            delays.append(answer_seconds(habitude, number, runs.fileno()))
    ours = f"{duration(statistics.median(delays))} / {duration(max(delays))}"
    measure = f"From `record` of a cue to its runner: median / slowest of {CUES}"
    yield Row(measure, ours, "", duration(BAR_SECONDS), max(delays) <= BAR_SECONDS)
    yield Row(f"The waiting daemon's calls to the disk in {IDLE_SECONDS} s", str(calls), "", "0", calls == 0)
    quiet, flooded = busy_home_seconds(bench, 0), busy_home_seconds(bench, 900)
    ours = f"{duration(quiet)} / {duration(flooded)} ({flooded / quiet:.2f}x)"
    yield Row("`context` in a home with 250 acts a day: with no states / with 900 a day", ours)
