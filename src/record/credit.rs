//! Gives each test its lines: its own work, its groups' set-up, and the static initialisers of the classes it uses.

use anyhow::{Context, Result};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::attempts::Origin;
use super::classes::Layout;
use super::jvm::{Jvm, Scope, ScopeKind, ScopeResult};
use crate::data::trace::Trace;
use crate::data::{Coverage, Order, Outcome, Test};
use crate::text::{count, thousands};

/// The agent's clock counts steps above this many bits.
const TICK_BITS: u32 = 34;
/// Set-up is stored once and credited many times, so the pairs of a test and a line need a limit of their own.
const MAX_PAIRS: usize = 1_000_000_000;
const MAX_PAIRS_PER_BYTE: usize = 200;

/// Decoded counts.
#[derive(Default)]
struct Work {
    hits: Vec<Hit>,
    uses: Vec<u32>,
    /// Only for an initialiser.
    threw: bool,
    /// Whether some of its counts could not be decoded.
    is_partial: bool,
}

#[derive(Clone, Copy)]
struct Hit {
    block: usize,
    count: u64,
    first: u64,
    last: u64,
}

/// The work of one JVM that several tests may be credited with.
struct Shared<'a> {
    jvm: &'a Jvm<'a>,
    layout: &'a Layout<'a>,
    groups: FxHashMap<usize, Work>,
    set_ups: FxHashMap<&'a str, Work>,
    suite: Work,
    /// By class index, with the class's name.
    initialisers: FxHashMap<u32, (&'a str, Work)>,
}

/// Dense tables that are all zero between tests.
struct Scratch {
    by_block: Vec<u64>,
    by_line: Vec<u64>,
    /// One bit for each line, which yields them in order without a sort.
    ran: Vec<u64>,
}

/// Returns notices of the tests that did not get all their lines.
pub fn fill(
    tests: &mut [Test],
    origins: &[Origin],
    jvms: &[Jvm],
    layouts: &[Layout],
    lines: usize,
    bytes: usize,
) -> Vec<String> {
    let shared = jvms.par_iter().zip(layouts);
    let shared: Vec<_> = shared
        .map(|(jvm, layout)| Shared::new(jvm, layout))
        .collect();
    let blocks = layouts.iter().map(|layout| layout.blocks.len()).max();
    let scratch = || Scratch {
        by_block: vec![0; blocks.unwrap_or(0)],
        by_line: vec![0; lines],
        ran: vec![0; lines.div_ceil(64)],
    };
    let limit = bytes.saturating_mul(MAX_PAIRS_PER_BYTE).min(MAX_PAIRS);
    let mut ran: Vec<_> = tests.iter_mut().zip(origins).collect();
    ran.retain(|(test, _)| test.outcome != Outcome::Skipped);
    // Should the limit be reached, the failing tests matter most.
    ran.sort_by_key(|(test, _)| test.outcome != Outcome::Failed);
    let (mut waiting, mut room, mut partial) = (&mut ran[..], limit, 0);
    // A batch fits even if each of its tests ran every line, so the result does not depend on the threads.
    while let size @ 1.. = (room / lines.max(1)).min(waiting.len()) {
        let (batch, rest) = waiting.split_at_mut(size);
        let credited = batch.par_iter_mut().with_min_len(64);
        let credited = credited.map_init(scratch, |scratch, (test, origin)| {
            shared[origin.jvm].credit(test, origin.scope, scratch)
        });
        partial += credited.filter(|is_whole| !is_whole).count();
        let pairs = batch.iter().map(|(test, _)| test.coverage.lines().len());
        room -= pairs.sum::<usize>();
        waiting = rest;
    }
    let mut notices = Vec::new();
    if partial > 0 {
        notices.push(format!(
            "A part of the recording cannot be decoded, so some lines of {} are missing.",
            count(partial, "test")
        ));
    }
    if !waiting.is_empty() {
        notices.push(format!(
            "Left out the lines of {}, as the limit is {} lines for all tests together: record fewer tests at once.",
            count(waiting.len(), "test"),
            thousands(limit)
        ));
    }
    notices
}

impl Work {
    fn add(&mut self, scope: &Scope, layout: &Layout) {
        self.is_partial |= self.decode(scope, layout).is_err();
    }

