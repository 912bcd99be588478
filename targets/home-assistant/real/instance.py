"""A real Home Assistant on loopback, whose clock can be set."""

import os
import re
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import requests

URL = "http://127.0.0.1:8123"
USERNAME, PASSWORD = "anna", "only on loopback"


def wait_for[T](what: str, look: Callable[[], T | None], seconds: float = 240) -> T:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.RequestException):
            if found := look():
                return found
        time.sleep(0.5)
    sys.exit(f"gave up waiting for {what}")


class Instance:
    def __init__(self, folder: Path) -> None:
        self.folder, self._clock = folder, folder / "clock"
        self._login: dict[str, str] = {}
        self._pid = 0

    def set_clock(self, to: datetime) -> None:
        (staged := self._clock.with_suffix(".new")).write_text(f"{to.timestamp() - time.time():+.0f}\n")
        staged.replace(self._clock)
        time.sleep(2)

    @contextmanager
    def running(self, log: Path) -> Iterator[None]:
        environment = os.environ | {
            "LD_PRELOAD": str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))),
            "FAKETIME_TIMESTAMP_FILE": str(self._clock),
            "FAKETIME_CACHE_DURATION": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        }
        command = [sys.executable, "-P", "-m", "homeassistant", "-c", str(self.folder), "--skip-pip"]
        with log.open("w") as output:
            process = subprocess.Popen(command, env=environment, cwd=self.folder, stdout=output, stderr=output)
        self._pid = process.pid
        try:
            if not self._login:
                self._onboard()
            wait_for("Home Assistant to start", lambda: self.api("config")["state"] == "RUNNING")
            yield
        finally:
            process.terminate()
            process.wait(120)

    def _onboard(self) -> None:
        client = {"client_id": f"{URL}/"}
        wait_for("onboarding", lambda: requests.get(f"{URL}/api/onboarding", timeout=30).ok)
        owner = client | {"name": "Anna", "username": USERNAME, "password": PASSWORD, "language": "en"}
        code = requests.post(f"{URL}/api/onboarding/users", json=owner, timeout=120).json()["auth_code"]
        tokens = self._tokens(client | {"grant_type": "authorization_code", "code": code})
        self._login = client | {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"]}
        self.api("onboarding/analytics", {})
        self.api("onboarding/integration", client | {"redirect_uri": f"{URL}/"})
        # It goes on to set up weather and radio, which have no network here.
        with suppress(requests.RequestException):
            self.api("onboarding/core_config", {})

    def _tokens(self, form: dict[str, str]) -> dict[str, str]:
        answer = requests.post(f"{URL}/auth/token", data=form, timeout=60)
        answer.raise_for_status()
        return dict(answer.json())

    def api(self, path: str, body: object = None) -> Any:  # noqa: ANN401 - JSON
        # A token doesn't outlast a jump of the clock.
        headers = {"Authorization": f"Bearer {self._tokens(self._login)['access_token']}"}
        method = "GET" if body is None else "POST"
        answer = requests.request(method, f"{URL}/api/{path}", json=body, headers=headers, timeout=120)
        answer.raise_for_status()
        return answer.json()

    def call(self, service: str, entity: str, **values: object) -> None:
        self.api(f"services/{entity.partition('.')[0]}/{service}", {"entity_id": entity, **values})

    def state(self, entity: str, attribute: str | None = None) -> Any:  # noqa: ANN401 - JSON
        found = self.api(f"states/{entity}")
        return found["attributes"].get(attribute) if attribute else found["state"]

    def resident_megabytes(self) -> dict[str, float]:
        status = Path(f"/proc/{self._pid}/status").read_text()
        return {name: int(size) / 1024 for name, size in re.findall(r"(RssAnon|RssFile):\s+(\d+)", status)}

    def has_loaded(self, folder: Path) -> bool:
        return str(folder) in Path(f"/proc/{self._pid}/maps").read_text()

    def has_recorded(self, entity: str) -> bool:
        with closing(sqlite3.connect(f"file:{self.folder}/home-assistant_v2.db?mode=ro", uri=True)) as database:
            return bool(database.execute("SELECT 1 FROM states_meta WHERE entity_id = ?", [entity]).fetchone())
