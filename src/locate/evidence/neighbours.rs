//! What the failing tests did that the passing tests most like them did not.

use rayon::prelude::*;

use super::Kind::{Counts, Methods, Names, Spectrum};
use super::scene::{Means, identity};
use super::{Scene, Table, log, share};
use crate::data::Test;

const MAX_NEIGHBOURS: usize = 256;
/// Each failing test is compared with every neighbour, so fewer are looked at here.
const MAX_COMPARED: usize = 6;

/// What one test did at one column.
#[derive(Clone, Copy, Default)]
struct Visit {
    count: f32,
    /// How often the next executable line ran, which tells which way a branch went.
    next: f32,
}

impl Visit {
    fn ran(self) -> bool {
        self.count > 0.0
    }

    /// Whether the next line ran never, less often, as often or more often.
    fn flow(self) -> (bool, std::cmp::Ordering) {
        (self.next > 0.0, self.next.total_cmp(&self.count))
    }
}

struct Neighbour<'a> {
    test: &'a Test,
    likeness: f64,
    visits: Vec<Visit>,
}

pub fn add(scene: &Scene, table: &mut Table) {
    let neighbours = nearest(scene);
    add_coverage(scene, &neighbours, table);
    add_differences(scene, &neighbours, table);
}

fn nearest<'a>(scene: &Scene<'a>) -> Vec<Neighbour<'a>> {
    let tests = scene.case.matrix.passing.iter().zip(&scene.likeness);
    let tests = tests.map(|(&test, &likeness)| (scene.case.test(test), likeness));
    let mut tests: Vec<_> = tests.filter(|test| test.1 > 0.0).collect();
    tests.sort_by(|a, b| (b.1.total_cmp(&a.1)).then_with(|| identity(a.0).cmp(&identity(b.0))));
    tests.truncate(MAX_NEIGHBOURS);
    let neighbour = |(test, likeness)| Neighbour {
        test,
        likeness,
        visits: visits(scene, test),
    };
    tests.into_par_iter().map(neighbour).collect()
}

fn visits(scene: &Scene, test: &Test) -> Vec<Visit> {
    let matrix = &scene.case.matrix;
    let mut visits = vec![Visit::default(); scene.columns()];
    for (line, count) in test.coverage.hits() {
        if let Some(column) = matrix.column(line) {
            visits[column].count = count.max(1) as f32;
        }
        if let Some(before) = line.checked_sub(1).and_then(|line| matrix.column(line)) {
            visits[before].next = count.max(1) as f32;
        }
    }
    visits
}

fn add_coverage(scene: &Scene, neighbours: &[Neighbour], table: &mut Table) {
    // Per column, the weighted share of the neighbours that ran it.
    let ran_by = |weight: &dyn Fn(usize, &Neighbour) -> f64| {
        let (mut sums, mut total) = (vec![0.0; scene.columns()], 0.0);
        for (place, neighbour) in neighbours.iter().enumerate() {
            let weight = weight(place, neighbour);
            total += weight;
            for (sum, visit) in sums.iter_mut().zip(&neighbour.visits) {
                *sum += if visit.ran() { weight } else { 0.0 };
            }
        }
        move |column: usize| share(sums[column], total)
    };
    for count in [1, 4, 16, 64] {
        let name = format!("nearest_{count}");
        table.add(
            &name,
            Spectrum,
            ran_by(&|place, _| f64::from(place < count)),
        );
    }
    let closest = |c: usize| neighbours.iter().find(|n| n.visits[c].ran());
    table.add("closest_likeness", Spectrum, |c| {
        closest(c).map_or(0.0, |neighbour| neighbour.likeness)
    });
    table.add("run_likeness", Spectrum, |_| {
        neighbours.first().map_or(0.0, |nearest| nearest.likeness)
    });
    // A line that only relatives of the failing test run belongs to the feature under test.
    let among_all = ran_by(&|_, _| 1.0);
    let runs = |c: usize| f64::from(scene.case.matrix.passing_runs[c]);
    table.add("neighbours_only", Spectrum, |c| {
        (among_all(c) * neighbours.len() as f64 + 1.0) / (runs(c) + 1.0)
    });
    let is_sibling = |test: &Test| scene.witnesses.iter().any(|w| w.class == test.class);
    let siblings = neighbours.iter().filter(|n| is_sibling(n.test)).count() as f64;
    let by_siblings = ran_by(&|_, neighbour| f64::from(is_sibling(neighbour.test)));
    table.add("siblings_ran", Names, &by_siblings);
    table.add("siblings_only", Names, |c| {
        (by_siblings(c) * siblings + 1.0) / (runs(c) + 1.0)
    });
}

