//! Attaches to Maven and Gradle, and reads what the agent recorded. `docs/recording.md` describes both.

mod archive;
mod attempts;
mod classes;
mod credit;
mod gaps;
mod journal;
mod jvm;
mod masking;
mod run;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;

pub use archive::{add_verification, is_in, remove_earlier};
pub use run::{Execution, Harvest, Run};

use self::archive::Part;
use self::jvm::Jvm;
use crate::data::{Outcome, Shard, Spectrum};

/// Whether `import` should hand this file, which begins with `head`, to [`read`].
pub fn is_recording(_path: &Path, head: &[u8]) -> bool {
    head.starts_with(archive::MAGIC)
}

/// Reads the recordings of one or more runs: one shard for each run. A damaged file becomes a notice.
pub fn read(files: &[PathBuf]) -> Result<Vec<Shard>> {
    let shard = |file: &PathBuf| -> Result<Shard> {
        let name = file.display().to_string();
        let spectrum = archive::load(file).and_then(|bytes| spectrum_of(&bytes, &name));
        let spectrum = spectrum.with_context(|| format!("cannot read {name}"))?;
        Ok(Shard::new(name, spectrum))
    };
    let (mut shards, mut problems) = (Vec::new(), Vec::new());
    for result in files.par_iter().map(shard).collect::<Vec<_>>() {
        match result {
            Ok(shard) => shards.push(shard),
            Err(error) => problems.push(error),
        }
    }
    match shards.last_mut() {
        Some(last) => last.notices.extend(
            problems
                .iter()
                .map(|error| format!("Left out a run: {error:#}.")),
        ),
        None if !problems.is_empty() => return Err(problems.remove(0)),
        None => {}
    }
    Ok(shards)
}

fn spectrum_of(bytes: &[u8], name: &str) -> Result<Spectrum> {
    let parsed = archive::parse(bytes, name)?;
    let mut spectrum = assemble(&parsed.parts, Detail::Everything).0;
    spectrum.notices.extend(parsed.notices);
    let verification = parsed.verified.map(|verified| verified.of(&spectrum.tests));
    spectrum.verifications.extend(verification);
    Ok(spectrum)
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Everything,
    /// Outcomes alone if no test failed, since nothing will be ranked.
    WhatRankingNeeds,
}

/// One run's spectrum, from the file of each of its JVMs. What cannot be used becomes a notice.
///
/// If a test failed, it also says how each test was executed.
fn assemble(parts: &[Part], detail: Detail) -> (Spectrum, Vec<Execution>) {
    let (mut jvms, mut spectrum) = (Vec::new(), Spectrum::default());
    for parsed in parts.par_iter().map(Jvm::parse).collect::<Vec<_>>() {
        match parsed {
            Ok(jvm) => jvms.push(jvm),
            Err(error) => spectrum.notices.push(gaps::unreadable(&error)),
        }
    }
    spectrum.notices.dedup();
    jvms.sort_by(|a, b| (&a.module, &a.suite).cmp(&(&b.module, &b.suite)));
    let (mut tests, origins, disagreement) = attempts::tests(&jvms);
    spectrum.notices.extend(gaps::early_ends(&jvms));
    spectrum.notices.extend(disagreement);
    let is_red = tests.iter().any(|test| test.outcome == Outcome::Failed);
    if detail == Detail::Everything || is_red {
        let (program, layouts) = classes::program(&jvms);
        let bytes = parts.iter().map(|part| part.bytes.len()).sum();
        let lines = program.lines.len();
        let losses = credit::fill(&mut tests, &origins, &jvms, &layouts, lines, bytes);
        spectrum.program = program;
        spectrum.notices.extend(losses);
        spectrum.notices.extend(gaps::unrecorded_code(&jvms));
    }
    // Forks take their classes in no fixed order.
    let mut tests: Vec<_> = tests.into_iter().zip(origins).collect();
    tests.sort_by(|(a, _), (b, _)| (&a.module, &a.class).cmp(&(&b.module, &b.class)));
    let wanted = tests
        .iter()
        .filter(|_| is_red && detail == Detail::WhatRankingNeeds);
    let executions = wanted.map(|test| Execution::new(&jvms, test.1)).collect();
    spectrum.tests = tests.into_iter().map(|test| test.0).collect();
    (spectrum, executions)
}
