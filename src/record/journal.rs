//! What the Maven extension and the Gradle script say that a build did.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::gaps::listed;
use crate::data::{Outcome, Test};
use crate::formats::junit;
use crate::text::{self, count};

/// Of all the builds of a run, which are several if a script started them.
#[derive(Default)]
pub struct Journal {
    pub is_attached: bool,
    /// By folder, relative to the run's root.
    modules: BTreeMap<String, Module>,
    /// The goals and tasks that failed, other than tests.
    failures: Vec<String>,
}

#[derive(Default)]
struct Module {
    planned: usize,
    reached: usize,
    skipped: bool,
    /// Whether Maven took it from its build cache.
    cached: bool,
    /// The folders of its JUnit XML, and whether Gradle took that from an earlier build.
    results: BTreeMap<PathBuf, bool>,
}

impl Journal {
    /// Adds the journal in one build's folder. Returns that build's root relative to `root`: empty, or ending in `/`.
    pub fn add(&mut self, build: &Path, root: &Path) -> String {
        let bytes = fs::read(build.join("journal")).unwrap_or_default();
        let entries = text::decode(&bytes);
        let fields: Vec<_> = entries.split('\0').collect();
        let mut prefix = String::new();
        for &[event, module, detail] in fields.as_chunks().0 {
            let module = format!("{prefix}{module}").trim_end_matches('/').to_owned();
            let module = self.modules.entry(module).or_default();
            match event {
                "root" => prefix = folder_within(Path::new(detail), root).unwrap_or_default(),
                "planned" => module.planned += 1,
                "failed" => self.failures.push(detail.to_owned()),
                "skipped" => module.skipped = true,
                "cached" => module.cached = true,
                _ => _ = module.results.insert(detail.into(), event == "reused"),
            }
            module.reached +=
                usize::from(matches!(event, "skipped" | "cached" | "tested" | "reused"));
            self.is_attached = true;
        }
        prefix
    }

    /// Names the modules whose tests a failed build never came to.
    pub fn unreached(&self) -> Option<String> {
        let unreached = (self.modules.iter()).filter(|(_, module)| module.planned > module.reached);
        let names = listed(unreached.map(|(name, _)| shown(name)));
        (!names.is_empty()).then(|| {
            format!(
                "The build stopped before the tests of {names}. They would add evidence: \
                 Maven runs them with -Dmaven.test.failure.ignore, Gradle with --continue."
            )
        })
    }

    /// Names the modules whose tests Maven's build cache spared. Unlike Gradle's, it cannot hold their recording.
    pub fn cached(&self) -> Option<String> {
        let cached =
            (self.modules.iter()).filter(|(_, module)| module.cached && module.planned > 0);
        let names = listed(cached.map(|(name, _)| shown(name)));
        (!names.is_empty()).then(|| {
            format!(
                "The tests of {names} did not run, as Maven's build cache holds their result. \
                 -Dmaven.build.cache.skipCache=true runs them."
            )
        })
    }

    /// Names the modules whose JUnit XML, written since `start`, holds more tests than we recorded.
    pub fn unrecorded(&self, tests: &[Test], start: SystemTime) -> Vec<String> {
        let mut recorded: BTreeMap<&str, Vec<&Test>> = BTreeMap::new();
        for test in tests.iter().filter(|test| test.outcome != Outcome::Skipped) {
            let module = test.module.as_deref().unwrap_or_default();
            recorded.entry(module).or_default().push(test);
        }
        let notice = |(name, module): (&String, &Module)| {
            let recorded = recorded.get(&**name).map_or(&[][..], Vec::as_slice);
            let reported = module.reported(start);
            let missing = reported.len().saturating_sub(recorded.len());
            if missing == 0 {
                return None;
            }
            let known: FxHashSet<_> = recorded.iter().map(|test| &test.class).collect();
            let classes = reported.iter().map(|case| &case.0);
            let classes = listed(
                classes
                    .filter(|class| !known.contains(class))
                    .map(|class| &**class),
            );
            Some(format!(
                "The JUnit XML of {} holds {} that faultline did not record{}.",
                shown(name),
                count(missing, "test"),
                if classes.is_empty() {
                    classes
                } else {
                    format!(" (in {classes})")
                }
            ))
        };
        self.modules.par_iter().filter_map(notice).collect()
    }

    /// The likely cause of a run without a single recorded test, and what to do about it.
    pub fn why_nothing(&self, has_jvm: bool, has_unrecorded: bool, failed: bool) -> String {
        let any = |holds: fn(&Module) -> bool| self.modules.values().any(holds);
        let is_compiler = |step: &String| step.to_lowercase().contains("compile");
        let why = match () {
            () if !self.is_attached && failed => {
                "The command failed before any Maven or Gradle build reached its tasks: see its output."
            }
            () if !self.is_attached => {
                "Nothing was recorded, as the command started no Maven or Gradle build that faultline could join. \
                 Put `faultline run --` directly before mvn or gradle (inside the container, if there is one). \
                 Gradle must be 6.1 or later."
            }
            () if has_unrecorded && any(|module| module.results.values().any(|reused| *reused)) => {
                "Nothing was recorded, as Gradle reused results from a build without faultline. Add --rerun."
            }
            () if has_unrecorded && has_jvm => {
                "Tests ran but none was recorded: faultline follows JUnit 3 to 6, TestNG and the JUnit Platform's engines."
            }
            () if has_unrecorded => {
                "Tests ran but none was recorded, as the agent did not start in their JVM. \
                 Check that the build does not replace the JVM's arguments, and that the temporary folder has room."
            }
            () if self.failures.iter().any(is_compiler) => {
                "The code did not compile, so no test ran: see the compiler's messages."
            }
            () if !self.failures.is_empty() => {
                let steps = listed(self.failures.iter().map(String::as_str));
                return format!("The build failed in {steps} before any test ran: see its output.");
            }
            () if failed => "The build failed before any test had ended: see its output.",
            () if self.cached().is_some() => return self.cached().unwrap_or_default(),
            () if any(|module| module.skipped && module.planned > 0) => {
                "The build skipped its tests, so there is nothing to rank."
            }
            () if any(|module| module.reached > 0) => {
                "The build found no tests to run, so there is nothing to rank."
            }
            () => "The build ran no tests. Add a goal or task that does, such as `test`.",
        };
        why.to_owned()
    }
}

impl Module {
    /// The class and name of each test that ran. Namesakes count once, as retries look the same.
    fn reported(&self, start: SystemTime) -> FxHashSet<(String, String)> {
        let mut files = Vec::new();
        for (folder, &reused) in &self.results {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let written = entry.metadata().and_then(|file| file.modified());
                let is_current = reused || written.is_ok_and(|time| time >= start);
                if is_current && entry.file_name().to_string_lossy().starts_with("TEST-") {
                    files.push(entry.path());
                }
            }
        }
        let cases = |file: &PathBuf| {
            let mut cases = Vec::new();
            let add = |case: junit::Case| {
                if case.outcome != Outcome::Skipped {
                    cases.push((case.class, case.name));
                }
            };
            // This is only a cross-check, and the cases before any damage still count.
            junit::read(file, add).ok();
            cases
        };
        files.par_iter().flat_map_iter(cases).collect()
    }
}

fn shown(module: &str) -> &str {
    match module {
        "" => "the root project",
        module => module,
    }
}

fn folder_within(folder: &Path, root: &Path) -> Option<String> {
    let folder = dunce::canonicalize(folder).ok()?;
    let relative = text::slashed(folder.strip_prefix(root).ok()?);
    (!relative.is_empty()).then(|| relative + "/")
}
