//! Matches coverage to the test results in JUnit XML by name, and never by guess.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::collect::{Repeats, coverage};
use super::listed;
use crate::data::{Coverage, Outcome, Test, bare_class};
use crate::formats::junit::{self, Case};
use crate::text::count;

/// Coverage, with the names that its test might go by.
pub struct Unmatched {
    pub names: Vec<String>,
    pub coverage: Coverage,
}

/// The names that a file's place suggests: `CartTest/total.xml`, `total.xml`, `total/jacoco.xml` and the like.
pub fn names_from_path(path: &Path) -> Vec<String> {
    const TOOLS: [&str; 7] = [
        "gcov",
        "lcov",
        "jacoco",
        "cobertura",
        "clover",
        "coverage",
        "cov",
    ];
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut parts = absolute.iter().rev().map(|part| part.to_string_lossy());
    let [file, parent, grandparent] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    let endings = [
        ".gz", ".json", ".xml", ".info", ".dat", ".txt", ".gcov", ".lcov",
    ];
    let stem = endings.iter().fold(&*file, |stem, ending| {
        stem.strip_suffix(ending).unwrap_or(stem)
    });
    let separators = ['-', '_', '.'];
    let without_tool = TOOLS.iter().find_map(|tool| {
        let after = stem
            .strip_prefix(tool)
            .and_then(|rest| rest.strip_prefix(separators));
        after.or_else(|| stem.strip_suffix(tool)?.strip_suffix(separators))
    });
    let mut names = vec![
        format!("{parent}/{stem}"),
        stem.to_owned(),
        format!("{grandparent}/{parent}"),
        parent.to_string(),
    ];
    names.extend(without_tool.map(str::to_owned));
    names
}

/// Every case of these reports. One that several files hold counts once.
pub fn read_cases(reports: &[&Path], problems: &mut Vec<String>) -> Vec<Case> {
    let (mut cases, mut earlier): (Vec<Case>, _) = (Vec::new(), FxHashSet::default());
    let identity = |case: &Case| (case.class.clone(), case.name.clone(), case.outcome);
    let mut indexed = 0;
    for report in reports {
        earlier.extend(cases[indexed..].iter().map(identity));
        indexed = cases.len();
        let read = junit::read(report, |case| {
            if earlier.is_empty() || !earlier.contains(&identity(&case)) {
                cases.push(case);
            }
        });
        problems.extend(read.err().map(|error| format!("{error:#}")));
    }
    cases
}

pub struct Matched {
    pub cases: Vec<Case>,
    /// By the index of its case.
    parts: FxHashMap<usize, Vec<Coverage>>,
    /// Coverage that no case's name fits.
    pub nameless: Vec<String>,
    /// Coverage that fits different tests, or attempts with different outcomes.
    pub ambiguous: Vec<String>,
}

/// The cases that fit a name best. A lower `looseness` is a closer fit.
#[derive(Clone, Copy)]
struct Fit {
    looseness: usize,
    case: usize,
    is_ambiguous: bool,
}

pub fn match_up(unmatched: Vec<Unmatched>, cases: Vec<Case>) -> Matched {
    let fits = best_fits(&unmatched, &cases);
    // `OrderTest/empty.xml` fits `CartTest.empty` loosely, and must not join that test's own coverage.
    let mut closest = FxHashMap::default();
    for fit in fits.iter().flatten() {
        let looseness = closest.entry(fit.case).or_insert(fit.looseness);
        *looseness = fit.looseness.min(*looseness);
    }
    let mut parts: FxHashMap<usize, Vec<Coverage>> = FxHashMap::default();
    let (mut nameless, mut ambiguous) = (Vec::new(), Vec::new());
    for (
        Unmatched {
            mut names,
            coverage,
        },
        fit,
    ) in unmatched.into_iter().zip(fits)
    {
        match fit {
            Some(fit) if fit.is_ambiguous => ambiguous.push(names.swap_remove(0)),
            Some(fit) if closest[&fit.case] == fit.looseness => {
                parts.entry(fit.case).or_default().push(coverage)
            }
            _ => nameless.push(names.swap_remove(0)),
        }
    }
    Matched {
        cases,
        parts,
        nameless,
        ambiguous,
    }
}

/// One test's coverage from several files. A file that is there twice changes nothing.
pub fn union(mut parts: Vec<Coverage>) -> Coverage {
    if parts.len() == 1 {
        return parts.swap_remove(0);
    }
    let all = coverage(
        parts.iter().flat_map(Coverage::hits).collect(),
        Repeats::Largest,
    );
    match parts.iter().any(Coverage::has_counts) {
        true => all,
        false => Coverage::new(all.lines().to_vec()),
    }
}

