"""One open data directory: its calls by name, and waiting for its notices."""

import json
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from . import _json
from ._native import Handle, Stop
from .errors import BadInputError
from .notices import Notice, _polled

if TYPE_CHECKING:
    from logging import Logger


def logger() -> "Logger":
    # Here, since it would cost a program that never logs about a megabyte.
    import logging

    return logging.getLogger("habitude")


class Connection:
    def __init__(self, options: Mapping[str, object]) -> None:
        self._handle = Handle(_json.write(options))
        self._lock = threading.RLock()
        self._stops: set[Stop] = set()
        self.is_closed = False
        self.untold: deque[Notice] = deque()
        """Kept here rather than by a waiter, so that one that is canceled loses none."""

    def call(self, name: str, arguments: Mapping[str, object]) -> dict[str, Any]:
        try:
            answer: dict[str, Any] = json.loads(self._handle.call(name, _json.write(arguments)))
            return answer
        finally:
            self._log_warnings()

    @contextmanager
    def stop(self) -> Iterator[Stop]:
        """What ends a wait when the `with` block is left or the connection is closed."""
        stop = Stop()
        with self._lock:
            self._stops.add(stop)
            if self.is_closed:
                stop.ask()
        try:
            yield stop
        finally:
            stop.ask()
            with self._lock:
                self._stops.discard(stop)

    def wait(self, run_skills: bool, timeout: float | None, stop: Stop) -> None:
        """Returns when something is untold, the time is up or `stop` is asked."""
        deadline = None if timeout is None else time.monotonic() + timeout
        # A signal ends the native wait, so that Python can run its handler.
        while not self.untold and not stop.is_asked():
            left = None if deadline is None else max(0.0, deadline - time.monotonic())
            try:
                self.untold.extend(_polled(json.loads(self._handle.wait(run_skills, left, stop))).notices)
            except BadInputError:
                if not self.is_closed:
                    raise
            self._log_warnings()
            if left == 0:
                return

    def take_untold(self) -> Iterator[Notice]:
        with suppress(IndexError):
            # Closing has canceled the runs among them.
            while not self.is_closed:
                yield self.untold.popleft()

    def close(self) -> None:
        with self._lock:
            self.is_closed = True
            for stop in self._stops:
                stop.ask()
        self._handle.close()

    def _log_warnings(self) -> None:
        for warning in self._handle.take_warnings():
            logger().warning("%s", warning)
