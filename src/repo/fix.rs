//! Turns a red run and the commit that fixed it into a corpus entry.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Checkout, Sources};
use crate::data::{self, Hunk, Matrix, Spectrum};
use crate::files;
use crate::formats::spectrum_file;

const TRUTH: &str = "truth.json";
/// Where a fix only adds code, a line this near to it can stand for the fault.
const NEIGHBOURHOOD: u32 = 10;

pub struct Fix<'a> {
    checkout: &'a Checkout,
    commit: String,
    spectrum: &'a Spectrum,
    sources: &'a Sources,
    faulty: BTreeSet<u32>,
    /// Whether the fix only adds code, as far as failing tests ran it.
    is_omission: bool,
}

impl<'a> Fix<'a> {
    pub fn new(
        checkout: &'a Checkout,
        revision: &str,
        spectrum: &'a Spectrum,
        sources: &'a Sources,
    ) -> Result<Self> {
        let (program, matrix) = (&spectrum.program, Matrix::new(spectrum));
        ensure!(
            !matrix.failing.is_empty(),
            "no test failed in this run, so {revision} fixed nothing in it"
        );
        let undoing = checkout.undoing(revision, sources)?;
        let ran = |line: &u32| matrix.column(*line).is_some();
        let (mut faulty, mut is_omission) = (BTreeSet::new(), true);
        for (file, changed) in (0..).zip(undoing.by_file(program, sources)) {
            for &Hunk { start, added, .. } in changed.iter().flat_map(|changed| &changed.hunks) {
                let executable = |number| program.find(file, number);
                let edited: Vec<u32> = (start..start + added).filter_map(executable).collect();
                is_omission &= !edited.iter().any(ran);
                if edited.is_empty() {
                    let around = (0..NEIGHBOURHOOD)
                        .flat_map(|step| [start + added + step, start.saturating_sub(step + 1)]);
                    faulty.extend(around.filter_map(executable).find(ran));
                }
                faulty.extend(edited);
            }
        }
        ensure!(
            faulty.iter().any(ran),
            "{revision} changes no code that a failing test ran: name the commit that fixed the production code of this run"
        );
        Ok(Self {
            checkout,
            commit: checkout.id_of(revision)?,
            spectrum,
            sources,
            faulty,
            is_omission,
        })
    }

    pub fn faulty_lines(&self) -> usize {
        self.faulty.len()
    }

    pub fn write_entry(&self, folder: &Path, project: Option<String>) -> Result<()> {
        let is_empty = !std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some());
        ensure!(
            is_empty || folder.join(TRUTH).exists(),
            "{} holds other files: give each entry a folder of its own",
            folder.display()
        );
        let Spectrum { program, tests, .. } = self.spectrum;
        let faulty_files: BTreeSet<u32> = self
            .faulty
            .iter()
            .map(|&line| program.lines[line as usize].file)
            .collect();
        let is_relevant = |test: &&data::Test| {
            (test.coverage.lines().iter())
                .any(|&line| faulty_files.contains(&program.lines[line as usize].file))
        };
        let relevant: BTreeSet<&str> = tests
            .iter()
            .filter(is_relevant)
            .map(|test| &*test.class)
            .collect();
        let place = |&line: &u32| json!({"file": program.file_of(line).path, "line": program.lines[line as usize].number});
        let name_of = |path: &Path| {
            Some(
                std::path::absolute(path)
                    .ok()?
                    .file_name()?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        let truth = json!({
            "bug": name_of(folder),
            "project": project.or_else(|| name_of(self.checkout.root())),
            "fixed_commit": self.commit,
            "faulty": self.faulty.iter().map(place).collect::<Vec<_>>(),
            "omission": self.is_omission,
            "relevant_test_classes": relevant,
        });
        files::replace_with(&folder.join(TRUTH), format!("{truth:#}\n"))?;
        spectrum_file::write(self.spectrum, &folder.join("run.spectrum.jsonl.zst"))?;
        self.write_sources(&folder.join("source"))
    }

    /// Production code as it was before the fix; tests as they are, since the fix often brings them.
    fn write_sources(&self, folder: &Path) -> Result<()> {
        let parent = format!("{}^", self.commit);
        let before = |path: &str| {
            Some(
                self.sources
                    .decode(path, &self.checkout.bytes_at(&parent, path)?),
            )
        };
        let production = self
            .spectrum
            .program
            .files
            .iter()
            .filter_map(|file| Some((file.path.clone(), before(&self.sources.locate(file)?)?)));
        let classes: BTreeSet<_> = (self.spectrum.tests.iter())
            .filter_map(|test| Some((test.class.split('$').next()?, test.module.as_deref())))
            .collect();
        let tests = classes.into_iter().filter_map(|(class, module)| {
            let package_path = format!("{}.java", class.replace('.', "/"));
            let source = self
                .sources
                .read(&self.sources.locate_test(&package_path, module)?)?;
            Some((package_path, source))
        });
        for (package_path, source) in production.chain(tests) {
            // A spectrum from elsewhere can name any path, and nothing may be written outside the entry.
            let parts = Path::new(&package_path).components();
            let inside: std::path::PathBuf = parts
                .filter(|part| matches!(part, Component::Normal(_)))
                .collect();
            files::replace_with(&folder.join(inside), source)?;
        }
        Ok(())
    }
}
