//! Turns scopes into tests, joining the attempts at each.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::jvm::{End, Jvm, Scope, ScopeKind, ScopeResult};
use crate::data::{Disagreements, Outcome, Test};

/// The attempt whose coverage stands for a test.
#[derive(Clone, Copy)]
pub struct Origin {
    pub jvm: usize,
    pub scope: usize,
}

/// The tests without their coverage, where that is, and a notice if the run's builds disagree about some.
pub fn tests(jvms: &[Jvm]) -> (Vec<Test>, Vec<Origin>, Option<String>) {
    let (each_builds, their_origins) = tests_of_each_build(jvms);
    if jvms.iter().all(|jvm| jvm.build == jvms[0].build) {
        return (each_builds, their_origins, None);
    }
    let (mut tests, mut origins) = (Vec::<Test>::new(), Vec::new());
    let (mut known, mut disagreements) = (FxHashMap::default(), Disagreements::default());
    for (test, origin) in each_builds.into_iter().zip(their_origins) {
        let identity = (test.module.clone(), test.id.clone());
        let at = *known.entry(identity).or_insert(tests.len());
        if at == tests.len() {
            tests.push(test);
            origins.push(origin);
        } else if disagreements.prefers(at, tests[at].outcome, test.outcome) {
            (tests[at], origins[at]) = (test, origin);
        }
    }
    let notice = disagreements.notice(&tests, "build");
    (tests, origins, notice)
}

/// Scopes with one key are different tests within one pass of the framework, as JUnit 4 and TestNG allow namesakes.
/// In a later pass or another JVM of that build they are the same tests again, which is how Surefire and Gradle retry,
/// unless another JUnit 4 suite holds them.
fn tests_of_each_build(jvms: &[Jvm]) -> (Vec<Test>, Vec<Origin>) {
    let (mut tests, mut origins) = (Vec::<Test>::new(), Vec::new());
    let mut known: FxHashMap<_, usize> = FxHashMap::default();
    let mut failed_in: FxHashMap<_, &str> = FxHashMap::default();
    for (jvm_index, jvm) in jvms.iter().enumerate() {
        let mut namesakes: FxHashMap<_, u32> = FxHashMap::default();
        for (index, scope) in jvm.scopes.iter().enumerate() {
            let Some(end) = scope.end.filter(|_| scope.kind != ScopeKind::Initialiser) else {
                continue;
            };
            let pass = jvm.around(index).last();
            let earlier: &mut u32 = namesakes.entry((pass, scope.key)).or_default();
            let namesake = *earlier;
            *earlier += u32::from(end.result != ScopeResult::Retried);
            let outcome = match end.result {
                ScopeResult::Passed => Outcome::Passed,
                ScopeResult::Skipped => Outcome::Skipped,
                ScopeResult::Failed | ScopeResult::Retried => Outcome::Failed,
            };
            let origin = Origin {
                jvm: jvm_index,
                scope: index,
            };
            let holder = pass.map(|pass| jvm.scopes[pass].class);
            let holder = holder.filter(|class| *class != scope.class).unwrap_or("");
            let attempt = || test(jvm, scope, end, outcome, holder, namesake);
            let name = (jvm.build, &jvm.module, jvm.suite, scope.key, namesake);
            // Surefire retries a member of a JUnit 4 suite on its own.
            let retried = failed_in.get(&name).filter(|_| holder.is_empty());
            let holder = retried.copied().unwrap_or(holder);
            if outcome == Outcome::Failed {
                failed_in.entry(name).or_insert(holder);
            }
            match known.entry((name, holder)) {
                // Set-up is a test of its own only when it throws.
                Entry::Vacant(_) if !scope.is_test() && outcome != Outcome::Failed => {}
                Entry::Vacant(entry) => {
                    entry.insert(tests.len());
                    tests.push(attempt());
                    origins.push(origin);
                }
                Entry::Occupied(entry) => {
                    let test = &mut tests[*entry.get()];
                    if test.outcome == Outcome::Skipped {
                        (*test, origins[*entry.get()]) = (attempt(), origin);
                    } else {
                        test.outcome = test.outcome.after_retry(outcome);
                        test.trace = test
                            .trace
                            .take()
                            .or_else(|| attempt().trace.filter(|_| outcome == Outcome::Failed));
                    }
                }
            }
        }
    }
    (tests, origins)
}

fn test(jvm: &Jvm, scope: &Scope, end: End, outcome: Outcome, holder: &str, namesake: u32) -> Test {
    let mut id = String::new();
    for outer in [jvm.suite, holder].iter().filter(|outer| !outer.is_empty()) {
        id.extend([outer, "/"]);
    }
    id += scope.key;
    if namesake > 0 {
        id += &format!("#{}", namesake + 1);
    }
    let name = match scope.name {
        "" if scope.is_test() => "(whole class)",
        "" if scope.has_children => "(class tear-down)",
        "" => "(class set-up)",
        name => name,
    };
    Test {
        class: scope.class.to_owned(),
        name: name.to_owned(),
        id: Some(id),
        module: jvm.module.clone(),
        outcome,
        seconds: Some(end.micros as f64 / 1e6),
        trace: (!end.trace.is_empty()).then(|| end.trace.replace("\r\n", "\n")),
        ..Test::default()
    }
}
