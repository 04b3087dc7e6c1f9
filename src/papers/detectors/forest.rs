//! MLCCI's random forest, on binned features. The crates that we tried give no probabilities or scan every sample at every node.

use anyhow::{Result, ensure};

use super::Target;
use crate::nn::{ModelFile, Random, Rows};

const TREES: usize = 85;
const MAX_DEPTH: usize = 85;
const BINS: usize = 64;

const MAX_SAMPLES_PER_TREE: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Node {
    /// The share of CC samples.
    Leaf(f32),
    /// A sample above `bin` goes to the node at `above`, and any other to the next node.
    Split { feature: u16, bin: u8, above: u32 },
}

#[derive(Debug, PartialEq)]
pub struct Forest {
    nodes: Vec<Node>,
    roots: Vec<usize>,
}

/// The bin of a value from -1 to 1.
fn bin(value: f32) -> u8 {
    (((value + 1.0) * (BINS / 2) as f32) as u8).min(BINS as u8 - 1)
}

struct Grower<'a> {
    /// For each feature, the bin of each sample.
    columns: Vec<Vec<u8>>,
    is_cc: &'a [bool],
    min_leaf: usize,
    random: &'a mut Random,
    nodes: Vec<Node>,
}

impl Grower<'_> {
    fn grow(&mut self, samples: &[usize], depth: usize) {
        let cc = samples.iter().filter(|&&sample| self.is_cc[sample]).count();
        let at = self.nodes.len();
        self.nodes
            .push(Node::Leaf(cc as f32 / samples.len() as f32));
        if cc == 0 || cc == samples.len() || depth == MAX_DEPTH || samples.len() < 2 * self.min_leaf
        {
            return;
        }
        let width = self.columns.len();
        let features = self.random.pick(width, width).into_iter();
        let splits =
            features.filter_map(|feature| Some((feature, self.best_split(feature, samples, cc)?)));
        let Some((feature, (bin, _))) = splits
            .take(width.isqrt())
            .max_by(|a, b| a.1.1.total_cmp(&b.1.1))
        else {
            return;
        };
        let (low, high): (Vec<usize>, Vec<usize>) = samples
            .iter()
            .partition(|&&sample| self.columns[feature][sample] <= bin);
        self.grow(&low, depth + 1);
        self.nodes[at] = Node::Split {
            feature: feature as u16,
            bin,
            above: self.nodes.len() as u32,
        };
        self.grow(&high, depth + 1);
    }

    /// The bin that leaves the least Gini impurity, and a score that is higher the less it leaves.
    fn best_split(&self, feature: usize, samples: &[usize], cc: usize) -> Option<(u8, f32)> {
        let mut counts = [[0u32; 2]; BINS];
        let column = &self.columns[feature];
        for &sample in samples {
            counts[usize::from(column[sample])][usize::from(self.is_cc[sample])] += 1;
        }
        let mut best: Option<(u8, f32)> = None;
        let (mut low, mut low_cc, mut previous) = (0, 0, 0);
        for (bin, counts) in (0..).zip(counts).filter(|(_, counts)| *counts != [0, 0]) {
            let high = samples.len() - low;
            if low.min(high) >= self.min_leaf {
                let score = (low_cc as f32).powi(2) / low as f32
                    + ((cc - low_cc) as f32).powi(2) / high as f32;
                if best.is_none_or(|best| score > best.1) {
                    best = Some(((previous + bin) / 2, score));
                }
            }
            low += (counts[0] + counts[1]) as usize;
            low_cc += counts[1] as usize;
            previous = bin;
        }
        best
    }
}

impl Forest {
    /// Grows the trees. `rows` must not be empty.
    pub fn fit(target: Target, rows: &Rows, is_cc: &[bool], random: &mut Random) -> Self {
        let per_tree = rows.len().min(MAX_SAMPLES_PER_TREE);
        let column = |feature: usize| rows.iter().map(|row| bin(row[feature])).collect();
        let mut grower = Grower {
            columns: (0..rows.width).map(column).collect(),
            is_cc,
            min_leaf: match target {
                Target::OtherBugs => 1 + per_tree / 30,
                Target::SameBug => 1,
            },
            random,
            nodes: Vec::new(),
        };
        let mut roots = Vec::new();
        for _ in 0..TREES {
            roots.push(grower.nodes.len());
            let samples = grower.random.draw(rows.len(), per_tree);
            grower.grow(&samples, 0);
        }
        Self {
            nodes: grower.nodes,
            roots,
        }
    }

