#!/usr/bin/env python3
"""Measures habitude beside its peers, and prints each bar's verdict. The exit status is 1 if any falls short.

It builds the release binary, installs the peers into a virtual environment and fetches the model, all under
target/bench. It needs Linux, strace and GNU time, and an otherwise idle machine.
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
HOME = BENCHES.parent / "target" / "bench"
GROUPS = ["embedding", "memory", "profile", "writes", "ingest", "replay", "engine", "turn", "trigger", "python"]


def enter_environment() -> None:
    """Starts this script again in the peers' environment, which is made when the requirements change."""
    environment, requirements = HOME / "venv", BENCHES / "requirements.txt"
    if Path(sys.prefix).resolve() == environment.resolve():
        return
    python, installed = environment / "bin" / "python", environment / "requirements.txt"
    if not installed.exists() or installed.read_bytes() != requirements.read_bytes():
        venv.create(environment, clear=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--requirement", requirements], check=True)
        installed.write_bytes(requirements.read_bytes())
    os.execv(python, [str(python), *sys.argv])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)} [default: all]")
    parser.add_argument("--quick", action="store_true", help="a tenth of the events, and shorter timings")
    parser.add_argument("--disk", type=Path, default=HOME, metavar="FOLDER", help="where to put the stores")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    enter_environment()

    from measure import report

    sys.exit(0 if report.run(arguments.groups or GROUPS, HOME, arguments.disk, quick=arguments.quick) else 1)


if __name__ == "__main__":
    main()
