//! For a test that does not always fail: tells a polluting test from chance. Also finds the tests that one relies on.

use std::fs;

use super::clock::Step;
use super::confirm::{Side, Standing};
use super::failure::Ending;
use super::rebuild::Version;
use super::search::smallest;
use super::trials::{Jvm, Plan, Trials};

/// A quick test is repeated at least the first number of times, and at most the second until it has ended both ways.
const REPEATS: (usize, usize) = (20, 80);
/// A slow one is repeated for this many seconds, and in any case this many times.
const SLOW_REPEATS: (f64, usize) = (2.0, 3);

/// Tests of other classes are tried as a prelude only as far as they take this long together.
const PRELUDE_SECONDS: f64 = 0.5;

/// The endings of a test's runs on unchanged code, one after another.
#[derive(Default)]
pub struct Repeats(Vec<Ending>);

impl Repeats {
    pub fn runs(&self) -> usize {
        self.0.len()
    }

    pub fn passed(&self) -> usize {
        self.0
            .iter()
            .filter(|&&ending| ending == Ending::Passed)
            .count()
    }

    /// How often a pass and the build's failure followed each other.
    ///
    /// Once is no sign of chance in a warm JVM, where the first run can change what a library does ever after.
    pub fn turns(&self) -> usize {
        let telling = self
            .0
            .iter()
            .filter(|ending| ending.reproduces() || **ending == Ending::Passed);
        let passes: Vec<_> = telling.map(|&ending| ending == Ending::Passed).collect();
        passes.windows(2).filter(|pair| pair[0] != pair[1]).count()
    }
}

impl Trials<'_> {
    /// Repeats a test on unchanged code. `expects_both` keeps at it until the test has shown that it is flaky.
    pub fn repeat(&mut self, test: usize, expects_both: bool) -> Step<Repeats> {
        let clock = self.site.clock.clone();
        let (start, patience) = (clock.spent(), clock.left() / 3.0);
        let mut repeats = Repeats::default();
        loop {
            let trial = self.run(&Version::default(), &[test], Plan::default())?;
            repeats.0.push(trial.of(test));
            let seconds = clock.spent() - start;
            let has_enough = repeats.runs() >= REPEATS.0
                || (repeats.runs() >= SLOW_REPEATS.1 && seconds > SLOW_REPEATS.0);
            let is_settled = !expects_both || self.shows_chance(&repeats);
            if (has_enough && is_settled) || repeats.runs() >= REPEATS.1 || seconds > patience {
                return Ok(repeats);
            }
        }
    }

    pub fn shows_chance(&self, repeats: &Repeats) -> bool {
        repeats.turns() >= if self.is_always_fresh { 1 } else { 2 }
    }

    /// The fewest of the tests that ran earlier in its JVM after which `test` fails. Empty if it passes after all.
    pub fn polluters(&mut self, test: usize) -> Step<Vec<usize>> {
        let earlier = self.build.earlier(test);
        let mut fails_after = |after: &[usize]| {
            self.site.clock.afford(self.build.seconds(after))?;
            self.clear_temporary()?;
            let trial = self.run(&Version::default(), &[test], Plan::after(after))?;
            Step::Ok(trial.of(test).reproduces())
        };
        // Growing, since all of them may take longer than the budget.
        let mut tried = 0;
        while tried < earlier.len() {
            tried = (tried * 6).clamp(1, earlier.len());
            if fails_after(&earlier[..tried])? {
                return smallest(&earlier[..tried], fails_after);
            }
        }
        Ok(Vec::new())
    }

    /// Looks for earlier tests after which `test` ends as `is_wanted` in a version, and makes them its prelude.
    pub fn find_prelude(
        &mut self,
        test: usize,
        version: &Version,
        is_wanted: fn(Ending) -> bool,
    ) -> Step<bool> {
        let earlier = self.quick_earlier(test);
        if earlier.is_empty() || !self.prelude.is_empty() {
            return Ok(false);
        }
        // All that ran before it in its class stay, since another version may need more of them than this one.
        let tests = &self.build.spectrum.tests;
        let (classmates, others): (Vec<_>, Vec<_>) = earlier
            .iter()
            .partition(|&&other| tests[other].class == tests[test].class);
        let mut suffices = |more: &[usize]| {
            let trial = self.run(version, &[test], Plan::after(&[&classmates, more].concat()))?;
            Step::Ok(is_wanted(trial.of(test)))
        };
        if !suffices(&others)? {
            return Ok(false);
        }
        let needed = match others.is_empty() || suffices(&[])? {
            true => Vec::new(),
            false => smallest(&others, suffices)?,
        };
        self.prelude = [classmates, needed].concat();
        Ok(!self.prelude.is_empty())
    }

    /// Of the tests that ran earlier in its JVM, those of its class, and as many others as take little time.
    pub fn quick_earlier(&self, test: usize) -> Vec<usize> {
        let (tests, mut earlier) = (&self.build.spectrum.tests, self.build.earlier(test));
        let mut seconds = 0.0;
        earlier.retain(|&other| {
            seconds += self.build.seconds(&[other]) + 0.002;
            seconds
                < if tests[other].class == tests[test].class {
                    self.site.clock.left() / 20.0
                } else {
                    PRELUDE_SECONDS
                }
        });
        earlier
    }

    pub fn confirm_order(
        &mut self,
        test: usize,
        others: &[usize],
        after: &[usize],
    ) -> Step<Standing> {
        let version = &Version::default();
        self.clears_temporary = true;
        let standing = self.alternate(
            test,
            others,
            Side { version, after },
            Side {
                version,
                after: &[],
            },
        );
        self.clears_temporary = false;
        standing
    }

    /// Whether the test passes alone in a JVM like the build's.
    pub fn passes_fresh(&mut self, test: usize) -> Step<bool> {
        let trial = self.run(&Version::default(), &[test], Plan::in_jvm(Jvm::Fresh))?;
        Ok(trial.of(test) == Ending::Passed)
    }

    /// A test can pollute another through a temporary file. Libraries keep their unpacked code there too.
    pub fn clear_temporary(&self) -> Step<()> {
        for entry in fs::read_dir(self.site.temporary())?.flatten() {
            let path = entry.path();
            let is_code = path.extension().is_some_and(|ending| {
                ["jar", "so", "dll", "dylib"]
                    .iter()
                    .any(|code| ending == *code)
            });
            if !is_code {
                fs::remove_file(&path)
                    .or_else(|_| fs::remove_dir_all(&path))
                    .ok();
            }
        }
        Ok(())
    }
}
