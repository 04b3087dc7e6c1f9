//! The options that `run` and `analyze` share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::data::{CcTreatment, DetectorName, RankerName};
use crate::papers::PaperOptions;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct ReportOptions {
    /// Where the reports go [default: target/faultline, or build/faultline for Gradle]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,

    /// How many lines a summary shows [default: 5]
    #[arg(long, value_name = "N")]
    pub top: Option<NonZeroUsize>,

    /// The settings [default: the nearest faultline.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// What orders the lines [default: fused]
    #[arg(long, value_enum, help_heading = "Analysis")]
    pub ranker: Option<RankerName>,

    /// What flags passing tests as coincidentally correct [default: default]
    #[arg(long, value_enum, help_heading = "Analysis")]
    pub detector: Option<DetectorName>,

    /// What a formula or per-run network does with flagged tests [default: relabel]
    #[arg(long, value_enum, help_heading = "Analysis")]
    pub cc: Option<CcTreatment>,

    /// What `faultline train` wrote, in place of the shipped weights
    #[arg(long, value_name = "PATH", help_heading = "Analysis")]
    pub model: Option<PathBuf>,

    /// Take the changes since this branch or commit [default: found from git]
    #[arg(
        long,
        value_name = "REV",
        group = "change",
        help_heading = "The change under test"
    )]
    pub base: Option<String>,

    /// Take this unified diff
    #[arg(
        long,
        value_name = "FILE",
        group = "change",
        help_heading = "The change under test"
    )]
    pub diff: Option<PathBuf>,

    /// Take no change into account
    #[arg(long, group = "change", help_heading = "The change under test")]
    pub no_diff: bool,

    #[command(flatten)]
    pub papers: PaperOptions,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A short summary
    #[default]
    Text,
    /// About 5 KB of Markdown, for a coding assistant
    Brief,
    /// report.json
    Json,
}
