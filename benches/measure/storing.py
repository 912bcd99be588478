"""Storing events and reading them back, beside OMEGA and SQLite."""

import json
import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .bench import Bench
from .habitude import Habitude
from .process import device_bytes, median_seconds, overwriting, seconds
from .row import Row, duration, no_slower
from .turn import FULL_TABLES

CHECKPOINT_EVENTS = 2048
"""Records are measured over a whole cycle of checkpoints, since a read folds in all that came after the last."""
READ_EVERY = 16
SQLITE_INSERTS = 200
OVERWRITES = 200
RECORD_SECONDS = 0.005
"""About what a `record` takes. Within one tick of the clock, a file's time of change needs no write."""


def record_then_profile(bench: Bench, events: int) -> float:
    """The mean time of the two commands, while the backlog and the events since the checkpoint grow and shrink."""
    habitude = bench.empty(model=False)
    habitude.run("ingest", bench.log("tools", events))

    def record(at: Habitude) -> None:
        at.run("record", "Read", "--type=tool", "--actor=agent", "--session=last")

    times = []
    for minute in range(CHECKPOINT_EVENTS + 2 * READ_EVERY):
        at = habitude.later(minute)
        recording = seconds(partial(record, at))
        if minute % READ_EVERY == 0:
            times.append(recording + seconds(partial(at.run, "profile")))
    return statistics.mean(times)


def profile_rows(bench: Bench) -> Iterator[Row]:
    database = bench.folder() / "omega.db"
    bench.peer("omega_pass", "load", database, bench.log("tools", bench.events)).run()
    analyse = bench.peer("omega_pass", "analyse", database)
    peer = statistics.median(json.loads(analyse.output())["seconds"] for _ in range(3))
    ours, smaller = record_then_profile(bench, bench.events), record_then_profile(bench, bench.events // 10)
    yield Row(
        f"`record`, then `profile`, {bench.events:,} tool events",
        f"{duration(ours)} ({peer / ours:.0f}x faster)",
        f"OMEGA's pass: {duration(peer)}, {analyse.peak_mib():.0f} MiB",
        "" if bench.quick else "100x faster",
        None if bench.quick else ours * 100 <= peer,
    )
    growth = ours / smaller
    yield Row(f"The same, against its time at {bench.events // 10:,}", f"{growth:.2f}x", "", "1.5x", growth <= 1.5)


def overwrite_kilobytes(folder: Path) -> float:
    with overwriting(folder) as overwrite:

        def repeat() -> None:
            for _ in range(OVERWRITES):
                time.sleep(RECORD_SECONDS)
                overwrite()

        return device_bytes(folder, repeat) / OVERWRITES / 1000


def write_rows(bench: Bench) -> Iterator[Row]:
    habitude = bench.lived_in(FULL_TABLES, model=True)
    messages = bench.new_messages(CHECKPOINT_EVENTS + 4 * READ_EVERY)

    def live() -> None:
        for minute, message in enumerate(messages, start=1):
            at = habitude.later(minute)
            at.run("record", message, "--type=message")
            if minute % READ_EVERY == 0:
                at.run("context")
                at.run("next")

    ours = device_bytes(habitude.data_dir, live) / len(messages) / 1000
    record = habitude.later(len(messages)).command("record", messages[0])
    syncs = statistics.median_high(record.syncs() for _ in range(9))

    database = bench.folder() / "openkoi.db"
    bench.peer("openkoi_table", "import", database, bench.log("tools", FULL_TABLES)).run()
    insert = bench.peer("openkoi_table", "record", database, messages[0])
    peer = (
        device_bytes(database.parent, lambda: [insert.output() for _ in range(SQLITE_INSERTS)]) / SQLITE_INSERTS / 1000
    )
    measure = "Device writes a `record`, with its share of drains, vectors and checkpoints"
    yield Row(measure, f"{ours:.1f} KB", f"SQLite: {peer:.0f} KB", "10 KB", ours <= 10)
    least = overwrite_kilobytes(database.parent)
    yield Row("The file system's share: overwriting five bytes and syncing them", f"{least:.1f} KB")
    yield Row("Syncs in a `record`", str(syncs), f"SQLite: {insert.syncs()}", "1", syncs == 1)


def ingest_rows(bench: Bench) -> Iterator[Row]:
    log = bench.log("tools", bench.events)
    ours = median_seconds(lambda: bench.empty(model=False).run("ingest", log), 3)
    peer = median_seconds(lambda: bench.peer("openkoi_table", "import", bench.folder() / "openkoi.db", log).run(), 3)
    yield no_slower(f"`ingest` {bench.events:,} tool events, mining included", ours, "Python's sqlite3", peer)
