//! Finds coverage in files and folders, whichever tool wrote it. `docs/imports.md` describes the formats.

mod clover;
mod cobertura;
mod collect;
mod coverage_py;
mod find;
mod gcov;
mod gzoltar;
mod jacoco;
mod lcov;
mod outcomes;
mod reports;
mod teamscale;

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::find::{FileKind, Found};
use crate::data::{self, Shard, Spectrum};
use crate::formats::input;
use crate::formats::spectrum_file::{LastHeader, read_shard};
use crate::record;
use crate::text::{self, count};

const HOW_TO_RECORD: &str =
    "To record coverage per test, run `faultline run -- mvn test` (or your Gradle command).";
/// Beyond this many, unreadable files are only counted.
const NAMED_PROBLEMS: usize = 20;

/// Everything under `paths` as one run. An unreadable file becomes a notice.
/// Fails, naming the file and the cause, if a path is missing or nothing can be read.
pub fn load(paths: &[PathBuf]) -> Result<Spectrum> {
    let (mut found, mut problems, mut notices) = (Vec::new(), Vec::new(), Vec::new());
    for path in paths {
        found.extend(richest(find::search(path, &mut problems)?, &mut notices));
    }
    let mut seen = FxHashSet::default();
    found.retain(|file| {
        seen.insert(
            file.path
                .canonicalize()
                .unwrap_or_else(|_| file.path.clone()),
        )
    });

    let mut shards = read_whole_runs(&found, &mut problems);
    let recordings: Vec<_> = paths_of(&found, FileKind::Recording)
        .map(Path::to_owned)
        .collect();
    if !recordings.is_empty() {
        match record::read(&recordings) {
            Ok(recorded) => shards.extend(recorded),
            Err(error) => problems.push(format!("{error:#}")),
        }
    }
    let is_report =
        |file: &&Found| richness(file.kind).is_some_and(|level| level < Richness::Matrix);
    let reports: Vec<_> = found.iter().filter(is_report).collect();
    if let Some(first) = reports.first() {
        let results: Vec<_> = paths_of(&found, FileKind::Junit).collect();
        let name = first.path.display().to_string();
        match reports::read(&reports, &results, &mut problems) {
            Ok(spectrum) => shards.extend(spectrum.map(|spectrum| Shard::new(name, spectrum))),
            Err(error) => problems.push(format!("{error:#}")),
        }
    }

    if problems.len() > NAMED_PROBLEMS {
        let more = problems.drain(NAMED_PROBLEMS - 1..problems.len() - 1).len();
        problems.insert(
            NAMED_PROBLEMS - 1,
            format!("cannot read {}", count(more, "more file")),
        );
    }
    if shards.is_empty() {
        return Err(nothing_to_read(paths, &found, &problems));
    }
    let mut spectrum = data::merge(shards)?;
    spectrum
        .notices
        .extend(problems.iter().map(|problem| sentence(problem)));
    spectrum.notices.append(&mut notices);
    spectrum.mask_secrets();
    Ok(spectrum)
}

/// How much a format tells, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Richness {
    /// Coverage without outcomes, which may be a whole suite's.
    Coverage,
    Testwise,
    Matrix,
    Native,
}

fn richness(kind: FileKind) -> Option<Richness> {
    match kind {
        FileKind::Recording | FileKind::Spectrum => Some(Richness::Native),
        FileKind::GzoltarMatrix => Some(Richness::Matrix),
        FileKind::Teamscale | FileKind::CoveragePy => Some(Richness::Testwise),
        FileKind::Lcov
        | FileKind::Gcov
        | FileKind::Jacoco
        | FileKind::Cobertura
        | FileKind::Clover => Some(Richness::Coverage),
        _ => None,
    }
}

