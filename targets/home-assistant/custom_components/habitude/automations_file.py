"""Adds to `automations.yaml` without rewriting a byte of what is there.

Home Assistant's own editor loads the file and dumps it again, which drops comments. Here the new items are spliced into
the text, and the result counts only if YAML's parser sees the old items unchanged beside them.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

BOM = "\ufeff"
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

type Automations = Sequence[dict[str, Any]]


class UnsuitableFileError(Exception):
    """The file can't be added to, and is as it was. The text ends a sentence about it."""


def as_yaml(automations: Automations, *, flow: bool = False) -> str:
    # Through JSON, since an object that stands twice would get an anchor, which may clash with the file's.
    plain = json.loads(json.dumps(automations))
    return yaml.safe_dump(plain, allow_unicode=True, sort_keys=False, default_flow_style=flow, width=1000)


def add(path: Path, automations: Automations) -> tuple[bytes | None, bytes]:
    """Returns the file's contents before and after; `None` if it was absent."""
    before = _read(path)
    try:
        text = (before or b"").decode()
    except UnicodeDecodeError as error:
        raise UnsuitableFileError("is not UTF-8") from error
    after = (BOM * text.startswith(BOM) + _spliced(text.removeprefix(BOM), automations)).encode()
    swap(path, before, after)
    return before, after


def swap(path: Path, old: bytes | None, new: bytes | None) -> None:
    """Replaces the file at once, unless it no longer holds `old`. A link, the permissions and the owner are kept."""
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".habitude-") as folder:
        staged = Path(folder, "staged")
        with staged.open("wb") as file:
            file.write(new or b"")
            file.flush()
            os.fsync(file.fileno())
        if old is not None:
            shutil.copymode(path, staged)
            with suppress(PermissionError):
                os.chown(staged, path.stat().st_uid, path.stat().st_gid)
        if _read(path) != old:
            raise UnsuitableFileError("was changed by someone else meanwhile")
        if new is None:
            path.unlink()
        else:
            staged.replace(path)


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def _spliced(text: str, automations: Automations) -> str:
    try:
        root, old = _parse(text)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise UnsuitableFileError("is not valid YAML" + (f" at line {mark.line + 1}" if mark else "")) from error
    new = _parse(as_yaml(automations))[1]
    for candidate in _candidates(text, root, automations):
        with suppress(yaml.YAMLError, UnsuitableFileError):
            if _parse(candidate)[1] in (old + new, new + old):
                return candidate
    raise UnsuitableFileError("has a form that can't be added to")


def _candidates(text: str, root: Any, automations: Automations) -> Iterator[str]:  # noqa: ANN401 - marks have no type
    newline = "\r\n" if "\r\n" in text else "\r" if "\r" in text else "\n"

    def block(column: int = 0) -> str:
        return indent(as_yaml(automations), " " * column).replace("\n", newline)

    def appended(to: str, items: str) -> str:
        return to + newline * (bool(to) and not to.endswith(("\n", "\r"))) + items

    if root is None:
        yield appended(text, block())
        return
    start, end = root.start_mark.index, root.end_mark.index
    if isinstance(root, yaml.ScalarEvent):
        yield appended(text[:start] + text[end:], block())
    elif root.flow_style:
        if (rest := text[end:].lstrip()).startswith("]"):
            yield appended(text[:start] + rest[1:], block())
        items = as_yaml(automations, flow=True).strip()[1:-1].replace("\n", newline)
        yield f"{text[:end]}{items}, {text[end:]}"
    else:
        column = root.start_mark.column
        yield appended(text, block(column))
        # A line break would become part of a last `|` text that has none, and nothing may follow `...`.
        yield text[: start - column] + block(column) + text[start - column :]


def _parse(text: str) -> tuple[yaml.Event | None, list[tuple[object, ...]]]:
    """The start of the list, and all that is in it. Tags such as `!secret` are compared, and never resolved."""
    events = list(yaml.parse(text, LOADER))
    if sum(isinstance(event, yaml.DocumentStartEvent) for event in events) > 1:
        raise UnsuitableFileError("holds several YAML documents")
    root, inside = next(iter(events[2:-2]), None), events[3:-3]
    is_null = isinstance(root, yaml.ScalarEvent) and not root.tag and root.value in ("", "~", "null")
    if not (root is None or is_null or isinstance(root, yaml.SequenceStartEvent)):
        raise UnsuitableFileError("is not a list of automations")
    parts = ("anchor", "tag", "value")
    return root, [(type(event), *(getattr(event, part, None) for part in parts)) for event in inside]
