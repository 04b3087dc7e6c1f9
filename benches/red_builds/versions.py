"""Puts each subject in a git repository, with one commit for each of its harmless versions."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from mutant_subjects import MOCKITO
from red_builds.recipes import UNLUCKY
from subjects import JUNIT_4, JUNIT_5, TEMPLATES, Subject, commit, download, git, unpack, write_build_files

PROJECTS = Path(__file__).parent / "projects"
# Not branches or tags, so that a repository shows nothing but main and the branch under test.
REFS = "refs/versions"


@dataclass(frozen=True)
class Library:
    """Two releases, cut down to the files that `keep` matches so that the suite is quick and the diff has its size."""

    old: Subject
    new: Subject
    keep: str
    # An artifact whose test sources the library's tests use.
    test_helpers: str = ""


def releases(old: Subject, version: str) -> tuple[Subject, Subject]:
    """The library, and those of its dependencies that share its version, before and after."""
    before = old.artifact.rpartition(":")[2]
    artifact, *dependencies = (name.replace(f":{before}", f":{version}") for name in (old.artifact, *old.dependencies))
    return old, replace(old, artifact=artifact, dependencies=tuple(dependencies))


NUMBERS = "org.apache.commons:commons-numbers"
LIBRARIES = {
    "cli": Library(
        *releases(Subject("cli", "commons-cli:commons-cli:1.8.0", (*JUNIT_5, MOCKITO)), "1.9.0"),
        keep=r"^main/|/resources/|/AbstractParser"
        r"|/(CommandLine|DefaultParser|HelpFormatter|OptionGroup|PatternOptionBuilder|Util)Test",
    ),
    "dbutils": Library(
        *releases(
            Subject("dbutils", "commons-dbutils:commons-dbutils:1.7", (*JUNIT_4, "org.hamcrest:hamcrest:2.2")), "1.8.1"
        ),
        keep=r"^main/.*/(services|columns|properties)/|/(Basic)?RowProcessor|/BeanProcessor|/Column\."
        r"|/(Column|Property|ResultSet|AbstractList)Handler\.|/(Array|ArrayList|Map|Scalar)Handler"
        r"|/(ProxyFactory|BaseTestCase|TestBean)\.|/MockResultSet",
    ),
    "fraction": Library(
        *releases(Subject("fraction", f"{NUMBERS}-fraction:1.0", JUNIT_5, (f"{NUMBERS}-core:1.0",)), "1.2"),
        keep=r"^main/|/(Big|CommonsLangPorted)?FractionTest|/CommonTestCases|/TestUtils\.",
        test_helpers=f"{NUMBERS}-core:1.0",
    ),
}


def write_library(library: Library, folder: Path, work: Path) -> Iterator[str]:
    """Writes one version after the other, and yields a commit message for each."""
    for subject in (library.old, library.new):
        shutil.rmtree(folder / "src", ignore_errors=True)
        jars = [(subject.artifact, "sources", "main"), (subject.artifact, "test-sources", "test")]
        if library.test_helpers:
            jars.append((library.test_helpers, "test-sources", "test"))
        with tempfile.TemporaryDirectory() as whole:
            for artifact, classifier, source_set in jars:
                unpack(download(f"{artifact}:jar:{classifier}", work), Path(whole, source_set))
            for file in Path(whole).rglob("*"):
                path = file.relative_to(whole).as_posix()
                if file.is_file() and re.search(library.keep, path):
                    (folder / "src" / path).parent.mkdir(parents=True, exist_ok=True)
                    # Line ends differ between releases, which would make every file one hunk.
                    (folder / "src" / path).write_bytes(file.read_bytes().replace(b"\r\n", b"\n"))
        write_build_files(subject, folder)
        for gradle_file in folder.glob("*.gradle"):
            gradle_file.unlink()
        yield f"Release {subject.artifact.rpartition(':')[2]}"


def write_project(project: Path, folder: Path) -> Iterator[str]:
    shutil.copytree(project / "main", folder, dirs_exist_ok=True)
    (folder / ".gitignore").write_text("target/\nbuild/\n.gradle/\n.kotlin/\n")
    yield "Start the project"
    for patch in sorted(project.glob("*.patch")):
        git(folder, "apply", patch)
        yield patch.stem.partition("-")[2].replace("-", " ").capitalize()


def prepare(name: str, work: Path) -> Path:
    """The subject's repository, which is kept for as long as what it is made from stays the same."""
    folder, library = work / "checkouts" / name, LIBRARIES.get(name)
    files = sorted(file for file in (TEMPLATES if library else PROJECTS / name).rglob("*") if file.is_file())
    digest = hashlib.sha256(repr((library, [(file.name, file.read_bytes()) for file in files])).encode()).hexdigest()
    stamp = folder / ".git" / "subject"
    if stamp.exists() and stamp.read_text() == digest:
        return folder
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    git(folder, "init", "--initial-branch=main", "--template=")
    (folder / ".git" / "info").mkdir()
    (folder / ".git" / "info" / "exclude").write_text(f"{UNLUCKY}\n")
    messages = write_library(library, folder, work) if library else write_project(PROJECTS / name, folder)
    for version, message in enumerate(messages):
        commit(folder, message)
        git(folder, "update-ref", f"{REFS}/{version}", "HEAD")
    stamp.write_text(digest)
    return folder
