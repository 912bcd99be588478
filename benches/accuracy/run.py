#!/usr/bin/env python3
"""Measures how accurate a habitude binary is, on public data. docs/accuracy.md describes the data folder.

Run `habitude model fetch` first, or the figures are those of the lexical embedder.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

# The script is inside the package that it imports.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from accuracy import (
    diary,
    generated,
    grouping,
    guesses,
    households,
    labels,
    lives,
    procedures,
    routines,
    rules,
    tastes,
    turns,
)
from accuracy.bench import START, Bench, Figures
from accuracy.data import Data
from accuracy.errors import BenchError

CHECKS: dict[str, Callable[[Bench], Figures]] = {
    "tasks": grouping.tasks,
    "languages": grouping.languages,
    "pairs": grouping.pairs,
    "labels": labels.labels,
    "planted": generated.planted,
    "noise": generated.noise,
    "toolnoise": generated.tool_noise,
    "foresight": diary.foresight,
    "guesses": guesses.commands,
    "turns": turns.signals,
    "procedures": procedures.procedures,
    "rules": rules.rules,
    "tastes": tastes.tastes,
    "coverage": routines.coverage,
    "shifted": routines.shifted,
    "lives": lives.lives,
    "calendar": households.calendar,
    "acts": guesses.acts,
}


def shares(text: str) -> tuple[float, ...]:
    cuts = tuple(float(cut) for cut in text.split(","))
    if not all(0 < cut < 1 for cut in cuts):
        raise argparse.ArgumentTypeError("each cut must be above 0 and below 1")
    return cuts


def parse_arguments() -> argparse.Namespace:
    summaries = (f"  {name:11} {(check.__doc__ or '').splitlines()[0]}" for name, check in CHECKS.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(["checks:", *summaries]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("binary", metavar="BINARY", help="the habitude binary to measure")
    parser.add_argument("checks", nargs="*", default=[], metavar="CHECK", help="the checks to run [default: all]")
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="the data folder")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="draws other generated people [default: 0]")
    parser.add_argument(
        "--cuts",
        type=shares,
        default=(0.6,),
        metavar="SHARE,...",
        help="the shares of each person's sessions that `procedures` learns from [default: 0.6]",
    )
    parser.add_argument("--show", action="store_true", help="list what was judged, on standard error")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.checks) - set(CHECKS):
        parser.error(f"no such check: {', '.join(sorted(unknown))}")
    return arguments


def main() -> None:
    """A check that can't run is reported, and the others still run."""
    arguments = parse_arguments()
    bench = Bench(arguments.binary, Data(arguments.data), arguments.seed, arguments.cuts, arguments.show)
    try:
        print("embedder:", bench.store(START).json("status")["embedder"], flush=True)
    except BenchError as error:
        sys.exit(str(error))
    failed = False
    for name in arguments.checks or CHECKS:
        try:
            figures = CHECKS[name](bench)
        except BenchError as error:
            print(f"{name}: {error}", file=sys.stderr)
            failed = True
        else:
            print(f"{name}:", ", ".join(f"{what} {value:.3f}" for what, value in figures.items()), flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
