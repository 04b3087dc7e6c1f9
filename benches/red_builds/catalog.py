"""All red builds, and which of them are held out."""

from red_builds import library_builds, project_builds
from red_builds.recipes import Build, by_chance

BUILDS = (*library_builds.BUILDS, *project_builds.BUILDS)
HELD_OUT_LIBRARY = "fraction"


def held_out() -> set[Build]:
    """One whole library, and every fourth of the other builds in the order of their kinds, subjects and labels."""
    others = [build for build in BUILDS if build.subject != HELD_OUT_LIBRARY]
    others.sort(key=lambda build: (build.kind, build.subject, build.label))
    return {*(build for build in BUILDS if build.subject == HELD_OUT_LIBRARY), *others[::4]}


SETS = {
    "development": [build for build in BUILDS if build not in held_out()],
    "held-out": [build for build in BUILDS if build in held_out()],
}

# For --flaky. The test is in the first module, where the build then stops, and runs lines that the branch edits.
RANDOM_FAILURES = [
    Build(
        "billing",
        f"random-{percent}",
        "flaky",
        on_main=by_chance("MoneyTest.java", 'assertEquals("-0.50", Money.cents(-50).format());', percent),
    )
    for percent in (10, 50, 90)
]
