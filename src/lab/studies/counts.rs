//! The execution-count paper's study, under its rules: no bug of omission, the fault run by a failing and a passing test,
//! and the worst rank of the worst faulty line.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::plot;
use super::report::StudyReport;
use super::wilcoxon::{self, Wilcoxon};
use crate::data::RankerName;
use crate::lab::harness::{Harness, Subject};
use crate::lab::metrics::{mean, percent};
use crate::lab::table::{MarkdownTable, decimals};
use crate::locate::rank::Labels;
use crate::papers::grid::Cells;
use crate::papers::networks::Fitted;
use crate::papers::networks::blocks::VirtualTests;
use crate::text::value_name;

const CELLS: [Cells; 2] = [Cells::Coverage, Cells::Counts];
const VIRTUAL_TESTS: [VirtualTests; 3] = [
    VirtualTests::Statements,
    VirtualTests::CoverageBlocks,
    VirtualTests::CountBlocks,
];

/// Indexes into [`CELLS`] and [`VIRTUAL_TESTS`].
type Variant = (usize, usize);

const QUESTIONS: [(&str, Variant, Variant); 3] = [
    ("Coverage blocks against statements", (0, 1), (0, 0)),
    ("RQ1: count blocks against coverage blocks", (0, 2), (0, 1)),
    ("RQ2: trained on counts against on coverage", (1, 2), (0, 2)),
];

/// What it takes to find one bug.
#[derive(Serialize, Deserialize)]
struct Effort {
    /// How many virtual tests there are of each kind.
    blocks: [usize; 3],
    /// Per variant, the percentage of the failing tests' lines to read before every faulty one has been seen.
    examined: [[f64; 3]; 2],
}

fn measure(subject: &Subject) -> Result<Effort> {
    let Harness { cache, seed, .. } = subject.harness;
    cache.remember("counts", &format!("{} {seed}", subject.key), || {
        let (case, answer) = subject.case()?;
        let blocks = VIRTUAL_TESTS.map(|kind| kind.blocks(&case.matrix));
        let mut examined = [[0.0; 3]; 2];
        for (examined, cells) in examined.iter_mut().zip(CELLS) {
            let fitted = Fitted::new(
                RankerName::CountDnn,
                &case.matrix,
                cells,
                &Labels::default(),
                *seed,
            )?;
            for (examined, blocks) in examined.iter_mut().zip(&blocks) {
                let scores = fitted.of_blocks(blocks)?;
                let faults = scores.iter().zip(&answer.faulty).filter(|line| *line.1);
                let worst = faults.map(|line| *line.0).fold(f64::MAX, f64::min);
                *examined = percent(
                    scores.iter().filter(|&&score| score >= worst).count(),
                    scores.len(),
                );
            }
        }
        Ok(Effort {
            blocks: blocks.map(|blocks| blocks.len()),
            examined,
        })
    })
}

pub fn run(harness: &Harness) -> Result<StudyReport> {
    let bugs = harness.survey(
        Some(|entry, facts| !entry.truth.omission && facts.reached && facts.cc > 0),
        measure,
    )?;
    let header = [
        "Project",
        "Bugs",
        "Statements",
        "Coverage blocks",
        "Count blocks",
    ];
    let mut blocks = MarkdownTable::new(header);
    for bugs in bugs.chunk_by(|a, b| a.entry.project() == b.entry.project()) {
        let means = (0..3).map(|kind| mean(bugs.iter().map(|bug| bug.found.blocks[kind] as f64)));
        let cells = [bugs.len().to_string()].into_iter().chain(decimals(means));
        blocks.add(bugs[0].entry.project(), cells);
    }
    let mut by_corpus: BTreeMap<_, Vec<&Effort>> = BTreeMap::new();
    for bug in &bugs {
        let folder = bug
            .entry
            .folder
            .parent()
            .and_then(|folder| folder.file_name());
        by_corpus
            .entry(folder.map_or("corpus".into(), |name| name.to_string_lossy()))
            .or_default()
            .push(&bug.found);
    }

    let steps: Vec<f64> = (1..=20).map(|step| f64::from(5 * step)).collect();
    let shown = [0, 1, 3, 5, 9, 14];
    let header = [
        "Corpus: trained on, virtual tests".to_owned(),
        "Mean % read".to_owned(),
    ];
    let header = header
        .into_iter()
        .chain(shown.map(|step| format!("Top {}%", steps[step])));
    let mut found = MarkdownTable::new(header);
    let mut tests = MarkdownTable::new(["Corpus: question"].into_iter().chain(wilcoxon::HEADER));
    let mut series = Vec::new();
    for (name, bugs) in &by_corpus {
        let examined =
            |(cells, kind): Variant| bugs.iter().map(move |bug| bug.examined[cells][kind]);
        for variant in [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)] {
            let label = format!(
                "{name}: {}, {}",
                value_name(&CELLS[variant.0]),
                value_name(&VIRTUAL_TESTS[variant.1])
            );
            let within = |&step: &f64| {
                percent(
                    examined(variant).filter(|&read| read <= step).count(),
                    bugs.len(),
                )
            };
            let curve: Vec<f64> = steps.iter().map(within).collect();
            let figures = [mean(examined(variant))]
                .into_iter()
                .chain(shown.map(|step| curve[step]));
            found.add(&label, decimals(figures));
            if QUESTIONS
                .iter()
                .any(|question| [question.1, question.2].contains(&variant))
            {
                series.push((label, curve));
            }
        }
        for (question, new, old) in QUESTIONS {
            let differences = examined(new).zip(examined(old)).map(|(new, old)| new - old);
            tests.add(
                &format!("{name}: {question}"),
                Wilcoxon::new(differences.collect()).cells(),
            );
        }
    }
    let steps: Vec<String> = steps.iter().map(f64::to_string).collect();
    let plot = plot::curves(
        ["Top N% of the failing tests' lines", "Bugs found, %"],
        &steps,
        &series,
    )?;
    let tables = vec![
        blocks.titled("Virtual tests, as means over the bugs"),
        found.titled("Percentage of bugs found within a share of the failing tests' lines"),
        tests.titled("Wilcoxon signed-rank tests on the share read"),
    ];
    Ok(StudyReport::new(tables, plot))
}
