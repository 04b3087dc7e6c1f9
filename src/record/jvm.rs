//! One JVM's file, split into scopes. Classes and counts stay encoded until they are needed.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::archive::Part;
use crate::formats::wire::Reader;

const VERSION: u64 = 1;
const MAX_DEPTH: u16 = 1000;

pub mod tag {
    pub const HEADER: u64 = 1;
    pub const CLASS: u64 = 2;
    pub const BEGIN: u64 = 3;
    pub const HITS: u64 = 4;
    pub const END: u64 = 5;
    pub const GAP: u64 = 6;
}

#[derive(Default)]
pub struct Jvm<'a> {
    root: &'a str,
    /// Which of the run's builds started it.
    pub build: usize,
    /// The module whose tests it ran.
    pub module: Option<String>,
    /// The same relative to its own build, and not to the run.
    pub module_in_build: &'a str,
    /// The Gradle task or Maven execution, or empty for the usual one.
    pub suite: &'a str,
    pub classes: Vec<Reader<'a>>,
    /// In the order that they began.
    pub scopes: Vec<Scope<'a>>,
    /// The agent's number for a kind of gap, and what it concerns.
    pub gaps: Vec<(u64, &'a str)>,
    /// Whether it ends in a record that is torn or damaged.
    pub is_cut: bool,
}

/// A stretch of work that lines are credited to.
pub struct Scope<'a> {
    pub kind: ScopeKind,
    /// An index into [`Jvm::scopes`], always lower than this scope's own.
    pub parent: Option<usize>,
    pub has_children: bool,
    depth: u16,
    pub class: &'a str,
    pub name: &'a str,
    /// The same in every attempt at one test.
    pub key: &'a str,
    pub hits: Vec<Reader<'a>>,
    /// `None` if the JVM ended first.
    pub end: Option<End<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Test,
    /// Credited to the tests inside it.
    Group,
    /// Credited to the tests of its class.
    SetUp,
    /// Credited to the tests that use its class.
    Initialiser,
    /// Credited to every test of the JVM.
    SuiteSetUp,
}

#[derive(Clone, Copy)]
pub struct End<'a> {
    pub result: ScopeResult,
    pub micros: u64,
    pub trace: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeResult {
    Passed,
    Failed,
    Skipped,
    /// Failed, and the next scope with its key is another attempt.
    Retried,
}

impl<'a> Jvm<'a> {
    /// Keeps all that comes before any damage.
    pub fn parse(part: &'a Part<'a>) -> Result<Self> {
        let mut jvm = Self {
            root: &part.root,
            build: part.build,
            is_cut: true,
            ..Self::default()
        };
        let mut file = Reader(part.bytes);
        let Ok(mut header) = file.record() else {
            return Ok(jvm);
        };
        ensure!(header.number()? == tag::HEADER, "a header is missing");
        ensure!(
            header.number()? <= VERSION,
            "it is from a newer faultline: upgrade faultline"
        );
        jvm.module_in_build = header.text()?;
        jvm.module = jvm.path(jvm.module_in_build);
        jvm.suite = header.text()?;
        let mut open = FxHashMap::default();
        while !file.is_empty() {
            if file
                .record()
                .and_then(|next| jvm.add(next, &mut open))
                .is_err()
            {
                return Ok(jvm);
            }
        }
        jvm.is_cut = false;
        Ok(jvm)
    }

    /// A path that is relative to this JVM's build, made relative to the run's root. `None` for that root itself.
    pub fn path(&self, path: &str) -> Option<String> {
        let joined = format!("{}{path}", self.root);
        Some(joined.trim_end_matches('/').to_owned()).filter(|path| !path.is_empty())
    }

    fn add(&mut self, mut record: Reader<'a>, open: &mut FxHashMap<u64, usize>) -> Result<()> {
        match record.number()? {
            tag::CLASS => self.classes.push(record),
            tag::BEGIN => {
                let id = record.number()?;
                let parent = open.get(&record.number()?).copied();
                self.begin(parent, record)?;
                open.insert(id, self.scopes.len() - 1);
            }
            tag::HITS => {
                let scope = *open.get(&record.number()?).context("no such scope")?;
                self.scopes[scope].hits.push(record);
            }
            tag::END => {
                use ScopeResult::{Failed, Passed, Retried, Skipped};
                let scope = open.remove(&record.number()?).context("no such scope")?;
                self.scopes[scope].end = Some(End {
                    result: record.one_of(&[Passed, Failed, Skipped, Retried])?,
                    micros: record.number()?,
                    trace: record.text()?,
                });
            }
            tag::GAP => self.gaps.push((record.number()?, record.text()?)),
            // A later release may add records without raising the version.
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, parent: Option<usize>, mut record: Reader<'a>) -> Result<()> {
        use ScopeKind::{Group, Initialiser, SetUp, SuiteSetUp, Test};
        let scope = Scope {
            kind: record.one_of(&[Test, Group, SetUp, Initialiser, SuiteSetUp])?,
            parent,
            has_children: false,
            depth: parent.map_or(0, |parent| self.scopes[parent].depth + 1),
            class: record.text()?,
            name: record.text()?,
            key: record.text()?,
            hits: Vec::new(),
            end: None,
        };
        ensure!(scope.depth <= MAX_DEPTH, "tests are nested too deeply");
        if let Some(parent) = parent {
            self.scopes[parent].has_children = true;
        }
        self.scopes.push(scope);
        Ok(())
    }

    /// The scopes around one, innermost first.
    pub fn around(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.scopes[scope].parent, |&outer| {
            self.scopes[outer].parent
        })
    }
}

impl Scope<'_> {
    /// Spock reports a data-driven method as a test that holds tests.
    pub fn is_test(&self) -> bool {
        self.kind == ScopeKind::Test && !self.has_children
    }
}
