"""The base of every result."""

from typing import dataclass_transform


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Result:
    """Read-only fields that compare by value, which `vars` gives as a dict. Real dataclasses would cost 2 MiB more."""

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{name} is read-only")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{name} is read-only")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"
