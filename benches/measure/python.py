"""What the Python package costs over the library."""

import statistics
import subprocess
import sys
import venv
from collections.abc import Iterator
from pathlib import Path

from .bench import BENCHES, Bench
from .process import Command, Words, status_mib, uncache
from .row import Row, duration, within_mib
from .turn import FULL_TABLES, LONGEST_BACKLOG, Process, running

SLOWEST_RATIO = 1.2
MOST_MIB = 35


def python_with_wheel(bench: Bench) -> Path:
    """The interpreter of a fresh environment that has the wheel and nothing else."""
    root, environment = BENCHES.parent, bench.folder()
    subprocess.run([root / "targets/python/build.sh"], check=True, capture_output=True)
    venv.create(environment, symlinks=True)
    python = environment / "bin/python"
    wheels = (root / "target/wheels").glob("*.whl")
    Command([sys.executable, "-m", "pip", "--quiet", "--python", python, "install", *wheels]).run()
    for library in environment.rglob("*.so"):
        uncache(library)
    return python


def taking_turns(bench: Bench, program: Words) -> Command:
    store = bench.lived_in(FULL_TABLES, model=True)
    return Command([*program, store.data_dir, store.now.isoformat()], store.command().env)


def turn_seconds(program: Process, message: str) -> float:
    assert program.stdin and program.stdout
    program.stdin.write(f"{message}\n".encode())
    program.stdin.flush()
    return float(program.stdout.readline())


def rows(bench: Bench) -> Iterator[Row]:
    python = python_with_wheel(bench)
    with (
        running(taking_turns(bench, [python, BENCHES / "peers/python_turns.py"])) as ours,
        running(taking_turns(bench, [bench.programs["turns"]])) as rust,
    ):
        # In step, so that both meet the same noise.
        pairs = [(turn_seconds(ours, said), turn_seconds(rust, said)) for said in bench.new_messages(LONGEST_BACKLOG)]
        peak = status_mib(ours.pid, "VmHWM")
    from_python, from_rust = map(statistics.median, zip(*pairs, strict=True))
    ratio = from_python / from_rust
    figures = f"{duration(from_python)} ({ratio:.2f}x)", f"Rust: {duration(from_rust)}", f"{SLOWEST_RATIO}x"
    yield Row("A turn from Python", *figures, ratio <= SLOWEST_RATIO)
    bare = Command([python, "-c", ""]).peak_mib()
    yield within_mib("Its peak memory over the bare interpreter", peak - bare, MOST_MIB, f"Bare: {bare:.1f} MiB")
