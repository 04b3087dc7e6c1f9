//! Compiles the Java files that a version alters, and those that depend on what it alters in them.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Built;
use super::classes::{self, Export};
use crate::build::description::{Compilation, Description};
use crate::data::experiment::Obstacle;
use crate::verify::change::text::has_word;
use crate::verify::clock::Step;
use crate::verify::jvm::{Javac, Site};
use crate::verify::scratch::{Overlay, Scratch};

/// A path and the text there.
type Source = (PathBuf, Vec<u8>);

pub struct Warm {
    /// As the description lists them, with the modules' jars unpacked.
    compilations: Vec<Compilation>,
    /// Indexes of those, each after the ones that it compiles against.
    order: Vec<usize>,
    /// Each compilation's sources with their text, read when a dependent is first looked for.
    sources: Vec<OnceLock<Vec<Source>>>,
    java_home: PathBuf,
    compilers: FxHashMap<PathBuf, Javac>,
    warming: Option<usize>,
}

impl Warm {
    pub fn new(description: &Description) -> Self {
        let mut compilations = description.compilations.clone();
        for compilation in &mut compilations {
            compilation.class_path = description.unpacked(&compilation.class_path);
        }
        let mut order = Vec::new();
        (0..compilations.len())
            .for_each(|index| place(index, &compilations, &mut order, &mut Vec::new()));
        Self {
            sources: compilations.iter().map(|_| OnceLock::new()).collect(),
            compilations,
            order,
            java_home: description.java_home.clone(),
            compilers: FxHashMap::default(),
            warming: None,
        }
    }

    fn compiler(&mut self, index: usize, site: &Site) -> Step<(&mut Javac, &Compilation)> {
        let compilation = &self.compilations[index];
        let java_home = compilation.java_home.as_ref().unwrap_or(&self.java_home);
        let compiler = match self.compilers.entry(java_home.clone()) {
            Entry::Occupied(running) => running.into_mut(),
            Entry::Vacant(place) => place.insert(Javac::start(java_home, compilation, site)?),
        };
        Ok((compiler, compilation))
    }

    pub fn warm_up(
        &mut self,
        index: usize,
        source: PathBuf,
        scratch: &Scratch,
        site: &Site,
    ) -> Step<()> {
        if self.compilers.is_empty() {
            self.warming = Some(index);
            let (compiler, compilation) = self.compiler(index, site)?;
            compiler.submit(compilation, &[source], scratch, site)?;
        }
        Ok(())
    }

    pub fn has_failed_to_warm_up(&mut self, site: &Site) -> Step<bool> {
        let Some(index) = self.warming.take() else {
            return Ok(false);
        };
        match self.compiler(index, site)?.0.errors(site) {
            Err(Obstacle::CannotBuild { .. }) => Ok(true),
            errors => Ok(!errors?.is_empty()),
        }
    }

    /// `overlay` has the version's sources, and `altered` names the Java among them with each one's compilation.
    pub fn build(
        &mut self,
        mut overlay: Overlay,
        altered: &[(usize, PathBuf)],
        scratch: &mut Scratch,
        site: &Site,
    ) -> Step<Built> {
        // What has changed for others, with the output that holds it.
        let mut exports: BTreeSet<(PathBuf, Export)> = BTreeSet::new();
        for index in self.order.clone() {
            let output = self.compilations[index].output.clone();
            let mut sources: BTreeSet<_> = altered
                .iter()
                .filter(|file| file.0 == index)
                .map(|file| file.1.clone())
                .collect();
            for deleted in sources
                .extract_if(.., |source| overlay[source].is_none())
                .collect::<Vec<_>>()
            {
                for class in classes_of(&deleted, &self.compilations[index]) {
                    let gone = classes::altered_exports(scratch.original(&class).as_deref(), None);
                    exports.extend(gone.into_iter().map(|export| (output.clone(), export)));
                    overlay.insert(class, None);
                }
            }
            let mut compiled = 0;
            loop {
                let dependents = self.dependents(index, &exports);
                sources.extend(
                    dependents
                        .filter(|source| overlay.get(*source) != Some(&None))
                        .cloned(),
                );
                if sources.len() == std::mem::replace(&mut compiled, sources.len()) {
                    break;
                }
                scratch.show(&overlay)?;
                let (compiler, compilation) = self.compiler(index, site)?;
                let folder = compiler.submit(
                    compilation,
                    &Vec::from_iter(sources.clone()),
                    scratch,
                    site,
                )?;
                let errors = compiler.errors(site)?;
                if !errors.is_empty() {
                    return Ok(Built {
                        errors,
                        ..Built::default()
                    });
                }
                let stale = sources
                    .iter()
                    .flat_map(|source| classes_of(source, compilation));
                let mut classes: Overlay = stale.map(|class| (class, None)).collect();
                classes.extend(written(&folder, &output)?);
                for (class, bytes) in classes {
                    let altered = classes::altered_exports(
                        scratch.original(&class).as_deref(),
                        bytes.as_deref(),
                    );
                    exports.extend(altered.into_iter().map(|export| (output.clone(), export)));
                    overlay.insert(class, bytes);
                }
            }
        }
        Ok(Built {
            overlay,
            ..Built::default()
        })
    }

