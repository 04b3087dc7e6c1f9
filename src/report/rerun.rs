//! The Maven or Gradle command that runs just some tests.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToUpperCamelCase;

use super::{Report, TestResult};
use crate::build::Tool;
use crate::repo::Sources;
use crate::text::shell_word;

/// With more of its methods to run, a class is run whole.
const METHODS_PER_CLASS: usize = 4;
/// A command for more is too long to read, and the first ones show the failure as well.
const MAX_CLASSES: usize = 8;

/// The tests to run of one class.
struct Selection<'a> {
    first: &'a TestResult,
    /// Its simple name, unless another class has that too.
    class: &'a str,
    /// Patterns. Empty for the whole class.
    methods: Vec<String>,
}

/// Runs `tests`, after the tests of `before` as far as the tool can be made to. `None` if no build is found.
pub fn command(
    before: &[usize],
    tests: &[usize],
    report: &Report,
    sources: &Sources,
) -> Option<String> {
    let folder = sources.build_folder()?;
    let tool = Tool::of(&folder)?;
    // Batch mode is for scripts.
    let program = tool.launcher(&folder).trim_end_matches(" -B");
    let is_ordered = !before.is_empty();
    let selections = select(&[before, tests].concat(), report, is_ordered);
    (!selections.is_empty()).then(|| match tool {
        Tool::Maven => maven(program, &selections, is_ordered),
        Tool::Gradle => gradle(program, &selections, is_ordered),
    })
}

fn select<'a>(tests: &[usize], report: &'a Report, is_ordered: bool) -> Vec<Selection<'a>> {
    let is_identifier = |name: &str| {
        !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "_$.".contains(c))
    };
    let mut classes: Vec<Vec<&TestResult>> = Vec::new();
    for test in tests
        .iter()
        .map(|&test| &report.tests[test])
        .filter(|test| is_identifier(&test.class))
    {
        let is_full = classes.len() == MAX_CLASSES;
        match classes
            .iter_mut()
            .find(|it| (&it[0].class, &it[0].module) == (&test.class, &test.module))
        {
            Some(class) => class.push(test),
            None if !is_full => classes.push(vec![test]),
            None => {}
        }
    }
    let simple = |class: &'a str| class.rsplit('.').next().unwrap_or(class);
    let pattern = |test: &&TestResult| {
        let method = test
            .name
            .split(['(', '[', '{'])
            .next()
            .filter(|it| is_identifier(it))?;
        // JUnit 4 counts the index of a parameterized case as part of the method's name.
        let is_indexed = test.name[method.len()..].starts_with('[');
        Some(format!("{method}{}", if is_indexed { "*" } else { "" }))
    };
    let selection = |tests: Vec<&'a TestResult>| {
        let (first, name) = (tests[0], simple(&tests[0].class));
        let has_namesake =
            (report.tests.iter()).any(|it| it.class != first.class && simple(&it.class) == name);
        let methods: Option<BTreeSet<_>> = tests.iter().map(pattern).collect();
        let methods = methods.filter(|methods| is_ordered || methods.len() <= METHODS_PER_CLASS);
        Selection {
            first,
            class: if has_namesake { &first.class } else { name },
            methods: Vec::from_iter(methods.unwrap_or_default()),
        }
    };
    classes.into_iter().map(selection).collect()
}

fn module<'a>(selection: &Selection<'a>) -> &'a str {
    (selection.first.module.as_deref())
        .filter(|it| !it.is_empty())
        .unwrap_or(".")
}

fn maven(program: &str, selections: &[Selection], is_ordered: bool) -> String {
    // Failsafe's default patterns.
    let is_integration = |selection: &&Selection| {
        let name = selection
            .class
            .rsplit('.')
            .next()
            .and_then(|it| it.split('$').next())
            .unwrap_or_default();
        name.ends_with("IT")
            || name.ends_with("ITCase")
            || (name.starts_with("IT") && !name.ends_with("Test"))
    };
    let (integration, unit): (Vec<_>, Vec<_>) = selections.iter().partition(is_integration);
    let filter = |selections: &[&Selection]| {
        let one = |it: &&Selection| match it.methods.is_empty() {
            true => it.class.to_owned(),
            false => format!("{}#{}", it.class, it.methods.join("+")),
        };
        shell_word(&selections.iter().map(one).collect::<Vec<_>>().join(","))
    };
    let goal = if integration.is_empty() {
        "test"
    } else {
        "verify"
    };
    let mut words = vec![format!("{program} {goal}")];
    let modules: BTreeSet<_> = selections.iter().map(module).collect();
    let has_modules = modules.iter().any(|module| *module != ".");
    if has_modules {
        words.push(format!(
            "-pl {} -am",
            shell_word(&Vec::from_iter(modules).join(","))
        ));
    }
    words.push(format!(
        "-Dtest={}",
        if unit.is_empty() {
            "none".to_owned()
        } else {
            filter(&unit)
        }
    ));
    if has_modules || unit.is_empty() {
        words.push("-Dsurefire.failIfNoSpecifiedTests=false".to_owned());
    }
    if !integration.is_empty() {
        words.push(format!("-Dit.test={}", filter(&integration)));
        words.extend(has_modules.then(|| "-Dfailsafe.failIfNoSpecifiedTests=false".to_owned()));
    }
    if let (true, [first, .., last]) = (is_ordered, selections) {
        let plugin = if unit.is_empty() {
            "failsafe"
        } else {
            "surefire"
        };
        let reverse = if first.first.class > last.first.class {
            "reverse"
        } else {
            ""
        };
        words.push(format!("-D{plugin}.runOrder={reverse}alphabetical"));
    }
    words.join(" ")
}

/// Gradle has no option for the order of classes. It runs them as it finds them, but those that failed last time first.
fn gradle(program: &str, selections: &[Selection], is_ordered: bool) -> String {
    let mut filters: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for selection in selections {
        let file = selection.first.failed_at.as_ref().map_or("", |it| &it.file);
        // A test suite's task is named like its source set.
        let source_set = file.split('/').skip_while(|part| *part != "src").nth(1);
        let task = source_set
            .filter(|set| set.ends_with("Test"))
            .unwrap_or("test");
        let task = match module(selection) {
            "." => format!(":{task}"),
            folder => format!(":{}:{task}", folder.replace('/', ":")),
        };
        let of_task = filters.entry(task).or_default();
        of_task.extend(
            selection
                .methods
                .iter()
                .map(|it| format!("{}.{it}", selection.class)),
        );
        of_task.extend(
            selection
                .methods
                .is_empty()
                .then(|| selection.class.to_owned()),
        );
    }
    let mut words = vec![program.to_owned()];
    for (task, filters) in filters {
        if let Some((project, name)) = task.rsplit_once(':').filter(|_| is_ordered) {
            let forget_failures = format!("{project}:clean{}", name.to_upper_camel_case());
            words.push(shell_word(&forget_failures));
        }
        words.push(shell_word(&task));
        words.extend(
            filters
                .iter()
                .map(|it| format!("--tests {}", shell_word(it))),
        );
    }
    words.join(" ")
}