fn best_fits(unmatched: &[Unmatched], cases: &[Case]) -> Vec<Option<Fit>> {
    let spellings: [fn(&str) -> String; 2] = [dotted, words];
    // Per spelling, the fit of each name. Many files share a name, such as their folder's.
    let mut by_name = spellings.map(|spell| {
        let names = unmatched.iter().flat_map(|coverage| &coverage.names);
        names
            .map(|name| (spell(name), None))
            .filter(|entry| !entry.0.is_empty())
            .collect::<FxHashMap<_, _>>()
    });
    let better = |known: Option<Fit>, new: Fit| match known {
        Some(known) if known.looseness < new.looseness => known,
        Some(known) if known.looseness == new.looseness => {
            let (a, b) = (&cases[known.case], &cases[new.case]);
            let differ = (&a.class, &a.name, a.outcome) != (&b.class, &b.name, b.outcome);
            Fit {
                is_ambiguous: known.is_ambiguous || new.is_ambiguous || differ,
                ..known
            }
        }
        _ => new,
    };
    for (at, case) in cases.iter().enumerate() {
        let class = bare_class(&case.class);
        let suffix = &case.class[class.len()..];
        let simple_class = class.rsplit(['.', '\\']).next().unwrap_or_default();
        let forms = [
            format!("{class}{suffix}.{}", case.name),
            format!("{simple_class}{suffix}.{}", case.name),
            format!("{class}.{}", case.name),
            format!("{simple_class}.{}", case.name),
            case.name.clone(),
        ];
        for (form, name) in forms.iter().enumerate() {
            for (spelling, spell) in spellings.iter().enumerate() {
                if let Some(fit) = by_name[spelling].get_mut(&spell(name)) {
                    let looseness = form * spellings.len() + spelling;
                    *fit = Some(better(
                        *fit,
                        Fit {
                            looseness,
                            case: at,
                            is_ambiguous: false,
                        },
                    ));
                }
            }
        }
    }
    let best = |coverage: &Unmatched| {
        let fits = spellings.iter().zip(&by_name).flat_map(|(spell, fits)| {
            coverage
                .names
                .iter()
                .filter_map(move |name| *fits.get(&spell(name))?)
        });
        fits.fold(None, |known, new| Some(better(known, new)))
    };
    unmatched.iter().map(best).collect()
}

/// The name with `.` for whatever parts a class from its test, and without Gradle's `()`.
fn dotted(name: &str) -> String {
    let name = name.trim().trim_end_matches("()");
    name.replace("::", ".").replace(['#', '/', '\\', '$'], ".")
}

/// The name's letters and digits, as LCOV and file systems leave them.
fn words(name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

impl Matched {
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// The tests, with notices of all that could not be matched.
    pub fn into_tests(mut self, keep_uncovered: bool, notices: &mut Vec<String>) -> Vec<Test> {
        let reasons = [
            (&self.nameless, "no test result has such a name"),
            (
                &self.ambiguous,
                "several different test results have such a name",
            ),
        ];
        for (names, reason) in reasons.into_iter().filter(|(names, _)| !names.is_empty()) {
            notices.push(format!(
                "Left out the coverage of {}, as {reason}: {}.",
                count(names.len(), "test"),
                listed(names)
            ));
        }
        let (mut tests, mut uncovered) = (Vec::with_capacity(self.cases.len()), Vec::new());
        for (at, case) in self.cases.into_iter().enumerate() {
            let coverage = self.parts.remove(&at).map(union);
            if coverage.is_none() && !keep_uncovered {
                continue;
            }
            if coverage.is_none() && case.outcome != Outcome::Skipped {
                uncovered.push(tests.len());
            }
            tests.push(Test {
                class: case.class,
                name: case.name,
                outcome: case.outcome,
                seconds: case.seconds,
                trace: case.trace,
                coverage: coverage.unwrap_or_default(),
                ..Test::default()
            });
        }
        if !uncovered.is_empty() {
            uncovered.sort_by_key(|&at| tests[at].outcome != Outcome::Failed);
            let name = |&at: &usize| {
                format!("{}.{}", tests[at].class, tests[at].name)
                    .trim_matches('.')
                    .to_owned()
            };
            let names: Vec<_> = uncovered.iter().map(name).collect();
            notices.push(format!(
                "Found no coverage for {}: {}.",
                count(names.len(), "test"),
                listed(&names)
            ));
        }
        tests
    }
}
