//! When a failing test ran a line, and what it ran just before and after.

use super::Kind::{Methods, Order};
use super::scene::{Groups, Means};
use super::{Scene, Table, log, log_count, nearness, share};
use crate::data::Test;

/// How quickly the suspicion of a line fades for the lines that ran around it.
const FADE: f64 = 0.8;

pub fn add(scene: &Scene, table: &mut Table) {
    let mut means = Means::new(scene.columns());
    for test in &scene.witnesses {
        if !test.order.first.is_empty() && !test.order.last.is_empty() {
            note_test(scene, test, &mut means);
        }
    }
    let features = [
        ("first_place", Order.into()),
        ("last_place", Order.into()),
        ("first_near_end", Order.into()),
        ("last_near_end", Order.into()),
        ("last_from_end", Order.into()),
        ("in_last_step", Order.into()),
        ("new_in_last_step", Order.into()),
        ("steps_before_end", Order.into()),
        ("one_step", Order.into()),
        ("step_size", Order.into()),
        ("step_near_start", Order.into()),
        ("step_near_end", Order.into()),
        ("suspicion_before", Order.into()),
        ("suspicion_after", Order.into()),
        ("suspicion_before_last", Order.into()),
        ("suspicion_after_last", Order.into()),
        ("best_so_far", Order.into()),
        ("best_from_here", Order.into()),
        ("rarer_than_before", Order.into()),
        ("rarer_than_after", Order.into()),
        ("depth", Order | Methods),
        ("depth_last", Order | Methods),
        ("calls", Order | Methods),
        ("method_calls", Order | Methods),
        ("method_last_place", Order | Methods),
        ("method_ends_test", Order | Methods),
        ("method_exit", Order | Methods),
    ];
    means.add_to(table, features);
}

/// One failing test's lines in the order of their first, or of their last, execution.
/// Lines go by their position in the test's coverage.
struct Timeline {
    lines: Vec<usize>,
    places: Vec<usize>,
}

impl Timeline {
    fn new(times: &[u32]) -> Self {
        let mut lines: Vec<usize> = (0..times.len()).collect();
        lines.sort_by_key(|&line| times[line]);
        let mut places = vec![0; lines.len()];
        for (place, &line) in lines.iter().enumerate() {
            places[line] = place;
        }
        Self { lines, places }
    }

    fn until_end(&self, line: usize) -> usize {
        self.lines.len() - 1 - self.places[line]
    }

    /// Per line, the highest score before it and after it, each faded by its distance.
    fn highest_around(&self, scores: &[f64], fade: f64) -> [Vec<f64>; 2] {
        let sweep = |lines: &mut dyn Iterator<Item = &usize>| {
            let (mut highest, mut carried) = (vec![0.0; scores.len()], 0.0);
            for &line in lines {
                highest[line] = carried;
                carried = scores[line].max(carried * fade);
            }
            highest
        };
        [
            sweep(&mut self.lines.iter()),
            sweep(&mut self.lines.iter().rev()),
        ]
    }

    fn span(&self, lines: &[usize]) -> (usize, usize) {
        let places = lines.iter().map(|&line| self.places[line]);
        places.fold((usize::MAX, 0), |(from, to), at| (from.min(at), to.max(at)))
    }

    /// Per line, how many methods had begun and not ended: a guess at the depth of the call.
    fn depths(&self, methods: &Groups) -> Vec<f64> {
        let mut open = vec![0i32; self.lines.len() + 1];
        for method in &methods.members {
            let (from, to) = self.span(method);
            open[from] += 1;
            open[to + 1] -= 1;
        }
        for place in 1..open.len() {
            open[place] += open[place - 1];
        }
        self.places.iter().map(|&place| log(open[place])).collect()
    }
}

fn note_test(scene: &Scene, test: &Test, means: &mut Means<27>) {
    let (columns, order) = (scene.columns_of(test), &test.order);
    let (first, last) = (Timeline::new(&order.first), Timeline::new(&order.last));
    let size = columns.len();
    let step = |steps: &[u32], line: usize| steps.get(line).copied().unwrap_or(0);
    let final_step = order.last_step.iter().copied().max().unwrap_or(0);
    let first_steps = Groups::new((0..size).map(|line| step(&order.first_step, line)));
    let last_steps = Groups::new((0..size).map(|line| step(&order.last_step, line)));
    let step_start = first_steps.each(|step| first.span(step).0);
    let step_end = last_steps.each(|step| last.span(step).1);
    let methods = Groups::new(columns.iter().map(|&column| scene.methods.of[column]));
    let first_span = methods.each(|method| (first.span(method), method.len()));
    let method_end = methods.each(|method| last.span(method).1);
    let (depths, last_depths) = (first.depths(&methods), last.depths(&methods));

    let best = columns.iter().map(|&c| scene.ochiai[c]).fold(0.0, f64::max);
    let scores: Vec<f64> = columns.iter().map(|&c| scene.ochiai[c] / best).collect();
    let [before, after] = first.highest_around(&scores, FADE);
    let [before_last, after_last] = last.highest_around(&scores, FADE);
    let [so_far, from_here] = first.highest_around(&scores, 1.0);

    for (line, &column) in columns.iter().enumerate() {
        let (place, last_place) = (first.places[line], last.places[line]);
        let (first_step, last_step) = (step(&order.first_step, line), step(&order.last_step, line));
        let rarer_than = |place: Option<usize>| {
            let other = place.and_then(|place| first.lines.get(place));
            other.map_or(0.0, |&o| {
                scene.log_passing(columns[o]) - scene.log_passing(column)
            })
        };
        let next_in_method = (methods.of.get(line + 1) == Some(&methods.of[line]))
            .then(|| first.places[line + 1].saturating_sub(place + 1));
        let ((method_from, method_to), method_size) = first_span(line);
        let values = [
            (place as f64 + 0.5) / size as f64,
            (last_place as f64 + 0.5) / size as f64,
            nearness(first.until_end(line) as f64).sqrt(),
            nearness(last.until_end(line) as f64).sqrt(),
            log_count(last.until_end(line)),
            f64::from(last_step == final_step),
            f64::from(first_step == final_step),
            log(final_step - last_step),
            f64::from(first_step == last_step),
            log_count(first_steps.around(line).len()),
            nearness((place - step_start(line)) as f64).sqrt(),
            nearness((step_end(line) - last_place) as f64).sqrt(),
            before[line],
            after[line],
            before_last[line],
            after_last[line],
            share(scores[line], scores[line].max(so_far[line])),
            share(scores[line], scores[line].max(from_here[line])),
            rarer_than(place.checked_sub(1)),
            rarer_than(Some(place + 1)),
            depths[line],
            last_depths[line],
            log_count(next_in_method.unwrap_or(0)),
            log_count(method_to - method_from + 1 - method_size),
            log_count(size - 1 - method_end(line)),
            f64::from(method_end(line) == size - 1),
            f64::from(method_end(line) == last_place),
        ];
        means.note(column, values);
    }
}
