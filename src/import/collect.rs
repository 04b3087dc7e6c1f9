//! Gathers the coverage of many tests, from many files, on one table of lines.

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use crate::data::{Coverage, Method, Program, ProgramBuilder, SourceFile, Test};
use crate::formats::input::{is_absolute, normal_path};
use crate::formats::limits;

pub const MAX_LISTED: usize = 1_000_000;
const MAX_COUNT: u64 = 1 << 63;

/// Line ids of a [`Collector`] with their counts, in any order.
pub type Hits = Vec<(u32, u64)>;

/// What one report says of one source file.
#[derive(Default)]
pub struct Listing {
    pub file: SourceFile,
    pub functions: Vec<Function>,
    /// Every executable line, whether it ran or not.
    pub lines: Vec<ListedLine>,
}

pub struct ListedLine {
    pub number: u32,
    pub count: u64,
    /// An index into [`Listing::functions`], where the format ties lines to functions.
    pub function: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Function {
    pub class: Option<String>,
    pub name: Option<String>,
    pub descriptor: Option<String>,
    /// Where lines are not tied to it, it takes those from here on, up to `last_line` and `size` of them.
    pub first_line: Option<u32>,
    pub last_line: Option<u32>,
    pub size: Option<u32>,
}

impl Listing {
    /// For the file at `path`, which is relative to `folder` unless it is absolute.
    pub fn new(path: &str, folder: Option<&str>) -> Self {
        let mut file = SourceFile::new(normal_path(path));
        if let Some(folder) = folder.filter(|folder| !folder.is_empty() && !is_absolute(&file.path))
        {
            let source = normal_path(&format!("{folder}/{}", file.path));
            if file.path.starts_with("../") {
                file.path = source;
            } else {
                // Two folders can each hold a `main.c`. `Collector::finish` drops the module where they do not.
                file.module = Some(normal_path(folder));
                file.source = Some(source);
            }
        }
        Self {
            file,
            ..Self::default()
        }
    }

    pub fn add(&mut self, number: u32, count: u64) -> Result<()> {
        self.lines.push(ListedLine {
            number,
            count,
            function: None,
        });
        self.check_size()
    }

    pub fn add_function(&mut self, function: Function) -> Result<()> {
        self.functions.push(function);
        self.check_size()
    }

    fn check_size(&self) -> Result<()> {
        ensure!(
            self.lines.len() + self.functions.len() <= MAX_LISTED,
            "a source file has more than the limit of {MAX_LISTED} lines and functions"
        );
        Ok(())
    }

    /// Gives each line without a function the innermost one that spans it.
    fn tie_lines(&mut self) {
        let functions = &mut self.functions;
        let mut waiting: Vec<usize> = (0..functions.len())
            .filter(|&at| functions[at].first_line.is_some())
            .collect();
        waiting.sort_by_key(|&at| std::cmp::Reverse(functions[at].first_line));
        self.lines.sort_by_key(|line| line.number);
        let mut open = Vec::new();
        for line in self.lines.iter_mut().filter(|line| line.function.is_none()) {
            while let Some(begun) =
                waiting.pop_if(|at| functions[*at].first_line <= Some(line.number))
            {
                open.push(begun);
            }
            let has_ended = |at: &mut usize| {
                let Function {
                    last_line, size, ..
                } = functions[*at];
                size == Some(0) || last_line.is_some_and(|last| last < line.number)
            };
            while open.pop_if(has_ended).is_some() {}
            line.function = open.last().copied();
            if let Some(size) = line.function.and_then(|at| functions[at].size.as_mut()) {
                *size -= 1;
            }
        }
    }
}

/// How the counts of a line that is listed twice combine.
#[derive(Clone, Copy)]
pub enum Repeats {
    /// Each is a copy of the code, such as a template's instance.
    Add,
    /// Each is a part of the line.
    Largest,
}

/// What is known of a test besides its coverage.
pub enum Identity {
    /// The test's class, name and outcome are filled in.
    Complete,
    /// Its outcome is to be found in JUnit XML, under one of these names. The first is for messages.
    Names(Vec<String>),
}

#[derive(Default)]
pub struct Collector {
    builder: ProgramBuilder,
    lines: FxHashMap<(u32, u32), u32>,
    tests: Vec<Test>,
    identities: Vec<Identity>,
}

impl Collector {
    /// Learns the file's lines, and adds those that ran to `hits`.
    pub fn list(&mut self, mut listing: Listing, hits: &mut Hits) -> Result<()> {
        let file = self.builder.file(std::mem::take(&mut listing.file));
        // Tools put what has no line of its own on line 0.
        listing.lines.retain(|line| line.number > 0);
        let known = hits.len();
        let all_known = listing.lines.iter().all(|line| {
            let id = self.lines.get(&(file, line.number));
            hits.extend(id.filter(|_| line.count > 0).map(|&id| (id, line.count)));
            id.is_some()
        });
        if all_known {
            return Ok(());
        }
        hits.truncate(known);
        listing.tie_lines();
        let mut methods = FxHashMap::default();
        for line in &listing.lines {
            let method = *methods.entry(line.function).or_insert_with(|| {
                let function = line.function.map(|at| listing.functions[at].clone());
                let Function {
                    class,
                    name,
                    descriptor,
                    ..
                } = function.unwrap_or_default();
                self.builder.method(Method {
                    file,
                    class,
                    name,
                    descriptor,
                })
            });
            let id = self.builder.bare_line(method, line.number);
            self.lines.insert((file, line.number), id);
            limits::SOURCE_LINES.check(self.lines.len())?;
            hits.extend((line.count > 0).then_some((id, line.count)));
        }
        Ok(())
    }

