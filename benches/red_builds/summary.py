"""Prints results: a line for one, and tables for many."""

import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence

from red_builds.measure import ERROR, Result
from red_builds.recipes import Build
from red_builds.scoring import RIGHT, UNPROVED, WRONG
from timing import table

Results = Sequence[Result]


def line(result: Result) -> str:
    figures = (
        ("{} hunks", result.hunks),
        ("{} lines", result.lines),
        ("{} trials", result.trials),
        ("proof {:.1f} s", result.seconds),
        ("exit {:.1f} s", result.after_build),
        ("baseline {:.1f} s", result.baseline),
        ("{} PATCHES REFUSED", result.refused_patches or None),
        ("{}", result.why or None),
    )
    details = ", ".join(form.format(value) for form, value in figures if value is not None)
    return f"{result.name:<26} {result.verdict:<9} {details}"


def share(results: Results, verdict: str) -> str:
    count = sum(result.verdict == verdict for result in results)
    return f"{count} of {len(results)} ({count / len(results):.0%})" if results else "-"


def median(form: str, values: Iterable[float | None]) -> str:
    known = [value for value in values if value is not None]
    return f"{form.format(statistics.median(known))} (of {len(known)})" if known else "-"


ROWS: dict[str, Callable[[Results], object]] = {
    "Cause proved and right": lambda results: share(results, RIGHT),
    "Proved and wrong": lambda results: share(results, WRONG),
    "Not established": lambda results: share(results, UNPROVED),
    "Errors of the benchmark": lambda results: share(results, ERROR),
    "Patches that `git apply` refuses": lambda results: (
        f"{sum(r.refused_patches for r in results)} of {sum(r.patches for r in results)}"
    ),
    "Median lines in a proved change": lambda results: median("{:g}", (r.lines for r in results)),
    "Median time to the proof": lambda results: median("{:.1f} s", (r.seconds for r in results)),
    "Median time from the build's end to the exit": lambda results: median(
        "{:.1f} s", (r.after_build for r in results)
    ),
    "Median time to the proof, against one test class by the build tool": lambda results: median(
        "{:.2f}x", (r.seconds / r.baseline for r in results if r.seconds and r.baseline)
    ),
    "Against the same search with the build tool for each trial": lambda results: median(
        "{:.1f}x faster", (r.trials * r.baseline / r.seconds for r in results if r.trials and r.seconds and r.baseline)
    ),
}


def tables(sets: Mapping[str, Sequence[Build]], known: Mapping[str, Result]) -> None:
    def column(builds: Iterable[Build]) -> Results:
        return [known[build.name] for build in builds if build.name in known]

    columns = [column(builds) for builds in sets.values()]
    table(
        ["", *sets],
        [
            ["Builds run", *(f"{len(column(builds))} of {len(builds)}" for builds in sets.values())],
            *([title, *map(cell, columns)] for title, cell in ROWS.items()),
        ],
    )
    for field in ("kind", "subject"):
        values = sorted({getattr(build, field) for builds in sets.values() for build in builds})
        table(
            [f"Proved and right, by {field}", *sets],
            (
                [
                    value,
                    *(share(column(b for b in each if getattr(b, field) == value), RIGHT) for each in sets.values()),
                ]
                for value in values
            ),
        )
    binaries = {result.binary for results in columns for result in results}
    if len(binaries) > 1:
        print(f"\nThese results come from {len(binaries)} different binaries.")


def flaky_table(results: Results) -> None:
    def row(title: str, some: Results) -> list[object]:
        false = sum(not {"change", "older", "order"}.isdisjoint(result.proved_kinds) for result in some)
        return [title, len(some), false, *(share(some, verdict) for verdict in (RIGHT, UNPROVED, ERROR))]

    names = sorted({result.name for result in results})
    table(
        ["Tests that fail at random", "Builds", "False proofs", "Proved flaky", "Not established", "Errors"],
        [*(row(name, [result for result in results if result.name == name]) for name in names), row("All", results)],
    )
