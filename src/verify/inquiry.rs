//! Settles why one failing test fails. `docs/proof.md` describes the steps.

use super::change::PieceSet;
use super::clock::{Step, quoted};
use super::confirm::{Side, Standing};
use super::failure::Ending;
use super::rebuild::Version;
use super::scratch::Overlay;
use super::suspects::{Suspects, own_pieces};
use super::trials::{Plan, Trial, Trials};
use super::undo::{Found, Undoing};
use crate::data::experiment::{Explanation, Obstacle};
use crate::data::trace::Trace;

pub struct Inquiry<'t, 'a> {
    pub trials: &'t mut Trials<'a>,
    pub test: usize,
    /// The other failing tests, which may have the same cause.
    pub others: &'t [usize],
    /// The causes that have been proved for some of those.
    pub known: &'t [PieceSet],
    /// Whether other tests are waiting, so that a long search is given up for now.
    pub is_hurried: bool,
    /// Whether the test has passed on unchanged code. It is then neither the change's fault nor older.
    pub has_passed: bool,
}

pub struct Settled {
    /// The test, and the others for which the same was shown.
    pub tests: Vec<usize>,
    pub explanation: Explanation,
    pub is_proved: bool,
    /// For a culprit: its pieces, and the version without it.
    pub undone: Option<(PieceSet, Version)>,
}

impl Inquiry<'_, '_> {
    /// Tries a warm JVM first. Where its results contradict each other, every trial gets a JVM of its own.
    pub fn settle(&mut self) -> Step<Settled> {
        self.trials.take_up(self.test);
        self.trials
            .site
            .clock
            .afford(self.trials.build.seconds(&[self.test]))?;
        let trace = self.trials.build.spectrum.tests[self.test].trace.as_deref();
        // Re-runs go without the recording, so such a test would pass and be taken for flaky.
        if Trace::parse(trace.unwrap_or_default())
            .root()
            .and_then(|root| root.frames.first())
            .is_some_and(|frame| frame.class.starts_with("sun.faultline."))
        {
            let message = "the exception was thrown in faultline's own agent".to_owned();
            return Err(Obstacle::NotReproduced { message });
        }
        let launch = self.trials.launch(self.test).ok_or(Obstacle::NoLaunch)?;
        if !launch.uses_modules() {
            match self.attempt() {
                Err(Obstacle::Inconsistent | Obstacle::NotReproduced { .. }) => self.trials.cool(),
                settled => return settled,
            }
        }
        self.trials.is_always_fresh = true;
        self.attempt()
    }

    fn attempt(&mut self) -> Step<Settled> {
        let trials = &mut *self.trials;
        let unread = Suspects::new(
            self.test,
            &[],
            trials.build,
            trials.pieces,
            &trials.rebuilder,
        );
        let likeliest = unread.ordered(&trials.pieces.whole().collect());
        trials.rebuilder.warm_up(
            likeliest.iter().map(|&piece| trials.pieces.all[piece].file),
            &trials.scratch,
        )?;

        let mut control = trials.run(&Version::default(), &[self.test], Plan::default())?;
        // Some tests go on from where earlier ones left off, and alone they fail in a way of their own.
        if control.of(self.test) == Ending::Different
            && control.refused.is_none()
            && trials.find_prelude(self.test, &Version::default(), Ending::reproduces)?
        {
            control = trials.run(&Version::default(), &[self.test], Plan::default())?;
        }
        match control.of(self.test) {
            Ending::Passed => self.explain_pass(&control),
            Ending::Same | Ending::Alike if self.has_passed => self.flaky(),
            Ending::Same | Ending::Alike => match self.explain_failure(&control) {
                Err(Obstacle::Inconsistent) => self.flaky(),
                // Chance is the one explanation that needs no other version.
                Err(
                    obstacle @ (Obstacle::NoChange
                    | Obstacle::NeedsChange
                    | Obstacle::FailsDifferently { .. }
                    | Obstacle::CannotBuild { .. }),
                ) => {
                    let repeats = self.trials.repeat(self.test, false)?;
                    if repeats.passed() > 0 {
                        self.flaky()
                    } else {
                        Err(obstacle)
                    }
                }
                settled => settled,
            },
            Ending::Different | Ending::Absent => Err(match control.refused {
                Some(refused) => Obstacle::Fenced {
                    refused: quoted(&refused),
                },
                None => Obstacle::NotReproduced {
                    message: quoted(control.surprise.as_deref().unwrap_or("it did not run")),
                },
            }),
        }
    }

    fn explain_failure(&mut self, control: &Trial) -> Step<Settled> {
        let trials = &mut *self.trials;
        if trials.pieces.files.is_empty() {
            return Err(control
                .refused
                .as_ref()
                .map_or(Obstacle::NoChange, |refused| Obstacle::Fenced {
                    refused: quoted(refused),
                }));
        }
        trials.rebuilder.note_read(&control.read);
        trials.rebuilder.check_warm_up()?;
        let suspects = Suspects::new(
            self.test,
            &control.read,
            trials.build,
            trials.pieces,
            &trials.rebuilder,
        );
        let is_new_test = suspects.is_new_test();
        let mut undoing = Undoing::new(trials, self.test, suspects, self.is_hurried);
        match undoing.search(self.known, control.of(self.test))? {
            Found::Culprit { cause, version } => {
                let others = undoing.needing_all(&cause, &version, self.others)?;
                let (with, without) = (
                    Side {
                        version: &trials.rebuilder.control(&version),
                        after: &[],
                    },
                    Side {
                        version: &version,
                        after: &[],
                    },
                );
                match trials.alternate(self.test, &others, with, without)? {
                    Standing::Confirmed(tests) => Ok(Settled {
                        undone: Some((cause, version)),
                        ..proved(tests, Explanation::Change(Box::default()))
                    }),
                    _ => Err(Obstacle::Inconsistent),
                }
            }
            Found::Older(old, trial) => self.explain_older(&old, &trial, is_new_test),
        }
    }

