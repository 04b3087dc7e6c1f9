//! Teamscale's testwise coverage JSON, which holds outcomes too.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::collect::{Collector, Hits, Identity, Listing};
use crate::data::{Coverage, Outcome, Spectrum, Test};
use crate::formats::input::{self, Bytes, line_number};

/// A range stands for many lines in a few bytes, so sizes are checked before any is spelled out.
const MAX_ENTRIES: u64 = 500_000_000;

#[derive(Deserialize)]
struct Document {
    tests: Vec<Execution>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Execution {
    uniform_path: String,
    duration: Option<f64>,
    result: Option<String>,
    message: Option<String>,
    #[serde(default)]
    paths: Vec<Folder>,
}

#[derive(Deserialize)]
struct Folder {
    path: Option<String>,
    files: Vec<File>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    file_name: String,
    covered_lines: Ranges,
}

/// From `13,20-21`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Ranges(Box<[(u32, u32)]>);

impl TryFrom<String> for Ranges {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let range = |range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last) = (line_number(first)?, line_number(last)?);
            ensure!(first <= last, "the range {first}-{last} runs backwards");
            Ok((first, last))
        };
        let ranges = text.split(',').filter(|range| !range.trim().is_empty());
        Ok(Self(ranges.map(range).collect::<Result<_>>()?))
    }
}

impl Ranges {
    fn size(&self) -> u64 {
        self.0
            .iter()
            .map(|&(first, last)| u64::from(last - first) + 1)
            .sum()
    }

    fn iter(&self) -> impl Iterator<Item = RangeInclusive<u32>> {
        self.0.iter().map(|&(first, last)| first..=last)
    }
}

pub fn read(bytes: Bytes, collector: &mut Collector) -> Result<()> {
    let document: Document = serde_json::from_reader(input::json_text(bytes))?;
    let files = document
        .tests
        .iter()
        .flat_map(|test| &test.paths)
        .flat_map(|folder| &folder.files);
    let entries: u64 = files.map(|file| file.covered_lines.size()).sum();
    ensure!(
        entries <= MAX_ENTRIES,
        "its tests cover more than the limit of {MAX_ENTRIES} lines in all"
    );
    for execution in document.tests {
        let coverage = coverage(&execution.paths, collector)
            .with_context(|| execution.uniform_path.clone())?;
        let outcome = match execution.result.as_deref() {
            Some("PASSED") => Some(Outcome::Passed),
            Some("FAILURE" | "ERROR") => Some(Outcome::Failed),
            Some("IGNORED" | "SKIPPED") => Some(Outcome::Skipped),
            _ => None,
        };
        let (class, name) = class_and_name(&execution.uniform_path);
        let test = Test {
            class,
            name,
            outcome: outcome.unwrap_or_default(),
            seconds: execution.duration.filter(|seconds| *seconds >= 0.0),
            trace: execution
                .message
                .filter(|_| outcome == Some(Outcome::Failed)),
            coverage,
            ..Test::default()
        };
        let identity = match outcome {
            Some(_) => Identity::Complete,
            None => Identity::Names(vec![execution.uniform_path]),
        };
        collector.add_test(test, identity)?;
    }
    Ok(())
}

fn coverage(folders: &[Folder], collector: &mut Collector) -> Result<Coverage> {
    let mut hits = Hits::new();
    for folder in folders {
        for file in &folder.files {
            let path = format!(
                "./{}/{}",
                folder.path.as_deref().unwrap_or_default(),
                file.file_name
            );
            let mut listing = Listing::new(&path, None);
            // Only lines that ran are listed, so shards that list other lines are not of other code.
            listing.file.digest = Some("unknown".to_owned());
            file.covered_lines
                .iter()
                .flatten()
                .try_for_each(|number| listing.add(number, 1))?;
            collector.list(listing, &mut hits)?;
        }
    }
    Ok(Coverage::from_lines(hits.iter().map(|hit| hit.0).collect()))
}

/// Teamscale lists the tests' own classes too, and a failing test's body would top every ranking.
pub fn acquit_test_code(spectrum: &mut Spectrum) {
    if spectrum
        .tests
        .iter()
        .all(|test| test.outcome != Outcome::Failed)
    {
        return;
    }
    let outer_class = |test: &Test| {
        test.class
            .split('$')
            .next()
            .unwrap_or_default()
            .replace('.', "/")
    };
    let test_files: FxHashSet<_> = spectrum.tests.iter().map(outer_class).collect();
    spectrum.retain_files(|file| {
        !file
            .path
            .rsplit_once('.')
            .is_some_and(|(stem, _)| test_files.contains(stem))
    });
}

/// Splits `shop/CartTest/total(a/b)`.
fn class_and_name(path: &str) -> (String, String) {
    let before_parameters = &path[..path.find(['(', '[']).unwrap_or(path.len())];
    match before_parameters.rfind('/') {
        Some(at) => (path[..at].replace('/', "."), path[at + 1..].to_owned()),
        None => (String::new(), path.to_owned()),
    }
}
