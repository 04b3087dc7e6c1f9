"""Writes a corpus bug again: larger, in shards, and in other tools' formats."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

Row = dict[str, Any]
# By file, the number and count of each line that one test ran.
Hits = dict[str, list[tuple[int, int]]]


def rows_of(spectrum: Path) -> list[bytes]:
    return subprocess.run(["zstd", "-dc", spectrum], capture_output=True, check=True).stdout.splitlines(keepends=True)


def compress(rows: list[bytes], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["zstd", "-qf", "-o", path], input=b"".join(rows), check=True)


def write_tenfold(spectrum: Path, folder: Path) -> None:
    """Every test ten times under other class names: as one file, and as 100 shards."""
    header, *tests = rows_of(spectrum)
    copies = [test.replace(b'"class":"', b'"class":"copy%d.' % copy, 1) for copy in range(10) for test in tests]
    compress([header, *copies], folder / "whole" / "run.spectrum.jsonl.zst")
    for shard in range(100):
        compress([header, *copies[shard::100]], folder / "shards" / f"{shard:03}.spectrum.jsonl.zst")


def write_gzoltar(header: Row, tests: list[Row], folder: Path) -> None:
    files = [header["files"][header["methods"][method]["file"]] for method in header["lines"]["method"]]
    classes = ("$".join(file.removesuffix(".java").replace("/", ".").rsplit(".", 1)) for file in files)
    names = (f"{name}#method():{number}\n" for name, number in zip(classes, header["lines"]["number"], strict=True))
    (folder / "spectra.csv").write_text("name\n" + "".join(names))
    outcomes = (
        f"a.Test#t{at},{'FAIL' if test['outcome'] == 'failed' else 'PASS'},1,\n" for at, test in enumerate(tests)
    )
    (folder / "tests.csv").write_text("name,outcome,runtime,stacktrace\n" + "".join(outcomes))
    with (folder / "matrix.txt").open("w") as matrix:
        for test in tests:
            cells = ["0"] * len(files)
            for line in test["lines"]:
                cells[line] = "1"
            print(*cells, "-" if test["outcome"] == "failed" else "+", file=matrix)


def hits_of(header: Row, test: Row) -> Hits:
    hits: Hits = defaultdict(list)
    for line in test["lines"]:
        method = header["methods"][header["lines"]["method"][line]]
        hits[header["files"][method["file"]]].append((header["lines"]["number"][line], 1))
    return hits


def lcov(name: str, hits: Hits) -> Iterator[str]:
    for file, lines in hits.items():
        yield (
            f"TN:{name}\nSF:{file}\n" + "".join(f"DA:{number},{count}\n" for number, count in lines) + "end_of_record\n"
        )


def jacoco(name: str, hits: Hits) -> Iterator[str]:
    yield f'<report name="{name}">'
    for file, lines in hits.items():
        package, _, source = file.rpartition("/")
        yield f'<package name="{package}"><sourcefile name="{source}">'
        yield from (f'<line nr="{number}" mi="0" ci="{count}" mb="0" cb="0"/>' for number, count in lines)
        yield "</sourcefile></package>"
    yield "</report>"


def cobertura(_name: str, hits: Hits) -> Iterator[str]:
    yield '<coverage line-rate="1"><packages><package name="all"><classes>'
    for file, lines in hits.items():
        yield f"<class name={quoteattr(file)} filename={quoteattr(file)}><lines>"
        yield from (f'<line number="{number}" hits="{count}"/>' for number, count in lines)
        yield "</lines></class>"
    yield "</classes></package></packages></coverage>"


def clover(_name: str, hits: Hits) -> Iterator[str]:
    yield '<coverage clover="4"><project>'
    for file, lines in hits.items():
        yield f"<file name={quoteattr(Path(file).name)} path={quoteattr(file)}>"
        yield from (f'<line num="{number}" count="{count}" type="stmt"/>' for number, count in lines)
        yield "</file>"
    yield "</project></coverage>"


def gcov(_name: str, hits: Hits) -> Iterator[str]:
    files = [
        {"file": file, "lines": [{"line_number": number, "count": count} for number, count in lines]}
        for file, lines in hits.items()
    ]
    yield json.dumps({"format_version": "1", "gcc_version": "12", "files": files})


def write_teamscale(header: Row, tests: list[Row], folder: Path) -> None:
    def path(file: str, lines: list[tuple[int, int]]) -> Row:
        covered = ",".join(str(number) for number, _ in lines)
        return {"path": str(Path(file).parent), "files": [{"fileName": Path(file).name, "coveredLines": covered}]}

    entries = [
        {
            "uniformPath": f"a/Test/t{at}",
            "result": "FAILURE" if test["outcome"] == "failed" else "PASSED",
            "paths": [path(file, lines) for file, lines in hits_of(header, test).items()],
        }
        for at, test in enumerate(tests)
    ]
    (folder / "testwise.json").write_text(json.dumps({"tests": entries}))


FILE_PER_TEST: dict[str, tuple[str, Callable[[str, Hits], Iterator[str]]]] = {
    "LCOV": ("info", lcov),
    "JaCoCo": ("xml", jacoco),
    "Cobertura": ("xml", cobertura),
    "Clover": ("xml", clover),
    "gcov": ("json", gcov),
}
FORMATS = ("GZoltar", "Teamscale", *FILE_PER_TEST)


def write_imports(spectrum: Path, folder: Path) -> None:
    """One folder per format."""
    header, *tests = map(json.loads, rows_of(spectrum))
    for name in FORMATS:
        (folder / name).mkdir(parents=True)
    write_gzoltar(header, tests, folder / "GZoltar")
    write_teamscale(header, tests, folder / "Teamscale")
    cases = []
    for at, test in enumerate(tests):
        cases.append(
            f'<testcase classname="Test" name="t{at}">{"<failure/>" * (test["outcome"] == "failed")}</testcase>'
        )
        hits = hits_of(header, test)
        for name, (ending, render) in FILE_PER_TEST.items():
            (folder / name / f"t{at}.{ending}").write_text("".join(render(f"t{at}", hits)))
    for name in FILE_PER_TEST:
        (folder / name / "TEST-all.xml").write_text(f"<testsuite>{''.join(cases)}</testsuite>")