    pub fn probabilities(&self, rows: &Rows) -> Vec<f32> {
        let bins: Vec<u8> = rows.values.iter().map(|&value| bin(value)).collect();
        let mut sums = vec![0.0; rows.len()];
        for &root in &self.roots {
            for (sum, bins) in sums.iter_mut().zip(bins.chunks_exact(rows.width)) {
                let mut at = root;
                *sum += loop {
                    at = match self.nodes[at] {
                        Node::Leaf(share) => break share,
                        Node::Split {
                            feature,
                            bin,
                            above,
                        } if bins[usize::from(feature)] > bin => above as usize,
                        Node::Split { .. } => at + 1,
                    };
                };
            }
        }
        sums.iter()
            .map(|sum| sum / self.roots.len() as f32)
            .collect()
    }

    /// A leaf is `[-1, share]`, and a split `[feature * BINS + bin, above]`.
    pub fn save(&self, file: &mut ModelFile) {
        let numbers = self.nodes.iter().flat_map(|node| match *node {
            Node::Leaf(share) => [-1.0, share],
            Node::Split {
                feature,
                bin,
                above,
            } => [
                f32::from(feature) * BINS as f32 + f32::from(bin),
                above as f32,
            ],
        });
        file.insert("forest.nodes", &[self.nodes.len(), 2], numbers.collect());
        file.insert(
            "forest.roots",
            &[self.roots.len()],
            self.roots.iter().map(|&root| root as f32).collect(),
        );
    }

    pub fn restore(file: &ModelFile, width: usize) -> Result<Self> {
        let node = |&[test, value]: &[f32; 2]| match test < 0.0 {
            true => Node::Leaf(value),
            false => Node::Split {
                feature: (test as usize / BINS) as u16,
                bin: (test as usize % BINS) as u8,
                above: value as u32,
            },
        };
        let nodes: Vec<Node> = file
            .array("forest.nodes")?
            .values
            .as_chunks()
            .0
            .iter()
            .map(node)
            .collect();
        let roots: Vec<usize> = file
            .array("forest.roots")?
            .values
            .iter()
            .map(|&root| root as usize)
            .collect();
        let leads_on = |(at, node): (usize, &Node)| match *node {
            Node::Leaf(share) => (0.0..=1.0).contains(&share),
            Node::Split { feature, above, .. } => {
                usize::from(feature) < width && (at + 1..nodes.len()).contains(&(above as usize))
            }
        };
        ensure!(
            nodes.iter().enumerate().all(leads_on)
                && roots.iter().max().is_some_and(|&last| last < nodes.len()),
            "its forest is damaged"
        );
        Ok(Self { nodes, roots })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forest_learns_what_no_line_separates_and_comes_back_from_its_file() {
        let random = &mut Random::new(1);
        let mut sample = || {
            let rows = random.noise(600, 4).map(f32::tanh);
            let is_cc: Vec<bool> = rows.iter().map(|row| row[0] * row[1] > 0.0).collect();
            (rows, is_cc)
        };
        let ((rows, is_cc), (unseen, truth)) = (sample(), sample());
        let forest = Forest::fit(Target::SameBug, &rows, &is_cc, random);
        let answers = forest.probabilities(&unseen).into_iter().zip(truth);
        assert!(answers.filter(|&(p, truth)| (p > 0.5) == truth).count() > 560);

        let mut file = ModelFile::new("mlcci", &()).unwrap();
        forest.save(&mut file);
        assert_eq!(Forest::restore(&file, 4).unwrap(), forest);
        assert!(Forest::restore(&file, 3).is_err());
    }
}
