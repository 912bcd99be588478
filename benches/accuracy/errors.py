"""The one error that is reported without a traceback."""


class BenchError(Exception):
    """A check can't run, because its data is missing or the binary failed."""
