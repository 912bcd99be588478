"""An exception for each kind of error. The messages are for people, and may change."""


class HabitudeError(Exception):
    """A call failed. It is raised as it is for what has no kind of its own, such as a denied permission."""


class FullDiskError(HabitudeError):
    """There is no room to write. The same call may work once there is."""


class DamagedError(HabitudeError):
    """Stored data is not as it was written. `Habitude.repair` saves what is readable."""


class NewerFormatError(HabitudeError):
    """A later release wrote the data, which was left untouched."""


class NotFoundError(HabitudeError, LookupError):
    """What was named doesn't exist."""


class BadInputError(HabitudeError, ValueError):
    """An event or an argument can't be taken as it is."""


class ConflictError(HabitudeError):
    """The call would overwrite or contradict something that is stored."""


class NeedsConsentError(HabitudeError):
    """The person must first accept a skill's risk."""


_KINDS: dict[str, type[HabitudeError]] = {
    "full_disk": FullDiskError,
    "damaged": DamagedError,
    "newer_format": NewerFormatError,
    "not_found": NotFoundError,
    "bad_input": BadInputError,
    "conflict": ConflictError,
    "needs_consent": NeedsConsentError,
}


def _of_kind(kind: str, message: str) -> HabitudeError:
    return _KINDS.get(kind, HabitudeError)(message)
