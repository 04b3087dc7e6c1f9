//! The lines that one test ran, with their counts, in five bytes an entry.

/// A count that does not fit a byte, and stands in `Coverage::large` instead.
const LARGE: u8 = u8::MAX;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    lines: Vec<u32>,
    /// Parallel to `lines`, or empty without counts.
    small: Vec<u8>,
    /// Position and count, by position.
    large: Vec<(u32, u64)>,
}

impl Coverage {
    /// Coverage without counts. `lines` must ascend.
    pub fn new(lines: Vec<u32>) -> Self {
        debug_assert!(lines.is_sorted_by(|a, b| a < b));
        Self {
            lines,
            ..Self::default()
        }
    }

    /// `lines` must ascend, and `counts` be as many.
    pub fn with_counts(lines: Vec<u32>, counts: &[u64]) -> Self {
        debug_assert_eq!(lines.len(), counts.len());
        let small = counts.iter().map(|&count| count.min(LARGE.into()) as u8);
        let small: Vec<u8> = small.collect();
        let large = memchr::memchr_iter(LARGE, &small).map(|at| (at as u32, counts[at]));
        Self {
            large: large.collect(),
            small,
            ..Self::new(lines)
        }
    }

    /// From `(line, count)` pairs in any order. A repeated line takes its largest count.
    pub fn from_hits(mut hits: Vec<(u32, u64)>) -> Self {
        hits.sort_unstable_by_key(|&(line, count)| (line, std::cmp::Reverse(count)));
        hits.dedup_by_key(|hit| hit.0);
        let (lines, counts): (_, Vec<_>) = hits.into_iter().unzip();
        Self::with_counts(lines, &counts)
    }

    /// From lines in any order, without counts.
    pub fn from_lines(mut lines: Vec<u32>) -> Self {
        lines.sort_unstable();
        lines.dedup();
        Self::new(lines)
    }

    /// Ascending indexes into [`super::Program::lines`].
    pub fn lines(&self) -> &[u32] {
        &self.lines
    }

    pub fn has_counts(&self) -> bool {
        !self.small.is_empty()
    }

    /// Where `line` stands in [`Self::lines`], if the test ran it.
    pub fn position(&self, line: u32) -> Option<usize> {
        self.lines.binary_search(&line).ok()
    }

    /// How often the line at `position` ran; 1 without counts.
    #[inline]
    pub fn count(&self, position: usize) -> u64 {
        match self.small.get(position) {
            None => 1,
            Some(&LARGE) => {
                let at = self.large.partition_point(|e| (e.0 as usize) < position);
                self.large[at].1
            }
            Some(&count) => count.into(),
        }
    }

    /// Each line with its count.
    pub fn hits(&self) -> impl Iterator<Item = (u32, u64)> + '_ {
        let mut large = self.large.iter().map(|entry| entry.1);
        self.lines.iter().enumerate().map(move |(position, &line)| {
            let count = match self.small.get(position) {
                None => 1,
                Some(&LARGE) => large.next().unwrap_or(LARGE.into()),
                Some(&count) => count.into(),
            };
            (line, count)
        })
    }

    /// For a renumbering that keeps every line and their order.
    pub(super) fn lines_mut(&mut self) -> &mut [u32] {
        &mut self.lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_of_any_size_come_back() {
        let hits = vec![(1, 254), (2, 255), (5, 1 << 63), (9, 1), (11, 256)];
        let coverage = Coverage::from_hits(hits.iter().rev().copied().collect());
        assert_eq!(coverage.hits().collect::<Vec<_>>(), hits);
        assert_eq!(coverage.count(2), 1 << 63);
        assert_eq!(coverage.count(4), 256);
    }

    #[test]
    fn a_repeated_line_takes_its_largest_count() {
        let coverage = Coverage::from_hits(vec![(3, 2), (3, 7), (3, 1)]);
        assert_eq!(coverage.hits().collect::<Vec<_>>(), [(3, 7)]);
    }
}
