//! Where each test failed, and the signs that its cause lies outside production code.

use rustc_hash::FxHashMap;

use super::Case;
use crate::build;
use crate::data::trace::{Exception, Trace};
use crate::data::{ChangedFile, Failure, Hunk, OutsideCause, SourceFile, Test, TestLine, Thrown};
use crate::repo::{Sources, is_code, is_test_path};
use crate::text;

/// Only so many failures are looked up in the source.
const LOCATED_FAILURES: usize = 200;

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

pub fn failures(case: &Case) -> Vec<Failure> {
    let failure = |(position, &test): (usize, &usize)| {
        let trace = Trace::parse(case.test(test).trace.as_deref().unwrap_or_default());
        let failed_at = (position < LOCATED_FAILURES)
            .then(|| failed_at(case, case.test(test), &trace))
            .flatten();
        let ran_change = ran_changed_code(case, test);
        let outside_cause = from_trace(&trace)
            .or_else(|| {
                from_change(case, case.test(test), failed_at.as_ref()).filter(|_| !ran_change)
            })
            .or_else(|| {
                (case.matrix.row(test).next().is_none()).then_some(OutsideCause::NoProductionCode)
            });
        Failure {
            test,
            failed_at,
            ran_change,
            outside_cause,
        }
    };
    let mut failures: Vec<_> = case
        .matrix
        .failing
        .iter()
        .enumerate()
        .map(failure)
        .collect();
    // One service that is down gives messages that differ in ports and timings, so the first stands for its kind.
    let mut first_of_kind = FxHashMap::default();
    for failure in &mut failures {
        if let Some(OutsideCause::Environment(thrown)) = &mut failure.outside_cause {
            *thrown = first_of_kind
                .entry(thrown.kind.clone())
                .or_insert_with(|| thrown.clone())
                .clone();
        }
    }
    failures
}

fn failed_at(case: &Case, test: &Test, trace: &Trace) -> Option<TestLine> {
    let frame = trace.own_frame(test)?;
    let file = (case.sources).locate_test(&frame.package_path()?, test.module.as_deref())?;
    Some(TestLine {
        source: Sources::shown_line(&case.sources.read(&file)?, frame.line?)?,
        line: frame.line?,
        file,
    })
}

fn from_trace(trace: &Trace) -> Option<OutsideCause> {
    let cause = |thrown: &Exception| {
        let (kind, message) = (thrown.simple_kind(), thrown.message);
        let error = Thrown {
            kind: kind.to_owned(),
            message: message.to_owned(),
        };
        if UNREACHABLE_KINDS.contains(&kind)
            || UNREACHABLE_MESSAGES.iter().any(|m| message.contains(m))
        {
            return Some(OutsideCause::Environment(error));
        }
        // The JVM reports an initialiser that failed earlier as a class that is missing.
        let is_linkage = LINKAGE_KINDS.contains(&kind) && !message.contains("Could not initialize");
        is_linkage.then_some(OutsideCause::Linkage(error))
    };
    let unexpected = trace.exceptions.iter().filter(|e| !e.is_assertion());
    unexpected.rev().find_map(cause)
}

/// By file, since an edited constant or signature lies on no line that runs.
fn ran_changed_code(case: &Case, test: usize) -> bool {
    let is_changed = |column| case.changed_file(case.line(column).file).is_some();
    case.change.is_some() && case.matrix.row(test).any(is_changed)
}

fn from_change(case: &Case, test: &Test, place: Option<&TestLine>) -> Option<OutsideCause> {
    let files = &case.change?.files;
    // The compiler copies constants into their users, so code that no test runs can be the cause too.
    let program = case.program();
    let has_no_lines = |changed: &ChangedFile| {
        let is_it = |file: &SourceFile| text::path_ends_with(&changed.path, &file.path);
        !program.files.iter().any(is_it)
    };
    let edit = place.and_then(|place| edited_test(case, test, place, files));
    let is_production = |file: &&ChangedFile| is_code(&file.path) && !is_test_path(&file.path);
    if edit.is_some() || files.iter().filter(is_production).any(has_no_lines) {
        return edit;
    }
    let changed = |is_kind: fn(&str) -> bool| {
        let file = (files.iter())
            .find(|file| is_kind(&file.path) && case.sources.concerns_build(&file.path));
        file.map(|file| file.path.clone())
    };
    (changed(build::is_build_file).map(OutsideCause::BuildFile))
        .or_else(|| changed(|path| path.contains("/resources/")).map(OutsideCause::Resource))
}

fn edited_test(
    case: &Case,
    test: &Test,
    place: &TestLine,
    files: &[ChangedFile],
) -> Option<OutsideCause> {
    let file = files
        .iter()
        .find(|file| text::path_ends_with(&place.file, &file.path))?;
    // The test reaches from its annotations, which may hold its arguments, to the line that failed.
    let source = case.sources.read(&place.file)?;
    let above: Vec<&str> = source.lines().take(place.line as usize).collect();
    let declares = |line: &&str| test.is_declared_in(line);
    let declaration = above.iter().rposition(declares).unwrap_or(above.len() - 1);
    let ends_member = |line: &&str| matches!(line.trim(), "" | "}") || line.ends_with([';', '{']);
    let start = above[..declaration]
        .iter()
        .rposition(ends_member)
        .map_or(1, |at| at + 2);
    let is_new = |hunk: &Hunk| {
        hunk.removed == 0
            && (hunk.start..hunk.start.saturating_add(hunk.added)).contains(&place.line)
    };
    if file.hunks.iter().any(is_new) {
        return Some(OutsideCause::NewTest);
    }
    let mut lines = (start as u32..=place.line).rev();
    let edited = lines.find(|&line| file.adds(line) || file.deletes_beside(line))?;
    Some(OutsideCause::EditedTest {
        file: place.file.clone(),
        line: edited,
    })
}
