//! The first line of a spectrum file, which describes the program.

use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::row;
use crate::data::{Line, Method, Program, ProgramBuilder, Renumbering, SourceFile, Spectrum};

/// The value of `format` in the first line.
pub const FORMAT: &str = "faultline-spectrum";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u32,
    files: Vec<String>,
    #[serde(default, skip_serializing_if = "all_absent")]
    modules: Vec<Option<String>>,
    #[serde(default, skip_serializing_if = "all_absent")]
    sources: Vec<Option<String>>,
    #[serde(default, skip_serializing_if = "all_absent")]
    digests: Vec<Option<String>>,
    methods: Vec<Method>,
    lines: LineTable,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notices: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct LineTable {
    method: Vec<u32>,
    number: Vec<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ops: Option<Vec<u16>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    size: Option<Vec<u32>>,
}

fn all_absent(column: &[Option<String>]) -> bool {
    column.iter().all(Option::is_none)
}

/// What a header says.
pub struct Table {
    pub program: Arc<Program>,
    /// How many lines the file lists.
    pub size: usize,
    /// From the file's order to the program's, where they differ.
    pub sorting: Option<Renumbering>,
    pub notices: Vec<String>,
}

/// The header that was read last. Shards often repeat it, and then share one program.
#[derive(Default)]
pub struct LastHeader(Mutex<Option<(Vec<u8>, Arc<Table>)>>);

impl LastHeader {
    pub(super) fn table(&self, row: Vec<u8>) -> Result<Arc<Table>> {
        let last = || self.0.lock().expect("nothing panics while holding it");
        if let Some((_, table)) = last().as_ref().filter(|(known, _)| *known == row) {
            return Ok(table.clone());
        }
        let table = Arc::new(read_header(&row)?.into_table()?);
        *last() = Some((row, table.clone()));
        Ok(table)
    }
}

fn read_header(row: &[u8]) -> Result<Header> {
    #[derive(Deserialize)]
    struct Label {
        format: String,
        version: u32,
    }
    let check = |format: &str, version: u32| {
        ensure!(format == FORMAT, "its format is {format:?}, not {FORMAT:?}");
        ensure!(
            version <= VERSION,
            "it has version {version} and this faultline reads up to {VERSION}: upgrade faultline"
        );
        Ok(())
    };
    match serde_json::from_slice::<Header>(row) {
        Ok(header) => check(&header.format, header.version).map(|()| header),
        Err(error) => {
            // A newer version is a better explanation than a field that it has changed.
            if let Ok(label) = serde_json::from_slice::<Label>(row) {
                check(&label.format, label.version)?;
            }
            bail!("not a spectrum's header: {}", row::explain(&error))
        }
    }
}

impl Header {
    pub fn of(spectrum: &Spectrum) -> Self {
        let Program {
            files,
            methods,
            lines,
        } = &spectrum.program;
        let has_instructions = lines.iter().any(|line| line.size > 0 || line.ops > 0);
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            files: files.iter().map(|file| file.path.clone()).collect(),
            modules: files.iter().map(|file| file.module.clone()).collect(),
            sources: files.iter().map(|file| file.source.clone()).collect(),
            digests: files.iter().map(|file| file.digest.clone()).collect(),
            methods: methods.clone(),
            lines: LineTable {
                method: lines.iter().map(|line| line.method).collect(),
                number: lines.iter().map(|line| line.number).collect(),
                ops: has_instructions.then(|| lines.iter().map(|line| line.ops).collect()),
                size: has_instructions.then(|| lines.iter().map(|line| line.size).collect()),
            },
            notices: spectrum.notices.clone(),
        }
    }

    fn into_table(mut self) -> Result<Table> {
        let notices = std::mem::take(&mut self.notices);
        let mut program = self.into_program()?;
        let (size, mut sorting) = (program.lines.len(), None);
        // Other tools' writers may list lines out of order or twice; the meaning is plain all the same.
        if !(program.lines).is_sorted_by(|a, b| (a.file, a.number) < (b.file, b.number)) {
            let mut builder = ProgramBuilder::default();
            let ids = builder.include(&program, |_| true);
            let (in_order, sorted) = builder.finish();
            (program, sorting) = (in_order, Some(ids.then(&sorted)));
        }
        Ok(Table {
            program: Arc::new(program),
            size,
            sorting,
            notices,
        })
    }

    fn into_program(self) -> Result<Program> {
        let (table, methods) = (self.lines, self.methods);
        let size = table.method.len();
        let others = [
            Some(table.number.len()),
            table.ops.as_ref().map(Vec::len),
            table.size.as_ref().map(Vec::len),
        ];
        ensure!(
            others.into_iter().flatten().all(|other| other == size),
            "the columns of `lines` differ in length"
        );
        if let Some(method) = methods.iter().find(|m| m.file as usize >= self.files.len()) {
            bail!(
                "a method names file {}, which is not in `files`",
                method.file
            );
        }
        let line = |at: usize| {
            let method = table.method[at];
            let known = methods.get(method as usize);
            let missing = || anyhow!("`lines` names method {method}, which is not in `methods`");
            Ok(Line {
                file: known.ok_or_else(missing)?.file,
                method,
                number: table.number[at],
                ops: table.ops.as_ref().map_or(0, |ops| ops[at]),
                size: table.size.as_ref().map_or(0, |size| size[at]),
            })
        };
        let lines = (0..size).map(line).collect::<Result<_>>()?;
        let files = self.files.iter().enumerate().map(|(at, path)| SourceFile {
            path: path.replace('\\', "/"),
            module: self.modules.get(at).cloned().flatten(),
            source: self.sources.get(at).cloned().flatten(),
            digest: self.digests.get(at).cloned().flatten(),
        });
        Ok(Program {
            files: files.collect(),
            methods,
            lines,
        })
    }
}
