"""The benchmark's options, and what each of its modes does."""

import argparse
import fcntl
import hashlib
import re
import shlex
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import red_builds
from red_builds import checkout, summary, tools, versions
from red_builds.catalog import BUILDS, RANDOM_FAILURES, SETS
from red_builds.check import Checker
from red_builds.measure import ERROR, Binary, Result, measure
from red_builds.recipes import BenchmarkError, Build


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "red_builds", description=red_builds.__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    work = Path(tempfile.gettempdir(), "red-builds")
    parser.add_argument("--binary", default="faultline", help="the faultline to score")
    parser.add_argument("--work", type=Path, default=work, help="for checkouts and results, outside any repository")
    parser.add_argument("--set", choices=[*SETS, "all"], default="development")
    parser.add_argument("--only", default="", metavar="PATTERN", help="a regular expression for names of builds")
    parser.add_argument("--no-baseline", action="store_true", help="do not time the build tool")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--list", action="store_true", help="name the builds")
    mode.add_argument("--table", action="store_true", help="print the results so far")
    mode.add_argument("--check", action="store_true", help="confirm each build's truth with the build tool alone")
    mode.add_argument("--prepare", metavar="NAME", help="make one build, and say how to run it by hand")
    mode.add_argument("--flaky", type=int, metavar="N", help="count false proofs in N builds that fail at random")
    return parser.parse_args()


def find_binary(name: str) -> Binary:
    path = Path(shutil.which(name) or sys.exit(f"cannot find {name}: see --binary")).absolute()
    return Binary(path, hashlib.sha256(path.read_bytes()).hexdigest()[:12])


def record(build: Build, binary: Binary, out: Path, attempt: Callable[[], Result]) -> bool:
    """Returns whether the build was what its recipe says. One that was not is a result too."""
    shutil.rmtree(out, ignore_errors=True)
    try:
        result = attempt()
    except BenchmarkError as error:
        result = Result(build.name, binary.digest, ERROR, str(error))
    result.save(out)
    print(summary.line(result), flush=True)
    return result.verdict != ERROR


def score(builds: Sequence[Build], binary: Binary, work: Path, with_baseline: bool) -> bool:
    def attempt(build: Build, out: Path) -> Result:
        folder = versions.prepare(build.subject, work)
        return measure(build, checkout.make(build, folder), folder, binary, out, with_baseline)

    sound = True
    for build in builds:
        out = work / "results" / build.name
        sound &= record(build, binary, out, partial(attempt, build, out))
    return sound


def count_false_proofs(count: int, binary: Binary, work: Path) -> bool:
    """Each rate of failure is compiled once. The table takes in earlier calls with the same binary."""
    results = work / "flaky" / binary.digest
    done, sound = len(list(results.glob("*/result.json"))), True
    for offset, build in enumerate(RANDOM_FAILURES):
        folder = versions.prepare(build.subject, work)
        truth = checkout.make(build, folder)
        for number in (n for n in range(done, done + count) if n % len(RANDOM_FAILURES) == offset):
            checkout.arm(build, folder)
            results.mkdir(parents=True, exist_ok=True)
            out = Path(tempfile.mkdtemp(prefix=f"{number}-", dir=results))
            sound &= record(build, binary, out, partial(measure, build, truth, folder, binary, out, False))
    summary.flaky_table([Result.load(file) for file in results.glob("*/result.json")])
    return sound


def check(builds: Sequence[Build], work: Path) -> bool:
    checker, sound = Checker(work / "checks"), True
    for build in builds:
        try:
            outcome = f"confirmed {checker.check(build, versions.prepare(build.subject, work))}"
        except BenchmarkError as error:
            outcome, sound = f"{ERROR} {error}", False
        print(f"{build.name:<26} {outcome}", flush=True)
    return sound


def prepare(name: str, binary: str, work: Path) -> None:
    build = next((build for build in BUILDS if build.name == name), None) or sys.exit(f"no build is called {name}")
    folder = versions.prepare(build.subject, work)
    truth = checkout.make(build, folder)
    print(shlex.join(["cd", str(folder)]))
    print(shlex.join([binary, "run", "--", *tools.command(folder)]))
    places = [str(place) for answer in truth.answers for place in answer.places]
    print(f"# {truth.hunks} hunks. The truth: {truth.kind}", *places, truth.polluter)
    if truth.kind == "flaky":
        print("# Only the first build is sure to be red.")


def print_tables(sets: dict[str, list[Build]], work: Path) -> None:
    summary.tables(sets, {file.parent.name: Result.load(file) for file in work.glob("results/*/result.json")})


def use_checkouts(args: argparse.Namespace, builds: Sequence[Build], sets: dict[str, list[Build]], work: Path) -> bool:
    if args.prepare:
        prepare(args.prepare, args.binary, work)
        return True
    if args.check:
        return check(builds, work)
    if args.flaky is not None:
        return count_false_proofs(args.flaky, find_binary(args.binary), work)
    sound = score(builds, find_binary(args.binary), work, not args.no_baseline)
    print_tables(sets, work)
    return sound


def main() -> None:
    args = options()
    work = args.work.resolve()
    sets = {name: builds for name, builds in SETS.items() if args.set in (name, "all")}
    builds = [b for b in BUILDS if re.search(args.only, b.name) and any(b in each for each in sets.values())]
    if not builds:
        sys.exit(f"no name in the set '{args.set}' matches {args.only}")
    if args.list:
        print("\n".join(f"{build.name:<26} {build.kind}" for build in builds))
    elif args.table:
        print_tables(sets, work)
    else:
        work.mkdir(parents=True, exist_ok=True)
        # So that the daemons are ended then too.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with (work / "lock").open("w") as lock, tools.own_gradle_daemons():
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                sys.exit(f"another call is using {work}: see --work")
            sys.exit(not use_checkouts(args, builds, sets, work))
