"""Runs Maven and Gradle, and learns from their own XML which tests failed."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from red_builds.recipes import BenchmarkError

PATIENCE_SECONDS = 600
# The class and the name.
Test = tuple[str, str]


@dataclass(frozen=True)
class Run:
    status: int
    failing: frozenset[Test]
    seconds: float
    # From the build tool's saying that it failed to the command's exit.
    after_build: float | None

    def require_red(self) -> None:
        if not self.failing:
            raise BenchmarkError("no test failed")

    def first_class(self) -> str:
        return min(self.failing)[0].partition("$")[0]


def is_maven(folder: Path) -> bool:
    return (folder / "pom.xml").exists()


def command(folder: Path, test_class: str = "") -> list[str]:
    if is_maven(folder):
        only = [f"-Dtest={test_class}", "-Dsurefire.failIfNoSpecifiedTests=false"]
        return ["mvn", "-B", "test", *(only if test_class else [])]
    return ["gradle", "test", *(["--tests", test_class] if test_class else [])]


def report_folder(folder: Path) -> Path:
    return folder / ("target" if is_maven(folder) else "build") / "faultline"


def results(folder: Path) -> list[Path]:
    return [*folder.glob("**/surefire-reports/TEST-*.xml"), *folder.glob("build/test-results/test/TEST-*.xml")]


def run(words: Sequence[str | Path], folder: Path, log: Path) -> Run:
    """Raises an error unless the command runs some test."""
    for stale in results(folder):
        stale.unlink()
    log.parent.mkdir(parents=True, exist_ok=True)
    start, build_end = time.perf_counter(), None
    with (
        log.open("wb", buffering=0) as output,
        subprocess.Popen(
            words,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            process_group=0,
        ) as process,
    ):
        alarm = threading.Timer(PATIENCE_SECONDS, os.killpg, (process.pid, signal.SIGKILL))
        alarm.start()
        try:
            for line in process.stdout or ():
                if build_end is None and (b"BUILD FAILURE" in line or b"BUILD FAILED" in line):
                    build_end = time.perf_counter()
                output.write(line)
            process.wait()
        except BaseException:
            os.killpg(process.pid, signal.SIGTERM)
            raise
        finally:
            alarm.cancel()
    end = time.perf_counter()
    cases = [case for file in results(folder) for case in ElementTree.parse(file).iter("testcase")]
    if not cases:
        raise BenchmarkError(f"no test ran: see {log}")
    failing = frozenset(
        (case.attrib["classname"], case.attrib["name"])
        for case in cases
        if any(child.tag in ("failure", "error") for child in case)
    )
    return Run(process.returncode, failing, end - start, build_end and end - build_end)


@contextmanager
def own_gradle_daemons() -> Iterator[None]:
    """Gradle neither uses the user's daemons nor leaves any. The timeout is for a benchmark that is killed."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as registry:
        options = f"-Dorg.gradle.daemon.registry.base={registry} -Dorg.gradle.daemon.idletimeout=600000"
        os.environ["GRADLE_OPTS"] = f"{os.environ.get('GRADLE_OPTS', '')} {options}"
        try:
            yield
        finally:
            for log in Path(registry).glob("*/daemon-*.out.log"):
                pid = log.name.removeprefix("daemon-").partition(".")[0]
                with suppress(FileNotFoundError, ProcessLookupError):
                    # A daemon may have ended, and its number gone to another process.
                    if registry.encode() in Path("/proc", pid, "environ").read_bytes():
                        os.kill(int(pid), signal.SIGTERM)
