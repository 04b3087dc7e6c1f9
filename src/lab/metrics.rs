//! How rankings and CC flags are scored. Percentages run from 0 to 100.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Where one ranking put one bug's faults, as expected positions when tied lines are read in random order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranks {
    /// The rank of the first faulty line, or one past the end if no failing test ran any.
    pub first: f64,
    /// The mean over the faulty lines.
    pub average: f64,
}

impl Ranks {
    /// `scores` and `faulty` have an item for each column.
    pub fn new(scores: &[f64], faulty: &[bool]) -> Self {
        let faults = scores.iter().zip(faulty).filter(|line| *line.1);
        let faults: Vec<f64> = faults.map(|line| *line.0).collect();
        let Some(best) = faults.iter().copied().reduce(f64::max) else {
            let past = scores.len() as f64 + 1.0;
            return Self {
                first: past,
                average: past,
            };
        };
        let equal = |among: &[f64], to: f64| among.iter().filter(|&&s| s == to).count() as f64;
        let position = |score: f64, sought: f64| {
            let above = scores.iter().filter(|&&other| other > score).count();
            above as f64 + (equal(scores, score) + 1.0) / (sought + 1.0)
        };
        Self {
            first: position(best, equal(&faults, best)),
            average: mean(faults.iter().map(|&score| position(score, 1.0))),
        }
    }
}

/// Ranks over many bugs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct RankSummary {
    pub bugs: usize,
    pub top1: f64,
    pub top3: f64,
    pub top5: f64,
    pub top10: f64,
    /// Mean first rank.
    pub mfr: f64,
    /// Mean average rank.
    pub mar: f64,
}

impl RankSummary {
    pub fn new(bugs: impl IntoIterator<Item = Ranks>) -> Self {
        let bugs: Vec<Ranks> = bugs.into_iter().collect();
        let top = |k: f64| percent(bugs.iter().filter(|bug| bug.first <= k).count(), bugs.len());
        Self {
            bugs: bugs.len(),
            top1: top(1.0),
            top3: top(3.0),
            top5: top(5.0),
            top10: top(10.0),
            mfr: mean(bugs.iter().map(|bug| bug.first)),
            mar: mean(bugs.iter().map(|bug| bug.average)),
        }
    }
}

/// CC flags against the truth, for one bug or summed over several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flags {
    /// The tests that are flagged and really CC.
    pub hits: usize,
    pub flagged: usize,
    pub cc: usize,
}

impl Flags {
    /// `flags` and `cc` have an item for each passing test.
    pub fn new(flags: impl IntoIterator<Item = bool>, cc: &[bool]) -> Self {
        let mut counts = Self::default();
        for (flag, &cc) in flags.into_iter().zip(cc) {
            counts.hits += usize::from(flag && cc);
            counts.flagged += usize::from(flag);
            counts.cc += usize::from(cc);
        }
        counts
    }

    pub fn precision(self) -> f64 {
        percent(self.hits, self.flagged)
    }

    pub fn recall(self) -> f64 {
        percent(self.hits, self.cc)
    }

    pub fn f1(self) -> f64 {
        percent(2 * self.hits, self.flagged + self.cc)
    }
}

impl AddAssign for Flags {
    fn add_assign(&mut self, other: Self) {
        self.hits += other.hits;
        self.flagged += other.flagged;
        self.cc += other.cc;
    }
}

/// CC flags over many bugs.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct FlagSummary {
    /// Pooled over all tests, as are `recall` and `f1_pooled`.
    pub precision: f64,
    pub recall: f64,
    pub f1_pooled: f64,
    /// The mean of the projects' pooled F1.
    pub f1: f64,
    /// The mean over the bugs that have a CC test.
    pub f1_per_bug: f64,
    pub projects: BTreeMap<String, Flags>,
}

impl FlagSummary {
    /// From each bug's project and flags.
    pub fn new<'a>(bugs: impl IntoIterator<Item = (&'a str, Flags)>) -> Self {
        let bugs: Vec<_> = bugs.into_iter().collect();
        let mut projects: BTreeMap<String, Flags> = BTreeMap::new();
        let mut pooled = Flags::default();
        for &(project, flags) in &bugs {
            *projects.entry(project.to_owned()).or_default() += flags;
            pooled += flags;
        }
        let with_cc = bugs.iter().filter(|bug| bug.1.cc > 0);
        Self {
            precision: pooled.precision(),
            recall: pooled.recall(),
            f1_pooled: pooled.f1(),
            f1: mean(projects.values().map(|flags| flags.f1())),
            f1_per_bug: mean(with_cc.map(|bug| bug.1.f1())),
            projects,
        }
    }
}

const BANDS: usize = 5;

/// A reliability diagram: shown probabilities against what was true.
/// Per band: their number, their sum, and how many came true.
#[derive(Clone, Debug, Default)]
pub struct Reliability([(usize, f64, usize); BANDS]);

/// The probabilities from `from` to `to` percent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Band {
    pub from: usize,
    pub to: usize,
    pub count: usize,
    /// The mean of the probabilities that were shown.
    pub shown: f64,
    /// The percentage that came true.
    pub right: f64,
}

impl Reliability {
    pub fn new(claims: impl Iterator<Item = (f64, bool)>) -> Self {
        let mut bands = Self::default().0;
        for (shown, came_true) in claims {
            let band = &mut bands[((shown * BANDS as f64) as usize).min(BANDS - 1)];
            *band = (band.0 + 1, band.1 + shown, band.2 + usize::from(came_true));
        }
        Self(bands)
    }

    pub fn bands<'a>(all: impl Iterator<Item = &'a Self> + Clone) -> Vec<Band> {
        let band = |index: usize| {
            let parts = all.clone().map(|one| one.0[index]);
            let (count, sum, right) =
                parts.fold((0, 0.0, 0), |a, b| (a.0 + b.0, a.1 + b.1, a.2 + b.2));
            Band {
                from: 100 * index / BANDS,
                to: 100 * (index + 1) / BANDS,
                count,
                shown: 100.0 * sum / count.max(1) as f64,
                right: percent(right, count),
            }
        };
        (0..BANDS).map(band).collect()
    }
}

/// Gives 0 if `whole` is 0.
pub fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// Gives 0 if there is no value.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let add = |(sum, count): (f64, usize), value| (sum + value, count + 1);
    let (sum, count) = values.into_iter().fold((0.0, 0), add);
    sum / count.max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_counts_as_its_expected_position() {
        let scores = [0.9, 0.5, 0.5, 0.5, 0.1];
        let ranks = Ranks::new(&scores, &[false, true, true, false, true]);
        assert_eq!(ranks.first, 1.0 + 4.0 / 3.0);
        assert_eq!(ranks.average, (3.0 + 3.0 + 5.0) / 3.0);
        assert_eq!(Ranks::new(&scores, &[false; 5]).first, 6.0);
    }

    #[test]
    fn f1_is_pooled_by_project_and_then_averaged() {
        let flags = |hits, flagged, cc| Flags { hits, flagged, cc };
        let bugs = [
            ("a", flags(1, 1, 1)),
            ("a", flags(0, 2, 0)),
            ("b", flags(3, 3, 3)),
        ];
        let summary = FlagSummary::new(bugs);
        assert_eq!((summary.f1, summary.f1_pooled), (75.0, 80.0));
        assert_eq!(summary.f1_per_bug, 100.0);
    }
}
