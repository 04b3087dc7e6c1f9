//! The papers' experiments, and training their detectors.

mod blends;
mod counts;
mod detection;
mod examples;
mod plot;
mod protocol;
mod ranking;
mod report;
mod store;
mod subject;
mod wilcoxon;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use self::examples::Examples;
use self::protocol::Protocol;
use self::store::Store;
use self::subject::{Corpus, Scope};
use super::augment::Augmenter;
use super::detectors::Recipe;
use super::features::{Encoder, Encoding, semantic};
use crate::detect::DetectorName;
use crate::files;
use crate::nn::ModelFile;
use crate::rank::RankerName;
use crate::study::corpus::Entry;
use crate::text::value_name;

const TRAINING: &str = "Detectors of the papers";
const STUDIES: &str = "Studies of the papers";

// What `train` takes for the papers' detectors.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct TrainOptions {
    /// How to make up for how few tests are CC
    #[arg(long, value_enum, default_value_t, help_heading = TRAINING)]
    augment: Augmenter,

    /// What a feature is to the augmenter and the classifier
    #[arg(long, value_enum, default_value_t, help_heading = TRAINING)]
    features: Encoding,

    /// CORE's semantic encoder: words, unixcoder, OWNER/NAME on Hugging Face, or a folder [default: words]
    #[arg(long, value_name = "NAME", help_heading = TRAINING)]
    encoder: Option<String>,

    /// Keep each bug's features here, for the next training
    #[arg(long, value_name = "DIR", help_heading = TRAINING)]
    cache: Option<PathBuf>,
}

impl TrainOptions {
    pub fn is_set(&self) -> bool {
        *self != Self::default()
    }
}

pub fn train(
    entries: &[Entry],
    detector: DetectorName,
    seed: u64,
    options: &TrainOptions,
) -> Result<ModelFile> {
    ensure!(
        options.encoder.is_none() || detector == DetectorName::Core,
        "only `--detector core` has an --encoder"
    );
    let encoder = open_encoder(options.encoder.as_deref(), entries)?;
    let corpus = Corpus {
        entries,
        scope: Scope::Suites,
        sample: None,
        seed,
        store: Store::new(options.cache.clone()),
    };
    let bugs = match detector {
        DetectorName::Tricoco => Vec::new(),
        _ => corpus.survey(&|_, _| true, &|subject| {
            Ok(Examples::of(subject, detector, &encoder)?.for_training(seed))
        })?,
    };
    let pool = Examples::pool(bugs.iter().map(|bug| &bug.found), seed);
    let recipe = Recipe {
        augmenter: options.augment,
        encoding: options.features,
        encoder: encoder.id,
        seed,
    };
    recipe.train(detector, &pool.rows, &pool.is_cc)
}

fn open_encoder(name: Option<&str>, entries: &[Entry]) -> Result<Encoder> {
    if let Some(name) = name.filter(|name| *name != semantic::BUILT_IN) {
        for entry in entries {
            ensure!(
                entry.folder.join("source").is_dir(),
                "the encoder {name} reads source code, and {} has no source folder, as `faultline export --fixed-by` writes it",
                entry.folder.display()
            );
        }
    }
    Encoder::open(name)
}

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
        match self.study {
            _ if !self.augmenters.is_empty() => &self.augmenters,
            Some(StudyName::Detectors) => Augmenter::value_variants(),
            _ => &[Augmenter::None, Augmenter::Defacc],
        }
    }
}

/// Runs the chosen study, if one is, and returns its tables as Markdown or JSON.
pub fn study(
    entries: &[Entry],
    seed: u64,
    folds: usize,
    json: bool,
    options: &StudyOptions,
) -> Result<Option<String>> {
    let Some(study) = options.study else {
        return Ok(None);
    };
    let corpus = Corpus {
        entries,
        scope: options.scope,
        sample: options.sample,
        seed,
        store: Store::new(Some(options.results.join("cache"))),
    };
    let mut settings = vec![value_name(&study), value_name(&options.scope)];
    if matches!(study, StudyName::Detectors | StudyName::SmallSets) {
        settings.extend([value_name(&options.protocol), value_name(&options.features)]);
    }
    let mut report = match study {
        StudyName::Detectors => detection::by_augmenters(&corpus, folds, options)?,
        StudyName::SmallSets => detection::by_training_size(&corpus, folds, options)?,
        StudyName::Rankers => ranking::run(&corpus, options)?,
        StudyName::Counts => counts::run(&corpus)?,
        StudyName::Blends => blends::run(&corpus, folds)?,
    };
    let sample = options
        .sample
        .map(|count| format!(", at most {count} bugs a project"));
    report.title = format!(
        "Study {}, seed {seed}{}",
        settings.join(", "),
        sample.unwrap_or_default()
    );
    let (markdown, stem) = (report.markdown(), settings.join("_"));
    files::replace_with(
        &options.results.join(format!("{stem}.md")),
        format!("{markdown}\n![Plot]({stem}.svg)\n"),
    )?;
    files::replace_with(&options.results.join(format!("{stem}.svg")), &report.plot)?;
    Ok(Some(if json {
        serde_json::to_string(&report)? + "\n"
    } else {
        markdown
    }))
}
