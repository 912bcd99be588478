"""Puts the archive's copy of the `habitude` package on the path, so that nothing is downloaded or installed."""

import sys
from importlib.util import find_spec
from pathlib import Path

from packaging.tags import parse_tag, sys_tags


def _find() -> None:
    # Each folder is an unpacked wheel, named after its tags.
    folders = {tag: folder for folder in Path(__file__).parent.glob("lib/*-*-*") for tag in parse_tag(folder.name)}
    if fitting := next((folders[tag] for tag in sys_tags() if tag in folders), None):
        sys.path.insert(0, str(fitting))
    elif find_spec("habitude") is None:
        raise ImportError(f"this archive has no habitude for {next(iter(sys_tags()))}; build one with a wheel for it")


_find()