    fn decode(&mut self, scope: &Scope, layout: &Layout) -> Result<()> {
        for mut record in scope.hits.iter().copied() {
            let has_order = record.number()? != 0;
            while !record.is_empty() {
                let method = layout.methods.get(&record.number()?);
                let method = method.context("it counts a method that it does not describe")?;
                self.uses.extend(&layout.uses[method.uses.clone()]);
                for block in method.blocks.clone() {
                    let count = record.number()?;
                    if count == 0 {
                        continue;
                    }
                    let (first, last) = match has_order {
                        true => (record.number()?, record.number()?),
                        false => (0, 0),
                    };
                    self.hits.push(Hit {
                        block,
                        count,
                        first,
                        last,
                    });
                    (self.uses).extend(&layout.uses[layout.blocks[block].uses.clone()]);
                }
            }
        }
        Ok(())
    }

    /// Leaves each block and class once, so that crediting costs no more than its result.
    fn compact(&mut self) {
        self.uses.sort_unstable();
        self.uses.dedup();
        self.hits.sort_by_key(|hit| hit.block);
        self.hits.dedup_by(|again, hit| {
            let is_same = again.block == hit.block;
            if is_same {
                hit.count = hit.count.saturating_add(again.count);
                hit.last = again.last;
            }
            is_same
        });
    }
}

impl<'a> Shared<'a> {
    fn new(jvm: &'a Jvm<'a>, layout: &'a Layout<'a>) -> Self {
        let mut shared = Self {
            jvm,
            layout,
            groups: FxHashMap::default(),
            set_ups: FxHashMap::default(),
            suite: Work::default(),
            initialisers: FxHashMap::default(),
        };
        for (index, scope) in jvm.scopes.iter().enumerate() {
            let threw = scope
                .end
                .is_some_and(|end| end.result == ScopeResult::Failed);
            let work = match scope.kind {
                ScopeKind::Test | ScopeKind::Group if !scope.has_children => continue,
                ScopeKind::Test | ScopeKind::Group => shared.groups.entry(index).or_default(),
                // Set-up that threw is reported as a test of its own.
                ScopeKind::SetUp | ScopeKind::SuiteSetUp if threw => continue,
                ScopeKind::SetUp => shared.set_ups.entry(scope.class).or_default(),
                ScopeKind::SuiteSetUp => &mut shared.suite,
                ScopeKind::Initialiser => match layout.classes.get(scope.class) {
                    // A class counts once, however many class loaders define it.
                    Some(class) if !shared.initialisers.contains_key(class) => {
                        let entry = shared.initialisers.entry(*class).or_default();
                        (entry.0, entry.1.threw) = (scope.class, threw);
                        &mut entry.1
                    }
                    _ => continue,
                },
            };
            work.add(scope, layout);
        }
        let initialisers = shared.initialisers.values_mut().map(|entry| &mut entry.1);
        (shared
            .groups
            .values_mut()
            .chain(shared.set_ups.values_mut()))
        .chain(initialisers)
        .chain([&mut shared.suite])
        .for_each(Work::compact);
        shared
    }

    /// Returns whether all of the test's work could be decoded.
    fn credit(&self, test: &mut Test, index: usize, scratch: &mut Scratch) -> bool {
        let scope = &self.jvm.scopes[index];
        let mut own = Work::default();
        own.add(scope, self.layout);
        let trace = test.trace.as_deref().unwrap_or_default();
        let named = uninitialised_classes(trace).chain([scope.class]);
        (own.uses).extend(named.filter_map(|name| self.layout.classes.get(name)));

        let groups = self.jvm.around(index).filter_map(|up| self.groups.get(&up));
        let mut works: Vec<&Work> = [&own].into_iter().chain(groups).collect();
        works.extend(self.set_ups.get(scope.class));
        works.push(&self.suite);
        works.reverse();
        let (threw, returned): (Vec<_>, Vec<_>) =
            (self.initialisers_of(&works).into_iter()).partition(|work| work.threw);
        let own_place = returned.len() + works.len() - 1;
        // An initialiser that threw is what ended the test.
        let works = [returned, works, threw].concat();

        test.coverage = scratch.coverage(&works, self.layout);
        if test.outcome == Outcome::Failed {
            test.order = order(&works, own_place, self.layout, &test.coverage);
        }
        !works.iter().any(|work| work.is_partial)
    }

