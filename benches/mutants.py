"""Breaks one line at a time in today's libraries, records each red run live, and measures the shipped model on them.

    python3 benches/mutants.py [--training]

It needs faultline, Maven, git and JDK 17 or later. A second call goes on where the first stopped.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from mutant_subjects import COUNTS, MEASURED, TRAINING
from mutations import mutations
from subjects import Subject, download, prepare

CONSOLE = "org.junit.platform:junit-platform-console:1.11.4:jar"
CONSOLE_NEEDS = ("org.junit.platform:junit-platform-reporting:1.11.4:jar",)
QUICK_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m")
# A mutant that runs for longer than this never ends.
CPU_SECONDS = 15
SPECTRUM = "run.spectrum.jsonl.zst"


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    text: str


def selects(patterns: tuple[str, ...], path: str) -> bool:
    """Whether one of the Ant patterns matches."""
    parts = {"**/": "(.*/)?", "*": "[^/]*", "$": r"\$"}
    expressions = (re.sub(r"\*\*/|\*|\$", lambda found: parts[found[0]], pattern) for pattern in patterns)
    return any(re.fullmatch(expression, path) for expression in expressions)


class Library:
    """Maven compiles it once. After that a mutant costs one javac and one JVM with faultline's agent."""

    def __init__(self, subject: Subject, work: Path, faultline: str) -> None:
        self.faultline = faultline
        self.root = prepare(subject, work, red=False)
        self.sources = self.root / "src/main/java"
        self.classes = self.root / "target/classes"
        self.test_classes = self.root / "target/test-classes"
        self.run("git", "checkout", "--", ".")
        listed = self.root / "target/classpath"
        self.sound_classes = self.root / "target/sound-classes"
        if not self.sound_classes.exists():
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
            self.run("mvn", "-B", "-q", "test-compile", goal, f"-Dmdep.outputFile={listed}")
            shutil.copytree(self.classes, self.sound_classes)
        shutil.copytree(self.sound_classes, self.classes, dirs_exist_ok=True)
        jars = [str(download(artifact, work)) for artifact in (CONSOLE, *CONSOLE_NEEDS)]
        self.classpath = os.pathsep.join([str(self.test_classes), str(self.classes), listed.read_text(), *jars])
        found = (path.relative_to(self.test_classes).with_suffix("") for path in self.test_classes.rglob("*.class"))
        self.tests = sorted(
            name.replace("/", ".")
            for name in (path.as_posix() for path in found)
            if selects(subject.includes, name) and not selects(("**/*$*", *subject.excludes), name)
        )

    def run(self, *command: str | Path) -> str:
        done = subprocess.run(command, cwd=self.root, capture_output=True, check=False, text=True)
        if done.returncode:
            raise SystemExit(f"{command[0]} failed in {self.root}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return done.stdout

    def record(self) -> int:
        """Runs the tests as faultline's Maven extension would (docs/recording.md), and returns their status."""
        folder = Path(self.run(self.faultline, "plugin", "start").strip())
        build = Path(tempfile.mkdtemp(dir=folder))
        settings: dict[str, object] = {"recordings": build, "root": self.root, "module": "", "suite": "test"}
        for key, classes in (("output.0", self.test_classes), ("output.1", self.classes)):
            settings |= {key: classes, f"{key}.module": "", f"{key}.build": classes.parent}
        settings |= {"output.0.test": "true", "output.1.source.0": self.sources}
        (build / "settings").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        agent = f"-javaagent:{(folder / 'agent').read_text()}={quote(str(build / 'settings'))}"
        java = ["java", *QUICK_JVM, agent, "-Dfile.encoding=UTF-8", "-cp", self.classpath]
        console = ["org.junit.platform.console.ConsoleLauncher", "execute", "--details=none"]
        limit = ["sh", "-c", f'ulimit -t {CPU_SECONDS} && exec "$@"', "sh"]
        command = [*limit, *java, *console, *(f"--select-class={test}" for test in self.tests)]
        status = subprocess.run(command, cwd=self.root, capture_output=True, check=False).returncode
        self.run(self.faultline, "plugin", "finish", folder, "failed" if status else "succeeded")
        return status

    def covered_lines(self) -> list[tuple[str, int]]:
        """What the sound library's tests run. Test classes that fail on it are dropped first."""
        spectrum = self.root / "target/sound.spectrum.jsonl"
        while True:
            self.record()
            self.run(self.faultline, "export", "--to", spectrum)
            program, *tests = map(json.loads, spectrum.read_text().splitlines())
            red = {test["class"].split("$")[0] for test in tests if test["outcome"] == "failed"}
            if red.isdisjoint(self.tests):
                break
            self.tests = [test for test in self.tests if test not in red]
        if red:
            raise SystemExit(f"{', '.join(red)} fail in {self.root} without a mutant")
        table = program["lines"]
        return sorted(
            (program["files"][program["methods"][table["method"][line]]["file"]], table["number"][line])
            for line in {line for test in tests for line in test["lines"]}
        )

    def mutants(self, seed: int) -> Iterator[Mutant]:
        """One for each covered line that has any, in random order. Generated parsers are left alone."""
        chance = random.Random(seed)
        lines = [line for line in self.covered_lines() if "/parser/" not in line[0]]
        chance.shuffle(lines)
        for file, number in lines:
            choices = list(mutations(self.lines_of(file)[number - 1]))
            if choices:
                yield Mutant(file, number, chance.choice(choices))

    def lines_of(self, file: str) -> list[str]:
        return (self.sources / file).read_bytes().decode().split("\n")

    def try_out(self, mutant: Mutant, entry: Path, project: str) -> bool:
        """Writes a corpus entry if the mutant compiles and fails a test."""
        source, lines = self.sources / mutant.file, self.lines_of(mutant.file)
        sound = source.read_bytes()
        lines[mutant.line - 1] = mutant.text
        javac = ["javac", *(f"-J{option}" for option in QUICK_JVM), "-g", "-proc:none", "-encoding", "UTF-8"]
        try:
            source.write_bytes("\n".join(lines).encode())
            command = [*javac, "-cp", self.classpath, "-d", str(self.classes), str(source)]
            if subprocess.run(command, capture_output=True, check=False).returncode or self.record() != 1:
                return False
            draft = self.root / "target/entry"
            self.run(self.faultline, "export", "--to", draft / SPECTRUM)
            truth = {"project": project, "faulty": [{"file": mutant.file, "line": mutant.line}]}
            (draft / "truth.json").write_text(json.dumps(truth | {"mutant": mutant.text.strip()}))
            draft.rename(entry)
            return True
        finally:
            source.write_bytes(sound)
            package = Path(mutant.file).parent
            shutil.copytree(self.sound_classes / package, self.classes / package, dirs_exist_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--work", type=Path, default=Path("target/mutants"))
    parser.add_argument("--only", help="names of libraries, with commas between")
    parser.add_argument("--training", action="store_true", help="make the mutants to train on, and measure nothing")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faultline", default="faultline")
    args = parser.parse_args()
    faultline = os.path.abspath(shutil.which(args.faultline) or parser.error(f"cannot find {args.faultline}"))
    corpus = args.work.resolve() / ("training" if args.training else "measured")
    corpus.mkdir(parents=True, exist_ok=True)
    for subject in TRAINING if args.training else MEASURED:
        wanted = COUNTS[subject.name]
        done = [int(entry.name.split("-")[-1]) for entry in corpus.glob(f"{subject.name}-*")]
        if len(done) >= wanted or (args.only and subject.name not in args.only.split(",")):
            continue
        library = Library(subject, corpus.parent, faultline)
        for index, mutant in enumerate(library.mutants(args.seed), 1):
            entry = corpus / f"{subject.name}-{index}"
            if index > max(done, default=0) and library.try_out(mutant, entry, subject.name):
                done.append(index)
                print(f"{entry.name}: {Path(mutant.file).name}:{mutant.line}: {mutant.text.strip()}", flush=True)
            if len(done) >= wanted:
                break
    if not args.training:
        subprocess.run([faultline, "eval", corpus, "--shipped"], check=True)


if __name__ == "__main__":
    main()