    pub fn add_test(&mut self, test: Test, identity: Identity) -> Result<()> {
        limits::TESTS.check(self.tests.len() + 1)?;
        self.tests.push(test);
        self.identities.push(identity);
        Ok(())
    }

    /// Adds a test that is known by its possible names alone.
    pub fn add_named(&mut self, names: Vec<String>, coverage: Coverage) -> Result<()> {
        self.add_test(
            Test {
                coverage,
                ..Test::default()
            },
            Identity::Names(names),
        )
    }

    /// Runs `read`, and forgets the tests that it added if it fails: a part of a test's coverage would mislead.
    pub fn all_or_nothing(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = self.tests.len();
        read(self).inspect_err(|_| {
            self.tests.truncate(before);
            self.identities.truncate(before);
        })
    }

    /// Joins collectors, keeping the order of their tests.
    pub fn finish(parts: Vec<Self>) -> (Program, Vec<(Test, Identity)>) {
        let mut builder = ProgramBuilder::default();
        let include = |part: Self| {
            let (program, sorted) = part.builder.finish();
            (
                sorted.then(&builder.include(&program, |_| true)),
                part.tests,
                part.identities,
            )
        };
        let parts: Vec<_> = parts.into_iter().map(include).collect();
        let (mut program, sorted) = builder.finish();
        for namesakes in program.files.chunk_by_mut(|a, b| a.path == b.path) {
            if let [only] = namesakes {
                only.module = None;
            }
        }
        let mut all = Vec::new();
        for (ids, mut tests, identities) in parts {
            ids.then(&sorted).apply(&mut tests);
            all.extend(tests.into_iter().zip(identities));
        }
        // JaCoCo, and some writers of other formats, say only whether a line ran.
        let counts = |test: &Test| test.coverage.hits().any(|hit| hit.1 > 1);
        if !all.iter().any(|(test, _)| counts(test)) {
            for (test, _) in all
                .iter_mut()
                .filter(|(test, _)| test.coverage.has_counts())
            {
                test.coverage = Coverage::new(test.coverage.lines().to_vec());
            }
        }
        (program, all)
    }
}

pub fn coverage(mut hits: Hits, repeats: Repeats) -> Coverage {
    hits.sort_by_key(|hit| hit.0);
    let combined = hits.chunk_by(|a, b| a.0 == b.0).map(|same| {
        let counts = same.iter().map(|hit| hit.1);
        let count = match repeats {
            Repeats::Add => counts.fold(0, u64::saturating_add),
            Repeats::Largest => counts.fold(0, u64::max),
        };
        (same[0].0, count.min(MAX_COUNT))
    });
    let (lines, counts): (_, Vec<_>) = combined.unzip();
    Coverage::with_counts(lines, &counts)
}