    /// Of the classes that `works` use, and that those initialisers use in turn. By name, since the order in which
    /// they really ran depends on the order of the tests.
    fn initialisers_of(&self, works: &[&Work]) -> Vec<&Work> {
        let mut found: Vec<&(&str, Work)> = Vec::new();
        let mut seen = FxHashSet::default();
        let mut waiting: Vec<&Work> = works.to_vec();
        while let Some(work) = waiting.pop() {
            for class in &work.uses {
                if let Some(initialiser) = self.initialisers.get(class)
                    && seen.insert(*class)
                {
                    found.push(initialiser);
                    waiting.push(&initialiser.1);
                }
            }
        }
        found.sort_by_key(|initialiser| initialiser.0);
        found.into_iter().map(|entry| &entry.1).collect()
    }
}

/// A test that finds a class's initialiser broken runs no line of that class, but its trace names it.
fn uninitialised_classes(trace: &str) -> impl Iterator<Item = &str> {
    let trace = Trace::parse(trace);
    let throwing = trace.frames().filter(|frame| frame.method == "<clinit>");
    let refused = (trace.exceptions.iter())
        .filter_map(|error| error.message.strip_prefix("Could not initialize class "));
    let classes: Vec<_> = throwing.map(|frame| frame.class).chain(refused).collect();
    classes.into_iter()
}

impl Scratch {
    /// A block's counts add up, and a line takes the largest of its blocks'.
    fn coverage(&mut self, works: &[&Work], layout: &Layout) -> Coverage {
        let hits = || works.iter().flat_map(|work| &work.hits);
        for hit in hits() {
            self.by_block[hit.block] = self.by_block[hit.block].saturating_add(hit.count);
        }
        for hit in hits() {
            let count = std::mem::take(&mut self.by_block[hit.block]).min(i64::MAX as u64);
            for &line in &layout.lines[layout.blocks[hit.block].lines.clone()] {
                let line = line as usize;
                self.by_line[line] = self.by_line[line].max(count);
                self.ran[line / 64] |= 1 << (line % 64);
            }
        }
        let total = self.ran.iter().map(|word| word.count_ones() as usize).sum();
        let (mut lines, mut counts) = (Vec::with_capacity(total), Vec::with_capacity(total));
        for (index, word) in self.ran.iter_mut().enumerate() {
            while *word != 0 {
                let line = index * 64 + word.trailing_zeros() as usize;
                *word &= *word - 1;
                lines.push(line as u32);
                counts.push(std::mem::take(&mut self.by_line[line]));
            }
        }
        Coverage::with_counts(lines, &counts)
    }
}

/// `works` are in the order that they count as having run. Only the test's own, at `own_place`, has steps.
fn order(works: &[&Work], own_place: usize, layout: &Layout, coverage: &Coverage) -> Order {
    /// The work's place, the time by its clock, and the line's place in its block.
    type Moment = (usize, u64, usize);
    let lines = coverage.lines().len();
    let mut first: Vec<Moment> = vec![(usize::MAX, 0, 0); lines];
    let mut last: Vec<Moment> = vec![(0, 0, 0); lines];
    for (place, work) in works.iter().enumerate() {
        for hit in &work.hits {
            let block = &layout.lines[layout.blocks[hit.block].lines.clone()];
            for (offset, &line) in block.iter().enumerate() {
                let at = coverage.position(line).expect("it has every line of works");
                first[at] = first[at].min((place, hit.first, offset));
                last[at] = last[at].max((place, hit.last, offset));
            }
        }
    }
    let places = |moments: &[Moment]| {
        let mut by_time: Vec<usize> = (0..lines).collect();
        by_time.sort_by_key(|&at| moments[at]);
        let mut places = vec![0; lines];
        (0..)
            .zip(by_time)
            .for_each(|(place, at)| places[at] = place);
        places
    };
    let end = works[own_place].hits.iter().map(|hit| hit.last).max();
    let step = |&(place, time, _): &Moment| match place.cmp(&own_place) {
        std::cmp::Ordering::Less => 0,
        std::cmp::Ordering::Equal => (time >> TICK_BITS) as u32,
        std::cmp::Ordering::Greater => (end.unwrap_or(0) >> TICK_BITS) as u32,
    };
    Order {
        first: places(&first),
        last: places(&last),
        first_step: first.iter().map(step).collect(),
        last_step: last.iter().map(step).collect(),
    }
}
