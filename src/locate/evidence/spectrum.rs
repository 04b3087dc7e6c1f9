//! How many failing and passing tests ran a line, and how that compares with other lines.

use super::Kind::Spectrum;
use super::scene::Groups;
use super::{Scene, Table, log, log_count, log_ranks, share};

pub fn add(scene: &Scene, table: &mut Table) {
    let matrix = &scene.case.matrix;
    let (failing, passing) = (&matrix.failing_runs, &matrix.passing_runs);
    let columns = 0..scene.columns();
    let passing_share = |c: usize| f64::from(passing[c]) / (matrix.passing.len() + 1) as f64;
    let op2 = |c: usize| f64::from(failing[c]) - passing_share(c);
    let op2_ranks = log_ranks(&columns.clone().map(op2).collect::<Vec<_>>());
    let ochiai_ranks = log_ranks(&scene.ochiai);
    let best = scene.ochiai.iter().copied().fold(0.0, f64::max);
    let most_failing = failing.iter().copied().max().unwrap_or(0);
    let ties = Groups::new(columns.map(|c| (failing[c], passing[c])));

    table.add("failing_share", Spectrum, |c| scene.failing_share(c));
    table.add("most_failing", Spectrum, |c| failing[c] == most_failing);
    table.add("passing", Spectrum, |c| scene.log_passing(c));
    table.add("no_passing", Spectrum, |c| passing[c] == 0);
    table.add("passing_share", Spectrum, passing_share);
    table.add("ochiai", Spectrum, |c| scene.ochiai[c]);
    table.add("ochiai_of_best", Spectrum, |c| share(scene.ochiai[c], best));
    table.add("ochiai_log", Spectrum, |c| {
        libm::log(scene.ochiai[c] / best)
    });
    table.add("ochiai_rank", Spectrum, |c| ochiai_ranks[c]);
    table.add("op2_rank", Spectrum, |c| op2_ranks[c]);
    table.add("tied", Spectrum, |c| log_count(ties.around(c).len()));
    table.add("run_lines", Spectrum, |_| log_count(scene.columns()));
    table.add("run_failing", Spectrum, |_| log_count(matrix.failing.len()));
    table.add("run_best", Spectrum, |_| best);
    add_likelihood(scene, table);
}

/// Unlike a formula's score, these grow surer as more tests fail.
fn add_likelihood(scene: &Scene, table: &mut Table) {
    let matrix = &scene.case.matrix;
    let (all_failing, all_passing) = (matrix.failing.len() as f64, matrix.passing.len() as f64);
    let failing = |c: usize| f64::from(matrix.failing_runs[c]);
    let passing = |c: usize| f64::from(matrix.passing_runs[c]);
    // Of the outcomes, if tests that run the line fail at one unknown rate, and the others seldom.
    let likelihood = |c: usize| {
        log_beta(failing(c) + 1.0, passing(c) + 1.0)
            + log_beta(
                all_failing - failing(c) + 0.1,
                all_passing - passing(c) + 1.0,
            )
    };
    let likelihoods: Vec<f64> = (0..scene.columns()).map(likelihood).collect();
    let likeliest = likelihoods.iter().copied().fold(f64::MIN, f64::max);
    let rate = |c: usize| libm::log(failing(c) / (failing(c) + passing(c) + 1.0));
    let by_runs = (0..scene.columns()).map(|c| (failing(c), rate(c)));
    let (_, best_rate) = by_runs.fold((0.0, 0.0), |a, b| if b > a { b } else { a });

    table.add(
        "unlikeliness",
        Spectrum,
        |c| log(likeliest - likelihoods[c]),
    );
    table.add("likeliness", Spectrum, |c| {
        libm::exp(likelihoods[c] - likeliest)
    });
    table.add("failure_rate", Spectrum, rate);
    table.add("failures_missed", Spectrum, |c| {
        log(all_failing - failing(c))
    });
    table.add("rate_shortfall", Spectrum, |c| {
        libm::log(all_failing) * (rate(c) - best_rate).clamp(-3.0, 0.0)
    });
}

fn log_beta(a: f64, b: f64) -> f64 {
    libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b)
}
