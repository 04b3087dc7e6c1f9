//! Joins the shards of one run.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::experiment::Verification;
use super::{Outcome, Program, ProgramBuilder, Spectrum, Test};
use crate::secrets;
use crate::text::{count, first_few};

pub struct Shard {
    /// The file or folder that it came from, for messages.
    pub name: String,
    pub program: Arc<Program>,
    pub tests: Vec<Test>,
    pub notices: Vec<String>,
    pub verifications: Vec<Verification>,
}

impl Shard {
    pub fn new(name: String, spectrum: Spectrum) -> Self {
        Self {
            name,
            program: Arc::new(spectrum.program),
            tests: spectrum.tests,
            notices: spectrum.notices,
            verifications: spectrum.verifications,
        }
    }

    pub fn into_spectrum(self) -> Spectrum {
        Spectrum {
            program: Arc::unwrap_or_clone(self.program),
            tests: self.tests,
            notices: self.notices,
            verifications: self.verifications,
        }
    }
}

/// One spectrum with each test once, in the order given. Shards of different code are refused.
pub fn merge(mut shards: Vec<Shard>) -> Result<Spectrum> {
    if shards.len() <= 1 {
        return Ok(shards.pop().map(Shard::into_spectrum).unwrap_or_default());
    }
    let mut builder = ProgramBuilder::default();
    // Shards usually share one program, which is then checked and mapped once.
    let mut distinct: Vec<&Shard> = Vec::new();
    let mut program_of = Vec::new();
    for shard in &shards {
        let same = |other: &&Shard| {
            Arc::ptr_eq(&other.program, &shard.program) || other.program == shard.program
        };
        program_of.push(distinct.iter().position(same).unwrap_or_else(|| {
            distinct.push(shard);
            distinct.len() - 1
        }));
    }
    refuse_different_code(&distinct)?;
    let included: Vec<_> = (distinct.iter())
        .map(|shard| builder.include(&shard.program, |_| true))
        .collect();
    let (program, sorted) = builder.finish();
    let renumberings: Vec<_> = included.iter().map(|ids| ids.then(&sorted)).collect();

    let mut joined = Joined::default();
    let (mut notices, mut verifications) = (Vec::new(), Vec::new());
    for (mut shard, program) in shards.into_iter().zip(program_of) {
        renumberings[program].apply(&mut shard.tests);
        let indexes = joined.add(shard.tests);
        for mut verification in shard.verifications {
            verification.renumber(|test| indexes.get(test).copied());
            verifications.push(verification);
        }
        shard.notices.retain(|notice| !notices.contains(notice));
        notices.append(&mut shard.notices);
    }
    notices.extend(joined.disagreements.notice(&joined.tests, "shard"));
    Ok(Spectrum {
        program,
        tests: joined.tests,
        notices,
        verifications,
    })
}

fn refuse_different_code(shards: &[&Shard]) -> Result<()> {
    let mut seen = FxHashMap::default();
    for shard in shards {
        let program = &shard.program;
        for (index, file) in program.files.iter().enumerate() {
            let key = (&file.path, &file.module);
            let (first, first_index) = *seen.entry(key).or_insert((shard, index));
            if !same_code((&first.program, first_index), (program, index)) {
                bail!(
                    "{} and {} were recorded from different code ({} differs), so they are not shards of one run",
                    first.name,
                    shard.name,
                    file.path
                );
            }
        }
    }
    Ok(())
}

fn same_code(a: (&Program, usize), b: (&Program, usize)) -> bool {
    fn shape((program, file): (&Program, usize)) -> impl Iterator<Item = (u32, u16, u32)> {
        let lines = &program.lines[program.lines_of(file as u32)];
        lines.iter().map(|line| (line.number, line.ops, line.size))
    }
    match (&a.0.files[a.1].digest, &b.0.files[b.1].digest) {
        (Some(a), Some(b)) => a == b,
        _ => shape(a).eq(shape(b)),
    }
}

type Identity = (Option<String>, String, String, Option<String>);

#[derive(Default)]
struct Joined {
    tests: Vec<Test>,
    /// Tests that one shard names alike are different tests, so the key counts them.
    index: FxHashMap<(Identity, usize), usize>,
    disagreements: Disagreements,
}

impl Joined {
    /// Returns where each test went.
    fn add(&mut self, shard: Vec<Test>) -> Vec<usize> {
        let mut indexes = Vec::with_capacity(shard.len());
        let mut namesakes: FxHashMap<Identity, usize> = FxHashMap::default();
        for test in shard {
            let identity = (
                test.module.clone(),
                test.class.clone(),
                test.name.clone(),
                test.id.clone(),
            );
            let occurrence = namesakes.entry(identity.clone()).or_default();
            *occurrence += 1;
            match self.index.entry((identity, *occurrence)) {
                Entry::Vacant(entry) => {
                    indexes.push(*entry.insert(self.tests.len()));
                    self.tests.push(test);
                }
                Entry::Occupied(entry) => {
                    let (at, known) = (*entry.get(), &self.tests[*entry.get()]);
                    // Each shard was masked by itself, so one masked name may stand for different tests.
                    let is_another = test.name.contains(secrets::MASK)
                        && (known.outcome, known.coverage.lines())
                            != (test.outcome, test.coverage.lines());
                    indexes.push(if is_another { self.tests.len() } else { at });
                    if is_another {
                        self.tests.push(test);
                    } else if self.disagreements.prefers(at, known.outcome, test.outcome) {
                        self.tests[at] = test;
                    }
                }
            }
        }
        indexes
    }
}

/// Settles what a test counts as when separate executions ran it.
///
/// They may differ in configuration, so a pass in one does not make a failure in another flaky.
#[derive(Default)]
pub struct Disagreements(BTreeSet<usize>);

impl Disagreements {
    /// Whether the execution that ended in `again` is to stand for the test with this index.
    pub fn prefers(&mut self, test: usize, known: Outcome, again: Outcome) -> bool {
        use Outcome::{Failed, Flaky, Passed, Skipped};
        if let (Failed, Passed | Flaky) | (Passed | Flaky, Failed) = (known, again) {
            self.0.insert(test);
        }
        let weight = |outcome| {
            [Skipped, Passed, Flaky, Failed]
                .iter()
                .position(|it| *it == outcome)
        };
        weight(again) > weight(known)
    }

    /// `execution` is what the user would call one.
    pub fn notice(&self, tests: &[Test], execution: &str) -> Option<String> {
        let name = |&at: &usize| format!("{}.{}", tests[at].class, tests[at].name);
        let names: Vec<_> = self.0.iter().map(name).collect();
        let names = names
            .iter()
            .map(|name| secrets::mask(name.trim_start_matches('.')));
        let names: Vec<_> = names.collect();
        (!names.is_empty()).then(|| {
            format!(
                "{} failed in one {execution} and passed in another, whose configuration may differ. \
                 The failure counts: {}.",
                count(names.len(), "test"),
                first_few(names.iter().map(|name| &**name), 3, 200)
            )
        })
    }
}
