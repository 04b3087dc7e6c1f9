"""Turns a subject's repository into one red build."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from red_builds.recipes import UNLUCKY, BenchmarkError, Build
from red_builds.truth import Answer, Place, Truth, difference, hunks, sort_hunks
from red_builds.versions import REFS
from subjects import Bug, commit, git


def find(folder: Path, name: str) -> str:
    found = [path for path in git(folder, "ls-files").splitlines() if f"/{path}".endswith(f"/{name}")]
    if name in found:
        return name
    if len(found) != 1:
        raise BenchmarkError(f"{len(found)} files are called {name}")
    return found[0]


def edited(text: str, edits: Sequence[Bug]) -> str:
    for bug in edits:
        if text.count(bug.right) != 1:
            raise BenchmarkError(f"{bug.file} has {bug.right!r} {text.count(bug.right)} times")
        text = text.replace(bug.right, bug.wrong)
    return text


def apply(folder: Path, edits: Sequence[Bug]) -> dict[Bug, Place]:
    """Returns where each edit is once all are made."""
    places = {}
    for name in {bug.file for bug in edits}:
        path, own = find(folder, name), [bug for bug in edits if bug.file == name]
        before = (folder / path).read_bytes().decode()
        after = edited(before, own)
        for bug in own:
            places[bug] = difference(path, edited(before, [other for other in own if other != bug]), after)
        (folder / path).write_bytes(after.encode())
    return places


def arm(build: Build, folder: Path) -> None:
    """Makes sure that a flaky test fails in the next build."""
    if build.kind == "flaky":
        for bug in build.on_main:
            module = find(folder, bug.file).partition("src/")[0]
            (folder / module / UNLUCKY).touch()


def make(build: Build, folder: Path) -> Truth:
    """Leaves `main`, and the branch `feature` checked out. The cause shares a commit with harmless edits."""
    tip = len(git(folder, "for-each-ref", REFS).splitlines()) - 1 if build.tip is None else build.tip
    git(folder, "checkout", "--force", "-B", "main", f"{REFS}/{build.base}")
    # Gradle knows which of its outputs are stale. Maven does not, so it starts afresh.
    git(folder, "clean", "-xdf", "--exclude=/.gradle", "--exclude=/build")
    shutil.rmtree(folder / "build" / "test-results", ignore_errors=True)
    if build.on_main:
        apply(folder, build.on_main)
        git(folder, "commit", "--all", "--amend", "--no-edit")
    git(folder, "checkout", "-B", "feature")
    places: dict[Bug, Place] = {}
    for version in range(build.base + 1, tip + 1) or [tip]:
        git(folder, "read-tree", "-u", "--reset", f"{REFS}/{version}")
        apply(folder, build.on_main)
        if version == tip:
            places = apply(folder, [*build.along, *(bug for cause in build.causes for bug in cause.edits)])
        commit(folder, git(folder, "log", "-1", "--format=%s", f"{REFS}/{version}") if tip > build.base else "Tidy up")
    branch = list(hunks(git(folder, "diff", "--unified=0", "--no-renames", "--no-prefix", "--no-color", "main")))
    if build.uncommitted:
        git(folder, "reset", "HEAD~")
    arm(build, folder)
    answers = []
    for cause in build.causes:
        own = tuple(places[bug] for bug in cause.edits)
        for place in own:
            if not place.overlaps([hunk.place for hunk in branch]):
                raise BenchmarkError(f"{place} is in no hunk of the branch")
        answers.append(Answer(own, cause.tests, cause.either, *sort_hunks(branch, own, build.needs)))
    return Truth(build.kind, tuple(answers), build.polluter, len(branch))
