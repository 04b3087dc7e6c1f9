//! For a test that fails again: undoes parts of the change until it passes.

use std::time::Instant;

use rustc_hash::FxHashMap;

use super::change::PieceSet;
use super::clock::{Step, quoted};
use super::failure::Ending;
use super::rebuild::Version;
use super::suspects::Suspects;
use super::trials::{Jvm, Plan, Trial, Trials};
use crate::data::experiment::Obstacle;
use crate::repo::is_test_path;

/// The likeliest hunks are undone one by one before any bulk: at least so many, and more for so many seconds.
const QUICK: (usize, f64) = (3, 1.0);
/// How long a search may go on while other tests wait for their first.
const TURN_SECONDS: f64 = 5.0;
/// How often a version may be compiled again with more undone: by the warm compiler, and by the build tool.
const REPAIRS: (usize, usize) = (16, 3);

pub struct Undoing<'t, 'a> {
    pub trials: &'t mut Trials<'a>,
    pub test: usize,
    pub suspects: Suspects,
    hurried_since: Option<Instant>,
    tried: FxHashMap<Version, Ending>,
    /// The first thing that the fence refused, which may be why no version passed.
    refused: Option<String>,
    /// The first error of the last version that could not be made to compile.
    uncompiled: Option<String>,
}

pub enum Found {
    /// The test passes in `version`, in which `cause` is undone with whatever the compiler needs besides.
    Culprit { cause: PieceSet, version: Version },
    /// The test failed as in the build, in this trial of the version without the change.
    Older(Version, Trial),
}

impl<'t, 'a> Undoing<'t, 'a> {
    pub fn new(
        trials: &'t mut Trials<'a>,
        test: usize,
        suspects: Suspects,
        is_hurried: bool,
    ) -> Self {
        Self {
            trials,
            test,
            suspects,
            hurried_since: is_hurried.then(Instant::now),
            tried: FxHashMap::default(),
            refused: None,
            uncompiled: None,
        }
    }

    /// `known` has the causes of other tests, and `control` is how the unchanged test ended.
    pub fn search(&mut self, known: &[PieceSet], control: Ending) -> Step<Found> {
        let (pieces, suspects) = (self.trials.pieces, &self.suspects);
        let with = |keep: &dyn Fn(usize) -> bool| -> PieceSet {
            pieces.whole().filter(|&piece| keep(piece)).collect()
        };
        let warm = with(&|piece| !self.trials.rebuilder.needs_tool(pieces.all[piece].file));
        // The test's own edits come last: undoing a new assertion would hide the fault that it found.
        let others = with(&|piece| !suspects.own.contains(&piece));
        let production = &others & &with(&|piece| !is_test_path(pieces.path(piece)));
        // A new test keeps its helpers and data, and is tried against the old production code.
        let is_new_test = suspects.is_new_test();
        let everything = if is_new_test {
            production.clone()
        } else {
            with(&|_| true)
        };
        let mut singles = suspects.hunks(&others, pieces);
        singles.retain(|hunk| suspects.is_plausible(hunk));
        let own = suspects.hunks(&(&suspects.own - &suspects.pinned), pieces);

        // A line of moved code cannot be combined with other pieces, as a repair might try.
        let known: Vec<_> = known
            .iter()
            .filter(|cause| cause.iter().all(|piece| pieces.whole().contains(piece)))
            .cloned()
            .collect();
        let known = &known[..];
        let quick = known
            .iter()
            .chain(singles.iter().filter(|hunk| hunk.is_subset(&warm)));
        if let Some(found) = self.one_by_one(quick, known.len() + QUICK.0, QUICK.1)? {
            return Ok(found);
        }
        let plausible: PieceSet = singles.iter().flatten().copied().collect();
        let slow_favourite = singles.first().filter(|hunk| !hunk.is_subset(&warm));
        if slow_favourite.is_some() {
            // The other tests would need the build tool too.
            self.hurried_since = None;
        }
        let wholes = [
            &(&production & &warm) & &plausible,
            &production & &warm,
            &everything & &warm,
            slow_favourite.cloned().unwrap_or_default(),
            production.clone(),
            everything.clone(),
        ];
        if let Some(found) = self.in_bulk(&wholes)? {
            return Ok(found);
        }

        let old = self.old_version(&everything)?;
        let ending = old.as_ref().map(|old| old.1.of(self.test));
        if ending == Some(Ending::Passed) {
            // Only the build tool's version passes, so the warm compiler misses something in this project.
            let retries =
                old.is_some_and(|old| old.0.needs_tool) && self.trials.rebuilder.give_up_warm();
            return if retries {
                self.search(known, control)
            } else {
                Err(Obstacle::Inconsistent)
            };
        }
        // Other numbers mean other behaviour, unless the tests' own old text or data accounts for them.
        let has_other_data = everything != production
            && match self.compilable(&production)? {
                Some(version) => self.ending(&version)? != Ending::Alike,
                None => true,
            };
        let is_older = ending.is_some_and(|ending| ending.is_older_than(control, has_other_data));
        if (is_new_test || !is_older)
            && let Some(found) = self.in_moved_code(&everything)?
        {
            return Ok(found);
        }
        // A new test for a fix fails without the change too, even if one slip in the change is all that fails it now.
        if is_new_test || !is_older {
            self.give_way(!is_older)?;
            // Undoing an assertion shows nothing unless the old code has been seen to fail in another way.
            let rest = singles
                .iter()
                .chain(own.iter().filter(|_| !is_older && old.is_some()));
            if let Some(found) = self.one_by_one(rest, 0, self.trials.site.clock.left() / 2.0)? {
                return Ok(found);
            }
        }
        Err(match (self.refused.take(), old) {
            (Some(refused), _) => Obstacle::Fenced { refused },
            (_, Some((version, trial))) if is_older => return Ok(Found::Older(version, trial)),
            (_, Some(_)) if ending != Some(Ending::Absent) => {
                Obstacle::FailsDifferently { is_new_test }
            }
            (_, None) if !is_new_test => Obstacle::CannotBuild {
                message: self.uncompiled.take().unwrap_or_default(),
            },
            _ => Obstacle::NeedsChange,
        })
    }