    fn explain_older(&mut self, old: &Version, trial: &Trial, is_new_test: bool) -> Step<Settled> {
        if let Some(settled) = self.without_leftovers()? {
            return Ok(settled);
        }
        // Alone it may fail in every version only because it goes on from where earlier tests left off.
        if self
            .trials
            .find_prelude(self.test, old, |ending| ending == Ending::Passed)?
        {
            return self.attempt();
        }
        if let Some(path) = self.trials.not_undone(self.test, old, trial)? {
            return Err(Obstacle::CannotUndo { path });
        }
        let (build, pieces) = (self.trials.build, self.trials.pieces);
        let method = |test: usize| {
            (
                &build.spectrum.tests[test].class,
                build.spectrum.tests[test].method_name(),
            )
        };
        // A new test needs a search of its own, as one slip in a fix fails it just as the old code does.
        let is_alike = |other: &usize| match is_new_test {
            true => method(*other) == method(self.test),
            false => own_pieces(*other, build, pieces).1.is_empty(),
        };
        let others: Vec<_> = self.others.iter().copied().filter(is_alike).collect();
        let before = self.trials.log.failures();
        let standing = self.trials.repeat_older(
            self.test,
            &others,
            old,
            trial.of(self.test) == Ending::Alike,
        )?;
        let runs = self.trials.log.failures() - before + 1;
        let explanation = Explanation::Older { is_new_test, runs };
        match standing {
            Standing::Confirmed(tests) => Ok(proved(tests, explanation)),
            Standing::Unconfirmed => Ok(Settled {
                is_proved: false,
                ..proved(vec![self.test], explanation)
            }),
            Standing::Refuted => Err(Obstacle::Inconsistent),
        }
    }

    /// A file that another test left in the build's folders fails the test in every version.
    fn without_leftovers(&mut self) -> Step<Option<Settled>> {
        let trials = &mut *self.trials;
        let launch = trials.launch(self.test).ok_or(Obstacle::NoLaunch)?;
        let mut leftovers = trials
            .scratch
            .created_since(launch.folder(), launch.started());
        leftovers.retain(|path| {
            !launch.class_path.contains(path)
                && path.extension().is_none_or(|ending| ending != "class")
        });
        trials.hidden = Overlay::from_iter(leftovers.into_iter().map(|path| (path, None)));
        if trials
            .run(&Version::default(), &[self.test], Plan::default())?
            .of(self.test)
            != Ending::Passed
        {
            trials.hidden.clear();
            return Ok(None);
        }
        let order = self.order();
        self.trials.hidden.clear();
        order?.ok_or(Obstacle::Inconsistent).map(Some)
    }

    fn explain_pass(&mut self, control: &Trial) -> Step<Settled> {
        self.trials.prepare_fresh(&Version::default(), self.test)?;
        self.has_passed |= self.trials.is_always_fresh;
        let repeats = self.trials.repeat(self.test, false)?;
        if repeats.passed() < repeats.runs() {
            return self.flaky();
        }
        let order = match self.order() {
            Err(Obstacle::Inconsistent) => return self.flaky(),
            Err(Obstacle::BudgetSpent { .. }) => {
                return Ok(Settled {
                    is_proved: false,
                    ..self.counted()
                });
            }
            order => order?,
        };
        match (order, &control.refused) {
            (Some(order), _) => Ok(order),
            // It may pass only because the fence kept it from what fails it.
            (None, Some(refused)) => Err(Obstacle::Fenced {
                refused: quoted(refused),
            }),
            (None, None) if self.trials.passes_fresh(self.test)? => Ok(self.counted()),
            (None, None) => Err(Obstacle::Inconsistent),
        }
    }

    fn order(&mut self) -> Step<Option<Settled>> {
        let after = self.trials.polluters(self.test)?;
        if after.is_empty() {
            return Ok(None);
        }
        let others: Vec<_> = self
            .others
            .iter()
            .copied()
            .filter(|other| !after.contains(other))
            .collect();
        match self.trials.confirm_order(self.test, &others, &after)? {
            Standing::Confirmed(tests) => Ok(Some(proved(tests, Explanation::Order { after }))),
            _ => Err(Obstacle::Inconsistent),
        }
    }

    /// For a test whose runs have contradicted each other.
    fn flaky(&mut self) -> Step<Settled> {
        self.trials.cool();
        self.trials.clear_temporary()?;
        let repeats = self.trials.repeat(self.test, true)?;
        // The build's failure counts as a run in a fresh JVM.
        let passes_as_built = self.trials.is_always_fresh && self.has_passed_unchanged();
        match self.trials.shows_chance(&repeats) || passes_as_built {
            true => Ok(self.counted()),
            false => Err(Obstacle::Inconsistent),
        }
    }

    fn has_passed_unchanged(&self) -> bool {
        self.trials
            .log
            .unchanged()
            .any(|known| known.is_fresh && known.passed > 0)
            && self.trials.log.unchanged().any(|known| known.failed > 0)
    }

    /// Flaky, with the count of all its runs on unchanged code.
    fn counted(&self) -> Settled {
        let passed = self.trials.log.unchanged().map(|known| known.passed).sum();
        let runs = self
            .trials
            .log
            .unchanged()
            .map(|known| known.passed + known.failed + known.other)
            .sum();
        proved(vec![self.test], Explanation::Flaky { passed, runs })
    }
}

fn proved(tests: Vec<usize>, explanation: Explanation) -> Settled {
    Settled {
        tests,
        explanation,
        is_proved: true,
        undone: None,
    }
}
