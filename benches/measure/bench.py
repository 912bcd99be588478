"""What the groups share: the built programs, the generated logs, and stores that hold them."""

import json
import os
import shutil
import sys
import tempfile
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from subprocess import run
from typing import Any

from .habitude import Habitude
from .process import Command, uncache

BENCHES = Path(__file__).resolve().parent.parent
TARGETS = {"habitude": "bin", "workload": "bin", "turns": "bin"} | dict.fromkeys(
    ["embedding", "model_memory", "engine", "heap"], "bench"
)


def build() -> dict[str, Path]:
    """Builds every program in one go, so that tract is compiled once, and says where each is."""
    cargo = ["cargo", "build", "--release", "--workspace", "--quiet", "--message-format=json-render-diagnostics"]
    targets = [f"--{kind}={name}" for name, kind in TARGETS.items()]
    lines = Command([*cargo, f"--manifest-path={BENCHES / 'Cargo.toml'}", *targets]).output().splitlines()
    messages = [json.loads(line) for line in lines]
    return {message["target"]["name"]: Path(message["executable"]) for message in messages if message.get("executable")}


class Bench:
    def __init__(self, home: Path, scratch: Path, *, quick: bool) -> None:
        self.home, self.scratch, self.quick = home, scratch, quick
        self.events = 100_000 if quick else 1_000_000
        self.timing_seconds = 0.5 if quick else 3.0
        self.programs = build()
        uncache(self.programs["habitude"])
        self._stores: dict[tuple[int, bool], Habitude] = {}

    @cached_property
    def model_dir(self) -> Path:
        folder = Path(os.environ.get("HABITUDE_MODEL_DIR", self.home / "model"))
        Habitude(self.programs["habitude"], self.folder(), folder).run("model", "fetch")
        return folder

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def log(self, sort: str, count: int) -> Path:
        """A file of `count` events, of a sort that `src/bin/workload.rs` knows."""
        path = self.scratch / f"{sort}-{count}.jsonl"
        if not path.exists():
            with path.open("wb") as file:
                run([self.programs["workload"], sort, str(count)], stdout=file, check=True)
        return path

    def new_messages(self, count: int) -> list[str]:
        return [json.loads(line)["description"] for line in self.log("messages", count).read_bytes().splitlines()]

    def empty(self, *, model: bool) -> Habitude:
        return Habitude(self.programs["habitude"], self.folder(), self.model_dir if model else self.folder())

    def lived_in(self, count: int, *, model: bool) -> Habitude:
        """A store of one's own with a year of `count` events, every table full, and decisions."""
        key = (count, model)
        if key not in self._stores:
            original = self._stores[key] = self.empty(model=model)
            original.run("ingest", self.log("year", count))
            original.decide()
        copy = replace(self._stores[key], data_dir=self.folder())
        shutil.copytree(self._stores[key].data_dir, copy.data_dir, dirs_exist_ok=True)
        for path in filter(Path.is_file, copy.data_dir.rglob("*")):
            uncache(path)
        return copy

    def peer(self, script: str, *words: str | Path) -> Command:
        return Command([sys.executable, BENCHES / "peers" / f"{script}.py", *words])

    def figures(self, program: str, *, model: bool = False) -> dict[str, Any]:
        """What one of the benches that print JSON says."""
        return dict(json.loads(Command([self.programs[program]], self._env(model=model)).output()))

    def criterion_seconds(self, program: str, benchmark: str, *, model: bool = False) -> float:
        """The median time of one of criterion's benchmarks."""
        home = self.folder()
        timing = ["--warm-up-time=0.2", f"--measurement-time={self.timing_seconds}", "--nresamples=1001"]
        env = self._env(model=model) | {"CRITERION_HOME": str(home)}
        run(
            [self.programs[program], "--bench", "--exact", benchmark, *timing], env=env, capture_output=True, check=True
        )
        return (
            float(json.loads((home / benchmark / "new/estimates.json").read_bytes())["median"]["point_estimate"]) / 1e9
        )

    def _env(self, *, model: bool) -> dict[str, str]:
        return {**os.environ, "TMPDIR": str(self.scratch)} | (
            {"HABITUDE_MODEL_DIR": str(self.model_dir)} if model else {}
        )
