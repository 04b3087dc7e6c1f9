//! Repeats what a search found, so that chance is not taken for a cause.
//!
//! A test that fails at random with probability p gives f failures and s passes, in a set order, with probability
//! p^f (1-p)^s. The numbers here keep that under 1 in 350 for any p in the case of a culprit or a polluter, and for any
//! p up to 0.9 in the case of an older failure. `docs/proof.md` has the sums.

use std::path::PathBuf;

use super::clock::Step;
use super::failure::Ending;
use super::rebuild::Version;
use super::trials::{Jvm, Plan, Trial, Trials};

/// Which runs must fail. It has no period, so a test that fails every other time cannot keep step.
const MUST_FAIL: [bool; 13] = [
    false, true, true, false, true, false, false, true, true, false, false, true, false,
];
/// Slow tests get only this many of those runs.
const FEWEST_RUNS: usize = 7;
/// A run is quick if it takes less than this many seconds.
const QUICK: f64 = 0.12;
const OLDER_RUNS: usize = 53;
const OLDER_FRESH_RUNS: usize = 2;
/// Runs with the project's classes loaded anew go on for this many seconds. The rest keep the classes.
const RELOADING_SECONDS: f64 = 2.0;

/// One side of an experiment.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub version: &'a Version,
    pub after: &'a [usize],
}

/// How a claim stood up.
pub enum Standing {
    /// For these tests.
    Confirmed(Vec<usize>),
    /// Nothing spoke against it, but the budget does not allow enough runs.
    Unconfirmed,
    Refuted,
}

