"""The cost of `faultline analyze`, on bugs of the corpus."""

import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import inputs
from builds import MAVEN
from timing import Command, Settings, measure, side_by_side, table, warmed

EXAMPLE = Path(__file__).parent.parent / "examples" / "maven"
SPECTRUM = "run.spectrum.jsonl.zst"
FORMULA_ALONE = ("--ranker", "ochiai", "--detector", "none")


def corpus(settings: Settings) -> Path:
    if settings.corpus is None:
        raise SystemExit("this part needs --corpus")
    return settings.corpus


def median_bug(settings: Settings) -> Path:
    """By the size of its file."""
    spectra = sorted(corpus(settings).glob(f"*/{SPECTRUM}"), key=lambda path: path.stat().st_size)
    return spectra[len(spectra) // 2]


def analyze(settings: Settings, path: Path, *options: str) -> Command:
    folder = settings.work / "analysis"
    folder.mkdir(exist_ok=True)
    return Command([settings.faultline, "analyze", path, "--no-diff", "--out", "out", *options], folder)


def generated(settings: Settings, write: Callable[[Path, Path], None], spectrum: Path) -> Path:
    folder = settings.work / f"{write.__name__}-{spectrum.parent.name}"
    if not (folder / "done").exists():
        shutil.rmtree(folder, ignore_errors=True)
        # In a process of its own, since a command inherits the peak memory of the process that starts it.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write, spectrum, folder).result()
        (folder / "done").touch()
    return folder


def defaults(settings: Settings) -> None:
    median, largest = median_bug(settings), corpus(settings) / "Closure-10" / SPECTRUM
    tenfold = generated(settings, inputs.write_tenfold, largest)
    matrix = generated(settings, inputs.write_imports, corpus(settings) / "Chart-26" / SPECTRUM) / "GZoltar"
    example = shutil.copytree(EXAMPLE, settings.work / "example", dirs_exist_ok=True)
    commands = {
        "example": Command([*MAVEN, "test"], example, status=1),
        "median": analyze(settings, median),
        "zstd": Command(["zstd", "-dcq", largest, "-o", "/dev/null"], settings.work),
        "largest": analyze(settings, largest),
        "tenfold": analyze(settings, tenfold / "whole"),
        "shards": analyze(settings, tenfold / "shards"),
        "matrix": analyze(settings, matrix, *FORMULA_ALONE),
        "flitsr": Command(["flitsr", matrix, "--sbfl", "--metric", "ochiai"], settings.work),
    }
    # A virtual machine hands idle memory back to its host, and the first large run would pay for fetching it again.
    commands |= {name: warmed(commands[name]) for name in ("zstd", "largest", "tenfold", "shards")}
    measure(commands["example"])
    costs = side_by_side(commands, settings.runs)
    pairs = [
        (f"The median bug, {median.parent.name}", "median", "`mvn test` on the Maven example", "example"),
        ("Closure-10", "largest", "`zstd -dc`", "zstd"),
        ("Ten times Closure-10", "tenfold", "Closure-10", "largest"),
        ("The same in 100 shards", "shards", "Closure-10", "largest"),
        ("Ochiai on Chart-26 as a GZoltar matrix", "matrix", "FLITSR 3.0", "flitsr"),
    ]
    rows = [
        [name, costs[ours], f"{rival} ({costs[base]})", f"**{costs[ours].seconds / costs[base].seconds:.3g}x**"]
        for name, ours, rival, base in pairs
    ]
    table(["Input", "`analyze`, with all reports", "Against", "Ratio"], rows)


def choices(settings: Settings) -> None:
    """Every ranker, detector and importer, on a small and a large input."""
    bugs = [median_bug(settings), corpus(settings) / "Closure-10" / SPECTRUM]
    options = [["--ranker", name] for name in ("fused", "ochiai", "dstar", "mlp", "cnn", "rnn", "count-dnn")]
    options += [["--detector", name] for name in ("neuralccd", "mlcci", "tricoco", "core")]
    options.append(list(FORMULA_ALONE))
    rows = ([f"`{' '.join(words)}`", *(measure(analyze(settings, bug, *words)) for bug in bugs)] for words in options)
    table(["Options", *(bug.parent.name for bug in bugs)], rows)

    bugs = [corpus(settings) / name / SPECTRUM for name in ("Chart-5", "Time-1")]
    folders = [generated(settings, inputs.write_imports, bug) for bug in bugs]

    def cell(folder: Path) -> str:
        megabytes = sum(file.stat().st_size for file in folder.iterdir()) / 2**20
        return f"{side_by_side({'': analyze(settings, folder)}, settings.runs)['']} for {megabytes:,.1f} MB of files"

    rows = ([name, *(cell(folder / name) for folder in folders)] for name in inputs.FORMATS)
    table(["Import", *(bug.parent.name for bug in bugs)], rows)
