//! What the page needs to lead from a test to code: where tests are declared, and where the frames of their traces are.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::data::trace::Trace;
use crate::data::{Outcome, Test};
use crate::locate::Subject;
use crate::report::{Report, places};
use crate::{secrets, text};

const TRACE_BYTES: usize = 2 << 20;
const TEST_SOURCE_BYTES: usize = 1 << 20;

/// Paths are relative to the checkout, and lines are numbered as they are now.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TestCode {
    /// Text by path, for the tests that did not simply pass.
    test_sources: BTreeMap<String, String>,
    /// By test.
    declarations: BTreeMap<usize, Declaration>,
    /// By test, and then by a frame's package path and line, such as `shop/Cart.java:7`.
    frames: BTreeMap<usize, BTreeMap<String, (String, u32)>>,
    /// The tests whose traces do not fit into the page.
    #[serde(skip)]
    cut_traces: FxHashSet<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Declaration {
    file: String,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    display_name: Option<String>,
}

impl TestCode {
    pub fn new(report: &Report, subject: &Subject) -> Self {
        let mut code = Self::default();
        let tests = by_interest(report);
        code.add_frames(&tests, report, subject);
        code.add_declarations(&tests, report, subject);
        code
    }

    pub(super) fn is_trace_cut(&self, test: usize) -> bool {
        self.cut_traces.contains(&test)
    }

    fn add_frames(&mut self, tests: &[usize], report: &Report, subject: &Subject) {
        let mut bytes = 0;
        for &index in tests {
            let Some(trace) = &report.tests[index].trace else {
                continue;
            };
            bytes += trace.len();
            if bytes > TRACE_BYTES {
                self.cut_traces.insert(index);
                continue;
            }
            let test = &subject.spectrum.tests[index];
            self.frames.insert(index, frames(test, trace, subject));
        }
    }

    fn add_declarations(&mut self, tests: &[usize], report: &Report, subject: &Subject) {
        let (mut files, mut found, mut bytes) = (FxHashMap::default(), FxHashMap::default(), 0);
        let (mut seen, mut secretive) = (FxHashSet::default(), FxHashSet::default());
        for &index in tests {
            let test = &subject.spectrum.tests[index];
            let outermost = test.class.split('$').next().unwrap_or_default();
            let file = files.entry((outermost, &test.module)).or_insert_with(|| {
                let path = places::file_of_test(test, &subject.sources)?;
                Some((subject.sources.read_now(&path)?, path))
            });
            let Some((source, path)) = file else { continue };
            let declaration: &Declaration = found
                .entry((&test.class, &test.module, test.method_name()))
                .or_insert_with(|| declaration(test, path, source));
            self.declarations.insert(index, declaration.clone());
            let mut texts = [&test.name].into_iter().chain(&test.trace);
            if texts.any(|text| text.contains(secrets::MASK)) {
                secretive.insert(path.clone());
            }
            if !is_plain(report, index) && bytes < TEST_SOURCE_BYTES && seen.insert(path.clone()) {
                bytes += source.len();
                let masked = secrets::mask(source);
                if masked.lines().count() == source.lines().count() {
                    self.test_sources.insert(path.clone(), masked.into_owned());
                }
            }
        }
        // A test may spell out the very secret that is masked in its message, and that only its JVM knew.
        (self.test_sources).retain(|path, _| !secretive.contains(path));
    }
}

fn is_plain(report: &Report, test: usize) -> bool {
    report.tests[test].outcome == Outcome::Passed && !report.tests[test].cc
}

/// The tests in the order in which they get a share of the page.
fn by_interest(report: &Report) -> Vec<usize> {
    let leading = report.findings.iter().filter_map(|it| it.tests.first());
    let leading: FxHashSet<_> = leading.collect();
    let mut tests: Vec<_> = (0..report.tests.len()).collect();
    tests.sort_by_key(|&index| {
        let test = &report.tests[index];
        let counts = test.outcome == Outcome::Failed && !test.ignored;
        (!leading.contains(&index), !counts, !test.cc)
    });
    tests
}

/// Two modules may have a class of one name. A frame is in the one that the test ran, or else in its own module's.
fn frames(test: &Test, trace: &str, subject: &Subject) -> BTreeMap<String, (String, u32)> {
    let (program, sources) = (&subject.spectrum.program, &subject.sources);
    let lines = test.coverage.lines().iter();
    let ran: FxHashSet<_> = lines.map(|&at| program.lines[at as usize].file).collect();
    let locate = |path: &str| {
        let files = ran.iter().map(|&file| &program.files[file as usize]);
        let namesakes = files.filter(|file| text::path_ends_with(&file.path, path));
        match namesakes.min_by_key(|file| (file.module != test.module, &file.module)) {
            Some(file) => Some(sources.locate(file).unwrap_or_else(|| file.path.clone())),
            None => sources.locate_test(path, test.module.as_deref()),
        }
    };
    let mut files = FxHashMap::default();
    let trace = Trace::parse(trace);
    let places = trace.frames().filter_map(|frame| {
        let (path, line) = (frame.package_path()?, frame.line?);
        let file = files.entry(path.clone()).or_insert_with(|| locate(&path));
        let file = file.clone()?;
        let (now, _) = sources.line_now(&file, line);
        Some((format!("{path}:{line}"), (file, now)))
    });
    places.collect()
}

/// The line of the test's method, or of its class where it inherits the method.
fn declaration(test: &Test, path: &str, source: &str) -> Declaration {
    static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"\b(?:class|object|void|fun|def)\s+(?:[`"]([^`"]+)|(\w+))"#;
        Regex::new(pattern).expect("a valid pattern")
    });
    static DISPLAY_NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"[@.]DisplayName\(\s*"((?:\\.|[^"\\])*)""#).expect("a valid pattern")
    });
    let classes = test.class.rsplit('.').next().unwrap_or_default().split('$');
    let mut declared = DECLARED.captures_iter(source);
    // Where the declaration before it ends, and where it begins. Its annotations lie between the two.
    let (mut end_of_last, mut found) = (0, 0..0);
    for wanted in classes.chain([test.method_name()]) {
        for names in declared.by_ref() {
            let Some(name) = names.get(1).or(names.get(2)) else {
                continue;
            };
            let annotations = std::mem::replace(&mut end_of_last, name.end())..name.start();
            if name.as_str() == wanted {
                found = annotations;
                break;
            }
        }
    }
    let display_name = DISPLAY_NAME.captures_iter(&source[found.clone()]).last();
    Declaration {
        file: path.to_owned(),
        line: source[..found.end].matches('\n').count() as u32 + 1,
        display_name: display_name.map(|name| secrets::mask(&name[1]).replace("\\\"", "\"")),
    }
}
