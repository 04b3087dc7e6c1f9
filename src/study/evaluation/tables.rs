//! An evaluation as text: Markdown whose tables line up in a terminal.

use std::fmt::{self, Display, Formatter};

use super::figures::{Row, SettingFigures};
use super::trial::Setting;
use super::{Evaluation, Protocol};
use crate::study::metrics::{Band, RankSummary};
use crate::text::{count, inert, thousands};

const RANK_HEADS: [&str; 6] = ["Top-1", "Top-3", "Top-5", "Top-10", "MFR", "MAR"];

impl Display for Evaluation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let protocol = match &self.protocol {
            Protocol::AcrossProjects { folds } => {
                let folds: Vec<String> = folds.iter().map(|fold| fold.join(", ")).collect();
                format!("across projects, in the folds {}", folds.join(" | "))
            }
            Protocol::AcrossBugs { folds } => {
                format!("across the bugs of one project, in {folds} folds")
            }
            Protocol::GivenModel => "with the given model".to_owned(),
        };
        writeln!(out, "{}, {}.", count(self.bugs, "bug"), inert(&protocol))?;
        if !self.seen_projects.is_empty() {
            let seen = inert(&self.seen_projects.join(", "));
            writeln!(
                out,
                "The model was trained on {seen}, so these figures may flatter it."
            )?;
        }
        for (&setting, figures) in &self.figures.diffs {
            let bugs = count(figures.ranks.len(), "bug");
            writeln!(out, "\n## {} ({bugs})", title(setting))?;
            write_setting(out, figures)?;
        }
        writeln!(out, "\n## By kind of evidence, with no diff")?;
        write_ranks(out, "Evidence", &self.figures.ablation)
    }
}

fn title(setting: Setting) -> &'static str {
    match setting {
        Setting::None => "No diff",
        Setting::Regression => "regression.diff",
        Setting::Unrelated => "unrelated.diff",
        Setting::Large => "regression.diff, enlarged",
        Setting::Misleading => "unrelated.diff, where it touches only innocent lines that ran",
    }
}

fn write_setting(out: &mut Formatter, figures: &SettingFigures) -> fmt::Result {
    write_ranks(out, "Lines", &figures.lines)?;
    write_ranks(out, "Methods", &figures.methods)?;

    let cc = &figures.cc;
    let heads = [
        "Project",
        "Bugs",
        "Top-1",
        "Top-5",
        "MFR",
        "CC precision",
        "CC recall",
        "CC F1",
    ];
    let project = |name: &str, ranks: &RankSummary, [precision, recall, f1]: [f64; 3]| {
        let numbers = [ranks.top1, ranks.top5, ranks.mfr, precision, recall, f1];
        [
            vec![inert(name), ranks.bugs.to_string()],
            decimals(&numbers),
        ]
        .concat()
    };
    let projects = figures.projects.iter().zip(cc.projects.values());
    let mut rows: Vec<_> = projects
        .map(|((name, ranks), f)| project(name, ranks, [f.precision(), f.recall(), f.f1()]))
        .collect();
    let pooled = [cc.precision, cc.recall, cc.f1_pooled];
    rows.push(project("pooled", &figures.lines[0].ranks, pooled));
    write_table(out, &heads, rows)?;
    writeln!(
        out,
        "\nCC F1: {:.1} as the mean of projects, {:.1} as the mean of bugs with a CC test.",
        cc.f1, cc.f1_per_bug
    )?;

    let heads = [
        "Shown",
        "First lines",
        "Mean",
        "Faulty",
        "Passing tests",
        "Mean",
        "CC",
    ];
    let cells = |band: &Band| match band.count {
        0 => vec!["0".to_owned(), "-".to_owned(), "-".to_owned()],
        _ => [
            vec![thousands(band.count)],
            decimals(&[band.shown, band.right]),
        ]
        .concat(),
    };
    let band = |(lines, tests): (&Band, &Band)| {
        [
            vec![format!("{}-{}%", lines.from, lines.to)],
            cells(lines),
            cells(tests),
        ]
        .concat()
    };
    let bands = figures
        .first_line_calibration
        .iter()
        .zip(&figures.cc_calibration);
    write_table(out, &heads, bands.map(band).collect())
}

fn write_ranks(out: &mut Formatter, head: &str, rows: &[Row]) -> fmt::Result {
    let row = |Row { name, ranks: r }: &Row| {
        let numbers = decimals(&[r.top1, r.top3, r.top5, r.top10, r.mfr, r.mar]);
        [vec![name.clone()], numbers].concat()
    };
    write_table(
        out,
        &[&[head], &RANK_HEADS[..]].concat(),
        rows.iter().map(row).collect(),
    )
}

fn decimals(numbers: &[f64]) -> Vec<String> {
    numbers
        .iter()
        .map(|number| format!("{number:.1}"))
        .collect()
}

/// The first column is set to the left, and the others to the right.
fn write_table(out: &mut Formatter, heads: &[&str], mut rows: Vec<Vec<String>>) -> fmt::Result {
    rows.insert(0, heads.iter().map(|&head| head.to_owned()).collect());
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .fold(3, usize::max)
    };
    let widths: Vec<usize> = (0..heads.len()).map(width).collect();
    let mut rule: Vec<String> = widths.iter().map(|w| "-".repeat(w - 1) + ":").collect();
    rule[0] = "-".repeat(widths[0]);
    rows.insert(1, rule);
    writeln!(out)?;
    for row in rows {
        write!(out, "| {:<1$} |", row[0], widths[0])?;
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            write!(out, " {cell:>width$} |")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
