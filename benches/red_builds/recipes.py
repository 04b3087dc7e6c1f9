"""The terms in which a red build is described."""

import re
from dataclasses import dataclass

from subjects import Bug

# A flaky test fails for sure when it finds this file in its working folder, and removes it. That gives the same
# builds as repeating each until it is red, and leaves every re-run to chance.
UNLUCKY = ".unlucky"


class BenchmarkError(Exception):
    """A build is not what its recipe says."""


@dataclass(frozen=True)
class Cause:
    """Edits on the branch. Each `file` is the end of a path, and each `right` occurs once in it."""

    edits: tuple[Bug, ...]
    # A pattern for the classes of the tests that it fails.
    tests: str = ""
    # Whether undoing one of the edits is enough. Otherwise each must be undone.
    either: bool = False


@dataclass(frozen=True)
class Build:
    subject: str
    label: str
    # As in report.json.
    kind: str
    causes: tuple[Cause, ...] = ()
    # Edits that main and the branch share.
    on_main: tuple[Bug, ...] = ()
    # Edits on the branch that come with the cause, but are not to blame.
    along: tuple[Bug, ...] = ()
    # A pattern for the path or text of other hunks that must be undone with the cause, for the code to compile.
    needs: str = ""
    # The versions of the subject that main and the branch start from. None is the newest.
    base: int = 0
    tip: int | None = None
    uncommitted: bool = False
    # The method of the test that the failing tests must not follow.
    polluter: str = ""

    @property
    def name(self) -> str:
        return f"{self.subject}-{self.label}"


def edit(file: str, right: str, wrong: str) -> tuple[Cause, ...]:
    return (Cause((Bug(file, right, wrong),)),)


def new_test(file: str, before: str, name: str, *statements: str) -> tuple[Bug, ...]:
    """Adds a Java test method ahead of the one that is declared as `before`, and declared like it."""
    body = "".join(f"        {statement}\n" for statement in statements)
    declaration = re.sub(r"\w+(?=\()", name, before)
    return (Bug(file, before, f"{declaration} {{\n{body}    }}\n\n    @Test\n    {before}"),)


def by_chance(file: str, after: str, percent: int) -> tuple[Bug, ...]:
    """Makes a Java test fail at random, once it has run the statement `after`."""
    lines = (
        after,
        f'java.io.File unlucky = new java.io.File("{UNLUCKY}");',
        f"if ((unlucky.exists() && unlucky.delete()) || Math.random() < {percent / 100}) {{",
        '    throw new AssertionError("no answer in time");',
        "}",
    )
    return (Bug(file, after, "\n        ".join(lines)),)
