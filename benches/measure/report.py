"""Runs the groups, and prints their rows as they come."""

import platform
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path

from . import embedding, engine, memory, python, replay, storing, trigger, turn
from .bench import Bench
from .row import HEADING, Row

GROUPS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "embedding": embedding.rows,
    "memory": memory.rows,
    "profile": storing.profile_rows,
    "writes": storing.write_rows,
    "ingest": storing.ingest_rows,
    "replay": replay.rows,
    "engine": engine.rows,
    "turn": turn.rows,
    "trigger": trigger.rows,
    "python": python.rows,
}


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith(("model name", "Model")))
    return f"{next(names, 'An unnamed processor')} ({platform.machine()})"


def run(groups: list[str], home: Path, disk: Path, *, quick: bool) -> bool:
    """Whether every bar of `groups` holds."""
    for tool in ["strace", "time"]:
        if shutil.which(tool) is None:
            raise SystemExit(f"`{tool}` is missing; install the package of that name")
    # Not the system's temporary folder, which may be in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(dir=disk) as scratch:
        bench = Bench(home, Path(scratch), quick=quick)
        peers = [f"{name} {version(name)}" for name in ["onnxruntime", "omega-memory"]]
        print(f"{processor()}; {', '.join(peers)}, SQLite {sqlite3.sqlite_version}, Python {platform.python_version()}")
        print(f"\n{HEADING}", flush=True)
        all_hold = True
        for group in groups:
            for row in GROUPS[group](bench):
                print(row, flush=True)
                all_hold &= row.holds is not False
    return all_hold
