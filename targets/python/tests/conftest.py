from pathlib import Path

import pytest
from habitude import Habitude


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TZ", "Europe/Berlin")
    monkeypatch.delenv("HABITUDE_DATA_DIR", raising=False)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)


@pytest.fixture
def checkout():
    return Path(__file__).parents[3]


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def at(data):
    """Opens the store at a time."""
    opened = []

    def open_at(now):
        opened.append(Habitude(data, tz="Europe/Berlin", now=now))
        return opened[-1]

    yield open_at
    for habitude in opened:
        habitude.close()


@pytest.fixture
def house(at, checkout):
    """Two weeks of a thermostat at 21 in the morning and 17 at night, seen on the night after."""
    habitude = at("2026-12-29T01:00")
    habitude.ingest(checkout / "tests/fixtures/acting/thermostat.jsonl")
    return habitude
