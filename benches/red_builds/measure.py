"""Runs faultline on one red build, and keeps what came of it."""

import json
import shutil
import subprocess
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from red_builds import checkout, scoring, tools
from red_builds.recipes import Build
from red_builds.truth import Truth
from subjects import git

ERROR = "ERROR"


@dataclass(frozen=True)
class Result:
    name: str
    # The start of the binary's SHA-256.
    binary: str
    verdict: str
    why: str = ""
    lines: int | None = None
    seconds: float | None = None
    trials: int | None = None
    hunks: int | None = None
    proved_kinds: tuple[str, ...] = ()
    patches: int = 0
    refused_patches: int = 0
    after_build: float | None = None
    baseline: float | None = None

    def save(self, out: Path) -> None:
        out.mkdir(parents=True, exist_ok=True)
        (out / "result.json").write_text(json.dumps(asdict(self)))

    @staticmethod
    def load(file: Path) -> "Result":
        return Result(**json.loads(file.read_text()))


@dataclass(frozen=True)
class Binary:
    path: Path
    digest: str


def applies(patch: Path, folder: Path) -> bool:
    try:
        git(folder, "apply", "--check", patch)
    except subprocess.CalledProcessError:
        return False
    return True


def baseline(build: Build, folder: Path, test_class: str, log: Path) -> float:
    """The seconds that the build tool takes for one test class, after an edit of the cause's file."""
    bug = (*(bug for cause in build.causes for bug in cause.edits), *build.on_main, *build.along)[0]
    file = folder / checkout.find(folder, bug.file)
    before = file.read_bytes()
    file.write_bytes(before + b"\n")
    try:
        return tools.run(tools.command(folder, test_class), folder, log).seconds
    finally:
        file.write_bytes(before)


def measure(build: Build, truth: Truth, folder: Path, binary: Binary, out: Path, with_baseline: bool) -> Result:
    reports = tools.report_folder(folder)
    shutil.rmtree(reports, ignore_errors=True)
    run = tools.run([binary.path, "run", "--", *tools.command(folder)], folder, out / "output.txt")
    run.require_red()
    (out / "truth.json").write_text(json.dumps(asdict(truth)))
    report = {}
    if (reports / "report.json").exists():
        report = json.loads(Path(shutil.copy(reports / "report.json", out)).read_text())
    findings = report.get("findings", ())
    patches = [reports / finding["patch"] for finding in findings if finding.get("patch")]
    for patch in filter(Path.exists, patches):
        shutil.copy(patch, out)
    result = Result(
        build.name,
        binary.digest,
        **asdict(scoring.score(report, truth, len(run.failing))),
        hunks=truth.hunks,
        proved_kinds=tuple(finding["kind"] for finding in findings if finding["proved"]),
        patches=len(patches),
        refused_patches=sum(not applies(patch, folder) for patch in patches),
        after_build=run.after_build,
    )
    # Only a right proof has a time to compare.
    if with_baseline and result.verdict == scoring.RIGHT:
        return replace(result, baseline=baseline(build, folder, run.first_class(), out / "baseline.txt"))
    return result
