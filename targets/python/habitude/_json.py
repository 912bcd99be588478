"""Python's values to the library's JSON, and its JSON to the classes of the results."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from ._result import Result
from .errors import BadInputError

T = TypeVar("T")
Reader = Callable[[Any], Any]

_FROM_TEXT: dict[object, Reader] = {datetime: datetime.fromisoformat, time: time.fromisoformat, Path: Path}


def write(arguments: Mapping[str, object]) -> str:
    given = {name: value for name, value in arguments.items() if value is not None}
    try:
        return json.dumps(given, default=_plain, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise BadInputError(str(error)) from error


def _plain(value: object) -> object:
    match value:
        case datetime() if value.utcoffset() is not None:
            return value.isoformat(timespec="milliseconds")
        case date():
            return value.isoformat()
        case time():
            return value.strftime("%H:%M")
        case timedelta():
            return f"{round(value.total_seconds() * 1000)}ms"
        case os.PathLike():
            return os.fsdecode(value)
        case Mapping():
            return dict(value)
        case Sequence() if not isinstance(value, bytes | bytearray):
            return list(value)
    raise TypeError(f"habitude can't take a value of the type {type(value).__name__}")


def read(kind: type[T], value: object) -> T:
    result: T = _reader(kind)(value)  # type: ignore[arg-type]
    return result


@cache
def _reader(kind: object) -> Reader:
    """What makes a `kind` of its JSON. A key that is absent reads as `None`."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        inner = _reader(next(part for part in parts if part is not NoneType))
        return lambda value: None if value is None else inner(value)
    if origin is list:
        item = _reader(parts[0])
        return lambda values: [item(value) for value in values or ()]
    if origin is dict:
        member = _reader(parts[1])
        return lambda values: {key: member(value) for key, value in values.items()}
    if isinstance(kind, type) and issubclass(kind, Result):
        readers = [(name, _reader(hint)) for name, hint in get_type_hints(kind).items()]
        return lambda values: kind(**{name: reader(values.get(name)) for name, reader in readers})
    return _FROM_TEXT.get(kind, lambda value: value)