impl Trials<'_> {
    /// Checks that `test` fails on one side and passes on the other, and finds the `others` that do the same.
    pub fn alternate(
        &mut self,
        test: usize,
        others: &[usize],
        failing: Side,
        passing: Side,
    ) -> Step<Standing> {
        let mut group = self.affordable(test, others, MUST_FAIL.len());
        // The build has shown the failure in a fresh JVM, unless other tests caused it.
        let last = if failing.after.is_empty() {
            (false, passing)
        } else {
            (true, failing)
        };
        self.prepare_fresh(last.1.version, test)?;
        let mut is_quick = true;
        for (round, must_fail) in MUST_FAIL.into_iter().enumerate() {
            if round >= FEWEST_RUNS && !is_quick {
                break;
            }
            let side = if must_fail { failing } else { passing };
            let trial = self.run(side.version, &group, Plan::after(side.after))?;
            is_quick = trial.seconds < QUICK;
            if !keep_expected(&mut group, &trial, must_fail, test) {
                return self.refuted(test, others, &group, |trials| {
                    trials.alternate(test, &[], failing, passing)
                });
            }
        }
        let trial = self.run(
            last.1.version,
            &group,
            Plan {
                after: last.1.after,
                jvm: Jvm::Fresh,
                ..Plan::default()
            },
        )?;
        match keep_expected(&mut group, &trial, last.0, test) {
            true => Ok(Standing::Confirmed(group)),
            false => self.refuted(test, others, &group, |trials| {
                trials.alternate(test, &[], failing, passing)
            }),
        }
    }

    /// The other tests may have got in the way, so the test has one more chance alone.
    fn refuted(
        &mut self,
        test: usize,
        others: &[usize],
        group: &[usize],
        alone: impl FnOnce(&mut Self) -> Step<Standing>,
    ) -> Step<Standing> {
        let earlier = |other: &usize| {
            self.build.executions[*other].position < self.build.executions[test].position
        };
        match !others.is_empty() && group.iter().any(earlier) {
            true => alone(self),
            false => Ok(Standing::Refuted),
        }
    }

    /// Checks that `test` never passes in the `old` version, and finds the `others` that fail there as in the build.
    pub fn repeat_older(
        &mut self,
        test: usize,
        others: &[usize],
        old: &Version,
        has_other_data: bool,
    ) -> Step<Standing> {
        let mut group = self.affordable(test, others, OLDER_RUNS);
        self.prepare_fresh(old, test)?;
        // Alone, since a test that another one pollutes fails in any version.
        for other in group.split_off(1) {
            let unchanged = self.run(&Version::default(), &[other], Plan::default())?;
            let without = self.run(old, &[other], Plan::default())?;
            if unchanged.of(other).reproduces()
                && without
                    .of(other)
                    .is_older_than(unchanged.of(other), has_other_data)
                && without.refused.is_none()
            {
                group.push(other);
            }
        }
        // And in company, since one that relies on earlier tests fails alone in any version.
        if let Some(&last) = group[1..]
            .iter()
            .max_by_key(|&&other| self.build.executions[other].position)
        {
            let after = &self.quick_earlier(last);
            let trial = self.run(old, &group[1..], Plan::after(after))?;
            group.retain(|&member| member == test || trial.of(member) != Ending::Passed);
        }
        let clock = self.site.clock.clone();
        let start = clock.spent();
        for round in 0..OLDER_RUNS + OLDER_FRESH_RUNS {
            let jvm = match round {
                OLDER_RUNS.. => Jvm::Fresh,
                _ if round < 2 || clock.spent() - start < RELOADING_SECONDS => Jvm::Warm,
                _ => Jvm::Unreloaded,
            };
            let trial = self.run(old, &group, Plan::in_jvm(jvm))?;
            // In the classes of an earlier run, what that run left can change how a test fails.
            let still_fails = |ending: Ending| {
                ending.reproduces() || (jvm == Jvm::Unreloaded && ending == Ending::Different)
            };
            group.retain(|&member| still_fails(trial.of(member)));
            if !group.contains(&test) {
                return Ok(Standing::Refuted);
            }
            if round == OLDER_RUNS {
                self.prepare_fresh(old, test)?;
            }
            let is_cheapest = jvm == Jvm::Unreloaded || (self.is_always_fresh && round > 1);
            if is_cheapest
                && clock
                    .afford(trial.seconds * OLDER_RUNS.saturating_sub(round) as f64)
                    .is_err()
            {
                return Ok(Standing::Unconfirmed);
            }
        }
        Ok(Standing::Confirmed(group))
    }

    /// `test`, and as many of the others as can be run so often in half of the time that is left.
    pub fn affordable(&self, test: usize, others: &[usize], runs: usize) -> Vec<usize> {
        let mut seconds = self.site.clock.left() / 2.0;
        let fits = |other: &&usize| {
            seconds -= (self.build.seconds(&[**other]) + 0.002) * runs as f64;
            seconds > 0.0
        };
        [test]
            .into_iter()
            .chain(others.iter().take_while(fits).copied())
            .collect()
    }

    /// Something that `trial` of the `old` version depended on, and that still is as the change or the build left it.
    pub fn not_undone(
        &mut self,
        test: usize,
        old: &Version,
        trial: &Trial,
    ) -> Step<Option<String>> {
        let (built, launch) = (self.build(old)?, self.launch(test));
        let (description, checkout) = (&self.rebuilder.description, &self.site.checkout);
        let Some(launch) = launch else {
            return Ok(None);
        };
        let changed: Vec<_> = self
            .pieces
            .files
            .iter()
            .map(|file| checkout.join(file.path()))
            .collect();
        let read_outside = changed
            .iter()
            .find(|path| trial.read_outside.contains(path));
        let was_written = |path: &&PathBuf| {
            let written = path.metadata().and_then(|file| file.modified());
            path.starts_with(checkout)
                && !built.overlay.contains_key(*path)
                && written.is_ok_and(|time| time >= launch.started())
        };
        // A module that this build took from a repository may have been installed with the change in it.
        let is_installed = |jar: &&PathBuf| {
            let mut modules = changed
                .iter()
                .filter(|path| crate::repo::is_code(&path.to_string_lossy()))
                .filter_map(|path| description.module_of(path));
            let is_its = |name: &str| {
                jar.ancestors()
                    .nth(2)
                    .is_some_and(|folder| folder.ends_with(name))
            };
            !self.scratch.holds(jar)
                && modules.any(|module| {
                    is_its(&module.name) && !launch.class_path.contains(&module.outputs[0])
                })
        };
        let settings = |described| launch.suite_in(described).map(|suite| &suite.rest);
        let has_other_settings = built
            .description
            .as_ref()
            .is_some_and(|old| settings(old) != settings(description));
        let build_file = changed.iter().find(|path| {
            has_other_settings && crate::build::is_build_file(&path.to_string_lossy())
        });
        let path = (read_outside.or(trial.read.iter().find(was_written)))
            .or(launch.class_path.iter().find(is_installed))
            .or(build_file);
        let shown = |path: &PathBuf| match path.strip_prefix(checkout) {
            Ok(inside) => crate::text::slashed(inside),
            Err(_) => path.file_name().unwrap_or_default().display().to_string(),
        };
        Ok(path.map(shown).or(self.build.unreadable.first().cloned()))
    }
}

/// Drops the tests that did not end as they must. False if `test` is one of them, and then it drops none.
fn keep_expected(group: &mut Vec<usize>, trial: &Trial, must_fail: bool, test: usize) -> bool {
    let is_expected = |member: &usize| match must_fail {
        true => trial.of(*member).reproduces(),
        false => trial.of(*member) == Ending::Passed,
    };
    if is_expected(&test) {
        group.retain(is_expected);
    }
    is_expected(&test)
}
