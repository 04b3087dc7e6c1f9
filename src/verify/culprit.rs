//! Describes a proved cause: its edits, its patch, and what it does to the tests that passed.

use std::collections::BTreeSet;

use base64::Engine;

use super::change::PieceSet;
use super::clock::Step;
use super::failure::Ending;
use super::jvm::{Observation, Values};
use super::rebuild::Version;
use super::rebuild::classes::{self, AlteredMethod};
use super::suspects::{Suspects, own_pieces};
use super::trials::{Plan, Trial, Trials};
use crate::data::Outcome;
use crate::data::experiment::{Culprit, Difference, Effect, LuckyTest, Place};
use crate::repo::is_test_path;
use crate::secrets;

/// The passing tests get this share of the budget, since the developer is waiting with the cause already known.
const SHARE_OF_BUDGET: f64 = 0.25;
/// They run in batches of about this many seconds, so that what was measured is kept when the time is up.
const BATCH_SECONDS: f64 = 0.5;
const SHORT_VALUE: usize = 50;
const MAX_PATCH_BYTES: usize = 4 << 20;

impl Trials<'_> {
    /// `test` passes in `version`, where `cause` is undone.
    pub fn describe(&self, test: usize, cause: &PieceSet, version: &Version) -> Step<Culprit> {
        let pieces = self.pieces;
        let suspects = Suspects::new(test, &[], self.build, pieces, &self.rebuilder);
        let is_in_tests = |piece: &usize| is_test_path(pieces.path(*piece));
        // What the compiler asked for can be at fault too, unless it is an import or merely another test.
        let is_companion = |piece: &usize| {
            !cause.contains(piece)
                && (pieces.all[*piece].is_import
                    || (is_in_tests(piece) && !cause.iter().any(is_in_tests)))
        };
        let (companions, main): (PieceSet, PieceSet) =
            version.undone.iter().copied().partition(is_companion);
        let edits = |some| pieces.edits(&suspects.hunks(some, pieces), self.build.sources);
        let patch = pieces.patch(&version.undone)?;
        let text = String::from_utf8_lossy(&patch);
        let is_safe = patch.len() <= MAX_PATCH_BYTES && secrets::mask(&text) == text;
        Ok(Culprit {
            edits: edits(&main),
            companions: edits(&companions),
            callees: (pieces.callees(&main).into_iter())
                .flat_map(|piece| pieces.places(piece))
                .collect(),
            patch: is_safe.then(|| base64::prelude::BASE64_STANDARD.encode(&patch)),
            ..Culprit::default()
        })
    }

    /// Runs passing tests with and without the culprit. What is known by then stays when it is stopped.
    pub fn measure(&mut self, culprit: &mut Culprit, version: &Version) -> Step<()> {
        self.prelude.clear();
        let control = self.rebuilder.control(version);
        let altered = self.altered_methods(&control, version)?;
        let tests = &self.build.spectrum.tests;
        let passed = || (0..tests.len()).filter(|&test| tests[test].outcome == Outcome::Passed);
        let lines = self.lines_of(culprit, &altered);
        let ran_it = |test: &usize| {
            lines
                .iter()
                .any(|&line| tests[*test].coverage.position(line).is_some())
        };
        let unmeasured = |test| LuckyTest {
            test,
            effect: Effect::Unmeasured,
        };
        culprit.lucky =
            (!lines.is_empty()).then(|| passed().filter(ran_it).map(unmeasured).collect());

        let changed_classes: BTreeSet<_> = self
            .pieces
            .files
            .iter()
            .map(|file| super::change::stem(file.path()))
            .collect();
        let is_in_change = |test: &usize| {
            let class = tests[*test].class.split('$').next().unwrap_or_default();
            changed_classes.contains(class.rsplit('.').next().unwrap_or_default())
        };
        // The tests of the change first, as they tell whether the culprit was meant.
        let mut queue: Vec<_> = passed()
            .filter(|test| ran_it(test) || (lines.is_empty() && is_in_change(test)))
            .collect();
        queue.sort_by_key(|test| !is_in_change(test));
        let watched: Vec<_> = altered.into_iter().map(|method| method.signature).collect();
        let clock = self.site.clock.clone();
        let deadline = clock.spent() + clock.budget.as_secs_f64() * SHARE_OF_BUDGET;
        while !queue.is_empty() {
            let batch: Vec<_> = queue
                .drain(..batch_length(&queue, |test| self.build.seconds(&[test])))
                .collect();
            if clock.spent() + 3.0 * self.build.seconds(&batch) > deadline {
                continue;
            }
            let plan = Plan {
                watched: &watched,
                ..Plan::default()
            };
            let (with, without) = (
                self.run(&control, &batch, plan)?,
                self.run(version, &batch, plan)?,
            );
            let differs = |test: &usize| {
                with.of(*test) != without.of(*test)
                    || with.values.get(test) != without.values.get(test)
            };
            // A value that changes from run to run differs whatever the version.
            let again = match batch.iter().any(differs) {
                true => Some((
                    self.run(&control, &batch, plan)?,
                    self.run(version, &batch, plan)?,
                )),
                false => None,
            };
            let (with_again, without_again) = again
                .as_ref()
                .map_or((&with, &without), |again| (&again.0, &again.1));
            for test in batch.iter().copied().filter(|&test| {
                with.of(test) == Ending::Passed && with_again.of(test) == Ending::Passed
            }) {
                let breaks =
                    without.of(test) != Ending::Passed && without_again.of(test) != Ending::Passed;
                if breaks
                    && without.refused.is_none()
                    && !own_pieces(test, self.build, self.pieces).0.is_empty()
                {
                    culprit.relying.push(test);
                }
                let is_steady = with.values.get(&test) == with_again.values.get(&test)
                    && without.values.get(&test) == without_again.values.get(&test);
                let lucky = culprit
                    .lucky
                    .iter_mut()
                    .flatten()
                    .find(|lucky| lucky.test == test);
                if let Some(lucky) = lucky.filter(|_| is_steady && !breaks) {
                    lucky.effect = effect(test, &with, &without);
                }
            }
        }
        Ok(())
    }

    fn altered_methods(&mut self, one: &Version, other: &Version) -> Step<Vec<AlteredMethod>> {
        let (one, other) = (self.build(one)?, self.build(other)?);
        let paths: BTreeSet<_> = one.overlay.keys().chain(other.overlay.keys()).collect();
        let mut altered = Vec::new();
        for path in paths
            .into_iter()
            .filter(|path| path.extension().is_some_and(|ending| ending == "class"))
        {
            let bytes = |overlay: &super::scratch::Overlay| {
                overlay
                    .get(path)
                    .cloned()
                    .unwrap_or_else(|| self.scratch.original(path))
            };
            if let Some((one, other)) = bytes(&one.overlay).zip(bytes(&other.overlay)) {
                altered.extend(classes::altered_methods(&one, &other));
            }
        }
        // A test that has a constant copied into it is altered too, and is no part of the code under test.
        altered.retain(|method| self.build.file_at(&method.source).is_some());
        Ok(altered)
    }

    /// The executable lines that are the culprit: its own, or else those that it is compiled into.
    fn lines_of(&self, culprit: &Culprit, altered: &[AlteredMethod]) -> Vec<u32> {
        let places = |is_deletion: bool| -> Vec<Place> {
            let edits = culprit
                .edits
                .iter()
                .filter(|edit| edit.added.is_empty() == is_deletion);
            edits.map(|edit| edit.place.clone()).collect()
        };
        let program = &self.build.spectrum.program;
        let compiled_into = altered.iter().flat_map(|method| {
            let file = self.build.file_at(&method.source);
            method
                .lines
                .iter()
                .filter_map(move |&number| program.find(file?, number))
        });
        let mut lines = self.build.lines_at(&places(false), false);
        if lines.is_empty() {
            lines.extend(compiled_into);
        }
        if !altered.is_empty() {
            // The line after a deletion stands for it, or the line before where that ends its method.
            lines.extend(
                places(true)
                    .chunks(1)
                    .filter_map(|place| self.build.lines_at(place, true).last().copied()),
            );
        }
        lines
    }
}

