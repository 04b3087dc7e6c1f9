"""Judges the findings of one report.json against the truth."""

import re
from dataclasses import dataclass
from typing import Any

from red_builds.truth import Place, Truth

Json = dict[str, Any]
RIGHT, WRONG, UNPROVED = "right", "WRONG", "unproved"


@dataclass(frozen=True)
class Score:
    verdict: str
    why: str = ""
    # The rest describes a right proof: the lines that its places span, and what its last finding took.
    lines: int | None = None
    seconds: float | None = None
    trials: int | None = None


def places(finding: Json) -> list[Place]:
    return [Place(at["file"], at["line"], at.get("end", at["line"])) for at in finding.get("places", ())]


def misplaced(finding: Json, tests: list[Json], truth: Truth) -> str:
    """Each test has its own cause, and a finding is judged by the causes of its tests."""
    classes = [tests[index]["class"] for index in finding["tests"]]
    answers = [answer for answer in truth.answers if any(re.search(answer.tests, name) for name in classes)]
    reported = places(finding)
    for answer in answers:
        missed = [place for place in answer.places if not place.overlaps(reported)]
        if len(missed) == len(answer.places) or (missed and not answer.either):
            return f"misses {missed[0]}"
    related = [hunk for answer in answers for hunk in answer.related]
    unrelated = [hunk for answer in answers for hunk in answer.unrelated if hunk not in related]
    for place in reported:
        if place.overlaps(unrelated) or not place.overlaps(related):
            return f"blames {place}"
    return ""


def mistake(finding: Json, tests: list[Json], truth: Truth) -> str:
    """What is wrong with a proved finding, if anything."""
    if finding["kind"] != truth.kind:
        return f"says {finding['kind']}"
    if not finding["tests"] or any(tests[index]["outcome"] != "failed" for index in finding["tests"]):
        return "is not about failing tests"
    if truth.kind == "order":
        names = [tests[index]["name"].partition("(")[0] for index in finding.get("after", ())]
        return "" if truth.polluter in names else f"misses {truth.polluter}"
    return misplaced(finding, tests, truth) if truth.kind == "change" else ""


def score(report: Json, truth: Truth, failures: int) -> Score:
    """`failures` is how many tests failed by the build's own account."""
    tests = report.get("tests", [])
    proved = [finding for finding in report.get("findings", ()) if finding["proved"]]
    for finding in proved:
        if why := mistake(finding, tests, truth):
            return Score(WRONG, why)
    failing = {index for index, test in enumerate(tests) if test["outcome"] == "failed"}
    if len(failing) < failures:
        return Score(UNPROVED, f"reports {len(failing)} of {failures} failures")
    if left := failing.difference(*(finding["tests"] for finding in proved)):
        return Score(UNPROVED, f"{len(left)} of {len(failing)} failing tests have no proof")
    spanned = {(at.file, line) for finding in proved for at in places(finding) for line in range(at.line, at.end + 1)}
    return Score(
        RIGHT,
        lines=len(spanned) if truth.kind == "change" else None,
        seconds=max((finding["seconds"] for finding in proved if "seconds" in finding), default=None),
        trials=max((finding["trials"] for finding in proved if "trials" in finding), default=None),
    )
