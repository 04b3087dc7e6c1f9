//! An evaluation as Markdown.

use std::fmt::{self, Display, Formatter};

use super::figures::{NamedSummary, ScenarioFigures};
use super::scenarios::Scenario;
use super::{Evaluation, Validation};
use crate::lab::metrics::{Band, RankSummary};
use crate::lab::table::{Align, MarkdownTable, decimals};
use crate::text::{count, inert, thousands};

const RANK_HEADS: [&str; 6] = ["Top-1", "Top-3", "Top-5", "Top-10", "MFR", "MAR"];

impl Display for Evaluation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let protocol = match &self.protocol {
            Validation::AcrossProjects { folds } => {
                let folds: Vec<String> = folds.iter().map(|fold| fold.join(", ")).collect();
                format!("across projects, in the folds {}", folds.join(" | "))
            }
            Validation::AcrossBugs { folds } => {
                format!("across the bugs of one project, in {folds} folds")
            }
            Validation::GivenModel => "with the given model".to_owned(),
        };
        writeln!(out, "{}, {}.", count(self.bugs, "bug"), inert(&protocol))?;
        if !self.seen_projects.is_empty() {
            let seen = inert(&self.seen_projects.join(", "));
            writeln!(
                out,
                "The model was trained on {seen}, so these figures may flatter it."
            )?;
        }
        for (&scenario, figures) in &self.figures.diffs {
            let bugs = count(figures.ranks.len(), "bug");
            writeln!(out, "\n## {} ({bugs})", title(scenario))?;
            write_scenario(out, figures)?;
        }
        writeln!(out, "\n## By kind of evidence, with no diff")?;
        write_ranks(out, "Evidence", &self.figures.ablation)
    }
}

fn title(scenario: Scenario) -> &'static str {
    match scenario {
        Scenario::None => "No diff",
        Scenario::Regression => "regression.diff",
        Scenario::Unrelated => "unrelated.diff",
        Scenario::Large => "regression.diff, enlarged",
        Scenario::Misleading => "unrelated.diff, where it touches only innocent lines that ran",
    }
}

fn write_scenario(out: &mut Formatter, figures: &ScenarioFigures) -> fmt::Result {
    write_ranks(out, "Lines", &figures.lines)?;
    write_ranks(out, "Methods", &figures.methods)?;

    let cc = &figures.cc;
    let mut table = MarkdownTable::new([
        "Project",
        "Bugs",
        "Top-1",
        "Top-5",
        "MFR",
        "CC precision",
        "CC recall",
        "CC F1",
    ]);
    let mut add = |name: &str, ranks: &RankSummary, [precision, recall, f1]: [f64; 3]| {
        let numbers = decimals([ranks.top1, ranks.top5, ranks.mfr, precision, recall, f1]);
        table.add(name, [ranks.bugs.to_string()].into_iter().chain(numbers));
    };
    for ((name, ranks), flags) in figures.projects.iter().zip(cc.projects.values()) {
        add(name, ranks, [flags.precision(), flags.recall(), flags.f1()]);
    }
    let pooled = [cc.precision, cc.recall, cc.f1_pooled];
    add("pooled", &figures.lines[0].ranks, pooled);
    write!(out, "\n{}", table.render(Align::Right))?;
    writeln!(
        out,
        "\nCC F1: {:.1} as the mean of projects, {:.1} as the mean of bugs with a CC test.",
        cc.f1, cc.f1_per_bug
    )?;

    let mut table = MarkdownTable::new([
        "Shown",
        "First lines",
        "Mean",
        "Faulty",
        "Passing tests",
        "Mean",
        "CC",
    ]);
    let cells = |band: &Band| {
        let shares = decimals([band.shown, band.right]);
        let is_empty = band.count == 0;
        let shares = shares.map(move |share| if is_empty { "-".into() } else { share });
        [thousands(band.count)].into_iter().chain(shares)
    };
    for (lines, tests) in (figures.first_line_calibration.iter()).zip(&figures.cc_calibration) {
        let name = format!("{}-{}%", lines.from, lines.to);
        table.add(&name, cells(lines).chain(cells(tests)));
    }
    write!(out, "\n{}", table.render(Align::Right))
}

fn write_ranks(out: &mut Formatter, head: &str, rows: &[NamedSummary]) -> fmt::Result {
    let mut table = MarkdownTable::new([head].into_iter().chain(RANK_HEADS));
    for NamedSummary { name, ranks: r } in rows {
        table.add(
            name,
            decimals([r.top1, r.top3, r.top5, r.top10, r.mfr, r.mar]),
        );
    }
    write!(out, "\n{}", table.render(Align::Right))
}
