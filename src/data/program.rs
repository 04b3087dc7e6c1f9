//! The executable lines of the code under test.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Renumbering;

/// The bits of [`Line::ops`]: which kinds of bytecode instruction a line holds.
pub mod ops {
    pub const BRANCH: u16 = 1;
    pub const RETURN_VALUE: u16 = 2;
    pub const RETURN_VOID: u16 = 4;
    pub const THROW: u16 = 8;
    pub const INVOKE: u16 = 16;
    pub const NEW: u16 = 32;
    pub const ARITHMETIC: u16 = 64;
    pub const FIELD_STORE: u16 = 128;
    pub const LOCAL_STORE: u16 = 256;
    pub const ARRAY_ACCESS: u16 = 512;
    pub const CONSTANT: u16 = 1024;
    pub const CONVERSION: u16 = 2048;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub files: Vec<SourceFile>,
    pub methods: Vec<Method>,
    /// Sorted by file and then number, one entry per source line.
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceFile {
    /// The package path, such as `shop/Cart.java`, with `/` on every system.
    pub path: String,
    /// The module's folder relative to the build's root. With `path`, it identifies the file.
    pub module: Option<String>,
    /// Where the build had the source, relative to the build's root.
    pub source: Option<String>,
    /// Equal in two runs exactly when this file's code is, whichever of its classes they loaded.
    pub digest: Option<String>,
}

/// Coverage without methods has one nameless method per file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Method {
    pub file: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub descriptor: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Line {
    /// Always the file of `method`.
    pub file: u32,
    pub method: u32,
    pub number: u32,
    /// See [`ops`].
    pub ops: u16,
    /// Bytecode instructions; 0 where they are unknown.
    pub size: u32,
}

impl Program {
    pub fn file_of(&self, line: u32) -> &SourceFile {
        &self.files[self.lines[line as usize].file as usize]
    }

    pub fn method_of(&self, line: u32) -> &Method {
        &self.methods[self.lines[line as usize].method as usize]
    }

    /// The indexes of one file's lines.
    pub fn lines_of(&self, file: u32) -> Range<usize> {
        let start = self.lines.partition_point(|line| line.file < file);
        start..self.lines.partition_point(|line| line.file <= file)
    }

    /// The index of a line, if it is executable.
    pub fn find(&self, file: u32, number: u32) -> Option<u32> {
        let found = self
            .lines
            .binary_search_by_key(&(file, number), |line| (line.file, line.number));
        found.ok().map(|index| index as u32)
    }
}

impl SourceFile {
    pub fn new(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }
}

/// Collects a program in any order. The ids that it hands out hold until [`Self::finish`] renumbers them.
#[derive(Default)]
pub struct ProgramBuilder {
    program: Program,
    files: FxHashMap<(String, Option<String>), u32>,
    methods: FxHashMap<Method, u32>,
    lines: FxHashMap<(u32, u32), u32>,
}

impl ProgramBuilder {
    pub fn file(&mut self, file: SourceFile) -> u32 {
        let key = (file.path.clone(), file.module.clone());
        intern(&mut self.files, &mut self.program.files, key, file)
    }

    /// `method.file` is an id from [`Self::file`].
    pub fn method(&mut self, method: Method) -> u32 {
        let key = method.clone();
        intern(&mut self.methods, &mut self.program.methods, key, method)
    }

    /// A line that is added again keeps its first method, and gains the instructions.
    pub fn line(&mut self, method: u32, number: u32, ops: u16, size: u32) -> u32 {
        let id = self.bare_line(method, number);
        let line = &mut self.program.lines[id as usize];
        line.ops |= ops;
        line.size = line.size.saturating_add(size);
        id
    }

    /// A line whose instructions are unknown.
    pub fn bare_line(&mut self, method: u32, number: u32) -> u32 {
        let file = self.program.methods[method as usize].file;
        let line = Line {
            file,
            method,
            number,
            ..Line::default()
        };
        let lines = &mut self.program.lines;
        intern(&mut self.lines, lines, (file, number), line)
    }

    /// Adds the kept files of a program, which may overlap what is here. Maps its lines to this builder's ids.
    pub fn include(&mut self, other: &Program, keep: impl Fn(&SourceFile) -> bool) -> Renumbering {
        let files = other.files.iter();
        let files: Vec<_> = files
            .map(|f| keep(f).then(|| self.file(f.clone())))
            .collect();
        let mut methods = Vec::with_capacity(other.methods.len());
        for method in &other.methods {
            methods.push(files[method.file as usize].map(|file| {
                self.method(Method {
                    file,
                    ..method.clone()
                })
            }));
        }
        let lines = other.lines.iter().map(|line| {
            let id = self.bare_line(methods[line.method as usize]?, line.number);
            let known = &mut self.program.lines[id as usize];
            known.ops |= line.ops;
            known.size = known.size.max(line.size);
            Some(id)
        });
        Renumbering::new(lines)
    }

    /// The program in an order that does not depend on how it was collected, and the map from ids to its lines.
    pub fn finish(self) -> (Program, Renumbering) {
        let Program {
            files,
            methods,
            lines,
        } = self.program;
        let (files, file_at) = sorted(files, |a, b| {
            (&a.path, &a.module).cmp(&(&b.path, &b.module))
        });
        let lines = lines.into_iter().map(|line| Line {
            file: file_at[line.file as usize],
            ..line
        });
        let (mut lines, line_at) = sorted(lines.collect(), |a, b| {
            (a.file, a.number).cmp(&(b.file, b.number))
        });
        // Methods come in the order of their first lines; one without a line of its own goes.
        let mut method_at = vec![None; methods.len()];
        let mut used = Vec::new();
        for line in &mut lines {
            let old = line.method as usize;
            line.method = *method_at[old].get_or_insert_with(|| {
                used.push(Method {
                    file: line.file,
                    ..methods[old].clone()
                });
                used.len() as u32 - 1
            });
        }
        let program = Program {
            files,
            methods: used,
            lines,
        };
        (program, Renumbering::new(line_at.into_iter().map(Some)))
    }
}

fn intern<K: Hash + Eq, T>(
    ids: &mut FxHashMap<K, u32>,
    items: &mut Vec<T>,
    key: K,
    item: T,
) -> u32 {
    *ids.entry(key).or_insert_with(|| {
        items.push(item);
        items.len() as u32 - 1
    })
}

/// The items in order, and where each old index went.
fn sorted<T>(items: Vec<T>, compare: impl Fn(&T, &T) -> std::cmp::Ordering) -> (Vec<T>, Vec<u32>) {
    let mut indexed: Vec<_> = items.into_iter().enumerate().collect();
    indexed.sort_by(|a, b| compare(&a.1, &b.1));
    let mut new_index = vec![0; indexed.len()];
    for (new, (old, _)) in indexed.iter().enumerate() {
        new_index[*old] = new as u32;
    }
    (indexed.into_iter().map(|pair| pair.1).collect(), new_index)
}