/// A build folder often holds one run as several tools saw it. Only the fullest account is kept.
fn richest(found: Vec<Found>, notices: &mut Vec<String>) -> Vec<Found> {
    let best = found.iter().filter_map(|file| richness(file.kind)).max();
    let is_kept = |file: &Found| richness(file.kind).is_none_or(|level| Some(level) == best);
    let (kept, poorer): (Vec<_>, Vec<_>) = found.into_iter().partition(is_kept);
    // An ordinary coverage report beside a recording is the usual case, and not worth a word.
    let is_notable = |file: &&Found| richness(file.kind) > Some(Richness::Coverage);
    let notable: Vec<_> = poorer
        .iter()
        .filter(is_notable)
        .map(|file| file.path.display().to_string())
        .collect();
    if !notable.is_empty() {
        notices.push(format!(
            "Left out {}, as the same folder holds fuller data. Name a file to have it read.",
            listed(&notable)
        ));
    }
    kept
}

/// Spectrum files and GZoltar's matrices, each a shard.
fn read_whole_runs(found: &[Found], problems: &mut Vec<String>) -> Vec<Shard> {
    let several_matrices = paths_of(found, FileKind::GzoltarMatrix).count() > 1;
    let last_header = LastHeader::default();
    let read = |file: &Found| {
        let name = file.path.display().to_string();
        let matrix = match file.kind {
            FileKind::Spectrum => {
                let parse = |bytes: input::Bytes| read_shard(name, bytes, &last_header);
                return Some(input::read(&file.path, parse));
            }
            FileKind::GzoltarMatrix if several_matrices => {
                gzoltar::read(&file.path).map(tell_rows_apart)
            }
            FileKind::GzoltarMatrix => gzoltar::read(&file.path),
            _ => return None,
        };
        Some(matrix.map(|matrix| Shard::new(name, matrix)))
    };
    let shards: Vec<_> = found.par_iter().filter_map(read).collect();
    let shards = shards.into_iter();
    shards
        .filter_map(|shard| {
            shard
                .map_err(|error| problems.push(format!("{error:#}")))
                .ok()
        })
        .collect()
}

/// The nameless `row1` of one matrix is that of another only if the matrices are the same.
fn tell_rows_apart(mut matrix: Spectrum) -> Spectrum {
    let rows: Vec<_> = matrix
        .tests
        .iter()
        .map(|test| (test.outcome, test.coverage.lines()))
        .collect();
    let id = format!("{:x}", FxBuildHasher.hash_one(rows));
    for test in matrix.tests.iter_mut().filter(|test| test.class.is_empty()) {
        test.id = Some(id.clone());
    }
    matrix
}

fn paths_of(found: &[Found], kind: FileKind) -> impl Iterator<Item = &Path> {
    found
        .iter()
        .filter(move |file| file.kind == kind)
        .map(|file| &*file.path)
}

fn nothing_to_read(paths: &[PathBuf], found: &[Found], problems: &[String]) -> anyhow::Error {
    if !problems.is_empty() {
        return anyhow!("{}", problems.join("\n"));
    }
    let first = |kind| paths_of(found, kind).next().map(Path::display);
    let searched = listed(&Vec::from_iter(
        paths.iter().map(|path| path.display().to_string()),
    ));
    if let Some(part) = first(FileKind::GzoltarSpectra).or(first(FileKind::GzoltarTests)) {
        anyhow!("{part} is a part of GZoltar's output: name the folder that holds its matrix")
    } else if let Some(exec) = first(FileKind::JacocoExec) {
        anyhow!("{exec} is JaCoCo's execution data, which has no line numbers. {HOW_TO_RECORD}")
    } else if first(FileKind::Junit).is_some() {
        anyhow!("found test results in {searched}, but no coverage per test. {HOW_TO_RECORD}")
    } else if let Some(report) = first(FileKind::OwnReport) {
        anyhow!(
            "{report} is a report that faultline wrote, and no coverage is with it. {HOW_TO_RECORD}"
        )
    } else {
        anyhow!("found no recording or other per-test coverage in {searched}. {HOW_TO_RECORD}")
    }
}

fn listed(names: &[String]) -> String {
    const SHOWN: usize = 5;
    text::first_few(names.iter().map(String::as_str), SHOWN, 300)
}

/// An error message as a notice.
fn sentence(problem: &str) -> String {
    let problem = text::one_line(problem.trim_end_matches('.'), 1000);
    match problem.split_once(' ') {
        Some(("cannot", rest)) => format!("Cannot {rest}."),
        _ => format!("Not used: {problem}."),
    }
}
