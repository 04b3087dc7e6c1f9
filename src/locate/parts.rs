//! Divides the failing tests by what is known of their causes, so that each part is ranked on its own terms.

use rustc_hash::FxHashMap;

use super::Case;
use crate::data::experiment::{Conclusion, Culprit, Explanation};
use crate::data::{Failure, Group, OutsideCause, Ranking};

pub struct Part<'a> {
    pub basis: Basis,
    /// Ascending.
    pub tests: Vec<usize>,
    conclusions: Vec<Option<&'a Conclusion>>,
}

/// What the tests of a part have in common.
#[derive(PartialEq)]
pub enum Basis {
    /// Nothing is established, and the model guesses.
    Open,
    Older {
        is_new_test: bool,
        is_proved: bool,
    },
    Culprit(Box<Culprit>),
    Order {
        after: Vec<usize>,
        is_proved: bool,
    },
    /// Holds the first test of the conclusion, since each has a count of its own.
    Flaky(usize),
    Outside {
        cause: OutsideCause,
        is_older: bool,
    },
}

/// Also takes from `failures` the outside causes that experiments have refuted.
pub fn divide<'a>(case: &Case<'a>, failures: &mut [Failure]) -> Vec<Part<'a>> {
    let conclusions = conclusions_by_test(case);
    let mut parts: Vec<Part> = Vec::new();
    for failure in failures {
        let conclusion = conclusions.get(&failure.test).copied();
        failure
            .outside_cause
            .take_if(|cause| is_refuted(cause, conclusion));
        // Comparing and copying a culprit once for each of its tests would be slow.
        let is_same = |part: &Part| {
            matches!((&part.basis, part.conclusions.last(), conclusion),
                (Basis::Culprit(_), Some(Some(one)), Some(other)) if std::ptr::eq(*one, other))
        };
        let at = parts.iter().position(is_same).unwrap_or_else(|| {
            let basis = basis(failure, conclusion);
            let known = parts
                .iter_mut()
                .position(|part| part.absorbs(&basis, conclusion));
            known.unwrap_or_else(|| {
                parts.push(Part {
                    basis,
                    tests: Vec::new(),
                    conclusions: Vec::new(),
                });
                parts.len() - 1
            })
        });
        parts[at].tests.push(failure.test);
        parts[at].conclusions.push(conclusion);
    }
    parts
}

/// Where several shards ran a test, the one that established most speaks for it.
fn conclusions_by_test<'a>(case: &Case<'a>) -> FxHashMap<usize, &'a Conclusion> {
    let verifications = case.matrix.spectrum.verifications.iter();
    let mut conclusions: Vec<_> = verifications.flat_map(|it| &it.conclusions).collect();
    conclusions.sort_by_key(|it| {
        (
            it.is_proved,
            !matches!(it.explanation, Explanation::Unknown { .. }),
        )
    });
    let of_tests = |it: &'a Conclusion| it.tests.iter().map(move |&test| (test, it));
    conclusions.into_iter().flat_map(of_tests).collect()
}

fn is_refuted(cause: &OutsideCause, conclusion: Option<&Conclusion>) -> bool {
    use OutsideCause::{Environment, Linkage, NoProductionCode};
    match conclusion.map(|it| &it.explanation) {
        None | Some(Explanation::Unknown { .. }) => false,
        Some(Explanation::Older { .. }) => {
            !matches!(cause, Environment(_) | Linkage(_) | NoProductionCode)
        }
        Some(_) => true,
    }
}

fn basis(failure: &Failure, conclusion: Option<&Conclusion>) -> Basis {
    let explanation = conclusion.map(|it| &it.explanation);
    let is_proved = conclusion.is_some_and(|it| it.is_proved);
    let is_older = matches!(explanation, Some(Explanation::Older { .. }));
    let clears_production_code = |cause: &&OutsideCause| match cause {
        OutsideCause::Environment(_) => true,
        OutsideCause::NewTest => false,
        _ => is_older || !failure.ran_change,
    };
    if let Some(cause) = failure
        .outside_cause
        .as_ref()
        .filter(clears_production_code)
    {
        return Basis::Outside {
            cause: cause.clone(),
            is_older,
        };
    }
    match explanation {
        Some(Explanation::Change(culprit)) => Basis::Culprit(culprit.clone()),
        Some(&Explanation::Older { is_new_test, .. }) => Basis::Older {
            is_new_test,
            is_proved,
        },
        Some(Explanation::Order { after }) => Basis::Order {
            after: after.clone(),
            is_proved,
        },
        Some(Explanation::Flaky { .. }) => Basis::Flaky(conclusion.map_or(0, |it| it.tests[0])),
        Some(Explanation::Unknown { .. }) | None => Basis::Open,
    }
}

impl Part<'_> {
    /// Whether a test with this basis belongs here. Shards that found one culprit pool what they know of it.
    fn absorbs(&mut self, basis: &Basis, conclusion: Option<&Conclusion>) -> bool {
        let (Basis::Culprit(known), Basis::Culprit(more)) = (&mut self.basis, basis) else {
            return self.basis == *basis;
        };
        let is_proved = |conclusion: Option<&Conclusion>| conclusion.map(|it| it.is_proved);
        if known.edits != more.edits || is_proved(self.conclusions[0]) != is_proved(conclusion) {
            return false;
        }
        known.relying.extend(&more.relying);
        known.relying.sort_unstable();
        known.relying.dedup();
        if let Some(more) = &more.lucky {
            let lucky = known.lucky.get_or_insert_default();
            lucky.extend_from_slice(more);
            lucky.sort_by_key(|it| it.test);
            lucky.dedup_by_key(|it| it.test);
        }
        true
    }

    /// What the lines are ranked against. `None` where no line is to blame.
    pub fn case<'a>(&self, whole: &Case<'a>) -> Option<Case<'a>> {
        match self.basis {
            Basis::Open | Basis::Culprit(_) => Some(whole.with_failures(&self.tests)),
            Basis::Older { .. } => Some(whole.with_failures(&self.tests).without_change()),
            Basis::Order { .. } | Basis::Flaky(_) | Basis::Outside { .. } => None,
        }
    }

    /// A group of some of its tests, which must ascend.
    pub fn group(&self, tests: Vec<usize>, ranking: Option<Ranking>) -> Group {
        let mut members = self.tests.iter().zip(&self.conclusions);
        let first = members.find_map(|(test, it)| it.filter(|_| tests.binary_search(test).is_ok()));
        let (mut conclusion, mut outside_cause) = (first.cloned(), None);
        match (&self.basis, &mut conclusion) {
            (Basis::Culprit(pooled), Some(it)) => {
                it.explanation = Explanation::Change(pooled.clone())
            }
            (Basis::Outside { cause, .. }, _) => outside_cause = Some(cause.clone()),
            _ => {}
        }
        Group {
            tests,
            conclusion,
            outside_cause,
            ranking,
        }
    }
}
