//! The study of what CC tests do to rankers: the DEFACC paper's Tables VI and VII, and its Figure 4.

use anyhow::{Result, ensure};

use super::report::StudyReport;
use super::wilcoxon::{self, Wilcoxon};
use super::{StudyOptions, given_or, plot, tricoco};
use crate::data::{CcTreatment, RankerName};
use crate::lab::cache::lazily;
use crate::lab::harness::{Harness, Subject};
use crate::lab::metrics::{RankSummary, Ranks, mean};
use crate::lab::table::{MarkdownTable, decimals};
use crate::locate::detect::Detection;
use crate::locate::rank::formula::Formula;
use crate::locate::rank::{Labels, Ranker};
use crate::papers::augment::Augmenter;
use crate::papers::{self, PaperOptions};
use crate::text::value_name;

const RANKERS: [RankerName; 6] = [
    RankerName::Dstar,
    RankerName::Ochiai,
    RankerName::Barinel,
    RankerName::Mlp,
    RankerName::Cnn,
    RankerName::Rnn,
];

/// What is done with flagged tests, and the index of the augmenter under which TriCoCo flags them. Without an
/// index, the true CC tests are the flagged ones.
type Treatment = (CcTreatment, Option<usize>);

/// The bug's ranks for each ranker and treatment.
fn ranks(
    subject: &Subject,
    rankers: &[RankerName],
    augmenters: &[Augmenter],
    treatments: &[Treatment],
) -> Result<Vec<Vec<Ranks>>> {
    let Harness { cache, seed, .. } = subject.harness;
    let flagged = tricoco::flagged(subject, augmenters, 1.0)?;
    let options = PaperOptions::with_seed(*seed);
    let mut loaded = None;
    let mut rank = |name: RankerName, (treatment, flags): Treatment| {
        let flags = flags.map(|at| Vec::from_iter(flagged[at].iter().map(|test| test.0)));
        // Equal labels are ranked once, whichever augmenter they come from.
        let (treatment, flags) = match flags {
            Some(flags) if flags.is_empty() => (CcTreatment::Keep, None),
            flags => (treatment, flags),
        };
        let key = format!("{} {name:?} {treatment:?} {flags:?} {seed}", subject.key);
        cache.remember("ranks", &key, || {
            let (case, answer) = lazily(&mut loaded, || subject.case())?;
            let mut is_flagged = answer.cc.clone();
            if let Some(flags) = &flags {
                is_flagged.fill(false);
                flags.iter().for_each(|&test| is_flagged[test] = true);
            }
            let detection = Detection::new(is_flagged.into_iter().map(f64::from).collect(), 0.5);
            let labels = Labels::new(&case.matrix, &detection, treatment);
            let scores = match Formula::named(name) {
                Some(formula) => formula.score(case, &labels)?,
                None => papers::ranker(name, &options)?.score(case, &labels)?,
            };
            Ok(Ranks::new(&scores, &answer.faulty))
        })
    };
    let of_ranker = |&name: &RankerName| treatments.iter().map(|&t| rank(name, t)).collect();
    rankers.iter().map(of_ranker).collect()
}

pub fn run(harness: &Harness, options: &StudyOptions) -> Result<StudyReport> {
    let rankers = given_or(&options.rankers, &RANKERS);
    ensure!(
        !rankers.contains(&RankerName::Fused),
        "--rankers takes formulas and per-run networks, which `fused` is not"
    );
    let augmenters = options.augmenters();
    let mut treatments: Vec<Treatment> = vec![(CcTreatment::Keep, None)];
    for treatment in [CcTreatment::Relabel, CcTreatment::Trim] {
        let sources = (0..augmenters.len()).map(Some).chain([None]);
        treatments.extend(sources.map(|flags| (treatment, flags)));
    }
    let name = |&(treatment, flags): &Treatment| match (treatment, flags) {
        (CcTreatment::Keep, _) => value_name(&treatment),
        (_, Some(augmenter)) => format!(
            "{}, {}",
            value_name(&treatment),
            value_name(&augmenters[augmenter])
        ),
        (_, None) => format!("{}, true CC", value_name(&treatment)),
    };
    let bugs = harness.survey(None, |subject| {
        ranks(subject, rankers, augmenters, &treatments)
    })?;

    let new_table = |names: &[&str]| MarkdownTable::new([names, &wilcoxon::HEADER].concat());
    let mut effect = new_table(&["Ranker, treatment"]);
    let (mut tables, mut boxes) = (Vec::new(), vec![Vec::new(); treatments.len()]);
    for (ranker, ranker_name) in rankers.iter().map(value_name).enumerate() {
        let column = |treatment: usize| bugs.iter().map(move |bug| bug.found[ranker][treatment]);
        let test = |new: usize, old: usize| {
            let pairs = column(new).zip(column(old));
            Wilcoxon::new(pairs.map(|(new, old)| new.average - old.average).collect())
        };
        let mut table = new_table(&[
            "Treatment, flags",
            "Top-1",
            "Top-3",
            "Top-5",
            "MFR",
            "MAR",
            "MAR/LoC %",
        ]);
        for (index, treatment) in treatments.iter().enumerate() {
            let summary = RankSummary::new(column(index));
            let per_line = column(index)
                .zip(&bugs)
                .map(|(ranks, bug)| 100.0 * ranks.average / bug.facts.lines.max(1) as f64);
            let top = |k: f64| column(index).filter(|ranks| ranks.first <= k).count();
            let mut cells = [1.0, 3.0, 5.0].map(|k| top(k).to_string()).to_vec();
            cells.extend(decimals([summary.mfr, summary.mar]));
            cells.push(format!("{:.2}", mean(per_line.clone())));
            cells.extend(test(index, 0).cells());
            table.add(&name(treatment), cells);
            boxes[index].push(per_line.collect());

            let is = |other: &Treatment, augmenter| {
                other.0 == treatment.0 && other.1.map(|at| augmenters[at]) == Some(augmenter)
            };
            if is(treatment, Augmenter::Defacc)
                && let Some(plain) = treatments
                    .iter()
                    .position(|other| is(other, Augmenter::None))
            {
                effect.add(
                    &format!("{ranker_name}, {}", value_name(&treatment.0)),
                    test(index, plain).cells(),
                );
            }
        }
        tables.push(table.titled(format!(
            "{ranker_name}: of {} bugs, with average ranks tested against `keep`",
            bugs.len()
        )));
    }
    tables.push(effect.titled("Average ranks with DEFACC against those without an augmenter"));
    let series: Vec<_> = treatments.iter().map(name).zip(boxes).collect();
    let rankers: Vec<String> = rankers.iter().map(value_name).collect();
    Ok(StudyReport::new(
        tables,
        plot::boxes(["Ranker", "MAR per line of code, %"], &rankers, &series)?,
    ))
}