/// At least one test.
fn batch_length(queue: &[usize], seconds: impl Fn(usize) -> f64) -> usize {
    let mut total = 0.0;
    let fitting = queue.iter().take_while(|&&test| {
        total += seconds(test) + 0.002;
        total < BATCH_SECONDS
    });
    fitting.count().max(1)
}

fn effect(test: usize, with: &Trial, without: &Trial) -> Effect {
    match (with.values.get(&test), without.values.get(&test)) {
        (Some(with), Some(without)) if with.digest != without.digest => Effect::Unnoticed {
            difference: difference(with, without),
        },
        (Some(with), Some(_)) if with.is_whole => Effect::Unaffected,
        _ => Effect::Unmeasured,
    }
}

fn difference(with: &Values, without: &Values) -> Option<Difference> {
    let (with, without) = with
        .first
        .iter()
        .zip(&without.first)
        .find(|pair| pair.0 != pair.1)?;
    let pairs = with.value.char_indices().zip(without.value.chars());
    let shared = pairs
        .take_while(|pair| pair.0.1 == pair.1)
        .last()
        .map_or(0, |pair| pair.0.0 + pair.1.len_utf8());
    let is_long = with.value.len().max(without.value.len()) > SHORT_VALUE;
    // Of a long value, only the field or the words where the two part are shown.
    let start = with.value[..shared]
        .rfind(['[', ' '])
        .filter(|_| is_long)
        .map_or(0, |at| at + 1);
    let phrase = |seen: &Observation| {
        let end = seen.value[shared..]
            .find(", ")
            .filter(|_| is_long)
            .map_or(seen.value.len(), |at| shared + at);
        let cut = |is_cut: bool| if is_cut { "…" } else { "" };
        let part = [
            cut(start > 0),
            &seen.value[start..end],
            cut(end < seen.value.len()),
        ]
        .concat();
        crate::text::one_line(&format!("{} {part}", seen.event), 2 * SHORT_VALUE)
    };
    let (phrases, method) = ((phrase(with), phrase(without)), with.method.clone());
    (with.method == without.method && phrases.0 != phrases.1).then_some(Difference {
        method,
        with: phrases.0,
        without: phrases.1,
    })
}
