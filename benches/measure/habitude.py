"""The release binary, on one data directory."""

import json
import os
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from .process import Command

END = datetime(2026, 6, 1, 12, tzinfo=UTC)
"""When the generated histories end, as in `src/person.rs`."""


@dataclass(frozen=True)
class Habitude:
    binary: Path
    data_dir: Path
    model_dir: Path
    now: datetime = END

    def command(self, *words: str | Path, stdin: bytes = b"") -> Command:
        options: list[str | Path] = [
            "--data-dir",
            self.data_dir,
            "--tz",
            "UTC",
            "--now",
            self.now.isoformat(),
            "--json",
        ]
        return Command(
            [self.binary, *options, *words], {**os.environ, "HABITUDE_MODEL_DIR": str(self.model_dir)}, stdin
        )

    def run(self, *words: str | Path) -> None:
        self.command(*words).run()

    def habit_ids(self) -> list[str]:
        """The patterns that are about a job, most confident first."""
        return [pattern["id"] for pattern in json.loads(self.command("patterns").output()) if pattern["tasks"]]

    def later(self, minutes: int) -> Self:
        return replace(self, now=self.now + timedelta(minutes=minutes))

    def decide(self) -> None:
        """Fills the ledger as a user would: proposals, approved skills, and denied patterns."""
        for proposal in json.loads(self.command("learn").output())["proposals"][:3]:
            self.run("learn", "approve", proposal["name"])
        for pattern in self.habit_ids()[-5:]:
            self.run("deny", pattern)
