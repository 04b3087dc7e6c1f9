//! Other tools' files, through `faultline export` and `analyze`.

mod faults;
mod formats;
mod matching;
mod mutations;
mod python;
mod reports;
mod samples;
mod writers;

use std::collections::BTreeMap;
use std::path::Path;

use faultline::data::{self, Spectrum};
use faultline::formats::spectrum_file;

use crate::support::{faultline, output_with, refusal};

/// What `analyze` would read from these paths.
#[track_caller]
fn imported(folder: &Path, paths: &[&str]) -> Spectrum {
    let out = tempfile::tempdir().unwrap();
    let file = out.path().join("run.spectrum.jsonl");
    output_with(
        0,
        faultline(folder)
            .arg("export")
            .args(paths)
            .arg("--to")
            .arg(&file),
    );
    spectrum_file::read(&file).unwrap()
}

#[track_caller]
fn refused(folder: &Path, paths: &[&str]) -> String {
    let out = tempfile::tempdir().unwrap();
    refusal(
        faultline(folder)
            .arg("analyze")
            .args(paths)
            .arg("--out")
            .arg(out.path()),
    )
}

/// Each test as `class.name outcome path:line*count ...`.
fn described(spectrum: &Spectrum) -> Vec<String> {
    let describe = |test: &data::Test| {
        let program = &spectrum.program;
        let place = |line: u32| {
            (
                &program.file_of(line).path,
                program.lines[line as usize].number,
            )
        };
        let hits: BTreeMap<_, _> = test
            .coverage
            .hits()
            .map(|(line, count)| (place(line), count))
            .collect();
        let hits = hits
            .iter()
            .map(|((path, number), count)| format!(" {path}:{number}*{count}"));
        format!(
            "{}.{} {:?}{}",
            test.class,
            test.name,
            test.outcome,
            hits.collect::<String>()
        )
    };
    spectrum.tests.iter().map(describe).collect()
}
