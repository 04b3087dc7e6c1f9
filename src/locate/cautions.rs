//! Reasons to doubt a ranking: causes outside production code, and thin evidence.

use std::collections::BTreeMap;

use super::Case;
use crate::data::ChangedFile;
use crate::data::trace::{Exception, Trace};
use crate::repo::{is_code, is_test_path};
use crate::report::{Report, TestResult, percent};
use crate::text::{self, count};

/// A first line below this probability is no more than a place to start.
const WEAK_PROBABILITY: f64 = 0.15;
const MAX_CAUTIONS: usize = 3;

const UNREACHABLE_KINDS: [&str; 14] = [
    "ConnectException",
    "UnknownHostException",
    "NoRouteToHostException",
    "BindException",
    "HttpConnectTimeoutException",
    "SQLNonTransientConnectionException",
    "SQLTransientConnectionException",
    "JdbcSQLNonTransientConnectionException",
    "CommunicationsException",
    "JDBCConnectionException",
    "CannotGetJdbcConnectionException",
    "MongoTimeoutException",
    "RedisConnectionException",
    "JedisConnectionException",
];
const UNREACHABLE_MESSAGES: [&str; 5] = [
    "Connection refused",
    "Connect timed out",
    "Could not find a valid Docker environment",
    "No space left on device",
    "Too many open files",
];
const LINKAGE_KINDS: [&str; 6] = [
    "NoSuchMethodError",
    "NoSuchFieldError",
    "NoClassDefFoundError",
    "IncompatibleClassChangeError",
    "UnsupportedClassVersionError",
    "UnsatisfiedLinkError",
];

/// Why a test may have failed with production code that is right.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Environment(String),
    Linkage(String),
    EditedTest(String),
    BuildFile(String),
    Resource(String),
    NoProductionCode,
    /// Unlike the others it leaves production code under suspicion: a new test often shows an old bug.
    NewTest,
}

pub struct OutsideCauses {
    pub cautions: Vec<String>,
    /// Whether no failure is left for production code to explain.
    pub explain_all: bool,
}

/// `changed` is the phrase for the change under test.
pub fn outside_causes(case: &Case, results: &[TestResult], changed: &str) -> OutsideCauses {
    let mut by_cause: BTreeMap<Cause, Vec<&TestResult>> = BTreeMap::new();
    let mut explain_all = true;
    for &test in &case.matrix.failing {
        let ran_change = ran_changed_code(case, test);
        let cause = from_trace(case.test(test).trace.as_deref())
            .or_else(|| from_change(case, &results[test]).filter(|_| !ran_change))
            .or_else(|| {
                (case.matrix.row(test).next().is_none()).then_some(Cause::NoProductionCode)
            });
        explain_all &= !ran_change && cause.as_ref().is_some_and(|cause| *cause != Cause::NewTest);
        if let Some(cause) = cause {
            by_cause.entry(cause).or_default().push(&results[test]);
        }
    }
    let caution = |(cause, tests): (&Cause, &Vec<&TestResult>)| {
        let first = text::one_line(&tests[0].label(), 100);
        let who = match tests.len() - 1 {
            0 => first,
            others => format!("{first} and {}", count(others, "other test")),
        };
        let unchanged = format!("none of the production code run by {who} changed");
        match cause {
            Cause::Environment(error) => format!(
                "Check the environment first: {who} could not reach a service or resource ({error})."
            ),
            Cause::Linkage(error) => format!(
                "Check the dependencies first: {who} met a class that is missing or of another version ({error})."
            ),
            Cause::EditedTest(place) => {
                format!("Check the test first: {place} was edited {changed}, and {unchanged}.")
            }
            Cause::BuildFile(path) => format!(
                "Check the dependencies and build settings first: {path} changed {changed}, and {unchanged}."
            ),
            Cause::Resource(path) => {
                format!("Check {path} first: it changed {changed}, and {unchanged}.")
            }
            Cause::NoProductionCode => format!(
                "Check the test and its set-up first: {who} ran none of the production code under analysis."
            ),
            Cause::NewTest => format!(
                "Either a new test is wrong or it has found an older bug: {unchanged} {changed}."
            ),
        }
    };
    OutsideCauses {
        cautions: by_cause.iter().take(MAX_CAUTIONS).map(caution).collect(),
        explain_all,
    }
}

