//! The classes that the JVMs describe: the program's lines, and which of them each probe stands for.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::jvm::Jvm;
use crate::data::{Method, Program, ProgramBuilder, SourceFile};
use crate::formats::wire::Reader;

/// What the numbers in one JVM's counts mean. A class is known by its index in `classes`.
#[derive(Default)]
pub struct Layout<'a> {
    pub classes: FxHashMap<&'a str, u32>,
    pub methods: FxHashMap<u64, MethodLayout>,
    pub blocks: Vec<Block>,
    /// What [`Block::lines`] points into: indexes into the program's lines.
    pub lines: Vec<u32>,
    /// What the `uses` of methods and blocks point into.
    pub uses: Vec<u32>,
}

pub struct MethodLayout {
    pub blocks: Range<usize>,
    /// Its own class, and those whose static fields it reads outside any block.
    pub uses: Range<usize>,
}

pub struct Block {
    /// In the order that they run.
    pub lines: Range<usize>,
    /// The classes whose static fields it reads.
    pub uses: Range<usize>,
}

struct Class<'a> {
    jvm: usize,
    name: &'a str,
    files: Vec<SourceFile>,
    first_method: u64,
    methods: Vec<ClassMethod<'a>>,
}

struct ClassMethod<'a> {
    name: &'a str,
    descriptor: &'a str,
    lines: Vec<ClassLine<'a>>,
    uses: Vec<&'a str>,
    /// Indexes into `lines`, and the classes used.
    blocks: Vec<(Vec<usize>, Vec<&'a str>)>,
}

struct ClassLine<'a> {
    file: usize,
    number: u32,
    /// The class of the Kotlin inline function that this line is a copy from, or empty.
    inlined_from: &'a str,
    ops: u16,
    size: u32,
}

/// The program, and one layout for each JVM. A class that cannot be decoded is in neither.
pub fn program<'a>(jvms: &[Jvm<'a>]) -> (Program, Vec<Layout<'a>>) {
    let records = jvms.par_iter().enumerate().flat_map(|(index, jvm)| {
        let records = jvm.classes.par_iter();
        records.map(move |record| Class::parse(*record, index, jvm))
    });
    let mut classes: Vec<Class> = records.filter_map(Result::ok).collect();
    // A line that two classes share belongs to the outer, whichever of them loaded first.
    classes.sort_by_key(|class| class.name);

    let mut builder = ProgramBuilder::default();
    let mut measured = FxHashSet::default();
    for class in &classes {
        if measured.insert((class.name, class.files.first())) {
            class.measure(&mut builder);
        }
    }
    let mut layouts: Vec<Layout> = jvms.iter().map(|_| Layout::default()).collect();
    for class in &classes {
        class.lay_out(&mut builder, &mut layouts[class.jvm]);
    }
    let (program, sorted) = builder.finish();
    for line in layouts.iter_mut().flat_map(|layout| &mut layout.lines) {
        *line = sorted.get(*line).expect("sorting drops no line");
    }
    (program, layouts)
}

impl<'a> Class<'a> {
    fn parse(mut record: Reader<'a>, index: usize, jvm: &Jvm) -> Result<Self> {
        let name = record.text()?;
        let files = record.list(|file| {
            let (path, module) = (file.text()?, file.text()?);
            let (source, digest) = (file.text()?, file.text()?);
            Ok(SourceFile {
                path: path.to_owned(),
                module: jvm.path(module),
                source: jvm.path(source).filter(|_| !source.is_empty()),
                // Even an empty one: shards load different classes of a file, so its lines cannot be compared.
                digest: Some(digest.to_owned()),
            })
        })?;
        Ok(Self {
            jvm: index,
            name,
            first_method: record.small::<u32>()?.into(),
            methods: record.list(|method| ClassMethod::parse(method, files.len()))?,
            files,
        })
    }

    fn files(&self, builder: &mut ProgramBuilder) -> Vec<u32> {
        let files = self.files.iter();
        files.map(|file| builder.file(file.clone())).collect()
    }

    /// Adds the class's own lines with their instructions, which must happen once however many JVMs loaded it.
    fn measure(&self, builder: &mut ProgramBuilder) {
        let files = self.files(builder);
        for method in &self.methods {
            let own = (method.lines.iter()).filter(|line| line.inlined_from.is_empty());
            let mut id = None;
            for line in own {
                let id = *id.get_or_insert_with(|| {
                    builder.method(self.method(method, line, files[line.file]))
                });
                builder.line(id, line.number, line.ops, line.size);
            }
        }
    }

    fn method(&self, method: &ClassMethod, line: &ClassLine, file: u32) -> Method {
        let is_own = line.inlined_from.is_empty();
        Method {
            file,
            class: Some(if is_own { self.name } else { line.inlined_from }.to_owned()),
            name: is_own.then(|| method.name.to_owned()),
            descriptor: is_own.then(|| method.descriptor.to_owned()),
        }
    }

    fn lay_out(&self, builder: &mut ProgramBuilder, layout: &mut Layout<'a>) {
        let files = self.files(builder);
        for (number, method) in (self.first_method..).zip(&self.methods) {
            let mut lines = Vec::with_capacity(method.lines.len());
            let same_origin =
                |a: &ClassLine, b: &ClassLine| (a.file, a.inlined_from) == (b.file, b.inlined_from);
            for run in method.lines.chunk_by(same_origin) {
                let id = builder.method(self.method(method, &run[0], files[run[0].file]));
                lines.extend(run.iter().map(|line| builder.bare_line(id, line.number)));
            }
            let first_block = layout.blocks.len();
            for (indexes, uses) in &method.blocks {
                let start = layout.lines.len();
                (layout.lines).extend(indexes.iter().map(|&index| lines[index]));
                let block = Block {
                    lines: start..layout.lines.len(),
                    uses: layout.add_uses(uses.iter().copied()),
                };
                layout.blocks.push(block);
            }
            let method = MethodLayout {
                blocks: first_block..layout.blocks.len(),
                uses: layout.add_uses(method.uses.iter().copied().chain([self.name])),
            };
            layout.methods.insert(number, method);
        }
    }
}

impl<'a> ClassMethod<'a> {
    fn parse(record: &mut Reader<'a>, files: usize) -> Result<Self> {
        let (name, descriptor) = (record.text()?, record.text()?);
        let lines = record.list(|line| {
            Ok(ClassLine {
                file: line.index(files)?,
                number: line.small()?,
                inlined_from: line.text()?,
                ops: line.small()?,
                size: line.small()?,
            })
        })?;
        Ok(Self {
            name,
            descriptor,
            uses: record.list(Reader::text)?,
            blocks: record.list(|block| {
                let indexes = block.list(|line| line.index(lines.len()))?;
                Ok((indexes, block.list(Reader::text)?))
            })?,
            lines,
        })
    }
}

impl<'a> Layout<'a> {
    fn add_uses(&mut self, names: impl Iterator<Item = &'a str>) -> Range<usize> {
        let start = self.uses.len();
        for name in names {
            let next = self.classes.len() as u32;
            self.uses.push(*self.classes.entry(name).or_insert(next));
        }
        start..self.uses.len()
    }
}