    /// The sources that name something which has changed. A few too many do no harm.
    fn dependents(
        &self,
        index: usize,
        exports: &BTreeSet<(PathBuf, Export)>,
    ) -> impl Iterator<Item = &PathBuf> {
        let compilation = &self.compilations[index];
        let is_visible = |output: &PathBuf| {
            *output == compilation.output || compilation.class_path.contains(output)
        };
        let visible: Vec<_> = exports
            .iter()
            .filter(|export| is_visible(&export.0))
            .map(|export| &export.1)
            .collect();
        let sources = match visible.is_empty() {
            true => &[][..],
            false => self.sources[index].get_or_init(|| read_sources(compilation)),
        };
        let uses = |text: &[u8], export: &Export| {
            has_word(text, &export.name) && (export.is_constant || has_word(text, &export.class))
        };
        let users = sources
            .par_iter()
            .filter(|source| visible.iter().any(|export| uses(&source.1, export)));
        users
            .map(|source| &source.0)
            .collect::<Vec<_>>()
            .into_iter()
    }
}

fn place(
    index: usize,
    compilations: &[Compilation],
    order: &mut Vec<usize>,
    waiting: &mut Vec<usize>,
) {
    if !order.contains(&index) && !waiting.contains(&index) {
        waiting.push(index);
        for other in (0..compilations.len()).filter(|&other| {
            compilations[index]
                .class_path
                .contains(&compilations[other].output)
        }) {
            place(other, compilations, order, waiting);
        }
        order.push(index);
    }
}

fn read_sources(compilation: &Compilation) -> Vec<Source> {
    // A processor writes its sources again, and refuses to if they are given.
    let roots = compilation
        .sources
        .iter()
        .filter(|root| Some(*root) != compilation.generated.as_ref());
    let files = roots
        .flat_map(walkdir::WalkDir::new)
        .flatten()
        .map(walkdir::DirEntry::into_path);
    let is_java = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ending == "java")
            && !path.ends_with("module-info.java")
    };
    let files: Vec<_> = files.filter(is_java).collect();
    files
        .into_par_iter()
        .filter_map(|path| Some((path.clone(), fs::read(path).ok()?)))
        .collect()
}

/// The class files that the build made of a source.
fn classes_of(source: &Path, compilation: &Compilation) -> Vec<PathBuf> {
    let inside = compilation
        .sources
        .iter()
        .find_map(|root| source.strip_prefix(root).ok());
    let folder = compilation
        .output
        .join(inside.and_then(Path::parent).unwrap_or("".as_ref()));
    let name = source.file_stem().unwrap_or_default().to_string_lossy();
    let is_its = |file: &PathBuf| {
        let file = file.file_name().unwrap_or_default().to_string_lossy();
        (file.strip_prefix(&*name)).is_some_and(|rest| {
            rest == ".class" || (rest.starts_with('$') && rest.ends_with(".class"))
        })
    };
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(is_its)
        .collect()
}

/// The classes in `folder`, at their places in `output`. A processor's other files would describe only these.
fn written(folder: &Path, output: &Path) -> std::io::Result<Overlay> {
    let mut classes = Overlay::new();
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry?.into_path();
        if let (Some(true), Ok(inside)) = (
            path.extension().map(|ending| ending == "class"),
            path.strip_prefix(folder),
        ) {
            classes.insert(output.join(inside), Some(Arc::from(fs::read(&path)?)));
        }
    }
    fs::remove_dir_all(folder)?;
    Ok(classes)
}
