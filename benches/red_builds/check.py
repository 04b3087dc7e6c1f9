"""Confirms a build's truth with the build tool alone."""

import re
from dataclasses import replace
from pathlib import Path

from red_builds import checkout, tools
from red_builds.recipes import BenchmarkError, Build, Cause
from red_builds.tools import Test
from subjects import git


class Checker:
    def __init__(self, logs: Path) -> None:
        self.logs = logs
        # Many builds are the same once their cause is gone.
        self.green_trees: set[str] = set()

    def expect(self, what: str, build: Build, folder: Path, failing: frozenset[Test], test_class: str = "") -> None:
        checkout.make(replace(build, uncommitted=False), folder)
        tree = git(folder, "rev-parse", "HEAD^{tree}")
        if tree in self.green_trees and not failing:
            return
        log = self.logs / build.name / f"{what.replace(' ', '-')}.txt"
        run = tools.run(tools.command(folder, test_class), folder, log)
        if run.failing != failing or bool(run.status) != bool(failing):
            raise BenchmarkError(f"{what}, {len(run.failing)} tests fail and {len(failing)} should: see {log}")
        if not failing and not test_class:
            self.green_trees.add(tree)

    def check(self, build: Build, folder: Path) -> str:
        truth = checkout.make(build, folder)
        red = tools.run(tools.command(folder), folder, self.logs / build.name / "red.txt")
        red.require_red()
        self.expect("without the cause", replace(build, causes=(), on_main=(), along=()), folder, frozenset())
        if build.kind == "older":
            self.expect_on_main(build, folder, red.failing)
        if build.kind == "order":
            self.expect_alone(build, folder, min(red.failing))
        parts = [(cause, bug) for cause in build.causes for bug in cause.edits]
        for index, (cause, bug) in enumerate(parts if len(parts) > 1 else (), 1):
            own = frozenset(test for test in red.failing if re.search(cause.tests, test[0]))
            if not own:
                raise BenchmarkError(f"no test like {cause.tests} fails")
            alone = replace(build, causes=(Cause((bug,)),))
            self.expect(f"with edit {index} alone", alone, folder, frozenset() if cause.either else own)
        return f"{truth.hunks} hunks, {len(red.failing)} failing"

    def expect_on_main(self, build: Build, folder: Path, failing: frozenset[Test]) -> None:
        """The branch's harmless edits may add tests that the bug fails too, so one shared failure is enough."""
        checkout.make(replace(build, tip=build.base), folder)
        log = self.logs / build.name / "on-main.txt"
        if tools.run(tools.command(folder), folder, log).failing.isdisjoint(failing):
            raise BenchmarkError(f"none of the failing tests fails on main: see {log}")

    def expect_alone(self, build: Build, folder: Path, test: Test) -> None:
        separator = "#" if tools.is_maven(folder) else "."
        self.expect("alone", build, folder, frozenset(), separator.join(test).removesuffix("()"))
