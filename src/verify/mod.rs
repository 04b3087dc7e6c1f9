//! Establishes why tests fail, by re-running them. `docs/proof.md` describes the method and its limits.

mod chance;
mod change;
mod clock;
mod confirm;
mod culprit;
mod failure;
mod inquiry;
mod jvm;
mod log;
mod narrow;
mod rebuild;
mod red_build;
mod scratch;
mod search;
mod suspects;
mod trials;
mod undo;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

pub use clock::Clock;
pub use red_build::RedBuild;

use self::change::{PieceSet, Pieces};
use self::clock::Step;
use self::failure::Failure;
use self::inquiry::{Inquiry, Settled};
use self::jvm::Site;
use self::rebuild::Version;
use self::trials::Trials;
use crate::build::description::Description;
use crate::build::janitor::Janitor;
use crate::build::launch::Launch;
use crate::build::{compile, tools};
use crate::data::experiment::{Conclusion, Experiment, Explanation, Obstacle, Verification};
use crate::repo::FileVersions;

/// So many tests do not fail together by rare chance.
const COINCIDENCE: usize = 3;

pub struct Request<'a> {
    pub build: RedBuild<'a>,
    /// The failing tests that count.
    pub failing: Vec<usize>,
    /// Those of them that seem to have failed because of the environment.
    pub unpromising: FxHashSet<usize>,
    /// Empty where there is no change to undo.
    pub change: Vec<FileVersions>,
    /// The repository's root, or the build's where there is none.
    pub checkout: &'a Path,
    /// The run's private folder, and each build's folder in it.
    pub run: &'a Path,
    pub builds: &'a [PathBuf],
    /// The arguments of the build's command, if the user typed it.
    pub typed: &'a [OsString],
    pub is_fenced: bool,
    pub clock: Clock,
}

/// What `verify` is busy with.
pub enum Progress<'a> {
    Rerunning { test: usize },
    Concluded(&'a Conclusion),
    MeasuringPassingTests,
}

/// Never fails: what goes wrong becomes the reason that the tests' causes are not established.
pub fn verify(request: Request, progress: &mut dyn FnMut(Progress)) -> Verification {
    let mut verification = Verification::default();
    let executions = request.build.executions;
    let mut failing = request.failing.clone();
    failing.sort_by_key(|&test| executions[test].build);
    // A script can start several builds, each with launches of its own.
    for tests in failing.chunk_by(|&one, &other| executions[one].build == executions[other].build) {
        let mut account = Account {
            request: &request,
            verification: &mut verification,
            pending: tests.to_vec(),
            culprits: Vec::new(),
        };
        if let Err(obstacle) =
            account.verify_build(&request.builds[executions[tests[0]].build], progress)
        {
            let pending = std::mem::take(&mut account.pending);
            account.give_up(pending, obstacle, Vec::new());
        }
    }
    verification
        .conclusions
        .retain(|conclusion| !conclusion.tests.is_empty());
    verification
        .conclusions
        .iter_mut()
        .for_each(|conclusion| conclusion.tests.sort_unstable());
    doubt_coincidence(&mut verification.conclusions);
    verification.seconds = request.clock.spent();
    verification
}

/// Several tests that failed in one build and never again more likely met something that a re-run lacks than chance.
fn doubt_coincidence(conclusions: &mut [Conclusion]) {
    let never_failed = |known: &&mut Conclusion| matches!(known.explanation, Explanation::Flaky { passed, runs } if passed == runs);
    let never_failed: Vec<_> = conclusions.iter_mut().filter(never_failed).collect();
    if never_failed.len() >= COINCIDENCE {
        never_failed
            .into_iter()
            .for_each(|known| known.is_proved = false);
    }
}

/// Which of one build's failing tests are settled.
struct Account<'a> {
    request: &'a Request<'a>,
    verification: &'a mut Verification,
    pending: Vec<usize>,
    /// For each proved culprit: the index of its conclusion, its pieces, and the version without it.
    culprits: Vec<(usize, PieceSet, Version)>,
}

