"""The data folder."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from .errors import BenchError
from .store import Record

SETS = {
    "requests/clinc": "CLINC150",
    "requests/one-offs": "CLINC150",
    "requests/hwu": "HWU64",
    "requests/banking": "BANKING77",
    "languages/": "xSID",
    "pairs/": "the model-written pairs",
    "activity/": "Sacha Chua's time log",
    "commands/": "Greenberg's Unix traces",
    "turns/dialogues": "Schema-Guided Dialogue",
    "turns/assistant": "the model-labelled turns",
    "sessions/": "the coding agents' sessions",
    "stated/": "LAPS",
    "diets": "LAPS",
    "retractions": "the model-labelled retractions",
    "routines/baby/": "the Agenoria care log",
    "routines/diary/": "Sacha Chua's time log",
    "routines/visits/": "the Foursquare check-ins",
}
"""The set that a file is from, by how its name begins."""


@dataclass(frozen=True)
class Data:
    folder: Path

    def path(self, name: str) -> Path:
        if not (self.folder / name).is_file():
            raise self._missing(name)
        return self.folder / name

    def names(self, pattern: str) -> list[str]:
        """The files that match, of which there must be one at least."""
        if names := [path.relative_to(self.folder).as_posix() for path in sorted(self.folder.glob(pattern))]:
            return names
        raise self._missing(pattern)

    def table(self, name: str) -> list[list[str]]:
        return [line.split("\t") for line in self._lines(name)]

    def records(self, name: str) -> list[Record]:
        return [json.loads(line) for line in self._lines(name)]

    def texts_by_label(self, name: str) -> dict[str, list[str]]:
        texts = defaultdict(list)
        for label, text in self.table(name):
            texts[label].append(text)
        return texts

    def _lines(self, name: str) -> list[str]:
        # `splitlines` would also break at the separators that some texts contain.
        return [line for line in self.path(name).read_text(encoding="utf-8").split("\n") if line]

    def _missing(self, name: str) -> BenchError:
        source = next(source for prefix, source in SETS.items() if name.startswith(prefix))
        return BenchError(f"{self.folder / name} is missing. It is made from {source}; see docs/accuracy.md.")
