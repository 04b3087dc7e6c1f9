//! Finds a smallest part of a list that has some effect.

use super::clock::Step;

/// `holds` must be true of all `items` and false of none. No item can be left out of the result.
///
/// It takes few trials when what is needed stands early, so the likeliest items come first.
pub fn smallest<T: Clone>(items: &[T], mut holds: impl FnMut(&[T]) -> Step<bool>) -> Step<Vec<T>> {
    let (mut needed, mut rest) = (Vec::new(), items);
    while !rest.is_empty() && (needed.is_empty() || !holds(&needed)?) {
        // With `needed`, the first `enough` of the rest hold and the first `too_few` do not.
        let (mut too_few, mut enough, mut stride) = (0, rest.len(), 1);
        while enough - too_few > 1 {
            let tried = (too_few + stride).min(too_few.midpoint(enough));
            match holds(&[&needed, &rest[..tried]].concat())? {
                true => enough = tried,
                false => too_few = tried,
            }
            stride *= 3;
        }
        needed.insert(0, rest[enough - 1].clone());
        rest = &rest[..enough - 1];
    }
    // An item can seem needed only because it mends what another one in the prefix broke.
    let mut at = needed.len();
    while at > 0 && needed.len() > 1 {
        at -= 1;
        let others = [&needed[..at], &needed[at + 1..]].concat();
        if holds(&others)? {
            (needed, at) = (others, needed.len() - 1);
        }
    }
    Ok(needed)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn finds_exactly_what_is_needed_in_few_trials(causes in prop::collection::btree_set(0..400_usize, 1..4)) {
            let mut trials = 0;
            let found = smallest(&Vec::from_iter(0..400), |tried| {
                trials += 1;
                Ok(causes.iter().all(|cause| tried.contains(cause)))
            });
            prop_assert_eq!(found.unwrap(), Vec::from_iter(causes.clone()));
            prop_assert!(trials <= 17 * causes.len());
        }

        #[test]
        fn items_that_only_work_together_are_no_part_of_the_cause(cause in 0..50_usize, one in 50..75_usize, other in 75..100_usize) {
            let mut items = Vec::from_iter(0..100);
            items.rotate_left(one);
            let holds = |tried: &[usize]| Ok(tried.contains(&cause) && tried.contains(&one) == tried.contains(&other));
            prop_assert_eq!(smallest(&items, holds).unwrap(), [cause]);
        }
    }
}