    /// Ends a hurried search before a step that is slow, or once it has had its turn.
    fn give_way(&self, is_slow: bool) -> Step<()> {
        match self.hurried_since {
            Some(start) if is_slow || start.elapsed().as_secs_f64() > TURN_SECONDS => {
                Err(self.trials.site.clock.out_of_time())
            }
            _ => Ok(()),
        }
    }

    /// Undoes each hunk alone: the first `fewest` in any case, and more for as many `seconds`.
    fn one_by_one<'h>(
        &mut self,
        hunks: impl Iterator<Item = &'h PieceSet>,
        fewest: usize,
        seconds: f64,
    ) -> Step<Option<Found>> {
        let start = Instant::now();
        for (_, hunk) in hunks
            .enumerate()
            .take_while(|hunk| hunk.0 < fewest || start.elapsed().as_secs_f64() < seconds)
        {
            if self.passes(hunk)? {
                return self.narrowed(hunk).map(Some);
            }
        }
        Ok(None)
    }

    /// Undoes ever larger parts of the change, and searches the first with which the test passes.
    fn in_bulk(&mut self, wholes: &[PieceSet]) -> Step<Option<Found>> {
        let mut cleared = PieceSet::new();
        for whole in wholes.iter().filter(|whole| !whole.is_empty()) {
            self.give_way(self.trials.rebuilder.version(whole.clone()).needs_tool)?;
            let Some(version) = self.compilable(whole)? else {
                continue;
            };
            match self.ending(&version)? {
                Ending::Passed => {
                    let mut hunks = self.suspects.hunks(whole, self.trials.pieces);
                    hunks.sort_by_key(|hunk| hunk.is_subset(&cleared));
                    return self.among(&hunks).map(Some);
                }
                Ending::Same => cleared.extend(whole),
                _ => {}
            }
        }
        Ok(None)
    }

    fn old_version(&mut self, everything: &PieceSet) -> Step<Option<(Version, Trial)>> {
        let Some(version) = self.compilable(everything)? else {
            return Ok(None);
        };
        let version = self.trials.rebuilder.thorough(&version);
        self.give_way(version.needs_tool)?;
        let mut trial = self.run(&version)?;
        if trial.of(self.test) == Ending::Different {
            // What a warm JVM remembers, such as a host that it did not find, can change a message.
            trial = self
                .trials
                .run(&version, &[self.test], Plan::in_jvm(Jvm::Fresh))?;
        }
        Ok(Some((version, trial)))
    }

    pub fn passes(&mut self, pieces: &PieceSet) -> Step<bool> {
        match self.compilable(pieces)? {
            Some(version) => Ok(self.ending(&version)? == Ending::Passed),
            None => Ok(false),
        }
    }

    pub fn ending(&mut self, version: &Version) -> Step<Ending> {
        match self.tried.get(version) {
            Some(&known) => Ok(known),
            None => Ok(self.run(version)?.of(self.test)),
        }
    }

    fn run(&mut self, version: &Version) -> Step<Trial> {
        let trial = self.trials.run(version, &[self.test], Plan::default())?;
        self.trials.rebuilder.is_tool_trusted |=
            version.needs_tool && trial.of(self.test).reproduces();
        self.tried.insert(version.clone(), trial.of(self.test));
        self.refused = self.refused.take().or(trial.refused.as_deref().map(quoted));
        Ok(trial)
    }

    /// A version that compiles, with these pieces undone and as few others as we can find.
    pub fn compilable(&mut self, pieces: &PieceSet) -> Step<Option<Version>> {
        let mut undone = pieces - &self.suspects.pinned;
        // A failed compilation by the build tool costs seconds, so the plain needs are met beforehand.
        if self.trials.rebuilder.version(undone.clone()).needs_tool {
            undone = &self.trials.pieces.with_named(undone) - &self.suspects.pinned;
        }
        for round in 0.. {
            let version = self.trials.rebuilder.version(undone.clone());
            if round
                > if version.needs_tool {
                    REPAIRS.1
                } else {
                    REPAIRS.0
                }
            {
                break;
            }
            let built = self.trials.build(&version)?;
            let Some(error) = built.errors.first() else {
                return Ok(Some(version));
            };
            self.uncompiled = Some(quoted(&error.message));
            let more = self
                .trials
                .pieces
                .repairs(&undone, &self.suspects.pinned, &built.errors);
            if more.is_empty() {
                break;
            }
            undone.extend(more);
        }
        Ok(None)
    }
}
