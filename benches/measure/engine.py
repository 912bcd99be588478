"""The work done in an assistant's own process, from `benches/engine.rs` and `benches/heap.rs`."""

from collections.abc import Iterator

from .bench import Bench
from .row import Row, duration, within

FULL_JOBS = 2000


def rows(bench: Bench) -> Iterator[Row]:
    heap = bench.figures("heap")
    if heap["jobs"] < FULL_JOBS:
        raise SystemExit(f"the generated person has only {heap['jobs']} jobs, so the tables aren't full")
    yield Row("Allocations by full miners in 10,000 acts", str(heap["allocations"]), "", "0", heap["allocations"] == 0)
    early, late = (bench.criterion_seconds("engine", f"observe/{events}") for events in [10_000, bench.events])
    growth = f"{duration(early)} / {duration(late)} ({late / early:.2f}x)"
    yield Row(f"Miners observing an act, after 10,000 / {bench.events:,}", growth)

    described = "TinyClaw, as described:"
    yield within("Analyse a turn by rules", bench.criterion_seconds("engine", "analyse"), 20e-6, f"{described} 2-5 ms")
    yield within(
        "Build and inject the context", bench.criterion_seconds("engine", "context"), 100e-6, f"{described} 1 ms"
    )
    after_message = bench.criterion_seconds("engine", "context_after_message")
    yield Row("The same after each new message, which it must first read and mine", duration(after_message))
    size = heap["pattern_bytes"]
    yield Row("Heap for a learned preference", f"{size} B", f"{described} 1 KB", "1 KB", size <= 1000)
