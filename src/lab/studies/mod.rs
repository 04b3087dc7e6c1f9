//! The papers' experiments.

mod blends;
mod counts;
mod detection;
mod plot;
mod protocol;
mod ranking;
mod report;
mod tricoco;
mod wilcoxon;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use self::protocol::Protocol;
use self::report::StudyReport;
use super::cache::Cache;
use super::corpus::Entry;
use super::harness::{Harness, Scope};
use crate::data::{DetectorName, RankerName};
use crate::files;
use crate::papers::augment::Augmenter;
use crate::papers::features::Encoding;
use crate::text::value_name;

const STUDIES: &str = "Studies of the papers";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum StudyName {
    /// CC detectors by augmenters
    Detectors,
    /// CC detectors on 30, 50, 70 and 100% of their training set
    SmallSets,
    /// Six rankers with TriCoCo's CC tests kept, relabelled and trimmed
    Rankers,
    /// Execution counts against coverage, in training and in virtual tests
    Counts,
    /// The default detector and the fused ranker, blended with the systems of the papers
    Blends,
}

// What `eval` takes for the papers' studies.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct StudyOptions {
    /// Run one of the papers' experiments
    #[arg(long, value_enum, help_heading = STUDIES)]
    study: Option<StudyName>,

    /// What a trained detector learns from
    #[arg(long, value_enum, default_value_t, requires = "study", help_heading = STUDIES)]
    protocol: Protocol,

    /// Which bugs and tests count
    #[arg(long, value_enum, default_value_t, requires = "study", help_heading = STUDIES)]
    scope: Scope,

    /// Take at most this many bugs of each project, drawn by --seed
    #[arg(long, value_name = "N", requires = "study", help_heading = STUDIES)]
    sample: Option<NonZeroUsize>,

    /// The detectors to compare [default: neuralccd,mlcci,core,tricoco]
    #[arg(long, value_enum, value_name = "NAMES", value_delimiter = ',', hide_possible_values = true, requires = "study", help_heading = STUDIES)]
    detectors: Vec<DetectorName>,

    /// The rankers to compare [default: dstar,ochiai,barinel,mlp,cnn,rnn]
    #[arg(long, value_enum, value_name = "NAMES", value_delimiter = ',', hide_possible_values = true, requires = "study", help_heading = STUDIES)]
    rankers: Vec<RankerName>,

    /// The augmenters to compare [default: all for `detectors`, else none,defacc]
    #[arg(long, value_enum, value_name = "NAMES", value_delimiter = ',', requires = "study", help_heading = STUDIES)]
    augmenters: Vec<Augmenter>,

    /// What a feature is to the augmenter and the classifier
    #[arg(long, value_enum, default_value_t, requires = "study", help_heading = STUDIES)]
    features: Encoding,

    /// CORE's semantic encoder, as for `train` [default: words]
    #[arg(long, value_name = "NAME", requires = "study", help_heading = STUDIES)]
    encoder: Option<String>,

    /// Where the tables and the plot go, and the finished parts from which a study resumes
    #[arg(long, value_name = "DIR", default_value = "faultline-studies", requires = "study", help_heading = STUDIES)]
    results: PathBuf,
}

impl StudyOptions {
    fn augmenters(&self) -> &[Augmenter] {
        let default = match self.study {
            Some(StudyName::Detectors) => Augmenter::value_variants(),
            _ => &[Augmenter::None, Augmenter::Defacc],
        };
        given_or(&self.augmenters, default)
    }
}

fn given_or<'a, T>(given: &'a [T], default: &'a [T]) -> &'a [T] {
    if given.is_empty() { default } else { given }
}

/// Runs the chosen study, if one is, and writes its tables and plot to `--results`.
pub fn run(
    entries: &[Entry],
    seed: u64,
    folds: usize,
    options: &StudyOptions,
) -> Result<Option<StudyReport>> {
    let Some(study) = options.study else {
        return Ok(None);
    };
    let harness = Harness {
        entries,
        scope: options.scope,
        sample: options.sample,
        seed,
        cache: Cache::new(Some(options.results.join("cache"))),
    };
    let mut variant = vec![value_name(&study), value_name(&options.scope)];
    if matches!(study, StudyName::Detectors | StudyName::SmallSets) {
        variant.extend([value_name(&options.protocol), value_name(&options.features)]);
    }
    let mut report = match study {
        StudyName::Detectors => detection::by_augmenters(&harness, folds, options)?,
        StudyName::SmallSets => detection::by_training_size(&harness, folds, options)?,
        StudyName::Rankers => ranking::run(&harness, options)?,
        StudyName::Counts => counts::run(&harness)?,
        StudyName::Blends => blends::run(&harness, folds)?,
    };
    let sample = options
        .sample
        .map(|count| format!(", at most {count} bugs a project"));
    report.title = format!(
        "Study {}, seed {seed}{}",
        variant.join(", "),
        sample.unwrap_or_default()
    );
    let stem = variant.join("_");
    files::replace_with(
        &options.results.join(format!("{stem}.md")),
        format!("{report}\n![Plot]({stem}.svg)\n"),
    )?;
    files::replace_with(&options.results.join(format!("{stem}.svg")), &report.svg)?;
    Ok(Some(report))
}
