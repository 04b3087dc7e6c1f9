//! What is known about each line that a failing test ran, as numbers.
//!
//! Model files name their features, so a feature whose meaning changes must take a new name.

pub mod change;
mod context;
mod instructions;
mod names;
mod neighbours;
mod order;
mod scene;
mod spectrum;
mod stack;
mod table;

pub use scene::{Groups, Scene};
pub use table::{Feature, Kind, Kinds, Table};

/// Every feature of the run itself, with one row per column of the matrix.
pub fn of_lines(scene: &Scene) -> Table {
    let mut table = Table::new(scene.columns(), scene.available());
    spectrum::add(scene, &mut table);
    neighbours::add(scene, &mut table);
    context::add(scene, &mut table);
    instructions::add(scene, &mut table);
    stack::add(scene, &mut table);
    names::add(scene, &mut table);
    order::add(scene, &mut table);
    table
}

/// `ln(1 + x)`, rounded alike on every system.
pub fn log(x: impl Into<f64>) -> f64 {
    libm::log1p(x.into())
}

/// [`log`] of a count.
pub fn log_count(count: usize) -> f64 {
    log(count as f64)
}

/// A weight that is 1 at distance 0 and falls towards 0 with distance.
fn nearness(distance: impl Into<f64>) -> f64 {
    1.0 / (1.0 + distance.into())
}

/// `part / whole`, or 0 where `whole` is 0.
fn share(part: impl Into<f64>, whole: impl Into<f64>) -> f64 {
    let whole = whole.into();
    if whole > 0.0 {
        part.into() / whole
    } else {
        0.0
    }
}

/// Per score, the log of its expected position from the top.
fn log_ranks(scores: &[f64]) -> Vec<f64> {
    let places = crate::locate::rank::places(scores).into_iter();
    places
        .map(|place| log(f64::from(place.rank - 1) + f64::from(place.tied - 1) / 2.0))
        .collect()
}
