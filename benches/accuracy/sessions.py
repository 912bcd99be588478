"""People's sessions with a coding agent."""

import json
import tarfile
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from .bench import Bench
from .errors import BenchError
from .store import Record, Store


class Person:
    """Someone's transcripts, oldest first, and the labelled turns that they typed."""

    def __init__(self, bench: Bench, name: str) -> None:
        self._bench, self.name = bench, name
        with tarfile.open(bench.data.path(f"sessions/{name}.tar.xz")) as archive:
            self._files = [file.read() for member in archive if (file := archive.extractfile(member))]
        self.sessions: list[list[Record]] = [
            [json.loads(line) for line in file.split(b"\n") if line] for file in self._files
        ]
        self.turns = bench.data.records(f"sessions/{name}.turns.jsonl")

    def store_after(self, count: int) -> Store:
        """A store with the first `count` sessions, two hours after the last of them."""
        times = [
            record["timestamp"] for session in self.sessions[:count] for record in session if "timestamp" in record
        ]
        if not times:
            raise BenchError(f"the first {count} sessions of {self.name} hold nothing to learn from")
        store = self._bench.store(datetime.fromisoformat(max(times)) + timedelta(hours=2))
        with tempfile.TemporaryDirectory() as folder:
            for number, file in enumerate(self._files[:count]):
                (Path(folder) / f"{number:03}.jsonl").write_bytes(file)
            store.run("ingest", folder)
        return store


def names(bench: Bench) -> list[str]:
    return [Path(name).name.removesuffix(".tar.xz") for name in bench.data.names("sessions/*.tar.xz")]
