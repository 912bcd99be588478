"""Threads, and programs in other languages, use one store at once."""

import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

from habitude import Habitude

EACH = 150


def test_python_c_and_the_command_lose_nothing(data, checkout, tmp_path):
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "habitude"], text=True).split()
    folder = subprocess.check_output(["pkg-config", "--variable=libdir", "habitude"], text=True).strip()
    writer = tmp_path / "writer"
    subprocess.run(
        ["cc", checkout / "targets/c/tests/writer.c", *flags, f"-Wl,-rpath,{folder}", "-o", writer], check=True
    )

    def from_python(name):
        for number in range(EACH):
            habitude.record(f"request {number % 7}", id=f"{name}-{number}")
            assert number % 25 or habitude.next()

    def from_the_command():
        command = [os.environ["HABITUDE_BIN"], "--data-dir", data]
        for number in range(EACH):
            words = [["record", f"request {number % 7}", "--id", f"command-{number}"], ["daemon", "--once"]]
            for arguments in words[: 1 if number % 25 else 2]:
                subprocess.run([*command, *arguments], check=True, capture_output=True)

    with Habitude(data) as habitude, ThreadPoolExecutor(4) as pool:
        habitude.on_notice(print)
        environment = os.environ | {"HABITUDE_DATA_DIR": str(data)}
        writers = [
            pool.submit(subprocess.run, [writer, str(EACH)], env=environment, check=True),
            pool.submit(from_the_command),
            pool.submit(from_python, "one"),
            pool.submit(from_python, "two"),
        ]
        for done in writers:
            done.result()
        expected = [f"{name}-{number}" for name in ["c", "command", "one", "two"] for number in range(EACH)]
        assert sorted(event.id for event in habitude.events()) == sorted(expected)
        assert habitude.status(check=True).ok


def test_a_call_lets_other_threads_run(data, tmp_path):
    """The import can end only if this thread runs while it is under way."""
    pipe = tmp_path / "log.jsonl"
    os.mkfifo(pipe)
    with Habitude(data) as habitude, ThreadPoolExecutor(1) as pool:
        imported = pool.submit(habitude.ingest, pipe, format="jsonl")
        pipe.write_text('{"description": "water the plants"}\n')
        assert imported.result().stored == 1


def test_the_small_stack_of_a_musl_thread_is_enough(data):
    usual = threading.stack_size(128 * 1024)
    try:
        with Habitude(data) as habitude, ThreadPoolExecutor(1) as pool:
            pool.submit(habitude.load_demo).result()
            assert pool.submit(habitude.poll).result().notices
            assert pool.submit(habitude.profile).result().summary
    finally:
        threading.stack_size(usual)