fn from_trace(trace: Option<&str>) -> Option<Cause> {
    let cause = |thrown: &Exception| {
        let (kind, message) = (thrown.simple_kind(), thrown.message);
        let error = text::one_line([kind, message].join(": ").trim_end_matches([':', ' ']), 120);
        if UNREACHABLE_KINDS.contains(&kind)
            || UNREACHABLE_MESSAGES.iter().any(|m| message.contains(m))
        {
            return Some(Cause::Environment(error));
        }
        // The JVM reports an initialiser that failed earlier as a class that is missing.
        let is_linkage = LINKAGE_KINDS.contains(&kind) && !message.contains("Could not initialize");
        is_linkage.then_some(Cause::Linkage(error))
    };
    let trace = Trace::parse(trace?);
    let unexpected = trace.exceptions.iter().filter(|e| !e.is_assertion());
    unexpected.rev().find_map(cause)
}

/// By file, since an edited constant or signature lies on no line that runs.
fn ran_changed_code(case: &Case, test: usize) -> bool {
    let is_changed = |column| case.changed_file(case.line(column).file).is_some();
    case.change.is_some() && case.matrix.row(test).any(is_changed)
}

fn from_change(case: &Case, test: &TestResult) -> Option<Cause> {
    let files = &case.change?.files;
    // The compiler copies constants into their users, so code that no test runs can be the cause too.
    let program = case.program();
    let has_no_lines = |changed: &ChangedFile| {
        let is_it =
            |file: &crate::data::SourceFile| text::path_ends_with(&changed.path, &file.path);
        !program.files.iter().any(is_it)
    };
    let edit = edited_test(case, test, files);
    let is_production = |file: &&ChangedFile| is_code(&file.path) && !is_test_path(&file.path);
    if edit.is_some() || files.iter().filter(is_production).any(has_no_lines) {
        return edit;
    }
    let changed = |is_kind: fn(&str) -> bool| {
        let file = (files.iter())
            .find(|file| is_kind(&file.path) && case.sources.concerns_build(&file.path));
        file.map(|file| text::one_line(&file.path, 200))
    };
    (changed(is_build_file).map(Cause::BuildFile))
        .or_else(|| changed(|path| path.contains("/resources/")).map(Cause::Resource))
}

fn edited_test(case: &Case, test: &TestResult, files: &[ChangedFile]) -> Option<Cause> {
    let place = test.failed_at.as_ref()?;
    let file = files
        .iter()
        .find(|file| text::path_ends_with(&place.file, &file.path))?;
    // The test reaches from its annotations, which may hold its arguments, to the line that failed.
    let source = case.sources.read(&place.file)?;
    let above: Vec<&str> = source.lines().take(place.line as usize).collect();
    let method = test.name.split(['(', '[']).next()?.trim();
    let declares = |line: &&str| {
        [format!(" {method}("), format!("`{method}`")]
            .iter()
            .any(|d| line.contains(d))
    };
    let declaration = above.iter().rposition(declares).unwrap_or(above.len() - 1);
    let ends_member = |line: &&str| matches!(line.trim(), "" | "}") || line.ends_with([';', '{']);
    let start = above[..declaration]
        .iter()
        .rposition(ends_member)
        .map_or(1, |at| at + 2);
    let is_new = |hunk: &crate::data::Hunk| {
        hunk.removed == 0
            && (hunk.start..hunk.start.saturating_add(hunk.added)).contains(&place.line)
    };
    if file.hunks.iter().any(is_new) {
        return Some(Cause::NewTest);
    }
    let mut lines = (start as u32..=place.line).rev();
    let edited = lines.find(|&line| file.adds(line) || file.deletes_beside(line))?;
    let (edited, _) = case.sources.line_now(&place.file, edited);
    Some(Cause::EditedTest(format!("{}:{edited}", place.file)))
}

fn is_build_file(path: &str) -> bool {
    let endings = [
        "pom.xml",
        ".gradle",
        ".gradle.kts",
        "gradle.properties",
        ".versions.toml",
        ".lockfile",
    ];
    endings.iter().any(|ending| path.ends_with(ending))
}

pub fn thin_evidence(case: &Case, report: &Report) -> Option<String> {
    let best = report.lines.first()?;
    if case.matrix.passing.is_empty() {
        Some("The evidence is thin: there is no passing test to compare with. Run more of the suite for a sharper ranking.".to_owned())
    } else if !report.groups.is_empty() {
        None
    } else if best.tied as usize > report.shown {
        Some(format!(
            "The evidence is thin: {} tie for first place.",
            count(best.tied as usize, "line")
        ))
    } else {
        let weak = best.probability.filter(|&p| p < WEAK_PROBABILITY)?;
        Some(format!(
            "The evidence is thin: no line is more likely than {}. Take these as places to start.",
            percent(weak)
        ))
    }
}
