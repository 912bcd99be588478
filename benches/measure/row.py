"""One line of the table."""

from dataclasses import dataclass

HEADING = "| Measure | habitude | Peer | Bar | Verdict |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    measure: str
    ours: str
    peer: str = ""
    bar: str = ""
    holds: bool | None = None
    """`None` for a figure that has no bar."""

    def __str__(self) -> str:
        verdict = {True: "holds", False: "**short**", None: ""}[self.holds]
        return f"| {self.measure} | {self.ours} | {self.peer} | {self.bar} | {verdict} |"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def no_slower(measure: str, ours: float, peer_name: str, peer: float) -> Row:
    return Row(measure, f"{duration(ours)} ({ours / peer:.2f}x)", f"{peer_name}: {duration(peer)}", "1x", ours <= peer)


def within(measure: str, seconds: float, bar: float, peer: str = "") -> Row:
    return Row(measure, duration(seconds), peer, duration(bar), seconds <= bar)


def within_mib(measure: str, mib: float, bar: float, peer: str = "") -> Row:
    return Row(measure, f"{mib:.1f} MiB", peer, f"{bar} MiB", mib <= bar)
