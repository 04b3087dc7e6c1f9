"""What faultline adds to a build."""

import json
import shutil
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import suites
from subjects import JUNIT_5, TEMPLATES, Subject, prepare, write_build_files
from timing import Command, Settings, measure, side_by_side, table, warmed

MAVEN = ("mvn", "--batch-mode")
JACOCO = "org.jacoco:jacoco-maven-plugin:0.8.13"
IGNORE_FAILURES = "-Dmaven.test.failure.ignore"


def recorded(settings: Settings, plain: Command) -> Command:
    return replace(plain, words=[settings.faultline, "run", "--verify", "off", "--", *plain.words])


def maven_test(settings: Settings, subject: Subject, red: bool) -> Command:
    """With everything compiled and downloaded, so that only the tests are left to slow down."""
    project = prepare(subject, settings.work, red)
    measure(Command([*MAVEN, "test-compile", "surefire:help", f"{JACOCO}:help"], project))
    return Command([*MAVEN, "test"], project, status=int(red))


def recorded_tests(project: Path, red: bool) -> int:
    """Also makes sure that the run which was timed did the whole job."""
    report = json.loads((project / "target" / "faultline" / "report.json").read_text())
    if bool(report["lines"]) != red or not report["tests"]:
        raise SystemExit(f"{project}: {report['headline']}")
    return len(report["tests"])


def maven(settings: Settings, subjects: Sequence[Subject]) -> None:
    ratios: list[float] = []

    def row(subject: Subject) -> list[object]:
        red, green = (maven_test(settings, subject, is_red) for is_red in (True, False))
        jacoco = [
            *MAVEN,
            f"{JACOCO}:prepare-agent",
            "test",
            f"{JACOCO}:report",
            "-Djacoco.append=false",
            IGNORE_FAILURES,
        ]
        commands = {"plain": red, "red": recorded(settings, red), "jacoco": Command(jacoco, red.folder)}
        costs = side_by_side(commands | {"plain green": green, "green": recorded(settings, green)}, settings.runs)
        ratios.extend(
            (costs["red"].seconds / costs["plain"].seconds, costs["green"].seconds / costs["plain green"].seconds)
        )
        return [
            f"{subject.name}, {recorded_tests(red.folder, red=True):,} tests",
            costs["plain"],
            costs["red"].beside(costs["plain"]),
            costs["green"].beside(costs["plain green"]),
            costs["jacoco"].beside(costs["plain"]),
        ]

    table(
        ["Suite", "`mvn test`, red", "faultline, red", "faultline, green", "JaCoCo with its report"], map(row, subjects)
    )
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}x, worst {max(ratios):.2f}x.")


def other_builds(settings: Settings) -> None:
    def row(name: str, plain: Command, warm: bool = False) -> list[object]:
        commands = {"plain": plain, "ours": recorded(settings, plain)}
        if warm:
            commands = {key: warmed(command) for key, command in commands.items()}
        costs = side_by_side(commands, settings.runs * (3 if warm else 1))
        return [name, costs["plain"], costs["ours"].beside(costs["plain"])]

    def rows() -> Iterator[list[object]]:
        serial = maven_test(settings, suites.MATH, red=True)
        parallel = [*serial.words, "-Dparallel=classes", "-DthreadCount=2", "-DperCoreThreadCount=false"]
        yield row("math, red, two threads in one JVM", replace(serial, words=parallel))
        for subject, red in ((suites.MATH, True), (suites.LANG, True), (suites.CODEC, False)):
            project = prepare(subject, settings.work, red)
            measure(Command([settings.faultline, "run", "--", "gradle", "testClasses"], project))
            command = Command(["gradle", "test", "--rerun"], project, status=int(red))
            yield row(f"{subject.name}, {'red' if red else 'green'}, Gradle", command)
            recorded_tests(project, red)
        yield row("codec, up to date, Gradle", Command(["gradle", "test"], project), warm=True)
        measure(Command(["gradle", "--stop"], project))

    table(["Build", "Plain", "faultline"], rows())


def agent_heap(settings: Settings) -> None:
    """The live heap after 5,000 and after 50,000 tests, as the tests themselves see it."""
    project = settings.work / "heap"
    for source, source_set in (("Work.java", "main"), ("HeapTest.java", "test")):
        (project / "src" / source_set / "java").mkdir(parents=True, exist_ok=True)
        shutil.copy(TEMPLATES / source, project / "src" / source_set / "java")
    write_build_files(Subject("heap", "", JUNIT_5), project)

    def kilobytes(command: Command) -> list[int]:
        measure(command)
        return [int((project / "target" / f"heap-{tests}").read_text()) // 1024 for tests in (5000, 50000)]

    plain = Command([*MAVEN, "test"], project)
    without, with_agent = kilobytes(plain), kilobytes(recorded(settings, plain))
    added = [f"{ours - base:,} KB" for ours, base in zip(with_agent, without, strict=True)]
    table(["Live heap", "After 5,000 tests", "After 50,000"], [["Added by the agent", *added]])
