"""Measures faultline beside its peers, and prints the tables of docs/performance.md.

Needs Linux, Maven, Gradle, JDK 17, git, zstd and FLITSR (pip install flitsr==3.0.0).
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import analysis
import builds
import rivals
import suites
from timing import Settings

TARGET = Path(__file__).parent.parent / "target"
PARTS: dict[str, Callable[[Settings], None]] = {
    # First, since a command inherits this process's peak memory, which the builds' reports raise.
    "analyze": analysis.defaults,
    "choices": analysis.choices,
    "maven": partial(builds.maven, subjects=suites.TUNED_ON),
    "untuned": partial(builds.maven, subjects=suites.ADDED_AFTER_TUNING),
    "builds": builds.other_builds,
    "heap": builds.agent_heap,
    "rivals": rivals.rivals,
}


def main() -> None:
    def absolute(path: str) -> Path:
        return Path(path).absolute()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpus", type=absolute, help="the folder of Defects4J bugs, for analyze and choices")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="the parts to run")
    parser.add_argument("--runs", type=int, default=3, help="of each command")
    parser.add_argument("--faultline", type=absolute, default=TARGET / "release" / "faultline", help="the binary")
    parser.add_argument("--work", type=absolute, default=TARGET / "benchmark", help="where subjects are kept")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    for part in args.only:
        PARTS[part](Settings(args.faultline, args.work, args.runs, args.corpus))


if __name__ == "__main__":
    main()
