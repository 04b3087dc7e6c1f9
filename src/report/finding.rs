//! A finding: one cause of a red build, with every sentence that a renderer may say of it.

use serde::{Deserialize, Serialize};

use super::model::is_false;
use crate::secrets;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    pub kind: FindingKind,
    /// Whether experiments established the kind and, for a change, the places.
    pub proved: bool,
    pub certainty: Certainty,
    /// Indexes into `Report::tests`, as are `after` and `relying`.
    pub tests: Vec<usize>,
    /// The answer in one line. It follows the certainty's label.
    pub title: String,
    /// Sentences that follow the title. Backticks in pairs mark code.
    pub statements: Vec<String>,
    /// The line of its own source at which the first test failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_at: Option<Place>,
    /// What stands above the places.
    pub places_heading: String,
    /// Where to look, best first.
    pub places: Vec<Place>,
    /// What follows the places where some are left out, such as "and 3 more lines tied at rank 2".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_places: Option<String>,
    /// A shell command that runs its tests, after those of `after`, in `Report::build_root`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// For `order`, the tests that make these fail.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<usize>,
    /// Tests of the same change that pass only with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relying: Vec<usize>,
    /// The name of a file beside the report that undoes the places. `git apply` takes it at the repository's root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    #[serde(skip)]
    pub patch_bytes: Vec<u8>,
    /// From the end of the build until this was concluded. Set, like `trials`, if its tests were to be re-run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub experiments: Vec<ExperimentResult>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingKind {
    Change,
    Older,
    Order,
    Flaky,
    Environment,
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Proved,
    /// Experiments point to it, and were stopped before they ruled out chance.
    Unconfirmed,
    #[default]
    Guess,
}

/// Lines of the tested version. A deletion is at the line after it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// Relative to the repository if `in_repository`, else the package path.
    pub file: String,
    pub line: u32,
    /// The last line, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<u32>,
    /// The sum over its lines, where the ranker gives probabilities and the place is a guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    /// From a ranker without probabilities, its best line's score as it is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_label: Option<String>,
    /// The line to open: its likeliest, as numbered now.
    pub focus: u32,
    pub in_repository: bool,
    /// Such as `Cart.total`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// Phrases to join with semicolons: why it is suspect, or what the change did to the file as a whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    /// Its lines and a few around them, without their common indentation. Empty if the source is unknown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub code: Vec<CodeLine>,
    /// Whether it may be singled out: it is part of the cause, or a first guess that stands clear of the rest.
    #[serde(skip_serializing_if = "is_false")]
    pub is_prime: bool,
    /// Whether `code` shows an edit, as opposed to suspects.
    #[serde(skip_serializing_if = "is_false")]
    pub is_diff: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CodeLine {
    pub role: Role,
    /// As numbered now. A removed line has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    pub text: String,
    /// For a suspect, `61%` or its score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub figure: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Context,
    Suspect,
    Added,
    Removed,
}

/// All runs of a finding's first test under one condition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExperimentResult {
    /// Such as "With Cart.java:13 undone".
    pub condition: String,
    pub passed: usize,
    /// As in the build.
    pub failed: usize,
    /// Failed in another way, hung or did not run.
    pub other: usize,
}

/// Summed over shards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VerificationTotals {
    pub seconds: f64,
    pub trials: usize,
}

impl Certainty {
    /// The word that stands before a finding's title.
    pub fn label(self) -> &'static str {
        match self {
            Self::Proved => "Proved",
            Self::Unconfirmed => "Unconfirmed",
            Self::Guess => "Guess",
        }
    }
}

impl FindingKind {
    /// As `report.json` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Change => "change",
            Self::Older => "older",
            Self::Order => "order",
            Self::Flaky => "flaky",
            Self::Environment => "environment",
            Self::Unknown => "unknown",
        }
    }
}

impl Finding {
    /// The title after the certainty's label.
    pub fn claim(&self) -> String {
        format!("{}: {}", self.certainty.label(), self.title)
    }

    /// All that is claimed, a sentence or two to a line. At a place, also what speaks for that place.
    pub fn sentences(&self, at: Option<&Place>) -> Vec<String> {
        let place = at.filter(|place| place.figure().is_some() || !place.reasons.is_empty());
        let place = place.map(|place| {
            let figure = place
                .figure()
                .map(|it| format!(" ({it})"))
                .unwrap_or_default();
            let reasons = place.reasons.join("; ");
            let reasons = if reasons.is_empty() {
                "this line"
            } else {
                &reasons
            };
            format!("{}{figure}: {reasons}.", self.places_heading)
        });
        [self.claim()]
            .into_iter()
            .chain(self.statements.iter().cloned())
            .chain(place)
            .collect()
    }

    /// What stands before `rerun`.
    pub fn rerun_label(&self) -> &'static str {
        match self.kind {
            FindingKind::Order => "Show it",
            _ => "Re-run",
        }
    }

    pub(super) fn mask_secrets(&mut self) {
        for place in self.places.iter_mut().chain(&mut self.failed_at) {
            let code = place.code.iter_mut().map(|line| &mut line.text);
            code.chain(&mut place.reasons).for_each(secrets::mask_in);
        }
        (self
            .statements
            .iter_mut()
            .chain(&mut self.rerun)
            .chain([&mut self.title]))
        .for_each(secrets::mask_in);
    }
}

impl CodeLine {
    /// For a fixed-width font: the number, the mark and the text.
    pub fn numbered(&self) -> String {
        let number = self.line.map(|it| it.to_string()).unwrap_or_default();
        format!("{number:>5} {} {}", self.mark(), self.text)
            .trim_end()
            .to_owned()
    }

    /// The sign of a diff's line, or `>` for a suspect.
    pub fn mark(&self) -> char {
        match self.role {
            Role::Context => ' ',
            Role::Suspect => '>',
            Role::Added => '+',
            Role::Removed => '-',
        }
    }
}

impl Place {
    /// `path:line`.
    pub fn location(&self) -> String {
        format!("{}:{}", self.file, self.focus)
    }

    /// For a guess, `61%` or its best line's score.
    pub fn figure(&self) -> Option<String> {
        (self.probability.map(super::percent)).or_else(|| self.score_label.clone())
    }

    pub fn focus_code(&self) -> Option<&CodeLine> {
        self.code.iter().find(|line| line.line == Some(self.focus))
    }

    /// The lines of `code` that are the place itself.
    pub fn own_code(&self) -> impl Iterator<Item = &CodeLine> {
        self.code.iter().filter(|line| line.role != Role::Context)
    }
}