impl Account<'_> {
    fn verify_build(&mut self, folder: &Path, progress: &mut dyn FnMut(Progress)) -> Step<()> {
        let request = self.request;
        request.clock.check()?;
        let launches = Launch::read_all(folder)?;
        let mut description = Description::read(folder, str::to_owned)?;
        if launches.is_empty() || description.command.is_empty() {
            return Err(Obstacle::NoLaunch);
        }
        if description.is_gradle {
            description
                .command
                .extend(compile::typed_gradle_options(request.typed));
        }
        let work = tempfile::Builder::new()
            .prefix("verify")
            .tempdir_in(request.run)?;
        let site = Site {
            janitor: Janitor::start(request.run)?,
            clock: request.clock.clone(),
            checkout: request.checkout.to_owned(),
            used: (description
                .modules
                .iter()
                .map(|module| module.folder.clone()))
            .chain([description.folder.clone()])
            .chain(launches.iter().flat_map(Launch::entries))
            .collect(),
            run: request.run.to_owned(),
            folder: dunce::canonicalize(work.path())?,
            runner: tools::unpack_runner(work.path())?,
            is_fenced: request.is_fenced,
        };
        let pieces = Pieces::new(request.change.clone())?;
        let mut trials = Trials::new(&request.build, description, &launches, &pieces, &site)?;
        let settled = self.settle_all(&mut trials, progress);
        for (index, _, version) in &self.culprits {
            let conclusion = &mut self.verification.conclusions[*index];
            if let Explanation::Change(culprit) = &mut conclusion.explanation {
                progress(Progress::MeasuringPassingTests);
                // The cause stands whatever becomes of this.
                trials.measure(culprit, version).ok();
            }
        }
        self.verification.trials += trials.count;
        settled
    }

    fn settle_all(&mut self, trials: &mut Trials, progress: &mut dyn FnMut(Progress)) -> Step<()> {
        let (build, clock) = (trials.build, &self.request.clock);
        let tests = &build.spectrum.tests;
        let failure = |&test: &usize| {
            (
                test,
                Failure::new(
                    tests[test].trace.as_deref().unwrap_or_default(),
                    &tests[test].class,
                ),
            )
        };
        let failures: FxHashMap<_, _> = self.pending.iter().map(failure).collect();
        // The quickest first, unless it blames the environment or only echoes another's failure.
        self.pending.sort_by_cached_key(|test| {
            let tenths = (build.seconds(&[*test]) * 10.0) as u64;
            (
                self.request.unpromising.contains(test),
                failures[test].is_echo(),
                tenths,
            )
        });
        let mut postponed = FxHashSet::default();
        while let Some(&test) = self.pending.first() {
            progress(Progress::Rerunning { test });
            let is_alike = |other: &usize| {
                let is_same_method = tests[*other].class == tests[test].class
                    && tests[*other].method_name() == tests[test].method_name();
                is_same_method || failures[other].resembles(&failures[&test])
            };
            // One test that is hard to explain must not use up the time of those that have not had a turn.
            let is_waiting = |other: &usize| {
                !postponed.contains(other)
                    && !is_alike(other)
                    && !self.request.unpromising.contains(other)
            };
            let is_hurried = !postponed.contains(&test)
                && self.pending.iter().any(is_waiting)
                && clock.spent() < clock.left() / 2.0;
            let explained = (self.culprits.iter())
                .flat_map(|culprit| &self.verification.conclusions[culprit.0].tests);
            let others: Vec<_> = self.pending[1..].iter().chain(explained).copied().collect();
            let known: Vec<_> = self
                .culprits
                .iter()
                .map(|culprit| culprit.1.clone())
                .collect();
            match (Inquiry {
                trials,
                test,
                others: &others,
                known: &known,
                is_hurried,
                has_passed: false,
            })
            .settle()
            {
                Ok(settled) => {
                    let index = self.conclude(test, settled, trials)?;
                    progress(Progress::Concluded(&self.verification.conclusions[index]));
                }
                Err(obstacle @ (Obstacle::Interrupted | Obstacle::Fault { .. })) => {
                    return Err(obstacle);
                }
                Err(obstacle) => {
                    let alike: Vec<_> = self
                        .pending
                        .extract_if(.., |other| is_alike(other))
                        .collect();
                    if is_hurried && matches!(obstacle, Obstacle::BudgetSpent { .. }) {
                        postponed.extend(alike.iter().copied());
                        self.pending.extend(alike);
                    } else {
                        self.give_up(alike, obstacle, std::mem::take(&mut trials.log.experiments));
                    }
                    clock.check()?;
                }
            }
        }
        Ok(())
    }

    /// Returns the index of the conclusion.
    fn conclude(&mut self, test: usize, mut settled: Settled, trials: &mut Trials) -> Step<usize> {
        let conclusions = &mut self.verification.conclusions;
        let mut tests: Vec<_> = self
            .pending
            .extract_if(.., |pending| settled.tests.contains(pending))
            .collect();
        if let Some((cause, version)) = settled.undone {
            if let Some(same) = self.culprits.iter().find(|known| known.2 == version) {
                conclusions[same.0].tests.extend(tests);
                return Ok(same.0);
            }
            // Undoing a call can mend a few tests where undoing the fault in what it calls mends them all.
            let is_outdone = |known: &mut (usize, _, _)| {
                conclusions[known.0]
                    .tests
                    .iter()
                    .all(|test| settled.tests.contains(test))
            };
            for outdone in self.culprits.extract_if(.., is_outdone).collect::<Vec<_>>() {
                tests.append(&mut conclusions[outdone.0].tests);
            }
            settled.explanation = match trials.describe(test, &cause, &version) {
                Ok(culprit) => Explanation::Change(Box::new(culprit)),
                Err(obstacle) => {
                    self.pending.extend(tests);
                    return Err(obstacle);
                }
            };
            self.culprits.push((conclusions.len(), cause, version));
        }
        conclusions.push(Conclusion {
            tests,
            explanation: settled.explanation,
            is_proved: settled.is_proved,
            experiments: std::mem::take(&mut trials.log.experiments),
            seconds: self.request.clock.spent(),
            trials: self.verification.trials + trials.count,
        });
        Ok(conclusions.len() - 1)
    }

    fn give_up(&mut self, tests: Vec<usize>, obstacle: Obstacle, experiments: Vec<Experiment>) {
        let explanation = Explanation::Unknown { obstacle };
        let conclusions = &mut self.verification.conclusions;
        match conclusions
            .iter_mut()
            .find(|known| known.explanation == explanation)
        {
            Some(same) => same.tests.extend(tests),
            None => conclusions.push(Conclusion {
                tests,
                explanation,
                is_proved: false,
                experiments,
                seconds: self.request.clock.spent(),
                trials: 0,
            }),
        }
    }
}
