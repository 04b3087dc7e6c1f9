//! TriCoCo's flags, which the studies of detection and of ranking share.

use anyhow::Result;

use crate::lab::cache::lazily;
use crate::lab::harness::{Harness, Subject};
use crate::papers::augment::Augmenter;
use crate::papers::detectors::tricoco::FirstPass;

/// Per augmenter: the index of each passing test that TriCoCo flags, and whether it is CC.
pub fn flagged(
    subject: &Subject,
    augmenters: &[Augmenter],
    share: f64,
) -> Result<Vec<Vec<(usize, bool)>>> {
    let Harness { cache, seed, .. } = subject.harness;
    let mut started = None;
    let with_augmenter = |&augmenter: &Augmenter| {
        let key = format!("{} {augmenter:?} {share} {seed}", subject.key);
        cache.remember("tricoco", &key, || {
            let (first_pass, is_cc) = lazily(&mut started, || {
                let (case, answer) = subject.case()?;
                Ok((FirstPass::new(&case.matrix, share, *seed)?, answer.cc))
            })?;
            let detection = first_pass.detect(augmenter)?;
            let flagged = detection.flags().enumerate().filter(|test| test.1);
            Ok(flagged.map(|(test, _)| (test, is_cc[test])).collect())
        })
    };
    augmenters.iter().map(with_augmenter).collect()
}
