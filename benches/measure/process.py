"""What a process costs: time, memory, syncs and writes."""

import os
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

SECTOR_BYTES = 512
SYNC_CALLS = "fsync,fdatasync,sync,syncfs,sync_file_range,msync"

Words = Sequence[str | Path]


@dataclass(frozen=True)
class Command:
    words: Words
    env: dict[str, str] | None = None
    stdin: bytes = b""

    def output(self) -> bytes:
        return subprocess.run(self.words, env=self.env, input=self.stdin, stdout=subprocess.PIPE, check=True).stdout

    def run(self, wrapper: Words = ()) -> None:
        words = [*wrapper, *self.words]
        subprocess.run(words, env=self.env, input=self.stdin, stdout=subprocess.DEVNULL, check=True)

    def peak_mib(self) -> float:
        """Peak resident memory. A child starts with its parent's peak, so GNU time, which is small, starts it."""
        with tempfile.NamedTemporaryFile() as figures:
            self.run(["time", "--format=%M", f"--output={figures.name}"])
            return int(figures.read()) / 1024

    def syncs(self) -> int:
        with tempfile.NamedTemporaryFile() as trace:
            self.run(["strace", "--follow-forks", "-qq", f"--trace={SYNC_CALLS}", f"--output={trace.name}"])
            return len(re.findall(rb"^\d+ +\w+\(", trace.read(), re.MULTILINE))


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    written_bytes: int


def usage(work: Callable[[], object]) -> Usage:
    """What the processes that `work` waits for have used, whatever else the machine does."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Usage(cpu_seconds, (after.ru_oublock - before.ru_oublock) * SECTOR_BYTES)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    result = work()
    elapsed = time.perf_counter() - start
    del result  # freed outside the timing, as in criterion
    return elapsed


def median_seconds(work: Callable[[], object], times: int) -> float:
    return statistics.median(seconds(work) for _ in range(times))


def status_mib(pid: int, field: str) -> float:
    """A memory figure of a running process: `VmRSS` is what is resident now, and `VmHWM` its peak."""
    lines = Path(f"/proc/{pid}/status").read_text(encoding="utf-8").splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def uncache(path: Path) -> None:
    """Drops a file from the page cache, as a restart does.

    A file that was just written is cached in large pieces. The kernel maps a whole one for each page that a
    program touches, and writes a whole one for each small change.
    """
    with path.open("rb") as file:
        os.fsync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


@contextmanager
def overwriting(folder: Path) -> Iterator[Callable[[], None]]:
    """Gives the least that a durable write can be: overwriting a few bytes of a file in `folder`, and syncing them."""
    with (folder / "synced").open("wb", buffering=0) as file:
        file.write(bytes(4096))

        def overwrite() -> None:
            os.pwrite(file.fileno(), b"event", 0)
            os.fdatasync(file)

        yield overwrite


def device_bytes(folder: Path, work: Callable[[], object]) -> int:
    """The bytes that reach the device under `folder` through `work`: its journal's too, and any other program's."""
    device = folder.stat().st_dev
    counters = Path(f"/sys/dev/block/{os.major(device)}:{os.minor(device)}/stat")
    if not counters.exists():
        raise SystemExit(f"{folder} is on no block device, so its writes can't be counted; leave out `writes`")

    def written() -> int:
        os.sync()
        return int(counters.read_text(encoding="ascii").split()[6]) * SECTOR_BYTES

    before = written()
    work()
    return written() - before
