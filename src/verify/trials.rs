//! Runs tests on a version of the project, and keeps the account of what was run.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::RedBuild;
use super::change::Pieces;
use super::clock::Step;
use super::failure::{Ending, Failure};
use super::jvm::{Answer, Runner, Selection, Site, Values};
use super::log::Log;
use super::rebuild::{Built, Rebuilder, Version};
use super::scratch::{Overlay, Scratch};
use crate::build::description::Description;
use crate::build::launch::Launch;
use crate::data::experiment::Obstacle;

/// A trial counts as hanging after this many seconds, and this many times as long as the control and its tests took.
const PATIENCE: (f64, f64) = (3.0, 4.0);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Jvm {
    /// One that has run other trials, with the project's classes loaded anew.
    #[default]
    Warm,
    /// The same with the classes of the last trial, so that a framework's set-up is not repeated.
    Unreloaded,
    Fresh,
}

#[derive(Clone, Copy, Default)]
pub struct Plan<'a> {
    /// They run first, and their results do not count.
    pub after: &'a [usize],
    pub jvm: Jvm,
    /// The methods whose values are wanted.
    pub watched: &'a [String],
}

impl<'a> Plan<'a> {
    pub fn after(after: &'a [usize]) -> Self {
        Self {
            after,
            ..Self::default()
        }
    }

    pub fn in_jvm(jvm: Jvm) -> Self {
        Self {
            jvm,
            ..Self::default()
        }
    }
}

#[derive(Default)]
pub struct Trial {
    pub endings: FxHashMap<usize, Ending>,
    pub values: FxHashMap<usize, Values>,
    /// The first line of a failure that was not the build's.
    pub surprise: Option<String>,
    pub refused: Option<String>,
    /// The files that it read and did not write, by their paths in the checkout.
    pub read: Vec<PathBuf>,
    /// Those that it read in the checkout itself, and not in the copy.
    pub read_outside: Vec<PathBuf>,
    pub seconds: f64,
}

impl Trial {
    pub fn of(&self, test: usize) -> Ending {
        self.endings.get(&test).copied().unwrap_or(Ending::Absent)
    }
}

pub struct Trials<'a> {
    pub build: &'a RedBuild<'a>,
    pub site: &'a Site,
    pub pieces: &'a Pieces,
    pub scratch: Scratch,
    pub rebuilder: Rebuilder<'a>,
    /// By module and suite.
    launches: FxHashMap<(&'a str, &'a str), Option<Rc<Launch>>>,
    /// Each with a digest of what it was started with. Only a few are kept, as each may take a test JVM's heap.
    warm: Vec<(u64, Runner)>,
    /// A JVM that has been started ahead of time, and has run nothing.
    spare: Option<(u64, Runner)>,
    /// Set while a warm JVM cannot be trusted with the test in hand.
    pub is_always_fresh: bool,
    /// Set while each trial must start with an empty temporary folder.
    pub clears_temporary: bool,
    /// Tests that set up what the test in hand needs, and so run before it in every trial.
    pub prelude: Vec<usize>,
    /// Files that are taken out of every version.
    pub hidden: Overlay,
    /// How long the test in hand took to run unchanged, once that is known.
    control_seconds: Option<f64>,
    /// The longest that a trial took in a JVM that had run nothing yet.
    cold_seconds: f64,
    in_hand: usize,
    pub log: Log,
    pub count: usize,
}

