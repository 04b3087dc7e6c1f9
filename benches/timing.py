"""Times commands side by side, and prints Markdown tables."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    faultline: Path
    work: Path
    runs: int
    corpus: Path | None


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    folder: Path
    status: int = 0
    # Runs untimed before each run.
    before: Callable[[], object] | None = None


@dataclass(frozen=True)
class Cost:
    seconds: float
    # The peak of the largest process that the command waited for.
    megabytes: float

    def __str__(self) -> str:
        duration = f"{self.seconds * 1000:.0f} ms" if self.seconds < 1 else f"{self.seconds:.1f} s"
        return f"{duration}, {self.megabytes:,.0f} MB"

    def beside(self, base: "Cost") -> str:
        return f"**{self.seconds / base.seconds:.2f}x** ({self})"


def measure(command: Command) -> Cost:
    if command.before:
        command.before()
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command.words, cwd=command.folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != command.status:
            log.seek(max(0, log.tell() - 3000))
            raise SystemExit(
                f"{command.words} exited with {process.returncode}:\n{log.read().decode(errors='replace')}"
            )
    return Cost(seconds, usage.ru_maxrss / 1024)


def warmed(command: Command) -> Command:
    """With an untimed run of the same command before each."""
    return replace(command, before=partial(measure, command))


def side_by_side(commands: Mapping[str, Command], runs: int) -> dict[str, Cost]:
    """Medians. The commands take turns, so that a slow spell of the machine hits them all."""
    rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(runs)]
    return {
        name: Cost(
            statistics.median(costs[name].seconds for costs in rounds),
            statistics.median(costs[name].megabytes for costs in rounds),
        )
        for name in commands
    }


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
