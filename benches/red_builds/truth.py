"""What is known about a build by construction: where its causes are, and which hunks have nothing to do with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os.path import commonprefix

IMPORT = re.compile(r"import .*")
COMMENT = re.compile(r"(//|/\*|\*).*")


@dataclass(frozen=True)
class Place:
    """Lines of the tested version. A deletion is at the line after it."""

    file: str
    line: int
    end: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" + (f"-{self.end}" if self.end > self.line else "")

    def overlaps(self, others: Sequence["Place"]) -> bool:
        return any(self.file == other.file and self.line <= other.end and other.line <= self.end for other in others)


@dataclass(frozen=True)
class Hunk:
    place: Place
    # Both those removed and those added.
    lines: tuple[str, ...]

    def is_only(self, pattern: re.Pattern[str]) -> bool:
        return all(pattern.fullmatch(line.strip()) for line in self.lines if line.strip())


@dataclass(frozen=True)
class Answer:
    """Where one `Cause` ended up."""

    places: tuple[Place, ...]
    tests: str = ""
    either: bool = False
    # The hunks that hold the places, and those that undoing them needs.
    related: tuple[Place, ...] = ()
    # The other hunks. Comments are left out, since a place that takes one in misleads nobody.
    unrelated: tuple[Place, ...] = ()


@dataclass(frozen=True)
class Truth:
    kind: str
    answers: tuple[Answer, ...] = ()
    polluter: str = ""
    hunks: int = 0


def hunks(diff: str) -> Iterator[Hunk]:
    """Of `git diff --unified=0 --no-renames --no-prefix`."""
    for section in re.split(r"^diff --git ", diff, flags=re.MULTILINE)[1:]:
        file = section.split()[0]
        _, *parts = re.split(r"^@@ \S+ \+(\d+)(?:,(\d+))? @@.*\n", section, flags=re.MULTILINE)
        for start, count, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            added = int(count or 1)
            line = int(start) + (added == 0)
            lines = tuple(text[1:] for text in body.splitlines() if text.startswith(("+", "-")))
            yield Hunk(Place(file, line, line + max(added, 1) - 1), lines)


def difference(file: str, before: str, after: str) -> Place:
    """Where `after` differs, given that it is one edit away from `before`."""
    old, new = before.split("\n"), after.split("\n")
    head = len(commonprefix([old, new]))
    tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))
    return Place(file, head + 1, max(head + 1, len(new) - tail))


def sort_hunks(
    branch: Sequence[Hunk], places: Sequence[Place], needs: str
) -> tuple[tuple[Place, ...], tuple[Place, ...]]:
    """The related hunks and the unrelated ones."""
    related = [
        hunk.place
        for hunk in branch
        if hunk.place.overlaps(places) or (needs and re.search(needs, "\n".join((hunk.place.file, *hunk.lines))))
    ]
    files = {place.file for place in related}
    others = [hunk for hunk in branch if hunk.place not in related and not hunk.is_only(COMMENT)]
    related += [hunk.place for hunk in others if hunk.place.file in files and hunk.is_only(IMPORT)]
    return tuple(related), tuple(hunk.place for hunk in others if hunk.place not in related)
