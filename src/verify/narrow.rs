//! Narrows a part of the change whose undoing makes a test pass down to its cause.

use super::change::PieceSet;
use super::clock::Step;
use super::failure::Ending;
use super::rebuild::Version;
use super::search::smallest;
use super::trials::Plan;
use super::undo::{Found, Undoing};
use crate::data::experiment::Obstacle;
use crate::repo::is_test_path;

/// How many edited lines of moved code are tried. The build tool is too slow for more than one.
const MOVED_LINES: usize = 20;

impl Undoing<'_, '_> {
    /// The test passes with all of these hunks undone.
    pub fn among(&mut self, hunks: &[PieceSet]) -> Step<Found> {
        let joined = |hunks: &[PieceSet]| hunks.iter().flatten().copied().collect();
        let needed = smallest(hunks, |tried| self.passes(&joined(tried)))?;
        self.narrowed(&joined(&needed))
    }

    /// The test passes with these hunks undone. Finds the statements among them that it takes.
    pub fn narrowed(&mut self, hunks: &PieceSet) -> Step<Found> {
        let whole = self.compilable(hunks)?.ok_or(Obstacle::Inconsistent)?;
        let with_callees = &whole.undone | &self.trials.pieces.callees(&whole.undone);
        if let Some(found) = self.in_moved_code(&with_callees)? {
            return Ok(found);
        }
        // The cause may be among the pieces that the compiler asked for.
        let mut pieces = self.suspects.ordered(&whole.undone);
        pieces.sort_by_key(|&piece| self.trials.pieces.all[piece].is_import);
        let clock = self.trials.site.clock.clone();
        let deadline = clock.spent() + clock.left() / if whole.needs_tool { 4.0 } else { 3.0 };
        let mut best = (hunks.clone(), whole);
        let mut improves = |undoing: &mut Self, tried: &[usize]| {
            let tried = PieceSet::from_iter(tried.iter().copied());
            if clock.spent() > deadline {
                return Ok(false);
            }
            let Some(version) = undoing.compilable(&tried)? else {
                return Ok(false);
            };
            let passes = undoing.ending(&version)? == Ending::Passed;
            if passes && (version.undone.len(), tried.len()) < (best.1.undone.len(), best.0.len()) {
                best = (tried, version);
            }
            Step::Ok(passes)
        };
        if pieces.len() > 1 {
            let needed = smallest(&pieces, |tried| improves(self, tried))?;
            // One piece can stand for a smaller one that it takes along.
            let taken_along = self.compilable(&PieceSet::from_iter(needed.iter().copied()))?;
            let taken_along = taken_along
                .map(|version| version.undone)
                .unwrap_or_default();
            let is_worth_it =
                |piece: &&usize| taken_along.contains(piece) && !needed.contains(piece);
            for &piece in pieces.iter().filter(is_worth_it).take(8) {
                if !self.trials.pieces.all[piece].is_import
                    && !is_test_path(self.trials.pieces.path(piece))
                {
                    improves(self, &[piece])?;
                }
            }
        }
        self.with_own_callees(best.0, best.1)
    }

    /// Gives each line inside these pieces that was edited as it moved there its former text.
    pub fn in_moved_code(&mut self, around: &PieceSet) -> Step<Option<Found>> {
        let pieces = self.trials.pieces;
        let lines = pieces.in_moved_code().filter(|&line| {
            around
                .iter()
                .any(|&piece| pieces.all[piece].holds(&pieces.all[line]))
                && self.suspects.is_plausible(&PieceSet::from([line]))
        });
        for line in self
            .suspects
            .ordered(&lines.collect())
            .into_iter()
            .take(MOVED_LINES)
        {
            let version = self.trials.rebuilder.version(PieceSet::from([line]));
            if self.trials.build(&version)?.errors.is_empty()
                && self.ending(&version)? == Ending::Passed
            {
                return Ok(Some(Found::Culprit {
                    cause: version.undone.clone(),
                    version,
                }));
            }
            if version.needs_tool {
                break;
            }
        }
        Ok(None)
    }

    /// Undoing a call is enough where the slip is in the new method that it calls, so a method that exists only for
    /// the cause belongs to it.
    fn with_own_callees(&mut self, cause: PieceSet, version: Version) -> Step<Found> {
        let callees = self.trials.pieces.callees(&version.undone);
        let whole = self.trials.rebuilder.version(&version.undone | &callees);
        let is_cheap = !whole.needs_tool
            || self.trials.site.clock.left() > self.trials.site.clock.spent() * 2.0;
        if !callees.is_empty()
            && is_cheap
            && self.trials.build(&whole)?.errors.is_empty()
            && self.ending(&whole)? == Ending::Passed
        {
            return Ok(Found::Culprit {
                cause: &cause | &callees,
                version: whole,
            });
        }
        Ok(Found::Culprit { cause, version })
    }

    /// Those of the other tests that no part of the cause mends. This test may have met two faults, and they only one.
    pub fn needing_all(
        &mut self,
        cause: &PieceSet,
        version: &Version,
        others: &[usize],
    ) -> Step<Vec<usize>> {
        let callees = self.trials.pieces.callees(&version.undone);
        let hunks = self.suspects.hunks(&(cause - &callees), self.trials.pieces);
        let mut others = self
            .trials
            .affordable(self.test, others, hunks.len())
            .split_off(1);
        for hunk in hunks.iter().filter(|_| hunks.len() > 1) {
            let rest: PieceSet = hunks
                .iter()
                .filter(|other| *other != hunk)
                .flatten()
                .copied()
                .collect();
            if !others.is_empty()
                && let Some(part) = self
                    .compilable(&rest)?
                    .filter(|part| !hunk.is_subset(&part.undone))
            {
                let trial = self.trials.run(&part, &others, Plan::default())?;
                others.retain(|&other| trial.of(other) != Ending::Passed);
            }
        }
        Ok(others)
    }
}
