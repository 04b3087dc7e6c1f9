//! Moves tests from one numbering of lines to another.

use rayon::prelude::*;

use super::{Coverage, Order, Test};

const DROPPED: u32 = u32::MAX;

/// Maps old line indexes to new ones. Lines may be dropped, reordered or merged.
pub struct Renumbering(Vec<u32>);

impl Renumbering {
    /// From the new index of each old line, in order.
    pub fn new(targets: impl IntoIterator<Item = Option<u32>>) -> Self {
        Self(targets.into_iter().map(|t| t.unwrap_or(DROPPED)).collect())
    }

    #[inline]
    pub fn get(&self, line: u32) -> Option<u32> {
        Some(self.0[line as usize]).filter(|&target| target != DROPPED)
    }

    /// This renumbering, followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self::new((0..self.0.len() as u32).map(|line| next.get(self.get(line)?)))
    }

    /// Merged lines take the largest count, the earliest first execution and the latest last one.
    pub fn apply(&self, tests: &mut [Test]) {
        if self.0.iter().copied().eq(0..self.0.len() as u32) {
            return;
        }
        let keeps_order = self.0.is_sorted_by(|a, b| a < b) && self.0.last() != Some(&DROPPED);
        tests.par_iter_mut().for_each(|test| {
            if keeps_order {
                for line in test.coverage.lines_mut() {
                    *line = self.0[*line as usize];
                }
            } else {
                self.rearrange(test);
            }
        });
    }

    fn rearrange(&self, test: &mut Test) {
        let Test {
            coverage, order, ..
        } = test;
        let targets = coverage.lines().iter().map(|&line| self.get(line));
        let mut moves: Vec<(u32, usize)> = (targets.enumerate())
            .filter_map(|(position, target)| Some((target?, position)))
            .collect();
        moves.sort();
        let merged = || moves.chunk_by(|a, b| a.0 == b.0);
        let combine = |values: &[u32], pick: fn(u32, u32) -> u32| -> Vec<u32> {
            let values_of = |group: &[(u32, usize)]| {
                let found = group.iter().filter_map(|m| values.get(m.1).copied());
                found.reduce(pick)
            };
            merged().map_while(values_of).collect()
        };
        *order = Order {
            first: places(&combine(&order.first, u32::min)),
            last: places(&combine(&order.last, u32::max)),
            first_step: combine(&order.first_step, u32::min),
            last_step: combine(&order.last_step, u32::max),
        };
        let lines = merged().map(|group| group[0].0).collect();
        *coverage = if coverage.has_counts() {
            let largest = |group: &[(u32, usize)]| group.iter().map(|m| coverage.count(m.1)).max();
            Coverage::with_counts(lines, &merged().filter_map(largest).collect::<Vec<_>>())
        } else {
            Coverage::new(lines)
        };
    }
}

/// Closes the gaps that dropped and merged lines leave in an order.
fn places(times: &[u32]) -> Vec<u32> {
    let mut by_time: Vec<usize> = (0..times.len()).collect();
    by_time.sort_by_key(|&position| times[position]);
    let mut places = vec![0; times.len()];
    for (place, position) in by_time.into_iter().enumerate() {
        places[position] = place as u32;
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dropping_and_merging_keep_counts_and_order() {
        let mut tests = [Test {
            coverage: Coverage::with_counts(vec![0, 1, 2, 3], &[5, 6, 7, 8]),
            order: Order {
                first: vec![3, 0, 1, 2],
                last: vec![0, 1, 2, 3],
                ..Order::default()
            },
            ..Test::default()
        }];
        Renumbering::new([Some(1), None, Some(0), Some(1)]).apply(&mut tests);
        let [test] = tests;
        assert_eq!(test.coverage.hits().collect::<Vec<_>>(), [(0, 7), (1, 8)]);
        assert_eq!(test.order.first, [0, 1]);
        assert_eq!(test.order.last, [0, 1]);
        assert!(test.order.last_step.is_empty());
    }
}
