"""What costs more than an event in its turn: a late event, a replay under a hook, a shuffled import and `forget`."""

import json
import random
import re
import shutil
import statistics
import subprocess
import uuid
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from .bench import Bench
from .habitude import Habitude
from .process import seconds, usage
from .row import Row, duration, within
from .storing import CHECKPOINT_EVENTS
from .turn import FULL_TABLES

DAY_MINUTES = 24 * 60
PHASES = 16
"""A late event is tried at so many points between two checkpoints."""
HOOKS = 5
SESSION_START = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": "/"}).encode()


def megabytes(count: int) -> str:
    return f"{count / 1e6:.0f} MB"


def a_day_late(bench: Bench, events: int) -> tuple[float, Habitude]:
    """The mean CPU time of `context` after an event that is a day late, and the store at the end."""
    lines = bench.log("year", events).read_bytes().splitlines(keepends=True)
    habitude, start, times = bench.empty(model=False), 0, []
    for end in range(events - CHECKPOINT_EVENTS, events, CHECKPOINT_EVENTS // PHASES):
        habitude = replace(habitude, now=datetime.fromisoformat(json.loads(lines[end - 1])["timestamp"]))
        habitude.command("ingest", "-", stdin=b"".join(lines[start:end])).run()
        habitude.later(-DAY_MINUTES).run("record", "vim notes.txt", "--type=command")
        times.append(usage(habitude.command("context").run).cpu_seconds)
        start = end
    return statistics.mean(times), habitude


def slowest_hook(habitude: Habitude, *, answers: bool) -> float:
    def start() -> None:
        if not habitude.command("hook", stdin=SESSION_START).output() and answers:
            raise SystemExit("the hook gave no context")

    return max(seconds(start) for _ in range(HOOKS))


def late_rows(bench: Bench) -> Iterator[Row]:
    events = bench.events // 2
    (small, _), (large, habitude) = a_day_late(bench, events // 10), a_day_late(bench, events)
    measure = f"`context` after an event that is a day late, {events // 10:,} / {events:,} stored, in CPU time"
    yield Row(measure, f"{duration(small)} / {duration(large)} ({large / small:.2f}x)", "", "2x", large <= 2 * small)

    habitude.later(-300 * DAY_MINUTES).run("record", "vim notes.txt", "--type=command")
    yield within("The session-start hook after one that is 300 days late", slowest_hook(habitude, answers=True), 0.3)
    shutil.rmtree(habitude.data_dir / "cache")
    yield within("The same with no cache", slowest_hook(habitude, answers=False), 0.3)


def shuffled_rows(bench: Bench) -> Iterator[Row]:
    rng, rows = random.Random(1), bench.log("year", bench.events // 2).read_text(encoding="utf-8").splitlines()
    ids = [str(uuid.UUID(int=rng.getrandbits(128))) for _ in rows]

    def ingest(ids: list[str], rows: list[str]) -> tuple[int, float]:
        log = bench.folder() / "log.jsonl"
        log.write_text("".join(f'{{"id":"{key}",{row[1:]}\n' for key, row in zip(ids, rows, strict=True)), "utf-8")
        command = bench.empty(model=False).command("ingest", log)
        peaks: list[float] = []
        return usage(lambda: peaks.append(command.peak_mib())).written_bytes, peaks[0]

    (least, least_peak), (shuffled, peak) = ingest(sorted(ids), rows), ingest(ids, rng.sample(rows, len(rows)))
    ours = f"{megabytes(shuffled)} ({shuffled / least:.1f}x), {peak:.0f} MiB"
    peer = f"Sorted, with rising ids: {megabytes(least)}, {least_peak:.0f} MiB"
    yield Row(
        f"Written by `ingest` of {len(rows):,} shuffled rows with random ids", ours, peer, "4x", shuffled <= 4 * least
    )


def files(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def forget_rows(bench: Bench) -> Iterator[Row]:
    habitude = bench.lived_in(FULL_TABLES, model=True)
    before = files(habitude.data_dir)
    habitude.run("forget", "--yes", "zanzibar")
    changed = len(before.items() ^ files(habitude.data_dir).items())
    yield Row("Files changed by a `forget` that matches nothing", str(changed), "", "0", changed == 0)

    habitude.run("record", "book a flight to Zanzibar")
    forgetting = usage(habitude.command("forget", "--yes", "zanzibar").run).cpu_seconds
    rebuilding = usage(habitude.command("rebuild").run).cpu_seconds
    measure = f"`forget` of one event of {FULL_TABLES:,}, with the model, in CPU time"
    yield Row(measure, duration(forgetting), f"`rebuild`, which embeds all again: {duration(rebuilding)}")

    habitude = bench.empty(model=False)
    habitude.run("ingest", bench.log("year", FULL_TABLES))
    forget = habitude.command("forget", "--yes", "dentist")
    # A limit on the size of files fails the copy as a full disk does.
    without_room = ["sh", "-c", 'trap "" XFSZ; ulimit -f 1024; exec "$@"', "sh", *forget.words]
    refusal = subprocess.run(without_room, env=forget.env, capture_output=True, text=True, check=False)
    told = re.search(r"up to (\d+) MB", refusal.stdout + refusal.stderr)
    forget.run()
    taken = (habitude.data_dir / "store.redb").stat().st_blocks * 512
    is_enough = told is not None and int(told[1]) * 1e6 >= taken
    ours = f"{told[1] if told else '?'} MB / {megabytes(taken)}"
    yield Row("The room that `forget` asks for on a full disk / then takes", ours, "", "enough", is_enough)


def rows(bench: Bench) -> Iterator[Row]:
    yield from late_rows(bench)
    yield from shuffled_rows(bench)
    yield from forget_rows(bench)