impl<'a> Trials<'a> {
    pub fn new(
        build: &'a RedBuild<'a>,
        mut description: Description,
        noted: &'a [Launch],
        pieces: &'a Pieces,
        site: &'a Site,
    ) -> Step<Self> {
        std::fs::create_dir_all(site.temporary())?;
        let scratch = Scratch::copy(site, "test")?;
        match Rebuilder::describe(&mut description, &scratch, site) {
            // The tests can still be re-run as they are, and the first attempt to build will say why it cannot.
            Err(Obstacle::CannotBuild { .. }) => {}
            described => described?,
        }
        // A JVM forgets an entry of its class path that does not exist when it first looks.
        for output in description.outputs().filter(|output| scratch.holds(output)) {
            std::fs::create_dir_all(scratch.path(output))?;
        }
        let unpacked = |launch: &'a Launch| {
            (
                (&*launch.module, &*launch.suite),
                Some(Rc::new(launch.unpacked(&description))),
            )
        };
        let launches: FxHashMap<_, _> = noted.iter().map(unpacked).collect();
        let class_path = launches
            .values()
            .flatten()
            .flat_map(|launch| launch.entries())
            .collect();
        Ok(Self {
            rebuilder: Rebuilder::new(description, class_path, pieces, &scratch, site),
            build,
            site,
            pieces,
            scratch,
            launches,
            warm: Vec::new(),
            spare: None,
            is_always_fresh: false,
            clears_temporary: false,
            prelude: Vec::new(),
            hidden: Overlay::new(),
            control_seconds: None,
            cold_seconds: 0.0,
            in_hand: 0,
            log: Log::default(),
            count: 0,
        })
    }

    /// Begins the account of another test.
    pub fn take_up(&mut self, test: usize) {
        (self.in_hand, self.control_seconds, self.is_always_fresh) = (test, None, false);
        self.log = Log::default();
        self.hidden.clear();
        self.prelude.clear();
    }

    /// Ends the warm JVMs, so that the next trial meets nothing that libraries remember.
    pub fn cool(&mut self) {
        self.warm.clear();
    }

    pub fn launch(&mut self, test: usize) -> Option<Rc<Launch>> {
        let execution = &self.build.executions[test];
        let description = &self.rebuilder.description;
        let key = (&*execution.module, &*execution.suite);
        if !self.launches.contains_key(&key) {
            let lender = self
                .launches
                .values()
                .flatten()
                .min_by_key(|launch| &launch.module);
            let lent = lender
                .and_then(|lender| lender.lent_to(&description.folder.join(key.0), description));
            self.launches.insert(key, lent.map(Rc::new));
        }
        self.launches[&key].clone()
    }

    pub fn build(&mut self, version: &Version) -> Step<Rc<Built>> {
        self.rebuilder.build(version, &mut self.scratch)
    }

    /// Starts the JVM of a fresh trial that is soon to come.
    pub fn prepare_fresh(&mut self, version: &Version, test: usize) -> Step<()> {
        let built = self.build(version)?;
        if let Some((digest, launch)) = self.launch_for(&built, test)
            // The JVM reads modules and jars as it starts, which is before the version is laid out.
            && !launch.uses_modules() && !version.needs_tool
            && self.spare.as_ref().is_none_or(|spare| spare.0 != digest)
        {
            self.spare = Some((
                digest,
                Runner::start(&launch, false, &self.scratch, self.site)?,
            ));
        }
        Ok(())
    }

    fn launch_for(&mut self, built: &Built, test: usize) -> Option<(u64, Rc<Launch>)> {
        let mut launch = self.launch(test)?;
        let tested = &self.rebuilder.description;
        if let Some((old, new)) = launch.suite_in(tested).zip(
            built
                .description
                .as_ref()
                .and_then(|new| launch.suite_in(new)),
        ) {
            launch = Rc::new(launch.adjusted(old, new).unpacked(tested));
        }
        let jars: Vec<_> = launch
            .class_path
            .iter()
            .filter_map(|entry| built.overlay.get(entry))
            .collect();
        Some((FxBuildHasher.hash_one((&launch, jars)), launch))
    }

    /// Runs the tests in the order that they had in the build.
    pub fn run(&mut self, version: &Version, tests: &[usize], plan: Plan) -> Step<Trial> {
        self.site.clock.check()?;
        let built = self.build(version)?;
        if let Some(error) = built.errors.first() {
            return Err(Obstacle::CannotBuild {
                message: super::clock::quoted(&error.message),
            });
        }
        match self.hidden.is_empty() {
            true => self.scratch.show(&built.overlay)?,
            false => self.scratch.show(
                &self
                    .hidden
                    .clone()
                    .into_iter()
                    .chain(built.overlay.clone())
                    .collect(),
            )?,
        }
        if self.clears_temporary {
            self.clear_temporary()?;
        }
        let executions = self.build.executions;
        let ordered: BTreeSet<_> = (tests.iter().chain(plan.after).chain(&self.prelude))
            .map(|&test| {
                (
                    (&executions[test].module, &executions[test].suite),
                    executions[test].position,
                    test,
                )
            })
            .collect();
        let (start, mut trial) = (Instant::now(), Trial::default());
        for together in Vec::from_iter(ordered).chunk_by(|one, other| one.0 == other.0) {
            let together: Vec<_> = together.iter().map(|placed| placed.2).collect();
            if let Some((digest, launch)) = self.launch_for(&built, together[0]) {
                let answer = self.run_together(&together, digest, &launch, plan)?;
                self.judge(&together, answer, &mut trial)?;
            }
        }
        trial.seconds = start.elapsed().as_secs_f64();
        self.control_seconds.get_or_insert(trial.seconds);
        self.count += 1;
        if tests.contains(&self.in_hand) {
            let is_fresh = plan.jvm == Jvm::Fresh || self.is_always_fresh;
            self.log.note(
                &version.undone,
                plan.after,
                is_fresh,
                trial.of(self.in_hand),
                self.pieces,
            );
        }
        Ok(trial)
    }

    fn run_together(
        &mut self,
        tests: &[usize],
        digest: u64,
        launch: &Launch,
        plan: Plan,
    ) -> Step<Option<Answer>> {
        let is_warm = plan.jvm != Jvm::Fresh && !self.is_always_fresh && !launch.uses_modules();
        let running = match is_warm {
            true => self
                .warm
                .iter()
                .position(|warm| warm.0 == digest)
                .map(|at| self.warm.remove(at)),
            false => self.spare.take_if(|spare| spare.0 == digest),
        };
        let keeps_classes = plan.jvm == Jvm::Unreloaded && is_warm && running.is_some();
        let (start, is_cold) = (Instant::now(), !is_warm || running.is_none());
        let mut runner = match running {
            Some(running) => running.1,
            None => Runner::start(launch, is_warm, &self.scratch, self.site)?,
        };
        let select = |&test: &usize| Selection {
            class: &self.build.spectrum.tests[test].class,
            name: &self.build.executions[test].name,
            key: &self.build.executions[test].key,
        };
        let selections: Vec<_> = tests.iter().map(select).collect();
        // Each class may bring a set-up as slow as the control's.
        let classes = selections
            .chunk_by(|one, other| one.class == other.class)
            .count() as f64;
        let expected = self
            .control_seconds
            .map(|control| control * classes + self.build.seconds(tests));
        let patience =
            expected.map_or(f64::INFINITY, |expected| PATIENCE.0 + PATIENCE.1 * expected);
        let patience = patience
            + if is_cold {
                PATIENCE.1 * self.cold_seconds
            } else {
                0.0
            };
        let answer = runner.run(
            &selections,
            plan.watched,
            keeps_classes,
            patience,
            self.site,
        )?;
        if is_cold && answer.is_some() {
            self.cold_seconds = self.cold_seconds.max(start.elapsed().as_secs_f64());
        }
        // A test that timed out may have left its thread spinning.
        let timed_out = |answer: &Answer| {
            let mut traces = answer
                .results
                .iter()
                .filter_map(|result| result.trace.as_ref()?.lines().next());
            traces.any(|title| title.contains("imed out") || title.contains("OutOfMemoryError"))
        };
        if is_warm && answer.as_ref().is_some_and(|answer| !timed_out(answer)) {
            self.warm.insert(0, (digest, runner));
            self.warm.truncate(2);
        }
        Ok(answer)
    }

    fn judge(&self, tests: &[usize], answer: Option<Answer>, trial: &mut Trial) -> Step<()> {
        let Some(answer) = answer else {
            trial
                .endings
                .extend(tests.iter().map(|&test| (test, Ending::Different)));
            trial.surprise = Some("its JVM ended or hung".to_owned());
            return Ok(());
        };
        let title = |trace: &str| trace.lines().next().map(str::to_owned);
        for (&test, result) in tests.iter().zip(answer.results) {
            let known = &self.build.spectrum.tests[test];
            let trace = self
                .scratch
                .in_checkout(result.trace.as_deref().unwrap_or_default());
            let ending = match (&*result.outcome, &known.trace) {
                ("passed", _) => Ending::Passed,
                ("failed", Some(built)) => {
                    Failure::new(built, &known.class).compare(&Failure::new(&trace, &known.class))
                }
                ("failed", None) => Ending::Different,
                _ => Ending::Absent,
            };
            if test == self.in_hand && ending != Ending::Passed && ending != Ending::Same {
                trial.surprise = title(&trace).or(answer.problem.as_deref().and_then(title));
            }
            trial.endings.insert(test, ending);
            trial
                .values
                .extend(result.values.map(|values| (test, values)));
        }
        trial.refused = trial.refused.take().or(answer.refused.into_iter().next());
        for path in answer
            .read
            .iter()
            .filter(|path| !answer.written.contains(&PathBuf::from(path)))
        {
            let in_checkout = self.scratch.in_checkout(path);
            if in_checkout == *path && !path.starts_with(&*self.site.folder.to_string_lossy()) {
                trial.read_outside.push(path.into());
            }
            trial.read.push(in_checkout.into());
        }
        Ok(self.scratch.undo_writes(&answer.written)?)
    }
}
