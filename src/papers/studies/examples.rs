//! Tests in one detector's terms, with their true labels.

use anyhow::Result;

use super::subject::Subject;
use crate::detect::DetectorName;
use crate::nn::{ModelFile, Random, Rows};
use crate::papers::features::{Encoder, Features};

/// So that a few large suites do not drown the other bugs.
const MAX_PER_BUG: usize = 200;
const MAX_IN_ALL: usize = 12_000;

#[derive(Clone)]
pub struct Examples {
    pub rows: Rows,
    pub is_cc: Vec<bool>,
}

impl Examples {
    /// A bug's candidates.
    pub fn of(subject: &Subject, detector: DetectorName, encoder: &Encoder) -> Result<Self> {
        let store = &subject.corpus.store;
        let encoder_key = if detector == DetectorName::Core {
            &encoder.id.sha256
        } else {
            ""
        };
        let key = format!("{} {detector:?} {encoder_key}", subject.key);
        let restore = |bytes: Vec<u8>| {
            let file = ModelFile::from_bytes(&bytes).ok()?;
            let rows = Rows::new(
                Features::width(detector, encoder.width()),
                file.array("rows").ok()?.values.clone(),
            );
            Some(Self {
                rows,
                is_cc: file.settings().ok()?,
            })
        };
        if let Some(known) = store.read("features", &key).and_then(restore) {
            return Ok(known);
        }
        let (case, answer) = subject.case()?;
        let Features { candidates, rows } = Features::new(&case, detector, encoder)?;
        let is_cc: Vec<bool> = candidates.iter().map(|&test| answer.cc[test]).collect();
        let mut file = ModelFile::new("features", &is_cc)?;
        file.insert("rows", &[rows.len(), rows.width], rows.values.clone());
        store.write("features", &key, &file.to_bytes()?)?;
        Ok(Self { rows, is_cc })
    }

    pub fn len(&self) -> usize {
        self.is_cc.len()
    }

    pub fn select(&self, indexes: &[usize]) -> Self {
        Self {
            rows: self.rows.select(indexes),
            is_cc: indexes.iter().map(|&index| self.is_cc[index]).collect(),
        }
    }

    pub fn at_most(&self, count: usize, seed: u64) -> Self {
        self.select(&Random::new(seed).pick(self.len(), count))
    }

    /// What one bug adds to a training set of several.
    pub fn for_training(&self, seed: u64) -> Self {
        self.at_most(MAX_PER_BUG, seed)
    }

    /// One training set.
    pub fn pool<'a>(parts: impl IntoIterator<Item = &'a Self>, seed: u64) -> Self {
        let mut all = Self {
            rows: Rows::zeros(0, 1),
            is_cc: Vec::new(),
        };
        for part in parts {
            all.rows.width = part.rows.width;
            all.rows.values.extend(&part.rows.values);
            all.is_cc.extend(&part.is_cc);
        }
        all.at_most(MAX_IN_ALL, seed)
    }
}
