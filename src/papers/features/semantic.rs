//! The semantic features: what a test and its focal method are about, and how like a failing test's pair that is.

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::focal::{Pair, Pairing, Words};
use super::hub;
use super::roberta::Roberta;
use crate::locate::Case;
use crate::nn::Rows;
use crate::progress;

/// How many features a network of three layers makes of the encoder's output.
pub const WIDTH: usize = 64;

pub const BUILT_IN: &str = "words";
/// The words folded into 64 cells, and a likeness for each of a pair's four names.
const WORDS_WIDTH: usize = 64 + 4;
const MAX_FAILING: usize = 16;

/// How a model file names its encoder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EncoderId {
    /// `words`, a model on Hugging Face, or a folder.
    pub name: String,
    /// The digest of its files. Empty for `words`.
    pub sha256: String,
}

pub struct Encoder {
    pub id: EncoderId,
    transformer: Option<Roberta>,
}

impl Encoder {
    /// Opens the encoder with this name, or the built-in one for `None`.
    pub fn open(name: Option<&str>) -> Result<Self> {
        let (name, transformer) = match name.unwrap_or(BUILT_IN) {
            BUILT_IN => (BUILT_IN.to_owned(), None),
            name => {
                let (name, folder) = hub::locate(name)?;
                (name, Some(Roberta::load(&folder)?))
            }
        };
        let sha256 = transformer
            .as_ref()
            .map(|model| model.sha256.clone())
            .unwrap_or_default();
        Ok(Self {
            id: EncoderId { name, sha256 },
            transformer,
        })
    }

    /// The encoder that a model was trained with, from `moved_to` if it is no longer where it was.
    pub fn reopen(id: &EncoderId, moved_to: Option<&str>) -> Result<Self> {
        let encoder = Self::open(moved_to.or(Some(&id.name)))?;
        ensure!(
            encoder.id.sha256 == id.sha256,
            "it was trained with the encoder {}, and the files of {} are not the ones that it had then",
            id.name,
            encoder.id.name
        );
        Ok(encoder)
    }

    pub fn width(&self) -> usize {
        self.transformer
            .as_ref()
            .map_or(WORDS_WIDTH, |model| model.width + 1)
    }

    /// A row per test.
    pub fn encode(&self, case: &Case, tests: &[usize]) -> Result<Rows> {
        let mut pairing = Pairing::new(case);
        let failing = &case.matrix.failing[..case.matrix.failing.len().min(MAX_FAILING)];
        let pairs = failing.iter().chain(tests).map(|&test| pairing.pair(test));
        let pairs: Vec<Pair> = pairs.collect::<Result<_>>()?;
        let Some(transformer) = &self.transformer else {
            return Ok(by_words(&pairs, failing.len()));
        };
        // The runs of a parameterised test have one text.
        let mut known: FxHashMap<String, Vec<f32>> = FxHashMap::default();
        let mut vectors = Vec::new();
        for pair in progress::bar("Encoding tests", pairs.len()).wrap_iter(pairs.iter()) {
            let text = pairing.text(pair)?;
            if !known.contains_key(&text) {
                known.insert(text.clone(), transformer.embed(&text)?);
            }
            vectors.push(known[&text].clone());
        }
        let (failing, passing) = vectors.split_at(failing.len());
        let mut rows = Rows::zeros(0, self.width());
        for vector in passing {
            rows.values.extend(vector);
            rows.values.push(
                failing
                    .iter()
                    .map(|other| cosine(vector, other))
                    .fold(-1.0, f32::max),
            );
        }
        Ok(rows)
    }
}

/// A row for each pair after the first `failing`.
fn by_words(pairs: &[Pair], failing: usize) -> Rows {
    let words: Vec<[Words; 4]> = pairs.iter().map(|pair| pair.names.map(Words::of)).collect();
    let (failing, passing) = words.split_at(failing);
    let mut rows = Rows::zeros(0, WORDS_WIDTH);
    for names in passing {
        let all = names.iter().fold(0, |all, words| all | words.0);
        let folded = all as u64 | (all >> 64) as u64;
        rows.values
            .extend((0..64).map(|bit| (folded >> bit & 1) as f32 / 4.0));
        rows.values.extend((0..4).map(|name| {
            let likenesses = failing
                .iter()
                .map(|other| names[name].likeness(other[name]));
            2.0 * likenesses.fold(0.0, f32::max)
        }));
    }
    rows
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(f32::MIN_POSITIVE)
}