/// How many neighbours did at one column what a failing test did.
#[derive(Clone, Copy, Default)]
struct Agreement {
    ran: u32,
    same_branch: u32,
    same_flow: u32,
    same_count: u32,
    as_often: u32,
    same_path: u32,
    wider_path: u32,
    same_counts: u32,
}

fn agreements(scene: &Scene, failing: &[Visit], neighbours: &[Neighbour]) -> Vec<Agreement> {
    let mut agreements = vec![Agreement::default(); failing.len()];
    for Neighbour { visits, .. } in neighbours {
        for method in &scene.methods.members {
            let (mut same_path, mut wider_path, mut same_counts) = (true, true, true);
            for &column in method {
                let (ours, theirs) = (failing[column], visits[column]);
                wider_path &= theirs.ran() || !ours.ran();
                same_path &= ours.ran() == theirs.ran() && ours.flow().0 == theirs.flow().0;
                same_counts &= ours.count == theirs.count;
            }
            for &column in method.iter().filter(|&&column| visits[column].ran()) {
                let (ours, theirs) = (failing[column], visits[column]);
                let agreement = &mut agreements[column];
                agreement.ran += 1;
                agreement.same_branch += u32::from(ours.flow().0 == theirs.flow().0);
                agreement.same_flow += u32::from(ours.flow() == theirs.flow());
                agreement.same_count += u32::from(ours.count == theirs.count);
                agreement.as_often += u32::from(theirs.count >= ours.count);
                agreement.same_path += u32::from(same_path);
                agreement.wider_path += u32::from(wider_path);
                agreement.same_counts += u32::from(same_counts);
            }
        }
    }
    agreements
}

fn add_differences(scene: &Scene, neighbours: &[Neighbour], table: &mut Table) {
    let stride = scene.witnesses.len().div_ceil(MAX_COMPARED).max(1);
    let compare = |witness: &&Test| {
        let failing = visits(scene, witness);
        (agreements(scene, &failing, neighbours), failing)
    };
    let compared: Vec<_> = (scene.witnesses.par_iter().step_by(stride))
        .map(compare)
        .collect();
    let mut means = Means::new(scene.columns());
    for (agreements, failing) in &compared {
        let entries = (scene.methods).each(|method| failing[method[0]].count);
        for (column, visit) in failing.iter().enumerate().filter(|v| v.1.ran()) {
            let agreed = agreements[column];
            let surprise = |same: u32| log(agreed.ran) - log(same);
            let values = [
                surprise(agreed.same_branch),
                f64::from(agreed.same_branch == 0),
                surprise(agreed.same_path),
                f64::from(agreed.same_path == 0),
                surprise(agreed.wider_path),
                surprise(agreed.same_flow),
                f64::from(agreed.same_flow == 0),
                surprise(agreed.same_count),
                surprise(agreed.as_often),
                log(log(visit.count)),
                f64::from(visit.count == 1.0),
                f64::from(visit.next > 0.0 && visit.next < visit.count),
                surprise(agreed.same_counts),
                (log(visit.count) - log(entries(column))).clamp(-2.0, 2.0),
            ];
            means.note(column, values);
        }
    }
    let features = [
        ("branch_surprise", Spectrum.into()),
        ("branch_new", Spectrum.into()),
        ("path_surprise", Methods.into()),
        ("path_new", Methods.into()),
        ("mix_surprise", Methods.into()),
        ("flow_surprise", Counts.into()),
        ("flow_new", Counts.into()),
        ("count_surprise", Counts.into()),
        ("count_high", Counts.into()),
        ("count", Counts.into()),
        ("once", Counts.into()),
        ("both_ways", Counts.into()),
        ("method_counts_surprise", Counts | Methods),
        ("count_per_call", Counts | Methods),
    ];
    means.add_to(table, features);
}
