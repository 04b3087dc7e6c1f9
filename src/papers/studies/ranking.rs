//! The study of what CC tests do to rankers: the DEFACC paper's Tables VI and VII, and its Figure 4.

use anyhow::{Result, ensure};

use super::report::{Report, Table};
use super::subject::{Corpus, Subject};
use super::wilcoxon::{self, Wilcoxon};
use super::{StudyOptions, plot};
use crate::detect::Detection;
use crate::papers::augment::Augmenter;
use crate::papers::{self, PaperOptions};
use crate::rank::formula::Formula;
use crate::rank::{CcTreatment, Labels, Ranker, RankerName};
use crate::study::metrics::{RankSummary, Ranks, mean};
use crate::text::value_name;

const RANKERS: [RankerName; 6] = [
    RankerName::Dstar,
    RankerName::Ochiai,
    RankerName::Barinel,
    RankerName::Mlp,
    RankerName::Cnn,
    RankerName::Rnn,
];

/// What is done, with the tests that TriCoCo flags under the augmenter at this index, or else with the true CC tests.
type Treatment = (CcTreatment, Option<usize>);

/// Per ranker and treatment.
fn ranks(
    subject: &Subject,
    rankers: &[RankerName],
    augmenters: &[Augmenter],
    treatments: &[Treatment],
) -> Result<Vec<Vec<Ranks>>> {
    let Corpus { store, seed, .. } = subject.corpus;
    let flagged = subject.tricoco(augmenters, 1.0)?;
    let options = PaperOptions {
        seed: Some(*seed),
        ..PaperOptions::default()
    };
    let mut loaded = None;
    let mut rank = |name: RankerName, (treatment, flags): Treatment| {
        let flags = flags.map(|augmenter| {
            flagged[augmenter]
                .iter()
                .map(|test| test.0)
                .collect::<Vec<_>>()
        });
        // Equal labels are ranked once, whichever augmenter they come from.
        let (treatment, flags) = match flags {
            Some(flags) if flags.is_empty() => (CcTreatment::Keep, None),
            flags => (treatment, flags),
        };
        store.remember(
            "ranks",
            &format!("{} {name:?} {treatment:?} {flags:?} {seed}", subject.key),
            || {
                let (case, answer) = match &mut loaded {
                    Some(loaded) => loaded,
                    None => loaded.insert(subject.case()?),
                };
                let mut is_flagged = answer.cc.clone();
                if let Some(flags) = &flags {
                    is_flagged.fill(false);
                    flags.iter().for_each(|&test| is_flagged[test] = true);
                }
                let detection = Detection {
                    probabilities: is_flagged.into_iter().map(f64::from).collect(),
                    threshold: 0.5,
                };
                let labels = Labels::new(&case.matrix, &detection, treatment);
                let scores = match Formula::named(name) {
                    Some(formula) => formula.score(case, &labels)?,
                    None => papers::ranker(name, &options)?.score(case, &labels)?,
                };
                Ok(Ranks::new(&scores, &answer.faulty))
            },
        )
    };
    let of_ranker = |&name: &RankerName| {
        treatments
            .iter()
            .map(|&treatment| rank(name, treatment))
            .collect()
    };
    rankers.iter().map(of_ranker).collect()
}

pub fn run(corpus: &Corpus, options: &StudyOptions) -> Result<Report> {
    let rankers = if options.rankers.is_empty() {
        &RANKERS[..]
    } else {
        &options.rankers
    };
    ensure!(
        !rankers.contains(&RankerName::Fused),
        "--rankers takes formulas and per-run networks, which `fused` is not"
    );
    let augmenters = options.augmenters();
    let mut treatments: Vec<Treatment> = vec![(CcTreatment::Keep, None)];
    for treatment in [CcTreatment::Relabel, CcTreatment::Trim] {
        treatments.extend(
            (0..augmenters.len())
                .map(Some)
                .chain([None])
                .map(|flags| (treatment, flags)),
        );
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
    let bugs = corpus.survey(&|_, _| true, &|subject| {
        ranks(subject, rankers, augmenters, &treatments)
    })?;

    let header = |names: &[&'static str]| {
        [names, &wilcoxon::HEADER]
            .concat()
            .into_iter()
            .map(String::from)
    };
    let mut effect = Table::new(
        "Average ranks with DEFACC against those without an augmenter",
        header(&["Ranker, treatment"]),
    );
    let (mut tables, mut boxes) = (Vec::new(), vec![Vec::new(); treatments.len()]);
    for (ranker, ranker_name) in rankers.iter().map(value_name).enumerate() {
        let column = |treatment: usize| bugs.iter().map(move |bug| bug.found[ranker][treatment]);
        let test = |new: usize, old: usize| {
            Wilcoxon::new(
                column(new)
                    .zip(column(old))
                    .map(|(new, old)| new.average - old.average)
                    .collect(),
            )
        };
        let mut table = Table::new(
            &format!(
                "{ranker_name}: of {} bugs, with average ranks tested against `keep`",
                bugs.len()
            ),
            header(&[
                "Treatment, flags",
                "Top-1",
                "Top-3",
                "Top-5",
                "MFR",
                "MAR",
                "MAR/LoC %",
            ]),
        );
        for (index, treatment) in treatments.iter().enumerate() {
            let summary = RankSummary::new(column(index));
            let per_line = column(index)
                .zip(&bugs)
                .map(|(ranks, bug)| 100.0 * ranks.average / bug.facts.lines.max(1) as f64);
            let mut cells = [1.0, 3.0, 5.0]
                .map(|k| {
                    column(index)
                        .filter(|ranks| ranks.first <= k)
                        .count()
                        .to_string()
                })
                .to_vec();
            cells.extend([
                format!("{:.1}", summary.mfr),
                format!("{:.1}", summary.mar),
                format!("{:.2}", mean(per_line.clone())),
            ]);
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
                    test(index, plain).cells().to_vec(),
                );
            }
        }
        tables.push(table);
    }
    tables.push(effect);
    let series: Vec<_> = treatments.iter().map(name).zip(boxes).collect();
    let rankers: Vec<String> = rankers.iter().map(value_name).collect();
    Ok(Report::new(
        tables,
        plot::boxes(["Ranker", "MAR per line of code, %"], &rankers, &series)?,
    ))
}
